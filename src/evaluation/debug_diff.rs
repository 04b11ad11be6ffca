//! Two Rust values that differ, shown by their `Debug` forms.

use std::fmt::{Debug, Write};

use super::failure::{ExhibitKind, Failure};

/// A value with more characters than this is shown on several lines.
const MAX_ONE_LINE_CHARS: usize = 72;
/// Two answers with up to this many characters each are also put in the message.
const MAX_MESSAGE_CHARS: usize = 30;
/// How many equal lines are shown on each side of a difference.
const CONTEXT_LINES: usize = 2;
/// The diff takes quadratic time, so it looks at no more lines than this from the first difference.
const MAX_COMPARED_LINES: usize = 200;

/// The `Debug` form of `value`: on one line if it is short.
pub(crate) fn debug_text(value: &(impl Debug + ?Sized)) -> String {
    let line = format!("{value:?}");
    if line.chars().count() <= MAX_ONE_LINE_CHARS { line } else { format!("{value:#?}") }
}

/// The failure of giving `actual`, which is not equal to `expected`.
pub(super) fn mismatch<T: Debug + ?Sized>(expected: &T, actual: &T) -> Failure {
    let mut texts = [expected, actual].map(|value| format!("{value:?}"));
    let longest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let message = match &texts {
        [expected, actual] if expected == actual => {
            "the answers are not equal, although they print alike; NaN is not equal to itself"
                .to_owned()
        }
        [expected, actual] if longest <= MAX_MESSAGE_CHARS => {
            format!("expected {expected}, got {actual}")
        }
        _ => "the answers differ".to_owned(),
    };
    if longest > MAX_ONE_LINE_CHARS {
        texts = [expected, actual].map(|value| format!("{value:#?}"));
    }
    Failure::wrong_answer(message).with_exhibit(ExhibitKind::Diff, line_diff(&texts[0], &texts[1]))
}

/// The lines that only `expected` has after a `-`, those of `actual` after a `+`, and a few others
/// around them.
fn line_diff(expected: &str, actual: &str) -> String {
    let expected: Vec<_> = expected.lines().collect();
    let actual: Vec<_> = actual.lines().collect();
    if expected == actual {
        return expected.iter().map(|line| format!("  {line}\n")).collect();
    }
    let common = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    let skipped = common.saturating_sub(CONTEXT_LINES);
    let end = skipped + MAX_COMPARED_LINES;
    let lines = diff::slice(
        &expected[skipped..end.min(expected.len())],
        &actual[skipped..end.min(actual.len())],
    );
    let is_change = |line: &diff::Result<_>| !matches!(line, diff::Result::Both(..));

    let mut text = String::new();
    let mut hidden = skipped;
    for (at, line) in lines.iter().enumerate() {
        let nearby = at.saturating_sub(CONTEXT_LINES)..lines.len().min(at + CONTEXT_LINES + 1);
        if !lines[nearby].iter().any(is_change) {
            hidden += 1;
            continue;
        }
        if hidden > 0 {
            let _ = writeln!(text, "  ... {}", crate::text::counted(hidden as u64, "equal line"));
            hidden = 0;
        }
        let _ = match line {
            diff::Result::Left(line) => writeln!(text, "- {line}"),
            diff::Result::Right(line) => writeln!(text, "+ {line}"),
            diff::Result::Both(line, _) => writeln!(text, "  {line}"),
        };
    }
    if hidden > 0 || end < expected.len().max(actual.len()) {
        text.push_str("  ...\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff_of<T: Debug>(expected: T, actual: T) -> String {
        let failure = mismatch(&expected, &actual);
        String::from_utf8(failure.exhibit(ExhibitKind::Diff).unwrap().to_vec()).unwrap()
    }

    #[test]
    fn short_answers_are_shown_whole() {
        assert_eq!(diff_of(Some(0), None), "- Some(0)\n+ None\n");
        assert_eq!(diff_of(f64::NAN, f64::NAN), "  NaN\n");
    }

    #[test]
    fn long_answers_are_shown_where_they_differ() {
        let expected: Vec<_> = (0..100).collect();
        let mut actual = expected.clone();
        actual.remove(50);
        let shown =
            "  ... 49 equal lines\n      48,\n      49,\n-     50,\n      51,\n      52,\n  ...\n";
        assert_eq!(diff_of(expected, actual), shown);
    }
}
