//! What a format tells its source about a value that it needs.

use super::record::{Role, Site, site_of};

/// The least and the greatest of a range of integers.
pub(super) type Interval = (i128, i128);

/// The integers that one request can ask for: all that 64 bits hold, with a sign or without.
pub(super) const INTEGERS: Interval = (i64::MIN as i128, u64::MAX as i128);

/// One request for a value in `lo..=hi`.
#[derive(Clone, Copy)]
pub(super) struct ValueRequest<'n> {
    pub name: &'n str,
    pub site: Site,
    pub role: Role,
    pub lo: i128,
    pub hi: i128,
    /// The part of the range that later rules leave possible. It guides generation only.
    pub preferred: Interval,
    /// For a count: the product of the earlier counts that it will be multiplied with.
    pub multiplier: u64,
    /// For a count: its items share a bounded total, so more of them makes each one smaller.
    pub splits_total: bool,
    /// Whether the value only stands for the number in the text, as a rank or a scaled real does.
    pub is_encoded: bool,
}

impl<'n> ValueRequest<'n> {
    #[inline]
    pub fn new(name: &'n str, role: Role, lo: i128, hi: i128) -> Self {
        Self {
            name,
            site: site_of(name),
            role,
            lo,
            hi,
            preferred: (lo, hi),
            multiplier: 1,
            splits_total: false,
            is_encoded: false,
        }
    }

    /// For one of several values that make up what the format asked for by this name. Each part has
    /// its own site, and so its own style.
    pub fn for_part(self, part: u32) -> Self {
        // Any large odd number keeps these sites from those of similar names.
        const SPACING: Site = 0x9e37_79b9;
        Self { site: self.site.wrapping_add(SPACING.wrapping_mul(part + 1)), ..self }
    }
}

/// Where in the input a value is asked for.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// The index in the innermost open list.
    pub index: u64,
    /// That list's length, or 0 outside all lists.
    pub length: u64,
    /// The product of the lengths of all open lists.
    pub volume: u64,
    /// How many recursive nodes are open.
    pub depth: u32,
}

impl Position {
    /// Outside all lists and nodes.
    pub const OUTSIDE: Self = Self { index: 0, length: 0, volume: 1, depth: 0 };

    /// The start of a list of this length that opens here.
    #[inline]
    pub fn inside(self, length: u64) -> Self {
        Self { index: 0, length, volume: self.volume.saturating_mul(length.max(1)), ..self }
    }
}
