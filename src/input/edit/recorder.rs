//! Runs a format while recording the structure of the input.

use super::{Dependents, Edit, Reselect, ShouldStop, StopCheck};
use crate::input::drivers::{Driver, Replay, TextReader};
use crate::input::record::Record;
use crate::input::spelling::Spellings;
use crate::input::{Extent, Format, Input, Invalid, Source};

/// A legal input with the record of its structure.
pub(crate) struct Parsed {
    pub text: Vec<u8>,
    pub record: Record,
    pub extent: Extent,
}

impl Parsed {
    pub fn into_input(self) -> Input {
        Input { text: self.text, extent: self.extent }
    }
}

/// Makes records of one format's inputs, from text or from edits.
#[derive(Clone, Copy)]
pub(crate) struct Recorder<'a> {
    format: &'a dyn Format,
    should_stop: Option<ShouldStop<'a>>,
    max_items: Option<u64>,
}

impl<'a> Recorder<'a> {
    pub fn new(format: &'a dyn Format) -> Self {
        Self { format, should_stop: None, max_items: None }
    }

    /// Makes the work on a large input end early, with an error, once `should_stop` is true.
    pub fn stopping_when(self, should_stop: ShouldStop<'a>) -> Self {
        Self { should_stop: Some(should_stop), ..self }
    }

    /// Makes an input with more list items than this an error, before it is built.
    pub fn up_to_items(self, max_items: u64) -> Self {
        Self { max_items: Some(max_items), ..self }
    }

    pub fn format(&self) -> &'a dyn Format {
        self.format
    }

    /// Validates `text` and records its structure.
    pub fn parse(&self, text: &[u8]) -> Result<Parsed, Invalid> {
        self.record(Driver::Text(TextReader::new(text.into())), Record::default(), text.len())
    }

    /// The record of `text`, and how its values are spelled.
    pub(in crate::input) fn parse_with_spellings(
        &self,
        text: &[u8],
    ) -> Result<(Record, Spellings), Invalid> {
        let mut source = self.source(Driver::Text(TextReader::new(text.into())));
        source.record = Some(Record::default());
        source.spellings = Some(Box::default());
        source.whole(|source| self.format.walk(source))?;
        Ok((source.record.unwrap_or_default(), *source.spellings.unwrap_or_default()))
    }

    /// The legal input nearest to an edited record.
    pub fn repair(&self, edit: &Edit<'_>, reselect: Reselect) -> Result<Parsed, Invalid> {
        // Buffers that grow step by step leave gaps in the heap, which would stay resident.
        let empty = Record::with_room_of(edit.record);
        self.record(Driver::Repair(Replay::new(edit, reselect)), empty, edit.record.text_len)
    }

    /// What changes shape in a record after one of its counts was edited. It lists at most one
    /// shortened list more than `max_shortened`.
    pub fn dependents(&self, edit: &Edit<'_>, max_shortened: usize) -> Dependents {
        let mut source = self.source(Driver::Repair(Replay::probing(edit, max_shortened)));
        // An edit that breaks a rule still shows what it reached.
        let _ = self.format.walk(&mut source);
        match source.driver {
            Driver::Repair(replay) => replay.into_dependents(),
            _ => Dependents::default(),
        }
    }

    fn source(&self, driver: Driver<'a>) -> Source<'a> {
        let mut source = Source::new(driver);
        source.stop = self.should_stop.map(StopCheck::new);
        source.max_items = self.max_items.unwrap_or(source.max_items);
        source
    }

    /// Records into `empty`. The text is expected to have at most `text_len` bytes.
    fn record(
        &self,
        driver: Driver<'a>,
        empty: Record,
        text_len: usize,
    ) -> Result<Parsed, Invalid> {
        let mut source = self.source(driver).writing(Vec::with_capacity(text_len + 1));
        source.record = Some(empty);
        source.whole(|source| self.format.walk(source))?;
        let mut record = source.record.take().unwrap_or_default();
        let Input { text, extent } = source.into_input();
        record.text_len = text.len();
        Ok(Parsed { text, record, extent })
    }
}
