//! Makes the entries that libFuzzer runs: the stored inputs first, and then mutations of its corpus
//! with seeded cases among them.

use std::sync::Arc;

use super::comparisons::{ByteMutator, ComparedWords};
use super::fresh::FreshCases;
use super::parents::{ChosenParent, ParentChooser};
use crate::campaign::{Generated, Inputs};
use crate::error::{Cause, Error};
use crate::input::mutation::{KnownInput, Mutator};
use crate::input::sampler_v1::Rng;
use crate::input::{CaseId, Class, Format, Magnitude, Size};
use crate::library::console;
use crate::subject::rust::CheckedFormat;
use crate::token::ProblemId;

/// How many seeded cases are tried before giving up on a legal one.
const FRESH_ATTEMPTS: u64 = 100;

#[derive(Clone, Copy)]
enum FuzzEdit {
    /// The edits of a campaign.
    Usual,
    /// The same, with a compared word as their dictionary.
    WithComparedWord,
    PutComparedNumber,
    Redraw,
    InsertItem,
    Cross,
    Shorten,
}

/// Tuned on `benches/fuzzing`; not critical.
const EDITS: [(u64, FuzzEdit); 6] = [
    (7, FuzzEdit::Usual),
    (2, FuzzEdit::WithComparedWord),
    (5, FuzzEdit::PutComparedNumber),
    (7, FuzzEdit::Redraw),
    (3, FuzzEdit::InsertItem),
    (2, FuzzEdit::Cross),
];

#[derive(Debug, thiserror::Error)]
#[error("no legal input could be generated: {0}")]
struct NothingToFuzz(String);

impl Cause for NothingToFuzz {}

pub(super) struct EntryMaker {
    format: Arc<CheckedFormat>,
    inputs: Inputs,
    /// Those that have not been run yet, with the shortest last.
    stored: Vec<Vec<u8>>,
    has_dropped_long_case: bool,
    compared: ComparedWords,
    fresh: FreshCases,
    parents: ParentChooser,
    parent: ChosenParent,
    /// The seed of the seeded cases, which is the first that libFuzzer gives.
    seed: Option<u64>,
}

impl EntryMaker {
    pub fn new(
        name: &str,
        format: Arc<dyn Format>,
        byte_mutator: ByteMutator,
    ) -> Result<Self, Error> {
        let format = Arc::new(CheckedFormat::new(format)?);
        let inputs = Inputs::new(ProblemId::named(name), Some(format.clone()));
        let tiny_input = any_tiny_input(&inputs);
        let tiny_input = format.fault().map_or(tiny_input, Err)?;
        let compared = ComparedWords::new(byte_mutator);
        Ok(Self {
            format,
            inputs,
            stored: Vec::new(),
            has_dropped_long_case: false,
            compared,
            fresh: FreshCases::new(),
            parents: ParentChooser::new(tiny_input.len()),
            parent: ChosenParent {
                input: KnownInput::new(tiny_input).into(),
                should_shorten: false,
            },
            seed: None,
        })
    }

    /// Makes these inputs the first entries, if they are short enough.
    pub fn start_from(&mut self, mut stored: Vec<Vec<u8>>) {
        stored.sort_by_key(|text| std::cmp::Reverse(text.len()));
        self.stored = stored;
    }

    /// Reads what the last run compared. See [`ComparedWords::read`] for when to call it.
    pub fn read_comparisons(&mut self) {
        self.compared.read();
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn format_fault(&self) -> Option<Error> {
        self.format.fault()
    }

    /// Tells which entry of its corpus libFuzzer would have mutated next.
    pub fn offer_parent(&mut self, offered: &[u8], seed: u32) {
        self.parent = self.parents.choose(offered, &mut Rng::new(seed.into(), 0, 1));
    }

    /// An entry of at most `max_bytes`, with the input that it stands for.
    pub fn next(
        &mut self,
        donor: Option<&[u8]>,
        max_bytes: usize,
        seed: u32,
    ) -> Option<(Vec<u8>, Vec<u8>)> {
        self.fresh.finish_run();
        let mut text = self.stored.pop_if(|text| text.len() <= max_bytes);
        if text.is_none() && !self.fresh.is_due() {
            let mut rng = Rng::new(seed.into(), 0, 0);
            text = self.mutated(donor, max_bytes, &mut rng).filter(|text| text.len() <= max_bytes);
            self.fresh.count_mutated(text.as_ref().map_or(0, Vec::len));
        }
        match text {
            Some(text) => Some((entry_of(&text), text)),
            None => {
                let seed = *self.seed.get_or_insert(seed.into());
                (0..FRESH_ATTEMPTS).find_map(|_| self.seeded(seed, max_bytes))
            }
        }
    }

    /// `None` if no edit gives another legal input.
    fn mutated(&self, donor: Option<&[u8]>, max_bytes: usize, rng: &mut Rng) -> Option<Vec<u8>> {
        let parent = &*self.parent.input;
        let donor = donor.map(KnownInput::new);
        let edit =
            if self.parent.should_shorten { FuzzEdit::Shorten } else { rng.weighted(&EDITS) };
        let dictionary = match edit {
            FuzzEdit::WithComparedWord => self.compared.any_dictionary(rng),
            _ => Default::default(),
        };
        let mutator = Mutator {
            format: &*self.format,
            dictionary: &dictionary,
            operands: &[],
            donor: donor.as_ref().unwrap_or(parent),
            max_count: max_bytes as u64,
        };
        let special = match edit {
            FuzzEdit::PutComparedNumber => {
                mutator.put_number(parent, &self.compared.any_numbers(rng), rng)
            }
            FuzzEdit::Shorten => mutator.shorten(parent, rng),
            FuzzEdit::InsertItem => mutator.insert_item(parent, rng),
            FuzzEdit::Redraw => mutator.redraw(parent, rng),
            FuzzEdit::Cross if donor.is_some() => mutator.cross(parent, rng),
            _ => None,
        };
        Some(special.or_else(|| mutator.mutate(parent, rng))?.text)
    }

    fn seeded(&mut self, seed: u64, max_bytes: usize) -> Option<(Vec<u8>, Vec<u8>)> {
        let id = self.fresh.next();
        let Ok(Generated::Legal(case)) = self.inputs.generate_one(seed, id) else {
            self.fresh.count_illegal();
            return None;
        };
        let text = case.input.text;
        self.fresh.count_fresh(text.len());
        let entry = if text.len() <= max_bytes {
            entry_of(&text)
        } else {
            format!("{}\n", self.inputs.token(seed, id)).into_bytes()
        };
        if entry.len() <= max_bytes {
            return Some((entry, text));
        }
        if !std::mem::replace(&mut self.has_dropped_long_case, true) {
            console::warn(format_args!(
                "long inputs are not run, as -max_len={max_bytes} leaves no room for their tokens"
            ));
        }
        None
    }
}

/// libFuzzer takes an entry of no bytes for a mutation that failed.
fn entry_of(text: &[u8]) -> Vec<u8> {
    if text.is_empty() { b"\n".to_vec() } else { text.to_vec() }
}

/// Fails if there is none, since such a format would be fuzzed for ever without a failure.
fn any_tiny_input(inputs: &Inputs) -> Result<Vec<u8>, Error> {
    let mut broken_rule = String::new();
    for index in 0..FRESH_ATTEMPTS {
        for size in [Size::Tiny, Size::Modest, Size::Medium] {
            match inputs
                .generate_one(0, CaseId { class: Class::Sampled(size, Magnitude::Full), index })?
            {
                Generated::Legal(case) => return Ok(case.input.text),
                Generated::Discarded(rule) => broken_rule = rule,
            }
        }
    }
    Err(NothingToFuzz(broken_rule).into())
}
