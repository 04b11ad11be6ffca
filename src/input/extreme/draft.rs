//! One attempt at an extreme input: how it is to be drawn, and what came of it.

use super::sampler::ExtremeSampler;
use crate::input::drivers::{AnyProvider, Driver};
use crate::input::record::Site;
use crate::input::{Format, Input, Invalid, Size, Source};

/// What starting a draft costs, in values drawn.
const WORK_PER_DRAFT: u64 = 50;
/// The same for a step of the search for a value, which evaluates all of its rules.
const WORK_PER_SEARCH_STEP: u64 = 10;

/// How the values that are not counts are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Values {
    Highest,
    Lowest,
    Uniform,
    /// Each name highest, lowest or uniform.
    MixedBounds,
    /// Each name in one of sampler 1's styles.
    Styled,
}

/// Between how many items a bounded total is split, such as the tests that share `sum(n) <= 2e5`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parts {
    /// This many, of which each takes all that it can.
    Few(i128),
    /// As many as there can be, with equal shares.
    Most,
}

/// With a format, this decides a draft.
#[derive(Clone)]
pub(super) struct DraftPlan {
    pub size: Size,
    pub seed: u64,
    pub stream: u64,
    /// The most that the counts of these names may be, unless their ranges start higher.
    pub ceilings: Vec<(Site, i128)>,
    pub parts: Parts,
    pub values: Values,
    /// The names that do not follow `values`.
    pub exceptions: Vec<(Site, Values)>,
    /// How far from its bound a highest or lowest value may be.
    pub slack: i128,
}

impl DraftPlan {
    pub fn ceiling(&self, site: Site) -> Option<i128> {
        self.ceilings.iter().find(|(known, _)| *known == site).map(|&(_, ceiling)| ceiling)
    }

    pub fn with_ceiling(&self, site: Site, ceiling: i128) -> Self {
        let mut plan = self.clone();
        plan.ceilings.retain(|(known, _)| *known != site);
        plan.ceilings.push((site, ceiling));
        plan
    }
}

/// The counts of one name in a draft.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub site: Site,
    pub smallest: i128,
    pub largest: i128,
    /// The most that one would have been without its ceiling.
    pub wanted: i128,
    pub splits_total: bool,
}

/// What a draft drew, as far as it got.
#[derive(Clone, Default)]
pub(super) struct Drawn {
    /// In the order in which their names first came.
    pub counts: Vec<Count>,
    /// The names of the numbers that are not counts, in the same order.
    pub numbers: Vec<Site>,
    /// Whether some count first came after such a number, and so may depend on it.
    pub has_count_after_number: bool,
    /// The most items that a list had when no further one could be drawn, or 0.
    pub items_when_stuck: u64,
    /// How much it cost, in values drawn.
    pub work: u64,
}

impl Drawn {
    pub fn count(&self, site: Site) -> Option<&Count> {
        self.counts.iter().find(|count| count.site == site)
    }

    /// Whether some count is larger than the one of the same name in `other`.
    pub fn exceeds_somewhere(&self, other: &Drawn) -> bool {
        let exceeds =
            |count: &Count| other.count(count.site).is_some_and(|it| count.largest > it.largest);
        self.counts.iter().any(exceeds)
    }

    pub fn splits_total(&self) -> bool {
        self.counts.iter().any(|count| count.splits_total)
    }
}

pub(super) struct Draft {
    pub drawn: Drawn,
    pub result: Result<(), Invalid>,
}

/// Draws `plan` into `input`, reusing its buffer.
pub(super) fn draft(format: &dyn Format, plan: &DraftPlan, input: &mut Input) -> Draft {
    let mut sampler = ExtremeSampler::new(plan.clone());
    let driver = Driver::Generate(AnyProvider::Extreme(&mut sampler));
    let mut source = Source::new(driver).writing(std::mem::take(&mut input.text));
    let result = source.whole(|source| format.walk(source));
    let search_work = source.search_budget.extra_steps_taken() * WORK_PER_SEARCH_STEP;
    *input = source.into_input();
    let mut drawn = sampler.into_drawn();
    drawn.work += WORK_PER_DRAFT + search_work;
    Draft { drawn, result }
}
