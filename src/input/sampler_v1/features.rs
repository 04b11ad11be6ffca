//! The choices that hold for a whole case.

use super::rng::{Rng, Weights};
use super::style::Style;
use crate::input::Size;
use crate::input::class::{CaseId, Class};

/// What all the values of one case have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::input) enum CaseProfile {
    /// Everything uniform.
    Plain,
    Highest,
    Lowest,
    /// Named values at their lower and upper bounds by turns, as in the widest queries.
    LowThenHigh,
    HighThenLow,
    Ascending,
    Descending,
    /// Indices uniform and other numbers highest: the largest weights on a random structure.
    Heavy,
    /// The classic test against hashing: two values in Thue-Morse order, in lengths that are
    /// powers of two.
    AntiHash,
    /// Each named value lowest, highest or uniform.
    Extreme,
    /// Each named value has a style of its own.
    Swarm,
}

/// Between how many items a bounded total is split, such as the tests that share `sum(n) <= 2e5`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TotalParts {
    Few,
    Many,
}

/// How the first count of a huge case relates to the later ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Skew {
    /// Later counts and lone numbers are halfway: the worst case of what costs `k * (n - k)`.
    MostThenHalf,
    /// Such as many operations on a short array, which even a brute force can follow.
    FewThenMost,
    MostThenFew,
}

/// The first cases of the class `max`, by index.
const FIRST_AT_MAX: [(CaseProfile, TotalParts); 10] = [
    (CaseProfile::Plain, TotalParts::Few),
    (CaseProfile::Highest, TotalParts::Few),
    (CaseProfile::Lowest, TotalParts::Few),
    (CaseProfile::Plain, TotalParts::Many),
    (CaseProfile::Heavy, TotalParts::Few),
    (CaseProfile::LowThenHigh, TotalParts::Few),
    (CaseProfile::HighThenLow, TotalParts::Few),
    (CaseProfile::Ascending, TotalParts::Few),
    (CaseProfile::Descending, TotalParts::Few),
    (CaseProfile::Highest, TotalParts::Many),
];

/// The first cases of the class `huge`, by index.
const FIRST_HUGE: [(CaseProfile, Skew); 6] = [
    (CaseProfile::Lowest, Skew::MostThenHalf),
    (CaseProfile::Heavy, Skew::FewThenMost),
    (CaseProfile::Heavy, Skew::MostThenFew),
    (CaseProfile::Plain, Skew::MostThenHalf),
    (CaseProfile::Plain, Skew::FewThenMost),
    (CaseProfile::Highest, Skew::MostThenHalf),
];

#[derive(Clone, Copy)]
enum ProfileChoice {
    Always(CaseProfile),
    /// `Highest` or `Lowest`.
    AtOneBound,
    /// `AtOneBound` one time in four, and otherwise `Extreme`.
    RarelyAtOneBound,
    /// `AntiHash` at the size `large`, and otherwise `Swarm`.
    AntiHashIfLarge,
}

/// For the sizes below `large`.
const SMALL_PROFILES: Weights<ProfileChoice> = &[
    (4, ProfileChoice::Always(CaseProfile::Plain)),
    (1, ProfileChoice::RarelyAtOneBound),
    (2, ProfileChoice::Always(CaseProfile::Extreme)),
    (1, ProfileChoice::Always(CaseProfile::Heavy)),
    (32, ProfileChoice::Always(CaseProfile::Swarm)),
];

/// From `large` on, where there is time for few cases, so more of them are extreme.
const LARGE_PROFILES: Weights<ProfileChoice> = &[
    (4, ProfileChoice::Always(CaseProfile::Plain)),
    (1, ProfileChoice::AtOneBound),
    (2, ProfileChoice::Always(CaseProfile::Extreme)),
    (1, ProfileChoice::Always(CaseProfile::Heavy)),
    (2, ProfileChoice::AtOneBound),
    (1, ProfileChoice::AntiHashIfLarge),
    (13, ProfileChoice::Always(CaseProfile::Swarm)),
];

pub(super) struct CaseFeatures {
    pub profile: CaseProfile,
    pub parts: TotalParts,
    /// Whether the parts of a bounded total get equal shares, rather than whatever is left.
    pub even_shares: bool,
    pub skew: Option<Skew>,
    /// A style that most named values of a `Swarm` case follow together.
    pub shared_style: Option<Style>,
}

impl CaseFeatures {
    const PLAIN: Self = Self {
        profile: CaseProfile::Plain,
        parts: TotalParts::Few,
        even_shares: true,
        skew: None,
        shared_style: None,
    };

    /// The features of one of the first largest cases, which are too important to leave to chance.
    #[inline]
    pub fn scripted(id: CaseId) -> Option<Self> {
        let index = usize::try_from(id.index).ok()?;
        match id.class.size() {
            Size::Max => {
                let &(profile, parts) = FIRST_AT_MAX.get(index)?;
                Some(Self { profile, parts, ..Self::PLAIN })
            }
            Size::Huge => {
                let &(profile, skew) = FIRST_HUGE.get(index)?;
                Some(Self { profile, skew: Some(skew), ..Self::PLAIN })
            }
            _ => None,
        }
    }

    pub fn draw(rng: &mut Rng, class: Class) -> Self {
        if class == Class::Uniform {
            return Self::PLAIN;
        }
        let profile = draw_profile(rng, class.size());
        // Four random bits: one for `parts`, one for `even_shares` and two for a shared style.
        let bits = rng.below(16);
        Self {
            profile,
            parts: if bits & 1 == 0 { TotalParts::Many } else { TotalParts::Few },
            even_shares: bits & 2 == 0,
            skew: None,
            shared_style: (bits >> 2 == 0).then(|| Style::draw(rng)),
        }
    }
}

fn draw_profile(rng: &mut Rng, size: Size) -> CaseProfile {
    let at_one_bound = |rng: &mut Rng| rng.choose(&[CaseProfile::Highest, CaseProfile::Lowest]);
    match rng.weighted(if size >= Size::Large { LARGE_PROFILES } else { SMALL_PROFILES }) {
        ProfileChoice::Always(profile) => profile,
        ProfileChoice::AtOneBound => at_one_bound(rng),
        ProfileChoice::RarelyAtOneBound if rng.one_in(4) => at_one_bound(rng),
        ProfileChoice::RarelyAtOneBound => CaseProfile::Extreme,
        ProfileChoice::AntiHashIfLarge if size == Size::Large => CaseProfile::AntiHash,
        ProfileChoice::AntiHashIfLarge => CaseProfile::Swarm,
    }
}
