//! Finding the items of a record's lists.

use std::ops::Range;

use super::{Entry, Record};

/// An entry inside a list.
pub(crate) struct Nested {
    pub at: usize,
    pub entry: Entry,
    /// Whether it is the list's own `Item` or `Close`, and not an inner list's.
    pub is_boundary: bool,
}

/// Follows `entries`, which start inside a list, up to and including that list's `Close`.
pub(crate) fn inside_list(
    mut entries: impl Iterator<Item = (usize, Entry)>,
) -> impl Iterator<Item = Nested> {
    let mut open_lists = 1usize;
    std::iter::from_fn(move || {
        if open_lists == 0 {
            return None;
        }
        let (at, entry) = entries.next()?;
        let is_boundary = open_lists == 1 && matches!(entry, Entry::Item | Entry::Close);
        match entry {
            Entry::Open(_) => open_lists += 1,
            Entry::Close => open_lists -= 1,
            Entry::Item | Entry::Value(_) => {}
        }
        Some(Nested { at, entry, is_boundary })
    })
}

/// Where each item of a list starts, and where the list closes.
pub(crate) enum ItemBounds {
    /// All items have the same number of entries, as in most lists. This needs no table.
    Even {
        first: usize,
        stride: usize,
        len: usize,
    },
    Uneven(Vec<usize>),
}

impl ItemBounds {
    /// The number of items.
    pub fn len(&self) -> usize {
        match self {
            Self::Even { len, .. } => *len,
            Self::Uneven(bounds) => bounds.len() - 1,
        }
    }

    /// The position of an item's `Item` entry. One past the last item, it is that of the `Close`.
    pub fn start(&self, item: usize) -> usize {
        match self {
            Self::Even { first, stride, .. } => first + item * stride,
            Self::Uneven(bounds) => bounds[item],
        }
    }

    pub fn close(&self) -> usize {
        self.start(self.len())
    }

    /// The entries of some items.
    pub fn span(&self, items: Range<usize>) -> Range<usize> {
        self.start(items.start)..self.start(items.end)
    }

    /// The entries of one item.
    pub fn item(&self, item: usize) -> Range<usize> {
        self.span(item..item + 1)
    }

    /// Adds an item that reaches from the last one to `end`.
    fn push(&mut self, end: usize) {
        let size = end - self.close();
        match self {
            Self::Even { stride, len, .. } if *len == 0 || *stride == size => {
                *stride = size;
                *len += 1;
            }
            Self::Even { .. } => {
                let earlier = (0..=self.len()).map(|item| self.start(item));
                *self = Self::Uneven(earlier.chain([end]).collect());
            }
            Self::Uneven(bounds) => bounds.push(end),
        }
    }
}

impl Record {
    /// Where the item that holds position `from` ends: at its list's next `Item` or `Close`, or
    /// outside any list at the end of the record.
    pub fn item_end(&self, from: usize) -> usize {
        let boundary = inside_list(self.entries_from(from)).find(|nested| nested.is_boundary);
        boundary.map_or(self.len(), |nested| nested.at)
    }

    /// The items of the list that opens at `open`.
    pub fn items(&self, open: usize) -> ItemBounds {
        let mut bounds = ItemBounds::Even { first: open + 1, stride: 0, len: 0 };
        for nested in inside_list(self.entries_from(open + 1)) {
            if nested.is_boundary && nested.at > open + 1 {
                bounds.push(nested.at);
            }
        }
        bounds
    }
}
