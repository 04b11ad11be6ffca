//! The machinery under every primitive: deciding a value, then writing and recording it.

use super::drivers::{Cursor, Driver, Reader};
use super::edit::StopCheck;
use super::notation::Notation;
use super::record::{Cell, ListKind, Record, Role, Site, simplest, site_of};
use super::sampler_v1::{Position, Sampler};
use super::{Input, Invalid, MAX_VALUES, decode};
use crate::text::quoted;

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
    pub(super) out: Option<Vec<u8>>,
    pub(super) record: Option<Record>,
    pub(super) stop: Option<StopCheck<'a>>,
    pub(super) sizes: Option<Vec<(String, u64)>>,
    pub(super) position: Position,
    extent: Extent,
    /// Items begun and not taken back.
    items: u64,
    /// While branches are tried in turn, errors carry no place: finding one scans the text.
    pub(super) tentative: bool,
}

/// How demanding an input is, for guessing whether a slow reference can answer it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The largest count.
    pub largest_count: u64,
    /// The largest count of any other name.
    pub second_count: u64,
    /// Where the largest count comes from.
    pub leader: Site,
    /// The largest absolute value of any other number.
    pub magnitude: u64,
}

/// One request for a value.
#[derive(Clone, Copy)]
pub(crate) struct ValueRequest<'n> {
    pub name: &'n str,
    pub site: Site,
    pub role: Role,
    pub lo: i128,
    pub hi: i128,
    /// The part of the range that later rules leave possible. It steers generation only.
    pub aim: (i128, i128),
    /// For a count: the product of the earlier counts that it will be multiplied with.
    pub beside: u64,
    /// For a count: its items share a bounded total, so more of them makes each one smaller.
    pub divides: bool,
    /// Whether the value only stands for the number in the text, as a rank or a scaled real does.
    pub is_encoded: bool,
}

impl<'n> ValueRequest<'n> {
    #[inline]
    pub fn new(name: &'n str, role: Role, lo: i128, hi: i128) -> Self {
        Self {
            name,
            site: site_of(name),
            role,
            lo,
            hi,
            aim: (lo, hi),
            beside: 1,
            divides: false,
            is_encoded: false,
        }
    }
}

/// A point to go back to, when a generated value breaks a rule or a branch does not parse.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    written: usize,
    recorded: usize,
    pub cursor: Cursor,
    position: Position,
    extent: Extent,
    items: u64,
}

impl<'a> Source<'a> {
    #[inline]
    pub(super) fn new(driver: Driver<'a>) -> Self {
        Self {
            driver,
            out: None,
            record: None,
            stop: None,
            sizes: None,
            position: Position::OUTSIDE,
            extent: Extent::default(),
            items: 0,
            tentative: false,
        }
    }

    #[inline]
    pub(super) fn writing(mut self, mut buffer: Vec<u8>) -> Self {
        buffer.clear();
        self.out = Some(buffer);
        self
    }

    pub(super) fn into_input(self) -> Input {
        Input { text: self.out.unwrap_or_default(), extent: self.extent }
    }

    /// Runs a format and sees that nothing follows it.
    pub(super) fn whole<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        let value = read(self)?;
        if self.reader().is_some_and(|reader| !reader.at_end()) {
            return Err(self.surplus("the input"));
        }
        if let Some(out) = self.out.as_mut().filter(|out| out.last().is_some_and(|&b| b != b'\n')) {
            out.push(b'\n');
        }
        Ok(value)
    }

    /// Forgets a generated input that broke a rule. Returns whether another try is worthwhile.
    pub(super) fn start_over(&mut self, attempt: u32) -> bool {
        let wasted = std::mem::take(&mut self.items);
        (self.position, self.extent) = (Position::OUTSIDE, Extent::default());
        self.out.iter_mut().for_each(Vec::clear);
        self.sampler().is_some_and(|sampler| sampler.start_over(attempt, wasted))
    }

    #[inline]
    pub(crate) fn sampler(&mut self) -> Option<&mut Sampler> {
        match &mut self.driver {
            Driver::Sample(sampler) => Some(sampler),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn reader(&mut self) -> Option<&mut Reader<'a>> {
        match &mut self.driver {
            Driver::Text(reader) => Some(reader),
            _ => None,
        }
    }

    /// Whether [`ValueRequest::aim`] is heeded, and so worth working out.
    #[inline]
    pub(super) fn is_steerable(&self) -> bool {
        matches!(self.driver, Driver::Sample(_) | Driver::Bytes(_))
    }

    #[inline]
    pub(super) fn mark(&mut self) -> Mark {
        Mark {
            written: self.out.as_ref().map_or(0, Vec::len),
            recorded: self.record.as_ref().map_or(0, Record::len),
            cursor: self.reader().map(|reader| reader.cursor).unwrap_or_default(),
            position: self.position,
            extent: self.extent,
            items: self.items,
        }
    }

    /// Goes back to `mark`. Returns false once a sampler has thrown too much work away.
    pub(super) fn rewind(&mut self, mark: Mark) -> bool {
        let wasted = self.items - mark.items;
        self.out.iter_mut().for_each(|out| out.truncate(mark.written));
        self.record.iter_mut().for_each(|record| record.truncate(mark.recorded));
        self.reader().into_iter().for_each(|reader| reader.cursor = mark.cursor);
        (self.position, self.extent, self.items) = (mark.position, mark.extent, mark.items);
        self.sampler().is_none_or(|sampler| sampler.waste(wasted + 1))
    }

    #[cold]
    pub(crate) fn broken(&mut self, rule: String) -> Invalid {
        let tentative = self.tentative;
        Invalid::new(rule, self.reader().filter(|_| !tentative).map(|reader| reader.place()))
    }

    #[cold]
    pub(super) fn surplus(&mut self, what: &str) -> Invalid {
        let token = self.reader().map(|reader| quoted(reader.surplus())).unwrap_or_default();
        self.broken(format!("{what} should end here, but goes on with {token}"))
    }

    /// The error for a token that is missing or not `wanted`.
    #[cold]
    pub(super) fn unexpected(&mut self, name: &str, wanted: &str, token: &[u8]) -> Invalid {
        let found = match self.reader().is_some_and(|reader| reader.at_end()) {
            _ if !token.is_empty() => {
                format!("not {}{}", quoted(token), spelling_hint(&String::from_utf8_lossy(token)))
            }
            true => "but the input ends".to_owned(),
            false => "but the line ends".to_owned(),
        };
        self.broken(format!("{name} must be {wanted}, {found}"))
    }

    /// Reads or decides one visible value.
    #[inline]
    pub(crate) fn ask(
        &mut self,
        ask: &ValueRequest,
        notation: &impl Notation,
    ) -> Result<i128, Invalid> {
        self.ask_planned(ask, notation, None)
    }

    /// Like [`Self::ask`], for a value that was decided ahead with others, unless it is read.
    #[inline]
    pub(super) fn ask_planned(
        &mut self,
        ask: &ValueRequest,
        notation: &impl Notation,
        planned: Option<i128>,
    ) -> Result<i128, Invalid> {
        if ask.lo > ask.hi {
            return Err(self.empty_range(ask));
        }
        let value = match (&mut self.driver, planned) {
            (Driver::Text(_), _) => self.read_token(ask, notation)?,
            (Driver::Repair(replay), Some(value)) => replay.cell(ask.hi).map_or(value, |_| value),
            (_, Some(value)) => value,
            (_, None) => self.decide(ask),
        };
        if let Some(out) = self.begin_token() {
            notation.show(value, out);
        }
        self.note(ask, value);
        Ok(value)
    }

    #[cold]
    pub(super) fn empty_range(&mut self, ask: &ValueRequest) -> Invalid {
        self.broken(format!("{} has no legal value: its range is {}..{}", ask.name, ask.lo, ask.hi))
    }

    #[inline]
    pub(super) fn read_token(
        &mut self,
        ask: &ValueRequest,
        notation: &impl Notation,
    ) -> Result<i128, Invalid> {
        let token = self.reader().map_or(&[][..], Reader::token);
        match notation.parse(token) {
            Some(value) if ask.lo <= value && value <= ask.hi => Ok(value),
            _ => {
                let token = token.to_vec();
                Err(self.unexpected(ask.name, &notation.describe(ask.lo, ask.hi), &token))
            }
        }
    }

    /// Makes up a value, without writing or recording it.
    #[inline]
    pub(super) fn decide(&mut self, ask: &ValueRequest) -> i128 {
        let (lo, hi) = ask.aim;
        match (&mut self.driver, ask.role) {
            (Driver::Sample(sampler), Role::Count) => sampler.count(ask, self.position),
            (Driver::Sample(sampler), _) => sampler.value(ask, self.position, self.items),
            (Driver::Bytes(bytes), Role::Count) => {
                bytes.count(lo, hi, self.position.volume.saturating_mul(ask.beside))
            }
            (Driver::Bytes(bytes), _) => bytes.value(lo, hi),
            (Driver::Tiny(odometer), _) => odometer.value(ask),
            (Driver::Repair(replay), _) => match replay.cell(ask.hi) {
                Some(cell) => cell.value.clamp(ask.lo, ask.hi),
                None => simplest(ask.lo, ask.hi),
            },
            (Driver::Text(_), _) => simplest(ask.lo, ask.hi),
        }
    }

    /// An unbiased choice in `0..bound`, for the drivers that build compounds step by step.
    pub(super) fn pick(&mut self, bound: usize) -> usize {
        match &mut self.driver {
            Driver::Sample(sampler) => sampler.rng.index(bound),
            Driver::Bytes(bytes) => bytes.up_to(bound as u128 - 1) as usize,
            Driver::Tiny(odometer) => odometer.pick(bound as u64) as usize,
            Driver::Text(_) | Driver::Repair(_) => 0,
        }
    }

    /// The output, ready for a token to be appended, if text is being written.
    #[inline]
    pub(super) fn begin_token(&mut self) -> Option<&mut Vec<u8>> {
        let out = self.out.as_mut()?;
        if out.last().is_some_and(|&byte| byte != b'\n') {
            out.push(b' ');
        }
        Some(out)
    }

    #[inline]
    pub(super) fn note(&mut self, ask: &ValueRequest, value: i128) {
        let size = u64::try_from(value.unsigned_abs()).unwrap_or(u64::MAX);
        match ask.role {
            Role::Count => self.note_length(ask.name, size),
            Role::Number => self.extent.magnitude = self.extent.magnitude.max(size),
            _ => {}
        }
        let ValueRequest { lo, hi, site, role, .. } = *ask;
        if let Some(record) = &mut self.record {
            record.push_value(Cell { value, lo, hi, site, role });
        }
    }

    pub(super) fn note_length(&mut self, name: &str, length: u64) {
        let (site, Extent { largest_count: longest, second_count: second, leader, .. }) =
            (site_of(name), &mut self.extent);
        if site != *leader {
            *second = length.min(*longest).max(*second);
        }
        if length > *longest {
            (*longest, *leader) = (length, site);
        }
        let Some(sizes) = &mut self.sizes else { return };
        match sizes.iter_mut().find(|(known, _)| known == name) {
            Some((_, largest)) => *largest = length.max(*largest),
            None => sizes.push((name.to_owned(), length)),
        }
    }

    /// Refuses an input that would grow past the limit with `more` values.
    #[inline]
    pub(super) fn make_room(&mut self, more: usize) -> Result<(), Invalid> {
        let limit = match &self.driver {
            Driver::Tiny(_) => super::sampler_v1::MAX_ITEMS,
            // A value in a list inside a list is two items.
            _ => 2 * MAX_VALUES,
        };
        if self.items.saturating_add(more as u64) <= limit {
            return Ok(());
        }
        if let Driver::Tiny(odometer) = &mut self.driver {
            odometer.give_up();
        }
        Err(self.broken(format!("the input would hold more than {MAX_VALUES} values")))
    }

    /// Starts a list. Returns what [`Self::close`] needs.
    #[inline]
    pub(super) fn open(&mut self, kind: ListKind, length: usize) -> Result<Position, Invalid> {
        self.make_room(length)?;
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

    /// The length of a list with no count in the input; `None` when reading shows it.
    pub(super) fn free_length(&mut self, ask: &ValueRequest) -> Result<Option<usize>, Invalid> {
        let length = match &self.driver {
            _ if ask.lo > ask.hi => return Err(self.empty_range(ask)),
            Driver::Text(_) => return Ok(None),
            Driver::Repair(replay) => (replay.next_length() as i128).clamp(ask.lo, ask.hi),
            _ => self.decide(ask),
        };
        Ok(Some(usize::try_from(length).unwrap_or(usize::MAX)))
    }

    /// Lets a format offer a whole input in place of the one that the sampler would draw.
    /// The offer is then read like any other text, so an illegal one cannot get through.
    pub(crate) fn propose(&mut self, offer: impl FnOnce(&mut Sampler) -> Option<Vec<u8>>) {
        if let Some(text) = self.sampler().filter(|sampler| sampler.is_biased()).and_then(offer) {
            self.driver = Driver::Text(Reader::new(text.into()));
        }
    }
}

fn spelling_hint(token: &str) -> String {
    let unsigned = token.trim_start_matches(['-', '+']);
    let padded = token.starts_with('+') || (unsigned.starts_with('0') && token.len() > 1);
    if padded && unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        " (write integers without a plus sign or leading zeros)".to_owned()
    } else {
        decode::look_alike_hint(token)
    }
}
