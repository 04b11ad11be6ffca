//! Random edits. They list every value of the record, so they are meant for short ones.
//!
//! The odds here were tuned on the zoo and the planted bugs, and are not critical.

use super::{Edit, Family, IndexRepair};
use crate::input::record::{Cell, Record, Role};
use crate::input::sampler_v1::Rng;

const UNITS_DELETED: [usize; 4] = [1, 1, 1, 2];
const VALUES_CHANGED: [usize; 6] = [1, 1, 2, 2, 3, 5];
const KEEP_INDICES_ONE_IN: u64 = 4;
const SWAP_ONE_IN: u64 = 8;

/// Deletes a unit or two of `family`, which must have some, and changes a few other values.
pub(crate) fn near_miss<'r>(record: &'r Record, family: &Family, rng: &mut Rng) -> Edit<'r> {
    let start = rng.index(family.units);
    let end = family.units.min(start + rng.choose(&UNITS_DELETED));
    let index_repair =
        if rng.one_in(KEEP_INDICES_ONE_IN) { IndexRepair::Keep } else { IndexRepair::Shift };
    let mut edit = family.delete(record, start..end, index_repair);
    let known_values: Vec<_> = record.cells().map(|(_, cell)| cell.value).collect();
    let changes = rng.choose(&VALUES_CHANGED);
    change_values(&mut edit, changes, &known_values, rng);
    edit
}

/// Makes `changes` changes to values that are not counts. Each swaps two of them or nudges one.
/// `known_values` are candidates for new values, and there must be some if the record has any.
pub(crate) fn change_values(
    edit: &mut Edit<'_>,
    changes: usize,
    known_values: &[i128],
    rng: &mut Rng,
) {
    let all_cells = edit.entries().filter_map(|(at, entry)| Some((at, entry.cell()?)));
    let (positions, mut cells): (Vec<_>, Vec<_>) =
        all_cells.filter(|(_, cell)| cell.role != Role::Count).unzip();
    if cells.is_empty() {
        return;
    }
    for _ in 0..changes {
        let chosen = rng.index(cells.len());
        let other = rng.index(cells.len());
        let cell = cells[chosen];
        // A permutation stays one only if its values are swapped.
        if cell.role == Role::Shuffled || rng.one_in(SWAP_ONE_IN) {
            cells[chosen].value = cells[other].value;
            cells[other].value = cell.value;
            edit.set(positions[other], cell.value);
        } else {
            cells[chosen].value = nudged(&cell, rng.choose(known_values), rng);
        }
        edit.set(positions[chosen], cells[chosen].value);
    }
}

/// Another value for `cell`, which the repair brings into range.
fn nudged(cell: &Cell, known: i128, rng: &mut Rng) -> i128 {
    let nearly_simplest = cell.simplest() + rng.between(-2, 8);
    let anywhere = rng.between(cell.lo, cell.hi);
    rng.choose(&[
        cell.value + 1,
        cell.value - 1,
        cell.value + known,
        cell.value - known,
        cell.value * 2,
        cell.value / 2,
        known,
        cell.lo,
        cell.hi,
        nearly_simplest,
        anywhere,
    ])
}

/// Lowers a value or removes an entry, `times` times and with no regard for structure. This tests
/// that a format can repair anything.
pub(crate) fn damaged<'r>(record: &'r Record, times: usize, rng: &mut Rng) -> Edit<'r> {
    let mut removed = Vec::new();
    let mut lowered = Vec::new();
    for _ in 0..times {
        let at = rng.index(record.len().max(1));
        match record.cell(at) {
            Some(cell) if rng.one_in(2) => lowered.push((at, cell.value - rng.between(0, 3))),
            _ => removed.push(at..at + 1),
        }
    }
    let mut edit = Edit::cut(record, removed);
    for (at, value) in lowered {
        edit.set(at, value);
    }
    edit
}
