//! The provider of one draft.

use super::draft::{Count, DraftPlan, Drawn, Parts, Values};
use crate::input::class::SizeLimits;
use crate::input::graph::{Edge, GraphRules};
use crate::input::provider::{Provider, Retries, RetryScope};
use crate::input::record::{Role, Site};
use crate::input::request::{Position, ValueRequest};
use crate::input::sampler_v1::{self, CaseProfile, RecentNumbers, Rng, Style, StyledValues};
use crate::input::{Class, MAX_VALUES};

/// A recursive structure gets only leaves once it has this many items, or is this deep.
const MAX_NODE_ITEMS: u64 = 2000;
const MAX_NODE_DEPTH: u32 = 40;
/// Until then it has no leaf down to this depth, and below it one choice in `FREE_NODE_ODDS` is
/// uniform and so may make one.
const LEAFLESS_DEPTH: u32 = 4;
const FREE_NODE_ODDS: u64 = 3;
/// A value that breaks a rule of its own moves away from its bound by one this many times: in a
/// list, and outside all lists. After that it is drawn uniformly, up to `UNIFORM_RETRIES` times.
const STEPS_IN_LIST: u32 = 8;
const STEPS_OUTSIDE: u32 = 2000;
const UNIFORM_RETRIES: u32 = 40;
/// The values of an item that is redrawn stay near their bounds for this many retries.
const NEAR_ITEM_RETRIES: u32 = 3;
/// How often the first item of a list may be redrawn, and what each finished item adds to that.
const FIRST_ITEM_RETRIES: u64 = 40;
const RETRIES_PER_ITEM: u64 = 24;
/// How many items a draft may discard, beyond `RETRIES_PER_ITEM` for each that it keeps.
const MAX_WASTE: u64 = 200_000;

pub(in crate::input) struct ExtremeSampler {
    plan: DraftPlan,
    rng: Rng,
    drawn: Drawn,
    names: Vec<(Site, NamedValues)>,
    recent: RecentNumbers,
    /// How often the current value has been redrawn, and the items that it is in.
    value_retries: u32,
    item_retries: u32,
    /// How many steps the latest value may take from its bound.
    max_steps: u32,
    /// Whether counts are lowered at random, so that an item can differ from the earlier ones.
    varies_counts: bool,
    wasted: u64,
    /// A count so large that no input can hold a list of that length in every item around it.
    oversized_count: Option<i128>,
    /// Whether such a list was begun. The draft then ends at once, and not after millions of values.
    is_too_large: bool,
}

/// How the values of one name are drawn.
enum NamedValues {
    Highest,
    Lowest,
    Uniform,
    Styled(StyledValues),
}

impl ExtremeSampler {
    pub(super) fn new(plan: DraftPlan) -> Self {
        Self {
            rng: Rng::new(plan.seed, Class::Extreme(plan.size).id(), plan.stream),
            plan,
            drawn: Drawn::default(),
            names: Vec::new(),
            recent: RecentNumbers::default(),
            value_retries: 0,
            item_retries: 0,
            max_steps: 0,
            varies_counts: false,
            wasted: 0,
            oversized_count: None,
            is_too_large: false,
        }
    }

    pub(super) fn into_drawn(self) -> Drawn {
        self.drawn
    }

    fn start_value(&mut self, position: Position) {
        self.drawn.work += 1;
        self.max_steps = if position.volume > 1 { STEPS_IN_LIST } else { STEPS_OUTSIDE };
    }

    /// Whether a recursive structure must end here.
    fn is_at_leaf(&self, position: Position, items: u64) -> bool {
        let most_items = SizeLimits::of(self.plan.size).volume.min(MAX_NODE_ITEMS);
        position.depth > 0 && (items > most_items || position.depth > MAX_NODE_DEPTH)
    }

    /// The most that the size and the plan's parts allow a count to be.
    fn wanted_count(&self, request: &ValueRequest, position: Position) -> i128 {
        let (lo, hi) = request.preferred;
        if self.is_at_leaf(position, self.drawn.work) {
            return lo;
        }
        if let Parts::Few(parts) = self.plan.parts
            && request.splits_total
        {
            return parts.clamp(lo, hi);
        }
        let limits = SizeLimits::of(self.plan.size);
        let volume_used = position.volume.saturating_mul(request.multiplier).max(1);
        // Even inside long lists of a fixed length, a list must be able to have an item.
        let growth = limits.growth.min(limits.volume / volume_used).max(1);
        hi.min(lo + i128::from(growth))
    }

    fn note_count(&mut self, request: &ValueRequest, count: i128, wanted: i128) {
        let ValueRequest { site, splits_total, .. } = *request;
        let Some(known) = self.drawn.counts.iter_mut().find(|known| known.site == site) else {
            self.drawn.has_count_after_number |= !self.drawn.numbers.is_empty();
            let first = Count { site, smallest: count, largest: count, wanted, splits_total };
            self.drawn.counts.push(first);
            return;
        };
        known.smallest = known.smallest.min(count);
        known.largest = known.largest.max(count);
        known.wanted = known.wanted.max(wanted);
    }

    /// Where the request's name is in `names`, after adding it if it is new.
    fn name_index(&mut self, request: &ValueRequest) -> usize {
        if let Some(at) = self.names.iter().position(|(site, _)| *site == request.site) {
            return at;
        }
        if request.role == Role::Number {
            self.drawn.numbers.push(request.site);
        }
        let exception = self.plan.exceptions.iter().find(|(site, _)| *site == request.site);
        let mut values = exception.map_or(self.plan.values, |&(_, values)| values);
        if values == Values::MixedBounds {
            values = self.rng.choose(&[Values::Highest, Values::Lowest, Values::Uniform]);
        }
        // The options of a choice have no order, and one kind of query alone tests little.
        let is_choice = matches!(request.role, Role::Choice | Role::Available(_));
        let named = match values {
            Values::Styled => NamedValues::Styled(StyledValues::new(Style::draw(&mut self.rng))),
            Values::Highest if !is_choice => NamedValues::Highest,
            Values::Lowest if !is_choice => NamedValues::Lowest,
            _ => NamedValues::Uniform,
        };
        self.names.push((request.site, named));
        self.names.len() - 1
    }

    /// How far from its bound a value goes, in `0..=width`: further the more often it is redrawn.
    fn distance_from_bound(&mut self, width: i128, position: Position) -> i128 {
        if self.value_retries > self.max_steps || self.item_retries > NEAR_ITEM_RETRIES {
            return self.rng.between(0, width);
        }
        let reach = match self.item_retries {
            0 => self.plan.slack,
            // Distinct items need more room the more of them there are.
            retries => i128::from(position.index + 1) << (2 * retries),
        };
        let random = if reach == 0 { 0 } else { self.rng.between(0, reach.min(width)) };
        width.min(random + i128::from(self.value_retries))
    }

    /// The profile of sampler 1 that gives graphs and shuffles their shape.
    fn profile(&self) -> CaseProfile {
        match self.plan.values {
            _ if self.item_retries > 0 || self.plan.slack > 0 => CaseProfile::Plain,
            Values::Highest => CaseProfile::Highest,
            Values::Lowest => CaseProfile::Lowest,
            Values::Uniform => CaseProfile::Plain,
            Values::MixedBounds | Values::Styled => CaseProfile::Swarm,
        }
    }
}

impl Provider for ExtremeSampler {
    fn count(&mut self, request: &ValueRequest, position: Position) -> i128 {
        self.start_value(position);
        let (lo, hi) = request.preferred;
        let wanted = self.wanted_count(request, position);
        let most = self.plan.ceiling(request.site).map_or(wanted, |it| it.clamp(lo, wanted));
        let steps = i128::from(self.value_retries);
        let count = if self.value_retries > self.max_steps || self.varies_counts {
            self.rng.between(lo, most)
        } else if most - steps >= lo {
            most - steps
        } else {
            // Nothing within the size is legal, so the nearest count above it will do.
            hi.min(lo + steps)
        };
        self.note_count(request, count, wanted);
        let items = count.saturating_mul(position.volume.into());
        let is_steered = self.drawn.splits_total() || request.preferred != (request.lo, request.hi);
        if position.volume > 1 && !is_steered && items > MAX_VALUES.into() {
            self.oversized_count = Some(count);
        }
        count
    }

    fn value(&mut self, request: &ValueRequest, position: Position, items: u64) -> i128 {
        self.start_value(position);
        let (lo, hi) = request.preferred;
        if position.depth > 0 && request.role == Role::Choice {
            // The first option of a node makes it a leaf.
            if self.is_at_leaf(position, items) {
                return lo;
            }
            let may_end = position.depth > LEAFLESS_DEPTH && self.rng.one_in(FREE_NODE_ODDS);
            return self.rng.between(if may_end { lo } else { hi.min(lo + 1) }, hi);
        }
        let is_retrying = self.value_retries > 0 || self.item_retries > 0;
        let at = self.name_index(request);
        match &mut self.names[at].1 {
            NamedValues::Highest => hi - self.distance_from_bound(hi - lo, position),
            NamedValues::Lowest => lo + self.distance_from_bound(hi - lo, position),
            NamedValues::Styled(styled) if !is_retrying => {
                let value = styled.next(&mut self.rng, (lo, hi), position, &self.recent);
                self.recent.add(value);
                value
            }
            NamedValues::Styled(_) | NamedValues::Uniform => self.rng.between(lo, hi),
        }
    }

    fn index(&mut self, bound: usize) -> usize {
        self.rng.index(bound)
    }

    fn edges(&mut self, rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        self.drawn.work += 2 * count as u64;
        let profile = self.profile();
        sampler_v1::edges(&mut self.rng, profile, rules, vertices as u32, count)
    }

    fn shuffle(&mut self, kinds: usize, each: usize) -> Vec<u32> {
        self.drawn.work += (kinds * each) as u64;
        let profile = self.profile();
        sampler_v1::shuffle(&mut self.rng, profile, 0, kinds, each)
    }

    fn share_of_total(&mut self, spare: i128, later_terms: u64) -> Option<i128> {
        if self.plan.parts != Parts::Most && self.drawn.splits_total() {
            return Some(spare);
        }
        Some(spare / (i128::from(later_terms) + 1))
    }

    fn allow_items(&mut self, items: u64) -> bool {
        self.is_too_large |= self.oversized_count.is_some_and(|count| count <= items.into());
        !self.is_too_large
    }

    fn can_retry(&self) -> bool {
        true
    }

    fn gives_up_early(&self) -> bool {
        true
    }

    fn allow_retry(&mut self, retries: &Retries, discarded: u64) -> bool {
        match retries.scope {
            RetryScope::Input => false,
            RetryScope::Value => {
                // A long string is too costly to redraw once for each step.
                self.wasted += discarded;
                let is_cheap = retries.current < STEPS_IN_LIST || self.wasted < MAX_WASTE;
                let is_allowed = is_cheap && retries.current < self.max_steps + UNIFORM_RETRIES;
                self.value_retries += u32::from(is_allowed);
                is_allowed
            }
            RetryScope::Item => {
                self.wasted += discarded;
                let earned = RETRIES_PER_ITEM * retries.finished;
                let is_allowed = !self.is_too_large
                    && retries.total < FIRST_ITEM_RETRIES + earned
                    && self.wasted < MAX_WASTE + earned * (discarded + 1);
                if is_allowed {
                    self.item_retries += 1;
                    // The first item keeps its counts, or the search would take any for feasible.
                    self.varies_counts =
                        retries.finished > 0 && retries.current > NEAR_ITEM_RETRIES;
                } else {
                    self.drawn.items_when_stuck = self.drawn.items_when_stuck.max(retries.finished);
                }
                is_allowed
            }
        }
    }

    fn finish_retries(&mut self, retries: &Retries) {
        match retries.scope {
            RetryScope::Input => {}
            RetryScope::Value => self.value_retries = 0,
            RetryScope::Item => {
                self.item_retries -= retries.current;
                self.varies_counts = false;
            }
        }
    }
}
