//! The lanes that a guided search has beside the sampler's, and the share that each gets.

use std::sync::Arc;

use super::lane::{Lane, LaneKind, LaneName, Share, Spacing};
use crate::campaign::problem::Target;
use crate::campaign::settings::{SearchKind, Settings};
use crate::campaign::sources::{MutationSource, Objective, RecipeSource, Timing, TinySetSource};
use crate::input::sampler_v1::Rng;
use crate::input::{Format, Size};

// The weights are tuned on the bug zoo, and none is critical. Those of the sampler's lanes add up to 108.

const TINY_SETS: Share = share(LaneKind::Small, 10, 150, 3);
const MUTATION: Share = share(LaneKind::Small, 70, 400, 0);
const COST_RECIPES: Share = share(LaneKind::Large, 70, 40, 1);
const ANSWER_RECIPES: Share = share(LaneKind::Large, 35, 15, 3);

const fn share(kind: LaneKind, time_weight: u32, per_thousand: u64, first_shard: u64) -> Share {
    Share { kind, time_weight, spacing: Spacing::PerThousand(per_thousand), first_shard }
}

/// Each source has its own random numbers. These keys are apart from those of the sampler's classes.
const MUTATION_KEY: u8 = 64;
const COST_KEY: u8 = 65;
const ANSWERS_KEY: u8 = 66;

pub(super) fn lanes<'a>(
    target: Target<'a>,
    format: &'a dyn Format,
    settings: &Settings,
) -> Vec<Lane<'a>> {
    let mut lanes = Vec::new();
    if matches!(settings.kind, SearchKind::Blind | SearchKind::Uniform) {
        return lanes;
    }
    let mut dictionary = target.examples.dictionary.clone();
    for source in target.subject.sources() {
        dictionary.add_source(source);
    }
    let dictionary = Arc::new(dictionary);
    let timing = if settings.cases.is_some() { Timing::Ignored } else { Timing::Steers };
    // Timed shards each run every guided lane, so they must not all draw the same numbers.
    let stream = settings.shard.filter(|_| timing == Timing::Steers).map_or(0, |shard| shard.index);
    let rng = |key| Rng::new(settings.seed, key, stream);
    let recipes = |objective, key, share| {
        let source =
            RecipeSource::new(target, format, dictionary.clone(), rng(key), objective, timing);
        Lane::new(LaneName::Recipes(objective), Box::new(source), share)
    };
    if settings.kind == SearchKind::Slowest {
        return vec![recipes(Objective::Cost, COST_KEY, COST_RECIPES)];
    }

    if settings.sizes.iter().any(|&size| size <= Size::Small) {
        let size = settings.sizes.iter().copied().max().unwrap_or(Size::Max).min(Size::Large);
        let max_count = target.problem.inputs.least_count(format) + size.growth();
        let sets = TinySetSource::new(format, max_count);
        lanes.push(Lane::new(LaneName::TinySets, Box::new(sets), TINY_SETS));
        let mutants = MutationSource::new(
            target,
            dictionary.clone(),
            rng(MUTATION_KEY),
            size,
            max_count,
            timing,
        );
        lanes.push(Lane::new(LaneName::Mutation, Box::new(mutants), MUTATION));
    }
    let has_all_sizes = Size::ALL.iter().all(|size| settings.sizes.contains(size));
    // In a timed search, smaller recipes are only timed on the way to one of the size that was asked for.
    if has_all_sizes || (settings.sizes.contains(&Size::Max) && timing == Timing::Steers) {
        lanes.push(recipes(Objective::Cost, COST_KEY, COST_RECIPES));
    }
    if has_all_sizes {
        lanes.push(recipes(Objective::Answers, ANSWERS_KEY, ANSWER_RECIPES));
    }
    lanes
}
