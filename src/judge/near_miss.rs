//! Finds the option under which a wrong output would have been accepted.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::evaluation::compare::{Comparison, SpacingRule, Tokens};

/// From the one that most statements give, up to that of an answer with two decimals.
const TOLERANCES: [f64; 5] = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2];

/// Advice for an output that `comparison` rejects. An option is only named if the whole output
/// passes with it.
pub(super) fn advice(comparison: Comparison, expected: &[u8], actual: &[u8]) -> Option<String> {
    let accepts = |other: Comparison| other.accepts(expected, actual);
    if accepts(Comparison { ignore_case: true, ..comparison }) {
        return Some("--ignore-case would accept it".to_owned());
    }
    if accepts(Comparison { spacing: SpacingRule::Ignored, ..comparison }) {
        let flag = if comparison.spacing == SpacingRule::Exact { "--exact" } else { "--lines" };
        return Some(format!("it would be accepted without {flag}"));
    }
    // A tolerance that is set already comes from the statement.
    if !comparison.has_tolerance() && differs_only_in_decimals(expected, actual) {
        for tolerance in TOLERANCES {
            let both = Some(tolerance);
            let lenient =
                Comparison { absolute_tolerance: both, relative_tolerance: both, ..comparison };
            if accepts(lenient) {
                return Some(format!("--tolerance {tolerance:e} would accept it"));
            }
        }
    }
    let advice = "it is the expected output in another order; if several answers are right, \
                  judge them with --checker";
    (hash_in_any_order(expected) == hash_in_any_order(actual)).then(|| advice.to_owned())
}

/// Two large integers can be relatively close, but that is no rounding error.
fn differs_only_in_decimals(expected: &[u8], actual: &[u8]) -> bool {
    let is_decimal = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    let mut pairs = Tokens::new(expected).zip(Tokens::new(actual));
    pairs.all(|(wanted, found)| wanted == found || is_decimal(wanted) || is_decimal(found))
}

/// Shrinking asks this of many large outputs, which sorting would make slow.
fn hash_in_any_order(text: &[u8]) -> u64 {
    let hasher = FixedState::default();
    Tokens::new(text).map(|token| hasher.hash_one(token)).fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_option_that_would_do_is_named() {
        let tokens = Comparison::default();
        let lines = Comparison { spacing: SpacingRule::Lines, ..tokens };
        let exact = Comparison { spacing: SpacingRule::Exact, ..tokens };
        for (comparison, expected, actual, named) in [
            (tokens, "YES 1", "yes 1", Some("--ignore-case")),
            (tokens, "YES 1", "yes 2", None),
            (tokens, "0.3333333 2", "0.33333333 2.0", Some("--tolerance 1e-6")),
            (tokens, "0.3333333 0.6666667", "0.333333 0.667", Some("--tolerance 1e-3")),
            (tokens, "0.5", "0.6", None),
            (tokens, "10000000", "10000001", None),
            (lines, "1 2", "1\n2", Some("without --lines")),
            (exact, "1 2\n", "1 2 \n", Some("without --exact")),
            (exact, "1 2\n", "1  3\n", None),
            (tokens, "1 2\n3 4", "3 4\n1 2", Some("--checker")),
            (tokens, "1 1 2", "1 2 2", None),
        ] {
            let advice = advice(comparison, expected.as_bytes(), actual.as_bytes());
            assert_eq!(advice.is_some(), named.is_some(), "{actual:?}: {advice:?}");
            assert!(advice.unwrap_or_default().contains(named.unwrap_or_default()), "{actual:?}");
        }
    }
}
