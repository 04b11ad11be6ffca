//! Edits that only pay where coverage tells which of millions of runs to keep.

use super::lists::insert_copies;
use super::mutant::{Mutant, any_of};
use super::{KnownInput, Mutator};
use crate::input::Input;
use crate::input::edit::{Edit, Recorder, Reselect};
use crate::input::record::{Cell, Entry, Role};
use crate::input::sampler_v1::Rng;

/// A crossover replaces at most this many items of a list.
const MAX_CROSSED_ITEMS: i128 = 64;
/// The counts that govern a whole input are as a rule among its first few values.
const FIRST_VALUES: usize = 8;
const REDRAWN_VALUES: [usize; 4] = [1, 1, 2, 3];

impl Mutator<'_> {
    /// `parent` with some neighbouring items of the donor's, or else with one of its values.
    pub fn cross(&self, parent: &KnownInput<'_>, rng: &mut Rng) -> Option<Input> {
        self.edited(parent, rng, |record, mutant, rng| {
            let items = 1 + rng.any_scale(MAX_CROSSED_ITEMS - 1) as usize;
            if rng.one_in(4) || self.splice(record, mutant, items, rng).is_none() {
                let at = mutant.any_value(rng)?;
                let site = mutant.entries[at].cell()?.site;
                let donor = self.donor_record()?;
                let alike: Vec<_> = donor.cells().filter(|(_, cell)| cell.site == site).collect();
                mutant.entries[at] = Entry::Value(any_of(&alike, rng)?.1);
            }
            Some(())
        })
    }

    /// `parent` with one of its first counts lowered, most often by far. The repair cuts the lists,
    /// so the cost is that of the result, however long the parent is.
    pub fn shorten(&self, parent: &KnownInput<'_>, rng: &mut Rng) -> Option<Input> {
        let (record, _) = parent.parsed(self.format)?;
        let can_fall = |(_, cell): &(usize, Cell)| cell.role == Role::Count && cell.value > cell.lo;
        let counts: Vec<_> = record.cells().take(FIRST_VALUES).filter(can_fall).collect();
        let (at, count) = any_of(&counts, rng)?;
        let mut edit = Edit::new(record);
        edit.set(at, count.lo + rng.any_scale(count.value - count.lo - 1));
        let shorter = Recorder::new(self.format).repair(&edit, Reselect::SameOption).ok()?;
        (shorter.text.len() < parent.text().len()).then(|| shorter.into_input())
    }

    /// `parent` with one value, or a few neighbours, drawn again uniformly. That passes a test for
    /// particular values sooner than the usual edits, which favour special ones.
    pub fn redraw(&self, parent: &KnownInput<'_>, rng: &mut Rng) -> Option<Input> {
        self.edited(parent, rng, |_, mutant, rng| {
            let first = mutant.any_value(rng)?;
            let values =
                mutant.cells().filter(|(at, cell)| *at >= first && cell.role != Role::Count);
            let positions: Vec<_> =
                values.map(|(at, _)| at).take(rng.choose(&REDRAWN_VALUES)).collect();
            positions.into_iter().for_each(|at| redraw_value(mutant, at, rng));
            Some(())
        })
    }

    /// `parent` with one more item, whose values are drawn uniformly. Code reads a list from its
    /// start, so the new item most often goes at the end, where it undoes nothing.
    pub fn insert_item(&self, parent: &KnownInput<'_>, rng: &mut Rng) -> Option<Input> {
        self.edited(parent, rng, |record, mutant, rng| {
            let family = self.any_family(record, rng)?;
            let unit = rng.index(family.units);
            let place = if rng.one_in(4) { rng.index(family.units + 1) } else { family.units };
            insert_copies(mutant, &family, unit..unit + 1, 1, place);
            mutant.focus.clone().for_each(|at| redraw_value(mutant, at, rng));
            Some(())
        })
    }

    /// `parent` with one of `numbers` in place of a value whose range has it.
    pub fn put_number(
        &self,
        parent: &KnownInput<'_>,
        numbers: &[i128],
        rng: &mut Rng,
    ) -> Option<Input> {
        self.edited(parent, rng, |_, mutant, rng| {
            let number = any_of(numbers, rng)?;
            let has_room = |(_, cell): &(usize, Cell)| {
                matches!(cell.role, Role::Number | Role::Count)
                    && (cell.lo..=cell.hi).contains(&number)
            };
            let places: Vec<_> = mutant.cells().filter(has_room).collect();
            mutant.set(any_of(&places, rng)?.0, number);
            Some(())
        })
    }
}

/// It leaves a count as it is, and any entry that is no value.
fn redraw_value(mutant: &mut Mutant, at: usize, rng: &mut Rng) {
    let Some(cell) = mutant.entries[at].cell() else { return };
    match cell.role {
        Role::Count => {}
        Role::Shuffled => {
            let (other_at, other) = rng.choose(&mutant.cells_like(cell));
            mutant.set(other_at, cell.value);
            mutant.set(at, other.value);
        }
        _ => mutant.set(at, rng.between(cell.lo, cell.hi)),
    }
}
