//! Strings, and grids of them.

use std::ops::Range;

use super::alphabet::{Alphabet, Speller};
use crate::input::drivers::Driver;
use crate::input::record::{ListKind, Role, Site};
use crate::input::{Invalid, Source, ValueRequest, decode};

impl Source<'_> {
    /// A string whose length `length` asks for, as indices into `alphabet`.
    pub(in crate::input) fn letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
    ) -> Result<Vec<u32>, Invalid> {
        self.marked_letters(length, alphabet, 0, &[])
    }

    /// A grid, a string a line, in which each of the last `marks` letters appears once.
    pub(in crate::input) fn grid(
        &mut self,
        name: &str,
        (rows, columns): (usize, usize),
        alphabet: &Alphabet,
        marks: usize,
        mut each_row: impl FnMut(&[u32]),
    ) -> Result<(), Invalid> {
        let cells = rows.saturating_mul(columns);
        self.make_room(cells)?;
        if cells < marks {
            return Err(self.broken(format!("{name} is too small for its {marks} marks")));
        }
        let length = ValueRequest::new(name, Role::Count, columns as i128, columns as i128);
        let first_mark = (alphabet.len() - marks) as u32;
        let places = self.place_marks(length.site, cells, first_mark..alphabet.len() as u32);
        let (mut seen, mut row_start) = (vec![0; marks], 0);
        self.repeat(rows, |source| {
            let in_row = places
                .iter()
                .filter_map(|&(cell, mark)| Some((cell.checked_sub(row_start)?, mark)));
            let in_row: Vec<_> = in_row.filter(|&(at, _)| at < columns).collect();
            row_start += columns;
            let row = source.marked_letters(&length, alphabet, marks, &in_row)?;
            row.iter()
                .filter_map(|letter| letter.checked_sub(first_mark))
                .for_each(|mark| seen[mark as usize] += 1);
            each_row(&row);
            source.end_line()
        })?;
        let Some(mark) = seen.iter().position(|&times| times != 1) else { return Ok(()) };
        let (letter, times) = (alphabet.letter(first_mark + mark as u32), seen[mark]);
        Err(self.broken(format!("{letter:?} must appear once in {name}, not {times} times")))
    }

    /// A different cell for each mark, unless the grid is read.
    fn place_marks(&mut self, site: Site, cells: usize, marks: Range<u32>) -> Vec<(usize, u32)> {
        let wishes = match &self.driver {
            Driver::Text(_) => return Vec::new(),
            Driver::Repair(replay) => replay.next_values(site).collect(),
            _ => Vec::new(),
        };
        let mut places: Vec<(usize, u32)> = Vec::new();
        for mark in marks {
            let wished = wishes.iter().position(|&letter| letter == i128::from(mark));
            let corner =
                self.sampler().and_then(|s| s.rng.one_in(4).then(|| s.rng.choose(&[0, cells - 1])));
            let mut cell = wished.or(corner).unwrap_or_else(|| self.pick(cells)) % cells;
            while places.iter().any(|&(taken, _)| taken == cell) {
                cell = (cell + 1) % cells;
            }
            places.push((cell, mark));
        }
        places
    }

    /// The last `marks` letters of the alphabet are never drawn, only put in their `places`.
    fn marked_letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
        marks: usize,
        places: &[(usize, u32)],
    ) -> Result<Vec<u32>, Invalid> {
        let ask =
            ValueRequest::new(length.name, Role::Letter, 0, (alphabet.len() - marks) as i128 - 1);
        let is_free = length.lo != length.hi;
        let (count, planned) = match self.free_length(length)? {
            None => {
                let read = self.read_letters(length, alphabet)?;
                (read.len(), Some(read))
            }
            Some(count) => {
                self.make_room(count)?;
                (count, self.sampler().and_then(|s| s.borrowed_string(&ask, count)))
            }
        };
        if is_free {
            self.note_length(length.name, count as u64);
        }
        let outer = self.open(if is_free { ListKind::Free } else { ListKind::Counted }, count)?;
        let speller = Speller::new(alphabet, count);
        let mut speller = speller.ok_or_else(|| self.broken(alphabet.grammar.rule(length.name)))?;
        let mut letters = Vec::with_capacity(count);
        for at in 0..count {
            self.item(at as u64)?;
            let wish = planned.as_ref().map_or_else(|| self.decide(&ask) as u32, |p| p[at]);
            let mut letter = speller.next(at, wish);
            if let Some(reader) = self.reader().filter(|_| letter != wish) {
                reader
                    .point_into_token(letters.iter().map(|&l| alphabet.letter(l).len_utf8()).sum());
                return Err(self.broken(alphabet.grammar.rule(length.name)));
            }
            if let Some(&(_, mark)) = places.iter().find(|&&(place, _)| place == at) {
                letter = mark;
            }
            self.note(&ask, letter.into());
            letters.push(letter);
        }
        self.close(outer);
        if count > 0
            && let Some(out) = self.begin_token()
        {
            for &letter in &letters {
                match alphabet.letter(letter) {
                    ascii if ascii.is_ascii() => out.push(ascii as u8),
                    other => out.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
                }
            }
        }
        if let Driver::Sample(sampler) = &mut self.driver {
            sampler.remember_string(&letters);
        }
        Ok(letters)
    }

    fn read_letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
    ) -> Result<Vec<u32>, Invalid> {
        let Some(reader) = self.reader().filter(|_| length.hi > 0) else { return Ok(Vec::new()) };
        let word = String::from_utf8_lossy(reader.word(alphabet.has_space(), length.lo == 0));
        let indices = word.char_indices().map(|(at, c)| alphabet.index(c).ok_or((at, c)));
        let name = length.name;
        let letters = match indices.collect::<Result<Vec<_>, _>>() {
            Ok(letters) => letters,
            Err((at, stranger)) => {
                reader.point_into_token(at);
                let hint = decode::look_alike_hint(stranger.encode_utf8(&mut [0; 4]));
                let allowed = &alphabet.written;
                return Err(self
                    .broken(format!("{name} must use only {allowed:?}, not {stranger:?}{hint}")));
            }
        };
        let (lo, hi, found) = (length.lo, length.hi, letters.len());
        if (lo..=hi).contains(&(found as i128)) {
            return Ok(letters);
        }
        let wanted = if lo == hi { lo.to_string() } else { format!("{lo}..{hi}") };
        Err(match found {
            0 => self.unexpected(name, &format!("a string of length {wanted}"), b""),
            _ => self.broken(format!("{name} must have length {wanted}, not {found}")),
        })
    }
}
