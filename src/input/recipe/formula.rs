//! How one field of a phase follows from an item's index `i` in that phase:
//!
//! ```text
//! base ± (offset + step * shape(i / every % period) + a random number up to noise)
//! ```
//!
//! A result outside the field's range wraps around.

use crate::input::number_theory::NotableNumber;
use crate::input::record::Site;

/// The sizes that a hash table of libstdc++ has as it grows. Keys that are multiples of its present
/// size all go in one bucket. That cannot be learned from small inputs, whose tables are smaller.
const BUCKET_COUNTS: [i128; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061,
    712697, 1447153,
];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Formula<T = Amount> {
    pub base: Base,
    pub falls: bool,
    pub offset: T,
    pub step: T,
    /// Below 2, these two have no effect.
    pub every: T,
    pub period: T,
    pub shape: IndexShape,
    pub noise: T,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Base {
    Lowest,
    Highest,
    Zero,
    /// The highest value, lowered with the scale as a count is. The number of vertices is no count
    /// unless it is the length of some list, and must still be small in a small input.
    Scaled,
    /// The largest such number in the field's range.
    Notable(NotableNumber),
    /// The last value of a field, which is in this item or the one before.
    Latest(Site),
    /// Any of its values so far.
    Earlier(Site),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum IndexShape {
    Linear,
    Square,
    /// 0 1 0 2 0 1 0 3: how often 2 divides i + 1.
    Ruler,
    /// How many ones it has in binary.
    Ones,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Amount {
    Fixed(i128),
    /// This many times the square root of the list's length.
    Roots(u8),
    EighthsOfLength(u8),
    EighthsOfRange(u8),
    /// The step that takes a list from one end of the range to the other.
    Spread,
    /// The length of the innermost list, where lists are joined.
    Row,
    /// The largest of `BUCKET_COUNTS` that is at most the list's length.
    Buckets,
    /// The same, but the range must also hold that many multiples of it.
    BucketsInRange,
}

/// What amounts are relative to.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Measures {
    pub length: u64,
    pub row: u64,
    /// The field's highest value less its lowest.
    pub range: i128,
}

impl Amount {
    pub const ZERO: Self = Amount::Fixed(0);
    pub const ONE: Self = Amount::Fixed(1);
    pub const WHOLE_RANGE: Self = Amount::EighthsOfRange(8);

    #[inline]
    fn resolve(self, measures: Measures) -> i128 {
        let length = i128::from(measures.length);
        match self {
            Amount::Fixed(amount) => amount,
            Amount::Roots(times) => i128::from(times) * i128::from(measures.length.isqrt()),
            Amount::EighthsOfLength(eighths) => length * i128::from(eighths) / 8,
            Amount::EighthsOfRange(eighths) => measures.range * i128::from(eighths) / 8,
            Amount::Spread => (measures.range / length.max(1)).max(1),
            Amount::Row => measures.row.into(),
            Amount::Buckets => buckets_up_to(length),
            Amount::BucketsInRange => buckets_up_to(length.min(measures.range.isqrt())),
        }
    }
}

fn buckets_up_to(most: i128) -> i128 {
    BUCKET_COUNTS.into_iter().take_while(|&buckets| buckets <= most).last().unwrap_or(1)
}

impl Formula {
    pub const LOWEST: Self = Self {
        base: Base::Lowest,
        falls: false,
        offset: Amount::ZERO,
        step: Amount::ZERO,
        every: Amount::ZERO,
        period: Amount::ZERO,
        shape: IndexShape::Linear,
        noise: Amount::ZERO,
    };
    pub const RANDOM: Self = Self { noise: Amount::WHOLE_RANGE, ..Self::LOWEST };

    #[inline]
    pub fn resolve(&self, measures: Measures) -> Formula<i128> {
        Formula {
            base: self.base,
            falls: self.falls,
            offset: self.offset.resolve(measures),
            step: self.step.resolve(measures),
            every: self.every.resolve(measures),
            period: self.period.resolve(measures),
            shape: self.shape,
            noise: self.noise.resolve(measures),
        }
    }
}

impl Formula<i128> {
    /// How far the value is from its base, without the noise.
    #[inline]
    pub fn distance(&self, mut index: u64) -> i128 {
        if self.every > 1 {
            index /= u64::try_from(self.every).unwrap_or(u64::MAX);
        }
        if self.period > 1 {
            index %= u64::try_from(self.period).unwrap_or(u64::MAX);
        }
        let steps = match self.shape {
            IndexShape::Linear => index,
            IndexShape::Square => index.wrapping_mul(index),
            IndexShape::Ruler => (index + 1).trailing_zeros().into(),
            IndexShape::Ones => index.count_ones().into(),
        };
        // The value wraps around its range anyway, so an overflow only makes it arbitrary.
        self.offset.wrapping_add(self.step.wrapping_mul(steps.into()))
    }
}
