//! A suite: tests with answers, on which every solution is graded as a contest judge would.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::rules::JudgingRules;
use crate::case::{Attachments, Case, Origin};
use crate::error::Error;
use crate::files::{self, MAX_FILE_BYTES};
use crate::input::Input;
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
    pub remarks: Remarks,
}

#[derive(Clone)]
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
    pub rules: JudgingRules,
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

    pub fn add_unsupported(&mut self, path: &Path, reason: impl Into<String>) {
        self.unsupported.push(PackagePart { path: path.to_owned(), reason: reason.into() });
    }
}

impl Test {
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
        let mut attachments = Attachments { arguments: self.arguments.clone(), files: Vec::new() };
        if let Some(folder) = &self.files {
            for path in files::list_recursively(folder)? {
                let parts = path.strip_prefix(folder).unwrap_or(&path).iter();
                let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
                attachments
                    .files
                    .push((parts.join("/"), files::read_bytes(&path, MAX_FILE_BYTES)?));
            }
        }
        let origin = Origin::Stored(self.input.as_path().into());
        let case = Case::new(Input { text, ..Input::default() }, origin);
        Ok(Case { attachments: Some(Arc::new(attachments)), ..case })
    }
}
