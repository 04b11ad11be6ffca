//! The `package` field of the JSON report: a package's limits, and what each submission claims and
//! got. Its fields are only ever added to.

use serde::{Deserialize, Serialize};

use super::suite_table::proposed_test;
use crate::results::{ProblemResult, SolutionResult, Status};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonPackage {
    pub version: String,
    pub tests: usize,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub reference: Option<String>,
    pub submissions: Vec<JsonSubmission>,
    pub skipped: Vec<String>,
    pub unsupported: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonSubmission {
    /// Such as `accepted/a.cpp`.
    pub name: String,
    /// Its path, as in the report's `solutions`.
    pub solution: String,
    pub status: Status,
    pub claimed: String,
    pub got: Option<String>,
    pub first_failing: Option<String>,
    pub unmet: Option<String>,
    /// Its slowest run that ended.
    pub seconds: f64,
    /// A saved input that catches it.
    pub proposed: Option<String>,
}

impl JsonPackage {
    /// None if the problem has no suite.
    pub(super) fn new(problem: &ProblemResult) -> Option<Self> {
        let suite = problem.suite.as_ref()?;
        Some(Self {
            version: suite.version.clone(),
            tests: suite.test_count,
            time_limit: suite.time_limit.map(|limit| limit.as_secs_f64()),
            memory_limit: suite.memory_limit,
            reference: suite.reference.clone(),
            submissions: problem.solutions.iter().filter_map(JsonSubmission::new).collect(),
            skipped: suite.skipped.iter().map(ToString::to_string).collect(),
            unsupported: suite.unsupported.iter().map(ToString::to_string).collect(),
        })
    }
}

impl JsonSubmission {
    fn new(solution: &SolutionResult) -> Option<Self> {
        let grading = solution.grading.as_ref()?;
        Some(Self {
            name: grading.label.clone(),
            solution: solution.name.clone(),
            status: solution.status(),
            claimed: grading.expected.clone(),
            got: solution.grade().map(|grade| grade.to_string()),
            first_failing: grading.first_failing_test().map(str::to_owned),
            unmet: grading.unmet.as_ref().map(|unmet| unmet.reason.clone()),
            seconds: grading.slowest().as_secs_f64(),
            proposed: proposed_test(solution).map(|file| file.display().to_string()),
        })
    }
}
