//! The sizes that a user can ask a campaign for.

/// How large the counts of an input are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Size {
    /// Counts up to 3 above their lower bounds
    Tiny,
    /// Up to 9 above
    Small,
    /// Up to 24 above
    Modest,
    /// Up to 150 above
    Medium,
    /// Up to 2,500 above
    Large,
    /// Anywhere in their ranges, often lopsided
    Huge,
    /// All at their upper bounds
    Max,
}

impl Size {
    /// From the smallest to the largest.
    pub(crate) const ALL: [Size; 7] =
        [Size::Tiny, Size::Small, Size::Modest, Size::Medium, Size::Large, Size::Huge, Size::Max];

    /// How far a count of this size may rise above its lower bound.
    pub(crate) fn growth(self) -> u64 {
        super::class::SizeLimits::of(self).growth
    }

    /// The word for it in flags, reports and replay tokens.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Size::Tiny => "tiny",
            Size::Small => "small",
            Size::Modest => "modest",
            Size::Medium => "medium",
            Size::Large => "large",
            Size::Huge => "huge",
            Size::Max => "max",
        }
    }
}
