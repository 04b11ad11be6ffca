//! The last resort: a bounded, seeded search among strictly shorter inputs.
//!
//! Greedy passes stop where no single edit keeps the failure, though a quite different and shorter
//! input may show it. Half the candidates are near misses of the best input, and half are fresh.

use super::family::Family;
use super::{Shrinker, cells, set};
use crate::input::edit::{Parsed, Reselect};
use crate::input::record::{Cell, Entry, Role};
use crate::input::sampler_v1::{self, CaseId, Class, Rng};
use crate::input::{Input, Size};

const LONG: usize = 80;
const FRESH_START_BUDGET: u64 = 100;
const MAX_BUDGET: u64 = 4000;
/// How many candidates may be made for each that is run: most are too long or seen before.
const DRAWS_PER_RUN: u64 = 8;
/// Near misses are only worth making of a record this short.
const MAX_MUTATED: usize = 2000;

/// How much a search may cost, given what one run costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchDepth {
    /// Runs are dear, or the caller counts them.
    Shallow,
    Deep,
}

impl Shrinker<'_> {
    /// An input that deletion leaves long is dear to refine, so a few short ones are tried first.
    pub(super) fn try_a_fresh_start(&mut self) {
        while cells(&self.best.record).count() > LONG
            && self.improves(|shrinker| shrinker.search(FRESH_START_BUDGET, &[]))
        {}
    }

    pub(super) fn search_shorter(&mut self, depth: SearchDepth) {
        let size = cells(&self.best.record).count().min(1000) as u64;
        let budget = match depth {
            // If no value matters, the failure is one of length, which deletion has settled.
            SearchDepth::Shallow
                if cells(&self.best.record)
                    .all(|cell| cell.role == Role::Count || cell.is_simplest()) =>
            {
                0
            }
            SearchDepth::Shallow => (size.pow(3) / 10).min(MAX_BUDGET / 8),
            SearchDepth::Deep => (30 * size * size).min(MAX_BUDGET),
        };
        let mut families = Vec::new();
        if self.best.record.len() <= MAX_MUTATED {
            self.each_family(|shrinker, at| {
                families.extend(shrinker.family(at).filter(|f| f.removable() > 0))
            });
        }
        self.search(budget, &families);
    }

    /// Stops at the first success. Near misses are made by deleting from `families`.
    fn search(&mut self, budget: u64, families: &[Family]) {
        let length = cells(&self.best.record).count();
        let classes: Vec<_> =
            Class::sampled().filter(|class| class.size() <= size_for(length)).collect();
        let (mut rng, mut case) = (Rng::new(self.accepted, u8::MAX, 0), Input::default());
        let last = self.evaluations + budget;
        for draw in 0..budget * DRAWS_PER_RUN {
            let candidate = if !families.is_empty() && rng.one_in(2) {
                self.near_miss(&families[rng.index(families.len())], &mut rng)
            } else {
                let id = CaseId { class: rng.choose(&classes), index: draw };
                sampler_v1::generate(self.format, self.accepted, id, &mut case)
                    .and_then(|_| self.recorder.parse(&case.text))
                    .ok()
            };
            let shorter = candidate.filter(|candidate| cells(&candidate.record).count() < length);
            if shorter.is_some_and(|candidate| self.consider(candidate))
                || self.evaluations >= last
                || self.stopped
            {
                return;
            }
        }
    }

    /// The best input less an item or two, with a few of its other values changed.
    fn near_miss(&self, family: &Family, rng: &mut Rng) -> Option<Parsed> {
        let start = rng.index(family.units);
        let run = start..family.units.min(start + rng.choose(&[1, 1, 1, 2]));
        let mut edited = family.without(&self.best.record, &run, !rng.one_in(4));
        let known: Vec<_> = cells(&self.best.record).map(|cell| cell.value).collect();
        let loose = |at: &usize| edited[*at].cell().is_some_and(|cell| cell.role != Role::Count);
        let places: Vec<_> = (0..edited.len()).filter(loose).collect();
        for _ in (0..rng.choose(&[1, 1, 2, 2, 3, 5])).filter(|_| !places.is_empty()) {
            let (at, other) = (rng.choose(&places), rng.choose(&places));
            let (Entry::Value(cell), Entry::Value(partner)) = (edited[at], edited[other]) else {
                continue;
            };
            if cell.role == Role::Shuffled || rng.one_in(8) {
                set(&mut edited, other, cell.value);
                set(&mut edited, at, partner.value);
            } else {
                set(&mut edited, at, nudged(&cell, rng.choose(&known), rng));
            }
        }
        self.recorder.repair(&edited, Reselect::SameOption).ok()
    }
}

fn size_for(cells: usize) -> Size {
    match cells {
        ..=5 => Size::Tiny,
        6..=24 => Size::Small,
        _ => Size::Modest,
    }
}

fn nudged(cell: &Cell, known: i128, rng: &mut Rng) -> i128 {
    let options = [
        cell.value + 1,
        cell.value - 1,
        cell.value + known,
        cell.value - known,
        cell.value * 2,
        cell.value / 2,
        known,
        cell.lo,
        cell.hi,
        cell.simplest() + rng.between(-2, 8),
        rng.between(cell.lo, cell.hi),
    ];
    rng.choose(&options)
}
