//! Chooses which entry of libFuzzer's corpus to mutate.
//!
//! libFuzzer offers a long entry as often as a short one, and so would spend nearly all its time on
//! the long ones, which it keeps for their loop counts. Here an offer is taken with odds that fall
//! with its length. The other runs go to the newest short entries, where progress is most likely.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::input::fingerprint;
use crate::input::sampler_v1::Rng;
use crate::token::Token;

// These numbers are tuned on `benches/fuzzing`, and are not critical.

/// An entry counts as short up to this many bytes more than a tiny input has.
const SHORT_BYTES: usize = 64;
const NEWEST_KEPT: usize = 8;
/// Of the offers of short entries, one in this many is taken.
const TAKEN_ONE_IN: u64 = 2;

pub(super) struct ParentChooser {
    short_bytes: usize,
    offered_before: HashSet<u64>,
    newest: VecDeque<Vec<u8>>,
}

impl ParentChooser {
    pub fn new(tiny_input_bytes: usize) -> Self {
        Self {
            short_bytes: tiny_input_bytes + SHORT_BYTES,
            offered_before: HashSet::default(),
            newest: VecDeque::new(),
        }
    }

    pub fn choose(&mut self, offered: &[u8], rng: &mut Rng) -> Vec<u8> {
        let is_new = self.offered_before.insert(fingerprint(offered));
        let is_token = String::from_utf8_lossy(offered).parse::<Token>().is_ok();
        let is_affordable = !is_token && rng.index(offered.len().max(1)) < self.short_bytes;
        if is_affordable && is_new {
            self.newest.truncate(NEWEST_KEPT - 1);
            self.newest.push_front(offered.to_vec());
        }
        if self.newest.is_empty() || (is_affordable && rng.one_in(TAKEN_ONE_IN)) {
            return offered.to_vec();
        }
        // Each of the newest gets about the same time.
        let weight = |entry: &Vec<u8>| {
            1 + (self.short_bytes * 100 / entry.len().max(self.short_bytes)) as u64
        };
        let weighted: Vec<_> = self.newest.iter().map(|entry| (weight(entry), entry)).collect();
        rng.weighted(&weighted).clone()
    }
}
