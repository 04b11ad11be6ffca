//! Sorts answers into kinds, so that a search can tell a rare one from a common one: `YES` where it
//! is nearly always `NO`, a number where it is nearly always -1, or a number larger than any before.

use crate::evaluation::{Evaluation, Judgement};
use crate::input::fingerprint;

/// Only the start of a long answer is looked at.
const MAX_TOKENS: usize = 2000;
/// A token up to this long may be a keyword. A longer one is known only by its length.
const MAX_KEYWORD_BYTES: usize = 20;
/// Numbers up to this are each a kind of their own, and larger ones go by their binary length.
const MAX_DISTINCT_NUMBER: f64 = 8.0;

#[derive(Default)]
pub(crate) struct AnswerKinds {
    keywords: Vec<u64>,
}

/// Words that come after this many others are taken for data, and not for keywords.
const MAX_KEYWORDS: usize = 24;

pub(crate) struct AnswerKind {
    /// One for each kind of token in it, with about how many there are. They are sorted.
    pub features: Vec<u64>,
    /// The largest absolute value of a number in it.
    pub magnitude: f64,
}

impl AnswerKinds {
    pub fn of(&mut self, evaluation: &Evaluation) -> AnswerKind {
        // Rust code prints nothing, but a short value has its text.
        let brief = evaluation.outcome.answer.as_ref().and_then(|answer| answer.text());
        let text = brief.filter(|_| evaluation.output.is_empty()).unwrap_or(&evaluation.output);
        let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b"[](),".contains(byte);
        let mut kinds = Vec::new();
        let mut magnitude: f64 = 0.0;
        for token in text.split(is_separator).filter(|token| !token.is_empty()).take(MAX_TOKENS) {
            let number = str::from_utf8(token).ok().and_then(|token| token.parse::<f64>().ok());
            match number.filter(|number| number.is_finite()) {
                Some(number) => {
                    magnitude = magnitude.max(number.abs());
                    kinds.push(kind_of_number(number));
                }
                None => kinds.push(self.kind_of_word(token)),
            }
        }
        if let Judgement::Right(Some(measure)) = evaluation.outcome.judgement {
            magnitude = measure.value as f64;
            kinds.push(kind_of_number(magnitude));
        }
        kinds.sort_unstable();
        let with_count = |same: &[u64]| same[0] << 8 | u64::from(same.len().ilog2());
        AnswerKind { features: kinds.chunk_by(u64::eq).map(with_count).collect(), magnitude }
    }

    fn kind_of_word(&mut self, word: &[u8]) -> u64 {
        let hash = fingerprint(word);
        let is_known = self.keywords.contains(&hash);
        if !is_known && (word.len() > MAX_KEYWORD_BYTES || self.keywords.len() == MAX_KEYWORDS) {
            return fingerprint(&[b'w', word.len().ilog2() as u8]);
        }
        if !is_known {
            self.keywords.push(hash);
        }
        hash
    }
}

fn kind_of_number(number: f64) -> u64 {
    let size = number.abs();
    let class =
        if size <= MAX_DISTINCT_NUMBER { size.ceil() } else { MAX_DISTINCT_NUMBER + size.log2() };
    fingerprint(&[b'n', u8::from(number < 0.0), class as u8])
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::evaluation::Outcome;

    #[test]
    fn answers_are_alike_if_they_have_the_same_words_signs_and_magnitudes() {
        let mut kinds = AnswerKinds::default();
        let mut features = |output: &str| {
            let passed = Evaluation::of_call(Outcome::pass(), Duration::ZERO);
            kinds.of(&Evaluation { output: output.into(), ..passed }).features
        };
        assert_eq!(features("YES 1100\n"), features("YES\n1900"));
        let different = ["YES", "NO", "0", "1", "-1", "1100", "5000", "NO NO", ""].map(features);
        for (at, one) in different.iter().enumerate() {
            assert!(!different[..at].contains(one), "{at}");
        }
    }
}
