//! The `suite` field of the JSON report: the tests that were written. Its fields are only ever added to.

use serde::{Deserialize, Serialize};

use super::written_table::{caught_by, survivors};
use crate::results::ProblemResult;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonSuite {
    pub folder: String,
    pub tests: Vec<JsonWrittenTest>,
    pub survivors: Vec<String>,
    /// Of the reference, if they were measured.
    pub branches: Option<u64>,
    pub branches_taken: Option<u64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonWrittenTest {
    pub name: String,
    pub subtask: Option<String>,
    pub reason: String,
    pub catches: Vec<String>,
}

impl JsonSuite {
    /// None if no tests were written for the problem.
    pub(super) fn new(problem: &ProblemResult) -> Option<Self> {
        let written = problem.suite.as_ref()?.written.as_ref()?;
        let tests = written.tests.iter().map(|test| JsonWrittenTest {
            name: test.name.clone(),
            subtask: test.subtask.clone(),
            reason: test.reason.to_string(),
            catches: caught_by(problem, &test.name),
        });
        Some(Self {
            folder: written.folder.display().to_string(),
            tests: tests.collect(),
            survivors: survivors(problem),
            branches: written.branches.as_ref().map(|branches| branches.total),
            branches_taken: written.branches.as_ref().map(|branches| branches.taken),
        })
    }
}
