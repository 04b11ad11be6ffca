//! Campaigns for a [`Problem`] written in Rust.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::campaign::{
    self, Action, GivenInput, Inputs, PreparedProblem, PreparedSolution, Settings,
};
use crate::corpus;
use crate::error::{Cause, Error};
use crate::input::{self, Invalid, Size};
use crate::results::{Report, Status};
use crate::subject::rust::{AnyProblem, Problem, RustCode};
use crate::text::{decode, printable};
use crate::token::{HashedPath, ProblemId, Token, TokenError};
use crate::warning::Warning;

const DEFAULT_CASES: u64 = 10_000;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_JOBS: usize = 4096;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct ArtifactMakesNoInput(Invalid);

impl Cause for ArtifactMakesNoInput {}

/// Generates inputs for a [`Problem`], and shrinks the first on which it fails.
///
/// By default it runs 10,000 cases from a random seed on all cores, and saves nothing.
#[derive(Clone)]
#[must_use]
pub struct Campaign {
    name: String,
    problem: Arc<dyn AnyProblem>,
    settings: Settings,
    time_limit: Duration,
    corpus: Option<PathBuf>,
}

impl Campaign {
    /// A campaign with the default settings.
    pub fn new(problem: impl Problem) -> Self {
        let name = problem.name().to_owned();
        Self::of(name, Arc::new(problem))
    }

    pub(crate) fn of(name: String, problem: Arc<dyn AnyProblem>) -> Self {
        Self {
            name,
            problem,
            settings: Settings::default(),
            time_limit: DEFAULT_TIME_LIMIT,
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
        let mut settings = self.settings.clone();
        if settings.cases.is_none() && settings.time.is_none() {
            settings.cases = Some(DEFAULT_CASES);
        }
        self.carry_out(&Action::Search, &settings)
    }

    /// [`run`](Self::run)s the campaign as a test. Any warning is printed on standard error.
    ///
    /// # Panics
    ///
    /// With the report, if anything fails, the campaign cannot be run, or the corpus holds an
    /// input that is no longer legal.
    #[track_caller]
    pub fn assert(&self) {
        let report = self.run().unwrap_or_else(|error| panic!("{error}"));
        let warnings = report.warnings.as_slice();
        // A regression test that no longer runs must not go on passing.
        let has_skipped_input =
            warnings.iter().any(|warning| matches!(warning, Warning::IllegalStoredInput(_)));
        assert!(report.status() == Status::Passed && !has_skipped_input, "\n{report}");
        for warning in warnings {
            eprintln!("warning: {}", printable(warning.to_string().as_bytes()));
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
        let token: Token = token.parse()?;
        if token.problem != self.problem_id() {
            let then = token.problem.source.path;
            return Err(TokenError::OtherProblem { then, now: self.name.clone().into() }.into());
        }
        let settings = Settings { seed: token.seed, ..self.settings.clone() };
        self.carry_out(&Action::Replay(token.case), &settings)
    }

    /// Runs one input, and shrinks it if it fails.
    ///
    /// # Errors
    ///
    /// If the input is not legal.
    pub fn shrink(&self, input: &str) -> Result<Report, Error> {
        self.shrink_text(decode::clean(input.into()))
    }

    /// Runs the input that [`fuzz`](crate::fuzz) makes of a fuzzer's artifact, and shrinks it if it
    /// fails.
    ///
    /// # Errors
    ///
    /// If the bytes make no legal input.
    pub fn shrink_artifact(&self, bytes: &[u8]) -> Result<Report, Error> {
        self.shrink_text(
            input::from_bytes(&*self.problem, bytes).map_err(ArtifactMakesNoInput)?.text,
        )
    }

    fn shrink_text(&self, text: Vec<u8>) -> Result<Report, Error> {
        let input = GivenInput { name: "input".to_owned(), text, file: None };
        self.carry_out(&Action::Shrink(input), &self.settings)
    }

    fn problem_id(&self) -> ProblemId {
        ProblemId { source: HashedPath::without_hash(&self.name), generator: None }
    }

    fn carry_out(&self, action: &Action, settings: &Settings) -> Result<Report, Error> {
        let corpus = self.corpus.as_ref().map(|root| root.join(&self.name));
        let subject = RustCode::new(self.problem.clone(), self.time_limit);
        let problem = PreparedProblem {
            name: self.name.clone(),
            inputs: Inputs::new(self.problem_id(), Some(self.problem.clone())),
            stored: corpus.as_deref().map(corpus::inputs).transpose()?.unwrap_or_default(),
            suite_inputs: Vec::new(),
            corpus,
            always_saves_answers: false,
            solutions: vec![PreparedSolution::new("solve".to_owned(), None, Box::new(subject))],
            suite: None,
        };
        let report = campaign::run(&[problem], action, settings)?;
        // A finding is worth more than an error beside it, which its report still shows.
        match report.distinct_errors().first() {
            Some(&error) if report.findings().next().is_none() => Err(error.clone()),
            _ => Ok(report),
        }
    }
}
