//! Chooses tests among candidates. It runs nothing.
//!
//! First comes a greedy cover of the wrong solutions, then the tests that every set needs, and then
//! those that add the most variety. Variety is counted in features, such as a kind of answer or an edge
//! of the reference, and a feature is worth less each time that a chosen test has it.

use std::sync::Arc;

use foldhash::HashMap;

use crate::case::Case;
use crate::results::TestReason;

// These numbers are tuned by hand and not critical.
/// What a feature is still worth once one more chosen test has it.
const REPEAT_FACTOR: f64 = 0.4;
/// One test in so many is kept for each of these reasons, so that none crowds out the others.
const TESTS_PER_SAMPLE: usize = 4;
const TESTS_PER_BOUND: usize = 3;
const TESTS_PER_SLOWEST: usize = 10;
/// The largest input and the smallest.
const LEAST_BOUNDS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FeatureKind {
    Answer,
    Edge,
    /// Where the input came from, and how long it is.
    Origin,
    /// A wrong solution that it catches. Solutions that are not at hand often share the mistake.
    Catch,
}

pub(super) struct Candidate {
    pub case: Arc<Case>,
    pub reason: TestReason,
    pub features: Vec<(FeatureKind, u64)>,
    /// The largest absolute value of a number in its answer.
    pub magnitude: f64,
}

impl Candidate {
    pub fn new(case: Arc<Case>, reason: TestReason) -> Self {
        Self { case, reason, features: Vec::new(), magnitude: 0.0 }
    }

    /// The indices of the solutions that it is known to catch.
    pub fn catches(&self) -> impl Iterator<Item = u64> {
        self.features
            .iter()
            .filter(|(kind, _)| *kind == FeatureKind::Catch)
            .map(|&(_, index)| index)
    }
}

/// At most `count` of them. Those at the bounds must come in the order of their importance, and stay so.
pub(super) fn select(candidates: Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let mut selection = Selection::new(candidates, count);
    selection.cover_solutions();
    selection.add_for(TestReason::Sample, count.div_ceil(TESTS_PER_SAMPLE));
    selection.add_first_bounds(count.div_ceil(TESTS_PER_BOUND).max(LEAST_BOUNDS));
    selection.add_for(TestReason::Slowest, count.div_ceil(TESTS_PER_SLOWEST));
    while selection.add_best(|_| Some(0)) {}
    selection.chosen
}

struct Selection {
    left: Vec<Candidate>,
    chosen: Vec<Candidate>,
    count: usize,
    worth: HashMap<(FeatureKind, u64), f64>,
}

impl Selection {
    /// Each kind of feature is worth the same in all, however many features it has.
    fn new(candidates: Vec<Candidate>, count: usize) -> Self {
        let mut holders = HashMap::<_, usize>::default();
        for &feature in candidates.iter().flat_map(|candidate| &candidate.features) {
            *holders.entry(feature).or_default() += 1;
        }
        holders.retain(|_, holders| *holders < candidates.len());
        let mut of_kind = HashMap::<_, f64>::default();
        for (kind, _) in holders.keys() {
            *of_kind.entry(*kind).or_default() += 1.0;
        }
        let worth =
            holders.into_keys().map(|feature| (feature, 1.0 / of_kind[&feature.0])).collect();
        Self { left: candidates, chosen: Vec::new(), count, worth }
    }

    fn cover_solutions(&mut self) {
        loop {
            let caught: Vec<_> = self.chosen.iter().flat_map(Candidate::catches).collect();
            // Of two that catch as many, one that the set needs anyway saves a test.
            let rank = |candidate: &Candidate| {
                let new = candidate.catches().filter(|it| !caught.contains(it)).count();
                (new > 0).then(|| 2 * new + usize::from(candidate.reason < TestReason::Failure))
            };
            if !self.add_best(rank) {
                return;
            }
        }
    }

    /// They are taken in their order, as the most important ones may add little variety.
    fn add_first_bounds(&mut self, most: usize) {
        for _ in 0..most {
            if let Some(at) = self.left.iter().position(|it| it.reason == TestReason::Bounds) {
                self.add(at);
            }
        }
    }

    fn add_for(&mut self, reason: TestReason, most: usize) {
        while self.chosen.iter().filter(|it| it.reason == reason).count() < most
            && self.add_best(|candidate| (candidate.reason == reason).then_some(0))
        {}
    }

    /// Adds the candidate of the highest rank, and of those the one that adds the most variety. Returns
    /// whether there was room for one, and one with a rank.
    fn add_best(&mut self, rank: impl Fn(&Candidate) -> Option<usize>) -> bool {
        let variety =
            |it: &Candidate| it.features.iter().filter_map(|it| self.worth.get(it)).sum::<f64>();
        let ranked =
            self.left.iter().enumerate().filter_map(|(at, it)| Some((rank(it)?, variety(it), at)));
        let best = ranked.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        best.is_some_and(|(.., at)| self.add(at))
    }

    /// Returns whether there was room for it.
    fn add(&mut self, at: usize) -> bool {
        if self.chosen.len() == self.count {
            return false;
        }
        let candidate = self.left.remove(at);
        for feature in &candidate.features {
            if let Some(worth) = self.worth.get_mut(feature) {
                *worth *= REPEAT_FACTOR;
            }
        }
        self.chosen.push(candidate);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(count: usize) -> Vec<Vec<u64>> {
        use FeatureKind::{Answer, Catch};
        let rows: [(TestReason, &[_]); 5] = [
            (TestReason::Bounds, &[(Answer, 10)]),
            (TestReason::Failure, &[(Catch, 0), (Answer, 10)]),
            (TestReason::Variety, &[(Catch, 0), (Catch, 1), (Answer, 10)]),
            (TestReason::Failure, &[(Catch, 2), (Answer, 10)]),
            (TestReason::Variety, &[(Answer, 11)]),
        ];
        let candidate = |(reason, features): (_, &[_])| Candidate {
            features: features.to_vec(),
            ..Candidate::new(Arc::default(), reason)
        };
        let values = |it: Candidate| it.features.into_iter().map(|(_, value)| value).collect();
        select(rows.map(candidate).into(), count).into_iter().map(values).collect()
    }

    #[test]
    fn the_first_bounds_are_kept_though_later_ones_add_more_variety() {
        let bound = |answers: &[u64]| Candidate {
            features: answers.iter().map(|&it| (FeatureKind::Answer, it)).collect(),
            ..Candidate::new(Arc::default(), TestReason::Bounds)
        };
        let bounds = [&[1][..], &[], &[2, 3, 4], &[5, 6, 7]].map(bound);
        let kept = select(select(bounds.into(), 3), 2);
        assert_eq!(Vec::from_iter(kept.iter().map(|it| it.features.len())), [1, 0]);
    }

    #[test]
    fn the_cover_comes_first_then_the_bounds_and_then_a_new_answer() {
        assert_eq!(chosen(2), [vec![0, 1, 10], vec![2, 10]]);
        assert_eq!(chosen(4)[2..], [[10], [11]]);
    }
}
