//! Finds the largest counts that are legal together, by trying drafts.
//!
//! If the upper bounds are not legal, it puts ceilings on counts until some draft is, and then
//! raises one ceiling at a time until none will rise. With `k: 1..9, n: 2..9` and
//! `a[k]: 2..n distinct`, k = 9 fails, k = 1 is legal, and raising k ends at 8.
//!
//! Its budget is counted, so the result depends on nothing but the format.

use std::ops::RangeInclusive;

use super::draft::{Count, DraftPlan, Drawn, Parts, Values, draft};
use crate::input::record::Site;
use crate::input::{Format, Input, Size};

/// How many values a search may draw, beyond `LEGAL_DRAFTS` times its largest legal draft.
const MAX_WORK: u64 = 30_000_000;
const LEGAL_DRAFTS: u64 = 30;
/// The same for the sizes below `Max`, where no budget for large drafts is needed.
const MAX_WORK_BELOW_MAX: u64 = 2_000_000;
/// Counts are tried with this many uniform drafts, and with more while those cost this little.
const UNIFORM_DRAFTS: u64 = 2;
const CHEAP_DRAFTS_WORK: u64 = 1000;
/// The upper bounds, which are usually legal, get more of both.
const UNIFORM_DRAFTS_AT_BOUNDS: u64 = 12;
const CHEAP_DRAFTS_WORK_AT_BOUNDS: u64 = 100_000;
/// Where a count is not legal, those just below it are tried while they cost this little, since a
/// rule such as "n is odd" leaves gaps.
const NEIGHBOURS_WORK: u64 = 40_000;
const MIN_NEIGHBOURS: usize = 2;
/// A list that gets stuck after this many items, as distinct ones do, is too costly to bisect.
const LONG_STUCK_LIST: u64 = 2000;
/// A falling ceiling loses one part in this many at each step.
const FALLING_PARTS: i128 = 4;

/// A legal draft with the largest counts.
pub(super) struct Largest {
    pub plan: DraftPlan,
    pub drawn: Drawn,
    /// Whether no draft was legal without ceilings.
    pub is_limited: bool,
}

/// `None` if no legal draft was found.
pub(super) fn largest(format: &dyn Format, size: Size) -> Option<Largest> {
    let mut search = CountSearch {
        format,
        buffer: Input::default(),
        counts: Vec::new(),
        items_when_stuck: 0,
        work: 0,
        largest_legal_work: 0,
        max_work: if size == Size::Max { MAX_WORK } else { MAX_WORK_BELOW_MAX },
    };
    let unlimited = DraftPlan {
        size,
        seed: 0,
        stream: 0,
        ceilings: Vec::new(),
        parts: Parts::Few(1),
        values: Values::Highest,
        exceptions: Vec::new(),
        slack: 0,
    };
    let mut best = match search.with_any_values(&unlimited) {
        Some(legal) => legal,
        None if let Some(legal) = search.up_to_stuck_item(&unlimited) => legal,
        None => {
            let start = search.any_legal(&unlimited)?;
            search.raise_all(start)
        }
    };
    best = search.with_best_numbers(best);
    if size == Size::Max && best.drawn.splits_total() {
        best = search.with_most_full_parts(best);
    }
    Some(best)
}

/// What came of trying some ceilings one after another.
enum Scan {
    Legal(Box<Largest>),
    /// None is legal, but they were so few that they may be only a gap.
    CheaplyRuledOut,
    GaveUp,
}

struct CountSearch<'f> {
    format: &'f dyn Format,
    buffer: Input,
    /// Every count that some draft drew, with the most that it wanted to be.
    counts: Vec<Count>,
    /// The most in any draft.
    items_when_stuck: u64,
    work: u64,
    largest_legal_work: u64,
    max_work: u64,
}

impl CountSearch<'_> {
    fn is_spent(&self) -> bool {
        self.work > self.max_work + LEGAL_DRAFTS * self.largest_legal_work
    }

    fn try_draft(&mut self, plan: DraftPlan) -> Option<Largest> {
        if self.is_spent() {
            return None;
        }
        let draft = draft(self.format, &plan, &mut self.buffer);
        self.work += draft.drawn.work;
        self.items_when_stuck = self.items_when_stuck.max(draft.drawn.items_when_stuck);
        for count in &draft.drawn.counts {
            match self.counts.iter_mut().find(|known| known.site == count.site) {
                Some(known) => known.wanted = known.wanted.max(count.wanted),
                None => self.counts.push(*count),
            }
        }
        draft.result.ok()?;
        self.largest_legal_work = self.largest_legal_work.max(draft.drawn.work);
        Some(Largest { is_limited: !plan.ceilings.is_empty(), plan, drawn: draft.drawn })
    }

    /// A legal draft with the plan's counts, whatever its other values are.
    fn with_any_values(&mut self, plan: &DraftPlan) -> Option<Largest> {
        let start = self.work;
        for values in [Values::Highest, Values::Lowest] {
            if let Some(legal) = self.try_draft(DraftPlan { values, stream: 0, ..plan.clone() }) {
                return Some(legal);
            }
        }
        let is_at_bounds = plan.ceilings.is_empty();
        let drafts = if is_at_bounds { UNIFORM_DRAFTS_AT_BOUNDS } else { UNIFORM_DRAFTS };
        let cheap = if is_at_bounds { CHEAP_DRAFTS_WORK_AT_BOUNDS } else { CHEAP_DRAFTS_WORK };
        let mut stream = 0;
        // Half of the budget is kept for lower counts.
        while (stream < drafts && self.work - start < self.max_work / 2)
            || (self.work - start < cheap && !self.is_spent())
        {
            let uniform = DraftPlan { values: Values::Uniform, stream, ..plan.clone() };
            if let Some(legal) = self.try_draft(uniform) {
                return Some(legal);
            }
            if self.items_when_stuck >= LONG_STUCK_LIST {
                break;
            }
            stream += 1;
        }
        None
    }

    /// A legal draft in which a long list that got stuck ends where it did.
    fn up_to_stuck_item(&mut self, unlimited: &DraftPlan) -> Option<Largest> {
        if self.items_when_stuck < LONG_STUCK_LIST {
            return None;
        }
        let ceiling = i128::from(self.items_when_stuck);
        let mut too_high = self.counts.clone().into_iter().filter(|count| count.wanted > ceiling);
        too_high
            .find_map(|count| self.with_any_values(&unlimited.with_ceiling(count.site, ceiling)))
    }

    /// A legal draft to start from. It keeps as many counts as it can at their upper bounds, and
    /// gives up the earliest first, since that is often the number of tests.
    fn any_legal(&mut self, unlimited: &DraftPlan) -> Option<Largest> {
        for count in self.counts.clone() {
            if let Some(legal) = self.with_any_values(&unlimited.with_ceiling(count.site, 1)) {
                return Some(legal);
            }
        }
        let most = self.counts.iter().map(|count| count.wanted).max()?;
        for ceiling in falling_from(most) {
            let ceilings = self.counts.iter().map(|count| (count.site, ceiling)).collect();
            if let Some(legal) = self.with_any_values(&DraftPlan { ceilings, ..unlimited.clone() })
            {
                return Some(legal);
            }
        }
        for count in self.counts.clone() {
            for ceiling in falling_from(count.wanted) {
                if let Scan::Legal(legal) = self.scan_down(unlimited, &[count.site], 0..=ceiling) {
                    return Some(*legal);
                }
            }
        }
        None
    }

    /// Raises the ceilings together, which counts that must be equal need, and then one by one.
    fn raise_all(&mut self, mut best: Largest) -> Largest {
        let sites: Vec<_> = best.plan.ceilings.iter().map(|&(site, _)| site).collect();
        if sites.len() > 1 {
            best = self.raise(best, &sites);
        }
        // How many ceilings in a row are known to be as high as they go.
        let mut settled = 0;
        for &site in sites.iter().cycle() {
            if settled == sites.len() {
                break;
            }
            let before = best.plan.ceiling(site);
            best = self.raise(best, &[site]);
            settled = if best.plan.ceiling(site) == before { settled + 1 } else { 1 };
        }
        best
    }

    /// Raises the common ceiling of `sites`. It doubles before it bisects, so that no draft is much
    /// larger than a legal one.
    fn raise(&mut self, mut best: Largest, sites: &[Site]) -> Largest {
        let is_raised = |count: &&Count| sites.contains(&count.site);
        let most = self.counts.iter().filter(is_raised).map(|count| count.wanted).max();
        let mut too_high = most.unwrap_or(0) + 1;
        // No ceiling up to this one is worth trying again.
        let mut reached = best.plan.ceiling(sites[0]).unwrap_or(too_high);
        // The upper bound comes first, as the answer is often just below it.
        let mut next = too_high - 1;
        while reached + 1 < too_high && !self.is_spent() {
            match self.scan_down(&best.plan, sites, reached + 1..=next) {
                Scan::Legal(found) => {
                    best = *found;
                    reached = next;
                }
                Scan::CheaplyRuledOut => reached = next,
                Scan::GaveUp => too_high = next,
            }
            next = (2 * reached).min(reached.midpoint(too_high)).max(reached + 1);
        }
        best
    }

    /// Tries each of `ceilings` for `sites`, from the highest down, until one is legal.
    fn scan_down(
        &mut self,
        plan: &DraftPlan,
        sites: &[Site],
        ceilings: RangeInclusive<i128>,
    ) -> Scan {
        let start = self.work;
        let is_costly = |search: &Self| search.work - start > NEIGHBOURS_WORK || search.is_spent();
        for (tried, ceiling) in ceilings.rev().enumerate() {
            if tried >= MIN_NEIGHBOURS && is_costly(self) {
                break;
            }
            let with_ceiling = |plan: DraftPlan, &site: &Site| plan.with_ceiling(site, ceiling);
            let plan = sites.iter().fold(plan.clone(), with_ceiling);
            if let Some(legal) = self.with_any_values(&plan) {
                return Scan::Legal(Box::new(legal));
            }
        }
        if is_costly(self) { Scan::GaveUp } else { Scan::CheaplyRuledOut }
    }

    /// Takes the lowest numbers instead if they leave the counts more room, as in `n: 1..100-x`.
    fn with_best_numbers(&mut self, best: Largest) -> Largest {
        if !best.drawn.has_count_after_number || best.plan.values == Values::Lowest {
            return best;
        }
        let is_larger = |other: &Largest| {
            other.drawn.exceeds_somewhere(&best.drawn)
                && !best.drawn.exceeds_somewhere(&other.drawn)
        };
        let lowest = self.try_draft(DraftPlan { values: Values::Lowest, ..best.plan.clone() });
        lowest.filter(is_larger).unwrap_or(best)
    }

    /// Adds parts to a bounded total for as long as each is as large as a single one. With
    /// `n: 1..1000` and `sum(n) <= 2e5`, one test would leave nearly all of the total unused.
    fn with_most_full_parts(&mut self, mut best: Largest) -> Largest {
        let single = best.drawn.clone();
        let is_full = |count: &Count| {
            count.splits_total
                || single.count(count.site).is_none_or(|it| count.smallest >= it.smallest)
        };
        let mut parts = 1;
        let mut too_many = i128::from(u32::MAX);
        while parts + 1 < too_many {
            let next = (2 * parts).min(parts.midpoint(too_many));
            match self.try_draft(DraftPlan { parts: Parts::Few(next), ..best.plan.clone() }) {
                Some(more) if !more.drawn.exceeds_somewhere(&best.drawn) => break,
                Some(more) if more.drawn.counts.iter().all(is_full) => {
                    best = more;
                    parts = next;
                }
                _ => too_many = next,
            }
        }
        best
    }
}

/// Ever lower ceilings, from just below `most` down to 0.
fn falling_from(most: i128) -> impl Iterator<Item = i128> {
    let lower = |&ceiling: &i128| (ceiling > 0).then(|| ceiling - 1 - ceiling / FALLING_PARTS);
    std::iter::successors(Some(most - 1), lower)
}
