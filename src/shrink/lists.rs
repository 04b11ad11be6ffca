//! Passes that make lists shorter. They work on a [`Family`]: a count with all its lists.

use std::ops::Range;

use super::MAX_ONE_BY_ONE;
use super::bisect::{Survey, Thoroughness, edit_in_halving_runs, find_least};
use super::shrinker::Shrinker;
use crate::input::edit::{Edit, Family, IndexRepair};
use crate::input::record::{Cell, Entry, ItemBounds, ListKind, Record, Role};

/// [`delete_from_short_lists`] costs several evaluations an item, so it stops at this length.
const MAX_SHORT_LIST: usize = 24;
/// [`delete_runs_of_bytes`] tries every run of up to so many bytes, in strings of up to so many.
const MAX_BYTE_RUN: usize = 40;
const MAX_SHORT_BYTES: usize = 400;
/// A family with more lists than this is a grid, whose rows must stay aligned.
const MAX_UNALIGNED_LISTS: usize = 3;
/// [`keep_beginnings`] works on records with this many entries, and on their first few counts.
const VERY_LARGE_RECORD: usize = 1_000_000;
const MAX_CUT_COUNTS: usize = 3;
/// How far above its lower bound it puts a count, if that keeps at most one part in so many.
const BEGINNINGS: [i128; 3] = [300, 5000, 80_000];
const BEGINNING_PARTS: i128 = 4;

/// Tries short beginnings of a very large input. Such a candidate costs almost nothing to run, where
/// halving would first run several that are nearly as large as the input.
pub(super) fn keep_beginnings(shrinker: &mut Shrinker<'_>) {
    let mut from = 0;
    for _ in 0..MAX_CUT_COUNTS {
        let best = shrinker.best();
        if best.len() < VERY_LARGE_RECORD || shrinker.is_stopped() {
            return;
        }
        let is_long =
            |cell: &Cell| cell.role == Role::Count && cell.value - cell.lo > BEGINNINGS[0];
        let Some((at, count)) = best.entries_from(from).cells().find(|(_, cell)| is_long(cell))
        else {
            return;
        };
        for excess in BEGINNINGS {
            let length = count.lo + excess;
            if length > count.value / BEGINNING_PARTS || shrinker.try_values([(at, length)]) {
                break;
            }
        }
        from = at + 1;
    }
}

/// Deletes runs of items from all the lists of a count, and lowers the count to match.
pub(super) fn delete_items(shrinker: &mut Shrinker<'_>) {
    shrinker.for_each_family(|shrinker, at| {
        let survey = |shrinker: &mut Shrinker<'_>| {
            let family = shrinker.family(at)?;
            // Vertices are left to the graph pass, which also mends their edges.
            if family.indices(&shrinker.best()).any(|(_, index)| index.role == Role::Vertex) {
                return None;
            }
            Some(Survey { units: family.units, target: family })
        };
        edit_in_halving_runs(shrinker, survey, try_deleting);
    });
}

/// Deletes as much of the end of `run` as the count's lower bound allows.
fn try_deleting(shrinker: &mut Shrinker<'_>, family: &Family, run: Range<usize>) -> bool {
    let start = run.start.max(run.end.saturating_sub(family.removable_units()));
    let best = shrinker.best();
    if shrinker.try_large_edit(family.delete(&best, start..run.end, IndexRepair::Shift)) {
        return true;
    }
    let has_indices = family.indices(&best).next().is_some();
    has_indices && shrinker.try_large_edit(family.delete(&best, start..run.end, IndexRepair::Keep))
}

/// Lowers each count on its own, which cuts its lists at their ends. This finds the exact length
/// at which a failure begins, where deletion gives up on a long list.
pub(super) fn truncate_lists(shrinker: &mut Shrinker<'_>) {
    shrinker.for_each_family(|shrinker, at| {
        let count = shrinker.best().cell(at);
        match count {
            Some(count) => find_least(count.value - count.lo, Thoroughness::Quick, |excess| {
                shrinker.try_values([(at, count.lo + excess)])
            }),
            None => truncate_free_list(shrinker, at),
        }
    });
}

fn truncate_free_list(shrinker: &mut Shrinker<'_>, open: usize) {
    let length = shrinker.best().items(open).len();
    find_least(length as i128, Thoroughness::Quick, |length| {
        if shrinker.is_stopped() {
            return false;
        }
        let best = shrinker.best();
        let items = best.items(open);
        let tail = items.span(items.len().min(length as usize)..items.len());
        shrinker.try_edit(&Edit::cut(&best, [tail]))
    });
}

/// Deletes what the halving runs of [`delete_items`] miss: any two neighbours, and an item from
/// only one of a count's lists.
pub(super) fn delete_from_short_lists(shrinker: &mut Shrinker<'_>) {
    shrinker.for_each_family(|shrinker, at| {
        let Some(family) = shrinker.family(at) else { return };
        if family.units > MAX_SHORT_LIST {
            return;
        }
        for unit in 0..family.units {
            if shrinker.is_stopped() || try_deleting_from_one_list(shrinker, &family, unit) {
                return;
            }
            if unit + 2 <= family.units && try_deleting(shrinker, &family, unit..unit + 2) {
                return;
            }
        }
    });
}

/// Deletes a run of any length from a short string of bytes. Bytes often encode values of several
/// bytes each, of which only a whole one can go.
pub(super) fn delete_runs_of_bytes(shrinker: &mut Shrinker<'_>) {
    shrinker.for_each_family(|shrinker, open| {
        let best = shrinker.best();
        if best.get(open) != Some(Entry::Open(ListKind::Free)) {
            return;
        }
        let items = best.items(open);
        let is_byte =
            |(_, cell): (usize, Cell)| cell.role == Role::Letter && cell.hi == i128::from(u8::MAX);
        if items.len() > MAX_SHORT_BYTES
            || !best.entries(items.span(0..items.len())).cells().all(is_byte)
        {
            return;
        }
        for length in 2..=MAX_BYTE_RUN.min(items.len()) {
            for start in 0..=items.len() - length {
                let run = items.span(start..start + length);
                if shrinker.is_stopped() || shrinker.try_edit(&Edit::cut(&best, [run])) {
                    return;
                }
            }
        }
    });
}

/// Deletes an item from one list, while the count's other lists lose their last. That brings
/// together two items that a failure needs, such as `a[1]` and `b[2]`.
fn try_deleting_from_one_list(shrinker: &mut Shrinker<'_>, family: &Family, unit: usize) -> bool {
    if !(2..=MAX_UNALIGNED_LISTS).contains(&family.lists.len()) {
        return false;
    }
    let best = shrinker.best();
    family.lists.iter().any(|list| {
        let mut edit = Edit::cut(&best, [list.span(unit..unit + 1, family.units)]);
        family.lower_count(&mut edit, 1);
        shrinker.try_edit(&edit)
    })
}

/// Deletes runs of items and adds their last numbers to the next item's, which keeps their sum.
pub(super) fn fold_items(shrinker: &mut Shrinker<'_>) {
    shrinker.for_each_family(|shrinker, at| {
        let survey = |shrinker: &mut Shrinker<'_>| {
            let family = shrinker.family(at).filter(|family| family.units <= MAX_ONE_BY_ONE)?;
            // The last unit has no next one to take its number.
            Some(Survey { units: family.units.checked_sub(1)?, target: family })
        };
        edit_in_halving_runs(shrinker, survey, try_folding);
    });
}

fn try_folding(shrinker: &mut Shrinker<'_>, family: &Family, run: Range<usize>) -> bool {
    let best = shrinker.best();
    let last_number = |unit: usize| {
        let span = family.lists.first()?.span(unit..unit + 1, family.units);
        best.entries(span).cells().filter(|(_, cell)| cell.role == Role::Number).last()
    };
    let Some((at, kept)) = last_number(run.end) else { return false };
    let sum: i128 = run.clone().filter_map(last_number).map(|(_, cell)| cell.value).sum();
    // Such items are nearly the simplest already, and plain deletion has tried them.
    if sum.abs() <= 1 {
        return false;
    }
    let mut edit = family.delete(&best, run, IndexRepair::Shift);
    edit.set(at, kept.wrapped(kept.value + sum));
    shrinker.try_edit(&edit)
}

/// A count that is followed at once by a list of that length.
struct CountedList {
    count_at: usize,
    count: Cell,
    items: ItemBounds,
}

impl CountedList {
    fn at(record: &Record, count_at: usize, count: Cell) -> Option<Self> {
        if count.role != Role::Count || record.get(count_at + 1)? != Entry::Open(ListKind::Counted)
        {
            return None;
        }
        let items = record.items(count_at + 1);
        (items.len() as i128 == count.value).then_some(Self { count_at, count, items })
    }
}

/// Moves the items of a list to the front of the next list with the same name, so that the first
/// can then be deleted. That is needed when a failure depends on a total over several lists, as
/// with a counter that is not reset between tests, or the edges of all adjacency lists together.
pub(super) fn join_lists(shrinker: &mut Shrinker<'_>) {
    let mut from = 0;
    for _ in 0..MAX_ONE_BY_ONE {
        if shrinker.is_stopped() {
            return;
        }
        let best = shrinker.best();
        let counted_list = |(at, cell)| CountedList::at(&best, at, cell);
        let Some(first) = best.entries_from(from).cells().find_map(counted_list) else { return };
        from = first.count_at + 1;
        let mut later_cells = best.entries_from(first.items.close()).cells();
        let next_count = later_cells.find(|(_, cell)| cell.site == first.count.site);
        if let Some(second) = next_count.and_then(counted_list) {
            try_joining(shrinker, &best, &first, &second);
        }
    }
}

fn try_joining(
    shrinker: &mut Shrinker<'_>,
    best: &Record,
    first: &CountedList,
    second: &CountedList,
) -> bool {
    // A count's lower bound may be negative, but no more items can move than there are.
    let spare = first.count.value - first.count.lo.max(0);
    let room = second.count.hi - second.count.value;
    let moved = spare.min(room);
    if moved <= 0 {
        return false;
    }
    let length = first.items.len();
    let moved_items = first.items.span(length - moved as usize..length);
    let up_to_second_list = moved_items.end..second.items.start(0);
    let mut edit = Edit::swap(best, moved_items, up_to_second_list);
    edit.set(first.count_at, first.count.value - moved);
    edit.set(second.count_at, second.count.value + moved);
    shrinker.try_edit(&edit)
}
