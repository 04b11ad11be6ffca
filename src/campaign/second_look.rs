//! Looks for a failure on small inputs, after a search has stopped on a larger one in its opening.
//!
//! A brute force with small arrays breaks on the opening's larger cases, and a slow solution passes
//! its time limit there. Neither should hide a wrong answer on three numbers, which is the more
//! useful thing to report.

use std::time::Duration;

use super::batch::{FailedCase, Stop};
use super::search::search;
use super::settings::{SearchKind, Settings};
use super::state::SolutionState;
use crate::input::Size;
use crate::results::Conclusion;
use crate::sync::parallel_map;
use crate::warning::Warning;

// These are about what small inputs get at the start of any search.
const MAX_CASES: u64 = 100;
const MAX_TIME: Duration = Duration::from_millis(300);
const LARGEST_SIZE: Size = Size::Small;

/// Each solution gets at most one second look. Returns the errors that were set aside for a failure.
pub(super) fn take_second_look(states: &mut [SolutionState], settings: &Settings) -> Vec<Warning> {
    let is_due = |state: &&mut SolutionState| {
        let is_at_limit =
            state.failed.as_ref().is_some_and(|failed| failed.failure.verdict.is_limit());
        state.early_stop.is_some() && (is_at_limit || state.result.error().is_some())
    };
    let due: Vec<_> = states.iter_mut().filter(is_due).collect();
    let failures = parallel_map(settings.jobs, &due, |state| small_failure(state, settings));
    let mut warnings = Vec::new();
    for (state, failure) in due.into_iter().zip(failures) {
        state.early_stop = None;
        let Some(failure) = failure else { continue };
        state.failed = Some(failure);
        if let Conclusion::Errored(error) = std::mem::take(&mut state.result.conclusion) {
            warnings.push(Warning::OnLargerInput(error));
        }
    }
    warnings
}

fn small_failure(state: &SolutionState, settings: &Settings) -> Option<FailedCase> {
    let stop = state.early_stop?;
    let mut sizes = settings.sizes.clone();
    sizes.retain(|&size| size < stop.size && size <= LARGEST_SIZE);
    // It is not split into shards, and it takes the place of the case that it follows. So merged
    // shards give the same finding as one run.
    let settings = Settings {
        sizes,
        cases: settings.cases.map(|cases| cases.min(MAX_CASES)),
        time: settings.time.map(|time| time.min(MAX_TIME)),
        shard: None,
        kind: SearchKind::Blind,
        jobs: 1,
        progress: Default::default(),
        ..settings.clone()
    };
    match search(&[state.target], &settings).pop()?.stop?.cause {
        Stop::Failure(failed) => Some(FailedCase { position: Some(stop.position), ..*failed }),
        Stop::Error(_) => None,
    }
}
