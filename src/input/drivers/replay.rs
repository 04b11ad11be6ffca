//! Values from an edited record. The format's lists are matched with the record's, so an edit in
//! one item cannot shift the values of the next; whatever is missing is simplest.

use crate::input::record::{Cell, Entry, Site, item_bounds, item_end};

/// How to repair a [`Role::Available`](crate::input::record::Role::Available) value after an edit
/// has changed which options are available.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reselect {
    SameOption,
    SameRank,
}

/// What depends on one count of a record.
#[derive(Default)]
pub(crate) struct Dependents {
    /// Where each list that lost items opens, and how many it lost.
    pub lists: Vec<(usize, usize)>,
    /// The sites whose upper bound moved: probably indices into those lists.
    pub indices: Vec<Site>,
}

pub(in crate::input) struct Replay<'a> {
    record: &'a [Entry],
    at: usize,
    /// How many of the format's open lists the record lacks.
    missing: usize,
    pub reselect: Reselect,
    dependents: Option<Dependents>,
}

impl<'a> Replay<'a> {
    pub fn new(record: &'a [Entry], reselect: Reselect) -> Self {
        Self { record, at: 0, missing: 0, reselect, dependents: None }
    }

    pub fn probing(record: &'a [Entry]) -> Self {
        Self { dependents: Some(Dependents::default()), ..Self::new(record, Reselect::SameOption) }
    }

    pub fn is_probing(&self) -> bool {
        self.dependents.is_some()
    }

    pub fn into_dependents(self) -> Dependents {
        self.dependents.unwrap_or_default()
    }

    /// The next cell of the current item, for a value that may now be at most `hi`.
    #[inline]
    pub fn cell(&mut self, hi: i128) -> Option<Cell> {
        let cell = self.record.get(self.at)?.cell().filter(|_| self.missing == 0)?;
        self.at += 1;
        if let Some(dependents) = &mut self.dependents
            && hi != cell.hi
            && !dependents.indices.contains(&cell.site)
        {
            dependents.indices.push(cell.site);
        }
        Some(*cell)
    }

    fn next_list(&self) -> Option<usize> {
        let ahead = self.record[self.at..].iter().position(|entry| entry.cell().is_none())?;
        let at = self.at + ahead;
        (self.missing == 0 && matches!(self.record[at], Entry::Open(_))).then_some(at)
    }

    /// How many items the next list has.
    pub fn next_length(&self) -> usize {
        self.next_list().map_or(0, |open| item_bounds(self.record, open).len() - 1)
    }

    /// The values from `site` anywhere in the next list.
    pub fn next_values(&self, site: Site) -> impl Iterator<Item = i128> + use<'a> {
        let list = self
            .next_list()
            .map_or(0..0, |open| open..item_bounds(self.record, open).pop().unwrap_or(open));
        let cells = self.record[list].iter().filter_map(Entry::cell);
        cells.filter(move |cell| cell.site == site).map(|cell| cell.value)
    }

    pub fn open(&mut self, length: usize) {
        let Some(open) = self.next_list() else {
            self.missing += 1;
            return;
        };
        if let Some(dependents) = &mut self.dependents {
            let had = item_bounds(self.record, open).len() - 1;
            if had > length {
                dependents.lists.push((open, had - length));
            }
        }
        self.at = open + 1;
    }

    #[inline]
    pub fn next_item(&mut self) {
        if self.missing == 0 {
            self.at = item_end(self.record, self.at);
            self.at += usize::from(matches!(self.record.get(self.at), Some(Entry::Item)));
        }
    }

    pub fn close(&mut self) {
        if self.missing > 0 {
            self.missing -= 1;
            return;
        }
        while self.at < self.record.len() {
            let end = item_end(self.record, self.at);
            self.at = self.record.len().min(end + 1);
            if !matches!(self.record.get(end), Some(Entry::Item)) {
                break;
            }
        }
    }
}
