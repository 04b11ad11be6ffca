//! Edits that only pay where coverage tells which of millions of runs to keep.

use super::Mutator;
use super::mutant::any_of;
use crate::input::Input;
use crate::input::record::{Cell, Entry, Role};
use crate::input::sampler_v1::Rng;

/// A crossover replaces at most this many items of a list.
const MAX_CROSSED_ITEMS: i128 = 64;
const REDRAWN_VALUES: [usize; 4] = [1, 1, 2, 3];

impl Mutator<'_> {
    /// `parent` with some neighbouring items of the donor's, or else with one of its values.
    pub fn cross(&self, parent: &[u8], rng: &mut Rng) -> Option<Input> {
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

    /// `parent` with one value, or a few neighbours, drawn again uniformly. That passes a test for
    /// particular values sooner than the usual edits, which favour special ones.
    pub fn redraw(&self, parent: &[u8], rng: &mut Rng) -> Option<Input> {
        self.edited(parent, rng, |_, mutant, rng| {
            let first = mutant.any_value(rng)?;
            let values =
                mutant.cells().filter(|(at, cell)| *at >= first && cell.role != Role::Count);
            let positions: Vec<_> =
                values.map(|(at, _)| at).take(rng.choose(&REDRAWN_VALUES)).collect();
            for at in positions {
                let cell = mutant.entries[at].cell()?;
                if cell.role == Role::Shuffled {
                    let (other_at, other) = rng.choose(&mutant.cells_like(cell));
                    mutant.set(other_at, cell.value);
                    mutant.set(at, other.value);
                } else {
                    mutant.set(at, rng.between(cell.lo, cell.hi));
                }
            }
            Some(())
        })
    }

    /// `parent` with one of `numbers` in place of a value whose range has it.
    pub fn put_number(&self, parent: &[u8], numbers: &[i128], rng: &mut Rng) -> Option<Input> {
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
