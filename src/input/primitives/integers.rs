//! Integers of every type.
//!
//! A record's values are added and multiplied as `i128`, so they must be far narrower than that.
//! An integer whose range needs more than 64 bits is therefore recorded in [`WideParts`].

use std::ops::RangeInclusive;

use crate::input::notation::Decimal;
use crate::input::record::Role;
use crate::input::request::{INTEGERS, Interval, ValueRequest};
use crate::input::{Invalid, Source};
use sealed::Wide;

/// One wide integer in this many is drawn next to a power of two.
const POWER_ODDS: usize = 4;

/// The integer types.
pub trait Integer: sealed::Widen {}

mod sealed {
    /// A value of either 128-bit type.
    #[derive(Clone, Copy)]
    pub struct Wide {
        pub is_negative: bool,
        pub magnitude: u128,
    }

    pub trait Widen: Copy {
        /// A `u128` that is too large gives `i128::MAX`.
        fn widen(self) -> i128;
        fn narrow(wide: i128) -> Self;
        fn to_wide(self) -> Wide;
        fn from_wide(wide: Wide) -> Self;
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {}
        impl sealed::Widen for $type {
            #[inline]
            fn widen(self) -> i128 {
                i128::try_from(self).unwrap_or(i128::MAX)
            }
            #[inline]
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
            fn to_wide(self) -> Wide {
                let magnitude = u128::try_from(self).unwrap_or(self.widen().unsigned_abs());
                Wide { is_negative: self.widen() < 0, magnitude }
            }
            fn from_wide(Wide { is_negative, magnitude }: Wide) -> Self {
                (if is_negative { magnitude.wrapping_neg() } else { magnitude }) as Self
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// The bounds of `range`, unless one needs more than 64 bits.
#[inline]
pub(super) fn narrow_bounds<T: Integer>(range: &RangeInclusive<T>) -> Option<Interval> {
    let narrow = INTEGERS.0..=INTEGERS.1;
    let lo = range.start().widen();
    let hi = range.end().widen();
    (narrow.contains(&lo) && narrow.contains(&hi)).then_some((lo, hi))
}

impl Source<'_> {
    /// An integer. It shrinks towards zero.
    #[inline]
    pub fn int<T: Integer>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T, Invalid> {
        let Some((lo, hi)) = narrow_bounds(&range) else {
            let lo = WideParts::of(range.start().to_wide());
            let hi = WideParts::of(range.end().to_wide());
            return self.wide_int(name, lo, hi).map(|parts| T::from_wide(parts.value()));
        };
        self.value(&ValueRequest::new(name, Role::Number, lo, hi), &Decimal).map(T::narrow)
    }

    fn wide_int(&mut self, name: &str, lo: WideParts, hi: WideParts) -> Result<WideParts, Invalid> {
        if lo > hi {
            return Err(self.invalid(format!("{name} has no legal value: its range is {lo}..{hi}")));
        }
        let known = match self.reader().map(|reader| reader.token().to_vec()) {
            Some(token) => match WideParts::parse(&token).filter(|it| (lo..=hi).contains(it)) {
                Some(parts) => Some(parts),
                None => {
                    return Err(self.unexpected(
                        name,
                        &format!("an integer in {lo}..{hi}"),
                        &token,
                    ));
                }
            },
            None => self.draw_power_of_two(name).map(|parts| parts.clamp(lo, hi)),
        };
        let request = ValueRequest::new(name, Role::Number, lo.high, hi.high);
        let high_request = ValueRequest { is_encoded: true, ..request };
        let high = known.map_or_else(|| self.decide(&high_request), |parts| parts.high);
        let (least, most) = WideParts::range_of_low(high);
        let least = if high == lo.high { lo.low } else { least };
        let most = if high == hi.high { hi.low } else { most };
        let request = ValueRequest::new(name, Role::Number, least, most).for_part(1);
        let low_request = ValueRequest { is_encoded: true, ..request };
        let low = known.map_or_else(|| self.decide(&low_request), |parts| parts.low);

        let parts = WideParts { high, low };
        self.record_value(&high_request, high);
        self.record_value(&low_request, low);
        self.extent.add_number(u64::try_from(parts.value().magnitude).unwrap_or(u64::MAX));
        if let Some(out) = self.begin_token() {
            out.extend_from_slice(parts.to_string().as_bytes());
        }
        Ok(parts)
    }

    /// Now and then, a number next to a power of two beyond 64 bits. A provider favours powers of
    /// two by itself, but cannot see these through [`WideParts`].
    fn draw_power_of_two(&mut self, name: &str) -> Option<WideParts> {
        if !self.is_sampling() || self.decide_shape(name, POWER_ODDS) != 1 {
            return None;
        }
        let any_power = 1u128 << (u64::BITS as usize + self.draw_below(64));
        // Half are at the ends of `u64` and `i128`, where conversions overflow.
        let power = [1 << 64, 1 << 127, any_power, any_power][self.draw_below(4)];
        let magnitude = [power - 1, power, power + 1][self.draw_below(3)];
        Some(WideParts::of(Wide { is_negative: self.draw_below(2) == 1, magnitude }))
    }
}

/// An integer split as a float is. Both parts have its sign, and they are ordered as it is.
///
/// Up to 64 bits, `high` is the integer itself and `low` is zero, so that small values are drawn
/// and shrunk as any others are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WideParts {
    /// Its leading 64 bits, plus 2^63 for each bit that follows them.
    high: i128,
    /// The bits that follow.
    low: i128,
}

impl WideParts {
    fn of(Wide { is_negative, magnitude }: Wide) -> Self {
        let low_bits = 64u32.saturating_sub(magnitude.leading_zeros());
        let high = (i128::from(low_bits) << 63) + (magnitude >> low_bits) as i128;
        let low = (magnitude % (1 << low_bits)) as i128;
        if is_negative { Self { high: -high, low: -low } } else { Self { high, low } }
    }

    fn low_bits(high: i128) -> u32 {
        ((high.unsigned_abs() >> 63) as u32).saturating_sub(1)
    }

    fn range_of_low(high: i128) -> Interval {
        let most = (1 << Self::low_bits(high)) - 1;
        if high < 0 { (-most, 0) } else { (0, most) }
    }

    fn value(self) -> Wide {
        let low_bits = Self::low_bits(self.high);
        let leading = self.high.unsigned_abs() - (u128::from(low_bits) << 63);
        let magnitude = (leading << low_bits) + self.low.unsigned_abs();
        Wide { is_negative: self.high < 0, magnitude }
    }

    /// Takes only the spelling that is written, as [`Decimal`] does.
    fn parse(token: &[u8]) -> Option<Self> {
        let token = str::from_utf8(token).ok()?;
        let magnitude = token.trim_start_matches('-').parse().ok()?;
        let parts = Self::of(Wide { is_negative: token.starts_with('-'), magnitude });
        (parts.to_string() == token).then_some(parts)
    }
}

impl std::fmt::Display for WideParts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Wide { is_negative, magnitude } = self.value();
        write!(f, "{}{magnitude}", if is_negative { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::sealed::Widen;
    use super::*;

    #[test]
    fn parts_keep_the_value_and_the_order() {
        let near_powers = (0..127).flat_map(|bits| [-1, 0, 1].map(|step| (1i128 << bits) + step));
        let mut values: Vec<_> = near_powers.flat_map(|value| [value, -value]).collect();
        values.extend([i128::MIN, i128::MAX]);
        values.sort_unstable();
        values.dedup();
        let parts: Vec<_> = values.iter().map(|value| WideParts::of(value.to_wide())).collect();
        assert!(parts.is_sorted_by(|a, b| a < b));
        assert!(parts.iter().map(|parts| i128::from_wide(parts.value())).eq(values));
        assert_eq!(WideParts::of(u128::MAX.to_wide()).to_string(), u128::MAX.to_string());
    }
}
