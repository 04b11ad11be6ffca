//! Compares an output with the expected one.

use super::decimal::LongDecimal;
use super::failure::Failure;
use super::unordered::{self, UnorderedItem};
use crate::text::{quoted, quoted_pair};

/// Rounding moves a difference of doubles by less than this share of the numbers involved.
const ROUNDING_ERROR: f64 = 4.0 * f64::EPSILON;
/// How many bytes of wrong spacing a message shows.
const SHOWN_SPACING: usize = 20;

/// By default: token by token, with letter case counting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub pairing: Pairing,
    pub spacing: SpacingRule,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Agree with Kattis's default validator: a CR counts as spacing, and numbers are compared as
    /// doubles, with no care for rounding.
    pub as_kattis: bool,
}

/// Which part of an output is held against which part of the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pairing {
    #[default]
    InOrder,
    /// Only the first line that is not blank.
    FirstLine,
    /// Spacing and tolerances do not apply.
    AnyOrder(UnorderedItem),
}

/// How much of the space between tokens must match. CRLF always counts as a newline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SpacingRule {
    #[default]
    Ignored,
    /// Each token must be on the same line.
    LineBreaks,
    /// All but the space at the end of a line, and blank lines at the end of the output.
    Lines,
    Exact,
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

    /// The offset of the last token.
    pub fn start(&self) -> usize {
        self.start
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

/// The number of line breaks in some spacing, and what follows the last of them.
fn breaks_and_indent(spacing: &[u8]) -> (usize, &[u8]) {
    let mut lines = spacing.split(|&byte| byte == b'\n');
    let indent = lines.next_back().unwrap_or_default();
    (lines.count(), indent)
}

/// Where two outputs first differ.
struct Difference<'t> {
    expected: Tokens<'t>,
    actual: Tokens<'t>,
    /// If their last tokens match, the expected and the actual spacing before those.
    spacing: Option<[&'t [u8]; 2]>,
}

impl Comparison {
    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        match self.pairing {
            Pairing::AnyOrder(_) => self.mismatch(expected, actual).is_none(),
            _ => self.first_difference(expected, actual).is_none(),
        }
    }

    /// The first difference that counts, if there is one.
    pub fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Option<Failure> {
        if let Pairing::AnyOrder(item) = self.pairing {
            return unordered::mismatch(item, self.ignore_case, expected, actual);
        }
        let difference = self.first_difference(expected, actual)?;
        let message = match difference.spacing {
            Some([wanted, found]) => describe_spacing(wanted, found, &difference.actual),
            None => describe_tokens(&difference.expected, &difference.actual),
        };
        Some(Failure {
            expected: Some(expected.to_vec()),
            actual: Some(actual.to_vec()),
            difference: Some((difference.expected.start, difference.actual.start)),
            ..Failure::wrong_answer(message)
        })
    }

    fn first_difference<'t>(&self, expected: &'t [u8], actual: &'t [u8]) -> Option<Difference<'t>> {
        if expected == actual {
            return None;
        }
        let mut expected = self.tokens_that_count(expected);
        let mut actual = self.tokens_that_count(actual);
        loop {
            let (wanted_spacing, wanted) = expected.advance();
            let (found_spacing, found) = actual.advance();
            if !self.tokens_match(wanted, found) {
                return Some(Difference { expected, actual, spacing: None });
            }
            let is_end = wanted.is_empty();
            let spacing_matches = match self.spacing {
                SpacingRule::Ignored => true,
                SpacingRule::LineBreaks => {
                    is_end
                        || breaks_and_indent(wanted_spacing).0 == breaks_and_indent(found_spacing).0
                }
                SpacingRule::Lines => {
                    is_end || breaks_and_indent(wanted_spacing) == breaks_and_indent(found_spacing)
                }
                SpacingRule::Exact => self.is_same_spacing(wanted_spacing, found_spacing),
            };
            if !spacing_matches {
                let spacing = Some([wanted_spacing, found_spacing]);
                return Some(Difference { expected, actual, spacing });
            }
            if is_end {
                return None;
            }
        }
    }

    fn tokens_that_count<'t>(&self, text: &'t [u8]) -> Tokens<'t> {
        if self.pairing != Pairing::FirstLine {
            return Tokens::new(text);
        }
        let start = text.len() - text.trim_ascii_start().len();
        let length = text[start..].iter().take_while(|&&byte| byte != b'\n').count();
        Tokens::new(&text[..start + length])
    }

    /// The first pair of unequal integers in an output that it accepts. An integer is usually meant
    /// to be exact, and a tolerance to be for the real numbers beside it.
    pub fn tolerated_integers<'t>(
        &self,
        expected: &'t [u8],
        actual: &'t [u8],
    ) -> Option<(&'t [u8], &'t [u8])> {
        if !self.has_tolerance() || expected == actual {
            return None;
        }
        let is_integer =
            |token: &[u8]| token.strip_prefix(b"-").unwrap_or(token).iter().all(u8::is_ascii_digit);
        let by_value = Comparison { absolute_tolerance: Some(0.0), ..Comparison::default() };
        let mut pairs = self.tokens_that_count(expected).zip(self.tokens_that_count(actual));
        pairs.find(|(wanted, found)| {
            is_integer(wanted) && is_integer(found) && !by_value.tokens_match(wanted, found)
        })
    }

    pub fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    fn is_same_spacing(&self, expected: &[u8], actual: &[u8]) -> bool {
        let counts = |&&byte: &&u8| self.as_kattis || byte != b'\r';
        expected.iter().filter(counts).eq(actual.iter().filter(counts))
    }

    fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
            || (self.has_tolerance() && self.is_within_tolerance(expected, actual))
    }

    /// Doubles decide where their rounding cannot matter, which is nearly always.
    fn is_within_tolerance(&self, expected: &[u8], actual: &[u8]) -> bool {
        if let (Some(wanted), Some(found)) = (finite(expected), finite(actual)) {
            let absolute = self.absolute_tolerance.unwrap_or(0.0);
            let relative = self.relative_tolerance.unwrap_or(0.0) * wanted.abs();
            let allowed = absolute.max(relative);
            let distance = (wanted - found).abs();
            let error = (wanted.abs() + found.abs() + allowed) * ROUNDING_ERROR + f64::MIN_POSITIVE;
            if self.as_kattis || (distance - allowed).abs() > error {
                return distance <= allowed;
            }
        }
        !self.as_kattis && self.is_exactly_within_tolerance(expected, actual)
    }

    fn is_exactly_within_tolerance(&self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(wanted), Some(found)) =
            (LongDecimal::parse(expected), LongDecimal::parse(actual))
        else {
            return false;
        };
        let absolute = self.absolute_tolerance.and_then(LongDecimal::of_tolerance);
        let share = self.relative_tolerance.and_then(LongDecimal::of_tolerance);
        let relative = share.map(|share| wanted.magnitude_times(&share));
        [absolute, relative].iter().flatten().any(|allowed| wanted.is_within(allowed, &found))
    }
}

/// Says how the last tokens of the two differ.
fn describe_tokens(expected: &Tokens, actual: &Tokens) -> String {
    let wanted = expected.current();
    let found = actual.current();
    if actual.text.trim_ascii().is_empty() {
        format!("expected {}, but the output is empty", quoted(wanted))
    } else if found.is_empty() {
        format!("{}: expected {}, but the output ends", expected.place(), quoted(wanted))
    } else if wanted.is_empty() {
        format!("{}: expected the end of the output, got {}", actual.place(), quoted(found))
    } else {
        let hint =
            if wanted.eq_ignore_ascii_case(found) { " (only the letter case differs)" } else { "" };
        let [wanted, found] = quoted_pair(wanted, found);
        format!("{}: expected {wanted}, got {found}{hint}", actual.place())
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
        let exact = Comparison { spacing: SpacingRule::Exact, ..Comparison::default() };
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
    fn lines_count_all_spacing_but_that_at_their_ends() {
        let lines = Comparison { spacing: SpacingRule::Lines, ..Comparison::default() };
        for right in ["1 2\n\n3", "1 2 \t\r\n \r\n3 \n\n\n"] {
            assert!(agree(lines, "1 2\n\n3\n", right), "{right:?}");
        }
        for wrong in ["1\n2\n\n3", "1  2\n\n3", "1 2\n3", "1 2\n\n 3", "\n1 2\n\n3", "1 2"] {
            assert!(!agree(lines, "1 2\n\n3\n", wrong), "{wrong:?}");
        }
    }

    #[test]
    fn numbers_of_any_length_are_compared_exactly() {
        let absolute = Comparison { absolute_tolerance: Some(0.1), ..Comparison::default() };
        let relative = Comparison { relative_tolerance: Some(1e-6), ..Comparison::default() };
        assert!(agree(absolute, "0.3", "0.4") && !agree(absolute, "0.3", "0.40000000000000001"));
        for zeros in [17, 41, 400] {
            let long = |end: &str| format!("1{}{end}", "0".repeat(zeros));
            assert!(!agree(absolute, &long("1"), &long("2")), "{zeros}");
            assert!(!agree(absolute, &long(".25"), &long(".5")), "{zeros}");
            assert!(agree(absolute, &long(".25"), &long(".35")), "{zeros}");
            assert!(agree(relative, &long("1"), &long("2")), "{zeros}");
        }
        assert!(agree(relative, "-1e999", "-1.000001e999") && !agree(relative, "1e-999", "2e-999"));
        assert!(!agree(absolute, "1e2000000000", "1") && agree(absolute, "1e-2000000000", "0.1"));
        assert!(!agree(absolute, "1.7e308", "-1.7e308"));
    }

    #[test]
    fn the_first_line_alone_may_count() {
        let first_line = Comparison { pairing: Pairing::FirstLine, ..Comparison::default() };
        assert!(agree(first_line, "3 4\n1 2\n", "\n3  4\r\n2 1\n"));
        for wrong in ["3\n4\n1 2", "3 4 1 2", "", "4 3\n1 2"] {
            assert!(!agree(first_line, "3 4\n1 2\n", wrong), "{wrong:?}");
        }
    }

    #[test]
    fn only_integers_of_different_values_count_as_tolerated() {
        let relative = Comparison { relative_tolerance: Some(1e-6), ..Comparison::default() };
        assert_eq!(relative.tolerated_integers(b"0 7 1.0", b"-0 07 1.0000001"), None);
        let pair = relative.tolerated_integers(b"0.5 -10000000", b"0.50 -10000001");
        assert_eq!(pair, Some((&b"-10000000"[..], &b"-10000001"[..])));
    }

    #[test]
    fn the_first_difference_is_placed() {
        let failure = Comparison::default().mismatch(b"1\n2 3\n", b"1\n2 4\n").unwrap();
        assert_eq!(failure.message, "line 2, token 2: expected \"3\", got \"4\"");
        assert_eq!(failure.difference, Some((4, 4)));
    }
}
