//! Tiny inputs in which each set of edges or items comes in one order only.
//!
//! The list of all tiny inputs spends itself on orderings: four edges have 384 of them. Most
//! programs fail on a set in any order, so leaving the others out reaches larger sets.

use super::drivers::AnyProvider;
use super::graph::{Edge, GraphRules};
use super::provider::Provider;
use super::record::{Role, simplest};
use super::request::{Position, ValueRequest};
use super::{Format, Input, Source};

// These numbers are tuned by hand and not critical.

/// How many values a number with a wide range takes, in each pass.
const VALUES_BY_PASS: [u64; 3] = [1, 3, 6];
/// A number with at most this many values, such as an index, takes them all.
const NARROW_RANGE: u64 = 7;
/// How far all counts together may rise above their lower bounds.
const MAX_GROWTH: u64 = 12;
const MAX_DRAFTS_PER_PASS: u64 = 12_000;
const MAX_ITEMS: u64 = 64;

/// Lists the inputs, with ever larger counts in each pass.
#[derive(Default)]
pub(crate) struct TinySets {
    odometer: SetOdometer,
    pass: usize,
    drafts_in_pass: u64,
    /// Whether some draft has had counts as large as the odometer now allows.
    has_reached_growth: bool,
}

impl TinySets {
    pub fn next(&mut self, format: &dyn Format) -> Option<Input> {
        loop {
            self.odometer.values = *VALUES_BY_PASS.get(self.pass)?;
            let input = Source::generate(format, AnyProvider::TinySets(&mut self.odometer));
            // An input with lower counts has been listed before.
            let is_new = self.odometer.draft.growth == self.odometer.growth;
            self.has_reached_growth |= is_new;
            self.advance();
            if is_new && input.is_some() {
                return input;
            }
        }
    }

    fn advance(&mut self) {
        self.drafts_in_pass += 1;
        let mut is_pass_over = self.drafts_in_pass == MAX_DRAFTS_PER_PASS;
        if !self.odometer.advance() {
            is_pass_over |= !self.has_reached_growth || self.odometer.growth == MAX_GROWTH;
            self.has_reached_growth = false;
            self.odometer.growth += 1;
        }
        if is_pass_over {
            // The passes differ only in numbers with wide ranges.
            let pass =
                if self.odometer.has_wide_range { self.pass + 1 } else { VALUES_BY_PASS.len() };
            *self = Self { pass, ..Self::default() };
        }
    }
}

/// Treats the choices of an input as the digits of a number, and adds one for each next input.
#[derive(Default)]
pub(super) struct SetOdometer {
    growth: u64,
    values: u64,
    has_wide_range: bool,
    /// Each with the bound that it stays below.
    digits: Vec<(u64, u64)>,
    draft: SetDraft,
}

/// How far the current input has got.
#[derive(Default)]
struct SetDraft {
    used_digits: usize,
    growth: u64,
    /// The index and the length of the list that the last value was in.
    place: (u64, u64),
    /// The digits of the current item, and of the one before it.
    item: Vec<u64>,
    previous_item: Vec<u64>,
    /// The length of the last list of edges. Its weights belong to their edges, and are not sorted.
    edge_count: Option<u64>,
}

impl SetOdometer {
    /// Returns false after the last input of this growth.
    fn advance(&mut self) -> bool {
        self.draft = SetDraft::default();
        while let Some((digit, bound)) = self.digits.pop() {
            if digit + 1 < bound {
                self.digits.push((digit + 1, bound));
                return true;
            }
        }
        false
    }

    /// A digit from `least` on, and below `bound` whatever `least` is.
    fn digit(&mut self, least: u64, bound: u64) -> u64 {
        if self.draft.used_digits == self.digits.len() {
            self.digits.push((least, bound));
        }
        self.draft.used_digits += 1;
        self.digits[self.draft.used_digits - 1].0.min(bound - 1)
    }

    /// A digit that keeps the current item from sorting before the previous one.
    fn digit_in_order(&mut self, position: Position, bound: u64) -> u64 {
        let draft = &mut self.draft;
        let place = (position.index, position.length);
        if place != draft.place {
            let finished = std::mem::take(&mut draft.item);
            let follows = place == (draft.place.0 + 1, draft.place.1);
            draft.previous_item = if follows { finished } else { Vec::new() };
            draft.place = place;
        }
        let rest_of_previous = draft.previous_item.strip_prefix(&draft.item[..]);
        let least = rest_of_previous.and_then(|rest| rest.first().copied()).unwrap_or(0);
        let digit = self.digit(least, bound);
        self.draft.item.push(digit);
        digit
    }
}

impl Provider for SetOdometer {
    fn count(&mut self, request: &ValueRequest, _: Position) -> i128 {
        let room = i128::from(self.growth - self.draft.growth).min(request.hi - request.lo);
        let growth = self.digit(0, room as u64 + 1);
        self.draft.growth += growth;
        request.lo + i128::from(growth)
    }

    fn value(&mut self, request: &ValueRequest, position: Position, _: u64) -> i128 {
        let legal = u64::try_from(request.hi - request.lo + 1).unwrap_or(u64::MAX);
        self.has_wide_range |= legal > NARROW_RANGE;
        let tried = if legal <= NARROW_RANGE { legal } else { self.values };
        // The values tried lie around the simplest.
        let first = simplest(request.lo, request.hi) - i128::from((tried - 1) / 2);
        let first = first.clamp(request.lo, request.hi + 1 - i128::from(tried));
        let keeps_place =
            request.role == Role::Letter || self.draft.edge_count == Some(position.length);
        let digit =
            if keeps_place { self.digit(0, tried) } else { self.digit_in_order(position, tried) };
        first + i128::from(digit)
    }

    fn index(&mut self, bound: usize) -> usize {
        self.digit(0, bound as u64) as usize
    }

    fn edges(&mut self, rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        self.draft.edge_count = Some(count as u64);
        // The edges of a larger graph are among its first vertices.
        let vertices = vertices.min(MAX_GROWTH as usize) as u32;
        let is_tree = rules.connected && count + 1 == vertices as usize;
        if is_tree {
            return (1..vertices).map(|child| (self.index(child as usize) as u32, child)).collect();
        }
        let all_pairs = (0..vertices).flat_map(|u| (0..vertices).map(move |v| (u, v)));
        let pairs: Vec<_> = all_pairs
            .filter(|&(u, v)| rules.key((u, v)) == (u, v) && (u != v || rules.loops))
            .collect();
        let gap = usize::from(!rules.parallel);
        let mut edges = Vec::new();
        let mut least = 0;
        for later in (0..count).rev() {
            let bound = pairs.len().saturating_sub(gap * later).max(1);
            let chosen = self.digit(least as u64, bound as u64) as usize;
            edges.extend(pairs.get(chosen));
            least = chosen + gap;
        }
        edges
    }

    fn uses_preferred_ranges(&self) -> bool {
        false
    }

    fn allow_items(&mut self, items: u64) -> bool {
        items <= MAX_ITEMS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    /// The inputs of the first pass that start with `counts`.
    fn listed(spec: &str, counts: &str) -> Vec<String> {
        let spec = Spec::new("test.spec", spec.as_bytes()).unwrap();
        let mut sets = TinySets::default();
        let first_pass = std::iter::from_fn(|| sets.next(&spec).filter(|_| sets.pass == 0));
        let texts = first_pass.map(|input| String::from_utf8(input.text).unwrap());
        texts.filter(|text| text.starts_with(counts)).collect()
    }

    #[test]
    fn each_set_of_edges_comes_once() {
        let graphs = listed("n: 1..99, m: 0..99\ngraph(n, m, simple)", "5 4\n");
        assert_eq!(graphs.len(), 210);
        assert!(graphs.contains(&"5 4\n1 2\n3 4\n3 5\n4 5\n".to_owned()));
    }

    #[test]
    fn items_come_in_one_order() {
        let pairs = listed("n: 1..99\nrepeat n { x: 0..1, y: 0..1 }", "2\n");
        assert_eq!(pairs.len(), 10);
        assert!(pairs.contains(&"2\n0 1\n1 0\n".to_owned()));
    }
}
