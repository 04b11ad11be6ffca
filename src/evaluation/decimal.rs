//! Decimal numbers of any length, for comparing them under a tolerance without rounding.

/// Worth `digits` times ten to the power of `exponent`.
#[derive(Clone)]
pub(super) struct LongDecimal {
    is_negative: bool,
    /// The least significant comes first.
    digits: Vec<u8>,
    exponent: i64,
}

impl LongDecimal {
    /// A number as programs print it. Infinities and NaN are not numbers that anything is near.
    pub fn parse(token: &[u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digit_of = |byte: u8| byte.is_ascii_digit().then(|| byte - b'0');
        let digits = whole.bytes().chain(fraction.bytes()).rev().map(digit_of);
        let digits = digits.collect::<Option<Vec<_>>>().filter(|digits| !digits.is_empty())?;
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        Some(Self { is_negative: text.starts_with('-'), digits, exponent })
    }

    /// The shortest decimal that rounds to `tolerance`, which is what the user typed.
    pub fn of_tolerance(tolerance: f64) -> Option<Self> {
        Self::parse(format!("{tolerance:e}").as_bytes())
    }

    /// The product, without its sign. `share` has at most the 17 digits of a double.
    pub fn magnitude_times(&self, share: &LongDecimal) -> Self {
        let factor = share.digits.iter().rev().fold(0, |sum, &digit| sum * 10 + u64::from(digit));
        let mut digits = Vec::with_capacity(self.digits.len() + share.digits.len());
        let mut carry = 0;
        for &digit in &self.digits {
            carry += u64::from(digit) * factor;
            digits.push((carry % 10) as u8);
            carry /= 10;
        }
        while carry > 0 {
            digits.push((carry % 10) as u8);
            carry /= 10;
        }
        Self { is_negative: false, digits, exponent: self.exponent + share.exponent }
    }

    pub fn is_within(&self, distance: &LongDecimal, other: &LongDecimal) -> bool {
        !self.exceeds_sum(other, distance) && !other.exceeds_sum(self, distance)
    }

    /// Whether `self > a + b`. It adds up `self - a - b` from the highest place down, and never
    /// writes out the zeros between numbers as far apart as 1e999999999 and 1.
    fn exceeds_sum(&self, a: &LongDecimal, b: &LongDecimal) -> bool {
        // What each of the three has in lower places is less than one unit of the current place.
        const DECISIVE: i64 = 3;
        let next_below = |place| [self, a, b].iter().filter_map(|it| it.place_below(place)).max();
        let mut sum = 0_i64;
        let mut place = i64::MAX;
        while let Some(next) = next_below(place) {
            place = if sum == 0 { next } else { place - 1 };
            sum = sum * 10 + self.digit_at(place) - a.digit_at(place) - b.digit_at(place);
            if sum.abs() >= DECISIVE {
                break;
            }
        }
        sum > 0
    }

    /// The highest power of ten below `place` for which it has a digit.
    fn place_below(&self, place: i64) -> Option<i64> {
        let end = self.exponent + self.digits.len() as i64;
        (place > self.exponent).then(|| place.min(end) - 1)
    }

    /// With the number's sign.
    fn digit_at(&self, place: i64) -> i64 {
        let index = usize::try_from(place - self.exponent).ok();
        let digit = index.and_then(|index| self.digits.get(index)).map_or(0, |&it| i64::from(it));
        if self.is_negative { -digit } else { digit }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(text: &str) -> LongDecimal {
        LongDecimal::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn distances_agree_with_integer_arithmetic() {
        let values = [-1000, -101, -100, -99, -10, -9, -1, 0, 1, 2, 9, 10, 11, 99, 100, 999_i64];
        for a in values {
            for b in values {
                for distance in [0, 1, 2, 10, 99, 100, 1100] {
                    let first = decimal(&format!("{a}e-2"));
                    let second = decimal(&format!("{:.3}", b as f64 / 100.0));
                    let allowed = LongDecimal::of_tolerance(distance as f64 / 100.0).unwrap();
                    let is_within = (a - b).abs() <= distance;
                    assert_eq!(first.is_within(&allowed, &second), is_within, "{a} {b} {distance}");
                }
            }
        }
    }

    #[test]
    fn only_numbers_parse() {
        for text in ["", "-", ".", "e5", "1e", "1.2.3", "--1", "0x10", "inf", "1e99999999999"] {
            assert!(LongDecimal::parse(text.as_bytes()).is_none(), "{text}");
        }
        assert!(decimal("+.5").is_within(&decimal("0"), &decimal("5.E-1")));
    }
}
