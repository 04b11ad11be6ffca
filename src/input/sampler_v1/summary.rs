//! Says which inputs an enumeration of tiny inputs has covered, in the format's own terms.

use crate::input::record::Role;
use crate::input::request::{Interval, ValueRequest};

/// The bounds of one enumeration.
#[derive(Clone, Copy)]
pub(super) struct TinyBounds {
    /// How far all counts together may rise above their lower bounds.
    pub growth: u64,
    /// How many of its simplest values each number may take.
    pub values: u64,
}

/// A set of tiny inputs that have all been listed.
///
/// For `n: 1..100` and `a[n]: 0..9`, `count_total` may be `n` and 3, and `value_range` 0 and 1. That
/// reads "every input with n ≤ 3 and values 0 and 1".
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted {
    /// How many inputs of the list cover it.
    pub inputs: u64,
    /// Whether any larger counts were left out.
    pub cut_counts: bool,
    /// How far all counts together rise above their lower bounds.
    pub growth: u64,
    /// `growth` as a bound on the counts themselves, if every input has the same ones.
    pub count_total: Option<CountTotal>,
    /// Whether any values were left out.
    pub cut_values: bool,
    /// How many of its simplest values each number takes.
    pub values: u64,
    /// The least and the greatest of those values, if they are the same integers for every number
    /// that had values left out, and no other number goes beyond them.
    pub value_range: Option<Interval>,
}

/// The sum of the counts with these `names` is at most `most`. A name is listed once for each time
/// that an input holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CountTotal {
    pub names: Vec<String>,
    pub most: i128,
}

/// What the inputs of one enumeration have in common.
#[derive(Default)]
pub(super) struct Observations {
    cut_counts: bool,
    cut_values: bool,
    /// The name and lower bound of each count of the first input that could take several values.
    counts: Vec<(String, i128)>,
    /// How many such counts the current input has had.
    counts_seen: usize,
    is_past_first_input: bool,
    counts_differ: bool,
    /// The values tried for the first number that had some left out.
    cut_range: Option<Interval>,
    /// The least and the greatest value tried for any number.
    all_numbers: Option<Interval>,
    values_differ: bool,
}

impl Observations {
    /// Notes a count of which the `tried` lowest values are taken.
    pub fn add_count(&mut self, request: &ValueRequest, tried: u64) {
        if request.lo == request.hi {
            return;
        }
        self.cut_counts |= i128::from(tried) <= request.hi - request.lo;
        if self.is_past_first_input {
            let first = self.counts.get(self.counts_seen);
            self.counts_differ |=
                first.is_none_or(|(name, lo)| name != request.name || *lo != request.lo);
        } else {
            self.counts.push((request.name.to_owned(), request.lo));
        }
        self.counts_differ |= request.is_encoded;
        self.counts_seen += 1;
    }

    /// Notes any other value, of which those in `tried` are taken.
    pub fn add_value(&mut self, request: &ValueRequest, tried: Interval) {
        let is_cut = tried != (request.lo, request.hi);
        self.cut_values |= is_cut;
        if request.role != Role::Number || request.is_encoded {
            self.values_differ |= is_cut;
            return;
        }
        let (least, greatest) = self.all_numbers.unwrap_or(tried);
        self.all_numbers = Some((least.min(tried.0), greatest.max(tried.1)));
        if is_cut {
            self.values_differ |= *self.cut_range.get_or_insert(tried) != tried;
        }
    }

    pub fn end_input(&mut self) {
        self.counts_differ |= self.counts_seen != self.counts.len();
        self.counts_seen = 0;
        self.is_past_first_input = true;
    }

    pub fn exhausted(&self, bounds: TinyBounds, inputs: u64) -> Exhausted {
        let has_one_range = !self.values_differ && self.cut_range == self.all_numbers;
        Exhausted {
            inputs,
            cut_counts: self.cut_counts,
            growth: bounds.growth,
            count_total: self.count_total(bounds.growth),
            cut_values: self.cut_values,
            values: bounds.values,
            value_range: if has_one_range { self.cut_range } else { None },
        }
    }

    fn count_total(&self, growth: u64) -> Option<CountTotal> {
        if self.counts_differ || self.counts.is_empty() {
            return None;
        }
        let names = self.counts.iter().map(|(name, _)| name.clone()).collect();
        let least: i128 = self.counts.iter().map(|(_, lo)| lo).sum();
        Some(CountTotal { names, most: least + i128::from(growth) })
    }
}
