//! Makes a new input from a known one, by a few random edits of its record. As in shrinking, an edit
//! only proposes, and the format repairs the result into a legal input.
//!
//! The odds in this folder are tuned on the bug zoo, and none is critical.

mod for_fuzzers;
mod known_input;
mod lists;
mod mutant;
mod numbers;
mod salvage;
mod strings;
#[cfg(test)]
mod tests;

use super::edit::{Edit, Recorder, Reselect};
use super::record::Record;
use super::sampler_v1::Rng;
use super::{Dictionary, Format, Input};
use mutant::Mutant;

pub(crate) use known_input::KnownInput;
pub(crate) use salvage::salvage;

/// How often to start again, if the edits break a rule or change nothing.
const ATTEMPTS: usize = 6;
/// One changed count could otherwise make a grid of millions of cells.
const MAX_ITEMS: u64 = 12_000;
const VALUE_EDITS: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 5];
const VALUE_EDITS_AFTER_LIST_EDIT: [usize; 6] = [0, 0, 1, 1, 2, 3];
/// About the entries of one item.
const NEARBY_ENTRIES: usize = 3;
const LIST_EDIT_ONE_IN: u64 = 3;

pub(crate) struct Mutator<'a> {
    pub format: &'a dyn Format,
    pub dictionary: &'a Dictionary,
    /// Pairs of numbers that a program compared when it ran the parent, and found to differ.
    pub operands: &'a [(i64, i64)],
    /// Another legal input, to take parts from.
    pub donor: &'a KnownInput<'a>,
    /// No count is raised above this.
    pub max_count: u64,
}

impl Mutator<'_> {
    /// A legal input that differs from `parent`, if one is found.
    pub fn mutate(&self, parent: &KnownInput<'_>, rng: &mut Rng) -> Option<Input> {
        self.edited(parent, rng, |record, mutant, rng| {
            let has_edited_list =
                rng.one_in(LIST_EDIT_ONE_IN) && self.edit_list(record, mutant, rng).is_some();
            let edits =
                if has_edited_list { &VALUE_EDITS_AFTER_LIST_EDIT[..] } else { &VALUE_EDITS };
            for _ in 0..rng.choose(edits) {
                self.edit_value(mutant, rng);
            }
            Some(())
        })
    }

    /// The first legal input other than `parent` that `edit` leads to. It is given the parent's
    /// record, and a copy to change.
    fn edited(
        &self,
        parent: &KnownInput<'_>,
        rng: &mut Rng,
        edit: impl Fn(&Record, &mut Mutant, &mut Rng) -> Option<()>,
    ) -> Option<Input> {
        let recorder = Recorder::new(self.format).up_to_items(MAX_ITEMS);
        let (record, spellings) = parent.parsed(self.format)?;
        for _ in 0..ATTEMPTS {
            let mut mutant = Mutant::new(record, spellings);
            if edit(record, &mut mutant, rng).is_none() {
                continue;
            }
            let reselect = rng.choose(&[Reselect::SameOption, Reselect::SameRank]);
            if let Ok(child) = recorder.repair(&Edit::new(&mutant.into_record()), reselect)
                && child.text != parent.text()
                && child.extent.largest_count <= self.max_count
            {
                return Some(child.into_input());
            }
        }
        None
    }

    /// Like all edits, it returns `None` if it does not apply to this input.
    fn edit_value(&self, mutant: &mut Mutant, rng: &mut Rng) -> Option<()> {
        let at = mutant.value_to_edit(rng)?;
        if mutant.focus.is_empty() && rng.one_in(2) {
            mutant.focus = at.saturating_sub(NEARBY_ENTRIES)..at + NEARBY_ENTRIES + 1;
        }
        match mutant.string_around(at) {
            Some(string) if !rng.one_in(3) => self.edit_string(mutant, string, rng),
            _ => self.edit_number(mutant, at, rng),
        }
    }
}
