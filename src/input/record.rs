//! The structure of one input: its values with their domains, inside nested lists.

/// Tells apart the places in a format that values come from: a hash of the value's name.
pub(crate) type Site = u32;

#[inline]
pub(crate) fn site_of(name: &str) -> Site {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// What a value is for. The sampler and the shrinker treat each role in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug)]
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

    /// `value` brought into range, the way that a sum wraps around when it overflows its type.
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry {
    Value(Cell),
    Open(ListKind),
    /// Starts the next item of the innermost open list.
    Item,
    Close,
}

impl Entry {
    pub fn cell(&self) -> Option<&Cell> {
        match self {
            Entry::Value(cell) => Some(cell),
            _ => None,
        }
    }
}

/// The entries of one input, in the order in which its format asked for them.
#[derive(Default)]
pub(crate) struct Record(Vec<Entry>);

impl Record {
    pub fn push_value(&mut self, cell: Cell) {
        self.0.push(Entry::Value(cell));
    }

    pub fn open(&mut self, kind: ListKind) {
        self.0.push(Entry::Open(kind));
    }

    pub fn item(&mut self) {
        self.0.push(Entry::Item);
    }

    pub fn close(&mut self) {
        self.0.push(Entry::Close);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn into_entries(self) -> Vec<Entry> {
        self.0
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

/// Where the item that holds entry `from` ends: at its list's next `Item` or `Close`.
pub(crate) fn item_end(record: &[Entry], from: usize) -> usize {
    let mut depth = 0usize;
    for (at, entry) in record.iter().enumerate().skip(from) {
        match entry {
            Entry::Open(_) => depth += 1,
            Entry::Item | Entry::Close if depth == 0 => return at,
            Entry::Close => depth -= 1,
            Entry::Item | Entry::Value(_) => {}
        }
    }
    record.len()
}

/// Where each item of the list opened at `open` starts, followed by where the list closes.
pub(crate) fn item_bounds(record: &[Entry], open: usize) -> Vec<usize> {
    let mut at = open + 1;
    let mut bounds = vec![at];
    while matches!(record.get(at), Some(Entry::Item)) {
        at = item_end(record, at + 1);
        bounds.push(at);
    }
    bounds
}
