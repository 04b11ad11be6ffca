//! Files as editors and shells save them, turned into clean text.

/// Converts UTF-16 to UTF-8, drops a byte-order mark and a DOS end-of-file mark, and ends every
/// line with `\n`. Other bytes stay as they are.
pub(crate) fn clean(bytes: Vec<u8>) -> Vec<u8> {
    let mut text = match bytes.as_slice() {
        [0xef, 0xbb, 0xbf, rest @ ..] => rest.to_vec(),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [1..=127, 0, 1..=127, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => bytes,
    };
    text.pop_if(|last| *last == 0x1a);
    if !text.contains(&b'\r') {
        return text;
    }
    let mut lines = Vec::with_capacity(text.len());
    for (at, &byte) in text.iter().enumerate() {
        match (byte, text.get(at + 1)) {
            (b'\r', Some(b'\n' | b'\r')) if ends_in_newline(&text[at..]) => {}
            (b'\r', _) => lines.push(b'\n'),
            _ => lines.push(byte),
        }
    }
    lines
}

/// CRLF, or the CR CR LF that a second text-mode conversion leaves.
fn ends_in_newline(rest: &[u8]) -> bool {
    rest.starts_with(b"\r\n") || rest.starts_with(b"\r\r\n")
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xfffd, unit));
    let text: String =
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    text.into_bytes()
}

/// The ASCII character that a Chinese input method or a word processor replaced by `c`.
pub(crate) fn ascii_equivalent(c: char) -> Option<char> {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '\u{3000}' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\u{200b}' | '\u{feff}' => Some(' '),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' | '—' => Some('-'),
        '。' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '×' | '·' | '⋅' => Some('*'),
        _ => None,
    }
}

/// What a character of a spec or TOML file is part of.
#[derive(Clone, Copy)]
enum Region {
    Code,
    Comment,
    /// Only a string that a typographic quote opened can be closed by one.
    Quoted {
        quote: char,
        is_typographic: bool,
        after_backslash: bool,
    },
}

/// A spec or TOML file with look-alike characters outside quotes and comments replaced by ASCII.
/// Lines and columns stay where they were.
pub(crate) fn replace_look_alikes(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut region = Region::Code;
    for c in text.chars() {
        let ascii = ascii_equivalent(c).unwrap_or(c);
        match region {
            _ if c == '\n' => {
                out.push(c);
                region = Region::Code;
            }
            Region::Comment => out.push(c),
            Region::Quoted { quote, is_typographic, after_backslash } => {
                let is_quote = c == quote || (is_typographic && ascii == quote);
                if is_quote && !after_backslash {
                    out.push(quote);
                    region = Region::Code;
                } else {
                    out.push(c);
                    let after_backslash = c == '\\' && !after_backslash;
                    region = Region::Quoted { quote, is_typographic, after_backslash };
                }
            }
            Region::Code => {
                out.push(ascii);
                if ascii == '#' {
                    region = Region::Comment;
                } else if ascii == '"' || ascii == '\'' {
                    let is_typographic = ascii != c;
                    region =
                        Region::Quoted { quote: ascii, is_typographic, after_backslash: false };
                }
            }
        }
    }
    out
}

/// Names the first look-alike character in `text`, as a clause to end a message with.
pub(crate) fn look_alike_hint(text: &str) -> String {
    let found = text.chars().find_map(|c| Some((c, ascii_equivalent(c)?)));
    found.map_or_else(String::new, |(c, ascii)| {
        format!(" (U+{:04X} is a full-width or typographic character: type '{ascii}')", c as u32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 = |mark: &[u8], bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            mark.iter().copied().chain("1 题\r\n2\r\n".encode_utf16().flat_map(bytes)).collect()
        };
        let saved = [
            "1 题\n2\n".into(),
            "\u{feff}1 题\r\n2\r\n\x1a".into(),
            "1 题\r2\r".into(),
            "1 题\r\r\n2\r\r\n".into(),
            utf16(&[0xff, 0xfe], u16::to_le_bytes),
            utf16(&[0xfe, 0xff], u16::to_be_bytes),
            utf16(&[], u16::to_le_bytes),
        ];
        for bytes in saved {
            assert_eq!(clean(bytes), "1 题\n2\n".as_bytes());
        }
    }
}
