//! Grades solutions on a suite of tests, as a contest judge would, and holds each to what is
//! expected of it. It also checks the suite itself, with its validators.

mod grader;
mod margins;
mod time_limit;
mod validation;

use crate::error::Error;
use crate::model::{Builder, Remarks, SolutionProgram, Suite};
use crate::program::Limits;
use crate::results::SolutionResult;
use crate::sync::parallel_map;
use grader::Grader;

pub(crate) use validation::validate;

pub(crate) struct SuiteGrades {
    /// The limits that were used. The time limit may have been derived.
    pub limits: Limits,
    /// For each solution.
    pub results: Vec<SolutionResult>,
}

/// Builds the validators and checkers of a suite, in parallel.
pub(crate) fn build_tools(suite: &Suite, builder: &Builder, jobs: usize) -> Result<(), Error> {
    // Tests differ only in the arguments that they give these programs.
    let rules = &suite.tests[0].rules;
    let tools: Vec<_> = rules.validating_programs().chain(rules.judging_programs()).collect();
    let role = crate::program::ProgramRole::Tool;
    parallel_map(jobs, &tools, |tool| builder.build(tool, role).map(drop)).into_iter().collect()
}

/// A solution that `wants_rows` is run on every test, even once its verdict is known.
pub(crate) fn grade(
    suite: &Suite,
    builder: &Builder,
    solutions: &[&SolutionProgram],
    wants_rows: impl Fn(&SolutionProgram) -> bool + Sync,
    mut limits: Limits,
    jobs: usize,
    remarks: &mut Remarks,
) -> SuiteGrades {
    let grader = Grader::new(suite, builder, solutions, wants_rows, jobs);
    if suite.time_policy.derives_limit {
        limits.time = time_limit::derive(&grader, limits, remarks);
    }
    grader.run_remaining(|_, _| true, |solution, test| grader.run_test(solution, test, limits));
    let results: Vec<_> =
        grader.solutions.iter().map(|solution| grader.result_of(solution)).collect();
    let pairs: Vec<_> = grader.solutions.iter().zip(&results).collect();
    let warnings = parallel_map(jobs, &pairs, |(solution, result)| {
        margins::warning_for(&grader, solution, result.grading.as_ref()?, limits)
    });
    remarks.warnings.extend(warnings.into_iter().flatten());
    SuiteGrades { limits, results }
}
