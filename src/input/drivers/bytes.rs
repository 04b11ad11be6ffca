//! Values from a fuzzer's bytes. When the bytes run out, every value is the simplest one.

use arbitrary::Unstructured;

use crate::input::Size;
use crate::input::record::simplest;
use crate::input::sampler_v1::Class;

/// How far one count may rise above its lower bound, and all nested counts multiplied.
const COUNT_REACH: u64 = 48;
const VOLUME: u64 = 96;

pub(in crate::input) struct Bytes<'a>(Unstructured<'a>);

impl<'a> Bytes<'a> {
    /// Most byte strings spell an input out value by value, which lets coverage guide each one.
    /// A few thousand bytes cannot spell a large input, so the rest name a case of the sampler.
    pub fn open(bytes: &'a [u8]) -> Result<Self, (u64, Class, u64)> {
        let mut data = Unstructured::new(bytes);
        let tag: u8 = data.arbitrary().unwrap_or_default();
        if tag < 224 {
            return Ok(Self(data));
        }
        let (rarity, class, index, seed): (u8, u8, u8, u64) = data.arbitrary().unwrap_or_default();
        let largest = match (tag, rarity) {
            (255, 255) if index >= 224 => Size::Max,
            (255, 224..) => Size::Medium,
            _ => Size::Modest,
        };
        let classes: Vec<_> = Class::sampled().filter(|class| class.size() <= largest).collect();
        Err((seed, classes[usize::from(class) % classes.len()], u64::from(index % 32)))
    }

    pub fn up_to(&mut self, most: u128) -> u128 {
        self.0.int_in_range(0..=most).unwrap_or(0)
    }

    pub fn count(&mut self, lo: i128, hi: i128, volume: u64) -> i128 {
        let reach = COUNT_REACH.min(VOLUME / volume.max(1));
        lo + self.up_to(((hi - lo) as u128).min(reach.into())) as i128
    }

    pub fn value(&mut self, lo: i128, hi: i128) -> i128 {
        let (origin, width) = (simplest(lo, hi), (hi - lo) as u128);
        let near = width.min(255);
        let from_origin = |step: u128| lo + (((origin - lo) as u128 + step) % (width + 1)) as i128;
        match if width > near { self.up_to(4) } else { 0 } {
            0 => from_origin(self.up_to(near)),
            1 => (origin - self.up_to(near) as i128).max(lo),
            2 => hi - self.up_to(near) as i128,
            3 => lo + self.up_to(near) as i128,
            _ => from_origin(self.up_to(width)),
        }
    }
}
