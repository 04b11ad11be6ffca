//! Values from an edited record.
//!
//! Each list that the format opens is matched with the record's next list, and each item with its
//! next item. So an edit inside one item cannot shift the values of the next. Values that the
//! format does not ask for are skipped, and for those that the record lacks it gets `None`.

use crate::input::edit::{Edit, EditedEntries};
use crate::input::record::{Cell, Entry, Site, inside_list};

/// How to repair a [`Role::Available`](crate::input::record::Role::Available) value after an edit
/// has changed which options are available.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reselect {
    /// Keep the option, or take the next available one.
    SameOption,
    /// Keep the option's rank among the available ones.
    SameRank,
}

/// What changed in a record's shape when one of its counts was lowered.
#[derive(Default)]
pub(crate) struct Dependents {
    pub shortened: Vec<ShortenedList>,
    /// No more lists are added to `shortened` once it is longer than this.
    max_shortened: usize,
    /// The sites whose upper bound moved. They are probably indices into those lists.
    pub index_sites: Vec<Site>,
}

pub(crate) struct ShortenedList {
    /// The position of its `Open` entry.
    pub open: usize,
    pub items_lost: usize,
}

pub(in crate::input) struct Replay<'a> {
    entries: EditedEntries<'a>,
    /// How many of the format's open lists the record lacks.
    missing_lists: usize,
    pub reselect: Reselect,
    /// Only collected while probing.
    dependents: Option<Dependents>,
}

impl<'a> Replay<'a> {
    pub fn new(edit: &'a Edit<'a>, reselect: Reselect) -> Self {
        Self { entries: edit.entries(), missing_lists: 0, reselect, dependents: None }
    }

    /// A replay that makes no input, but notes what depends on an edited count.
    pub fn probing(edit: &'a Edit<'a>, max_shortened: usize) -> Self {
        let dependents = Dependents { max_shortened, ..Dependents::default() };
        Self { dependents: Some(dependents), ..Self::new(edit, Reselect::SameOption) }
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
        if self.missing_lists > 0 {
            return None;
        }
        let cell = self.entries.peek()?.cell()?;
        self.entries.advance();
        if let Some(dependents) = &mut self.dependents
            && hi != cell.hi
            && !dependents.index_sites.contains(&cell.site)
        {
            dependents.index_sites.push(cell.site);
        }
        Some(cell)
    }

    /// The position of the current item's next list, and the entries after its `Open`.
    fn next_list(&self) -> Option<(usize, EditedEntries<'a>)> {
        if self.missing_lists > 0 {
            return None;
        }
        let mut ahead = self.entries.clone();
        match ahead.find(|(_, entry)| entry.cell().is_none())? {
            (open, Entry::Open(_)) => Some((open, ahead)),
            _ => None,
        }
    }

    /// How many items the next list has.
    pub fn next_length(&self) -> usize {
        self.next_list().map_or(0, |(_, contents)| count_items(contents))
    }

    /// The cells from `site` anywhere in the next list.
    pub fn next_cells(&self, site: Site) -> impl Iterator<Item = Cell> + use<'a> {
        let contents = self.next_list().into_iter().flat_map(|(_, contents)| inside_list(contents));
        contents.filter_map(|nested| nested.entry.cell()).filter(move |cell| cell.site == site)
    }

    /// The values of [`Self::next_cells`].
    pub fn next_values(&self, site: Site) -> impl Iterator<Item = i128> + use<'a> {
        self.next_cells(site).map(|cell| cell.value)
    }

    /// Enters the next list, of which the format will read `length` items.
    pub fn open(&mut self, length: usize) {
        let Some((open, contents)) = self.next_list() else {
            self.missing_lists += 1;
            return;
        };
        if let Some(dependents) = &mut self.dependents {
            let items_lost = count_items(contents.clone()).saturating_sub(length);
            if items_lost > 0 && dependents.shortened.len() <= dependents.max_shortened {
                dependents.shortened.push(ShortenedList { open, items_lost });
            }
        }
        self.entries = contents;
    }

    /// Skips what is left of the current item, and enters the next if there is one.
    #[inline]
    pub fn next_item(&mut self) {
        if self.missing_lists > 0 {
            return;
        }
        while let Some(entry) = self.entries.peek() {
            if matches!(entry, Entry::Close) {
                return;
            }
            self.entries.advance();
            match entry {
                Entry::Item => return,
                Entry::Open(_) => self.skip_rest_of_list(),
                Entry::Value(_) | Entry::Close => {}
            }
        }
    }

    pub fn close(&mut self) {
        if self.missing_lists > 0 {
            self.missing_lists -= 1;
        } else {
            self.skip_rest_of_list();
        }
    }

    fn skip_rest_of_list(&mut self) {
        inside_list(&mut self.entries).for_each(drop);
    }
}

fn count_items(contents: EditedEntries<'_>) -> usize {
    let boundaries = inside_list(contents).filter(|nested| nested.is_boundary);
    boundaries.filter(|nested| matches!(nested.entry, Entry::Item)).count()
}
