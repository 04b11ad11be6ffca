//! Edits that add, remove or move the items of lists, and keep their counts in step.
//!
//! Each must be the first edit of a mutant, since it takes its positions from the parent's record.

use std::ops::Range;

use super::Mutator;
use super::mutant::{Mutant, any_of, any_run};
use crate::input::edit::{Family, IndexRepair, Recorder};
use crate::input::record::{Entry, ItemBounds, ListKind, Record, Role};
use crate::input::sampler_v1::Rng;

#[derive(Clone, Copy)]
enum ListEdit {
    Delete,
    Repeat,
    SwapItems,
    /// Replaces an item by one of the donor's.
    Splice,
    /// Changes a count alone. The repair cuts its lists, or pads them.
    Resize,
}

const EDITS: [(u64, ListEdit); 5] = [
    (3, ListEdit::Delete),
    (6, ListEdit::Repeat),
    (1, ListEdit::SwapItems),
    (2, ListEdit::Splice),
    (3, ListEdit::Resize),
];

impl Mutator<'_> {
    pub(super) fn edit_list(
        &self,
        record: &Record,
        mutant: &mut Mutant,
        rng: &mut Rng,
    ) -> Option<()> {
        match rng.weighted(&EDITS) {
            ListEdit::Delete => {
                let family = self.any_family(record, rng)?;
                let index_repair = rng.choose(&[IndexRepair::Shift, IndexRepair::Keep]);
                let edit = family.delete(record, any_run(family.units, rng), index_repair);
                mutant.entries = edit.entries().map(|(_, entry)| entry).collect();
            }
            ListEdit::Repeat => repeat_units(mutant, &self.any_family(record, rng)?, rng),
            ListEdit::SwapItems => {
                let items = record.items(any_list(record, rng)?);
                let second = 1 + rng.index(items.len().checked_sub(1).filter(|&more| more > 0)?);
                let second_span = items.item(second);
                let first_span = items.item(rng.index(second));
                let earlier = mutant.entries[first_span.clone()].to_vec();
                let later: Vec<_> = mutant.entries.splice(second_span, earlier).collect();
                mutant.entries.splice(first_span, later);
            }
            ListEdit::Splice => self.splice(record, mutant, 1, rng)?,
            ListEdit::Resize => self.resize(mutant, rng)?,
        }
        Some(())
    }

    /// It has at least one unit.
    pub(super) fn any_family(&self, record: &Record, rng: &mut Rng) -> Option<Family> {
        let starts: Vec<_> = Family::starts(record).collect();
        // The first counts usually govern the whole input, and later ones only an item each.
        let among = if rng.one_in(2) { starts.len().min(3) } else { starts.len() };
        let at = any_of(&starts[..among], rng)?;
        Family::find(&Recorder::new(self.format), record, at).filter(|family| family.units > 0)
    }

    pub(super) fn donor_record(&self) -> Option<&Record> {
        self.donor.parsed(self.format).map(|(record, _)| record)
    }

    /// Replaces up to `most` neighbouring items of a list by as many from a like list of the donor.
    pub(super) fn splice(
        &self,
        record: &Record,
        mutant: &mut Mutant,
        most: usize,
        rng: &mut Rng,
    ) -> Option<()> {
        let donor = self.donor_record()?;
        let open = any_list(record, rng)?;
        let first_site = |record: &Record, open| {
            record.entries_from(open).cells().next().map(|(_, cell)| cell.site)
        };
        let mut alike = lists(donor);
        alike.retain(|&other| first_site(donor, other) == first_site(record, open));
        let given = donor.items(any_of(&alike, rng)?);
        let own = record.items(open);
        let count = most.min(given.len()).min(own.len());
        let taken = any_items(&given, count, rng)?;
        let replaced = any_items(&own, count, rng)?;
        mutant.entries.splice(replaced, donor.entries(taken).map(|(_, entry)| entry));
        Some(())
    }

    fn resize(&self, mutant: &mut Mutant, rng: &mut Rng) -> Option<()> {
        let counts: Vec<_> = mutant.cells().filter(|(_, cell)| cell.role == Role::Count).collect();
        let (at, count) = any_of(&counts, rng)?;
        let most = i128::from(self.max_count);
        let compared = self.operands.iter().filter(|&&(left, _)| i128::from(left) == count.value);
        let compared: Vec<_> = compared.map(|&(_, right)| i128::from(right)).collect();
        let special = match rng.below(6) {
            0 => self.dictionary.number_up_to(most, rng),
            1 => any_of(&compared, rng),
            _ => None,
        };
        let value = special.unwrap_or(count.value + rng.choose(&[1, 1, 1, -1, 2]));
        mutant.set(at, value.min(most));
        Some(())
    }
}

fn repeat_units(mutant: &mut Mutant, family: &Family, rng: &mut Rng) {
    let one = rng.index(family.units);
    let copied = if rng.one_in(2) { one..one + 1 } else { any_run(family.units, rng) };
    let times = rng.choose(&[1, 1, 1, 1, 2, 5]);
    let anywhere = rng.index(family.units + 1);
    let place = rng.choose(&[copied.end, family.units, anywhere]);
    insert_copies(mutant, family, copied, times, place);
}

/// Puts copies of some units at one place in every list of the family. Those in the first list
/// become the focus.
pub(super) fn insert_copies(
    mutant: &mut Mutant,
    family: &Family,
    copied: Range<usize>,
    times: usize,
    place: usize,
) {
    if let Some((at, count)) = family.count {
        mutant.set(at, count.value + (copied.len() * times) as i128);
    }
    let mut insertions = Vec::new();
    for list in &family.lists {
        let copy = mutant.entries[list.span(copied.clone(), family.units)].repeat(times);
        insertions.push((list.span(place..place, family.units).start, copy));
    }
    // From the last place to the first, so that no insertion moves the place of another.
    insertions.sort_by_key(|&(at, _)| std::cmp::Reverse(at));
    for (at, copy) in insertions {
        mutant.focus = at..at + copy.len();
        mutant.entries.splice(at..at, copy);
    }
}

/// The position of each list's `Open`.
fn lists(record: &Record) -> Vec<usize> {
    let is_list = |entry| matches!(entry, Entry::Open(kind) if kind != ListKind::Group);
    record.entries_from(0).filter(|&(_, entry)| is_list(entry)).map(|(at, _)| at).collect()
}

fn any_list(record: &Record, rng: &mut Rng) -> Option<usize> {
    any_of(&lists(record), rng)
}

/// The entries of `count` neighbouring items. The list has at least that many.
fn any_items(items: &ItemBounds, count: usize, rng: &mut Rng) -> Option<Range<usize>> {
    let first = (count > 0).then(|| rng.index(items.len() - count + 1))?;
    Some(items.span(first..first + count))
}
