//! Strings, and grids of them. A letter is held as its index in an alphabet.

use super::alphabet::{Alphabet, RuleFollower};
use crate::input::drawing::ShapeKind;
use crate::input::drivers::Driver;
use crate::input::edit::until_stopped;
use crate::input::provider::Provider;
use crate::input::quoting::Quoting;
use crate::input::record::{ListKind, Role, Site};
use crate::input::request::{Interval, ValueRequest};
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

/// Takes the letters of a grid or a string, one at a time.
pub(in crate::input) trait LetterSink {
    /// May change a letter that was proposed.
    #[inline]
    fn steer(&mut self, proposed: u32, _source: &mut Source<'_>) -> u32 {
        proposed
    }

    fn take(&mut self, letter: u32);
}

impl<F: FnMut(u32)> LetterSink for F {
    #[inline]
    fn take(&mut self, letter: u32) {
        self(letter);
    }
}

/// Passes the letters of a grid on, and counts its marks.
struct MarkCounter<'s, S> {
    sink: &'s mut S,
    first_mark: u32,
    times_seen: Vec<usize>,
}

impl<S: LetterSink> LetterSink for MarkCounter<'_, S> {
    #[inline]
    fn steer(&mut self, proposed: u32, source: &mut Source<'_>) -> u32 {
        self.sink.steer(proposed, source)
    }

    #[inline]
    fn take(&mut self, letter: u32) {
        if let Some(mark) = letter.checked_sub(self.first_mark) {
            self.times_seen[mark as usize] += 1;
        }
        self.sink.take(letter);
    }
}

impl Source<'_> {
    /// A string whose length `length` asks for. It goes to `each_letter` one letter at a time, so
    /// that a long one is not held a second time. Returns its length.
    pub(in crate::input) fn letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
        each_letter: impl FnMut(u32),
    ) -> Result<usize, Invalid> {
        self.letters_among(length, alphabet, (0, alphabet.len() as i128 - 1), each_letter)
    }

    /// The same, but a generated string mostly has letters with the `preferred` indices.
    pub(in crate::input) fn letters_among(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
        preferred: Interval,
        mut each_letter: impl FnMut(u32),
    ) -> Result<usize, Invalid> {
        let any = ValueRequest::new(length.name, Role::Letter, 0, alphabet.len() as i128 - 1);
        self.marked_letters(
            length,
            &ValueRequest { preferred, ..any },
            alphabet,
            &[],
            &mut each_letter,
        )
    }

    /// A grid, with each row as one string on a line of its own.
    pub(in crate::input) fn marked_grid(
        &mut self,
        name: &str,
        shape: GridShape,
        alphabet: &Alphabet,
        sink: &mut impl LetterSink,
    ) -> Result<(), Invalid> {
        let GridShape { rows, columns, marks } = shape;
        let cells = rows.saturating_mul(columns);
        self.check_room(cells)?;
        if cells < marks {
            return Err(self.invalid(format!("{name} is too small for its {marks} marks")));
        }
        let length = ValueRequest::new(name, Role::Count, columns as i128, columns as i128);
        let first_mark = (alphabet.len() - marks) as u32;
        let unmarked = ValueRequest::new(name, Role::Letter, 0, i128::from(first_mark) - 1);
        let placed = self.place_marks(length.site, cells, first_mark..alphabet.len() as u32);
        self.check_stop()?;
        let mut counter = MarkCounter { sink, first_mark, times_seen: vec![0; marks] };
        let mut row_start = 0;
        let start = self.written();
        self.repeat(rows, |source| {
            let in_row: Vec<_> = placed
                .iter()
                .filter(|mark| (row_start..row_start + columns).contains(&mark.at))
                .map(|mark| PlacedMark { at: mark.at - row_start, ..*mark })
                .collect();
            row_start += columns;
            source.marked_letters(&length, &unmarked, alphabet, &in_row, &mut counter)?;
            source.end_line()
        })?;
        self.note_shape(ShapeKind::Letters, start);
        let times_seen = counter.times_seen;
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
        let should_stop = self.should_stop();
        let mut placed: Vec<PlacedMark> = Vec::new();
        for letter in marks {
            let proposed = match &mut self.driver {
                Driver::Generate(provider) => provider.grid_cell(cells),
                Driver::Repair(replay) => {
                    let mut recorded = until_stopped(should_stop, replay.next_values(site));
                    recorded.position(|found| found == letter.into()).unwrap_or(0)
                }
                Driver::Text(_) => return Vec::new(),
            };
            let mut at = proposed % cells;
            while placed.iter().any(|mark| mark.at == at) {
                at = (at + 1) % cells;
            }
            placed.push(PlacedMark { at, letter });
        }
        placed
    }

    /// A string whose letters `request` asks for. Those above its range are never drawn, only put
    /// where `marks` says.
    fn marked_letters(
        &mut self,
        length: &ValueRequest,
        request: &ValueRequest,
        alphabet: &Alphabet,
        marks: &[PlacedMark],
        sink: &mut impl LetterSink,
    ) -> Result<usize, Invalid> {
        let name = length.name;
        let first_mark = request.hi as u32 + 1;
        self.note_alphabet(request.site, alphabet);
        // The whole string, if it is read or the provider proposes it in one piece.
        let mut read = String::new();
        let mut provided = None;
        let count = match self.free_length(length)? {
            None => {
                read = self.read_letters(length, alphabet)?;
                read.chars().count()
            }
            Some(count) => {
                self.check_room(count)?;
                provided = self.provider().and_then(|provider| provider.string(count, first_mark));
                count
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
        if self.may_have_outer_spaces(alphabet) {
            follower.allow_outer_spaces();
        }
        if count > 0 {
            self.begin_token();
        }
        let mut unread = read.char_indices();
        // Only a provider needs the finished string.
        let is_generating = self.provider().is_some();
        let mut generated = Vec::with_capacity(if is_generating { count } else { 0 });
        for at in 0..count {
            self.item(at as u64)?;
            let offset = unread.offset();
            let proposed = match (unread.next(), &provided) {
                (Some((_, read)), _) => alphabet.index(read).unwrap_or_default(),
                (None, Some(provided)) => provided[at],
                (None, None) => self.decide(request) as u32,
            };
            let proposed = sink.steer(proposed, self);
            let mut letter = follower.next(at, proposed);
            if letter != proposed
                && let Some(reader) = self.reader()
            {
                reader.point_into_token(offset);
                return Err(self.invalid(alphabet.rule.describe(name)));
            }
            if let Some(mark) = marks.iter().find(|mark| mark.at == at) {
                letter = mark.letter;
            }
            self.record_value(request, letter.into());
            if let Some(out) = &mut self.out {
                alphabet.write(letter, out);
            }
            if is_generating {
                generated.push(letter);
            }
            sink.take(letter);
        }
        self.close(outer);
        if let Some(provider) = self.provider() {
            provider.string_finished(&generated);
        }
        Ok(count)
    }

    fn may_have_outer_spaces(&mut self, alphabet: &Alphabet) -> bool {
        match alphabet.quoting {
            Quoting::Never => false,
            // The tokens of release 1 name strings without them.
            Quoting::WhenNeeded(_) if self.provider().is_some_and(|it| it.is_frozen()) => {
                alphabet.has_space() && !self.is_steered()
            }
            Quoting::WhenNeeded(_) => true,
            Quoting::Escaped | Quoting::EscapedBytes => true,
        }
    }

    /// The next string of the text, if its length is legal and all its letters are in `alphabet`.
    pub(super) fn read_letters(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
    ) -> Result<String, Invalid> {
        let ValueRequest { name, lo, hi, .. } = *length;
        let reader = match self.reader() {
            Some(reader) if hi > 0 || alphabet.quoting.is_always() => reader,
            _ => return Ok(String::new()),
        };
        if lo == 0 && !alphabet.quoting.is_always() {
            // A blank line is then the empty string, and must not be skipped.
            reader.stay_on_line();
        }
        let word = match alphabet.quoting.read(reader) {
            Ok(Some(quoted)) => quoted,
            Ok(None) if alphabet.has_space() => {
                String::from_utf8_lossy(reader.rest_of_line()).into_owned()
            }
            Ok(None) => String::from_utf8_lossy(reader.token()).into_owned(),
            Err(fault) => return Err(self.invalid(format!("{name} {fault}"))),
        };
        if let Some((at, unknown)) = word.char_indices().find(|&(_, c)| alphabet.index(c).is_none())
        {
            reader.point_into_token(at);
            let hint = decode::look_alike_hint(unknown.encode_utf8(&mut [0; 4]));
            let allowed = &alphabet.written;
            let rule = format!("{name} must use only {allowed:?}, not {unknown:?}{hint}");
            return Err(self.invalid(rule));
        }
        let letters = word.chars().count();
        if (lo..=hi).contains(&(letters as i128)) {
            return Ok(word);
        }
        let wanted = if lo == hi { lo.to_string() } else { format!("{lo}..{hi}") };
        Err(match letters {
            0 if !alphabet.quoting.is_always() => {
                self.unexpected(name, &format!("a string of length {wanted}"), b"")
            }
            found => self.invalid(format!("{name} must have length {wanted}, not {found}")),
        })
    }
}
