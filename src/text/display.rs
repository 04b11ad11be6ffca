//! Users' bytes made safe and short enough to show.

use std::path::Path;

use unicode_width::UnicodeWidthChar;

/// A quoted token is cut after this many characters.
const MAX_QUOTED_CHARS: usize = 40;

/// Escapes whatever could move a terminal's cursor or is not UTF-8. Newlines and tabs stay.
/// On a Chinese Windows, GBK is shown as text too.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let decoded =
        str::from_utf8(bytes).err().and_then(|_| super::code_page::decode_double_byte(bytes));
    let bytes = decoded.as_ref().map_or(bytes, String::as_bytes);
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            match c {
                '\n' | '\t' => text.push(c),
                _ if c.is_ascii_control() => text.push_str(&format!("\\x{:02x}", c as u32)),
                _ if c.is_control()
                    || changes_direction
                    || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
                {
                    text.extend(c.escape_unicode());
                }
                _ => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

pub(crate) fn printable_path(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

/// One token in quotes, cut if it is long.
pub(crate) fn quoted(token: &[u8]) -> String {
    format!("\"{}\"", start_of(token))
}

/// Two tokens in quotes. Where they start alike for long, that part is left out, so that the
/// difference is in view.
pub(crate) fn quoted_pair(one: &[u8], other: &[u8]) -> [String; 2] {
    if one != other
        && str::from_utf8(one).is_ok() != str::from_utf8(other).is_ok()
        && printable(one) == printable(other)
    {
        let encoding =
            |token| if str::from_utf8(token).is_ok() { "UTF-8" } else { "the system's code page" };
        return [one, other].map(|token| format!("{} in {}", quoted(token), encoding(token)));
    }
    let common = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    if common < MAX_QUOTED_CHARS {
        return [one, other].map(quoted);
    }
    let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
    let mut skipped = common - MAX_QUOTED_CHARS / 2;
    skipped += one[skipped..common].iter().take_while(is_continuation).count();
    [one, other].map(|token| format!("\"...{}\"", start_of(&token[skipped..])))
}

fn start_of(token: &[u8]) -> String {
    // A character takes at most four bytes, so this many are enough to tell whether to cut.
    let start = &token[..token.len().min(5 * MAX_QUOTED_CHARS)];
    let mut shown = String::new();
    for (index, c) in printable(start).chars().enumerate() {
        if index == MAX_QUOTED_CHARS {
            shown.push_str("...");
            break;
        }
        if is_invisible(c) { shown.extend(c.escape_unicode()) } else { shown.push(c) }
    }
    shown
}

/// Whether it looks like an ordinary space, or like nothing at all.
fn is_invisible(c: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    !c.is_ascii() && (c.is_whitespace() || c.width() == Some(0) || c == BLANK_BRAILLE)
}

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `a, b and 3 more`, with at most `most` names.
pub(crate) fn listed(names: &[String], most: usize) -> String {
    match names {
        _ if names.len() > most => {
            format!("{} and {} more", names[..most].join(", "), names.len() - most)
        }
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// A key by which `2.in` sorts before `10.in`.
pub(crate) fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_foreign_bytes_stay_text() {
        assert_eq!(printable(b"\x1b[2J\xc4\xe3 \xe9\xa2\x98\n"), "\\x1b[2J\\xc4\\xe3 题\n");
    }

    #[test]
    fn a_quoted_token_shows_invisible_characters() {
        let token = "3\u{3000}\u{a0}\u{200b}\u{ad}题";
        assert_eq!(quoted(token.as_bytes()), r#""3\u{3000}\u{a0}\u{200b}\u{ad}题""#);
    }

    #[test]
    fn long_tokens_are_quoted_where_they_differ() {
        let [one, other] = ["1", "2"].map(|end| "题".repeat(50) + end);
        let shown = quoted_pair(one.as_bytes(), other.as_bytes());
        assert_eq!(shown, ["\"...题题题题题题1\"", "\"...题题题题题题2\""]);
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }
}
