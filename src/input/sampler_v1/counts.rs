//! How a count is drawn at each size.

use super::features::{CaseFeatures, CaseProfile, Skew, TotalParts};
use super::rng::{Rng, Weights};
use super::special::near_power_of_two;
use crate::input::Size;
use crate::input::class::{Class, SizeLimits};
use crate::input::request::{Position, ValueRequest};

/// How far the uniform baseline lets a count rise.
const UNIFORM_GROWTH: i128 = 19;
/// The slack of a redrawn count doubles with each retry level up to this one.
const MAX_SLACK_LEVEL: u32 = 20;

#[derive(Clone, Copy)]
enum HugeCount {
    Most,
    NearMost,
    NearLeast,
    NearSquareRoot,
    NearPowerOfTwo,
    AnyScale,
    Half,
    Uniform,
}

const HUGE_COUNTS: Weights<HugeCount> = &[
    (3, HugeCount::Most),
    (1, HugeCount::NearMost),
    (1, HugeCount::NearLeast),
    (1, HugeCount::NearSquareRoot),
    (1, HugeCount::NearPowerOfTwo),
    (1, HugeCount::AnyScale),
    (1, HugeCount::Half),
    (2, HugeCount::Uniform),
];

/// A count at one of the sizes below `huge`, which limit how far it rises.
#[derive(Clone, Copy)]
enum LimitedCount {
    Most,
    AnyScale,
    NearPowerOfTwo,
    UpperHalf,
    Uniform,
}

const LIMITED_COUNTS: Weights<LimitedCount> = &[
    (1, LimitedCount::Most),
    (1, LimitedCount::AnyScale),
    (1, LimitedCount::NearPowerOfTwo),
    (2, LimitedCount::UpperHalf),
    (3, LimitedCount::Uniform),
];

/// One count to be drawn, with all that it depends on.
pub(super) struct CountDraw<'a> {
    pub request: &'a ValueRequest<'a>,
    pub position: Position,
    pub class: Class,
    pub features: &'a CaseFeatures,
    pub retry_level: u32,
    /// Whether this is the count that a [`Skew`] sets apart from the later ones.
    pub is_first: bool,
}

impl CountDraw<'_> {
    pub fn draw(&self, rng: &mut Rng) -> i128 {
        let (lo, hi) = self.request.preferred;
        // How far a redrawn count may move from what its size asks for, which may be illegal.
        let slack = match self.retry_level {
            0 => 0,
            level => rng.any_scale(1 << level.min(MAX_SLACK_LEVEL)),
        };
        let mut count = match self.class.size() {
            _ if self.class == Class::Uniform => rng.between(lo, hi.min(lo + UNIFORM_GROWTH)),
            Size::Max | Size::Huge if self.wants_few_parts() => lo.max(1) + slack,
            Size::Max => hi - slack,
            Size::Huge => match self.features.skew {
                Some(skew) => self.skewed(rng, skew, slack),
                None => self.huge(rng, slack),
            },
            size => self.limited(rng, size, slack),
        };
        if self.features.profile == CaseProfile::AntiHash {
            count = 1 << count.max(1).ilog2();
        }
        count.clamp(lo, hi)
    }

    fn wants_few_parts(&self) -> bool {
        self.request.splits_total && self.features.parts == TotalParts::Few
    }

    fn skewed(&self, rng: &mut Rng, skew: Skew, slack: i128) -> i128 {
        let (lo, hi) = self.request.preferred;
        let mut few = || lo + rng.between(2, 8);
        match skew {
            Skew::FewThenMost if self.is_first => few(),
            Skew::MostThenFew if !self.is_first => few(),
            Skew::MostThenHalf if !self.is_first => hi / 2 - slack,
            _ => hi - slack,
        }
    }

    fn huge(&self, rng: &mut Rng, slack: i128) -> i128 {
        let (lo, hi) = self.request.preferred;
        match rng.weighted(HUGE_COUNTS) {
            HugeCount::Most => hi - slack,
            HugeCount::NearMost => hi - rng.between(1, 3),
            HugeCount::NearLeast => lo + rng.between(0, 2),
            HugeCount::NearSquareRoot => hi.max(0).isqrt() * rng.between(1, 2),
            HugeCount::NearPowerOfTwo => near_power_of_two(rng, hi),
            HugeCount::AnyScale => lo + rng.any_scale(hi - lo),
            HugeCount::Half => hi / 2,
            HugeCount::Uniform => rng.between(lo, hi),
        }
    }

    fn limited(&self, rng: &mut Rng, size: Size, slack: i128) -> i128 {
        let (lo, hi) = self.request.preferred;
        let limits = SizeLimits::of(size);
        let volume_used = self.position.volume.saturating_mul(self.request.multiplier).max(1);
        let growth = limits.growth.min(limits.volume / volume_used);
        let most = hi.min(lo + i128::from(growth) + slack);
        match rng.weighted(LIMITED_COUNTS) {
            _ if self.wants_few_parts() => lo.max(1) + rng.between(0, 1),
            LimitedCount::Most => most,
            LimitedCount::AnyScale => lo + rng.any_scale(most - lo),
            LimitedCount::NearPowerOfTwo if size > Size::Small => near_power_of_two(rng, most),
            LimitedCount::UpperHalf => rng.between((lo + most) / 2, most),
            LimitedCount::NearPowerOfTwo | LimitedCount::Uniform => rng.between(lo, most),
        }
    }
}
