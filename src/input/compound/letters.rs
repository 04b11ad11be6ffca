//! Strings, and grids of them. A letter is held as its index in an alphabet.

use super::alphabet::{Alphabet, RuleFollower};
use crate::input::drivers::Driver;
use crate::input::provider::Provider;
use crate::input::record::{ListKind, Role, Site};
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};
use crate::text::decode;

#[derive(Clone, Copy)]
pub(in crate::input) struct GridShape {
    pub rows: usize,
    pub columns: usize,
    /// How many letters at the end of the alphabet appear exactly once, as a maze's start does.
    pub marks: usize,
}

/// A letter that appears once, with its index in a row or in the whole grid.
#[derive(Clone, Copy)]
struct PlacedMark {
    at: usize,
    letter: u32,
}

impl Source<'_> {
    /// A string whose length `length` asks for.
    pub(in crate::input) fn letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
    ) -> Result<Vec<u32>, Invalid> {
        self.marked_letters(length, alphabet, alphabet.len() as u32, &[])
    }

    /// A grid, with each row as one string on a line of its own.
    pub(in crate::input) fn grid(
        &mut self,
        name: &str,
        shape: GridShape,
        alphabet: &Alphabet,
        mut each_row: impl FnMut(&[u32]),
    ) -> Result<(), Invalid> {
        let GridShape { rows, columns, marks } = shape;
        let cells = rows.saturating_mul(columns);
        self.check_room(cells)?;
        if cells < marks {
            return Err(self.invalid(format!("{name} is too small for its {marks} marks")));
        }
        let length = ValueRequest::new(name, Role::Count, columns as i128, columns as i128);
        let first_mark = (alphabet.len() - marks) as u32;
        let placed = self.place_marks(length.site, cells, first_mark..alphabet.len() as u32);
        let mut times_seen = vec![0; marks];
        let mut row_start = 0;
        self.repeat(rows, |source| {
            let in_row: Vec<_> = placed
                .iter()
                .filter(|mark| (row_start..row_start + columns).contains(&mark.at))
                .map(|mark| PlacedMark { at: mark.at - row_start, ..*mark })
                .collect();
            row_start += columns;
            let row = source.marked_letters(&length, alphabet, first_mark, &in_row)?;
            for mark in row.iter().filter_map(|letter| letter.checked_sub(first_mark)) {
                times_seen[mark as usize] += 1;
            }
            each_row(&row);
            source.end_line()
        })?;
        let Some(mark) = times_seen.iter().position(|&times| times != 1) else { return Ok(()) };
        let letter = alphabet.letter(first_mark + mark as u32);
        let times = times_seen[mark];
        Err(self.invalid(format!("{letter:?} must appear once in {name}, not {times} times")))
    }

    /// A different cell for each mark, or nothing if the grid is read.
    fn place_marks(
        &mut self,
        site: Site,
        cells: usize,
        marks: std::ops::Range<u32>,
    ) -> Vec<PlacedMark> {
        let recorded: Vec<i128> = match &self.driver {
            Driver::Text(_) => return Vec::new(),
            Driver::Repair(replay) => replay.next_values(site).collect(),
            Driver::Generate(_) => Vec::new(),
        };
        let mut placed: Vec<PlacedMark> = Vec::new();
        for letter in marks {
            let proposed = match self.provider() {
                Some(provider) => provider.grid_cell(cells),
                None => recorded.iter().position(|&found| found == letter.into()).unwrap_or(0),
            };
            let mut at = proposed % cells;
            while placed.iter().any(|mark| mark.at == at) {
                at = (at + 1) % cells;
            }
            placed.push(PlacedMark { at, letter });
        }
        placed
    }

    /// A string in which the letters from `first_mark` on are never drawn, only put where `marks`
    /// says.
    fn marked_letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
        first_mark: u32,
        marks: &[PlacedMark],
    ) -> Result<Vec<u32>, Invalid> {
        let name = length.name;
        let request = ValueRequest::new(name, Role::Letter, 0, i128::from(first_mark) - 1);
        // The whole string, if it is read or the provider proposes it in one piece.
        let (count, whole) = match self.free_length(length)? {
            None => {
                let read = self.read_letters(length, alphabet)?;
                (read.len(), Some(read))
            }
            Some(count) => {
                self.check_room(count)?;
                (count, self.provider().and_then(|provider| provider.string(count, first_mark)))
            }
        };
        let kind = if length.lo == length.hi { ListKind::Counted } else { ListKind::Free };
        if kind == ListKind::Free {
            self.note_count(name, count as u64);
        }
        let outer = self.open(kind, count)?;
        let Some(mut follower) = RuleFollower::new(alphabet, count) else {
            return Err(self.invalid(alphabet.rule.describe(name)));
        };
        let mut letters = Vec::with_capacity(count);
        for at in 0..count {
            self.item(at as u64)?;
            let proposed = match &whole {
                Some(whole) => whole[at],
                None => self.decide(&request) as u32,
            };
            let mut letter = follower.next(at, proposed);
            if letter != proposed
                && let Some(reader) = self.reader()
            {
                let before = letters.iter().map(|&letter| alphabet.letter(letter).len_utf8());
                reader.point_into_token(before.sum());
                return Err(self.invalid(alphabet.rule.describe(name)));
            }
            if let Some(mark) = marks.iter().find(|mark| mark.at == at) {
                letter = mark.letter;
            }
            self.record_value(&request, letter.into());
            letters.push(letter);
        }
        self.close(outer);
        if count > 0
            && let Some(out) = self.begin_token()
        {
            alphabet.write(&letters, out);
        }
        if let Some(provider) = self.provider() {
            provider.string_finished(&letters);
        }
        Ok(letters)
    }

    fn read_letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
    ) -> Result<Vec<u32>, Invalid> {
        let ValueRequest { name, lo, hi, .. } = *length;
        let reader = match self.reader() {
            Some(reader) if hi > 0 => reader,
            _ => return Ok(Vec::new()),
        };
        if lo == 0 {
            // A blank line is then the empty string, and must not be skipped.
            reader.stay_on_line();
        }
        let word = if alphabet.has_space() { reader.rest_of_line() } else { reader.token() };
        let word = String::from_utf8_lossy(word);
        let indices = word.char_indices().map(|(at, c)| alphabet.index(c).ok_or((at, c)));
        let letters = match indices.collect::<Result<Vec<_>, _>>() {
            Ok(letters) => letters,
            Err((at, unknown)) => {
                reader.point_into_token(at);
                let hint = decode::look_alike_hint(unknown.encode_utf8(&mut [0; 4]));
                let allowed = &alphabet.written;
                let rule = format!("{name} must use only {allowed:?}, not {unknown:?}{hint}");
                return Err(self.invalid(rule));
            }
        };
        if (lo..=hi).contains(&(letters.len() as i128)) {
            return Ok(letters);
        }
        let wanted = if lo == hi { lo.to_string() } else { format!("{lo}..{hi}") };
        Err(match letters.len() {
            0 => self.unexpected(name, &format!("a string of length {wanted}"), b""),
            found => self.invalid(format!("{name} must have length {wanted}, not {found}")),
        })
    }
}
