//! Keeps a bound on a `count(...)`, or on the size of a set, while values or letters are drawn.
//!
//! What is counted is spread over the whole list. If 10 more cells of a grid may be walls and 1,000
//! cells are left, a wall that is proposed is mostly refused; otherwise all would be in the first row.

use super::SpecWalker;
use crate::input::Source;
use crate::input::compound::LetterSink;
use crate::input::provider::Provider;
use crate::input::spec::expr::{Expr, Slot};
use crate::input::spec::plan::BoundKind;
use crate::input::spec::restrictions::{Counted, Quota};
use crate::input::spec::steer::later_rounds;

/// Under an upper bound, proposals are let through at this many times the rate that would just reach
/// it, since not all of them count.
const UPPER_BOUND_SLACK: i128 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum QuotaDemand {
    MustCount,
    MustNotCount,
}

impl<'p> SpecWalker<'p> {
    /// What a drawn value of the field should keep beyond its restrictions.
    pub(super) fn steering_conditions(&self, slot: Slot, source: &mut Source<'_>) -> Vec<&'p Expr> {
        if !source.is_sampling() {
            return Vec::new();
        }
        let restrictions = &self.plan.fields[slot].restrictions;
        let mut conditions: Vec<_> = restrictions.steering.iter().collect();
        for (counted, demand) in self.demands(&restrictions.quotas, 1, 1, source) {
            if let Counted::Values { condition, negated } = counted {
                conditions.push(if demand == QuotaDemand::MustCount { condition } else { negated });
            }
        }
        conditions
    }

    /// What the quotas ask of the next value or letter. Each round of the open loops has `per_round`
    /// of those, and this round has `left` with the next one.
    fn demands(
        &self,
        quotas: &'p [Quota],
        per_round: usize,
        left: usize,
        source: &mut Source<'_>,
    ) -> Vec<(&'p Counted, QuotaDemand)> {
        let mut demands = Vec::new();
        for quota in quotas {
            let Some(limit) = quota.limit.eval(&self.values) else { continue };
            let missing = limit.saturating_sub(quota.so_far.eval(&self.values).unwrap_or(0));
            let later =
                later_rounds(&self.loops, quota.outer_loops).saturating_mul(per_round as u64);
            let chances = later.saturating_add(left as u64).clamp(1, u32::MAX.into()) as usize;
            let mut draw = || source.provider().map_or(0, |it| it.index(chances)) as i128;
            match quota.kind {
                // One value cannot serve two counts that exclude each other, so this is all it does.
                BoundKind::Lower if missing > 0 && draw() < missing => {
                    return vec![(&quota.counted, QuotaDemand::MustCount)];
                }
                BoundKind::Upper if draw() >= missing.saturating_mul(UPPER_BOUND_SLACK) => {
                    demands.push((&quota.counted, QuotaDemand::MustNotCount));
                }
                BoundKind::Lower | BoundKind::Upper => {}
            }
        }
        demands
    }
}

/// Counts the letters of one string or grid, and steers them by its quotas.
pub(super) struct LetterCounter<'w, 'p> {
    walker: &'w mut SpecWalker<'p>,
    slot: Slot,
    /// Empty unless the letters are drawn.
    quotas: &'p [Quota],
    length: usize,
    left: usize,
    /// How many of the alphabet's first letters may be drawn.
    letters: usize,
}

impl<'w, 'p> LetterCounter<'w, 'p> {
    pub fn new(
        walker: &'w mut SpecWalker<'p>,
        slot: Slot,
        length: usize,
        letters: usize,
        source: &Source<'_>,
    ) -> Self {
        let quotas = &walker.plan.fields[slot].restrictions.quotas[..];
        let quotas = if source.is_sampling() { quotas } else { &[] };
        Self { walker, slot, quotas, length, left: length, letters }
    }
}

impl LetterSink for LetterCounter<'_, '_> {
    #[inline]
    fn steer(&mut self, proposed: u32, source: &mut Source<'_>) -> u32 {
        if self.quotas.is_empty() {
            return proposed;
        }
        let demands = self.walker.demands(self.quotas, self.length, self.left, source);
        let is_wanted = |&letter: &usize| {
            demands.iter().all(|(counted, demand)| match counted {
                Counted::Letters(counts) => counts[letter] == (*demand == QuotaDemand::MustCount),
                Counted::Values { .. } => true,
            })
        };
        if is_wanted(&(proposed as usize)) {
            return proposed;
        }
        let wanted: Vec<_> = (0..self.letters).filter(is_wanted).collect();
        if wanted.is_empty() { proposed } else { wanted[self.left % wanted.len()] as u32 }
    }

    #[inline]
    fn take(&mut self, letter: u32) {
        self.left = self.left.saturating_sub(1);
        self.walker.add_to_item_hash(letter);
        for (total, counts) in &self.walker.plan.fields[self.slot].letter_counts {
            self.walker.values.totals[*total] += i128::from(counts[letter as usize]);
        }
    }
}
