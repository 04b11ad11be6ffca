//! Floating-point numbers.
//!
//! A float is recorded as two values: the simplest [`FloatForm`] that holds it, and its number in that
//! form. So shrinking first tries whole numbers, then short decimals, and only then lowers its bits.

use std::ops::{Bound, RangeBounds};

use crate::input::drivers::Driver;
use crate::input::record::{Role, simplest};
use crate::input::request::{Interval, ValueRequest};
use crate::input::{Invalid, Source};

/// `f32` and `f64`.
pub trait Float: sealed::Ranked {}

mod sealed {
    pub trait Ranked: Copy + std::fmt::Debug + std::str::FromStr + Into<f64> {
        /// All whole numbers up to this one are exact.
        const MAX_EXACT: i128;
        /// Values that arithmetic treats specially. Replay tokens depend on this list.
        const AWKWARD: [Self; 14];
        fn nearest(value: f64) -> Self;
        /// Its place among all values but NaN. 0.0 has 0, and -0.0 has -1.
        fn rank(self) -> i128;
        fn of_rank(rank: i128) -> Self;
    }
}

macro_rules! floats {
    ($($type:ident)*) => {$(
        impl Float for $type {}
        impl sealed::Ranked for $type {
            const MAX_EXACT: i128 = 1 << $type::MANTISSA_DIGITS;
            const AWKWARD: [Self; 14] = [
                $type::NAN,
                $type::INFINITY,
                $type::NEG_INFINITY,
                -0.0,
                $type::MAX,
                $type::MIN,
                $type::MIN_POSITIVE,
                $type::from_bits(1),
                -$type::from_bits(1),
                $type::EPSILON,
                1.0 + $type::EPSILON,
                (0.5 as $type).next_down(),
                0.5,
                Self::MAX_EXACT as $type,
            ];
            fn nearest(value: f64) -> Self {
                value as Self
            }
            fn rank(self) -> i128 {
                let bits = i128::from(self.abs().to_bits());
                if self.is_sign_negative() { -bits - 1 } else { bits }
            }
            fn of_rank(rank: i128) -> Self {
                if rank < 0 { -Self::from_bits((-rank - 1) as _) } else { Self::from_bits(rank as _) }
            }
        }
    )*};
}
floats!(f32 f64);

/// From the simplest to the least simple.
#[derive(Clone, Copy, PartialEq)]
enum FloatForm {
    Whole,
    Thousandths,
    Rank,
    NotANumber,
}

const FORMS: [FloatForm; 4] =
    [FloatForm::Whole, FloatForm::Thousandths, FloatForm::Rank, FloatForm::NotANumber];

/// The ways to draw a float. Replay tokens depend on this list.
#[derive(Clone, Copy)]
enum FloatDraw {
    Whole,
    Thousandths,
    /// Evenly over the range, or over [`EVERYDAY_WIDTH`] of it if it has no end.
    Uniform,
    /// An awkward value, or a bound.
    Awkward,
    /// Every exponent is equally likely.
    AnyBits,
}

const DRAWS: [FloatDraw; 5] = [
    FloatDraw::Whole,
    FloatDraw::Thousandths,
    FloatDraw::Uniform,
    FloatDraw::Awkward,
    FloatDraw::AnyBits,
];
const EVERYDAY_WIDTH: f64 = 200.0;

impl FloatForm {
    /// How many of its numbers make 1, if they are evenly spaced.
    fn per_unit(self) -> Option<f64> {
        match self {
            FloatForm::Whole => Some(1.0),
            FloatForm::Thousandths => Some(1000.0),
            FloatForm::Rank | FloatForm::NotANumber => None,
        }
    }

    fn value<T: Float>(self, number: i128) -> T {
        match self.per_unit() {
            Some(per_unit) => T::nearest(number as f64 / per_unit),
            None if self == FloatForm::Rank => T::of_rank(number),
            None => T::nearest(f64::NAN),
        }
    }

    /// The number of `value`, if this form holds it. If not, the next one away from zero, where a
    /// failure that needs a value that large still shows.
    fn number<T: Float>(self, value: T) -> i128 {
        let wide: f64 = value.into();
        let Some(per_unit) = self.per_unit() else {
            return if self == FloatForm::Rank && !wide.is_nan() { value.rank() } else { 0 };
        };
        let nearest =
            (wide * per_unit).round().clamp(-T::MAX_EXACT as f64, T::MAX_EXACT as f64) as i128;
        let is_nearer_zero = self.value::<T>(nearest).into().abs() < wide.abs();
        let step = if is_nearer_zero { wide.signum() as i128 } else { 0 };
        (nearest + step).clamp(-T::MAX_EXACT, T::MAX_EXACT)
    }

    fn simplest_of<T: Float>(value: T) -> FloatForm {
        let holds = |form: &FloatForm| form.value::<T>(form.number(value)).rank() == value.rank();
        FORMS.into_iter().find(holds).unwrap_or(FloatForm::NotANumber)
    }
}

/// The values that a float may have.
#[derive(Clone, Copy)]
struct FloatRange<T> {
    least: T,
    most: T,
    has_nan: bool,
}

impl<T: Float> FloatRange<T> {
    /// `None` if it is empty, or if a bound is NaN.
    fn of(range: &impl RangeBounds<T>) -> Option<Self> {
        let infinity = T::nearest(f64::INFINITY).rank();
        let rank = |&bound: &T| (!bound.into().is_nan()).then(|| bound.rank());
        // The two zeros are equal, so a range that leaves one out leaves out both.
        let least = match range.start_bound() {
            Bound::Included(bound) => rank(bound)?,
            Bound::Excluded(&bound) if bound.into() == 0.0 => 1,
            Bound::Excluded(bound) => rank(bound)? + 1,
            Bound::Unbounded => -infinity - 1,
        };
        let most = match range.end_bound() {
            Bound::Included(bound) => rank(bound)?,
            Bound::Excluded(&bound) if bound.into() == 0.0 => -2,
            Bound::Excluded(bound) => rank(bound)? - 1,
            Bound::Unbounded => infinity,
        };
        let has_nan = matches!(
            (range.start_bound(), range.end_bound()),
            (Bound::Unbounded, Bound::Unbounded)
        );
        (least <= most).then(|| Self { least: T::of_rank(least), most: T::of_rank(most), has_nan })
    }

    fn contains(self, value: T) -> bool {
        if value.into().is_nan() {
            return self.has_nan;
        }
        (self.least.rank()..=self.most.rank()).contains(&value.rank())
    }

    fn clamp(self, value: T) -> T {
        if self.contains(value) {
            return value;
        }
        T::of_rank(value.rank().clamp(self.least.rank(), self.most.rank()))
    }

    /// The numbers of a form that cover the range. Those at the ends may lie just outside it.
    fn numbers(self, form: FloatForm) -> Interval {
        (form.number(self.least), form.number(self.most))
    }
}

/// The requests for the two recorded values of one float.
struct FloatRequests<'n, T> {
    name: &'n str,
    range: FloatRange<T>,
}

impl<'n, T: Float> FloatRequests<'n, T> {
    fn form(&self) -> ValueRequest<'n> {
        let last = if self.range.has_nan { FloatForm::NotANumber } else { FloatForm::Rank };
        ValueRequest::new(self.name, Role::Choice, 0, last as i128)
    }

    /// Each form has a site of its own, as their numbers have nothing in common.
    fn number(&self, form: FloatForm) -> ValueRequest<'n> {
        let (lo, hi) = self.range.numbers(form);
        let request = ValueRequest::new(self.name, Role::Number, lo, hi).for_part(1 + form as u32);
        ValueRequest { is_encoded: true, ..request }
    }
}

impl Source<'_> {
    /// A float. It shrinks towards whole numbers near zero.
    ///
    /// A range without an end has the infinity there, and `..` also has NaN, in one form. Cases often hold these,
    /// the bounds, `-0.0`, subnormals and the largest finite values, as far as the range has them.
    pub fn float<T: Float>(
        &mut self,
        name: &str,
        range: impl RangeBounds<T>,
    ) -> Result<T, Invalid> {
        let Some(range) = FloatRange::of(&range) else {
            return Err(self.invalid(format!("{name} has no legal value: its range is empty")));
        };
        let requests = FloatRequests { name, range };
        let value = match self.driver {
            Driver::Text(_) => self.read_float(name, range)?,
            Driver::Repair(_) => range.clamp(self.recorded_float(&requests)),
            Driver::Generate(_) => range.clamp(self.draw_float(&requests)),
        };
        // NaN has many bit patterns, but only one spelling.
        let is_nan = value.into().is_nan();
        let value = if is_nan { T::nearest(f64::NAN) } else { value };
        if self.record.is_some() {
            let form = FloatForm::simplest_of(value);
            self.record_value(&requests.form(), form as i128);
            self.record_value(&requests.number(form), form.number(value));
        }
        self.extent.add_number(if is_nan { u64::MAX } else { value.into().abs().ceil() as u64 });
        if let Some(out) = self.begin_token() {
            out.extend_from_slice(format!("{value:?}").as_bytes());
        }
        Ok(value)
    }

    fn read_float<T: Float>(&mut self, name: &str, range: FloatRange<T>) -> Result<T, Invalid> {
        let token = self.reader().map(|reader| reader.token().to_vec()).unwrap_or_default();
        match String::from_utf8_lossy(&token).parse() {
            Ok(value) if range.contains(value) => Ok(value),
            _ => {
                let wanted = format!("a number in {:?}..={:?}", range.least, range.most);
                Err(self.unexpected(name, &wanted, &token))
            }
        }
    }

    /// If an edit has changed the form, the value stays as near to what it was as that form allows.
    fn recorded_float<T: Float>(&mut self, requests: &FloatRequests<'_, T>) -> T {
        let form = FORMS[self.decide(&requests.form()) as usize];
        let request = requests.number(form);
        let cell = match &mut self.driver {
            Driver::Repair(replay) => replay.cell(request.hi),
            _ => None,
        };
        let Some(cell) = cell else { return form.value(simplest(request.lo, request.hi)) };
        let old_form = FORMS.into_iter().find(|&old| requests.number(old).site == cell.site);
        let old_form = old_form.unwrap_or(form);
        let (lo, hi) = requests.range.numbers(old_form);
        let old_value: T = old_form.value(cell.value.clamp(lo, hi));
        form.value(form.number(old_value))
    }

    fn draw_float<T: Float>(&mut self, requests: &FloatRequests<'_, T>) -> T {
        let FloatRequests { name, range } = *requests;
        let draw = DRAWS[self.decide_shape(name, DRAWS.len())];
        // A number would be kept near zero in most cases, which a letter is not.
        let part = (FORMS.len() + 1) as u32 + draw as u32;
        let anywhere = |(lo, hi)| ValueRequest::new(name, Role::Letter, lo, hi).for_part(part);
        match draw {
            FloatDraw::Whole => {
                FloatForm::Whole.value(self.decide(&requests.number(FloatForm::Whole)))
            }
            FloatDraw::Thousandths => {
                FloatForm::Thousandths.value(self.decide(&requests.number(FloatForm::Thousandths)))
            }
            FloatDraw::Uniform => {
                let share = self.decide(&anywhere((0, T::MAX_EXACT))) as f64 / T::MAX_EXACT as f64;
                let (least, most) = finite_part(range.least.into(), range.most.into());
                T::nearest(least * (1.0 - share) + most * share)
            }
            FloatDraw::Awkward => {
                let all = T::AWKWARD.into_iter().chain([range.least, range.most]);
                let legal: Vec<_> = all.filter(|&value| range.contains(value)).collect();
                legal[self.decide(&anywhere((0, legal.len() as i128 - 1))) as usize]
            }
            FloatDraw::AnyBits => {
                T::of_rank(self.decide(&anywhere(range.numbers(FloatForm::Rank))))
            }
        }
    }
}

fn finite_part(least: f64, most: f64) -> (f64, f64) {
    match (least.is_finite(), most.is_finite()) {
        (true, true) => (least, most),
        (true, false) => (least, least + EVERYDAY_WIDTH),
        (false, true) => (most - EVERYDAY_WIDTH, most),
        (false, false) => (-EVERYDAY_WIDTH / 2.0, EVERYDAY_WIDTH / 2.0),
    }
}
