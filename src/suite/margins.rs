//! Warns of a solution that is so near the time limit that another machine may grade it otherwise.

use super::grader::{GradedSolution, Grader};
use crate::program::Limits;
use crate::results::{Grade, Grading};
use crate::warning::Warning;

pub(super) fn warning_for(
    grader: &Grader,
    solution: &GradedSolution,
    grading: &Grading,
    limits: Limits,
) -> Option<Warning> {
    if grading.unmet.is_some() || !grading.is_complete {
        return None;
    }
    let policy = grader.suite.time_policy;
    let expectation = &solution.model.expectation;
    let label = grading.label.clone();
    if expectation.must_be_slow() {
        let wider = Limits { time: limits.time.mul_f64(policy.margin), ..limits };
        let mut slow = grading.tests.iter().filter(|result| result.grade == Grade::Slow);
        let all_end = slow.all(|result| {
            let test = &grader.suite.tests[result.index];
            grader.run_test(solution, test, wider).is_ok_and(|run| run.result.grade != Grade::Slow)
        });
        return all_end
            .then_some(Warning::BarelyTooSlow { solution: label, ends_within: wider.time });
    }
    let must_fit =
        grading.tests.iter().filter(|result| expectation.bounds_time_limit(&result.test));
    let time = must_fit.map(|result| result.time).max()?;
    let multiplier = policy.multiplier;
    let is_tight = policy.checks_multiplier && time.mul_f64(multiplier) > limits.time;
    is_tight.then_some(Warning::BarelyFastEnough { solution: label, time, multiplier })
}
