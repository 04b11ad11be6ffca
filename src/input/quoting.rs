//! Strings in quotes, for formats written in Rust.
//!
//! A contest input has bare strings. Those cannot start or end with a space, and if one is empty or
//! holds a space, nothing else can follow it on its line. Quotes lift these limits.

use std::io::Write;
use std::ops::RangeInclusive;

use super::drivers::TextReader;
use super::source::is_mid_line;

/// The first of these pairs that is not in an alphabet is its quotes. Stored inputs depend on that.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('«', '»'), ('“', '”')];

/// The characters beyond ASCII that are written without an escape: Latin, Greek and Cyrillic letters,
/// kana, Chinese and Korean. The standard library's tables would make a case's text depend on the
/// version of Rust.
const READABLE: [RangeInclusive<char>; 7] =
    ['À'..='ɏ', 'Α'..='Ρ', 'Σ'..='ҁ', 'ぁ'..='ゖ', 'ァ'..='ヺ', '一'..='鿿', '가'..='힣'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    /// For inputs that users' programs read.
    Never,
    /// Only where a bare string would not read back.
    WhenNeeded(Quotes),
    /// Always, as a Rust literal.
    Escaped,
    /// Always, as a Rust literal of bytes without its `b`.
    EscapedBytes,
}

/// Neither is a letter, so no bare string starts with one, and nothing needs an escape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quotes {
    open: char,
    close: char,
}

/// A bare string at the end of the output, which only reads back if it stays last on its line.
#[derive(Clone, Copy)]
pub(super) struct OpenEndedString {
    /// Where it starts in the output.
    pub start: usize,
    pub quotes: Quotes,
}

impl OpenEndedString {
    /// Puts quotes around `string`, if there is one.
    #[cold]
    pub fn quote(string: Option<Self>, out: &mut Vec<u8>) {
        let Some(Self { start, quotes }) = string else { return };
        let bare = out.split_off(start);
        // An empty string has not been given its separator.
        if bare.is_empty() && is_mid_line(out) {
            out.push(b' ');
        }
        push_char(out, quotes.open);
        out.extend(bare);
        push_char(out, quotes.close);
    }
}

impl Quoting {
    pub fn when_needed(is_letter: impl Fn(char) -> bool) -> Self {
        // No alphabet is large enough to hold all of these.
        let last_resort = ('\u{10000}'..=char::MAX).map(|quote| (quote, quote));
        let mut pairs = QUOTES.into_iter().chain(last_resort);
        match pairs.find(|&(open, close)| !is_letter(open) && !is_letter(close)) {
            Some((open, close)) => Self::WhenNeeded(Quotes { open, close }),
            None => Self::Escaped,
        }
    }

    pub fn is_always(self) -> bool {
        matches!(self, Self::Escaped | Self::EscapedBytes)
    }

    /// Appends `string` with its quotes, and with escapes if this kind has them.
    pub fn write(self, string: &str, out: &mut Vec<u8>) {
        match self {
            Self::Never => out.extend_from_slice(string.as_bytes()),
            Self::WhenNeeded(Quotes { open, close }) => {
                push_char(out, open);
                out.extend_from_slice(string.as_bytes());
                push_char(out, close);
            }
            Self::Escaped | Self::EscapedBytes => {
                out.push(b'"');
                string.chars().for_each(|letter| self.push_escaped(letter, out));
                out.push(b'"');
            }
        }
    }

    fn push_escaped(self, letter: char, out: &mut Vec<u8>) {
        let code = u32::from(letter);
        // Writing to a vector cannot fail.
        match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => _ = write!(out, "{}", letter.escape_default()),
            ' '..='~' => out.push(letter as u8),
            _ if self == Self::EscapedBytes => _ = write!(out, "\\x{code:02x}"),
            _ if READABLE.iter().any(|block| block.contains(&letter)) => push_char(out, letter),
            _ => _ = write!(out, "\\u{{{code:x}}}"),
        }
    }

    /// Reads the next string if it is in quotes. An error completes a sentence that starts with
    /// the string's name.
    pub fn read(self, reader: &mut TextReader<'_>) -> Result<Option<String>, &'static str> {
        let Quotes { open, close } = match self {
            Self::Never => return Ok(None),
            Self::WhenNeeded(quotes) => quotes,
            Self::Escaped | Self::EscapedBytes => Quotes { open: '"', close: '"' },
        };
        let ahead = reader.ahead();
        let parsed = match ahead.strip_prefix(open.encode_utf8(&mut [0; 4]).as_bytes()) {
            Some(inside) => self.parse(inside, close),
            None if self.is_always() => Err("must be a string in double quotes"),
            None => return Ok(None),
        };
        // Even a token of no length makes an error point at the string.
        reader.take_token(parsed.as_ref().map_or(0, |(_, length)| open.len_utf8() + length));
        parsed.map(|(string, _)| Some(string))
    }

    /// The string at the start of `text`, and how many bytes it takes with its closing quote.
    fn parse(self, text: &[u8], close: char) -> Result<(String, usize), &'static str> {
        let close = close.to_string();
        let mut end = 0;
        loop {
            match text.get(end..).unwrap_or_default() {
                [] | [b'\n', ..] => return Err("lacks its closing quote"),
                rest if rest.starts_with(close.as_bytes()) => break,
                [b'\\', ..] if self.is_always() => end += 2,
                _ => end += 1,
            }
        }
        let length = end + close.len();
        if text.get(length).is_some_and(|next| !next.is_ascii_whitespace()) {
            return Err("must be followed by a space after its closing quote");
        }
        let written = str::from_utf8(&text[..end]).map_err(|_| "is not UTF-8")?;
        if self == Self::EscapedBytes && !written.is_ascii() {
            return Err(r"must have bytes above 127 written as in \xff");
        }
        if !self.is_always() {
            return Ok((written.to_owned(), length));
        }
        let string = unescape(written)
            .ok_or(r#"has an escape other than \n \r \t \0 \\ \" \' \xff or \u{ff}"#)?;
        Ok((string, length))
    }
}

fn push_char(out: &mut Vec<u8>, letter: char) {
    out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
}

fn unescape(written: &str) -> Option<String> {
    let mut string = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, escape)) = rest.split_once('\\') {
        string.push_str(before);
        let (letter, after) = escaped_char(escape)?;
        string.push(letter);
        rest = after;
    }
    Some(string + rest)
}

/// The character that the text after a backslash stands for, and the text after that.
fn escaped_char(escape: &str) -> Option<(char, &str)> {
    let (kind, rest) = escape.split_at_checked(1)?;
    let (digits, rest) = match kind {
        "n" => return Some(('\n', rest)),
        "r" => return Some(('\r', rest)),
        "t" => return Some(('\t', rest)),
        "0" => return Some(('\0', rest)),
        "\\" | "\"" | "'" => return Some((kind.chars().next()?, rest)),
        "x" => rest.split_at_checked(2)?,
        "u" => rest.strip_prefix('{')?.split_once('}')?,
        _ => return None,
    };
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}
