//! Campaigns and fuzzing for a [`Problem`] written in Rust.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::inputs::Inputs;
use super::subjects::native::Native;
use super::token::{Origin, Part, Token};
use super::{Report, Settings, Trial, jobs};
use crate::input::Size;
use crate::input::{self, Format, Input, decode};
use crate::judge::Judged;
use crate::problem::AnyProblem;
use crate::text::printable;
use crate::{Error, Problem, corpus};

const DEFAULT_CASES: u64 = 10_000;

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
            time_limit: Duration::from_secs(5),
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
        self.settings.jobs = jobs.clamp(1, 4096);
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
        let cases = self.settings.cases.or(self.settings.time.is_none().then_some(DEFAULT_CASES));
        settled(jobs::run(&self.trial()?, &Settings { cases, ..self.settings.clone() }))
    }

    /// [`run`](Self::run)s the campaign as a test.
    ///
    /// # Panics
    ///
    /// With the report, if anything fails or the campaign cannot be run.
    #[track_caller]
    pub fn assert(&self) {
        match self.run() {
            Ok(report) => assert!(report.findings().next().is_none(), "\n{report}"),
            Err(error) => panic!("{error}"),
        }
    }

    /// Runs the corpus alone.
    ///
    /// # Errors
    ///
    /// If it is empty, or holds an input that is not legal.
    pub fn check(&self) -> Result<Report, Error> {
        settled(jobs::check(&self.trial()?, &self.settings))
    }

    /// Runs the one case that a finding's token names, and shrinks it if it fails.
    ///
    /// # Errors
    ///
    /// If the token is malformed or belongs to another problem.
    pub fn replay(&self, token: &str) -> Result<Report, Error> {
        let (token, trial) = (token.parse::<Token>().map_err(Error::new)?, self.trial()?);
        if token.origin != trial[0].inputs.origin {
            return Err(Error::new(format!(
                "the token is for {}, not {}",
                token.origin.problem.path, self.name
            )));
        }
        let case = trial[0].inputs.make_one(token.seed, token.case)?.map_err(Error::new)?;
        let settings = Settings { seed: token.seed, ..self.settings.clone() };
        settled(jobs::single(&trial, &settings, &case, Some(token.case), None))
    }

    /// Runs one input, and shrinks it if it fails.
    ///
    /// # Errors
    ///
    /// If the input is not legal.
    pub fn shrink(&self, input: &str) -> Result<Report, Error> {
        let trial = self.trial()?;
        let case =
            trial[0].inputs.admit("input", &decode::clean(input.into()))?.map_err(Error::new)?;
        settled(jobs::single(&trial, &self.settings, &case, None, None))
    }

    /// Runs the input that [`fuzz`] makes of a fuzzer's artifact, and shrinks it if it fails.
    ///
    /// # Errors
    ///
    /// If the bytes make no legal input.
    pub fn shrink_artifact(&self, bytes: &[u8]) -> Result<Report, Error> {
        let case = input::from_bytes(&*self.problem, bytes)
            .map_err(|invalid| Error::new(invalid.to_string()))?;
        settled(jobs::single(&self.trial()?, &self.settings, &case.into(), None, None))
    }

    fn trial(&self) -> Result<[Trial; 1], Error> {
        let folder = self.corpus.as_ref().map(|corpus| corpus.join(&self.name));
        let inputs = Inputs {
            name: self.name.clone(),
            origin: Origin { problem: Part::named(&self.name), generator: None },
            format: Some(self.problem.clone()),
            stored: folder.as_deref().map_or(Ok(Vec::new()), corpus::inputs)?,
            corpus: folder,
            ..Inputs::default()
        };
        let subject = Native::new(
            "solve".to_owned(),
            self.problem.clone(),
            self.time_limit,
            self.settings.progress.clone(),
        );
        Ok([Trial { inputs: Arc::new(inputs), subject: Box::new(subject) }])
    }
}

/// A finding is worth more than an error beside it, which its report still shows.
fn settled(report: Report) -> Result<Report, Error> {
    match report.all_errors().first() {
        Some(&error) if report.findings().next().is_none() => Err(error.clone()),
        _ => Ok(report),
    }
}

/// The body of a cargo-fuzz target or a bolero property: makes an input of `bytes` and tests it.
/// Returns whether an answer was judged.
///
/// # Panics
///
/// With the input as text, if the answer is wrong. That is how a fuzzer learns of it.
#[track_caller]
pub fn fuzz(problem: &impl Problem, bytes: &[u8]) -> bool {
    fuzz_all(problem, [(problem.name(), problem as &dyn AnyProblem)], bytes)
}

/// [`fuzz`] for several named solvers of one format.
#[track_caller]
pub(crate) fn fuzz_all<'p>(
    format: &dyn Format,
    solvers: impl IntoIterator<Item = (&'p str, &'p dyn AnyProblem)>,
    bytes: &[u8],
) -> bool {
    let Ok(Input { text, .. }) = input::from_bytes(format, bytes) else { return false };
    let mut judged = false;
    for (name, problem) in solvers {
        let fault = match problem.check(&text, &|| true).map(|outcome| outcome.0) {
            Ok(Judged::Wrong(failure)) => failure.message,
            Ok(outcome) => {
                judged |= matches!(outcome, Judged::Right(_));
                continue;
            }
            Err(invalid) => format!("the format does not read what it wrote: {invalid}"),
        };
        panic!(
            "{name}: {}\non this input:\n{}",
            printable(fault.as_bytes()),
            crate::report::excerpt(&text)
        );
    }
    judged
}
