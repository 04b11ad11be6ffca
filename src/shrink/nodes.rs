//! Passes for nodes: the parts of a recursive structure, and the branches of `choose` and `if`.
//!
//! A node's entries are `Open(Group)`, `Item`, its contents and `Close`.

use std::ops::Range;

use super::MAX_ONE_BY_ONE;
use super::shrinker::Shrinker;
use crate::input::edit::Edit;
use crate::input::record::{Entry, ListKind, Record, Role};

/// How many entries come before a node's contents.
const NODE_HEADER: usize = 2;

/// How many descendants are tried in place of one node.
const MAX_REPLACEMENTS: usize = 16;
/// How many children of one node are swapped with the next.
const MAX_SWAPS: usize = 8;
/// How many kinds are tried for one node.
const MAX_KINDS: usize = 8;

/// Replaces a node by one of its children.
pub(super) fn hoist_nodes(shrinker: &mut Shrinker<'_>) {
    for_each_node(shrinker, |shrinker, best, node| {
        try_replacing(shrinker, best, &node, children(best, &node))
    });
}

/// Replaces a node by a grandchild, swaps its children, or resets it.
pub(super) fn simplify_nodes(shrinker: &mut Shrinker<'_>) {
    for_each_node(shrinker, |shrinker, best, node| {
        let grandchildren = children(best, &node).flat_map(|child| children(best, &child));
        try_replacing(shrinker, best, &node, grandchildren)
            || try_swapping_children(shrinker, best, &node)
            || try_resetting(shrinker, best, &node)
    });
}

/// Calls `try_node` on each node, outermost first, and again in the same place while it succeeds.
fn for_each_node(
    shrinker: &mut Shrinker<'_>,
    try_node: impl Fn(&mut Shrinker<'_>, &Record, Range<usize>) -> bool,
) {
    let mut from = 0;
    for _ in 0..MAX_ONE_BY_ONE {
        if shrinker.is_stopped() {
            return;
        }
        let best = shrinker.best();
        let Some(node) = first_node(&best, from..best.len()) else { return };
        from = node.start;
        if !try_node(shrinker, &best, node) {
            from += 1;
        }
    }
}

/// The entries of the first node that opens in `span`.
fn first_node(record: &Record, span: Range<usize>) -> Option<Range<usize>> {
    let (open, _) =
        record.entries(span).find(|(_, entry)| *entry == Entry::Open(ListKind::Group))?;
    let close = record.item_end(open + NODE_HEADER);
    Some(open..close + 1)
}

fn children<'r>(
    record: &'r Record,
    parent: &Range<usize>,
) -> impl Iterator<Item = Range<usize>> + use<'r> {
    let end = parent.end;
    let first = first_node(record, parent.start + 1..end);
    std::iter::successors(first, move |child| first_node(record, child.end..end))
}

fn try_replacing(
    shrinker: &mut Shrinker<'_>,
    best: &Record,
    node: &Range<usize>,
    replacements: impl Iterator<Item = Range<usize>>,
) -> bool {
    replacements
        .take(MAX_REPLACEMENTS)
        .any(|replacement| shrinker.try_edit(&Edit::splice(best, node.clone(), [replacement])))
}

fn try_swapping_children(shrinker: &mut Shrinker<'_>, best: &Record, node: &Range<usize>) -> bool {
    let neighbours = children(best, node).zip(children(best, node).skip(1));
    neighbours
        .take(MAX_SWAPS)
        .any(|(first, second)| shrinker.try_edit(&Edit::swap(best, first, second)))
}

/// Gives a node a simpler kind and the simplest numbers in one step. That is needed wherever the
/// kind decides what the numbers mean: if an update fails because it changes nothing, `mul 1` can
/// become `add 0`, but neither `add 1` nor `mul 0`. Few failures are like that, but the step costs
/// only a few evaluations a node.
fn try_resetting(shrinker: &mut Shrinker<'_>, best: &Record, node: &Range<usize>) -> bool {
    let kind_at = node.start + NODE_HEADER;
    let Some(kind) = best.cell(kind_at).filter(|cell| cell.role == Role::Choice) else {
        return false;
    };
    let numbers = best.entries(node.clone()).cells().filter(|(_, cell)| cell.role == Role::Number);
    let simplest_numbers = numbers.map(|(at, number)| (at, number.simplest()));
    (kind.lo..=kind.value).take(MAX_KINDS).any(|simpler_kind| {
        shrinker.try_values([(kind_at, simpler_kind)].into_iter().chain(simplest_numbers.clone()))
    })
}
