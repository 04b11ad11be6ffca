//! Values spelled out by a fuzzer's bytes, which lets coverage guide each one. When the bytes run
//! out, every value is the simplest one.

use arbitrary::Unstructured;

use crate::input::provider::Provider;
use crate::input::record::simplest;
use crate::input::request::{Position, ValueRequest};

/// How far one count may rise above its lower bound, and what nested counts may multiply to. Tuned
/// so that a few hundred bytes spell a whole input; not critical.
const COUNT_GROWTH: u64 = 48;
const VOLUME: u64 = 96;
/// The largest step that one byte spells.
const NEAR: u128 = u8::MAX as u128;

/// Where a value of a wide range lies. The first byte of the value chooses this.
#[derive(Clone, Copy)]
enum ValueRegion {
    AboveSimplest,
    BelowSimplest,
    NearTop,
    NearBottom,
    Anywhere,
}

const REGIONS: [ValueRegion; 5] = [
    ValueRegion::AboveSimplest,
    ValueRegion::BelowSimplest,
    ValueRegion::NearTop,
    ValueRegion::NearBottom,
    ValueRegion::Anywhere,
];

pub(in crate::input) struct Bytes<'a>(Unstructured<'a>);

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    fn up_to(&mut self, most: u128) -> i128 {
        self.0.int_in_range(0..=most).unwrap_or(0) as i128
    }
}

impl Provider for Bytes<'_> {
    fn count(&mut self, request: &ValueRequest, position: Position) -> i128 {
        let (lo, hi) = request.preferred;
        let volume_used = position.volume.saturating_mul(request.multiplier).max(1);
        let growth = COUNT_GROWTH.min(VOLUME / volume_used);
        lo + self.up_to(((hi - lo) as u128).min(growth.into()))
    }

    fn value(&mut self, request: &ValueRequest, _: Position, _: u64) -> i128 {
        let (lo, hi) = request.preferred;
        let origin = simplest(lo, hi);
        let width = (hi - lo) as u128;
        // Steps past the upper bound go on from the lower one.
        let above_origin = |step: i128| lo + (origin - lo + step) % (hi - lo + 1);
        if width <= NEAR {
            return above_origin(self.up_to(width));
        }
        match REGIONS[self.index(REGIONS.len())] {
            ValueRegion::AboveSimplest => above_origin(self.up_to(NEAR)),
            ValueRegion::BelowSimplest => (origin - self.up_to(NEAR)).max(lo),
            ValueRegion::NearTop => hi - self.up_to(NEAR),
            ValueRegion::NearBottom => lo + self.up_to(NEAR),
            ValueRegion::Anywhere => above_origin(self.up_to(width)),
        }
    }

    fn index(&mut self, bound: usize) -> usize {
        self.up_to(bound as u128 - 1) as usize
    }
}
