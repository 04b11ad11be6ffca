//! An input that is mutated, or that gives parts to a mutant.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::MAX_ITEMS;
use crate::input::Format;
use crate::input::edit::Recorder;
use crate::input::record::Record;
use crate::input::spelling::Spellings;

/// It is parsed when its structure is first needed, and only once.
pub(crate) struct KnownInput<'a> {
    text: Cow<'a, [u8]>,
    parsed: OnceCell<Option<(Record, Spellings)>>,
}

impl<'a> KnownInput<'a> {
    pub fn new(text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { text: text.into(), parsed: OnceCell::new() }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// `None` if it is illegal, or too large to mutate.
    pub(super) fn parsed(&self, format: &dyn Format) -> Option<&(Record, Spellings)> {
        let recorder = Recorder::new(format).up_to_items(MAX_ITEMS);
        self.parsed.get_or_init(|| recorder.parse_with_spellings(&self.text).ok()).as_ref()
    }
}
