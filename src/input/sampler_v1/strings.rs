//! Strings made from earlier strings, since independent ones almost never match or overlap.

use super::features::CaseProfile;
use super::rng::{Rng, Weights};

/// How many earlier strings are kept.
const KEPT: usize = 4;
/// One string in how many is derived from an earlier one, in a `Swarm` case.
const DERIVING_ODDS: Weights<Option<u64>> = &[(3, None), (1, Some(1)), (1, Some(2))];
/// One derived string in this many is reversed, and one in this many has a letter changed.
const REVERSAL_ODDS: u64 = 8;
const CHANGE_ODDS: u64 = 3;

#[derive(Default)]
pub(super) struct EarlierStrings {
    has_decided: bool,
    /// One string in this many is derived, or none is.
    odds: Option<u64>,
    kept: Vec<Vec<u32>>,
}

impl EarlierStrings {
    /// Decides how often strings are derived, if this is the case's first string.
    pub fn decide_odds(&mut self, rng: &mut Rng, profile: CaseProfile) {
        if !self.has_decided && profile == CaseProfile::Swarm {
            self.odds = rng.weighted(DERIVING_ODDS);
        }
        self.has_decided = true;
    }

    pub fn remember(&mut self, rng: &mut Rng, string: &[u32]) {
        if string.is_empty() || self.odds.is_none() {
            return;
        }
        if self.kept.len() == KEPT {
            self.kept.swap_remove(rng.index(KEPT));
        }
        self.kept.push(string.to_vec());
    }

    /// A prefix, suffix or piece of an earlier string, repeated as needed and perhaps with one
    /// letter changed; or nothing, if this string is to be drawn afresh. Its alphabet has
    /// `letters` letters.
    pub fn derive(&self, rng: &mut Rng, length: usize, letters: u32) -> Option<Vec<u32>> {
        if self.kept.is_empty() || length == 0 || !rng.one_in(self.odds?) {
            return None;
        }
        let model = &self.kept[rng.index(self.kept.len())];
        let suffix = (model.len() - length % model.len()) % model.len();
        let anywhere = rng.index(model.len());
        let start = rng.weighted(&[(2, 0), (1, suffix), (1, anywhere)]);
        let copied = model.iter().cycle().skip(start).take(length);
        let mut string: Vec<_> = copied.map(|&letter| letter.min(letters - 1)).collect();
        if rng.one_in(REVERSAL_ODDS) {
            string.reverse();
        }
        if rng.one_in(CHANGE_ODDS) {
            let anywhere = rng.index(length);
            let letter = rng.below(letters.into()) as u32;
            string[rng.choose(&[0, length - 1, anywhere])] = letter;
        }
        Some(string)
    }
}
