//! A right answer in brief, so that a report can say how the answers were spread.

use std::fmt::{self, Debug, Write};

use super::compare::Tokens;
use crate::input::fingerprint;

/// An answer's text is kept if it is at most this long.
const MAX_KEPT_BYTES: usize = 23;

/// It is made for every case, so it is small and needs no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BriefAnswer {
    hash: u64,
    start: [u8; MAX_KEPT_BYTES],
    /// Its length, or one more than `MAX_KEPT_BYTES` if it is longer than that.
    length: u8,
}

impl BriefAnswer {
    /// What a program printed. Space at either end does not count.
    #[inline]
    pub fn of_output(output: &[u8]) -> Self {
        let text = output.trim_ascii();
        let mut start = [0; MAX_KEPT_BYTES];
        let kept = text.len().min(MAX_KEPT_BYTES);
        start[..kept].copy_from_slice(&text[..kept]);
        Self { hash: fingerprint(text), start, length: text.len().min(MAX_KEPT_BYTES + 1) as u8 }
    }

    /// The one token of an output that has no other, however often it has that one.
    #[inline]
    pub fn of_only_token(output: &[u8]) -> Option<Self> {
        let mut tokens = Tokens::new(output);
        let first = tokens.next()?;
        tokens.all(|token| token == first).then(|| Self::of_output(first))
    }

    /// A Rust value. None if its `Debug` form is long, since writing that out would be slow.
    pub fn of_value(value: &(impl Debug + ?Sized)) -> Option<Self> {
        let mut writer = ShortWriter { bytes: [0; MAX_KEPT_BYTES], length: 0 };
        write!(writer, "{value:?}").ok()?;
        Some(Self::of_output(&writer.bytes[..writer.length]))
    }

    /// None if it is too long to have been kept.
    pub fn text(&self) -> Option<&[u8]> {
        self.start.get(..usize::from(self.length))
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn is_blank(&self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// Fails once it is full.
struct ShortWriter {
    bytes: [u8; MAX_KEPT_BYTES],
    length: usize,
}

impl Write for ShortWriter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.length + text.len();
        self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.length = end;
        Ok(())
    }
}
