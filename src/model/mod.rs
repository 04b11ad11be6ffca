//! The one model of a problem: an input format, a judge, limits, tests and solutions.
//!
//! A built-in name, a spec, a problem folder and a package are only ways to load a
//! [`ProblemModel`]. It names programs by their paths, and each is built when it is first needed.

mod builder;
mod expectation;
mod glob;
mod rules;
mod scoring;
mod suite;
mod test_set;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::input::Format;
use crate::input::spec::Subtask;
use crate::judge::Oracle;
use crate::program::Limits;
use crate::subject::rust::AnyProblem;
use crate::token::ProblemId;
use crate::warning::Warning;

pub(crate) use builder::{Builder, ProgramSource};
pub(crate) use expectation::{Expectation, ExpectationRule, ExpectedScore};
pub(crate) use glob::Glob;
pub(crate) use rules::{GeneratorCall, JudgingRules, ToolCall};
pub(crate) use scoring::{DependencyRule, GradeRule, GroupMember, ScoreGroup, ScoreRule, Scoring};
pub(crate) use suite::{OutputExample, Remarks, Suite, Test, TestGenerator, TimePolicy};
pub(crate) use test_set::{ChosenTest, RecordedInput, RecordedTest, TestSet};

pub(crate) struct ProblemModel {
    /// Names it in reports, and its folder in a corpus.
    pub name: String,
    pub id: ProblemId,
    pub format: Option<Arc<dyn Format>>,
    /// If the format is a subtask's, that of the whole problem. Inputs must keep to both.
    pub whole_format: Option<Arc<dyn Format>>,
    pub subtasks: Vec<Subtask>,
    pub generator: Option<GeneratorCall>,

    /// How new inputs are validated and judged. The tests of a suite have rules of their own.
    pub rules: JudgingRules,
    /// A reference takes the place of the oracle.
    pub oracle: Option<Arc<dyn Oracle>>,
    pub reference: Option<ProgramSource>,
    /// The largest count that the reference may be given.
    pub compare_up_to: Option<u64>,
    /// Where [`Self::compares_solutions`]: whether only one answer is right.
    pub is_disagreement_a_failure: bool,
    pub limits: Limits,

    pub programs: Vec<SolutionProgram>,
    pub rust_solvers: Vec<RustSolver>,

    /// Input files that are run before any generated case.
    pub stored: Vec<PathBuf>,
    /// Those of them that are tests, and no saved findings.
    pub tests: Vec<PathBuf>,
    /// The folder that findings are saved in.
    pub corpus: PathBuf,
    pub suite: Option<Suite>,

    pub builder: Builder,
    /// What loading it has found to say.
    pub warnings: Vec<Warning>,
}

/// A solution that is a program.
#[derive(Clone)]
pub(crate) struct SolutionProgram {
    pub source: ProgramSource,
    /// What a suite calls it, such as `accepted/a.cpp`.
    pub label: String,
    /// What it should get on the tests of a suite.
    pub expectation: Expectation,
    /// Whether it came with the suite. Only such a solution is taken for a reference.
    pub is_from_suite: bool,
    /// Whether the problem's authors prefer it as the reference.
    pub is_model: bool,
    /// If not, it only runs where it sets the time limit or can be the reference.
    pub is_under_test: bool,
}

/// A solution that is Rust code, joined to its own judge.
pub(crate) struct RustSolver {
    pub name: String,
    pub problem: Arc<dyn AnyProblem>,
    pub time_limit: Duration,
}

impl ProblemModel {
    pub fn can_generate(&self) -> bool {
        self.format.is_some() || self.generator.is_some()
    }

    /// Whether a program's answer can be judged on an input that has no stored answer.
    pub fn judges_new_inputs(&self) -> bool {
        self.oracle.is_some()
            || self.reference.is_some()
            || self.suite.is_some()
            || !self.rules.checkers.is_empty()
            || self.rules.interactor.is_some()
    }

    /// Whether its solutions are compared with each other, for want of a judge.
    pub fn compares_solutions(&self) -> bool {
        !self.judges_new_inputs() && self.programs.len() >= 2
    }
}

impl SolutionProgram {
    pub fn of_suite(source: ProgramSource, label: String, expectation: Expectation) -> Self {
        Self { label, expectation, is_from_suite: true, ..Self::of_user(source) }
    }

    /// A program that the user names, and that is to pass every test.
    pub fn of_user(source: ProgramSource) -> Self {
        Self {
            label: source.name.clone(),
            source,
            expectation: Expectation::accepted(),
            is_from_suite: false,
            is_model: false,
            is_under_test: true,
        }
    }
}
