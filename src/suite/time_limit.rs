//! Derives a time limit from the runs that must not time out.

use std::sync::Mutex;
use std::time::Duration;

use super::grader::Grader;
use crate::model::Remarks;
use crate::program::Limits;
use crate::results::Grade;
use crate::sync::lock;
use crate::warning::Warning;

/// How long a run may take while the limit is being derived, unless the limit so far is longer.
const LONGEST_MEASURED: Duration = Duration::from_secs(10);

/// Makes the runs that must end within the limit, and returns the least limit that they allow.
pub(super) fn derive(grader: &Grader, limits: Limits, remarks: &mut Remarks) -> Duration {
    let policy = grader.suite.time_policy;
    let slowest = Mutex::new(None);
    let timed_out = Mutex::new(Vec::new());
    grader.run_remaining(
        |solution, test| solution.model.expectation.bounds_time_limit(&test.name),
        |solution, test| {
            let run_for = |time| grader.run_test(solution, test, Limits { time, ..limits });
            let limit_so_far = policy.limit_for(lock(&slowest).unwrap_or_default());
            // An interactive solution that has been rejected may go on running until its limit. So
            // it gets a short limit first, and the long one only if it is too slow for that.
            let is_interactive = test.rules.interactor.is_some();
            let first_limit =
                if is_interactive { limit_so_far } else { limit_so_far.max(LONGEST_MEASURED) };
            let mut run = run_for(first_limit)?;
            if run.result.grade == Grade::Slow && first_limit < LONGEST_MEASURED {
                run = run_for(LONGEST_MEASURED)?;
            }
            if run.result.grade == Grade::Slow {
                let after = first_limit.max(LONGEST_MEASURED);
                lock(&timed_out).push((solution.model.label.clone(), after));
            } else {
                let mut slowest = lock(&slowest);
                *slowest = slowest.max(Some(run.result.time));
            }
            Ok(run)
        },
    );
    let mut timed_out = lock(&timed_out).clone();
    timed_out.sort();
    for (solution, after) in timed_out {
        remarks.warnings.push(Warning::StoppedWhileDerivingTimeLimit { solution, after });
    }
    let slowest = *lock(&slowest);
    let limit = slowest.map_or(Limits::default().time, |time| policy.limit_for(time));
    remarks.warnings.push(Warning::DerivedTimeLimit { limit, slowest });
    limit
}
