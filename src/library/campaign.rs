//! Campaigns for a [`Problem`] written in Rust.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::environment::{self, Overrides, Replayed};
use crate::campaign::{
    self, Action, AnswerSaving, GivenInput, Inputs, PreparedProblem, PreparedSolution, SearchKind,
    Settings,
};
use crate::error::Error;
use crate::input::Size;
use crate::results::Report;
use crate::subject::rust::child::{self, CampaignAddress, ProcessRole};
use crate::subject::rust::{
    AnyProblem, CheckedFormat, CrashNote, DEFAULT_STACK_BYTES, Problem, RunPlace, RustCode,
    WithDebug,
};
use crate::text::{decode, printable, printable_path};
use crate::token::{ProblemId, Token, TokenError};
use crate::warning::Warning;
use crate::{corpus, files};

const DEFAULT_CASES: u64 = 10_000;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_JOBS: usize = 4096;
/// What duipai itself needs on the thread of the code under test, with room to spare.
const MIN_STACK_BYTES: usize = 64 << 10;

/// Generates inputs for a [`Problem`], and shrinks the first on which it fails.
///
/// By default it runs 10,000 cases from a random seed on all cores, and saves nothing.
///
/// These variables of the environment overrule the code:
///
/// | Variable | Sets |
/// |---|---|
/// | `DUIPAI_SEED` | the [`seed`](Self::seed) |
/// | `DUIPAI_CASES`, `DUIPAI_TIME` | the budget, in place of both [`cases`](Self::cases) and [`time`](Self::time) |
/// | `DUIPAI_REPLAY` | a token, a `.in` file or a fuzzer's artifact, which [`run`](Self::run) shrinks in place of a search |
/// | `DUIPAI_ISOLATE` | `1` to [`isolate`](Self::isolate), `0` not to |
#[derive(Clone)]
#[must_use]
pub struct Campaign {
    name: String,
    problem: Arc<dyn AnyProblem>,
    settings: Settings,
    time_limit: Duration,
    stack_bytes: usize,
    is_isolated: bool,
    corpus: Option<PathBuf>,
}

impl Campaign {
    /// A campaign with the default settings.
    pub fn new(problem: impl Problem) -> Self {
        let name = problem.name().to_owned();
        Self::of(name, Arc::new(problem))
    }

    /// The same as [`new`](Self::new), but a failure also shows the input's value with `Debug`.
    pub fn with_debug(problem: impl Problem<Input: Debug>) -> Self {
        Self::new(WithDebug(problem))
    }

    pub(crate) fn blind(mut self) -> Self {
        self.settings.kind = SearchKind::Blind;
        self
    }

    pub(crate) fn of(name: String, problem: Arc<dyn AnyProblem>) -> Self {
        Self {
            name,
            problem,
            settings: Settings::default(),
            time_limit: DEFAULT_TIME_LIMIT,
            stack_bytes: DEFAULT_STACK_BYTES,
            is_isolated: false,
            corpus: None,
        }
    }

    /// With a number of [`cases`](Self::cases), the seed alone decides what is found.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Stops after this many cases.
    pub fn cases(mut self, cases: u64) -> Self {
        self.settings.cases = Some(cases);
        self
    }

    /// Stops searching after this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.settings.time = Some(time);
        self
    }

    /// Uses this many threads.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.settings.jobs = jobs.clamp(1, MAX_JOBS);
        self
    }

    /// Generates only cases of these sizes.
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = Size>) -> Self {
        self.settings.sizes = sizes.into_iter().collect();
        self
    }

    /// The CPU time after which [`Problem::solve`] counts as hanging and [`Problem::judge`] as too
    /// slow; 5 s by default. A thread cannot be killed, so one that overruns is left to itself at
    /// the lowest priority.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// The stack that [`Problem::solve`] and [`Problem::judge`] run on, in bytes; 512 MiB by default,
    /// and at least 64 KiB. Rust gives a new thread 2 MiB.
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.stack_bytes = bytes.max(MIN_STACK_BYTES);
        self
    }

    /// Runs the code in child processes. An abort, a stack overflow or a call of `exit` is then a
    /// finding that is shrunk like any other, a hang is killed, and what the code prints is hidden.
    ///
    /// Each child is this executable, started again on the same test or with the same arguments.
    /// So the code before the campaign runs again there, and must come to the same campaign.
    /// Campaigns before it return an empty report there. They are told apart by their order and
    /// their names, so if the order may vary, give each a name of its own.
    pub fn isolate(mut self) -> Self {
        self.is_isolated = true;
        self
    }

    /// A backstop on shrinking; 30 s by default.
    pub fn shrink_time(mut self, time: Duration) -> Self {
        self.settings.shrink_time = time;
        self
    }

    /// Runs the inputs in `folder/NAME/` first, and saves findings there.
    pub fn corpus(mut self, folder: impl Into<PathBuf>) -> Self {
        self.corpus = Some(folder.into());
        self
    }

    /// Replays the corpus, then searches.
    ///
    /// # Errors
    ///
    /// If the judge panics, no case could be judged, or the corpus cannot be read or written.
    pub fn run(&self) -> Result<Report, Error> {
        let overrides = Overrides::from_environment()?;
        let problem = self.name.clone();
        let (mut report, warning) = match &overrides.replay {
            None => return self.search(&overrides),
            Some(Replayed::Token(token)) if token.problem != self.problem_id() => {
                (self.search(&overrides)?, Warning::NotReplayed { problem })
            }
            Some(Replayed::Token(token)) => {
                (self.replay_token(token)?, Warning::OnlyReplayed { problem })
            }
            Some(Replayed::File(path)) => {
                (self.shrink_file(path)?, Warning::OnlyReplayed { problem })
            }
        };
        // A variable that was left set must not go unnoticed.
        if report.findings().next().is_none() {
            report.warnings.push(warning);
        }
        Ok(report)
    }

    /// [`run`](Self::run)s the campaign as a test, and [asserts](Report::assert) that it passed.
    ///
    /// # Panics
    ///
    /// With the report, if anything fails, the campaign cannot be run, or the corpus holds an
    /// input that is no longer legal.
    #[track_caller]
    pub fn assert(&self) {
        match self.run() {
            Ok(report) => report.assert(),
            Err(error) => panic!("{error}"),
        }
    }

    /// Runs the corpus alone.
    ///
    /// # Errors
    ///
    /// If it is empty, or holds an input that is not legal.
    pub fn check(&self) -> Result<Report, Error> {
        self.carry_out(&Action::Check, &self.settings)
    }

    /// Runs the one case that a finding's token names, and shrinks it if it fails.
    ///
    /// # Errors
    ///
    /// If the token is malformed or belongs to another problem.
    pub fn replay(&self, token: &str) -> Result<Report, Error> {
        self.replay_token(&token.parse()?)
    }

    /// Runs one input, and shrinks it if it fails.
    ///
    /// # Errors
    ///
    /// If the input is not legal.
    pub fn shrink(&self, input: &str) -> Result<Report, Error> {
        let input = GivenInput::new("input".to_owned(), decode::clean(input.into()), None);
        self.carry_out(&Action::Shrink(input), &self.settings)
    }

    /// Runs the input of a fuzzer's artifact, and shrinks it if it fails. The artifact may be from a
    /// [`fuzz_target!`](crate::fuzz_target) or from [`fuzz`](crate::fuzz).
    ///
    /// # Errors
    ///
    /// If the bytes make no legal input.
    pub fn shrink_artifact(&self, bytes: &[u8]) -> Result<Report, Error> {
        let input = self.input_of_artifact("the artifact", bytes)?;
        self.carry_out(&Action::Shrink(input), &self.settings)
    }

    fn search(&self, overrides: &Overrides) -> Result<Report, Error> {
        let mut settings = self.settings.clone();
        settings.seed = overrides.seed.unwrap_or(settings.seed);
        if overrides.cases.is_some() || overrides.time.is_some() {
            settings.cases = overrides.cases;
            settings.time = overrides.time;
        }
        if settings.cases.is_none() && settings.time.is_none() {
            settings.cases = Some(DEFAULT_CASES);
        }
        self.carry_out(&Action::Search, &settings)
    }

    fn replay_token(&self, token: &Token) -> Result<Report, Error> {
        if token.problem != self.problem_id() {
            let then = token.problem.source.path.clone();
            return Err(TokenError::OtherProblem { then, now: self.name.clone().into() }.into());
        }
        let settings = Settings { seed: token.seed, ..self.settings.clone() };
        self.carry_out(&Action::Replay(token.case), &settings)
    }

    fn shrink_file(&self, path: &Path) -> Result<Report, Error> {
        let name = path.display().to_string();
        if corpus::is_input(path) {
            let input = GivenInput::new(name, corpus::load_input(path)?, Some(path.to_owned()));
            return self.carry_out(&Action::Shrink(input), &self.settings);
        }
        let bytes = files::read_bytes(path, campaign::MAX_ARTIFACT_BYTES)?;
        let input = self.input_of_artifact(&name, &bytes)?;
        let fault_as_text = input.fault_as_text.clone();
        let report = self.carry_out(&Action::Shrink(input), &self.settings)?;
        match fault_as_text {
            // Such a file is most likely a mistyped input, so the test must not pass.
            Some(fault) if report.findings().next().is_none() => Err(fault),
            _ => Ok(report),
        }
    }

    fn input_of_artifact(&self, name: &str, bytes: &[u8]) -> Result<GivenInput, Error> {
        let format = Arc::new(CheckedFormat::new(self.problem.clone())?);
        let input = campaign::input_of_artifact(format.clone(), name, bytes);
        format.fault().map_or(input, Err)
    }

    fn problem_id(&self) -> ProblemId {
        ProblemId::named(&self.name)
    }

    fn carry_out(&self, action: &Action, settings: &Settings) -> Result<Report, Error> {
        let address = CampaignAddress::next(&self.name);
        match address.role() {
            ProcessRole::Parent => {}
            ProcessRole::Child => child::serve(self.problem.clone(), self.stack_bytes),
            ProcessRole::ChildOfAnother => return Ok(Report::default()),
        }
        let format = Arc::new(CheckedFormat::new(self.problem.clone())?);
        let subject =
            RustCode::new(self.problem.clone(), self.time_limit, self.run_place(address)?);
        let stored = match &self.corpus {
            Some(root) => corpus::inputs_for(root, &self.name)?,
            None => Vec::new(),
        };
        let problem = PreparedProblem {
            name: self.name.clone(),
            inputs: Inputs::new(self.problem_id(), Some(format.clone())),
            stored,
            suite_inputs: Vec::new(),
            corpus: self.corpus.as_ref().map(|root| corpus::folder_for(root, &self.name)),
            answer_saving: AnswerSaving::WhereKnown,
            is_cross_checked: false,
            solutions: vec![PreparedSolution::new("solve".to_owned(), None, Box::new(subject))],
            suite: None,
        };
        let mut report =
            campaign::run(&[problem], action, settings).unwrap_or_else(Report::of_error);
        // It goes first, since it may be the cause of the others.
        report.errors.splice(0..0, format.fault());
        // A finding is worth more than an error beside it, which its report still shows.
        match report.distinct_errors().first() {
            Some(&error) if report.findings().next().is_none() => Err(error.clone()),
            _ => Ok(report),
        }
    }

    fn run_place(&self, address: CampaignAddress) -> Result<RunPlace, Error> {
        if environment::isolate()?.unwrap_or(self.is_isolated) {
            return Ok(RunPlace::ChildProcess(address));
        }
        let crash_note = Some(Arc::new(self.crash_note()));
        Ok(RunPlace::Thread { stack_bytes: self.stack_bytes, crash_note })
    }

    fn crash_note(&self) -> CrashNote {
        let file = std::env::temp_dir().join(files::random_name("duipai-crash") + ".in");
        let name = printable(self.name.as_bytes());
        CrashNote {
            heading: format!("\nduipai: the process ended in {name}, on this input:\n"),
            advice: format!(
                "To shrink it in a child process, run that test again with\n  \
                 DUIPAI_ISOLATE=1 DUIPAI_REPLAY={}\n",
                printable_path(&file)
            ),
            file,
        }
    }
}
