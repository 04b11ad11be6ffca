//! The provider that counts through every input within some small bounds.

use super::summary::{Exhausted, Observations, TinyBounds};
use crate::input::provider::Provider;
use crate::input::record::{Role, simplest};
use crate::input::request::{Interval, Position, ValueRequest};

/// The most items that an input may have and still count as tiny.
const MAX_ITEMS: u64 = 64;
/// A choice always has at least this many of its options tried, once any value varies.
const FEW_OPTIONS: u64 = 8;

/// One choice of the current input.
struct Digit {
    value: u64,
    bound: u64,
}

/// Treats the choices of an input as the digits of a number, and adds one for each next input.
/// Later digits are discovered as the format asks for them, since they depend on earlier ones.
pub(in crate::input) struct Odometer {
    bounds: TinyBounds,
    digits: Vec<Digit>,
    /// How many digits the current input has used.
    used: usize,
    growth_left: u64,
    is_too_large: bool,
    observations: Observations,
}

impl Odometer {
    pub(super) fn new(bounds: TinyBounds) -> Self {
        Self {
            bounds,
            digits: Vec::new(),
            used: 0,
            growth_left: bounds.growth,
            is_too_large: false,
            observations: Observations::default(),
        }
    }

    /// Whether some input within the bounds was not tiny.
    pub(super) fn is_too_large(&self) -> bool {
        self.is_too_large
    }

    /// Moves to the next input. Returns false after the last.
    pub(super) fn advance(&mut self) -> bool {
        self.used = 0;
        self.growth_left = self.bounds.growth;
        self.observations.end_input();
        while let Some(Digit { value, bound }) = self.digits.pop() {
            if value + 1 < bound {
                self.digits.push(Digit { value: value + 1, bound });
                return true;
            }
        }
        false
    }

    /// What was counted through, given that it takes the first `inputs` tiny inputs to cover it.
    pub(super) fn exhausted(&self, inputs: u64) -> Exhausted {
        self.observations.exhausted(self.bounds, inputs)
    }

    fn next_digit(&mut self, bound: u64) -> u64 {
        if self.used == self.digits.len() {
            self.digits.push(Digit { value: 0, bound });
        }
        self.used += 1;
        self.digits[self.used - 1].value.min(bound - 1)
    }
}

impl Provider for Odometer {
    fn count(&mut self, request: &ValueRequest, _: Position) -> i128 {
        let tried = legal_values(request).min(self.growth_left + 1);
        self.observations.add_count(request, tried);
        let growth = self.next_digit(tried);
        self.growth_left -= growth;
        request.lo + i128::from(growth)
    }

    fn value(&mut self, request: &ValueRequest, _: Position, _: u64) -> i128 {
        let values = self.bounds.values;
        let allowed = match request.role {
            Role::Choice if values > 1 => values.max(FEW_OPTIONS),
            Role::Available(_) if values > 1 => u64::MAX,
            _ => values,
        };
        let tried = legal_values(request).min(allowed);
        self.observations.add_value(request, simplest_values(request.lo, request.hi, tried));
        nth_simplest(request.lo, request.hi, self.next_digit(tried).into())
    }

    fn index(&mut self, bound: usize) -> usize {
        self.next_digit(bound as u64) as usize
    }

    #[inline]
    fn uses_preferred_ranges(&self) -> bool {
        false
    }

    #[inline]
    fn allow_items(&mut self, items: u64) -> bool {
        self.is_too_large |= items > MAX_ITEMS;
        items <= MAX_ITEMS
    }
}

fn legal_values(request: &ValueRequest) -> u64 {
    u64::try_from(request.hi - request.lo + 1).unwrap_or(u64::MAX)
}

/// The interval that the `count` simplest values of `lo..=hi` form. The last of them is one end.
fn simplest_values(lo: i128, hi: i128, count: u64) -> Interval {
    let width = i128::from(count) - 1;
    let last = nth_simplest(lo, hi, width);
    if last > simplest(lo, hi) { (last - width, last) } else { (last, last + width) }
}

/// Counts 0, 1, -1, 2, -2, ... outwards from the simplest value, skipping what is out of range.
fn nth_simplest(lo: i128, hi: i128, nth: i128) -> i128 {
    let origin = simplest(lo, hi);
    let on_both_sides = (origin - lo).min(hi - origin);
    if nth <= 2 * on_both_sides {
        if nth % 2 == 1 { origin + (nth + 1) / 2 } else { origin - nth / 2 }
    } else if hi - origin > on_both_sides {
        origin + (nth - on_both_sides)
    } else {
        origin - (nth - on_both_sides)
    }
}

#[cfg(test)]
mod tests {
    use super::nth_simplest;

    #[test]
    fn values_are_counted_outwards_from_the_simplest() {
        let all = |lo, hi| (0..=hi - lo).map(|n| nth_simplest(lo, hi, n)).collect::<Vec<_>>();
        assert_eq!(all(-1, 3), [0, 1, -1, 2, 3]);
        assert_eq!(all(-3, 1), [0, 1, -1, -2, -3]);
        assert_eq!(all(5, 7), [5, 6, 7]);
        assert_eq!(all(-7, -5), [-5, -6, -7]);
    }
}
