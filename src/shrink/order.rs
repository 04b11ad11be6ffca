//! Passes that put the simpler items of a list first.

use std::ops::Range;

use super::MAX_ONE_BY_ONE;
use super::shrinker::{Shrinker, compare_spans};
use crate::input::edit::Edit;
use crate::input::record::{Entry, ListKind, Record};

/// Only the first lists of an input are reordered.
const MAX_LISTS: usize = 60;
/// Only the first items of a list are swapped with their neighbours.
const MAX_SWAPPED_ITEMS: usize = 16;

pub(super) fn sort_items(shrinker: &mut Shrinker<'_>) {
    for_each_list(shrinker, |shrinker, open, _| {
        try_reordering(shrinker, open, |record, items| {
            items.sort_by(|a, b| compare_spans(record, a, b));
        });
    });
}

/// Swaps neighbouring items, and then reverses the list.
pub(super) fn swap_items(shrinker: &mut Shrinker<'_>) {
    for_each_list(shrinker, |shrinker, open, length| {
        for second in 1..length.min(MAX_SWAPPED_ITEMS) {
            try_reordering(shrinker, open, |_, items| {
                // An earlier swap may have shortened the list when it was repaired.
                if second < items.len() {
                    items.swap(second - 1, second);
                }
            });
        }
        try_reordering(shrinker, open, |_, items| items.reverse());
    });
}

/// Calls `visit` with the position and the length of each list that is worth reordering.
fn for_each_list(shrinker: &mut Shrinker<'_>, visit: impl Fn(&mut Shrinker<'_>, usize, usize)) {
    let is_list = |entry| matches!(entry, Entry::Open(kind) if kind != ListKind::Group);
    let mut from = 0;
    for _ in 0..MAX_LISTS {
        if shrinker.is_stopped() {
            return;
        }
        let next = shrinker.best().entries_from(from).find(|&(_, entry)| is_list(entry));
        let Some((open, _)) = next else { return };
        let length = shrinker.best().items(open).len();
        if (2..=MAX_ONE_BY_ONE).contains(&length) {
            visit(shrinker, open, length);
        }
        from = open + 1;
    }
}

/// Tries the list that opens at `open`, with its items in the order that `reorder` leaves them in.
fn try_reordering(
    shrinker: &mut Shrinker<'_>,
    open: usize,
    reorder: impl FnOnce(&Record, &mut [Range<usize>]),
) -> bool {
    if shrinker.is_stopped() {
        return false;
    }
    let best = shrinker.best();
    let items = best.items(open);
    let mut spans: Vec<_> = (0..items.len()).map(|item| items.item(item)).collect();
    reorder(&best, &mut spans);
    let is_unchanged = spans.is_sorted_by_key(|span| span.start);
    !is_unchanged && shrinker.try_edit(&Edit::splice(&best, items.span(0..items.len()), spans))
}
