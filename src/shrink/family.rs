//! A count with everything that depends on it: the lists it measures and the indices into them.
//! Formats do not declare this. It is found by lowering the count and seeing what gives way.

use std::ops::Range;

use super::{Shrinker, cut, set};
use crate::input::edit::Dependents;
use crate::input::record::{Cell, Entry, ListKind, Role, item_bounds, item_end};

pub(super) struct Family {
    /// The count's cell; a free list has none.
    pub count: Option<(usize, Cell)>,
    pub lists: Vec<Member>,
    /// Each cell that points at a unit, with the value that points at the first.
    pub indices: Vec<(usize, i128)>,
    /// A unit is what goes when the count drops by one: an item from each list, as a rule.
    pub units: usize,
}

pub(super) struct Member {
    pub kind: ListKind,
    /// Where each item starts, then where the list closes.
    pub bounds: Vec<usize>,
    items_per_unit: usize,
}

impl Member {
    fn units(&self) -> usize {
        (self.bounds.len() - 1) / self.items_per_unit
    }

    /// The entries that hold `units`, out of `all`. A shorter list, such as parents from 2 to n,
    /// lines up with the end.
    pub fn entries(&self, units: &Range<usize>, all: usize) -> Range<usize> {
        let own = self.units();
        let length = units.len().min(own);
        let start = (units.start + own).saturating_sub(all).min(own - length);
        self.bounds[start * self.items_per_unit]
            ..self.bounds[(start + length) * self.items_per_unit]
    }
}

impl Family {
    /// How many units can go before the count is at its lower bound.
    pub fn removable(&self) -> usize {
        let slack =
            self.count.map(|(_, cell)| usize::try_from(cell.value - cell.lo).unwrap_or(usize::MAX));
        slack.unwrap_or(usize::MAX).min(self.units)
    }

    pub fn lower_count(&self, record: &mut [Entry], by: usize) {
        if let Some((at, cell)) = self.count {
            set(record, at, cell.value - by as i128);
        }
    }

    /// `record` without some units. With `shift`, indices keep pointing at the same units.
    pub fn without(&self, record: &[Entry], units: &Range<usize>, shift: bool) -> Vec<Entry> {
        let mut edited = record.to_vec();
        self.lower_count(&mut edited, units.len());
        for &(at, first) in self.indices.iter().filter(|_| shift) {
            let Some(&cell) = record[at].cell() else { continue };
            // Where the unit itself goes, the start of a range moves right and its end left.
            let is_start = cell.lo <= first && cell.hi - first + 1 >= self.units as i128;
            let passed = cell.value - first - units.start as i128 + i128::from(!is_start);
            set(&mut edited, at, cell.value - passed.clamp(0, units.len() as i128));
        }
        cut(&edited, self.lists.iter().map(|list| list.entries(units, self.units)).collect())
    }
}

impl Shrinker<'_> {
    /// The family of the count, or the free list, at entry `at`.
    pub(super) fn family(&mut self, at: usize) -> Option<Family> {
        let cell = match *self.best.record.get(at)? {
            Entry::Open(kind @ ListKind::Free) => {
                let list =
                    Member { kind, bounds: item_bounds(&self.best.record, at), items_per_unit: 1 };
                return Some(Family {
                    count: None,
                    units: list.units(),
                    lists: vec![list],
                    indices: Vec::new(),
                });
            }
            Entry::Value(cell) if cell.role == Role::Count && cell.value > cell.lo => cell,
            _ => return None,
        };
        self.charge();
        let record = &self.best.record;
        let mut lowered = record.clone();
        set(&mut lowered, at, cell.value - 1);
        let dependents = self.recorder.dependents(&lowered);
        let lists = members(record, &dependents);
        let units = lists.iter().map(Member::units).max().unwrap_or(0);
        let scope = at..item_end(record, at);
        let indices = indices(record, scope, &dependents, &lists, units);
        Some(Family { count: Some((at, cell)), lists, indices, units })
    }

    /// Runs `pass` for each entry that may head a family, as the record stands when it gets there.
    pub(super) fn each_family(&mut self, mut pass: impl FnMut(&mut Self, usize)) {
        let (mut at, mut fruitless) = (0, 0);
        while at < self.best.record.len() && !self.stopped && fruitless < super::ONE_BY_ONE {
            let heads_family = match self.best.record[at] {
                Entry::Value(cell) => cell.role == Role::Count && cell.value > cell.lo,
                entry => matches!(entry, Entry::Open(ListKind::Free)),
            };
            if heads_family && !self.improves(|shrinker| pass(shrinker, at)) {
                fruitless += 1;
            }
            at += 1;
        }
    }
}

fn members(record: &[Entry], dependents: &Dependents) -> Vec<Member> {
    let member = |open: usize, items_per_unit: usize| match record[open] {
        Entry::Open(kind) => {
            Some(Member { kind, bounds: item_bounds(record, open), items_per_unit })
        }
        _ => None,
    };
    let mut lists: Vec<_> =
        dependents.lists.iter().filter_map(|&(open, lost)| member(open, lost)).collect();
    // In a square grid the last row went whole, so the probe did not see it lose a column too.
    if let [rows, row, ..] = &lists[..]
        && let [.., last_row, close] = rows.bounds[..]
        && row.bounds[0] < last_row
    {
        let (length, lost) = (row.bounds.len(), row.items_per_unit);
        let inner = (last_row..close).filter_map(|open| member(open, lost));
        lists.extend(inner.filter(|list| list.bounds.len() == length));
    }
    lists
}

fn indices(
    record: &[Entry],
    scope: Range<usize>,
    dependents: &Dependents,
    lists: &[Member],
    units: usize,
) -> Vec<(usize, i128)> {
    let mut pointing_back = Vec::new();
    for list in lists.iter().take(8) {
        // Items that point at earlier items, such as parents, have a bound that grows with them.
        let [.., earlier, later, _] = list.bounds[..] else { continue };
        let item = |start: usize| super::cells(&record[start..item_end(record, start + 1)]);
        let grows =
            |(a, b): &(&Cell, &Cell)| a.site == b.site && a.hi + 1 == b.hi && b.hi <= units as i128;
        pointing_back
            .extend(item(earlier).zip(item(later)).filter(grows).map(|(cell, _)| cell.site));
    }
    let index = |at: usize| {
        let cell =
            record[at].cell().filter(|cell| matches!(cell.role, Role::Number | Role::Vertex))?;
        if pointing_back.contains(&cell.site) {
            return Some((at, cell.lo));
        }
        let first = if units == 0 { cell.lo } else { (cell.hi + 1 - units as i128).clamp(0, 1) };
        dependents.indices.contains(&cell.site).then_some((at, first))
    };
    scope.filter_map(index).collect()
}
