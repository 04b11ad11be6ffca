//! The machinery under every primitive: deciding a value, then writing and recording it.

use super::drawing::NotedShape;
use super::drivers::{AnyProvider, Driver, TextCursor, TextReader};
use super::edit::{ShouldStop, StopCheck};
use super::notation::Notation;
use super::provider::{Provider, Retries};
use super::quoting::OpenEndedString;
use super::record::{Cell, ListKind, Record, Role, simplest, site_of};
use super::request::{Position, ValueRequest};
use super::search_budget::SearchBudget;
use super::spelling::Spellings;
use super::unsteered::SteeringUse;
use super::{Extent, Format, Input, Invalid, MAX_VALUES};

/// The most list items in one input. A value in a list inside a list is two items.
const MAX_ITEMS: u64 = 2 * MAX_VALUES;

/// Gives an input format its values.
///
/// A format is one function that asks a `Source` for each value of the input in order. The same
/// function then generates inputs, parses and validates text, and repairs the candidates of the
/// shrinker, so those can never disagree. It must decide everything from the values it is given.
///
/// Names appear in error messages. Values that share a name also share their style within one
/// generated case: all small, all equal, ascending and so on.
pub struct Source<'a> {
    pub(super) driver: Driver<'a>,
    /// The input's clean text so far, if the caller wants it.
    pub(super) out: Option<Vec<u8>>,
    pub(super) record: Option<Record>,
    pub(super) stop: Option<StopCheck<'a>>,
    /// The largest value of each count by name, if the caller wants them.
    pub(super) sizes: Option<Vec<(String, u64)>>,
    /// The trees, graphs and grids so far, if the caller wants them.
    pub(super) shapes: Option<Vec<NotedShape>>,
    pub(super) spellings: Option<Box<Spellings>>,
    /// The last value that was written, if it needs quotes once another follows it on its line.
    pub(super) open_ended: Option<OpenEndedString>,
    /// The derived types whose values are being read, outermost first.
    pub(super) open_types: Vec<&'static str>,
    pub(super) steering: SteeringUse,
    /// Going back to a checkpoint does not restore it.
    pub(super) search_budget: SearchBudget,
    pub(super) position: Position,
    pub(super) extent: Extent,
    /// How many list items the input has so far.
    items: u64,
    pub(super) max_items: u64,
    /// While branches are tried in turn, errors carry no place, since finding one scans the text.
    pub(super) is_trying_branches: bool,
    /// Whether values are written with no space between them.
    pub(super) is_in_joined_token: bool,
}

/// A point to go back to, when a generated value breaks a rule or a branch does not parse.
pub(super) struct Checkpoint {
    written: usize,
    recorded: usize,
    cursor: TextCursor,
    position: Position,
    extent: Extent,
    sizes: Option<Vec<(String, u64)>>,
    items: u64,
    is_in_joined_token: bool,
}

/// Starting, ending and going back.
impl<'a> Source<'a> {
    #[inline]
    pub(super) fn new(driver: Driver<'a>) -> Self {
        Self {
            driver,
            out: None,
            record: None,
            stop: None,
            sizes: None,
            shapes: None,
            spellings: None,
            open_ended: None,
            steering: SteeringUse::default(),
            search_budget: SearchBudget::default(),
            open_types: Vec::new(),
            position: Position::OUTSIDE,
            extent: Extent::default(),
            items: 0,
            max_items: MAX_ITEMS,
            is_trying_branches: false,
            is_in_joined_token: false,
        }
    }

    /// Makes the source write the input's text, reusing `buffer`.
    #[inline]
    pub(super) fn writing(mut self, mut buffer: Vec<u8>) -> Self {
        buffer.clear();
        self.out = Some(buffer);
        self
    }

    pub(super) fn into_input(self) -> Input {
        Input { text: self.out.unwrap_or_default(), extent: self.extent }
    }

    /// What has been written, or else the whole text that is being read.
    pub(crate) fn text_so_far(&self) -> &[u8] {
        match &self.driver {
            Driver::Text(reader) => reader.text(),
            _ => self.out.as_deref().unwrap_or_default(),
        }
    }

    /// The input that a provider makes, if it is legal.
    pub(super) fn generate(format: &dyn Format, provider: AnyProvider<'a>) -> Option<Input> {
        let mut source = Self::new(Driver::Generate(provider)).writing(Vec::new());
        source.whole(|source| format.walk(source)).ok()?;
        Some(source.into_input())
    }

    /// Runs a format over the whole input: no text may follow it, and its last line is ended.
    pub(super) fn whole<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        let value = read(self)?;
        if self.reader().is_some_and(|reader| !reader.at_end()) {
            return Err(self.expected_end("the input"));
        }
        if let Some(out) = &mut self.out
            && is_mid_line(out)
        {
            out.push(b'\n');
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn provider(&mut self) -> Option<&mut AnyProvider<'a>> {
        match &mut self.driver {
            Driver::Generate(provider) => Some(provider),
            _ => None,
        }
    }

    /// Whether values are made up by chance, and not read, repaired or counted through.
    pub(super) fn is_sampling(&self) -> bool {
        matches!(&self.driver, Driver::Generate(provider) if provider.uses_preferred_ranges())
    }

    #[inline]
    pub(super) fn reader(&mut self) -> Option<&mut TextReader<'a>> {
        match &mut self.driver {
            Driver::Text(reader) => Some(reader),
            _ => None,
        }
    }

    /// For long work between two list items, which must be followed by [`Self::check_stop`].
    pub(super) fn should_stop(&self) -> ShouldStop<'a> {
        self.stop.as_ref().map_or(&|| false, StopCheck::should_stop)
    }

    /// Fails if the caller wants to stop, since work may then have been left half done.
    pub(super) fn check_stop(&self) -> Result<(), Invalid> {
        self.stop.as_ref().map_or(Ok(()), StopCheck::check)
    }

    /// Where reading has got to. It never moves unless a text is being read.
    #[inline]
    pub(super) fn cursor(&self) -> TextCursor {
        match &self.driver {
            Driver::Text(reader) => reader.cursor,
            _ => TextCursor::default(),
        }
    }

    #[inline]
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            written: self.written(),
            recorded: self.record.as_ref().map_or(0, Record::len),
            cursor: self.cursor(),
            position: self.position,
            extent: self.extent,
            sizes: self.sizes.clone(),
            items: self.items,
            is_in_joined_token: self.is_in_joined_token,
        }
    }

    pub(super) fn rewind(&mut self, checkpoint: &Checkpoint) {
        if let Some(out) = &mut self.out {
            out.truncate(checkpoint.written);
        }
        if let Some(shapes) = &mut self.shapes {
            shapes.retain(|shape| shape.span.end <= checkpoint.written);
        }
        if let Some(record) = &mut self.record {
            record.truncate(checkpoint.recorded);
        }
        if let Some(reader) = self.reader() {
            reader.cursor = checkpoint.cursor;
            reader.part_length = None;
        }
        self.open_ended = None;
        self.position = checkpoint.position;
        self.extent = checkpoint.extent;
        self.sizes.clone_from(&checkpoint.sizes);
        self.items = checkpoint.items;
        self.is_in_joined_token = checkpoint.is_in_joined_token;
    }

    /// Whether [`Self::retry`] may run anything twice.
    #[inline]
    pub(super) fn can_retry(&self) -> bool {
        matches!(&self.driver, Driver::Generate(provider) if provider.can_retry())
    }

    /// Runs `attempt`, and rewinds and runs it again for as long as its result `is_rejected` and
    /// the provider allows. Returns the last result. The caller restores any state of its own.
    #[inline]
    pub(super) fn retry<T>(
        &mut self,
        retries: &mut Retries,
        mut attempt: impl FnMut(&mut Self) -> T,
        is_rejected: impl Fn(&T) -> bool,
    ) -> T {
        let checkpoint = self.checkpoint();
        let result = loop {
            let result = attempt(self);
            if !is_rejected(&result) {
                break result;
            }
            let discarded = self.items - checkpoint.items;
            if !self.provider().is_some_and(|provider| provider.allow_retry(retries, discarded)) {
                break result;
            }
            self.rewind(&checkpoint);
            retries.current += 1;
            retries.total += 1;
        };
        if retries.current > 0
            && let Some(provider) = self.provider()
        {
            provider.finish_retries(retries);
        }
        retries.current = 0;
        retries.finished += 1;
        result
    }
}

/// Single values.
impl Source<'_> {
    /// Reads or decides one token of the input, and writes and records it.
    #[inline]
    pub(super) fn value(
        &mut self,
        request: &ValueRequest,
        notation: &impl Notation,
    ) -> Result<i128, Invalid> {
        self.planned_value(request, notation, None)
    }

    /// Like [`Self::value`], for one that may have been decided ahead, together with others.
    #[inline]
    pub(super) fn planned_value(
        &mut self,
        request: &ValueRequest,
        notation: &impl Notation,
        planned: Option<i128>,
    ) -> Result<i128, Invalid> {
        let value = self.proposed_value(request, notation, planned)?;
        self.put_value(request, notation, value);
        Ok(value)
    }

    /// Reads or decides a value, without writing or recording it.
    #[inline]
    pub(super) fn proposed_value(
        &mut self,
        request: &ValueRequest,
        notation: &impl Notation,
        planned: Option<i128>,
    ) -> Result<i128, Invalid> {
        if request.lo > request.hi {
            return Err(self.empty_range(request));
        }
        Ok(match (&mut self.driver, planned) {
            (Driver::Text(_), _) => self.read_token(request, notation)?,
            (Driver::Repair(replay), Some(value)) => {
                // The plan was made from this cell, which must still be passed.
                replay.cell(request.hi);
                value
            }
            (Driver::Generate(_), Some(value)) => value,
            (_, None) => self.decide(request),
        })
    }

    /// Writes and records a value that was read or decided.
    #[inline]
    pub(super) fn put_value(
        &mut self,
        request: &ValueRequest,
        notation: &impl Notation,
        value: i128,
    ) {
        if let Some(out) = self.begin_token() {
            notation.write(value, out);
        }
        if let Some(magnitude) = notation.magnitude(value) {
            let magnitude = u64::try_from(magnitude).unwrap_or(u64::MAX);
            match request.role {
                Role::Count => self.note_count(request.name, magnitude),
                Role::Number | Role::Choice => self.extent.add_number(magnitude),
                _ => {}
            }
        }
        self.record_value(request, value);
    }

    #[inline]
    pub(super) fn read_token(
        &mut self,
        request: &ValueRequest,
        notation: &impl Notation,
    ) -> Result<i128, Invalid> {
        let token = self.reader().map_or(&[][..], TextReader::token);
        match notation.parse(token) {
            Some(value) if request.lo <= value && value <= request.hi => Ok(value),
            _ => {
                let token = token.to_vec();
                let wanted = notation.describe(request.lo, request.hi);
                Err(self.unexpected(request.name, &wanted, &token))
            }
        }
    }

    /// Makes up a value, without writing or recording it.
    #[inline]
    pub(super) fn decide(&mut self, request: &ValueRequest) -> i128 {
        match &mut self.driver {
            Driver::Generate(provider) if request.role == Role::Count => {
                provider.count(request, self.position)
            }
            Driver::Generate(provider) => provider.value(request, self.position, self.items),
            Driver::Repair(replay) => match replay.cell(request.hi) {
                Some(cell) => cell.value.clamp(request.lo, request.hi),
                None => simplest(request.lo, request.hi),
            },
            Driver::Text(_) => simplest(request.lo, request.hi),
        }
    }

    /// The output, ready for a token to be appended, if text is being written.
    #[inline]
    pub(super) fn begin_token(&mut self) -> Option<&mut Vec<u8>> {
        let out = self.out.as_mut()?;
        if self.open_ended.is_some() {
            OpenEndedString::quote(self.open_ended.take(), out);
        }
        if is_mid_line(out) && !self.is_in_joined_token {
            out.push(b' ');
        }
        Some(out)
    }

    #[inline]
    pub(super) fn record_value(&mut self, request: &ValueRequest, value: i128) {
        let ValueRequest { lo, hi, site, role, .. } = *request;
        if let Some(record) = &mut self.record {
            record.push_value(Cell { value, lo, hi, site, role });
        }
    }

    /// Adds a count, or the length of a list that has none, to the input's extent and sizes.
    pub(super) fn note_count(&mut self, name: &str, count: u64) {
        self.extent.add_count(site_of(name), count);
        let Some(sizes) = &mut self.sizes else { return };
        match sizes.iter_mut().find(|(known, _)| known == name) {
            Some((_, largest)) => *largest = count.max(*largest),
            None => sizes.push((name.to_owned(), count)),
        }
    }
}

/// Lists.
impl Source<'_> {
    /// Refuses an input that would grow too large with `more` items.
    #[inline]
    pub(super) fn check_room(&mut self, more: usize) -> Result<(), Invalid> {
        let items = self.items.saturating_add(more as u64);
        let is_allowed = self.provider().is_none_or(|provider| provider.allow_items(items));
        if is_allowed && items <= self.max_items {
            return Ok(());
        }
        Err(self.invalid(format!("the input would hold more than {MAX_VALUES} values")))
    }

    /// Starts a list. Returns the position outside it, which [`Self::close`] needs.
    #[inline]
    pub(super) fn open(&mut self, kind: ListKind, length: usize) -> Result<Position, Invalid> {
        self.check_room(length)?;
        if let Driver::Repair(replay) = &mut self.driver {
            replay.open(length);
        }
        if let Some(record) = &mut self.record {
            record.open(kind);
        }
        let outer = self.position;
        if kind != ListKind::Group {
            self.position = outer.inside(length as u64);
        }
        Ok(outer)
    }

    /// Starts the next item of the innermost open list.
    #[inline]
    pub(super) fn item(&mut self, index: u64) -> Result<(), Invalid> {
        if let Driver::Repair(replay) = &mut self.driver {
            replay.next_item();
        }
        if let Some(record) = &mut self.record {
            record.item();
        }
        self.position.index = index;
        self.items += 1;
        self.stop.as_ref().map_or(Ok(()), |stop| stop.poll(self.items))
    }

    #[inline]
    pub(super) fn close(&mut self, outer: Position) {
        if let Driver::Repair(replay) = &mut self.driver {
            replay.close();
        }
        if let Some(record) = &mut self.record {
            record.close();
        }
        self.position = outer;
    }

    /// The length of a list that has no count in the input, or `None` if reading will show it.
    pub(super) fn free_length(&mut self, request: &ValueRequest) -> Result<Option<usize>, Invalid> {
        if request.lo > request.hi {
            return Err(self.empty_range(request));
        }
        let length = match &self.driver {
            Driver::Text(_) => return Ok(None),
            Driver::Repair(replay) => (replay.next_length() as i128).clamp(request.lo, request.hi),
            Driver::Generate(_) => self.decide(request),
        };
        Ok(Some(usize::try_from(length).unwrap_or(usize::MAX)))
    }
}

#[inline]
pub(super) fn is_mid_line(text: &[u8]) -> bool {
    text.last().is_some_and(|&byte| byte != b'\n')
}
