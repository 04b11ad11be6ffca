//! Compares outputs whose lines or tokens may come in any order. How often each comes still counts.

use std::borrow::Cow;

use foldhash::HashMap;

use super::compare::Tokens;
use super::failure::Failure;
use crate::text::{counted, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnorderedItem {
    /// The tokens of a line, in their order. Blank lines do not count.
    Line,
    Token,
}

pub(super) fn mismatch(
    kind: UnorderedItem,
    ignore_case: bool,
    expected: &[u8],
    actual: &[u8],
) -> Option<Failure> {
    if expected == actual {
        return None;
    }
    let expected_items = items(kind, ignore_case, expected);
    let actual_items = items(kind, ignore_case, actual);
    // For each item, how often it is expected and how often it was printed.
    let mut counts = HashMap::<&[u8], (u64, u64)>::default();
    for item in &expected_items {
        counts.entry(&item.key).or_default().0 += 1;
    }
    for item in &actual_items {
        counts.entry(&item.key).or_default().1 += 1;
    }
    let count_of = |item: &KeyedItem| counts[&*item.key];
    let missing = expected_items.iter().find(|item| count_of(item).0 > count_of(item).1);
    let extra = actual_items.iter().find(|item| count_of(item).0 < count_of(item).1);

    let shown = missing.or(extra)?;
    let noun = if kind == UnorderedItem::Line { "line" } else { "token" };
    let fault = match count_of(shown) {
        (_, 0) => "is missing".to_owned(),
        (0, _) => "is not in the expected answer".to_owned(),
        (wanted, found) => format!("comes {}, not {wanted}", counted(found, "time")),
    };
    let start = |item: Option<&KeyedItem>, text: &[u8]| item.map_or(text.len(), |item| item.start);
    Some(Failure {
        expected: Some(expected.to_vec()),
        actual: Some(actual.to_vec()),
        difference: Some((start(missing, expected), start(extra, actual))),
        ..Failure::wrong_answer(format!("the {noun} {} {fault}", quoted(&shown.key)))
    })
}

struct KeyedItem<'t> {
    /// Its offset in the output.
    start: usize,
    /// Equal for items that match.
    key: Cow<'t, [u8]>,
}

fn items(kind: UnorderedItem, ignore_case: bool, text: &[u8]) -> Vec<KeyedItem<'_>> {
    let mut items: Vec<KeyedItem> = Vec::new();
    let mut line_start = 0;
    for line in text.split(|&byte| byte == b'\n') {
        let items_before = items.len();
        let mut tokens = Tokens::new(line);
        while let Some(token) = tokens.next() {
            match items.get_mut(items_before) {
                Some(item) if kind == UnorderedItem::Line => {
                    item.key.to_mut().push(b' ');
                    item.key.to_mut().extend_from_slice(token);
                }
                _ => {
                    items.push(KeyedItem { start: line_start + tokens.start(), key: token.into() })
                }
            }
        }
        line_start += line.len() + 1;
    }
    if ignore_case {
        items.iter_mut().for_each(|item| item.key.to_mut().make_ascii_lowercase());
    }
    items
}

#[cfg(test)]
mod tests {
    use super::UnorderedItem::{Line, Token};
    use super::*;

    #[test]
    fn order_does_not_count_but_repeats_do() {
        let expected = "1 2\n1 2\nYes\n";
        for (kind, actual, message) in [
            (Line, "Yes\r\n\n1  2\n 1 2", None),
            (Line, "Yes\n2 1\n1 2", Some("the line \"1 2\" comes 1 time, not 2")),
            (Line, "1 2 1 2\nYes", Some("the line \"1 2\" is missing")),
            (Line, "1 2\n1 2\nYes\n0", Some("the line \"0\" is not in the expected answer")),
            (Token, "2 2 Yes\n1\n1", None),
            (Token, "2 2 Yes 1 1 1", Some("the token \"1\" comes 3 times, not 2")),
            (Token, "2 2 yes 1 1", Some("the token \"Yes\" is missing")),
            (Token, "", Some("the token \"1\" is missing")),
        ] {
            let failure = mismatch(kind, false, expected.as_bytes(), actual.as_bytes());
            assert_eq!(failure.map(|it| it.message).as_deref(), message, "{actual:?}");
        }
        assert!(mismatch(Line, true, b"a B\nc", b"C\nA b").is_none());
    }
}
