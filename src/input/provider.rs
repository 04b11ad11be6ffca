//! The interface between input formats and whatever makes up their values.
//!
//! A provider only proposes. It must keep single values within their ranges, but edges, letters and
//! arrays are made legal afterwards, and the format's own rules have the last word.
//!
//! To add a way of generating inputs, implement [`Provider`] and give it a variant of
//! [`AnyProvider`](super::drivers::AnyProvider). Three methods are enough to start with.

use super::graph::{Edge, GraphRules};
use super::request::{Position, ValueRequest};

pub(super) trait Provider {
    /// A count within the request's range, which is not empty.
    fn count(&mut self, request: &ValueRequest, position: Position) -> i128;

    /// Any other value within the request's range. The input has `items` list items so far.
    fn value(&mut self, request: &ValueRequest, position: Position, items: u64) -> i128;

    /// An unbiased choice in `0..bound`. The other methods build on it unless they are overridden.
    fn index(&mut self, bound: usize) -> usize;

    /// `count` edges between the vertices `0..vertices`, as near to obeying the rules as is cheap.
    fn edges(&mut self, _rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        (0..count).map(|_| (self.index(vertices) as u32, self.index(vertices) as u32)).collect()
    }

    /// The kinds `0..kinds`, exactly `each` times each, in some order.
    fn shuffle(&mut self, kinds: usize, each: usize) -> Vec<u32> {
        // Each value is chosen among the kinds that are left, so that no two sequences of choices
        // give the same order. The lowest kind is last, where it is cheapest to remove.
        let mut left: Vec<_> = (0..kinds as u32).rev().map(|kind| (kind, each)).collect();
        let mut values = Vec::with_capacity(kinds * each);
        for _ in 0..kinds * each {
            let at = left.len() - 1 - self.index(left.len());
            let (kind, copies) = &mut left[at];
            values.push(*kind);
            *copies -= 1;
            if *copies == 0 {
                left.remove(at);
            }
        }
        values
    }

    /// One of a grid's cells, for a letter that appears once in it.
    fn grid_cell(&mut self, cells: usize) -> usize {
        self.index(cells)
    }

    /// A whole string of `length` indices below `letters`, or `None` to be asked for each in turn.
    fn string(&mut self, _length: usize, _letters: u32) -> Option<Vec<u32>> {
        None
    }

    /// Tells what the last string came to, once it was made legal.
    fn string_finished(&mut self, _string: &[u32]) {}

    /// How much of the `spare` part of a bounded total the next term may take, when `later_terms`
    /// follow it. `None` sets no limit at all.
    fn share_of_total(&mut self, spare: i128, _later_terms: u64) -> Option<i128> {
        Some(spare)
    }

    /// Whether [`ValueRequest::preferred`] is heeded, and so worth working out.
    #[inline]
    fn uses_preferred_ranges(&self) -> bool {
        true
    }

    /// Whether the input may grow to this many list items.
    #[inline]
    fn allow_items(&mut self, _items: u64) -> bool {
        true
    }

    /// Whether [`Self::allow_retry`] ever says yes, and so whether state is worth saving for it.
    #[inline]
    fn can_retry(&self) -> bool {
        false
    }

    /// Whether a list that cannot be completed is refused before any of it is drawn. Sampler 1's
    /// later drafts depend on what it draws in vain, so it must go on.
    fn gives_up_early(&self) -> bool {
        false
    }

    /// Whether to draw again what just broke a rule, which throws away `discarded` list items.
    fn allow_retry(&mut self, _retries: &Retries, _discarded: u64) -> bool {
        false
    }

    /// Tells that what was being redrawn is now legal, or was given up on.
    fn finish_retries(&mut self, _retries: &Retries) {}
}

/// How much of an input is drawn again after it breaks a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RetryScope {
    Input,
    /// One item of a list. Starting the whole input again would never get through a long list.
    Item,
    /// One value, for a rule that it alone decides.
    Value,
}

/// Counts the retries of one input, of one value, or of all the items of one list.
pub(super) struct Retries {
    pub scope: RetryScope,
    /// The retries of the input, value or item that is being drawn.
    pub current: u32,
    /// The same, together with those of the list's earlier items.
    pub total: u64,
    /// How many earlier items there are.
    pub finished: u64,
}

impl Retries {
    #[inline]
    pub fn new(scope: RetryScope) -> Self {
        Self { scope, current: 0, total: 0, finished: 0 }
    }
}
