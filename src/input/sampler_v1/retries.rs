//! How long sampler 1 goes on when what it drew breaks a rule of the format.

use crate::input::Size;
use crate::input::class::SizeLimits;
use crate::input::provider::{Retries, RetryScope};

/// How often a whole input is drawn.
const INPUT_ATTEMPTS: u32 = 24;
/// The retry level rises by one after this many attempts at a whole input.
const INPUT_ATTEMPTS_PER_LEVEL: u32 = 4;
/// How often the first item of a list may be redrawn, and what each finished item adds to that.
const FIRST_ITEM_RETRIES: u64 = 40;
const RETRIES_PER_ITEM: u64 = 24;
/// How often one value is redrawn before the rule is left to reject the item or the input.
const VALUE_RETRIES: u32 = 12;
/// How many items a case may discard: this many times its size's volume, and at most `MAX_WASTE`.
const WASTE_PER_VOLUME: u64 = 500;
const MAX_WASTE: u64 = 4_000_000;

/// The retries of one case.
pub(super) struct RetryState {
    level: u32,
    wasted: u64,
    max_waste: u64,
}

impl RetryState {
    pub fn new(size: Size) -> Self {
        let max_waste = SizeLimits::of(size).volume.saturating_mul(WASTE_PER_VOLUME).min(MAX_WASTE);
        Self { level: 0, wasted: 0, max_waste }
    }

    pub fn limit_waste(&mut self, items: u64) {
        self.max_waste = self.max_waste.min(items);
    }

    /// Above zero while something is being redrawn. Styles are then set aside, since they may be
    /// what breaks the rule, and the higher the level, the further counts and numbers may stray.
    #[inline]
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Decides whether to redraw, which throws away `discarded` items, and raises the level if so.
    pub fn allow(&mut self, retries: &Retries, discarded: u64) -> bool {
        let is_allowed = match retries.scope {
            RetryScope::Input => retries.current + 1 < INPUT_ATTEMPTS && self.waste(discarded),
            RetryScope::Item => {
                let allowance = FIRST_ITEM_RETRIES + RETRIES_PER_ITEM * retries.finished;
                retries.total < allowance && self.waste(discarded + 1)
            }
            RetryScope::Value if retries.current < VALUE_RETRIES => {
                // The waste counts against the case, but does not stop these few retries.
                self.waste(discarded + 1);
                true
            }
            RetryScope::Value => false,
        };
        if is_allowed {
            self.level = match retries.scope {
                RetryScope::Input => (retries.current + 1) / INPUT_ATTEMPTS_PER_LEVEL,
                RetryScope::Item | RetryScope::Value => self.level + 1,
            };
        }
        is_allowed
    }

    /// Goes back to the level from before the retries of an item or a value.
    pub fn finish(&mut self, retries: &Retries) {
        if retries.scope != RetryScope::Input {
            self.level -= retries.current;
        }
    }

    /// Counts discarded items. Returns whether the case may go on.
    fn waste(&mut self, items: u64) -> bool {
        self.wasted += items;
        self.wasted < self.max_waste
    }
}
