//! The structure of one input: its values with their ranges, inside nested lists.
//!
//! A record is a flat sequence of entries, and a position is an index into it. For the format
//! `n: 1..9` / `a[n]: 0..99`, the input `2` / `5 7` has this record:
//!
//! ```text
//! position  0         1     2     3         4     5         6
//! entry     Value(2)  Open  Item  Value(5)  Item  Value(7)  Close
//! ```

mod items;
mod packed;
pub(in crate::input) mod varint;

pub(crate) use items::{ItemBounds, inside_list};
pub(crate) use packed::{Entries, Record};

/// Tells apart the places in a format that values come from: a hash of the value's name.
pub(crate) type Site = u32;

/// FNV-1a. The sampler derives styles from it, so it must never change.
#[inline]
pub(crate) fn site_of(name: &str) -> Site {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// What a value is for. The sampler and the shrinker treat each role in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// Decides how long later lists are.
    Count,
    Number,
    /// An index into some tokens or branches.
    Choice,
    /// An index into an alphabet.
    Letter,
    /// Part of a permutation or multiset.
    Shuffled,
    /// One end of an edge.
    Vertex,
    /// One of some options, of which earlier values leave only a part available. It holds the
    /// option's rank among the available ones.
    Available(u8),
}

/// One value of an input, with the range that it had to be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub value: i128,
    pub lo: i128,
    pub hi: i128,
    pub site: Site,
    pub role: Role,
}

impl Cell {
    pub fn simplest(&self) -> i128 {
        simplest(self.lo, self.hi)
    }

    /// `value` modulo the size of the range. An edit that adds to a value uses this to keep a sum
    /// modulo that size, which is what matters when the range is `0..p-1` for a modulus `p`, or a
    /// whole integer type. Any other edit that overshoots the range loses its sum either way.
    pub fn wrapped(&self, value: i128) -> i128 {
        self.lo + (value - self.lo).rem_euclid(self.hi - self.lo + 1)
    }

    pub fn is_simplest(&self) -> bool {
        self.value == self.simplest()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListKind {
    /// Its length follows from earlier values.
    Counted,
    /// Its length is its own: a string, or lines up to the end of the file.
    Free,
    /// Each item starts with the two ends of an edge.
    Edges,
    /// One item: a node of a recursive structure, or a branch.
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Value(Cell),
    Open(ListKind),
    /// Starts the next item of the innermost open list.
    Item,
    Close,
}

impl Entry {
    #[inline]
    pub fn cell(self) -> Option<Cell> {
        match self {
            Entry::Value(cell) => Some(cell),
            _ => None,
        }
    }
}

/// The value of `lo..=hi` nearest to zero.
#[inline]
pub(crate) fn simplest(lo: i128, hi: i128) -> i128 {
    0.max(lo).min(hi)
}

/// Orders integers 0, 1, -1, 2, -2, ...
pub(crate) fn complexity(value: i128) -> u128 {
    value.unsigned_abs() * 2 - u128::from(value > 0)
}
