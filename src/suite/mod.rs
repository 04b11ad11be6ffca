//! Grades solutions on a suite of tests, as a contest judge would, and holds each to what is
//! expected of it. It also checks the suite itself, with its validators.

mod grader;
mod margins;
mod missing_files;
mod relations;
mod scorer;
mod time_limit;
mod validation;

use crate::error::Error;
use crate::model::{Builder, Remarks, SolutionProgram, Suite};
use crate::program::Limits;
use crate::results::{Score, SolutionResult, Status};
use crate::sync::parallel_map;
use crate::warning::Warning;
use grader::Grader;

pub(crate) use missing_files::make_files;
pub(crate) use scorer::score;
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
    grader.run_remaining(
        |_, _| true,
        |solution, test| grader.run_test(solution, test, test.limits_over(limits)),
    );
    let time_limit = suite.tests.iter().map(|test| test.limits_over(limits).time).max();
    let results = parallel_map(jobs, &grader.solutions, |solution| SolutionResult {
        time_limit,
        ..grader.result_of(solution)
    });
    limits.time = time_limit.unwrap_or(limits.time);
    let pairs: Vec<_> = grader.solutions.iter().zip(&results).collect();
    let warnings = parallel_map(jobs, &pairs, |(solution, result)| {
        margins::warning_for(&grader, solution, result.grading.as_ref()?, limits)
    });
    remarks.warnings.extend(warnings.into_iter().flatten());
    for (solution, result) in solutions.iter().zip(&results) {
        // Where a score measures quality, even the best solution may lack points.
        if let Some(Score { total, .. }) =
            result.score.as_ref().filter(|it| it.total.is_below_full())
            && solution.expectation.must_pass_all()
            && result.status() == Status::Passed
        {
            let (solution, score) = (solution.label.clone(), total.to_string());
            remarks.warnings.push(Warning::AcceptedBelowFullScore { solution, score });
        }
    }
    SuiteGrades { limits, results }
}
