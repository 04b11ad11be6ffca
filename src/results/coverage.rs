//! What one solution was run on. The size of this record does not grow with the number of cases.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::answers::AnswerCounts;
use super::times::TimesBySize;
use crate::case::{Case, Origin};
use crate::evaluation::{BriefAnswer, Cost, Evaluation, Judgement, Measure};
use crate::input::sampler_v1::{CaseId, Class};
use crate::input::{Size, fingerprint};

/// Distinct inputs are counted exactly up to this many, and beyond it to within a few percent.
const EXACT_DISTINCT: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Coverage {
    /// Cases that the solution ran on.
    pub cases: u64,
    /// Those whose answer was then judged too.
    pub compared: u64,
    /// Those from the list of all tiny inputs.
    pub exhaustive: u64,
    /// Those that the guided search made: from recipes, and in its other ways.
    pub from_recipes: u64,
    pub derived: u64,
    /// Those that were run to see their cost, with no judge asked.
    pub only_timed: u64,
    /// Whether any case had a trace.
    pub has_traces: bool,
    /// The sampler's, in the order of [`Size::ALL`].
    pub by_size: [u64; Size::ALL.len()],
    pub longest: Option<LongestInput>,
    pub longest_compared: Option<LongestInput>,
    /// The largest absolute value in any input, and in any that was compared.
    pub magnitude: u64,
    pub magnitude_compared: u64,
    /// The largest count in any input, and in any that was compared.
    pub largest_count: u64,
    pub largest_count_compared: u64,
    /// The answers that were judged right.
    pub answers: AnswerCounts,
    /// Those of them that have only one token, once or repeated, counted by that token.
    pub only_tokens: AnswerCounts,
    /// The longest time and the most memory of any case, and the case of the search with that time.
    pub highest_cost: Cost,
    pub slowest: Option<SearchedCase>,
    pub times: TimesBySize,
    /// The time spent on making, running and judging the cases.
    pub elapsed: Duration,
    pub highest_measure: Option<Measure>,
    pub discards: Discards,
    distinct: DistinctCounter,
}

/// What it takes to run a case of a search again.
#[derive(Clone)]
pub(crate) enum SearchedCase {
    Named(CaseId),
    Kept(Arc<Case>),
}

impl SearchedCase {
    fn of(case: &Case) -> Option<Self> {
        match case.origin {
            Origin::Generated(id) => Some(Self::Named(id)),
            Origin::Derived | Origin::Recipe(_) => Some(Self::Kept(Arc::new(case.clone()))),
            Origin::Stored(_) | Origin::Given | Origin::Shrunk => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LongestInput {
    pub bytes: usize,
    pub id: CaseId,
}

/// Generated inputs that broke a rule, and so were not run.
#[derive(Clone, Default)]
pub(crate) struct Discards {
    /// Every attempt that was thrown away. The sampler makes several attempts at a case.
    pub attempts: u64,
    /// Cases of which no attempt was legal.
    pub cases: u64,
    /// The rule that the last of those broke.
    pub reason: Option<String>,
}

impl Discards {
    pub fn add_case(&mut self, reason: String) {
        self.attempts += 1;
        self.cases += 1;
        self.reason = Some(reason);
    }

    pub fn merge(&mut self, other: Discards) {
        self.attempts += other.attempts;
        self.cases += other.cases;
        if other.reason.is_some() {
            self.reason = other.reason;
        }
    }
}

#[inline]
fn keep_longer(kept: &mut Option<LongestInput>, other: Option<LongestInput>) {
    if other.map(|input| input.bytes) > kept.map(|input| input.bytes) {
        *kept = other;
    }
}

impl Coverage {
    /// An empty record, to be filled on another thread and then [`merge`](Self::merge)d into this.
    pub fn empty_part(&self) -> Self {
        let distinct = DistinctCounter { lowest: BTreeSet::new(), ceiling: self.distinct.ceiling };
        Self { distinct, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, case: &Case, evaluation: &Evaluation) {
        let extent = case.input.extent;
        let id = case.origin.case_id();
        let as_longest = id.map(|id| LongestInput { bytes: case.text().len(), id });
        self.cases += 1;
        self.magnitude = self.magnitude.max(extent.magnitude);
        self.largest_count = self.largest_count.max(extent.largest_count);
        self.add_cost(evaluation.cost, || SearchedCase::of(case));
        self.times.add(case.text().len() as u64, evaluation.cost.time);
        self.from_recipes += u64::from(matches!(case.origin, Origin::Recipe(_)));
        self.derived += u64::from(matches!(case.origin, Origin::Derived));
        self.has_traces |=
            evaluation.traces.solution.is_some() || evaluation.traces.reference.is_some();
        keep_longer(&mut self.longest, as_longest);
        if !evaluation.outcome.is_undecided() {
            self.compared += 1;
            self.largest_count_compared = self.largest_count_compared.max(extent.largest_count);
            self.magnitude_compared = self.magnitude_compared.max(extent.magnitude);
            keep_longer(&mut self.longest_compared, as_longest);
        }
        if let Judgement::Right(measure) = evaluation.outcome.judgement {
            self.highest_measure = self.highest_measure.max(measure);
            if let Some(answer) = evaluation.outcome.answer {
                self.answers.add(answer);
            }
            if let Some(token) = BriefAnswer::of_only_token(&evaluation.output) {
                self.only_tokens.add(token);
            }
        }
        if let Some(id) = id {
            self.by_size[id.class.size() as usize] += 1;
            self.exhaustive += u64::from(id.class == Class::Exhaustive);
        }
        self.distinct.add(fingerprint(case.text()));
    }

    #[inline]
    fn add_cost(&mut self, cost: Cost, case: impl FnOnce() -> Option<SearchedCase>) {
        if cost.time > self.highest_cost.time {
            self.slowest = case();
        }
        self.highest_cost = self.highest_cost.max_of_each(cost);
    }

    pub fn merge(&mut self, other: Coverage) {
        self.largest_count = self.largest_count.max(other.largest_count);
        self.largest_count_compared = self.largest_count_compared.max(other.largest_count_compared);
        self.answers.merge(&other.answers);
        self.only_tokens.merge(&other.only_tokens);
        self.add_cost(other.highest_cost, || other.slowest);
        self.elapsed += other.elapsed;
        self.times.merge(&other.times);
        self.cases += other.cases;
        self.compared += other.compared;
        self.exhaustive += other.exhaustive;
        self.from_recipes += other.from_recipes;
        self.derived += other.derived;
        self.only_timed += other.only_timed;
        self.has_traces |= other.has_traces;
        for (sum, more) in self.by_size.iter_mut().zip(other.by_size) {
            *sum += more;
        }
        keep_longer(&mut self.longest, other.longest);
        keep_longer(&mut self.longest_compared, other.longest_compared);
        self.magnitude = self.magnitude.max(other.magnitude);
        self.magnitude_compared = self.magnitude_compared.max(other.magnitude_compared);
        self.highest_measure = self.highest_measure.max(other.highest_measure);
        self.discards.merge(other.discards);
        self.distinct.merge(other.distinct);
    }

    /// Whether any input had a count, without which sizes mean nothing.
    pub fn has_counts(&self) -> bool {
        self.largest_count > 0
    }

    /// How many cases the judge was wanted for, and did not decide.
    pub fn not_compared(&self) -> u64 {
        self.cases - self.compared - self.only_timed
    }

    /// How many distinct inputs were run.
    pub fn distinct(&self) -> u64 {
        self.distinct.estimate().min(self.cases)
    }

    pub fn is_distinct_exact(&self) -> bool {
        self.distinct.ceiling.is_none()
    }
}

/// Counts distinct hashes by keeping only the lowest of them. Hashes are spread evenly, so if the
/// lowest `k` end at a fraction `f` of the range, there are about `k / f` in all.
#[derive(Clone, Default)]
struct DistinctCounter {
    lowest: BTreeSet<u64>,
    /// The lowest hash that was dropped, once any has been.
    ceiling: Option<u64>,
}

impl DistinctCounter {
    #[inline]
    fn add(&mut self, hash: u64) {
        if self.ceiling.is_some_and(|ceiling| hash >= ceiling) {
            return;
        }
        self.lowest.insert(hash);
        if self.lowest.len() > EXACT_DISTINCT {
            self.ceiling = self.lowest.pop_last();
        }
    }

    fn merge(&mut self, other: DistinctCounter) {
        if let Some(theirs) = other.ceiling
            && self.ceiling.is_none_or(|ours| theirs < ours)
        {
            self.ceiling = Some(theirs);
            self.lowest.retain(|&hash| hash < theirs);
        }
        for hash in other.lowest {
            self.add(hash);
        }
    }

    fn estimate(&self) -> u64 {
        match self.ceiling {
            None => self.lowest.len() as u64,
            Some(ceiling) => {
                let estimate = ((EXACT_DISTINCT as u128) << 64) / u128::from(ceiling.max(1));
                u64::try_from(estimate).unwrap_or(u64::MAX)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counter_of(numbers: std::ops::Range<u64>) -> DistinctCounter {
        let mut counter = DistinctCounter::default();
        for number in numbers {
            counter.add(fingerprint(number.to_string().as_bytes()));
        }
        counter
    }

    #[test]
    fn distinct_inputs_are_counted_exactly_and_then_within_five_percent() {
        let mut few = counter_of(0..3000);
        few.merge(counter_of(2000..4000));
        assert_eq!((few.estimate(), few.ceiling), (4000, None));

        let mut many = counter_of(0..60_000);
        many.merge(counter_of(40_000..100_000));
        assert!((95_000..105_000).contains(&many.estimate()), "{}", many.estimate());
    }
}
