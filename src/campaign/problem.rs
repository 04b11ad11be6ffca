//! A problem as a campaign takes it: with its programs built, and its solutions ready to run.

use std::path::PathBuf;

use super::examples::Examples;
use super::inputs::Inputs;
use crate::results::{SolutionResult, SuiteResult};
use crate::subject::Subject;

pub(crate) struct PreparedProblem {
    pub name: String,
    pub inputs: Inputs,
    /// Input files to run before any generated case.
    pub stored: Vec<PathBuf>,
    /// The inputs of its suite, on which the solutions have been graded already.
    pub suite_inputs: Vec<PathBuf>,
    /// The folder that findings are saved in.
    pub corpus: Option<PathBuf>,
    pub answer_saving: AnswerSaving,
    /// Whether its solutions must also agree with each other, so that tests need no answers.
    pub is_cross_checked: bool,
    pub solutions: Vec<PreparedSolution>,
    pub suite: Option<SuiteResult>,
}

/// When a saved input gets an answer file beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AnswerSaving {
    WhereKnown,
    /// However long that takes to make.
    Always,
    /// The reference is only another solution, so its answer may be wrong.
    Never,
}

pub(crate) struct PreparedSolution {
    /// What is known of it before the campaign.
    pub result: SolutionResult,
    /// None if it is not to run, as when it does not compile. Its result is then final.
    pub subject: Option<Box<dyn Subject>>,
}

impl PreparedSolution {
    /// A solution of which nothing is known yet. Only a program has a `path`.
    pub fn new(name: String, path: Option<PathBuf>, subject: Box<dyn Subject>) -> Self {
        let has_judge = subject.traits().judges_new_inputs;
        let time_limit = Some(subject.traits().time_limit);
        let result =
            SolutionResult { name, path, has_judge, time_limit, ..SolutionResult::default() };
        Self { result, subject: Some(subject) }
    }
}

impl PreparedProblem {
    pub fn subjects(&self) -> impl Iterator<Item = &dyn Subject> {
        self.solutions.iter().filter_map(|solution| solution.subject.as_deref())
    }
}

/// One solution that is to run, with its problem.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub problem: &'a PreparedProblem,
    pub examples: &'a Examples,
    pub name: &'a str,
    pub subject: &'a dyn Subject,
}
