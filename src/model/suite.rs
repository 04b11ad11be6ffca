//! A suite: tests with answers, on which every solution is graded as a contest judge would.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::builder::ProgramSource;
use super::rules::{GeneratorCall, JudgingRules};
use super::scoring::Scoring;
use crate::case::{Attachments, Case, Origin, StreamFiles};
use crate::error::Error;
use crate::files::{self, MAX_FILE_BYTES};
use crate::input::Input;
use crate::program::Limits;
use crate::warning::{PackagePart, Warning};

pub(crate) struct Suite {
    /// The version of the format that it was read from.
    pub version: String,
    /// In the order in which a judge runs them. There is at least one.
    pub tests: Vec<Test>,
    /// Inputs that some validator must reject.
    pub invalid_inputs: Vec<Test>,
    pub output_examples: Vec<OutputExample>,
    /// Whether it has validators, and all of them can be run.
    pub runs_every_validator: bool,
    /// Whether some solution is meant to be right.
    pub has_accepted_solution: bool,
    /// Whether the problem names more tests, which are no part of the suite.
    pub has_other_tests: bool,
    pub time_policy: TimePolicy,
    pub scoring: Option<Scoring>,
    /// It writes the answers that are not there yet.
    pub answer_maker: Option<ProgramSource>,
    /// Whether its solutions are those of contestants. One that is missing or does not compile then
    /// scores nothing, and is no error.
    pub is_contest: bool,
    /// Whether a solution may use `NAME.in` and `NAME.out` as it likes.
    pub allows_any_files: bool,
    pub remarks: Remarks,
}

impl Suite {
    /// One with a given time limit, and with nothing but its tests.
    pub fn new(version: &str, tests: Vec<Test>, remarks: Remarks) -> Self {
        Self {
            version: version.to_owned(),
            tests,
            invalid_inputs: Vec::new(),
            output_examples: Vec::new(),
            runs_every_validator: false,
            has_accepted_solution: false,
            has_other_tests: false,
            time_policy: TimePolicy::GIVEN,
            scoring: None,
            answer_maker: None,
            is_contest: false,
            allows_any_files: false,
            remarks,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Test {
    /// Such as `secret/group1/03`.
    pub name: String,
    pub input: PathBuf,
    /// None stands for an empty answer, as an interactive problem may have.
    pub answer: Option<PathBuf>,
    /// The solution's arguments.
    pub arguments: Vec<String>,
    /// A folder whose files are put in the solution's working folder.
    pub files: Option<PathBuf>,
    pub streams: StreamFiles,
    /// Its own limits, in place of the problem's.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// It writes `input`, which is then a temporary file.
    pub generator: Option<TestGenerator>,
    /// Whether the statement shows it.
    pub is_sample: bool,
    pub rules: JudgingRules,
}

#[derive(Clone)]
pub(crate) struct TestGenerator {
    pub call: GeneratorCall,
    /// The file that it writes the input to, if it does not print it.
    pub file: Option<String>,
}

/// An output that the checkers must accept, or must reject.
pub(crate) struct OutputExample {
    pub test: Test,
    pub output: PathBuf,
    pub is_valid: bool,
}

/// How the time limit should relate to the solutions' times.
#[derive(Clone, Copy)]
pub(crate) struct TimePolicy {
    /// Whether no limit is given, so that it is to follow from the solutions' times.
    pub derives_limit: bool,
    /// The limit should be at least this many times the slowest run that must fit.
    pub multiplier: f64,
    /// Whether a given limit should keep to `multiplier` too.
    pub checks_multiplier: bool,
    /// A solution that is to be too slow should take this many times the limit.
    pub margin: f64,
    /// A derived limit is a multiple of this.
    pub resolution: Duration,
}

impl TimePolicy {
    const GIVEN: Self = Self {
        derives_limit: false,
        multiplier: 1.0,
        checks_multiplier: false,
        margin: 1.5,
        resolution: Duration::from_secs(1),
    };

    /// The least time limit that leaves room for a run that took `slowest`.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let resolution = self.resolution.as_secs_f64();
        let steps = (slowest.as_secs_f64() * self.multiplier / resolution).ceil().max(1.0);
        Duration::from_secs_f64(steps * resolution)
    }
}

/// What has to be said of a suite beside its verdicts.
#[derive(Clone, Default)]
pub(crate) struct Remarks {
    pub warnings: Vec<Warning>,
    /// Parts that are not used, and that no verdict depends on.
    pub skipped: Vec<PackagePart>,
    /// Parts that a verdict may depend on, but that are not supported. The suite cannot pass.
    pub unsupported: Vec<PackagePart>,
}

impl Remarks {
    pub fn add_skipped(&mut self, path: &Path, reason: impl Into<String>) {
        self.skipped.push(PackagePart { path: path.to_owned(), reason: reason.into() });
    }

    pub fn add_assumption(&mut self, path: &Path, reason: impl Into<String>) {
        let part = PackagePart { path: path.to_owned(), reason: reason.into() };
        self.warnings.push(Warning::Assumed(part));
    }

    pub fn add_unsupported(&mut self, path: &Path, reason: impl Into<String>) {
        self.unsupported.push(PackagePart { path: path.to_owned(), reason: reason.into() });
    }
}

impl Test {
    pub fn limits_over(&self, usual: Limits) -> Limits {
        let time = self.time_limit.unwrap_or(usual.time);
        Limits { time, memory: self.memory_limit.unwrap_or(usual.memory), ..usual }
    }

    pub fn has_only_stdin(&self) -> bool {
        self.arguments.is_empty() && self.files.is_none()
    }

    /// The input with its line ends and encoding cleaned, and its answer.
    pub fn load(&self) -> Result<Case, Error> {
        let mut case = self.case_with(files::read_text(&self.input, MAX_FILE_BYTES)?)?;
        case.answer = Some(match &self.answer {
            Some(path) => files::read_text(path, MAX_FILE_BYTES)?,
            None => Vec::new(),
        });
        Ok(case)
    }

    /// The input byte for byte, without its answer.
    pub fn load_raw(&self) -> Result<Case, Error> {
        self.case_with(files::read_bytes(&self.input, MAX_FILE_BYTES)?)
    }

    fn case_with(&self, text: Vec<u8>) -> Result<Case, Error> {
        let mut attachments = Attachments {
            arguments: self.arguments.clone(),
            files: Vec::new(),
            streams: self.streams.clone(),
        };
        if let Some(folder) = &self.files {
            for path in files::list_recursively(folder)? {
                let parts = path.strip_prefix(folder).unwrap_or(&path).iter();
                let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
                attachments
                    .files
                    .push((parts.join("/"), files::read_bytes(&path, MAX_FILE_BYTES)?));
            }
        }
        let origin = match self.generator {
            Some(_) => Origin::Given,
            None => Origin::Stored(self.input.as_path().into()),
        };
        let case = Case::new(Input { text, ..Input::default() }, origin);
        Ok(Case { attachments: Some(Arc::new(attachments)), ..case })
    }
}
