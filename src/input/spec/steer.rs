//! Steering: narrowing the range of a field to the values that its later rules leave possible, so
//! that generation meets those rules instead of throwing inputs away.
//!
//! Sampler 1 draws from the ranges worked out here, so they must not change for it.

use super::expr::{Environment, Expr, Slot};
use super::plan::{BoundKind, SpecPlan, TotalBound};
use crate::input::request::Interval;

#[derive(Clone, Copy)]
pub(super) struct OpenLoop {
    pub index: u64,
    pub length: u64,
}

impl OpenLoop {
    pub fn new(length: usize) -> Self {
        Self { index: 0, length: length as u64 }
    }
}

/// How many rounds of the innermost loop follow this one within all but the `outer` loops, if each
/// loop is as long as it is now.
pub(super) fn later_rounds(loops: &[OpenLoop], outer: usize) -> u64 {
    let mut later = 0u64;
    for open in loops.iter().skip(outer) {
        let later_here = open.length.saturating_sub(open.index + 1);
        later = later.saturating_mul(open.length).saturating_add(later_here);
    }
    later
}

pub(super) struct Steering<'s, F> {
    pub plan: &'s SpecPlan,
    /// The latest values of the field being steered, and of later ones, are overwritten.
    pub values: &'s mut Environment,
    /// Outermost first.
    pub loops: &'s [OpenLoop],
    /// See [`Provider::share_of_total`](crate::input::provider::Provider::share_of_total).
    pub share_of_total: F,
    pub is_sampler_1: bool,
}

impl<F: FnMut(i128, u64) -> Option<i128>> Steering<'_, F> {
    /// The part of `range` that the field's later rules leave possible. `value_of` turns what is
    /// drawn from `range` into what expressions see.
    pub fn narrow(
        &mut self,
        slot: Slot,
        range: Interval,
        value_of: impl Fn(i128) -> i128,
    ) -> Interval {
        let field = &self.plan.fields[slot];
        let mut narrowed = range;
        for bound in &field.bounds {
            narrowed = bisect(narrowed, |drawn| {
                self.values.latest[slot] = value_of(drawn);
                bound.holds(self.values)
            });
        }
        for bound in &field.total_bounds {
            if self.is_sampler_1 && !bound.steers_sampler_1 {
                continue;
            }
            // The elements of one array have this very range, which is tighter than any guess.
            let is_element = !field.axes.is_empty() && bound.term == Expr::Value(slot);
            let term_range =
                if is_element { (value_of(range.0), value_of(range.1)) } else { bound.term_range };
            let Some(allowance) = self.allowance(bound, term_range) else { continue };
            for &later in &bound.later {
                self.values.latest[later] = bound.kind.easiest(self.plan.fields[later].interval);
            }
            narrowed = bisect(narrowed, |drawn| {
                self.values.latest[slot] = value_of(drawn);
                bound.term.eval(self.values).is_some_and(|term| bound.kind.allows(term, allowance))
            });
        }
        narrowed
    }

    /// The most, or the least, that the next term of a total may be, if each one after it lies
    /// within `term_range`. `None` if that cannot be worked out.
    fn allowance(&mut self, bound: &TotalBound, term_range: Interval) -> Option<i128> {
        let later_terms = later_rounds(self.loops, bound.outer_loops);
        let left = bound.limit.eval(self.values)?.checked_sub(self.values.totals[bound.total])?;
        let reserved = i128::from(later_terms).checked_mul(bound.kind.easiest(term_range))?;
        let allowance = left.checked_sub(reserved)?;
        let least = term_range.0;
        let spare = allowance.checked_sub(least)?;
        if bound.kind == BoundKind::Upper && spare > 0 && later_terms > 0 {
            let share = (self.share_of_total)(spare, later_terms)?;
            return Some(least + share.min(spare));
        }
        Some(allowance)
    }
}

/// The part of `lo..=hi` where `holds` does, for a condition that changes at most once.
/// If it holds at neither end, nothing is known and the range is kept.
fn bisect((lo, hi): Interval, mut holds: impl FnMut(i128) -> bool) -> Interval {
    let holds_at_lo = holds(lo);
    if holds(hi) == holds_at_lo {
        return (lo, hi);
    }
    // The condition changes between these two.
    let mut below = lo;
    let mut above = hi;
    while above - below > 1 {
        let middle = below + (above - below) / 2;
        if holds(middle) == holds_at_lo {
            below = middle;
        } else {
            above = middle;
        }
    }
    if holds_at_lo { (lo, below) } else { (above, hi) }
}
