//! Numbers and tokens that have [restrictions](crate::input::spec::restrictions).

use super::{SpecWalker, WalkResult};
use crate::input::Source;
use crate::input::compound::Sorted;
use crate::input::notation::{Notation, Ranges, WordList};
use crate::input::number_theory::{draw_with_exponents, has_exponents};
use crate::input::provider::Provider;
use crate::input::record::Role;
use crate::input::request::{Interval, ValueRequest};
use crate::input::sampler_v1::Rng;
use crate::input::spec::allowed::{AllowedNumbers, Effort};
use crate::input::spec::expr::{Expr, Slot};
use crate::input::spec::plan::{Domain, LineItem};
use crate::input::spec::restrictions::{Factors, Membership, ValueRule, rule_holds};
use crate::input::spec::sets::{Member, SearchDirection};

/// Once this many searches have failed in a row, the next ones are kept short.
const THOROUGH_SEARCHES: u32 = 2;

/// Which restriction a value breaks.
pub(super) enum BrokenRestriction<'p> {
    Factors(&'p Factors),
    Membership(&'p Membership),
    Unique,
    Rule(&'p ValueRule),
}

impl<'p> SpecWalker<'p> {
    pub(super) fn latest_member(&self, slot: Slot) -> Member {
        if self.plan.fields[slot].domain.is_text() {
            Member::Text(self.values.texts[slot].clone())
        } else {
            Member::Number(self.values.latest[slot])
        }
    }

    /// Lets the rules of an array name the element that is next.
    pub(super) fn start_element(&mut self, slot: Slot) {
        if self.plan.fields[slot].is_indexed {
            self.values.current = Some((slot, self.values.arrays[slot].len()));
        }
    }

    /// The first that the field's latest value breaks.
    pub(super) fn broken_restriction(&mut self, slot: Slot) -> Option<BrokenRestriction<'p>> {
        let restrictions = &self.plan.fields[slot].restrictions;
        if let Some(factors) = &restrictions.factors
            && !has_exponents(&factors.exponents, self.values.latest[slot])
        {
            return Some(BrokenRestriction::Factors(factors));
        }
        for membership in &restrictions.memberships {
            if self.values.sets[membership.set].contains(&self.latest_member(slot))
                != membership.is_member
            {
                return Some(BrokenRestriction::Membership(membership));
            }
        }
        if let Some(unique) = &restrictions.unique {
            let key = unique.key(self.latest_member(slot), &mut self.values);
            if self.values.sets[unique.set].contains(&key) {
                return Some(BrokenRestriction::Unique);
            }
        }
        let mut rules = restrictions.rules.iter();
        rules.find(|rule| !rule_holds(&rule.condition, &self.values)).map(BrokenRestriction::Rule)
    }

    pub(super) fn check_restrictions(&mut self, slot: Slot, source: &Source<'_>) -> WalkResult {
        let Some(broken) = self.broken_restriction(slot) else { return Ok(()) };
        let name = &self.plan.fields[slot].name;
        Err(source.invalid(match broken {
            BrokenRestriction::Factors(factors) => {
                format!("{name} must be {}", factors.description)
            }
            BrokenRestriction::Membership(Membership { set_name, is_member, .. }) => {
                format!("{name} must {} in `{set_name}`", if *is_member { "be" } else { "not be" })
            }
            BrokenRestriction::Unique => format!("this value of {name} repeats an earlier one"),
            BrokenRestriction::Rule(rule) => rule.rule.clone(),
        }))
    }

    pub(super) fn effort(&self) -> Effort {
        let can_afford_more = self.search_budget.is_half_left() && !self.is_enumerating;
        if can_afford_more && self.failed_searches < THOROUGH_SEARCHES {
            Effort::Thorough
        } else {
            Effort::Quick
        }
    }

    pub(super) fn no_value_left<T>(&mut self, slot: Slot, source: &Source<'_>) -> WalkResult<T> {
        self.failed_searches += 1;
        let name = &self.plan.fields[slot].name;
        Err(source.invalid(format!("no value of {name} was found that keeps its rules")))
    }

    /// Follows every search, whether or not that found a value.
    pub(super) fn check_search_budget(&self, source: &Source<'_>) -> WalkResult {
        let Some(slot) = self.search_budget.spent_by() else { return Ok(()) };
        let name = &self.plan.fields[slot].name;
        Err(source
            .invalid(format!("it takes too long to find values of {name} that keep its rules")))
    }

    /// Whether the field could have some value here.
    pub(super) fn has_possible_value(&mut self, slot: Slot, source: &Source<'_>) -> bool {
        let (Ok(request), Ok(ranges)) = (self.request(slot, source), self.ranges(slot, source))
        else {
            return false;
        };
        match &self.plan.fields[slot].domain {
            _ if request.lo > request.hi => false,
            _ if self.plan.fields[slot].restrictions.is_empty() => true,
            Domain::Words(words) => self.legal_word(slot, words, 0, &[]).is_some(),
            Domain::Letters { alphabet, .. } => self.has_possible_string(slot, request, alphabet),
            _ => {
                let bounds = bounds_of(&request, ranges.as_ref());
                self.allowed_near(slot, ranges.as_ref(), bounds.0, bounds, &[]).is_some()
            }
        }
    }

    /// `ranges` are the field's, if it has any; the request is then for a rank among them.
    pub(super) fn restricted_number(
        &mut self,
        slot: Slot,
        mut request: ValueRequest,
        notation: &impl Notation,
        ranges: Option<&Ranges>,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> WalkResult<i128> {
        self.start_element(slot);
        let steering = self.steering_conditions(slot, source);
        if source.is_sampling() && ranges.is_none() && planned.is_none() {
            request.preferred = self.allowed_span(slot, request.preferred, &steering);
        }
        let mut value = match self.draw_member(slot, source).map(|(_, member)| member) {
            Some(Member::Number(member)) if planned.is_none() => member,
            _ => {
                let drawn = source.proposed_value(&request, notation, planned)?;
                ranges.map_or(drawn, |ranges| ranges.value(drawn))
            }
        };
        if source.reader().is_some() {
            self.values.latest[slot] = value;
            self.check_restrictions(slot, source)?;
        } else {
            let proposed = self.with_drawn_factors(slot, value, source);
            let bounds = bounds_of(&request, ranges);
            let preferred = if ranges.is_some() { bounds } else { request.preferred };
            let mut found = self.allowed_near(slot, ranges, proposed, preferred, &steering);
            if found.is_none() && (preferred != bounds || !steering.is_empty()) {
                found = self.allowed_near(slot, ranges, proposed, bounds, &[]);
            }
            self.check_search_budget(source)?;
            value = found.map_or_else(|| self.no_value_left(slot, source), Ok)?;
        }
        source.put_value(&request, notation, ranges.and_then(|it| it.rank(value)).unwrap_or(value));
        Ok(value)
    }

    /// If a value is generated that must be in some set: a member of that set, and its index.
    pub(super) fn draw_member(
        &mut self,
        slot: Slot,
        source: &mut Source<'_>,
    ) -> Option<(usize, Member)> {
        let field = &self.plan.fields[slot];
        let set = &self.values.sets[field.restrictions.drawn_from()?];
        source.provider()?;
        let last = set.len().checked_sub(1)?;
        let request = ValueRequest::new(&field.name, Role::Choice, 0, last as i128).for_part(1);
        let index = source.decide(&request) as usize;
        Some((index, set.member_at(index).clone()))
    }

    /// Nearly all products of some primes have just one large prime, so a search would find no others.
    fn with_drawn_factors(&self, slot: Slot, near: i128, source: &mut Source<'_>) -> i128 {
        let restrictions = &self.plan.fields[slot].restrictions;
        if let Some(Factors { exponents, .. }) = &restrictions.factors
            && exponents.len() > 1
            && restrictions.drawn_from().is_none()
            && source.is_sampling()
            && let Some(provider) = source.provider()
        {
            let rng = &mut Rng::new(provider.index(u16::MAX.into()) as u64, 0, near as u64);
            return draw_with_exponents(exponents, near, rng).unwrap_or(near);
        }
        near
    }

    fn allowed<'a>(
        &'a mut self,
        slot: Slot,
        ranges: Option<&'a Ranges>,
        steering: &[&'p Expr],
    ) -> AllowedNumbers<'a> {
        let restrictions = &self.plan.fields[slot].restrictions;
        let rules = restrictions.rules.iter().map(|rule| &rule.condition);
        let conditions = rules.chain(steering.iter().copied()).collect();
        AllowedNumbers {
            slot,
            restrictions,
            conditions,
            ranges,
            values: &mut self.values,
            rounds: 0,
        }
    }

    fn allowed_near(
        &mut self,
        slot: Slot,
        ranges: Option<&Ranges>,
        proposed: i128,
        bounds: Interval,
        steering: &[&'p Expr],
    ) -> Option<i128> {
        self.last_allowed.resize(self.plan.fields.len(), 0);
        let previous = self.last_allowed[slot];
        let effort = if steering.is_empty() { self.effort() } else { Effort::Quick };
        let mut allowed = self.allowed(slot, ranges, steering);
        let found = allowed.near(proposed, previous, bounds, effort);
        let rounds = allowed.rounds;
        self.search_budget.add_search(slot, rounds);
        self.last_allowed[slot] = found.unwrap_or(previous);
        found
    }

    /// From the lowest allowed number to the highest. Without this, under `where x <= n` nearly every
    /// draw would end at `n`.
    fn allowed_span(&mut self, slot: Slot, bounds: Interval, steering: &[&'p Expr]) -> Interval {
        let mut allowed = self.allowed(slot, None, steering);
        if allowed.conditions.is_empty() || allowed.restrictions.factors.is_some() {
            return bounds;
        }
        let lo = allowed.next(bounds.0, SearchDirection::Up, bounds).unwrap_or(bounds.0);
        let hi = allowed.next(bounds.1, SearchDirection::Down, bounds).unwrap_or(bounds.1);
        (lo, hi.max(lo))
    }

    /// Moves each planned value of a sorted array away from the end that the array goes towards, until
    /// it is allowed. The later values then cannot run out.
    pub(super) fn leave_room_in_sorted(
        &mut self,
        item: &LineItem,
        values: &mut [i128],
        bounds: Interval,
    ) {
        let is_ascending = item.order.sorted == Some(Sorted::Ascending);
        let direction = if is_ascending { SearchDirection::Down } else { SearchDirection::Up };
        let mut limit = if is_ascending { bounds.1 } else { bounds.0 };
        let mut allowed = self.allowed(item.slot, None, &[]);
        for value in values.iter_mut().rev() {
            let start = if is_ascending { limit.min(*value) } else { limit.max(*value) };
            *value =
                allowed.next(start, direction, bounds).unwrap_or(start.max(bounds.0).min(bounds.1));
            limit = *value + direction.step() * i128::from(item.order.distinct);
        }
    }

    /// Returns the index of the word.
    pub(super) fn restricted_word(
        &mut self,
        slot: Slot,
        request: &ValueRequest,
        words: &[String],
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> WalkResult<i128> {
        self.start_element(slot);
        let steering = self.steering_conditions(slot, source);
        let mut index = source.proposed_value(request, &WordList(words), planned)? as usize;
        if source.reader().is_none() {
            let found = self.legal_word(slot, words, index, &steering);
            let found = found.or_else(|| self.legal_word(slot, words, index, &[]));
            index = found.map_or_else(|| self.no_value_left(slot, source), Ok)?;
        }
        self.set_word(slot, words, index);
        self.check_restrictions(slot, source)?;
        source.put_value(request, &WordList(words), index as i128);
        self.add_to_item_hash(&words[index]);
        Ok(index as i128)
    }

    /// The first from `proposed` on, going round, that keeps the restrictions and `steering`.
    fn legal_word(
        &mut self,
        slot: Slot,
        words: &[String],
        proposed: usize,
        steering: &[&Expr],
    ) -> Option<usize> {
        (proposed..words.len()).chain(0..proposed).find(|&index| {
            self.set_word(slot, words, index);
            self.keeps(slot, steering)
        })
    }

    /// Whether the field's latest value keeps its restrictions and `steering`.
    pub(super) fn keeps(&mut self, slot: Slot, steering: &[&Expr]) -> bool {
        self.broken_restriction(slot).is_none()
            && steering.iter().all(|condition| rule_holds(condition, &self.values))
    }

    fn set_word(&mut self, slot: Slot, words: &[String], index: usize) {
        self.values.latest[slot] = index as i128;
        if let Some(text) = self.values.texts.get_mut(slot) {
            text.clone_from(&words[index]);
        }
    }
}

/// The least and the greatest value that a request can give.
fn bounds_of(request: &ValueRequest, ranges: Option<&Ranges>) -> Interval {
    let Some(Ranges { ranges, .. }) = ranges else { return (request.lo, request.hi) };
    let lo = ranges.iter().map(|range| range.0).min().unwrap_or(0);
    (lo, ranges.iter().map(|range| range.1).max().unwrap_or(lo))
}
