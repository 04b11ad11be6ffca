//! How the values of one name are drawn within one case: from which part of their range, how
//! within it, and in what relation to each other.

use super::{Position, Rng, special};
use crate::input::record::simplest;

/// The most values that a style remembers.
const MEMORY: usize = 1 << 20;

#[derive(Clone, Copy)]
enum Window {
    Whole,
    NearZero(i128),
    Top(i128),
    Bottom(i128),
    Positive,
    Negative,
}

#[derive(Clone, Copy)]
enum Pick {
    Uniform,
    AnyScale,
    Special,
    /// The bounds and their neighbours.
    Ends,
    /// Multiples of one number, itself a share of the range in 64ths of its digits.
    Multiples(u32),
    /// Another way for every value.
    Mixed,
}

#[derive(Clone, Copy)]
enum Pattern {
    Independent,
    /// This many distinct values.
    Pool(usize),
    Periodic(usize),
    /// A value is kept for about this many draws.
    Runs(u64),
    Ramp(Ramp),
    /// The second half mirrors the first.
    Palindrome,
    /// The ends of the window in Thue-Morse order, which defeats polynomial hashes modulo 2^64.
    ThueMorse,
    /// Equal or close to a recent value of any name, or to the sum of two.
    Echo,
}

#[derive(Clone, Copy)]
enum Ramp {
    Up,
    Down,
    Peak,
    Valley,
    Zigzag,
    /// Up by one from the start of the window.
    Steps,
}

#[derive(Clone, Copy)]
pub(super) struct Recipe {
    window: Window,
    pick: Pick,
    pattern: Pattern,
    noise: Noise,
}

/// How often a value ignores the recipe.
#[derive(Clone, Copy)]
enum Noise {
    Never,
    OneIn(u64),
    /// About once in the whole input.
    Once,
}

impl Recipe {
    pub const UNIFORM: Self = Self {
        window: Window::Whole,
        pick: Pick::Uniform,
        pattern: Pattern::Independent,
        noise: Noise::Never,
    };
    pub const HIGHEST: Self = Self { window: Window::Top(0), ..Self::UNIFORM };
    pub const LOWEST: Self = Self { window: Window::Bottom(0), ..Self::UNIFORM };
    pub const ASCENDING: Self = Self { pattern: Pattern::Ramp(Ramp::Up), ..Self::UNIFORM };
    pub const DESCENDING: Self = Self { pattern: Pattern::Ramp(Ramp::Down), ..Self::UNIFORM };

    pub const THUE_MORSE: Self =
        Self { window: Window::NearZero(1), pattern: Pattern::ThueMorse, ..Self::UNIFORM };

    pub fn roll(rng: &mut Rng) -> Self {
        if rng.one_in(5) {
            return Self::UNIFORM;
        }
        let width = rng.choose(&[0, 1, 1, 1, 2, 2, 3, 5, 9, 30, 100]);
        let window = match rng.below(16) {
            0..=6 => Window::Whole,
            7..=10 => Window::NearZero(width.max(1)),
            11 | 12 => Window::Top(width),
            13 => Window::Bottom(width),
            14 => Window::Positive,
            _ => Window::Negative,
        };
        let pick = match rng.below(16) {
            0..=7 => Pick::Uniform,
            8 | 9 => Pick::AnyScale,
            10 | 11 => Pick::Special,
            12 => Pick::Ends,
            13 => Pick::Multiples(rng.below(64) as u32),
            _ => Pick::Mixed,
        };
        let ramps = [Ramp::Peak, Ramp::Valley, Ramp::Zigzag, Ramp::Steps];
        let pattern = match rng.below(32) {
            0..=14 => Pattern::Independent,
            15..=19 => Pattern::Pool(rng.choose(&[1, 1, 2, 2, 3, 5, 12])),
            20 | 21 => Pattern::Periodic(rng.choose(&[2, 2, 3, 4, 5, 7])),
            22 => Pattern::Runs(rng.choose(&[2, 4, 16, 500])),
            23..=25 => Pattern::Ramp(rng.choose(&[Ramp::Up, Ramp::Down])),
            26 => Pattern::Ramp(rng.choose(&ramps)),
            27 => rng.choose(&[Pattern::Palindrome, Pattern::ThueMorse]),
            _ => Pattern::Echo,
        };
        let noise = match rng.below(10) {
            0 => Noise::OneIn(3),
            1 => Noise::OneIn(10),
            2 | 3 => Noise::Once,
            _ => Noise::Never,
        };
        Self { window, pick, pattern, noise }
    }
}

/// The last few numbers drawn, under any name.
#[derive(Default)]
pub(super) struct Recent {
    values: [i128; 8],
    added: usize,
}

impl Recent {
    #[inline]
    pub fn add(&mut self, value: i128) {
        self.values[self.added % 8] = value;
        self.added += 1;
    }

    fn echo(&self, rng: &mut Rng) -> Option<i128> {
        let known = Some(&self.values[..self.added.min(8)]).filter(|known| !known.is_empty())?;
        let value = rng.choose(known);
        Some(match rng.below(10) {
            0..=4 => value,
            5 | 6 => value + rng.choose(&[-1, 1]),
            7 => value + rng.between(-5, 5),
            8 => value + rng.choose(known),
            _ => -value,
        })
    }
}

pub(super) struct Style {
    recipe: Recipe,
    memory: Vec<i128>,
    drawn: usize,
}

impl Style {
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, memory: Vec::new(), drawn: 0 }
    }

    #[inline]
    pub fn draw(
        &mut self,
        rng: &mut Rng,
        range: (i128, i128),
        position: Position,
        recent: &Recent,
    ) -> i128 {
        let noisy = match self.recipe.noise {
            Noise::Never => false,
            Noise::OneIn(odds) => rng.one_in(odds),
            Noise::Once => rng.one_in(position.volume.max(2)),
        };
        let window = self.recipe.window.within(range);
        let value = self.follow_pattern(rng, window, position, recent);
        self.drawn += 1;
        if noisy { Pick::Mixed.draw(rng, range) } else { value.clamp(range.0, range.1) }
    }

    #[inline]
    fn follow_pattern(
        &mut self,
        rng: &mut Rng,
        window: (i128, i128),
        position: Position,
        recent: &Recent,
    ) -> i128 {
        let pick = self.recipe.pick;
        let slot = match self.recipe.pattern {
            Pattern::Independent => return pick.draw(rng, window),
            Pattern::Ramp(ramp) if position.length > 1 => return ramp.draw(rng, window, position),
            Pattern::Ramp(_) => return pick.draw(rng, window),
            Pattern::Echo => {
                let echo = recent.echo(rng).filter(|echo| (window.0..=window.1).contains(echo));
                return echo.filter(|_| !rng.one_in(3)).unwrap_or_else(|| pick.draw(rng, window));
            }
            Pattern::Pool(size) => rng.index(size),
            Pattern::Periodic(period) => self.drawn % period,
            Pattern::ThueMorse => {
                return if position.index.count_ones().is_multiple_of(2) {
                    window.0
                } else {
                    window.1
                };
            }
            Pattern::Runs(length) => {
                if rng.one_in(length) {
                    self.memory.clear();
                }
                0
            }
            Pattern::Palindrome => {
                if position.index == 0 {
                    self.memory.clear();
                }
                position.index.min(position.length.saturating_sub(position.index + 1)) as usize
                    % MEMORY
            }
        };
        while self.memory.len() <= slot {
            self.memory.push(pick.draw(rng, window));
        }
        self.memory[slot]
    }
}

impl Window {
    #[inline]
    fn within(self, (lo, hi): (i128, i128)) -> (i128, i128) {
        match self {
            Window::Whole => (lo, hi),
            Window::NearZero(width) => {
                let origin = simplest(lo, hi);
                (lo.max(origin - width), hi.min(origin + width))
            }
            Window::Top(width) => (lo.max(hi - width), hi),
            Window::Bottom(width) => (lo, hi.min(lo + width)),
            Window::Positive if lo < 0 && hi > 0 => (1, hi),
            Window::Negative if lo < 0 && hi > 0 => (lo, -1),
            Window::Positive => (lo + (hi - lo) / 2, hi),
            Window::Negative => (lo, lo + (hi - lo) / 2),
        }
    }
}

impl Pick {
    #[inline]
    fn draw(self, rng: &mut Rng, (lo, hi): (i128, i128)) -> i128 {
        match self {
            _ if lo == hi => lo,
            Pick::Uniform => rng.between(lo, hi),
            _ if hi - lo < 3 => rng.between(lo, hi),
            _ => self.draw_biased(rng, lo, hi),
        }
    }

    fn draw_biased(self, rng: &mut Rng, lo: i128, hi: i128) -> i128 {
        let origin = simplest(lo, hi);
        match self {
            Pick::Uniform => rng.between(lo, hi),
            Pick::AnyScale if origin == hi || (origin > lo && rng.one_in(2)) => {
                origin - rng.any_scale(origin - lo)
            }
            Pick::AnyScale => origin + rng.any_scale(hi - origin),
            Pick::Special => special::number(rng, lo, hi),
            Pick::Ends => rng.choose(&[lo, lo, lo, lo + 1, hi - 1, hi, hi, hi, origin]),
            Pick::Multiples(share) => {
                let factor = (1 << ((hi - lo).ilog2() * share / 64)) + i128::from(share % 3);
                (rng.between(lo, hi) / factor * factor).clamp(lo, hi)
            }
            Pick::Mixed => {
                let ways = [Pick::Uniform, Pick::AnyScale, Pick::Special, Pick::Ends];
                rng.choose(&ways).draw_biased(rng, lo, hi)
            }
        }
    }
}

impl Ramp {
    /// Cuts the window into a slice an item, and draws from this item's slice.
    fn draw(self, rng: &mut Rng, (lo, hi): (i128, i128), position: Position) -> i128 {
        let (index, last) = (position.index, position.length - 1);
        let from_edge = 2 * index.min(last - index);
        let slice = i128::from(match self {
            Ramp::Up => index,
            Ramp::Down => last - index,
            Ramp::Peak => from_edge,
            Ramp::Valley => last - from_edge,
            Ramp::Zigzag if index % 2 == 0 => index / 2,
            Ramp::Zigzag => last - index / 2,
            Ramp::Steps => return simplest(lo, hi) + i128::from(index),
        });
        let edge = |slice: i128| lo + (hi - lo + 1) * slice / i128::from(position.length);
        let start = edge(slice);
        rng.between(start, start.max(edge(slice + 1) - 1))
    }
}
