//! Tries the input on which one solution failed on all the others. Those who solve one problem tend
//! to make the same mistakes, and a slow program might never have reached that input by itself.

use std::sync::Arc;

use super::batch::{BatchRunner, Stop, UntilInterrupted};
use super::inputs::GeneratedCases;
use super::search::usual_reference_time;
use super::settings::Settings;
use super::sources::CaseRequest;
use super::state::SolutionState;
use crate::case::{Case, Origin};
use crate::evaluation::{RunMode, Wanted};
use crate::results::Coverage;
use crate::sync::parallel_map;

/// In a class of hundreds, only this many of the shortest inputs are shared. Tuned by hand.
const MAX_SHARED_INPUTS: usize = 24;

/// `states` are those of one problem.
pub(super) fn try_on_passing_solutions(states: &mut [SolutionState], settings: &Settings) {
    let requests = failing_inputs(states);
    let passing: Vec<_> = states.iter_mut().filter(|state| state.is_passing()).collect();
    let stops = parallel_map(settings.jobs, &passing, |state| {
        let mut runner = BatchRunner {
            target: state.target,
            seed: settings.seed,
            mode: RunMode::Search {
                reference_time: usual_reference_time(settings),
                wanted: Wanted::JUDGEMENT,
            },
            // They are no part of its search, whose number of cases the user may have set.
            coverage: &mut Coverage::default(),
            observer: &mut UntilInterrupted,
        };
        runner.run(&requests, &mut GeneratedCases::default())
    });
    for (state, stop) in passing.into_iter().zip(stops) {
        // An error says nothing of this solution, which had passed without that input.
        if let Some((_, Stop::Failure(failed))) = stop {
            state.failed = Some(*failed);
        }
    }
}

fn failing_inputs(states: &[SolutionState]) -> Vec<CaseRequest> {
    let Some(inputs) = states.first().map(|state| &state.target.problem.inputs) else {
        return Vec::new();
    };
    let mut texts: Vec<&[u8]> = Vec::new();
    // Every solution has run the stored inputs already.
    let findings = states.iter().filter_map(|state| state.result.finding());
    for finding in findings.filter(|finding| finding.original_file.is_none()) {
        texts.push(&finding.original);
        // Shrinking may have broken a guarantee that only the generator knows.
        if inputs.generator.is_none() {
            texts.push(&finding.input);
        }
    }
    texts.sort_by_key(|text| (text.len(), *text));
    texts.dedup();
    let legal = texts.into_iter().filter_map(|text| inputs.normalize(text).ok());
    let request = |input| CaseRequest::Ready(Arc::new(Case::new(input, Origin::Shrunk)));
    legal.take(MAX_SHARED_INPUTS).map(request).collect()
}
