//! The results of solutions on a suite of tests, such as a package's data.

use std::fmt;
use std::time::Duration;

use super::written_suite::WrittenSuite;
use crate::evaluation::Verdict;
use crate::warning::PackagePart;

/// The four verdicts that a contest judge gives on a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grade {
    Accepted,
    Wrong,
    Slow,
    Crashed,
}

impl Grade {
    pub const ALL: [Grade; 4] = [Grade::Accepted, Grade::Wrong, Grade::Slow, Grade::Crashed];

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|grade| grade.to_string() == code)
    }

    pub fn of(verdict: Option<Verdict>) -> Self {
        match verdict {
            None => Grade::Accepted,
            Some(Verdict::WrongAnswer | Verdict::Disagreement | Verdict::OutputLimit) => {
                Grade::Wrong
            }
            Some(Verdict::TimeLimit) => Grade::Slow,
            Some(Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::UndefinedBehaviour) => {
                Grade::Crashed
            }
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Grade::Accepted => "AC",
            Grade::Wrong => "WA",
            Grade::Slow => "TLE",
            Grade::Crashed => "RTE",
        })
    }
}

/// One solution's result on one test.
#[derive(Clone)]
pub(crate) struct TestResult {
    /// The test's name, and its place in the suite.
    pub test: String,
    pub index: usize,
    pub grade: Grade,
    /// Zero for a run that was stopped at the time limit.
    pub time: Duration,
    pub judge_message: String,
}

/// One solution's results on a suite.
#[derive(Clone)]
pub(crate) struct Grading {
    /// What the suite calls the solution, such as `accepted/a.cpp`.
    pub label: String,
    /// What was expected of it, in short, such as `WA` or `TLE/RTE`.
    pub expected: String,
    /// For the first tests, up to one that settles whether the expectation is met. Where there is a
    /// score, for all the tests that it depends on.
    pub tests: Vec<TestResult>,
    /// Whether it was run on the tests after that one too.
    pub has_every_test: bool,
    /// False if an error ended its grading.
    pub is_complete: bool,
    pub unmet: Option<UnmetExpectation>,
}

#[derive(Clone)]
pub(crate) struct UnmetExpectation {
    /// The index of the test whose grade is not permitted. With none, a required grade is missing.
    pub test: Option<usize>,
    pub reason: String,
}

impl Grading {
    /// The index of the first test that it fails.
    pub fn first_failing(&self) -> Option<usize> {
        self.tests.iter().position(|result| result.grade != Grade::Accepted)
    }

    pub fn first_failing_test(&self) -> Option<&str> {
        if self.is_complete { Some(&self.tests[self.first_failing()?].test) } else { None }
    }

    /// The grade on the first failing test, as a contest judge would give it.
    pub fn overall_grade(&self) -> Option<Grade> {
        let grade = self.first_failing().map_or(Grade::Accepted, |at| self.tests[at].grade);
        (self.is_complete && !self.tests.is_empty()).then_some(grade)
    }

    pub fn passes_every_test(&self) -> bool {
        self.overall_grade() == Some(Grade::Accepted)
    }

    pub fn slowest(&self) -> Duration {
        self.tests.iter().map(|result| result.time).max().unwrap_or_default()
    }
}

/// What is to be said of a suite as a whole.
#[derive(Clone)]
pub(crate) struct SuiteResult {
    /// The version of the format that it was read from.
    pub version: String,
    pub test_count: usize,
    /// Whether its solutions are those of contestants, and are named after them.
    pub is_contest: bool,
    /// The limits that the solutions were given, if they were run.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// The program that the solutions were stressed against, if they were.
    pub reference: Option<String>,
    /// Parts that are not used, and that no verdict depends on.
    pub skipped: Vec<PackagePart>,
    /// Parts that a verdict may depend on, but that are not supported.
    pub unsupported: Vec<PackagePart>,
    /// Only if this job has written the tests.
    pub written: Option<WrittenSuite>,
}
