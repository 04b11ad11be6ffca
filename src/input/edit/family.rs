//! A family is a count with everything that depends on it: the lists whose lengths follow it, and
//! the indices into those lists.
//!
//! Formats do not declare this. It is found by replaying the record with the count lowered by one,
//! and noting which lists lose items and which values get a lower upper bound. In
//!
//! ```text
//! n: 1..100, q: 1..100
//! a[n]: 0..9
//! b[n]: 0..9
//! repeat q { l: 1..n, r: l..n }
//! ```
//!
//! the family of `n` has the lists `a` and `b` and the indices `l` and `r`. A *unit* is what goes
//! when the count drops by one: here `a[i]` together with `b[i]`.

use std::ops::Range;

use super::{Dependents, Edit, Recorder};
use crate::input::record::{Cell, Entry, ItemBounds, ListKind, Record, Role, Site};

/// Only the first few lists of a family are searched for items that point at earlier items. A grid
/// has a list for every row, and they are all alike.
const LISTS_SEARCHED_FOR_PARENTS: usize = 8;
/// A count has no family while it has very many short lists, such as the rows of a tall and narrow
/// grid, since a table of them would be many times the size of the input. Tuned; not critical.
const LISTS_ALWAYS_ALLOWED: usize = 4096;
const ENTRIES_PER_LIST: usize = 128;

pub(crate) struct Family {
    /// The count, with its position. A free list has none, and is a family by itself.
    pub count: Option<(usize, Cell)>,
    pub lists: Vec<FamilyList>,
    /// The number of units.
    pub units: usize,
    indices: IndexSites,
}

pub(crate) struct FamilyList {
    pub kind: ListKind,
    items: ItemBounds,
    items_per_unit: usize,
}

/// Where the indices into a family's lists come from.
#[derive(Default)]
struct IndexSites {
    /// The entries after the count in its own item, such as the rest of one test of many.
    scope: Range<usize>,
    /// Their upper bound follows the count.
    bounded_by_count: Vec<Site>,
    /// They are in the lists themselves and point at earlier items, as in `p[i in 2..n]: 1..i-1`.
    parents: Vec<Site>,
}

/// What becomes of the indices into a family's lists when units are deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IndexRepair {
    /// They go on pointing at the same units.
    Shift,
    /// They keep their values, as far as those stay legal.
    Keep,
}

impl FamilyList {
    fn at(record: &Record, open: usize, items_per_unit: usize) -> Option<Self> {
        let Entry::Open(kind) = record.get(open)? else { return None };
        Some(Self { kind, items: record.items(open), items_per_unit })
    }

    fn units(&self) -> usize {
        self.items.len() / self.items_per_unit
    }

    /// The entries that hold `units`, in a family of `family_units`. A shorter list, such as
    /// parents from 2 to n, lines up with the end.
    pub fn span(&self, units: Range<usize>, family_units: usize) -> Range<usize> {
        let own_units = self.units();
        let length = units.len().min(own_units);
        let start = (units.start + own_units).saturating_sub(family_units).min(own_units - length);
        self.items.span(start * self.items_per_unit..(start + length) * self.items_per_unit)
    }
}

impl Family {
    /// Whether `entry` has a family: it opens a free list, or is a count that can be lowered.
    pub fn starts_at(entry: Entry) -> bool {
        match entry {
            Entry::Value(cell) => cell.role == Role::Count && cell.value > cell.lo,
            Entry::Open(kind) => kind == ListKind::Free,
            Entry::Item | Entry::Close => false,
        }
    }

    /// The position of each entry that has a family.
    pub fn starts(record: &Record) -> impl Iterator<Item = usize> {
        record.entries_from(0).filter(|&(_, entry)| Self::starts_at(entry)).map(|(at, _)| at)
    }

    /// The family of the count or free list at `at`. For a count this replays the whole record.
    pub fn find(recorder: &Recorder<'_>, record: &Record, at: usize) -> Option<Self> {
        let entry = record.get(at).filter(|&entry| Self::starts_at(entry))?;
        let Entry::Value(count) = entry else {
            let list = FamilyList::at(record, at, 1)?;
            let units = list.units();
            return Some(Self {
                count: None,
                lists: vec![list],
                units,
                indices: IndexSites::default(),
            });
        };
        let mut lowered = Edit::new(record);
        lowered.set(at, count.value - 1);
        let max_lists = LISTS_ALWAYS_ALLOWED.max(record.len() / ENTRIES_PER_LIST);
        let dependents = recorder.dependents(&lowered, max_lists);
        if dependents.shortened.len() > max_lists {
            return None;
        }
        let lists = shortened_lists(record, &dependents);
        let units = lists.iter().map(FamilyList::units).max().unwrap_or(0);
        let mut indices = IndexSites {
            scope: at..at,
            bounded_by_count: dependents.index_sites,
            parents: parent_sites(record, &lists, units),
        };
        if !indices.bounded_by_count.is_empty() || !indices.parents.is_empty() {
            indices.scope.end = record.item_end(at);
        }
        Some(Self { count: Some((at, count)), lists, units, indices })
    }

    /// How many units can go before the count is at its lower bound.
    pub fn removable_units(&self) -> usize {
        match self.count {
            Some((_, count)) => (count.value - count.lo).min(self.units as i128) as usize,
            None => self.units,
        }
    }

    /// Whether the value at `at` points at a unit.
    pub fn is_index(&self, at: usize, cell: &Cell) -> bool {
        let IndexSites { scope, bounded_by_count, parents } = &self.indices;
        scope.contains(&at)
            && matches!(cell.role, Role::Number | Role::Vertex)
            && (bounded_by_count.contains(&cell.site) || parents.contains(&cell.site))
    }

    /// The values that point at units, with their positions.
    pub fn indices(&self, record: &Record) -> impl Iterator<Item = (usize, Cell)> {
        let cells = record.entries(self.indices.scope.clone()).cells();
        cells.filter(|(at, cell)| self.is_index(*at, cell))
    }

    pub fn lower_count(&self, edit: &mut Edit<'_>, by: usize) {
        if let Some((at, count)) = self.count {
            edit.set(at, count.value - by as i128);
        }
    }

    /// Deletes `units` from every list, and lowers the count to match.
    pub fn delete<'r>(
        &self,
        record: &'r Record,
        units: Range<usize>,
        index_repair: IndexRepair,
    ) -> Edit<'r> {
        let spans = self.lists.iter().map(|list| list.span(units.clone(), self.units));
        let mut edit = Edit::cut(record, spans);
        self.lower_count(&mut edit, units.len());
        if index_repair == IndexRepair::Shift {
            for (at, index) in self.indices(record) {
                edit.set(at, self.shifted(&index, &units));
            }
        }
        edit
    }

    /// The value of `index` once the `deleted` units have gone.
    fn shifted(&self, index: &Cell, deleted: &Range<usize>) -> i128 {
        let first = self.first_unit(index);
        let unit = index.value - first;
        // If its own unit goes, an index that may point anywhere (`l: 1..n`) moves to the unit
        // after it, and one with a narrower range (`r: l..n`) to the unit before it.
        let may_point_anywhere = index.lo <= first && index.hi - first + 1 >= self.units as i128;
        let units_before = if may_point_anywhere { unit } else { unit + 1 };
        let deleted_before = (units_before - deleted.start as i128).clamp(0, deleted.len() as i128);
        index.value - deleted_before
    }

    /// The value with which `index` would point at the first unit: as a rule 0 or 1.
    fn first_unit(&self, index: &Cell) -> i128 {
        if self.units == 0 || self.indices.parents.contains(&index.site) {
            return index.lo;
        }
        (index.hi + 1 - self.units as i128).clamp(0, 1)
    }
}

fn shortened_lists(record: &Record, dependents: &Dependents) -> Vec<FamilyList> {
    let mut lists = Vec::with_capacity(dependents.shortened.len());
    for list in &dependents.shortened {
        lists.extend(FamilyList::at(record, list.open, list.items_lost));
    }
    // In a square grid the last row went whole, so the replay did not see it lose a column too.
    if let [rows, first_row, ..] = &lists[..]
        && rows.items.len() > 0
    {
        let last_row = rows.items.item(rows.items.len() - 1);
        if first_row.items.start(0) < last_row.start {
            let columns = first_row.items.len();
            let items_per_unit = first_row.items_per_unit;
            let opens =
                record.entries(last_row).filter(|(_, entry)| matches!(entry, Entry::Open(_)));
            let inner = opens.filter_map(|(open, _)| FamilyList::at(record, open, items_per_unit));
            lists.extend(inner.filter(|list| list.items.len() == columns));
        }
    }
    lists
}

/// The sites whose upper bound grows by one from each item to the next.
fn parent_sites(record: &Record, lists: &[FamilyList], units: usize) -> Vec<Site> {
    let mut sites = Vec::new();
    for list in lists.iter().take(LISTS_SEARCHED_FOR_PARENTS) {
        let Some(second_to_last) = list.items.len().checked_sub(2) else { continue };
        let cells_of = |item| record.entries(list.items.item(item)).cells().map(|(_, cell)| cell);
        for (earlier, later) in cells_of(second_to_last).zip(cells_of(second_to_last + 1)) {
            let grows = earlier.site == later.site && earlier.hi + 1 == later.hi;
            if grows && later.hi <= units as i128 && !sites.contains(&later.site) {
                sites.push(later.site);
            }
        }
    }
    sites
}
