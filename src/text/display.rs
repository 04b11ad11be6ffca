//! Users' bytes made safe and short enough to show.

use std::path::Path;

/// A quoted token is cut after this many characters.
const MAX_QUOTED_CHARS: usize = 40;

/// Escapes whatever could move a terminal's cursor or is not UTF-8. Newlines and tabs stay.
pub(crate) fn printable(bytes: &[u8]) -> String {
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
    // A character takes at most four bytes, so this many are enough to tell whether to cut.
    let start = &token[..token.len().min(5 * MAX_QUOTED_CHARS)];
    let shown = printable(start);
    match shown.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((cut, _)) => format!("\"{}...\"", &shown[..cut]),
        None => format!("\"{shown}\""),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_foreign_bytes_stay_text() {
        assert_eq!(printable(b"\x1b[2J\xc4\xe3 \xe9\xa2\x98\n"), "\\x1b[2J\\xc4\\xe3 题\n");
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }
}
