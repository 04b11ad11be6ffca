//! Measures the time and memory that a passing solution needs.
//!
//! A fast executor leaves out the start of a process, and may not see memory at all. So the cases
//! that seemed the most costly are run once more, as a judge would run them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::batch::{FailedCase, Stop};
use super::inputs::Generated;
use super::problem::{AnswerSaving, Target};
use super::settings::{SearchKind, Settings};
use super::slow_recipe::SlowRecipe;
use super::state::SolutionState;
use crate::case::Case;
use crate::corpus::{self, OriginRecord};
use crate::evaluation::{Cost, RunMode};
use crate::results::{SearchedCase, SlowestInput, Usage};
use crate::subject::SubjectKind;

/// Beside a run this long, the start of a process no longer matters.
const LONG_RUN: Duration = Duration::from_millis(500);

pub(super) struct MeasuredUsage {
    pub usage: Usage,
    /// The slowest of the cases that were run again.
    pub slowest: Option<Arc<Case>>,
}

/// The usage of a solution that has passed so far, or the failure that measuring it has shown.
pub(super) fn measure(
    state: &SolutionState,
    settings: &Settings,
) -> Result<MeasuredUsage, Box<FailedCase>> {
    let target = state.target;
    let traits = target.subject.traits();
    let generated = &state.result.generated;
    let searched = generated.highest_cost;
    let is_accurate = traits.kind != SubjectKind::BatchProgram
        || (searched.time >= LONG_RUN && searched.memory > 0);
    let mut candidates = Vec::new();
    if !is_accurate || settings.kind == SearchKind::Slowest {
        candidates.extend(generated.slowest.clone());
        let longest = generated.longest.map(|input| input.id);
        if !matches!(candidates[..], [SearchedCase::Named(id)] if Some(id) == longest) {
            candidates.extend(longest.map(SearchedCase::Named));
        }
    }

    let mut measured: Option<Cost> = None;
    let mut slowest = None;
    for candidate in candidates {
        // What cannot be run again keeps the figures that the search saw.
        let case = match candidate {
            SearchedCase::Kept(case) => case,
            SearchedCase::Named(id) => {
                match target.problem.inputs.generate_one(settings.seed, id) {
                    Ok(Generated::Legal(case)) => Arc::new(case),
                    Ok(Generated::Discarded(_)) | Err(_) => continue,
                }
            }
        };
        let mode = RunMode::LimitsOnly { time_limit: traits.time_limit };
        let Ok(evaluation) = target.subject.evaluate_one(&case, mode) else { continue };
        if let Some(failure) = evaluation.outcome.into_failure() {
            return Err(Box::new(FailedCase { case, failure, position: None }));
        }
        if measured.is_none_or(|known| evaluation.cost.time > known.time) {
            slowest = Some(case);
        }
        measured = Some(measured.unwrap_or_default().max_of_each(evaluation.cost));
    }
    // A case that was not run again may still have been seen to need more memory.
    let of_search = measured
        .map_or(searched, |cost| cost.max_of_each(Cost { time: Duration::ZERO, ..searched }));
    let usage = Usage {
        highest: of_search.max_of_each(state.result.given.highest_cost),
        time_limit: traits.time_limit,
        memory_limit: traits.memory_limit,
    };
    Ok(MeasuredUsage { usage, slowest })
}

/// Saves the input that `--slowest` was asked to find. Studying its recipe may show a failure.
pub(super) fn save_slowest(target: Target, case: &Case) -> Result<SlowestInput, Stop> {
    let stop_on_failure =
        |recipe: Option<SlowRecipe>| match recipe.and_then(SlowRecipe::into_failure) {
            Some(failed) => Err(Stop::Failure(Box::new(failed))),
            None => Ok(()),
        };
    let evolved = SlowRecipe::of(target, case);
    let simpler =
        evolved.as_ref().and_then(|it| it.simplified().filter(|simpler| it.is_as_slow(simpler)));
    stop_on_failure(evolved)?;

    let case = simpler.as_ref().unwrap_or(case);
    let chosen = SlowRecipe::of(target, case);
    let recipe = chosen.as_ref().map(SlowRecipe::note_with_growth);
    stop_on_failure(chosen)?;

    let problem = target.problem;
    let record = OriginRecord::of(problem.inputs.id());
    let answer = match problem.answer_saving {
        AnswerSaving::Always => target.subject.expected_answer(case),
        AnswerSaving::WhereKnown | AnswerSaving::Never => None,
    };
    let save = |folder: &PathBuf| corpus::save(folder, case.text(), answer.as_deref(), &record);
    let file = problem.corpus.as_ref().map(save).transpose().map_err(Stop::Error)?;
    Ok(SlowestInput { file, recipe })
}
