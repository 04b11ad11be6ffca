//! How values are spelled as tokens.

use std::fmt::Write as _;

use super::request::Interval;

/// Turns a value into one token of the input, and back.
pub(crate) trait Notation {
    /// The value of a token, if it is well-formed.
    fn parse(&self, token: &[u8]) -> Option<i128>;

    /// Appends the token.
    fn write(&self, value: i128, out: &mut Vec<u8>);

    /// Completes "x must be ...".
    fn describe(&self, lo: i128, hi: i128) -> String;

    /// The absolute value of the number that the token shows, rounded up, if it shows one.
    #[inline]
    fn magnitude(&self, value: i128) -> Option<u128> {
        Some(value.unsigned_abs())
    }

    fn spell(&self, value: i128) -> String {
        let mut text = Vec::new();
        self.write(value, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// Appends an integer in decimal.
#[inline]
pub(crate) fn push_integer(out: &mut Vec<u8>, value: i128) {
    match (value, i64::try_from(value)) {
        (0..=9, _) => out.push(b'0' + value as u8),
        (_, Ok(small)) => out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
        _ => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

/// The value of 1 to 38 digits. Up to 19 fit in 64 bits, which is faster.
#[inline]
fn parse_digits(token: &[u8]) -> Option<i128> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| byte - b'0');
    match token.len() {
        1..=19 => {
            token.iter().try_fold(0u64, |n, &b| Some(n * 10 + u64::from(digit(b)?))).map(i128::from)
        }
        20..=38 => token.iter().try_fold(0, |n, &b| Some(n * 10 + i128::from(digit(b)?))),
        _ => None,
    }
}

/// Decimal, with no plus sign, leading zero or minus zero.
pub(crate) struct Decimal;

impl Notation for Decimal {
    #[inline]
    fn parse(&self, token: &[u8]) -> Option<i128> {
        match token {
            [digit @ b'0'..=b'9'] => Some(i128::from(digit - b'0')),
            [b'0', ..] | [b'-', b'0', ..] => None,
            [b'-', rest @ ..] => parse_digits(rest).map(|value| -value),
            _ => parse_digits(token),
        }
    }

    #[inline]
    fn write(&self, value: i128, out: &mut Vec<u8>) {
        push_integer(out, value);
    }

    fn describe(&self, lo: i128, hi: i128) -> String {
        if lo == hi { lo.to_string() } else { format!("an integer in {lo}..{hi}") }
    }
}

/// A real number, held as a multiple of `10^-digits`.
#[derive(Clone, Copy, Debug)]
pub(super) struct FixedPoint {
    pub digits: u32,
    /// Always write all the digits, trailing zeros too.
    pub padded: bool,
}

impl Notation for FixedPoint {
    fn parse(&self, token: &[u8]) -> Option<i128> {
        let unsigned = token.strip_prefix(b"-").unwrap_or(token);
        let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
        let whole = parse_digits(parts.next()?)?;
        let fraction = parts.next();
        let written = u32::try_from(fraction.map_or(0, <[u8]>::len)).ok()?;
        let missing = self.digits.checked_sub(written)?;
        if self.padded && missing > 0 {
            return None;
        }
        let fraction = fraction.map_or(Some(0), parse_digits)? * 10i128.pow(missing);
        let value = whole.checked_mul(10i128.pow(self.digits))?.checked_add(fraction)?;
        Some(if unsigned.len() < token.len() { -value } else { value })
    }

    fn write(&self, value: i128, out: &mut Vec<u8>) {
        let unit = 10i128.pow(self.digits);
        if value < 0 {
            out.push(b'-');
        }
        push_integer(out, value.abs() / unit);
        let fraction = value.abs() % unit;
        if self.digits > 0 && (fraction > 0 || self.padded) {
            // The leading 1 of `unit` keeps the fraction's leading zeros, then becomes the point.
            let point = out.len();
            push_integer(out, unit + fraction);
            out[point] = b'.';
            while !self.padded && out.last() == Some(&b'0') {
                out.pop();
            }
        }
    }

    fn describe(&self, lo: i128, hi: i128) -> String {
        let lo = self.spell(lo);
        let hi = self.spell(hi);
        let digits = self.digits;
        let how_many = if self.padded { "exactly" } else { "at most" };
        format!("a number in {lo}..{hi} with {how_many} {digits} digits after the point")
    }

    fn magnitude(&self, value: i128) -> Option<u128> {
        Some(value.unsigned_abs().div_ceil(10u128.pow(self.digits)))
    }
}

/// One of some words, held as its index.
pub(super) struct WordList<'a, S>(pub &'a [S]);

impl<S: AsRef<str>> Notation for WordList<'_, S> {
    #[inline]
    fn parse(&self, token: &[u8]) -> Option<i128> {
        let same = |word: &S| word.as_ref().bytes().eq(token.iter().copied());
        self.0.iter().position(same).map(|index| index as i128)
    }

    #[inline]
    fn write(&self, value: i128, out: &mut Vec<u8>) {
        out.extend_from_slice(self.0[value as usize].as_ref().as_bytes());
    }

    fn describe(&self, _: i128, _: i128) -> String {
        let mut text = String::from(if self.0.len() > 1 { "one of" } else { "the token" });
        for word in self.0 {
            let _ = write!(text, " {:?}", word.as_ref());
        }
        text
    }

    #[inline]
    fn magnitude(&self, _: i128) -> Option<u128> {
        None
    }
}

/// An integer from one of several ranges, held as its rank among all their values.
pub(super) struct Ranges {
    pub ranges: Vec<Interval>,
    pub step: i128,
    /// How many digits each is written with, if it has leading zeros.
    pub width: Option<usize>,
}

impl Ranges {
    fn size(&self, (lo, hi): Interval) -> i128 {
        if lo > hi { 0 } else { (hi - lo) / self.step + 1 }
    }

    pub fn len(&self) -> i128 {
        self.ranges.iter().map(|&range| self.size(range)).sum()
    }

    /// The integer that has this rank.
    pub fn value(&self, mut rank: i128) -> i128 {
        for &range in &self.ranges {
            if rank < self.size(range) {
                return range.0 + rank * self.step;
            }
            rank -= self.size(range);
        }
        0
    }

    pub fn rank(&self, value: i128) -> Option<i128> {
        let mut before = 0;
        for &(lo, hi) in &self.ranges {
            if (lo..=hi).contains(&value) && (value - lo) % self.step == 0 {
                return Some(before + (value - lo) / self.step);
            }
            before += self.size((lo, hi));
        }
        None
    }

    /// The first of the integers from `from` on, upwards if `direction` is 1 and else downwards.
    pub fn next_value(&self, from: i128, direction: i128) -> Option<i128> {
        let rounding = if direction > 0 { self.step - 1 } else { 0 };
        let nearest = |&(lo, hi): &Interval| {
            let value = lo + (from.max(lo).min(hi) - lo + rounding) / self.step * self.step;
            ((lo..=hi).contains(&value) && (value - from) * direction >= 0).then_some(value)
        };
        self.ranges.iter().filter_map(nearest).min_by_key(|value| value * direction)
    }
}

impl Notation for Ranges {
    fn parse(&self, token: &[u8]) -> Option<i128> {
        self.rank(match self.width {
            Some(width) => parse_digits(token).filter(|_| token.len() == width)?,
            None => Decimal.parse(token)?,
        })
    }

    fn write(&self, rank: i128, out: &mut Vec<u8>) {
        let value = self.value(rank);
        if let Some(width) = self.width {
            let digits = value.checked_ilog10().unwrap_or(0) as usize + 1;
            out.extend(std::iter::repeat_n(b'0', width.saturating_sub(digits)));
        }
        push_integer(out, value);
    }

    fn describe(&self, _: i128, _: i128) -> String {
        let ranges: Vec<_> = self.ranges.iter().map(|&(lo, hi)| Decimal.describe(lo, hi)).collect();
        let mut text = ranges.join(" or ");
        if self.step > 1 {
            let _ = write!(text, " in steps of {}", self.step);
        }
        if let Some(width) = self.width {
            let _ = write!(text, ", written with {width} digits");
        }
        text
    }

    fn magnitude(&self, rank: i128) -> Option<u128> {
        Some(self.value(rank).unsigned_abs())
    }
}
