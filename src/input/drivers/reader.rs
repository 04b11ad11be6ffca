//! Tokens and lines of a text. Tabs, runs of spaces and blank lines are all accepted.

use std::borrow::Cow;

#[derive(Clone, Copy, Default)]
pub(in crate::input) struct TextCursor {
    /// The first byte that is not yet read.
    at: usize,
    /// Where the token last asked for starts, or would have: errors point there.
    token: usize,
    /// Whether the current line has had a token.
    mid_line: bool,
}

pub(in crate::input) struct TextReader<'a> {
    text: Cow<'a, [u8]>,
    pub cursor: TextCursor,
    ignore_lines: bool,
    /// While the parts of a joined token are read: how many bytes at the cursor the next one has.
    pub part_length: Option<usize>,
}

#[inline]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

impl<'a> TextReader<'a> {
    pub fn new(text: Cow<'a, [u8]>) -> Self {
        Self { text, cursor: TextCursor::default(), ignore_lines: false, part_length: None }
    }

    /// Makes a line break count as any other space.
    pub fn ignoring_lines(self) -> Self {
        Self { ignore_lines: true, ..self }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The first place from `from` on whose byte is not `skipped`.
    #[inline]
    fn skip(&self, from: usize, skipped: impl Fn(u8) -> bool) -> usize {
        let mut at = from;
        while self.text.get(at).is_some_and(|&byte| skipped(byte)) {
            at += 1;
        }
        at
    }

    fn skip_blank(&self) -> usize {
        self.skip(self.cursor.at, |byte| is_space(byte) || byte == b'\n')
    }

    #[inline]
    fn token_start(&self) -> usize {
        let may_change_line = !self.cursor.mid_line || self.ignore_lines;
        self.skip(self.cursor.at, |byte| is_space(byte) || (may_change_line && byte == b'\n'))
    }

    /// All the text from the next token on. It is not read until [`Self::take_token`] is called.
    pub fn ahead(&self) -> &[u8] {
        &self.text[self.token_start()..]
    }

    /// Reads this many bytes of what is [ahead](Self::ahead) as one token.
    pub fn take_token(&mut self, length: usize) {
        let start = self.token_start();
        self.cursor = TextCursor { at: start + length, token: start, mid_line: true };
    }

    /// The next token of this line, or of the next line with any if this one is not begun.
    /// It is empty if there is none.
    #[inline]
    pub fn token(&mut self) -> &[u8] {
        if let Some(length) = self.part_length.take() {
            let start = self.cursor.at;
            self.cursor = TextCursor { at: start + length, token: start, mid_line: true };
            return &self.text[start..start + length];
        }
        let start = self.token_start();
        // The first test is only a shortcut, which settles nearly every byte.
        let end = self.skip(start, |byte| byte > b' ' || !(is_space(byte) || byte == b'\n'));
        self.cursor = TextCursor { at: end, token: start, mid_line: true };
        &self.text[start..end]
    }

    /// What is not yet read of the token at the cursor, up to `most` bytes.
    pub fn rest_of_token(&self, most: usize) -> &[u8] {
        let ahead = &self.text[self.cursor.at..];
        let is_in_token = |&&byte: &&u8| !(is_space(byte) || byte == b'\n');
        &ahead[..ahead.iter().take(most).take_while(is_in_token).count()]
    }

    /// How many tokens are left on this line.
    pub fn tokens_on_line(&self) -> usize {
        let start = self.token_start();
        let line = &self.text[start..self.skip(start, |byte| byte != b'\n')];
        line.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()).count()
    }

    /// Keeps the next token from being looked for past a blank line.
    pub fn stay_on_line(&mut self) {
        self.cursor.mid_line = true;
    }

    /// The next token, together with all that follows it on its line but trailing spaces.
    pub fn rest_of_line(&mut self) -> &[u8] {
        self.token();
        let start = self.cursor.token;
        let line_end = self.skip(self.cursor.at, |byte| byte != b'\n');
        let rest = self.text[start..line_end].trim_ascii_end();
        self.cursor.at = start + rest.len();
        rest
    }

    /// Ends the line, or returns false if it holds more. An empty line may be missing.
    #[inline]
    pub fn end_line(&mut self) -> bool {
        let at = self.skip(self.cursor.at, is_space);
        match self.text.get(at) {
            Some(b'\n') => self.cursor.at = at + 1,
            Some(_) if self.cursor.mid_line && !self.ignore_lines => return false,
            _ => {}
        }
        self.cursor.mid_line = false;
        true
    }

    pub fn at_end(&self) -> bool {
        self.skip_blank() == self.text.len()
    }

    /// Whether the next line with any tokens has just these.
    pub fn next_line_is(&self, tokens: &[String]) -> bool {
        let start = self.skip_blank();
        let line = &self.text[start..self.skip(start, |byte| byte != b'\n')];
        let found = line.split(|&byte| is_space(byte)).filter(|token| !token.is_empty());
        found.eq(tokens.iter().map(String::as_bytes))
    }

    pub fn token_on_any_line(&mut self) -> &[u8] {
        self.cursor.mid_line = false;
        self.token()
    }

    /// Makes errors point this many bytes into the last token.
    pub fn point_into_token(&mut self, offset: usize) {
        self.cursor.token += offset;
    }

    /// Makes errors point at the token that was the last one at `earlier`.
    pub fn point_back(&mut self, earlier: TextCursor) {
        self.cursor.token = earlier.token;
    }

    /// The line and column of the last token.
    pub fn place(&self) -> (usize, usize) {
        let before = &self.text[..self.cursor.token];
        let line_start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let line = before.iter().filter(|&&byte| byte == b'\n').count();
        // Continuation bytes of UTF-8 start no character.
        let column = before[line_start..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        (line + 1, column + 1)
    }
}

impl TextCursor {
    /// How far into the text its last token starts.
    pub fn progress(self) -> usize {
        self.token
    }
}
