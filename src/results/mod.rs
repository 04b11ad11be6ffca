//! What a job found, as plain data.
//!
//! [`Report::status`] is the one place that decides whether a job passed. The exit code, the
//! summary, JSON, JUnit and the library's `assert` all follow from it.

mod answers;
mod campaign_id;
mod coverage;
mod cross_check;
mod finding;
mod grading;
mod recipe;
mod score;
mod solution;
mod test_row;
mod times;
mod written_suite;

use std::time::Duration;

use crate::error::Error;
use crate::warning::Warnings;

pub(crate) use answers::AnswerCounts;
pub(crate) use campaign_id::CampaignId;
pub(crate) use coverage::{Coverage, Discards, LongestInput, SearchedCase};
pub(crate) use cross_check::{AnswerGroup, CrossCheck, Disagreement};
pub use finding::Finding;
pub(crate) use finding::Shrinking;
pub(crate) use grading::{Grade, Grading, SuiteResult, TestResult, UnmetExpectation};
pub(crate) use recipe::{Growth, RecipeNote, SlowestInput};
pub(crate) use score::{GroupScore, Points, Score};
pub(crate) use solution::{Conclusion, InputSize, Reach, SolutionResult, Usage};
pub(crate) use test_row::{RowVerdict, TestRow};
pub(crate) use written_suite::{BranchCoverage, TestReason, WrittenSuite, WrittenTest};

/// They are ordered from the best to the worst, and the status of a whole is its worst part's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "cli", serde(rename_all = "lowercase"))]
pub(crate) enum Status {
    #[default]
    Passed,
    /// A solution failed.
    Failed,
    /// The job could not be done, so nothing can be concluded from it.
    Error,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Failed => "failed",
            Status::Error => "error",
        }
    }
}

/// The result of a campaign. Its [`Display`](std::fmt::Display) is the report that a person reads.
#[derive(Clone, Default)]
#[must_use = "a report may hold a failure: call `assert`, or look at its `findings`"]
pub struct Report {
    pub(crate) job: JobKind,
    pub(crate) problems: Vec<ProblemResult>,
    /// Errors that belong to no one solution.
    pub(crate) errors: Vec<Error>,
    pub(crate) warnings: Warnings,
    pub(crate) interrupted: bool,
    pub(crate) search_time: Duration,
}

/// What was done, with what it takes to do it again.
#[derive(Clone, Default)]
pub(crate) enum JobKind {
    Search {
        seed: u64,
        shard: Option<Shard>,
        campaign: Option<CampaignId>,
    },
    #[default]
    Check,
    Replay {
        seed: u64,
        /// What the token stood for.
        input: Vec<u8>,
    },
    Shrink,
}

/// One of several parts of a campaign, which can run on different machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 0.
    pub index: u64,
    pub count: u64,
}

#[derive(Clone)]
pub(crate) struct ProblemResult {
    pub name: String,
    pub solutions: Vec<SolutionResult>,
    /// Only for a problem whose solutions were graded on a suite of tests.
    pub suite: Option<SuiteResult>,
    /// Only if its solutions were compared with each other.
    pub cross_check: Option<CrossCheck>,
}

impl Report {
    /// What failed. A solution has at most one finding.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.solutions().filter_map(SolutionResult::finding)
    }

    /// What makes a pass mean less, such as sizes that were never run or a stored input that was
    /// skipped. Their wording may change.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.as_slice().iter().map(ToString::to_string)
    }

    /// What went wrong beside a finding, such as a corpus that could not be written. Without a
    /// finding, an error is returned in place of the report.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.distinct_errors().into_iter()
    }

    /// How many generated cases were run.
    pub fn cases(&self) -> u64 {
        self.total(|solution| solution.generated.cases)
    }

    /// How many of those had their answer judged, not only their running.
    pub fn compared(&self) -> u64 {
        self.total(|solution| solution.generated.compared)
    }

    /// How many stored inputs were run.
    pub fn replayed(&self) -> u64 {
        self.total(SolutionResult::given_cases)
    }

    /// The report of a job that ended with `error` before it had any result.
    pub(crate) fn of_error(error: Error) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }

    pub(crate) fn status(&self) -> Status {
        let own = if self.errors.is_empty() { Status::Passed } else { Status::Error };
        // An interruption is among the errors, unless the job had found a failure by then.
        let finished = self.solutions().filter(|solution| !solution.is_interrupted());
        finished.map(SolutionResult::status).fold(own, Status::max)
    }

    pub(crate) fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.problems.iter().flat_map(|problem| &problem.solutions)
    }

    /// The seed, if the job was a search.
    pub(crate) fn search_seed(&self) -> Option<u64> {
        match self.job {
            JobKind::Search { seed, .. } => Some(seed),
            JobKind::Check | JobKind::Replay { .. } | JobKind::Shrink => None,
        }
    }

    /// Adds up a count over the problems. The solutions of one problem run the same cases, so the
    /// one that got furthest counts for all.
    pub(crate) fn total(&self, count: impl Fn(&SolutionResult) -> u64) -> u64 {
        let furthest = |problem: &ProblemResult| problem.solutions.iter().map(&count).max();
        self.problems.iter().filter_map(furthest).sum()
    }

    /// Its own errors and its solutions'. A broken reference breaks every solution alike, so errors
    /// that read the same are given once.
    pub(crate) fn distinct_errors(&self) -> Vec<&Error> {
        let mut seen = foldhash::HashSet::default();
        let all = self.errors.iter().chain(self.solutions().filter_map(SolutionResult::error));
        all.filter(|error| seen.insert(error.message())).collect()
    }
}
