//! Editing an input by its structure: parse it into a record, edit the record, and let the format
//! repair the result into a legal input.
//!
//! An [`Edit`] does not copy its record. It lists the spans to keep and the values to change, and
//! the repair reads the record through it. An edit need not be legal, or even well nested.

mod changes;
mod family;
pub(crate) mod mutate;
mod recorder;
mod stop;

use std::ops::Range;

use super::record::{Entries, Entry, Record, Role};
use changes::{ChangeReader, ValueChanges};

pub(crate) use super::drivers::{Dependents, Reselect};
pub(crate) use family::{Family, IndexRepair};
pub(crate) use recorder::{Parsed, Recorder};
pub(super) use stop::StopCheck;
pub(crate) use stop::{ShouldStop, sort_until_stopped, until_stopped};

/// A record with some entries removed or moved, and some values changed. Every position that an
/// edit is given or yields is one of the original record.
pub(crate) struct Edit<'r> {
    record: &'r Record,
    /// The spans of the record that make up the result, in their new order.
    parts: Vec<Range<usize>>,
    changes: ValueChanges,
}

impl<'r> Edit<'r> {
    /// Keeps every entry in its place.
    pub fn new(record: &'r Record) -> Self {
        Self::cut(record, [])
    }

    /// Removes `spans`, which may come in any order and overlap.
    pub fn cut(record: &'r Record, spans: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut cuts: Vec<Range<usize>> = Vec::new();
        for span in spans {
            match cuts.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => cuts.push(span),
            }
        }
        cuts.sort_unstable_by_key(|cut| cut.start);
        // Each cut becomes the part before it, so that a long list is not held twice.
        let mut parts = cuts;
        let mut kept_from = 0;
        for part in &mut parts {
            let cut = std::mem::replace(part, kept_from..part.start);
            kept_from = kept_from.max(cut.end);
        }
        parts.push(kept_from..record.len());
        Self { record, parts, changes: ValueChanges::default() }
    }

    /// Replaces `target` by `spans` of the same record, one after another.
    pub fn splice(
        record: &'r Record,
        target: Range<usize>,
        spans: impl IntoIterator<Item = Range<usize>>,
    ) -> Self {
        let mut parts = Vec::new();
        parts.push(0..target.start);
        parts.extend(spans);
        parts.push(target.end..record.len());
        Self { record, parts, changes: ValueChanges::default() }
    }

    /// Exchanges two spans, of which `first` ends before `second` starts.
    pub fn swap(record: &'r Record, first: Range<usize>, second: Range<usize>) -> Self {
        let between = first.end..second.start;
        Self::splice(record, first.start..second.end, [second, between, first])
    }

    /// Changes the value at `at`, if a value is there. Set many values in ascending order of
    /// position: any other call takes time in proportion to the changes so far.
    pub fn set(&mut self, at: usize, value: i128) {
        self.changes.set(at, value);
    }

    pub fn entries(&self) -> EditedEntries<'_> {
        let mut entries = EditedEntries {
            part: self.record.entries(0..0),
            later_parts: self.parts.iter(),
            changes: self.changes.reader(),
            next: None,
        };
        entries.advance();
        entries
    }

    /// The ways to repair this edit that can give different inputs.
    pub fn reselections(&self) -> &'static [Reselect] {
        if self.record.has_role(|role| matches!(role, Role::Available(_))) {
            &[Reselect::SameOption, Reselect::SameRank]
        } else {
            &[Reselect::SameOption]
        }
    }
}

/// Yields the entries of an edited record, each with its position in the original.
#[derive(Clone)]
pub(crate) struct EditedEntries<'e> {
    part: Entries<'e>,
    later_parts: std::slice::Iter<'e, Range<usize>>,
    changes: ChangeReader<'e>,
    next: Option<(usize, Entry)>,
}

impl EditedEntries<'_> {
    #[inline]
    pub fn peek(&self) -> Option<Entry> {
        self.next.map(|(_, entry)| entry)
    }

    /// Moves past the entry that [`Self::peek`] shows.
    #[inline]
    pub fn advance(&mut self) {
        while self.part.is_exhausted()
            && let Some(span) = self.later_parts.next()
        {
            self.part.move_to(span.clone());
        }
        self.next = self.part.next();
        if let Some((at, Entry::Value(cell))) = &mut self.next
            && let Some(value) = self.changes.value_at(*at)
        {
            cell.value = value;
        }
    }
}

impl Iterator for EditedEntries<'_> {
    type Item = (usize, Entry);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next?;
        self.advance();
        Some(next)
    }
}

#[cfg(test)]
mod tests;
