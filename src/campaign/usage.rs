//! Measures the time and memory that a passing solution needs.
//!
//! A fast executor leaves out the start of a process, and may not see memory at all. So the cases
//! that seemed the most costly are run once more, as a judge would run them.

use std::sync::Arc;
use std::time::Duration;

use super::batch::FailedCase;
use super::inputs::Generated;
use super::state::SolutionState;
use crate::evaluation::{Cost, RunMode};
use crate::results::Usage;
use crate::subject::SubjectKind;

/// Beside a run this long, the start of a process no longer matters.
const LONG_RUN: Duration = Duration::from_millis(500);

/// The usage of a solution that has passed so far, or the failure that measuring it has shown.
pub(super) fn measure(state: &SolutionState, seed: u64) -> Result<Usage, Box<FailedCase>> {
    let target = state.target;
    let traits = target.subject.traits();
    let generated = &state.result.generated;
    let searched = generated.highest_cost;
    let is_accurate = traits.kind != SubjectKind::BatchProgram
        || (searched.time >= LONG_RUN && searched.memory > 0);
    let mut ids = Vec::new();
    if !is_accurate {
        ids.extend(generated.slowest);
        ids.extend(generated.longest.map(|input| input.id));
        ids.dedup();
    }

    let mut measured: Option<Cost> = None;
    for id in ids {
        // What cannot be run again keeps the figures that the search saw.
        let Ok(Generated::Legal(case)) = target.problem.inputs.generate_one(seed, id) else {
            continue;
        };
        let mode = RunMode::LimitsOnly { time_limit: traits.time_limit };
        let Ok(evaluation) = target.subject.evaluate_one(&case, mode) else { continue };
        if let Some(failure) = evaluation.outcome.into_failure() {
            return Err(Box::new(FailedCase { case: Arc::new(case), failure, position: None }));
        }
        measured = Some(measured.unwrap_or_default().max_of_each(evaluation.cost));
    }
    // A case that was not run again may still have been seen to need more memory.
    let of_search = measured
        .map_or(searched, |cost| cost.max_of_each(Cost { time: Duration::ZERO, ..searched }));
    Ok(Usage {
        highest: of_search.max_of_each(state.result.given.highest_cost),
        time_limit: traits.time_limit,
        memory_limit: traits.memory_limit,
    })
}
