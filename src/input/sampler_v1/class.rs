//! Classes of cases. A campaign shares its budget between them, so that a few slow, large cases
//! cannot crowd out many quick ones, nor huge values the small ones that a brute force can do.

use std::fmt;

use crate::input::Size;

impl Size {
    /// How far one count may rise above its lower bound, and what nested counts may multiply to.
    pub(crate) fn reach(self) -> (u64, u64) {
        match self {
            Size::Tiny => (3, 12),
            Size::Small => (9, 40),
            Size::Modest => (24, 150),
            Size::Medium => (150, 1000),
            Size::Large => (2500, 12_000),
            Size::Huge | Size::Max => (u64::MAX, u64::MAX),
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
    /// From the cheapest to the dearest.
    pub fn sampled() -> impl Iterator<Item = Class> {
        let magnitudes = [Magnitude::Low, Magnitude::Middle, Magnitude::Full];
        Size::ALL.into_iter().flat_map(move |size| {
            let wanted = move |m: &Magnitude| size < Size::Huge || *m == Magnitude::Full;
            magnitudes.into_iter().filter(wanted).map(move |m| Class::Sampled(size, m))
        })
    }

    pub fn size(self) -> Size {
        match self {
            Class::Exhaustive => Size::Tiny,
            Class::Sampled(size, _) => size,
            Class::Uniform | Class::Generator => Size::Modest,
        }
    }

    /// Part of the random key, so it must never change.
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
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let mut all = Self::sampled().chain([Class::Exhaustive, Class::Uniform, Class::Generator]);
        all.find(|class| class.to_string() == name)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Class::Exhaustive => f.write_str("all"),
            Class::Uniform => f.write_str("uniform"),
            Class::Generator => f.write_str("own"),
            Class::Sampled(size, magnitude) => {
                write!(f, "{}{}", size.name(), ["-low", "-mid", ""][magnitude as usize])
            }
        }
    }
}
