//! Shrinks a failing input by editing its record.
//!
//! A pass only proposes edits. Each is repaired by the format into a legal input, and kept if that
//! is strictly smaller and still fails. So a pass can be wrong without harm, and shrinking ends.
//!
//! `passes` lists the passes and their order, and `shrinker` is the one place where a candidate is
//! run and kept. The limits in the passes were tuned on the zoo and the planted bugs. They trade
//! evaluations against how small a result is, and none is critical.
//!
//! Memory stays in proportion to the input's text: at most three packed records are alive at once,
//! and passes scan the record where they would otherwise list its values.

mod bisect;
mod graphs;
mod integers;
mod lists;
mod nodes;
mod order;
mod passes;
mod random;
mod shrinker;
mod shuffles;
#[cfg(test)]
mod tests;

use crate::input::edit::{Recorder, ShouldStop};
use crate::input::{Format, Invalid};
use shrinker::Shrinker;

/// The most candidates that are run.
pub(crate) const MAX_EVALUATIONS: u64 = 30_000;

/// A pass that goes through values, items or lists one by one visits at most this many.
const MAX_ONE_BY_ONE: usize = 400;

/// How many candidates the random search at the end may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchDepth {
    /// A few hundred at most, for when each run is slow.
    Shallow,
    /// A few thousand at most.
    Deep,
}

/// What running a candidate showed.
pub(crate) enum Tried {
    /// It fails in the same way, and becomes the best input.
    Fails,
    Passes,
    /// It was not judged, and shrinking must end.
    Stop,
}

pub(crate) struct Shrunk {
    /// How many candidates were run.
    pub evaluations: u64,
    /// Whether it ended because no pass had anything left to try.
    pub finished: bool,
}

/// Shrinks `text`, which fails. The last input that `test` says fails is the result.
///
/// `should_stop` is asked often, also in the middle of a large input. Returns an error if `text`
/// is not legal.
pub(crate) fn shrink(
    format: &dyn Format,
    text: &[u8],
    depth: SearchDepth,
    test: &mut dyn FnMut(Vec<u8>) -> Tried,
    should_stop: ShouldStop<'_>,
) -> Result<Shrunk, Invalid> {
    let stopped_early = Shrunk { evaluations: 0, finished: false };
    if should_stop() {
        return Ok(stopped_early);
    }
    let recorder = Recorder::new(format).stopping_when(should_stop);
    let start = match recorder.parse(text) {
        Ok(parsed) => parsed.record,
        Err(_) if should_stop() => return Ok(stopped_early),
        Err(invalid) => return Err(invalid),
    };
    let values_before = start.value_count();
    let mut shrinker = Shrinker::new(recorder, start, depth, test, should_stop);
    let statistics = passes::run_all(&mut shrinker);
    let evaluations = shrinker.counts().evaluations;
    let finished = !shrinker.is_stopped();
    statistics.log();
    let values_after = shrinker.best().value_count();
    tracing::debug!(values_before, values_after, evaluations, finished, ?depth, "shrinking ended");
    Ok(Shrunk { evaluations, finished })
}
