//! Passes that search at random among strictly shorter inputs. They are seeded and bounded.
//!
//! The other passes stop where no single edit keeps the failure, though a quite different and
//! shorter input may show it.

use super::SearchDepth;
use super::shrinker::Shrinker;
use crate::input::edit::{Family, Parsed, Reselect, mutate};
use crate::input::record::{Record, Role};
use crate::input::sampler_v1::{self, CaseId, Class, Rng};
use crate::input::{Input, Size};

/// An input with more values than this is slow to simplify value by value.
const MANY_VALUES: usize = 80;
const RESTART_EVALUATIONS: u64 = 100;
const MAX_SHALLOW_EVALUATIONS: u64 = 500;
const MAX_DEEP_EVALUATIONS: u64 = 4000;
/// How many candidates may be drawn for each that is run. Most are too long or seen before.
const DRAWS_PER_EVALUATION: u64 = 8;
/// Near misses are only made of a record with at most this many entries.
const MAX_ENTRIES_FOR_NEAR_MISSES: usize = 2000;
/// No class of the sampler has this id, so the search has random numbers of its own.
const RNG_CLASS: u8 = u8::MAX;

/// Tries a few short, newly generated inputs while the best one has many values.
pub(super) fn restart_from_short_input(shrinker: &mut Shrinker<'_>) {
    while shrinker.best().value_count() > MANY_VALUES {
        if !search(shrinker, RESTART_EVALUATIONS, &[]) {
            return;
        }
    }
}

/// The last resort. Half its candidates are near misses of the best input, and half are new.
pub(super) fn search_shorter_inputs(shrinker: &mut Shrinker<'_>) {
    let mut families = Vec::new();
    if shrinker.best().len() <= MAX_ENTRIES_FOR_NEAR_MISSES {
        shrinker.for_each_family(|shrinker, at| {
            families.extend(shrinker.family(at).filter(|family| family.removable_units() > 0));
        });
    }
    let evaluations = evaluations_for(&shrinker.best(), shrinker.depth);
    search(shrinker, evaluations, &families);
}

/// The budget grows with the best input, since so does the number of shorter ones.
fn evaluations_for(best: &Record, depth: SearchDepth) -> u64 {
    let values = best.value_count() as u64;
    match depth {
        SearchDepth::Deep => values.pow(2).saturating_mul(30).min(MAX_DEEP_EVALUATIONS),
        // If no value matters, the failure is one of length, which deletion has settled.
        SearchDepth::Shallow if only_lengths_matter(best) => 0,
        SearchDepth::Shallow => (values.saturating_pow(3) / 10).min(MAX_SHALLOW_EVALUATIONS),
    }
}

fn only_lengths_matter(record: &Record) -> bool {
    record.cells().all(|(_, cell)| cell.role == Role::Count || cell.is_simplest())
}

/// Runs up to `evaluations` candidates, and returns true at the first that fails. Near misses are
/// made by deleting from `families`.
fn search(shrinker: &mut Shrinker<'_>, evaluations: u64, families: &[Family]) -> bool {
    let best = shrinker.best();
    let recorder = shrinker.recorder;
    let largest_size = largest_size_to_draw(best.value_count());
    let classes: Vec<_> = Class::sampled().filter(|class| class.size() <= largest_size).collect();
    // After each success the search draws other candidates.
    let seed = shrinker.counts().accepted;
    let mut rng = Rng::new(seed, RNG_CLASS, 0);
    let mut input = Input::default();
    let last_evaluation = shrinker.counts().evaluations + evaluations;
    for index in 0..evaluations * DRAWS_PER_EVALUATION {
        if shrinker.counts().evaluations >= last_evaluation || shrinker.is_stopped() {
            break;
        }
        let candidate = if !families.is_empty() && rng.one_in(2) {
            let family = &families[rng.index(families.len())];
            recorder.repair(&mutate::near_miss(&best, family, &mut rng), Reselect::SameOption)
        } else {
            let id = CaseId { class: rng.choose(&classes), index };
            sampler_v1::generate(recorder.format(), seed, id, &mut input)
                .and_then(|_| recorder.parse(&input.text))
        };
        let is_shorter = |candidate: &Parsed| candidate.record.value_count() < best.value_count();
        if shrinker.try_candidate(candidate.ok().filter(is_shorter)) {
            return true;
        }
    }
    false
}

/// Larger sizes would seldom give an input with fewer than `values` values.
fn largest_size_to_draw(values: usize) -> Size {
    match values {
        ..=5 => Size::Tiny,
        6..=24 => Size::Small,
        _ => Size::Modest,
    }
}
