//! The inputs that are worth mutating, and the choice among them.
//!
//! Each run shows some *features*: a kind of answer, an edge taken about so many times, a comparison
//! that came so near to equality. A feature keeps a few inputs that showed it, and the rarer it has
//! been, the more often they are chosen.

use std::sync::Arc;

use foldhash::HashMap;

use crate::campaign::inputs::Parent;
use crate::evaluation::Trace;
use crate::input::sampler_v1::Rng;

// These numbers are tuned on the bug zoo, and none is critical.

/// A feature keeps its shortest input, and this many recent ones. Those let the search wander among
/// the inputs that have a rare feature.
const RECENT_PARENTS: usize = 4;
/// The rarest of up to this many features is chosen.
const MAX_RIVALS: u64 = 8;
/// Further features are ignored, which bounds the memory of a long search.
const MAX_FEATURES: usize = 20_000;

/// The features of one sort.
#[derive(Default)]
pub(super) struct FeatureTable {
    indices: HashMap<u64, usize>,
    /// In the order in which they were first seen, so that no choice depends on a hash order.
    features: Vec<Feature>,
}

struct Feature {
    /// How many runs have shown it.
    runs: u64,
    /// How far from its goal the kept inputs came. Most features have no goal, and this is 0.
    distance: u32,
    shortest: Arc<Parent>,
    recent: Vec<Arc<Parent>>,
}

impl FeatureTable {
    pub fn is_empty(&self) -> bool {
        self.features.is_empty()
    }

    /// Notes that `parent` has a feature. If it comes nearer to the goal, the feature starts anew.
    pub fn add(&mut self, key: u64, distance: u32, parent: &Arc<Parent>) {
        let new = || Feature { runs: 1, distance, shortest: parent.clone(), recent: Vec::new() };
        let Some(&at) = self.indices.get(&key) else {
            if self.features.len() < MAX_FEATURES {
                self.indices.insert(key, self.features.len());
                self.features.push(new());
            }
            return;
        };
        let feature = &mut self.features[at];
        if distance < feature.distance {
            *feature = new();
        } else if distance == feature.distance {
            feature.add(parent);
        }
    }

    /// The table must not be empty.
    pub fn choose(&mut self, rng: &mut Rng) -> Arc<Parent> {
        let mut chosen = rng.index(self.features.len());
        for _ in 0..rng.below(MAX_RIVALS) {
            let rival = rng.index(self.features.len());
            if self.features[rival].runs < self.features[chosen].runs {
                chosen = rival;
            }
        }
        let feature = &mut self.features[chosen];
        // A feature that its children never have would otherwise stay the rarest for ever.
        feature.runs += 1;
        let recent = feature.recent.get(rng.index(2 * RECENT_PARENTS));
        recent.unwrap_or(&feature.shortest).clone()
    }
}

impl Feature {
    fn add(&mut self, parent: &Arc<Parent>) {
        self.runs += 1;
        if parent.text.len() < self.shortest.text.len() {
            self.shortest = parent.clone();
        } else if self.recent.len() < RECENT_PARENTS {
            self.recent.push(parent.clone());
        } else if parent.text.len() <= 2 * self.shortest.text.len() + 64 {
            // Without a bound, inputs would grow longer and slower for no gain.
            self.recent[self.runs as usize % RECENT_PARENTS] = parent.clone();
        }
    }
}

/// The features that come from traces.
#[derive(Default)]
pub(super) struct TraceFeatures {
    pub edges: FeatureTable,
    pub comparisons: FeatureTable,
}

impl TraceFeatures {
    /// `program` tells the solution's trace from the reference's.
    pub fn add(&mut self, program: u64, trace: &Trace, parent: &Arc<Parent>) {
        let key = |id: u16, detail: u32| program << 48 | u64::from(id) << 32 | u64::from(detail);
        for &(id, count) in &trace.edges {
            self.edges.add(key(id, count_class(count)), 0, parent);
        }
        for &(id, (left, right)) in &trace.comparisons {
            let distance = left.abs_diff(right).checked_ilog2().unwrap_or(0);
            self.comparisons.add(key(id, 0), distance, parent);
        }
    }
}

/// The counts 1, 2 and 3 each have a class, and then each doubling has, up to 128 and more.
fn count_class(count: u64) -> u32 {
    if count < 4 { count as u32 } else { 2 + count.ilog2().min(7) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parent(text: &str) -> Arc<Parent> {
        Arc::new(Parent { text: text.as_bytes().into(), operands: Vec::new(), answer: None })
    }

    fn times_chosen(table: &mut FeatureTable, text: &str) -> usize {
        let mut rng = Rng::new(1, 0, 0);
        (0..100).filter(|_| *table.choose(&mut rng).text == *text.as_bytes()).count()
    }

    #[test]
    fn the_input_with_a_rare_feature_is_chosen_most() {
        let mut table = FeatureTable::default();
        for _ in 0..1000 {
            table.add(1, 0, &parent("common"));
        }
        table.add(2, 0, &parent("rare"));
        assert!(times_chosen(&mut table, "rare") > 70);
    }

    #[test]
    fn an_input_that_comes_nearer_replaces_all_before_it() {
        let mut table = FeatureTable::default();
        for (distance, text) in [(9, "a"), (9, "b"), (3, "nearer"), (5, "c")] {
            table.add(1, distance, &parent(text));
        }
        assert_eq!(times_chosen(&mut table, "nearer"), 100);
    }
}
