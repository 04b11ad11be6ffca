//! What a string must be like by itself: its length, its pattern, or the range of the integer that it
//! spells.

use super::in_steps;
use crate::input::compound::Alphabet;
use crate::input::request::ValueRequest;
use crate::input::spec::pattern::TokenPattern;
use crate::text::quoted;

/// How far from a proposed length one is looked for that a pattern has. Not critical.
const MAX_LENGTHS_TRIED: usize = 20_000;

pub(super) struct StringShape<'p> {
    pub length: ValueRequest<'p>,
    pub step: i128,
    pub alphabet: &'p Alphabet,
    pub pattern: Option<&'p TokenPattern>,
    /// For an integer: the digits of the least magnitude and of the greatest.
    pub magnitudes: Option<[Vec<u32>; 2]>,
    /// What comes before the letters.
    pub sign: &'static str,
}

impl StringShape<'_> {
    fn has_length(&self, length: usize) -> bool {
        (self.length.lo..=self.length.hi).contains(&(length as i128))
            && in_steps(length, self.length.lo as usize, self.step) == length
            && self.pattern.is_none_or(|pattern| pattern.has_length(length))
    }

    /// The nearest possible length below, or else above.
    pub fn fit_length(&self, proposed: usize) -> usize {
        let start = in_steps(proposed, self.length.lo as usize, self.step);
        let step = usize::try_from(self.step).unwrap_or(usize::MAX);
        let below = (self.length.lo as usize..=start).rev().step_by(step).take(MAX_LENGTHS_TRIED);
        let above = (start..=usize::try_from(self.length.hi).unwrap_or(usize::MAX))
            .step_by(step)
            .take(MAX_LENGTHS_TRIED);
        below.chain(above).find(|&length| self.has_length(length)).unwrap_or(proposed)
    }

    /// Changes as few letters as it easily can. Returns false if no string of this length will do.
    pub fn fit(&self, string: &mut [u32]) -> bool {
        if !self.has_length(string.len()) {
            return false;
        }
        if let Some(pattern) = self.pattern {
            pattern.fit(string);
        }
        let keeps_rule = self.alphabet.fit(string);
        if let Some([least, greatest]) = &self.magnitudes {
            fit_digits(string, least, greatest);
        }
        keeps_rule
    }

    pub fn is_fit(&self, string: &[u32]) -> bool {
        let mut fitted = string.to_vec();
        self.fit(&mut fitted) && fitted == string
    }

    /// The message for a string that is not.
    pub fn fault(&self, string: &[u32]) -> String {
        let ValueRequest { name, lo, hi, .. } = self.length;
        let found = quoted((self.sign.to_owned() + &self.alphabet.spell(string)).as_bytes());
        let mut ruled = string.to_vec();
        match self.pattern {
            Some(pattern) if !pattern.is_match(string) => {
                format!("{name} must match /{}/, not {found}", pattern.written)
            }
            _ if !self.alphabet.fit(&mut ruled) || ruled != string => {
                self.alphabet.rule.describe(name)
            }
            _ if self.magnitudes.is_some() => format!("{name} is out of its range: {found}"),
            _ => {
                let step = self.step;
                format!(
                    "{name} must have length {lo}..{hi} in steps of {step}, not {}",
                    string.len()
                )
            }
        }
    }
}

/// Keeps a number within its bounds, whose lengths are at most and at least its own.
fn fit_digits(digits: &mut [u32], least: &[u32], greatest: &[u32]) {
    // Whether the digits so far are those of each bound.
    let mut is_at_least = digits.len() == least.len();
    let mut is_at_greatest = digits.len() == greatest.len();
    for (at, digit) in digits.iter_mut().enumerate() {
        if is_at_least {
            *digit = least[at].max(*digit);
        }
        if is_at_greatest {
            *digit = greatest[at].min(*digit);
        }
        is_at_least = is_at_least && *digit == least[at];
        is_at_greatest = is_at_greatest && *digit == greatest[at];
    }
}
