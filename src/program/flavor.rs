//! The three builds of a C or C++ program. Other languages have only the plain one.

use super::run::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// As a judge builds it.
    Plain,
    /// Uninitialised variables and heap blocks hold a pattern, so that reading them shows.
    Filled,
    /// With AddressSanitizer and UndefinedBehaviorSanitizer.
    Sanitized,
}

impl Flavor {
    pub const COUNT: usize = 3;

    /// The limits that this build runs under, given the problem's.
    pub fn limits(self, limits: Limits) -> Limits {
        if self == Flavor::Sanitized { limits.relaxed() } else { limits }
    }
}
