//! Runs a format while recording the structure of the input.

use super::{Dependents, Edit, Reselect, ShouldStop, StopCheck};
use crate::input::drivers::{Driver, Replay, TextReader};
use crate::input::record::Record;
use crate::input::{Format, Invalid, Source};

/// A legal input with the record of its structure.
pub(crate) struct Parsed {
    pub text: Vec<u8>,
    pub record: Record,
}

/// Makes records of one format's inputs, from text or from edits.
#[derive(Clone, Copy)]
pub(crate) struct Recorder<'a> {
    format: &'a dyn Format,
    should_stop: Option<ShouldStop<'a>>,
}

impl<'a> Recorder<'a> {
    pub fn new(format: &'a dyn Format) -> Self {
        Self { format, should_stop: None }
    }

    /// Makes the work on a large input end early, with an error, once `should_stop` is true.
    pub fn stopping_when(self, should_stop: ShouldStop<'a>) -> Self {
        Self { should_stop: Some(should_stop), ..self }
    }

    pub fn format(&self) -> &'a dyn Format {
        self.format
    }

    /// Validates `text` and records its structure.
    pub fn parse(&self, text: &[u8]) -> Result<Parsed, Invalid> {
        self.record(Driver::Text(TextReader::new(text.into())))
    }

    /// The legal input nearest to an edited record.
    pub fn repair(&self, edit: &Edit<'_>, reselect: Reselect) -> Result<Parsed, Invalid> {
        self.record(Driver::Repair(Replay::new(edit, reselect)))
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
        source
    }

    fn record(&self, driver: Driver<'a>) -> Result<Parsed, Invalid> {
        let mut source = self.source(driver).writing(Vec::new());
        source.record = Some(Record::default());
        source.whole(|source| self.format.walk(source))?;
        let record = source.record.take().unwrap_or_default();
        Ok(Parsed { text: source.into_input().text, record })
    }
}
