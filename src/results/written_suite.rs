//! What `suite` has written, and why.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone)]
pub(crate) struct WrittenSuite {
    pub folder: PathBuf,
    pub tests: Vec<WrittenTest>,
    /// Only where there is no wrong solution to measure the tests by.
    pub branches: Option<BranchCoverage>,
}

#[derive(Clone)]
pub(crate) struct WrittenTest {
    /// The path of its input, from the folder.
    pub name: String,
    pub subtask: Option<String>,
    pub reason: TestReason,
    pub bytes: u64,
}

/// The first reason that a test was chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "cli", serde(rename_all = "kebab-case"))]
pub(crate) enum TestReason {
    Sample,
    Bounds,
    Slowest,
    /// It is from the corpus, or a search has just found it.
    Failure,
    /// For its answer, for the branches that it takes, or for its size.
    Variety,
}

/// Of the reference.
#[derive(Clone)]
pub(crate) struct BranchCoverage {
    pub taken: u64,
    pub total: u64,
    pub missed_lines: Vec<u64>,
}

/// The name used in JSON.
impl fmt::Display for TestReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            TestReason::Sample => "sample",
            TestReason::Bounds => "bounds",
            TestReason::Slowest => "slowest",
            TestReason::Failure => "failure",
            TestReason::Variety => "variety",
        })
    }
}
