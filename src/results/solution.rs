//! How one solution fared on one problem.

use std::path::PathBuf;
use std::time::Duration;

use super::Status;
use super::coverage::Coverage;
use super::finding::Finding;
use super::grading::{Grade, Grading};
use super::recipe::SlowestInput;
use super::score::Score;
use super::test_row::TestRow;
use crate::error::Error;
use crate::evaluation::{Cost, Measure};
use crate::input::sampler_v1::Exhausted;
use crate::warning::Gap;

#[derive(Clone, Default)]
pub(crate) struct SolutionResult {
    /// A program's path, or the name of some Rust code.
    pub name: String,
    /// The path as it was given, if it is a user's program.
    pub path: Option<PathBuf>,
    /// The executor that a program's search ended on.
    pub executor: Option<String>,
    /// Whether its answer could be judged on an input that has no stored answer.
    pub has_judge: bool,
    /// Its runs on stored inputs, and on an input that the command named.
    pub given: Coverage,
    /// For a check, and for a suite: each test that it was run on, in the order to show them in.
    pub tests: Vec<TestRow>,
    /// Its runs in the search.
    pub generated: Coverage,
    /// Its results on the problem's suite of tests, if there is one.
    pub grading: Option<Grading>,
    /// The longest of its time limits, if it was run.
    pub time_limit: Option<Duration>,
    /// Only if its tests are worth points.
    pub score: Option<Score>,
    /// Only a solution that has not failed is measured.
    pub usage: Option<Usage>,
    /// Only if the search was for that.
    pub slowest_input: Option<SlowestInput>,
    pub conclusion: Conclusion,
}

/// The most time and the most memory that a solution needed for a case, with its limits.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub highest: Cost,
    pub time_limit: Duration,
    pub memory_limit: Option<u64>,
}

#[derive(Clone)]
pub(crate) enum Conclusion {
    Passed(Reach),
    /// It had not failed when the user ended the job.
    Interrupted(Reach),
    Failed(Box<Finding>),
    Errored(Error),
}

impl Default for Conclusion {
    fn default() -> Self {
        Conclusion::Passed(Reach::default())
    }
}

/// How far a search got that found nothing.
#[derive(Clone, Default)]
pub(crate) struct Reach {
    pub largest: Option<InputSize>,
    /// The largest input whose answer was judged too.
    pub largest_compared: Option<InputSize>,
    /// The tiny inputs that were all tried.
    pub exhausted: Option<Exhausted>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub(crate) enum InputSize {
    /// The largest value of each count, by name.
    Counts(Vec<(String, u64)>),
    /// For an input with no format or no count.
    Bytes(u64),
}

impl SolutionResult {
    pub fn status(&self) -> Status {
        let is_unmet = self.grading.as_ref().is_some_and(|grading| grading.unmet.is_some())
            || self.score.as_ref().is_some_and(|score| score.unmet.is_some());
        match self.conclusion {
            Conclusion::Passed(_) if is_unmet => Status::Failed,
            Conclusion::Passed(_) => Status::Passed,
            Conclusion::Failed(_) => Status::Failed,
            Conclusion::Interrupted(_) | Conclusion::Errored(_) => Status::Error,
        }
    }

    /// On a suite: its grade as a whole.
    pub fn grade(&self) -> Option<Grade> {
        let first = self.grading.as_ref()?.overall_grade()?;
        Some(self.score.as_ref().map_or(first, |score| score.total.grade))
    }

    pub fn is_program(&self) -> bool {
        self.path.is_some()
    }

    pub fn is_interrupted(&self) -> bool {
        matches!(self.conclusion, Conclusion::Interrupted(_))
    }

    /// The time that was spent on running and judging it, on all threads together.
    pub fn elapsed(&self) -> Duration {
        let tests = self.grading.iter().flat_map(|grading| &grading.tests);
        self.given.elapsed + self.generated.elapsed + tests.map(|test| test.time).sum::<Duration>()
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.conclusion {
            Conclusion::Failed(finding) => Some(finding),
            _ => None,
        }
    }

    pub fn error(&self) -> Option<&Error> {
        match &self.conclusion {
            Conclusion::Errored(error) => Some(error),
            _ => None,
        }
    }

    /// How many inputs it ran outside the search, the tests of a suite included.
    pub fn given_cases(&self) -> u64 {
        self.given.cases + self.graded_tests()
    }

    /// How many of those had their answer judged.
    pub fn given_compared(&self) -> u64 {
        self.given.compared + self.graded_tests()
    }

    fn graded_tests(&self) -> u64 {
        self.grading.as_ref().map_or(0, |grading| grading.tests.len() as u64)
    }

    /// The most that any right answer used of what the problem limits.
    pub fn highest_measure(&self) -> Option<Measure> {
        self.given.highest_measure.max(self.generated.highest_measure)
    }
}
