//! How one solution fared on one problem.

use super::Status;
use super::coverage::Coverage;
use super::finding::Finding;
use super::grading::Grading;
use crate::error::Error;
use crate::input::sampler_v1::Exhausted;

#[derive(Clone, Default)]
pub(crate) struct SolutionResult {
    /// A program's path, or the name of some Rust code.
    pub name: String,
    /// Whether it is a user's program.
    pub is_program: bool,
    /// The executor that a program's search ended on.
    pub executor: Option<String>,
    /// Whether its answer could be judged on an input that has no stored answer.
    pub has_judge: bool,
    /// Its runs on stored inputs, and on an input that the command named.
    pub given: Coverage,
    /// Its runs in the search.
    pub generated: Coverage,
    /// Its results on the problem's suite of tests, if there is one.
    pub grading: Option<Grading>,
    pub conclusion: Conclusion,
}

#[derive(Clone)]
pub(crate) enum Conclusion {
    Passed(Reach),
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
        let is_unmet = self.grading.as_ref().is_some_and(|grading| grading.unmet.is_some());
        match self.conclusion {
            Conclusion::Passed(_) if is_unmet => Status::Failed,
            Conclusion::Passed(_) => Status::Passed,
            Conclusion::Failed(_) => Status::Failed,
            Conclusion::Errored(_) => Status::Error,
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.conclusion {
            Conclusion::Failed(finding) => Some(finding),
            Conclusion::Passed(_) | Conclusion::Errored(_) => None,
        }
    }

    pub fn error(&self) -> Option<&Error> {
        match &self.conclusion {
            Conclusion::Errored(error) => Some(error),
            Conclusion::Passed(_) | Conclusion::Failed(_) => None,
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
    pub fn highest_measure(&self) -> Option<crate::evaluation::Measure> {
        self.given.highest_measure.max(self.generated.highest_measure)
    }
}
