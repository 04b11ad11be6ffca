//! Compares an output with the expected one.

use super::failure::Failure;
use crate::text::quoted;

/// Numbers this close get a hint that a tolerance may be missing.
const USUAL_TOLERANCE: f64 = 1e-6;
/// A tolerance is widened by this factor, or rounding would put 0.3 and 0.4 more than 0.1 apart.
const ROUNDING_SLACK: f64 = 1.0 + 1e-9;
/// How many bytes of wrong spacing a message shows.
const SHOWN_SPACING: usize = 20;

/// By default: token by token, with letter case counting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    /// The space between tokens must match too. CRLF still counts as a newline.
    pub exact: bool,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Agree with Kattis's default validator: a CR counts as spacing, and numbers are compared as
    /// doubles, with no care for rounding.
    pub as_kattis: bool,
}

/// Unlike [`u8::is_ascii_whitespace`], with the vertical tab, as in C.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Splits text into tokens, keeping track of where they are.
#[derive(Clone)]
pub(crate) struct Tokens<'t> {
    text: &'t [u8],
    /// Where the last token starts and ends.
    start: usize,
    end: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, start: 0, end: 0 }
    }

    /// The space before the next token, and that token; it is empty at the end.
    #[inline]
    fn advance(&mut self) -> (&'t [u8], &'t [u8]) {
        let spacing_start = self.end;
        let rest = &self.text[spacing_start..];
        self.start = spacing_start + rest.iter().take_while(|&&byte| is_space(byte)).count();
        let rest = &self.text[self.start..];
        self.end = self.start + rest.iter().take_while(|&&byte| !is_space(byte)).count();
        (&self.text[spacing_start..self.start], &self.text[self.start..self.end])
    }

    fn current(&self) -> &'t [u8] {
        &self.text[self.start..self.end]
    }

    /// The line of the last token, and its place on that line.
    fn place(&self) -> String {
        let before = &self.text[..self.start];
        let lines = before.split(|&byte| byte == b'\n');
        let on_line = lines.clone().next_back().map_or(0, |line| Tokens::new(line).count());
        format!("line {}, token {}", lines.count(), on_line + 1)
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = &'t [u8];

    #[inline]
    fn next(&mut self) -> Option<&'t [u8]> {
        Some(self.advance().1).filter(|token| !token.is_empty())
    }
}

/// A decimal as programs print it. Infinities and NaN are not numbers that anything is near.
fn finite(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

impl Comparison {
    /// The first difference that counts, if there is one.
    pub fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Option<Failure> {
        if expected == actual {
            return None;
        }
        let mut expected_tokens = Tokens::new(expected);
        let mut actual_tokens = Tokens::new(actual);
        let message = loop {
            let (wanted_spacing, wanted) = expected_tokens.advance();
            let (found_spacing, found) = actual_tokens.advance();
            if !self.tokens_match(wanted, found) {
                break self.describe_tokens(&expected_tokens, &actual_tokens);
            }
            if self.exact && !self.spacing_matches(wanted_spacing, found_spacing) {
                break describe_spacing(wanted_spacing, found_spacing, &actual_tokens);
            }
            if wanted.is_empty() {
                return None;
            }
        };
        Some(Failure {
            expected: Some(expected.to_vec()),
            actual: Some(actual.to_vec()),
            difference: Some((expected_tokens.start, actual_tokens.start)),
            ..Failure::wrong_answer(message)
        })
    }

    fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    fn spacing_matches(&self, expected: &[u8], actual: &[u8]) -> bool {
        let counts = |&&byte: &&u8| self.as_kattis || byte != b'\r';
        expected.iter().filter(counts).eq(actual.iter().filter(counts))
    }

    fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
            || (self.has_tolerance() && self.is_within_tolerance(expected, actual))
    }

    fn is_within_tolerance(&self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(wanted), Some(found)) = (finite(expected), finite(actual)) else {
            return false;
        };
        let absolute = self.absolute_tolerance.unwrap_or(0.0);
        let relative = self.relative_tolerance.unwrap_or(0.0) * wanted.abs();
        let allowed = absolute.max(relative);
        if self.as_kattis {
            return (wanted - found).abs() <= allowed;
        }
        // Long integers that differ can round to the same double.
        let distance = match (integer(expected), integer(actual)) {
            (Some(wanted), Some(found)) => wanted.abs_diff(found) as f64,
            _ => (wanted - found).abs(),
        };
        distance <= allowed * ROUNDING_SLACK
    }

    /// Says how the last tokens of the two differ.
    fn describe_tokens(&self, expected: &Tokens, actual: &Tokens) -> String {
        let wanted = quoted(expected.current());
        let found = quoted(actual.current());
        if actual.text.trim_ascii().is_empty() {
            format!("expected {wanted}, but the output is empty")
        } else if actual.current().is_empty() {
            format!("{}: expected {wanted}, but the output ends", expected.place())
        } else if expected.current().is_empty() {
            format!("{}: expected the end of the output, got {found}", actual.place())
        } else {
            let hint = self.hint(expected.current(), actual.current());
            format!("{}: expected {wanted}, got {found}{hint}", actual.place())
        }
    }

    fn hint(&self, expected: &[u8], actual: &[u8]) -> &'static str {
        let usual = Some(USUAL_TOLERANCE);
        let lenient = Comparison { absolute_tolerance: usual, relative_tolerance: usual, ..*self };
        let is_close = expected.contains(&b'.') && lenient.tokens_match(expected, actual);
        if expected.eq_ignore_ascii_case(actual) {
            " (only the letter case differs)"
        } else if is_close && !self.has_tolerance() {
            " (they are close, but no tolerance is set)"
        } else {
            ""
        }
    }
}

fn describe_spacing(expected: &[u8], actual: &[u8], next_token: &Tokens) -> String {
    let show =
        |spacing: &[u8]| spacing[..spacing.len().min(SHOWN_SPACING)].escape_ascii().to_string();
    format!(
        "before {}: expected the spacing \"{}\", got \"{}\"",
        next_token.place(),
        show(expected),
        show(actual)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(comparison: Comparison, expected: &str, actual: &str) -> bool {
        comparison.mismatch(expected.as_bytes(), actual.as_bytes()).is_none()
    }

    #[test]
    fn tokens_ignore_spacing_and_nothing_else() {
        let tokens = Comparison::default();
        assert!(agree(tokens, "1 2\nYES\n", "1\t2 \r\nYES"));
        for wrong in ["1 2 yes", "1 2", "1 2 YES 0", "12 YES", "", "01 2 YES", "1 2 YES\0"] {
            assert!(!agree(tokens, "1 2\nYES\n", wrong), "{wrong:?}");
        }
        assert!(agree(Comparison { ignore_case: true, ..tokens }, "YES", "yEs"));
    }

    #[test]
    fn exact_counts_spacing_but_not_carriage_returns() {
        let exact = Comparison { exact: true, ..Comparison::default() };
        assert!(agree(exact, "1 2\n", "1 2\r\n"));
        for wrong in ["1 2", "1  2\n", "1 2 \n", " 1 2\n", "1\n2\n"] {
            assert!(!agree(exact, "1 2\n", wrong), "{wrong:?}");
        }
    }

    #[test]
    fn tolerance_is_not_fooled_by_special_values() {
        let absolute = Comparison { absolute_tolerance: Some(1e-6), ..Comparison::default() };
        let relative = Comparison { relative_tolerance: Some(1e-6), ..Comparison::default() };
        assert!(agree(absolute, "0.0", "-0.000") && agree(relative, "0", "-0"));
        assert!(agree(absolute, "0.5", "5.000009e-1") && !agree(absolute, "0.5", "0.500002"));
        assert!(agree(relative, "1e9", "1000000900") && !agree(absolute, "1e9", "1000000900"));
        assert!(!agree(absolute, "1000000000000000000", "1000000000000000001"));
        for (expected, actual) in
            [("1", "nan"), ("nan", "1"), ("inf", "1e308"), ("inf", "-inf"), ("1e999", "2e999")]
        {
            assert!(!agree(absolute, expected, actual) && !agree(relative, expected, actual));
        }
    }

    #[test]
    fn the_first_difference_is_placed() {
        let failure = Comparison::default().mismatch(b"1\n2 3\n", b"1\n2 4\n").unwrap();
        assert_eq!(failure.message, "line 2, token 2: expected \"3\", got \"4\"");
        assert_eq!(failure.difference, Some((4, 4)));
    }
}
