//! Finds what a search that passed has left untested.

use super::problem::PreparedProblem;
use super::settings::{SearchKind, Settings};
use crate::input::Size;
use crate::results::{AnswerCounts, Coverage, SolutionResult};
use crate::warning::Gap;

// These numbers are tuned by hand and not critical.

/// Comparing only inputs with counts up to this finds few bugs.
const TRIVIAL_COUNT: u64 = 5;
/// Values this many times as large as any that were compared may well overflow.
const FAR_LARGER: u64 = 100;
/// One answer dominates if it is this many in a hundred, of at least this many answers.
const DOMINANT_PERCENT: u64 = 95;
const MIN_ANSWERS: u64 = 20;

pub(super) fn gaps_of(
    problem: &PreparedProblem,
    result: &SolutionResult,
    settings: &Settings,
) -> Vec<Gap> {
    let generated = &result.generated;
    if generated.cases == 0 {
        return Vec::new();
    }
    let gaps = [
        sizes_never_run(problem, generated, settings),
        trivial_comparison(result),
        small_values_compared(generated),
        dominant_answer(generated),
    ];
    gaps.into_iter().flatten().collect()
}

fn sizes_never_run(
    problem: &PreparedProblem,
    generated: &Coverage,
    settings: &Settings,
) -> Option<Gap> {
    let has_sizes = problem.inputs.generator.is_none()
        && settings.kind != SearchKind::Uniform
        && generated.has_counts();
    // What one shard leaves out, another runs.
    let is_whole = settings.shard.is_none_or(|shard| shard.count == 1);
    if !has_sizes || !is_whole {
        return None;
    }
    let mut sizes = Vec::new();
    for (size, cases) in Size::ALL.into_iter().zip(generated.by_size) {
        if cases == 0 && settings.sizes.contains(&size) {
            sizes.push(size);
        }
    }
    if sizes.is_empty() {
        return None;
    }
    Some(Gap::SizesNeverRun { sizes, broken_rule: generated.discards.reason.clone() })
}

fn trivial_comparison(result: &SolutionResult) -> Option<Gap> {
    let generated = &result.generated;
    if result.has_judge && generated.compared == 0 {
        return Some(Gap::OnlyStoredCompared);
    }
    let compared = generated.largest_count_compared;
    let is_tiny =
        generated.longest_compared.is_some_and(|input| input.id.class.size() == Size::Tiny);
    let is_trivial = compared <= TRIVIAL_COUNT || is_tiny;
    let has_larger = generated.largest_count > compared;
    (result.has_judge && is_trivial && has_larger)
        .then_some(Gap::OnlyTrivialCompared { count: compared })
}

/// A reference that is slow in a value never sees the values at which a solution overflows.
fn small_values_compared(generated: &Coverage) -> Option<Gap> {
    let (compared, largest) = (generated.magnitude_compared, generated.magnitude);
    // Values such as vertices grow with the counts, and the summary already says how far those got.
    let is_far_above = largest / FAR_LARGER > compared.max(generated.largest_count);
    (generated.compared > 0 && is_far_above)
        .then_some(Gap::OnlySmallValuesCompared { compared, largest })
}

fn dominant_answer(generated: &Coverage) -> Option<Gap> {
    // One input that is run again and again is bound to have one answer.
    if generated.compared < MIN_ANSWERS || generated.distinct() < MIN_ANSWERS {
        return None;
    }
    let dominant_of = |answers: &AnswerCounts| {
        let &(answer, count) = answers.commonest().first()?;
        let percent = count * 100 / generated.compared;
        (percent >= DOMINANT_PERCENT).then_some((answer, percent))
    };
    if let Some((answer, percent)) = dominant_of(&generated.answers) {
        return Some(Gap::OneAnswer { answer, percent, is_repeated: false });
    }
    // With several tests in a file, outputs differ in length even if every answer is the same.
    let (answer, percent) = dominant_of(&generated.only_tokens)?;
    Some(Gap::OneAnswer { answer, percent, is_repeated: true })
}
