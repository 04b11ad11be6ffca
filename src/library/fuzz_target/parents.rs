//! Chooses which entry of libFuzzer's corpus to mutate.
//!
//! libFuzzer offers a long entry as often as a short one, and so would spend nearly all its time on
//! the long ones, which it keeps for their loop counts. Here an offer is taken with odds that fall
//! with its length. Some other offers are taken to be shortened: libFuzzer replaces an entry by a
//! shorter one that covers the same. The rest go to the newest short entries, where progress is most
//! likely.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;

use crate::input::fingerprint;
use crate::input::mutation::KnownInput;
use crate::input::sampler_v1::Rng;
use crate::token::Token;

// These numbers are tuned on `benches/fuzzing`, and are not critical.

/// An entry counts as short up to this many bytes more than a tiny input has.
const SHORT_BYTES: usize = 64;
const NEWEST_KEPT: usize = 32;
/// Of the offers of short entries, one in this many is taken.
const TAKEN_ONE_IN: u64 = 2;
/// How many offers of a long entry are spent on shortening it.
const SHORTENING_OFFERS: u32 = 4;
/// The entries are forgotten, and parsed anew, once they come to this many bytes.
const MAX_KNOWN_BYTES: usize = 8 << 20;
/// The weight of a short entry.
const FULL_WEIGHT: u64 = 1 << 20;

pub(super) struct ChosenParent {
    pub input: Rc<KnownInput<'static>>,
    pub should_shorten: bool,
}

pub(super) struct ParentChooser {
    short_bytes: usize,
    /// The entries that have been offered, by their fingerprints.
    known: HashMap<u64, OfferedEntry>,
    known_bytes: usize,
    newest: VecDeque<Rc<KnownInput<'static>>>,
}

struct OfferedEntry {
    input: Rc<KnownInput<'static>>,
    is_token: bool,
    offers: u32,
}

impl ParentChooser {
    pub fn new(tiny_input_bytes: usize) -> Self {
        Self {
            short_bytes: tiny_input_bytes + SHORT_BYTES,
            known: HashMap::default(),
            known_bytes: 0,
            newest: VecDeque::new(),
        }
    }

    pub fn choose(&mut self, offered: &[u8], rng: &mut Rng) -> ChosenParent {
        let is_long = offered.len() > self.short_bytes;
        let entry = self.count_offer(offered);
        let input = entry.input.clone();
        let can_mutate = !entry.is_token;
        let should_shorten = can_mutate && is_long && entry.offers <= SHORTENING_OFFERS;
        if can_mutate && entry.offers == 1 {
            self.newest.truncate(NEWEST_KEPT - 1);
            self.newest.push_front(input.clone());
        }
        let is_taken = can_mutate && rng.below(FULL_WEIGHT * TAKEN_ONE_IN) < self.weight(offered);
        if should_shorten || is_taken || self.newest.is_empty() {
            return ChosenParent { input, should_shorten };
        }
        ChosenParent { input: self.any_newest(rng), should_shorten: false }
    }

    fn count_offer(&mut self, offered: &[u8]) -> &OfferedEntry {
        if self.known_bytes > MAX_KNOWN_BYTES {
            self.known.clear();
            self.known_bytes = 0;
        }
        let entry = self.known.entry(fingerprint(offered)).or_insert_with(|| {
            self.known_bytes += offered.len();
            OfferedEntry {
                input: Rc::new(KnownInput::new(offered.to_vec())),
                is_token: String::from_utf8_lossy(offered).parse::<Token>().is_ok(),
                offers: 0,
            }
        });
        entry.offers = entry.offers.saturating_add(1);
        entry
    }

    fn any_newest(&self, rng: &mut Rng) -> Rc<KnownInput<'static>> {
        let by_age = (1..).zip(&self.newest);
        let weighted: Vec<_> =
            by_age.map(|(age, entry)| (self.weight(entry.text()).div_ceil(age), entry)).collect();
        rng.weighted(&weighted).clone()
    }

    /// A run of a longer entry costs more, and an edit of it is also less likely to hit the place
    /// that matters. So the weight falls with the square of the length. It is at least 1.
    fn weight(&self, entry: &[u8]) -> u64 {
        let excess = (entry.len() as f64 / self.short_bytes as f64).max(1.0);
        (FULL_WEIGHT as f64 / (excess * excess)).ceil() as u64
    }
}
