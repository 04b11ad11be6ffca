//! Random integers from raw ChaCha8 output. Nothing here depends on floats, the width of `usize`
//! or another crate's sampling, so a seed means the same everywhere and for ever.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// Options, each after its weight. The order of the rows is part of what a seed means.
pub(crate) type Weights<T> = &'static [(u64, T)];

pub(crate) struct Rng(ChaCha8Rng);

impl Rng {
    /// The seed and the class make the key; each case of the class has a stream of its own.
    #[inline]
    pub fn new(seed: u64, class: u8, index: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8] = class;
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(index);
        Self(rng)
    }

    /// Uniform in `0..bound`, by Lemire's multiplication. `bound` is at least 1.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        let Ok(small) = u32::try_from(bound) else {
            return self.wide_up_to(u128::from(bound) - 1) as u64;
        };
        loop {
            let product = u64::from(self.0.next_u32()) * bound;
            // The first test spares nearly every draw the division in the second.
            let fraction = product as u32;
            if fraction >= small || fraction >= small.wrapping_neg() % small {
                return product >> 32;
            }
        }
    }

    /// Uniform in `0..=most`, by drawing as many bits as `most` has until they fit.
    fn wide_up_to(&mut self, most: u128) -> u128 {
        loop {
            let high = if most >> 64 == 0 { 0 } else { self.0.next_u64() };
            let bits = u128::from(high) << 64 | u128::from(self.0.next_u64());
            let value = bits & (u128::MAX >> most.leading_zeros());
            if value <= most {
                return value;
            }
        }
    }

    /// Uniform in `0..bound`.
    #[inline]
    pub fn index(&mut self, bound: usize) -> usize {
        self.below(bound as u64) as usize
    }

    /// Uniform in `lo..=hi`.
    #[inline]
    pub fn between(&mut self, lo: i128, hi: i128) -> i128 {
        match u32::try_from(hi - lo) {
            Ok(width) => lo + i128::from(self.below(u64::from(width) + 1)),
            Err(_) => lo + self.wide_up_to((hi - lo) as u128) as i128,
        }
    }

    /// In `0..=most`, with every number of binary digits equally likely.
    pub fn any_scale(&mut self, most: i128) -> i128 {
        match self.below(u64::from(128 - most.leading_zeros()) + 1) {
            0 => 0,
            bits => self.between(1 << (bits - 1), most.min((1 << bits) - 1)),
        }
    }

    #[inline]
    pub fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    /// One of the options, all equally likely.
    #[inline]
    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.index(options.len())]
    }

    /// One of the options, each as likely as its weight.
    #[inline]
    pub fn weighted<T: Copy>(&mut self, options: &[(u64, T)]) -> T {
        let mut left = self.below(options.iter().map(|(weight, _)| weight).sum());
        let mut at = 0;
        while left >= options[at].0 {
            left -= options[at].0;
            at += 1;
        }
        options[at].1
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// A random order of `0..length`.
    pub fn permutation(&mut self, length: usize) -> Vec<u32> {
        let mut order: Vec<_> = (0..length as u32).collect();
        self.shuffle(&mut order);
        order
    }
}
