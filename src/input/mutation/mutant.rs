//! A record that is being edited. It is unpacked, so that entries can be added anywhere.

use std::ops::Range;

use crate::input::record::{Cell, Entry, Record, Role, Site};
use crate::input::sampler_v1::Rng;
use crate::input::spelling::Spellings;

pub(super) struct Mutant<'a> {
    pub entries: Vec<Entry>,
    pub spellings: &'a Spellings,
    /// Entries that were just added, or changed. A further edit most often matters there.
    pub focus: Range<usize>,
}

impl<'a> Mutant<'a> {
    pub fn new(record: &Record, spellings: &'a Spellings) -> Self {
        Self {
            entries: record.entries_from(0).map(|(_, entry)| entry).collect(),
            spellings,
            focus: 0..0,
        }
    }

    pub fn into_record(self) -> Record {
        let mut record = Record::default();
        for entry in self.entries {
            match entry {
                Entry::Value(cell) => record.push_value(cell),
                Entry::Open(kind) => record.open(kind),
                Entry::Item => record.item(),
                Entry::Close => record.close(),
            }
        }
        record
    }

    pub fn cells(&self) -> impl Iterator<Item = (usize, Cell)> {
        self.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.cell()?)))
    }

    /// The cells that have the name and the role of `cell`, with their positions.
    pub fn cells_like(&self, cell: Cell) -> Vec<(usize, Cell)> {
        self.cells().filter(|(_, it)| it.site == cell.site && it.role == cell.role).collect()
    }

    pub fn set(&mut self, at: usize, value: i128) {
        if let Entry::Value(cell) = &mut self.entries[at] {
            // The repair has the last word on the range, which other edits may have widened.
            cell.value = value.clamp(-MAX_VALUE, MAX_VALUE);
        }
    }

    /// The position of a value that is no count. Each name is as likely as any other, so that a
    /// lone parameter is not lost beside a long array.
    pub fn any_value(&self, rng: &mut Rng) -> Option<usize> {
        let values = || self.cells().filter(|(_, cell)| cell.role != Role::Count);
        let mut sites: Vec<Site> = Vec::new();
        for (_, cell) in values() {
            if !sites.contains(&cell.site) {
                sites.push(cell.site);
            }
        }
        let site = any_of(&sites, rng)?;
        let positions: Vec<_> =
            values().filter(|(_, cell)| cell.site == site).map(|(at, _)| at).collect();
        any_of(&positions, rng)
    }

    /// The same, but mostly within the focus.
    pub fn value_to_edit(&self, rng: &mut Rng) -> Option<usize> {
        let is_in_focus =
            |(at, cell): &(usize, Cell)| self.focus.contains(at) && cell.role != Role::Count;
        let in_focus: Vec<_> = self.cells().filter(is_in_focus).map(|(at, _)| at).collect();
        if in_focus.is_empty() || rng.one_in(4) {
            self.any_value(rng)
        } else {
            any_of(&in_focus, rng)
        }
    }

    /// The entries between the `Open` and the `Close` of the string that has a letter at `at`.
    pub fn string_around(&self, at: usize) -> Option<Range<usize>> {
        if self.entries[at].cell()?.role != Role::Letter {
            return None;
        }
        let open = self.entries[..at].iter().rposition(|entry| matches!(entry, Entry::Open(_)))?;
        let to_close = self.entries[at..].iter().position(|entry| *entry == Entry::Close)?;
        Some(open + 1..at + to_close)
    }
}

/// Above every legal value, and low enough that the sum of a few such values does not overflow.
const MAX_VALUE: i128 = 1 << 100;

pub(super) fn any_of<T: Copy>(options: &[T], rng: &mut Rng) -> Option<T> {
    (!options.is_empty()).then(|| rng.choose(options))
}

/// Some neighbouring places among `length`, which is at least 1. Short runs are the most likely.
pub(super) fn any_run(length: usize, rng: &mut Rng) -> Range<usize> {
    let size = 1 + rng.any_scale(length as i128 - 1) as usize;
    let start = rng.index(length - size + 1);
    start..start + size
}
