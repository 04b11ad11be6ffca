//! Finds the option under which a wrong output would have been accepted.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::evaluation::compare::{Comparison, Pairing, SpacingRule, Tokens};
use crate::evaluation::unordered::UnorderedItem;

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
        return Some("only the spacing differs, so --compare tokens would accept it".to_owned());
    }
    if matches!(comparison.pairing, Pairing::AnyOrder(_)) {
        return None;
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
    if hash_in_any_order(expected) != hash_in_any_order(actual) {
        return None;
    }
    let by_line = Comparison { pairing: Pairing::AnyOrder(UnorderedItem::Line), ..comparison };
    let mode = if accepts(by_line) { "unordered-lines" } else { "unordered-tokens" };
    Some(format!(
        "it is the expected output in another order: if any order is right, pass --compare {mode}, \
         and if only some are, a --checker"
    ))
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
            (lines, "1 2", "1\n2", Some("--compare tokens")),
            (exact, "1 2\n", "1 2 \n", Some("--compare tokens")),
            (exact, "1 2\n", "1  3\n", None),
            (tokens, "1 2\n3 4", "3 4\n1 2", Some("--compare unordered-lines")),
            (tokens, "1 2\n3 4", "2 1\n3 4", Some("--compare unordered-tokens")),
            (tokens, "1 1 2", "1 2 2", None),
        ] {
            let advice = advice(comparison, expected.as_bytes(), actual.as_bytes());
            assert_eq!(advice.is_some(), named.is_some(), "{actual:?}: {advice:?}");
            assert!(advice.unwrap_or_default().contains(named.unwrap_or_default()), "{actual:?}");
        }
    }
}
