//! How the values of one name are drawn within one case: from which part of their range, how
//! within it, and in what relation to each other.

use super::rng::{Rng, Weights};
use super::special;
use crate::input::record::simplest;
use crate::input::request::{Interval, Position};

/// One style in this many is simply uniform.
const UNIFORM_ODDS: u64 = 5;
const WINDOW_WIDTHS: Weights<i128> =
    &[(1, 0), (3, 1), (2, 2), (1, 3), (1, 5), (1, 9), (1, 30), (1, 100)];
const WINDOWS: Weights<Window> = &[
    (7, Window::Whole),
    (4, Window::NearZero),
    (2, Window::Top),
    (1, Window::Bottom),
    (1, Window::Positive),
    (1, Window::Negative),
];
const DISTRIBUTIONS: Weights<fn(&mut Rng) -> Distribution> = &[
    (8, |_| Distribution::Uniform),
    (2, |_| Distribution::AnyScale),
    (2, |_| Distribution::Special),
    (1, |_| Distribution::Ends),
    (1, |rng| Distribution::Multiples(rng.below(FACTOR_STEPS.into()) as u32)),
    (2, |_| Distribution::Mixed),
];
const PATTERNS: Weights<fn(&mut Rng) -> Pattern> = &[
    (15, |_| Pattern::Independent),
    (5, |rng| Pattern::Pool(rng.weighted(POOL_SIZES))),
    (2, |rng| Pattern::Periodic(rng.weighted(PERIODS))),
    (1, |rng| Pattern::Runs(rng.choose(&RUN_LENGTHS))),
    (3, |rng| Pattern::Ramp(rng.choose(&[Ramp::Up, Ramp::Down]))),
    (1, |rng| Pattern::Ramp(rng.choose(&[Ramp::Peak, Ramp::Valley, Ramp::Zigzag, Ramp::Steps]))),
    (1, |rng| rng.choose(&[Pattern::Palindrome, Pattern::ThueMorse])),
    (4, |_| Pattern::NearRecent),
];
const POOL_SIZES: Weights<usize> = &[(2, 1), (2, 2), (1, 3), (1, 5), (1, 12)];
const PERIODS: Weights<usize> = &[(2, 2), (1, 3), (1, 4), (1, 5), (1, 7)];
const RUN_LENGTHS: [u64; 4] = [2, 4, 16, 500];
const NOISES: Weights<Noise> =
    &[(1, Noise::OneIn(3)), (1, Noise::OneIn(10)), (2, Noise::Once), (6, Noise::Never)];
const RELATIONS: Weights<Relation> = &[
    (5, Relation::Equal),
    (2, Relation::Adjacent),
    (1, Relation::Near),
    (1, Relation::SumOfTwo),
    (1, Relation::Negated),
];

/// The factor of [`Distribution::Multiples`] has one of this many sizes.
const FACTOR_STEPS: u32 = 64;
/// One value in this many of [`Pattern::NearRecent`] is drawn afresh.
const FRESH_ODDS: u64 = 3;
const RECENT_NUMBERS: usize = 8;
/// The most values that a palindrome remembers.
const MAX_REMEMBERED: usize = 1 << 20;

/// The part of its range that a value comes from.
#[derive(Clone, Copy)]
enum Window {
    Whole,
    /// Within the style's width of the simplest value, the upper bound or the lower bound.
    NearZero,
    Top,
    Bottom,
    /// The upper or lower half, if the range does not have both signs.
    Positive,
    Negative,
}

#[derive(Clone, Copy)]
enum Distribution {
    Uniform,
    /// Every number of binary digits is equally likely.
    AnyScale,
    Special,
    /// The bounds and their neighbours.
    Ends,
    /// Multiples of one factor, which has this many `FACTOR_STEPS`ths of the range's digits.
    Multiples(u32),
    /// Another distribution for every value.
    Mixed,
}

/// How the values relate to each other.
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
    /// In some [`Relation`] to a recent number of any name.
    NearRecent,
}

#[derive(Clone, Copy)]
enum Relation {
    Equal,
    Adjacent,
    Near,
    SumOfTwo,
    Negated,
}

#[derive(Clone, Copy)]
enum Ramp {
    Up,
    Down,
    Peak,
    Valley,
    Zigzag,
    /// Up by one from the simplest value of the window.
    Steps,
}

/// How often a value ignores the rest of its style.
#[derive(Clone, Copy)]
enum Noise {
    Never,
    OneIn(u64),
    /// About once in the whole input.
    Once,
}

#[derive(Clone, Copy)]
pub(in crate::input) struct Style {
    window: Window,
    width: i128,
    distribution: Distribution,
    pattern: Pattern,
    noise: Noise,
}

impl Style {
    pub const UNIFORM: Self = Self {
        window: Window::Whole,
        width: 0,
        distribution: Distribution::Uniform,
        pattern: Pattern::Independent,
        noise: Noise::Never,
    };
    pub const HIGHEST: Self = Self { window: Window::Top, ..Self::UNIFORM };
    pub const LOWEST: Self = Self { window: Window::Bottom, ..Self::UNIFORM };
    pub const ASCENDING: Self = Self { pattern: Pattern::Ramp(Ramp::Up), ..Self::UNIFORM };
    pub const DESCENDING: Self = Self { pattern: Pattern::Ramp(Ramp::Down), ..Self::UNIFORM };
    pub const THUE_MORSE: Self =
        Self { window: Window::NearZero, pattern: Pattern::ThueMorse, ..Self::UNIFORM };

    pub fn draw(rng: &mut Rng) -> Self {
        if rng.one_in(UNIFORM_ODDS) {
            return Self::UNIFORM;
        }
        let width = rng.weighted(WINDOW_WIDTHS);
        let window = rng.weighted(WINDOWS);
        let distribution = rng.weighted(DISTRIBUTIONS)(rng);
        let pattern = rng.weighted(PATTERNS)(rng);
        let noise = rng.weighted(NOISES);
        Self { window, width, distribution, pattern, noise }
    }

    #[inline]
    fn window_of(&self, (lo, hi): Interval) -> Interval {
        match self.window {
            Window::Whole => (lo, hi),
            Window::NearZero => {
                let origin = simplest(lo, hi);
                let width = self.width.max(1);
                (lo.max(origin - width), hi.min(origin + width))
            }
            Window::Top => (lo.max(hi - self.width), hi),
            Window::Bottom => (lo, hi.min(lo + self.width)),
            Window::Positive if lo < 0 && hi > 0 => (1, hi),
            Window::Negative if lo < 0 && hi > 0 => (lo, -1),
            Window::Positive => (lo + (hi - lo) / 2, hi),
            Window::Negative => (lo, lo + (hi - lo) / 2),
        }
    }
}

/// The last few numbers drawn, under any name.
#[derive(Default)]
pub(in crate::input) struct RecentNumbers {
    values: [i128; RECENT_NUMBERS],
    added: usize,
}

impl RecentNumbers {
    #[inline]
    pub fn add(&mut self, value: i128) {
        self.values[self.added % RECENT_NUMBERS] = value;
        self.added += 1;
    }

    /// A number that is related to one of these, if there are any.
    fn related(&self, rng: &mut Rng) -> Option<i128> {
        let known = &self.values[..self.added.min(RECENT_NUMBERS)];
        if known.is_empty() {
            return None;
        }
        let value = rng.choose(known);
        Some(match rng.weighted(RELATIONS) {
            Relation::Equal => value,
            Relation::Adjacent => value + rng.choose(&[-1, 1]),
            Relation::Near => value + rng.between(-5, 5),
            Relation::SumOfTwo => value + rng.choose(known),
            Relation::Negated => -value,
        })
    }
}

/// The values of one name, as they are drawn in a style.
pub(in crate::input) struct StyledValues {
    style: Style,
    /// The values that the pattern repeats.
    remembered: Vec<i128>,
    drawn: usize,
}

impl StyledValues {
    pub fn new(style: Style) -> Self {
        Self { style, remembered: Vec::new(), drawn: 0 }
    }

    #[inline]
    pub fn next(
        &mut self,
        rng: &mut Rng,
        range: Interval,
        position: Position,
        recent: &RecentNumbers,
    ) -> i128 {
        let is_noise = match self.style.noise {
            Noise::Never => false,
            Noise::OneIn(odds) => rng.one_in(odds),
            Noise::Once => rng.one_in(position.volume.max(2)),
        };
        let window = self.style.window_of(range);
        let value = self.follow_pattern(rng, window, position, recent);
        self.drawn += 1;
        if is_noise { Distribution::Mixed.draw(rng, range) } else { value.clamp(range.0, range.1) }
    }

    #[inline]
    fn follow_pattern(
        &mut self,
        rng: &mut Rng,
        window: Interval,
        position: Position,
        recent: &RecentNumbers,
    ) -> i128 {
        let (lo, hi) = window;
        let distribution = self.style.distribution;
        // The other patterns repeat values: they say which of the remembered ones comes next.
        let slot = match self.style.pattern {
            Pattern::Independent => return distribution.draw(rng, window),
            Pattern::Ramp(ramp) if position.length > 1 => return ramp.draw(rng, window, position),
            Pattern::Ramp(_) => return distribution.draw(rng, window),
            Pattern::NearRecent => {
                return match recent.related(rng) {
                    Some(value) if (lo..=hi).contains(&value) && !rng.one_in(FRESH_ODDS) => value,
                    _ => distribution.draw(rng, window),
                };
            }
            Pattern::ThueMorse => {
                return if position.index.count_ones().is_multiple_of(2) { lo } else { hi };
            }
            Pattern::Pool(size) => rng.index(size),
            Pattern::Periodic(period) => self.drawn % period,
            Pattern::Runs(length) => {
                if rng.one_in(length) {
                    self.remembered.clear();
                }
                0
            }
            Pattern::Palindrome => {
                if position.index == 0 {
                    self.remembered.clear();
                }
                let mirrored = position.length.saturating_sub(position.index + 1);
                position.index.min(mirrored) as usize % MAX_REMEMBERED
            }
        };
        while self.remembered.len() <= slot {
            self.remembered.push(distribution.draw(rng, window));
        }
        self.remembered[slot]
    }
}

impl Distribution {
    #[inline]
    fn draw(self, rng: &mut Rng, (lo, hi): Interval) -> i128 {
        match self {
            _ if lo == hi => lo,
            Self::Uniform => rng.between(lo, hi),
            // A range of two or three values has nothing to be biased towards.
            _ if hi - lo < 3 => rng.between(lo, hi),
            _ => self.draw_biased(rng, lo, hi),
        }
    }

    fn draw_biased(self, rng: &mut Rng, lo: i128, hi: i128) -> i128 {
        let origin = simplest(lo, hi);
        match self {
            Self::Uniform => rng.between(lo, hi),
            Self::AnyScale => {
                let is_below = origin == hi || (origin > lo && rng.one_in(2));
                if is_below {
                    origin - rng.any_scale(origin - lo)
                } else {
                    origin + rng.any_scale(hi - origin)
                }
            }
            Self::Special => special::number(rng, lo, hi),
            Self::Ends => rng.weighted(&[(3, lo), (1, lo + 1), (1, hi - 1), (3, hi), (1, origin)]),
            Self::Multiples(step) => {
                let bits = (hi - lo).ilog2() * step / FACTOR_STEPS;
                // Two factors in three are not powers of two.
                let factor = (1 << bits) + i128::from(step % 3);
                (rng.between(lo, hi) / factor * factor).clamp(lo, hi)
            }
            Self::Mixed => {
                let one = rng.choose(&[Self::Uniform, Self::AnyScale, Self::Special, Self::Ends]);
                one.draw_biased(rng, lo, hi)
            }
        }
    }
}

impl Ramp {
    /// Cuts the window into one slice for each item of the list, and draws from this item's slice.
    fn draw(self, rng: &mut Rng, (lo, hi): Interval, position: Position) -> i128 {
        let index = position.index;
        let last = position.length - 1;
        let towards_middle = 2 * index.min(last - index);
        let slice = i128::from(match self {
            Ramp::Up => index,
            Ramp::Down => last - index,
            Ramp::Peak => towards_middle,
            Ramp::Valley => last - towards_middle,
            Ramp::Zigzag if index.is_multiple_of(2) => index / 2,
            Ramp::Zigzag => last - index / 2,
            Ramp::Steps => return simplest(lo, hi) + i128::from(index),
        });
        let start_of = |slice: i128| lo + (hi - lo + 1) * slice / i128::from(position.length);
        let start = start_of(slice);
        rng.between(start, start.max(start_of(slice + 1) - 1))
    }
}
