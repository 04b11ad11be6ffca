//! The values that an edit changes. They are packed, since one edit may change every value of a
//! large input.

use crate::input::record::varint;

/// New values by position. In ascending order of position, each is stored as the distance from the
/// position before it, and then the value.
#[derive(Default)]
pub(super) struct ValueChanges {
    bytes: Vec<u8>,
    last_position: Option<usize>,
}

impl ValueChanges {
    pub fn set(&mut self, at: usize, value: i128) {
        if self.last_position.is_none_or(|last| last < at) {
            self.append(at, value);
            return;
        }
        let old = std::mem::take(self);
        for (position, value) in old.reader().take_while(|&(position, _)| position < at) {
            self.append(position, value);
        }
        self.append(at, value);
        for (position, value) in old.reader().skip_while(|&(position, _)| position <= at) {
            self.append(position, value);
        }
    }

    fn append(&mut self, at: usize, value: i128) {
        let distance = at - self.last_position.unwrap_or(0);
        varint::write(&mut self.bytes, distance as u128);
        varint::write_signed(&mut self.bytes, value);
        self.last_position = Some(at);
    }

    pub fn reader(&self) -> ChangeReader<'_> {
        ChangeReader::new(&self.bytes)
    }
}

/// Yields each change as a position and a value, or looks changes up.
#[derive(Clone)]
pub(super) struct ChangeReader<'c> {
    all: &'c [u8],
    unread: &'c [u8],
    current: Option<(usize, i128)>,
    /// The position of the change before `current`.
    passed: Option<usize>,
}

impl<'c> ChangeReader<'c> {
    fn new(all: &'c [u8]) -> Self {
        let mut reader = Self { all, unread: all, current: None, passed: None };
        reader.advance();
        reader
    }

    fn advance(&mut self) {
        self.passed = self.current.take().map(|(position, _)| position);
        if !self.unread.is_empty() {
            let position = self.passed.unwrap_or(0) + varint::read(&mut self.unread) as usize;
            self.current = Some((position, varint::read_signed(&mut self.unread)));
        }
    }

    /// The new value at `at`, if there is one. Going back past a change reads from the start again.
    #[inline]
    pub fn value_at(&mut self, at: usize) -> Option<i128> {
        if self.passed.is_some_and(|passed| passed >= at) {
            *self = Self::new(self.all);
        }
        loop {
            let (position, value) = self.current?;
            if position >= at {
                return (position == at).then_some(value);
            }
            self.advance();
        }
    }
}

impl Iterator for ChangeReader<'_> {
    type Item = (usize, i128);

    fn next(&mut self) -> Option<Self::Item> {
        let change = self.current?;
        self.advance();
        Some(change)
    }
}
