//! Narrows the range of a field to the values that its later rules leave possible.

use super::expr::{Expr, Interval, Slot, Values};
use super::plan::{Plan, Share};
use crate::input::Size;
use crate::input::sampler_v1::Sampler;

/// The part of `lo..=hi` where `holds` does, for a condition that changes at most once.
/// If it holds at neither end, nothing is known and the range is kept.
fn narrow((lo, hi): Interval, mut holds: impl FnMut(i128) -> bool) -> Interval {
    let (at_lo, at_hi) = (holds(lo), holds(hi));
    if at_lo == at_hi {
        return (lo, hi);
    }
    let (mut below, mut above) = (lo, hi);
    while above - below > 1 {
        let middle = below + (above - below) / 2;
        *(if holds(middle) == at_lo { &mut below } else { &mut above }) = middle;
    }
    if at_lo { (lo, below) } else { (above, hi) }
}

pub(super) struct Steering<'s> {
    pub plan: &'s Plan,
    pub values: &'s mut Values,
    /// The index and length of each open loop.
    pub loops: &'s [(u64, u64)],
    pub sampler: Option<&'s mut Sampler>,
}

impl Steering<'_> {
    /// `value_of` turns what is drawn from `range` into what expressions see.
    pub fn aim(
        &mut self,
        slot: Slot,
        range: Interval,
        value_of: impl Fn(i128) -> i128,
    ) -> Interval {
        let field = &self.plan.fields[slot];
        let mut aim = range;
        let mut obey = |values: &mut Values, condition: &dyn Fn(&Values) -> bool| {
            aim = narrow(aim, |drawn| {
                values.latest[slot] = value_of(drawn);
                condition(values)
            });
        };
        for bound in &field.bounds {
            obey(self.values, &|values| bound.holds(values));
        }
        for share in &field.shares {
            // The elements of one array have this very range, which is tighter than any guess.
            let is_element = !field.axes.is_empty() && share.term == Expr::Value(slot);
            let each = if is_element {
                (value_of(range.0), value_of(range.1))
            } else {
                share.term_interval
            };
            let Some(allowance) = self.allowance(share, each) else { continue };
            for &later in &share.later {
                let (least, most) = self.plan.fields[later].interval;
                self.values.latest[later] = if share.is_upper { least } else { most };
            }
            let fits =
                |term: i128| if share.is_upper { term <= allowance } else { term >= allowance };
            obey(self.values, &|values| share.term.eval(values).is_some_and(fits));
        }
        aim
    }

    /// The most, or the least, that the next term of a total may be, if each one after it lies
    /// within `each`.
    fn allowance(&mut self, share: &Share, each: Interval) -> Option<i128> {
        let loops = self.loops.iter().skip(share.outer_loops);
        let to_come = loops.fold(0u64, |outer, &(index, length)| {
            outer.saturating_mul(length).saturating_add(length.saturating_sub(index + 1))
        });
        let left = share.limit.eval(self.values)?.checked_sub(self.values.totals[share.total])?;
        let others =
            i128::from(to_come).checked_mul(if share.is_upper { each.0 } else { each.1 })?;
        let all = left.checked_sub(others)?;
        let spare = all.checked_sub(each.0)?;
        match self.sampler.as_deref_mut() {
            Some(sampler) if share.is_upper && sampler.even_shares && spare > 0 && to_come > 0 => {
                // Below the upper bounds, draws average half their allowance.
                let generous =
                    if sampler.size() == Size::Max { spare } else { spare.checked_mul(2)? };
                let rounding = sampler.rng.between(0, to_come.into());
                Some(all.min(each.0 + generous.checked_add(rounding)? / (i128::from(to_come) + 1)))
            }
            _ => Some(all),
        }
    }
}
