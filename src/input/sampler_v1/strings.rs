//! Strings made from earlier strings, since independent ones almost never match or overlap.

use super::{CaseProfile, Sampler};
use crate::input::ValueRequest;

const KEPT: usize = 4;

#[derive(Default)]
pub(super) struct Earlier {
    /// One string in this many borrows; decided at the case's first string.
    odds: Option<u64>,
    strings: Vec<Vec<u32>>,
}

impl Sampler {
    fn borrowing_odds(&mut self) -> u64 {
        let swarm = self.profile == CaseProfile::Swarm;
        let roll = || if swarm { self.rng.choose(&[0, 0, 0, 1, 2]) } else { 0 };
        *self.strings.odds.get_or_insert_with(roll)
    }

    pub(in crate::input) fn remember_string(&mut self, letters: &[u32]) {
        if letters.is_empty() || self.borrowing_odds() == 0 {
            return;
        }
        if self.strings.strings.len() == KEPT {
            self.strings.strings.swap_remove(self.rng.index(KEPT));
        }
        self.strings.strings.push(letters.to_vec());
    }

    /// A prefix, suffix or piece of an earlier string, repeated as needed and perhaps with one
    /// letter changed; or nothing, if this string is to be drawn afresh.
    pub(in crate::input) fn borrowed_string(
        &mut self,
        ask: &ValueRequest,
        length: usize,
    ) -> Option<Vec<u32>> {
        let odds = self.borrowing_odds();
        if self.strings.strings.is_empty()
            || length == 0
            || self.retry_level > 0
            || !self.rng.one_in(odds)
        {
            return None;
        }
        let rng = &mut self.rng;
        let model = &self.strings.strings[rng.index(self.strings.strings.len())];
        let suffix = (model.len() - length % model.len()) % model.len();
        let anywhere = rng.index(model.len());
        let start = rng.choose(&[0, 0, suffix, anywhere]);
        let borrowed = model.iter().cycle().skip(start).take(length);
        let mut letters: Vec<_> = borrowed.map(|&letter| letter.min(ask.hi as u32)).collect();
        if rng.one_in(8) {
            letters.reverse();
        }
        if rng.one_in(3) {
            let anywhere = rng.index(length);
            letters[rng.choose(&[0, length - 1, anywhere])] = rng.between(0, ask.hi) as u32;
        }
        Some(letters)
    }
}
