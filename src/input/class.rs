//! Classes of cases. A campaign shares its budget between them, so that a few slow, large cases
//! cannot crowd out many quick ones, nor huge values the small ones that a brute force can do.
//!
//! Replay tokens hold the names of classes, and their inputs depend on the numbers here, so neither
//! may change.

use std::fmt;

use super::Size;

/// How large the counts of one size may get.
#[derive(Clone, Copy)]
pub(super) struct SizeLimits {
    /// How far one count may rise above its lower bound.
    pub growth: u64,
    /// What nested counts may multiply to.
    pub volume: u64,
}

impl SizeLimits {
    #[inline]
    pub fn of(size: Size) -> Self {
        match size {
            Size::Tiny => Self { growth: 3, volume: 12 },
            Size::Small => Self { growth: 9, volume: 40 },
            Size::Modest => Self { growth: 24, volume: 150 },
            Size::Medium => Self { growth: 150, volume: 1000 },
            Size::Large => Self { growth: 2500, volume: 12_000 },
            Size::Huge | Size::Max => Self { growth: u64::MAX, volume: u64::MAX },
        }
    }
}

/// How far from zero the other numbers of an input go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Magnitude {
    Low,
    Middle,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// The list of all tiny inputs.
    Exhaustive,
    Sampled(Size, Magnitude),
    /// Counts as large as the size allows. The other values are at their upper bounds in case 0, at
    /// their lower bounds in case 1 and uniform in case 2. The size is never `Huge`.
    Extreme(Size),
    /// As `Sampled` with full magnitude, but from [`Format::alternate`](super::Format::alternate).
    Alternate(Size),
    /// Counts up to 19 above their lower bounds and everything uniform: a baseline to compare with.
    Uniform,
    /// The user's own generator.
    Generator,
}

/// With a seed, this decides a generated case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CaseId {
    pub class: Class,
    pub index: u64,
}

impl Class {
    /// Every `Sampled` class, from the cheapest to run to the most expensive.
    pub fn sampled() -> impl Iterator<Item = Class> {
        Size::ALL.into_iter().flat_map(|size| {
            let magnitudes: &[Magnitude] = if size < Size::Huge {
                &[Magnitude::Low, Magnitude::Middle, Magnitude::Full]
            } else {
                &[Magnitude::Full]
            };
            magnitudes.iter().map(move |&magnitude| Class::Sampled(size, magnitude))
        })
    }

    /// Every `Extreme` class, from the smallest to the largest.
    pub fn extreme() -> impl Iterator<Item = Class> {
        Size::ALL.into_iter().filter(|&size| size != Size::Huge).map(Class::Extreme)
    }

    #[inline]
    pub fn size(self) -> Size {
        match self {
            Class::Exhaustive => Size::Tiny,
            Class::Sampled(size, _) | Class::Extreme(size) | Class::Alternate(size) => size,
            Class::Uniform | Class::Generator => Size::Modest,
        }
    }

    /// Whether its cases are of one size. If not, [`Self::size`] is only what they usually are.
    pub fn has_fixed_size(self) -> bool {
        !matches!(self, Class::Uniform | Class::Generator)
    }

    /// A number for the class. It is part of the random generator's key, so it must never change.
    pub fn id(self) -> u8 {
        match self {
            Class::Exhaustive => 0,
            Class::Uniform => 1,
            Class::Generator => 2,
            Class::Sampled(size, magnitude) => {
                let first_of_size = match size {
                    Size::Tiny => 3,
                    Size::Small => 6,
                    Size::Modest => 9,
                    Size::Medium => 12,
                    Size::Large => 15,
                    Size::Huge => 18,
                    Size::Max => 21,
                };
                let offset = match magnitude {
                    Magnitude::Low => 0,
                    Magnitude::Middle => 1,
                    Magnitude::Full => 2,
                };
                first_of_size + offset
            }
            Class::Extreme(size) => match size {
                Size::Tiny => 24,
                Size::Small => 25,
                Size::Modest => 26,
                Size::Medium => 27,
                Size::Large => 28,
                Size::Huge => 29,
                Size::Max => 30,
            },
            Class::Alternate(size) => 31 + size as u8,
        }
    }

    /// The class that a replay token spells this way.
    pub fn from_name(name: &str) -> Option<Self> {
        let others = [Class::Exhaustive, Class::Uniform, Class::Generator];
        let mut all = Self::sampled()
            .chain(Self::extreme())
            .chain(Size::ALL.map(Class::Alternate))
            .chain(others);
        all.find(|class| class.to_string() == name)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Class::Exhaustive => f.write_str("all"),
            Class::Uniform => f.write_str("uniform"),
            Class::Generator => f.write_str("own"),
            Class::Extreme(size) => write!(f, "{}-extreme", size.name()),
            Class::Alternate(size) => write!(f, "{}-alternate", size.name()),
            Class::Sampled(size, magnitude) => {
                let suffix = match magnitude {
                    Magnitude::Low => "-low",
                    Magnitude::Middle => "-mid",
                    Magnitude::Full => "",
                };
                write!(f, "{}{suffix}", size.name())
            }
        }
    }
}
