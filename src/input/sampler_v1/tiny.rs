//! Every tiny input of a format, smallest first and without repeats.
//!
//! Inputs are enumerated in boxes. A box bounds how far all counts together rise above their lower
//! bounds, and how many of its simplest values each number may take. A box is used whole or not
//! at all, so that a summary can say exactly what was covered.

use foldhash::HashSet;

use crate::input::drivers::Driver;
use crate::input::record::{Role, simplest};
use crate::input::{Format, Input, Source, ValueRequest, fingerprint};

/// The most items that an input may have and still count as tiny.
pub(in crate::input) const MAX_ITEMS: u64 = 64;
/// The most walks through the format that one box may take, and the most inputs kept in all.
const MAX_WALKS: usize = 20_000;
const MAX_INPUTS: usize = 40_000;
/// A choice among this many tokens is never narrowed.
const FEW_TOKENS: u64 = 8;

/// Boxes as (growth, values), in the order they are tried.
const BOXES: [(u64, u64); 24] = [
    (0, 1),
    (0, 2),
    (0, 3),
    (1, 2),
    (1, 3),
    (2, 2),
    (2, 3),
    (3, 2),
    (3, 3),
    (2, 5),
    (3, 4),
    (4, 2),
    (4, 3),
    (4, 5),
    (1, 12),
    (5, 3),
    (6, 2),
    (6, 3),
    (8, 2),
    (11, 2),
    (2, 20),
    (0, 100),
    (0, 1000),
    (0, 10_000),
];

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
    pub value_range: Option<(i128, i128)>,
}

/// The sum of the counts with these `names` is at most `most`. A name is listed once for each time
/// that an input holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CountTotal {
    pub names: Vec<String>,
    pub most: i128,
}

/// What the inputs of one box have in common, for describing it in the format's own terms.
#[derive(Default)]
struct Description {
    /// The name and lower bound of each count of the first input that could take several values.
    counts: Vec<(String, i128)>,
    /// How many such counts the current input has had.
    counts_seen: usize,
    is_past_first_input: bool,
    counts_differ: bool,
    /// The values tried for the first number that had some left out.
    cut_range: Option<(i128, i128)>,
    /// The least and the greatest value tried for any number.
    all_numbers: Option<(i128, i128)>,
    values_differ: bool,
}

impl Description {
    fn add_count(&mut self, ask: &ValueRequest) {
        if ask.lo == ask.hi {
            return;
        }
        if self.is_past_first_input {
            let first = self.counts.get(self.counts_seen);
            self.counts_differ |= first.is_none_or(|(name, lo)| name != ask.name || *lo != ask.lo);
        } else {
            self.counts.push((ask.name.to_owned(), ask.lo));
        }
        self.counts_differ |= ask.is_encoded;
        self.counts_seen += 1;
    }

    /// Notes a request of which only the `tried` simplest values are taken.
    fn add_value(&mut self, ask: &ValueRequest, tried: u64) {
        let is_cut = i128::from(tried) <= ask.hi - ask.lo;
        if ask.role != Role::Number || ask.is_encoded {
            self.values_differ |= is_cut;
            return;
        }
        // The simplest values form an interval. The last one tried is one end of it.
        let last = nth_simplest(ask.lo, ask.hi, i128::from(tried) - 1);
        let width = i128::from(tried) - 1;
        let range = if last > simplest(ask.lo, ask.hi) {
            (last - width, last)
        } else {
            (last, last + width)
        };
        let (least, greatest) = self.all_numbers.unwrap_or(range);
        self.all_numbers = Some((least.min(range.0), greatest.max(range.1)));
        if is_cut {
            self.values_differ |= *self.cut_range.get_or_insert(range) != range;
        }
    }

    fn end_input(&mut self) {
        self.counts_differ |= self.counts_seen != self.counts.len();
        self.counts_seen = 0;
        self.is_past_first_input = true;
    }

    fn count_total(&self, growth: u64) -> Option<CountTotal> {
        if self.counts_differ || self.counts.is_empty() {
            return None;
        }
        let names = self.counts.iter().map(|(name, _)| name.clone()).collect();
        let least: i128 = self.counts.iter().map(|(_, lo)| lo).sum();
        Some(CountTotal { names, most: least + i128::from(growth) })
    }

    fn value_range(&self) -> Option<(i128, i128)> {
        if self.values_differ || self.cut_range != self.all_numbers { None } else { self.cut_range }
    }
}

/// Counts through all sequences of choices in one box.
#[derive(Default)]
pub(in crate::input) struct Odometer {
    /// Each choice so far, with its bound.
    digits: Vec<(u64, u64)>,
    used: usize,
    growth_left: u64,
    values: u64,
    cut_counts: bool,
    cut_values: bool,
    too_large: bool,
    description: Description,
}

impl Odometer {
    pub fn pick(&mut self, bound: u64) -> u64 {
        if self.used == self.digits.len() {
            self.digits.push((0, bound));
        }
        self.used += 1;
        self.digits[self.used - 1].0.min(bound - 1)
    }

    pub fn value(&mut self, ask: &ValueRequest) -> i128 {
        let all = u64::try_from(ask.hi - ask.lo + 1).unwrap_or(u64::MAX);
        if ask.role == Role::Count {
            self.cut_counts |= all > self.growth_left + 1;
            let growth = self.pick(all.min(self.growth_left + 1));
            self.growth_left -= growth;
            self.description.add_count(ask);
            return ask.lo + i128::from(growth);
        }
        let allowed = match ask.role {
            Role::Choice if self.values > 1 => self.values.max(FEW_TOKENS),
            Role::Available(_) if self.values > 1 => all,
            _ => self.values,
        };
        self.cut_values |= all > allowed;
        self.description.add_value(ask, all.min(allowed));
        nth_simplest(ask.lo, ask.hi, self.pick(all.min(allowed)).into())
    }

    pub fn give_up(&mut self) {
        self.too_large = true;
    }

    /// Moves to the next sequence. Returns false after the last.
    fn advance(&mut self) -> bool {
        self.used = 0;
        self.description.end_input();
        while let Some((digit, bound)) = self.digits.pop() {
            if digit + 1 < bound {
                self.digits.push((digit + 1, bound));
                return true;
            }
        }
        false
    }
}

/// Counts 0, 1, -1, 2, -2, ... outwards from the simplest value, skipping what is out of range.
fn nth_simplest(lo: i128, hi: i128, nth: i128) -> i128 {
    let origin = simplest(lo, hi);
    let both_sides = (origin - lo).min(hi - origin);
    match nth {
        _ if nth <= 2 * both_sides && nth % 2 == 1 => origin + (nth + 1) / 2,
        _ if nth <= 2 * both_sides => origin - nth / 2,
        _ if hi - origin > both_sides => origin + nth - both_sides,
        _ => origin - nth + both_sides,
    }
}

/// The list of a format's tiny inputs, extended on demand. It does not depend on any seed.
#[derive(Default)]
pub(crate) struct TinyInputs {
    cases: Vec<Input>,
    seen: HashSet<u64>,
    tried: usize,
    too_large: Vec<(u64, u64)>,
    exhausted: Vec<Exhausted>,
}

impl TinyInputs {
    pub fn get(&mut self, format: &dyn Format, index: u64) -> Option<&Input> {
        while index >= self.cases.len() as u64 && self.tried < BOXES.len() {
            let (growth, values) = BOXES[self.tried];
            self.tried += 1;
            let hopeless = self.too_large.iter().any(|&(g, v)| g <= growth && v <= values);
            let covered = self.exhausted.iter().any(|done| {
                (growth <= done.growth || !done.cut_counts)
                    && (values <= done.values || !done.cut_values)
            });
            if !hopeless && !covered && !self.add_box(format, growth, values) {
                self.too_large.push((growth, values));
            }
        }
        self.cases.get(usize::try_from(index).ok()?)
    }

    /// The widest box that the first `inputs` inputs cover.
    pub fn exhausted_by(&self, inputs: u64) -> Option<Exhausted> {
        let covered = self.exhausted.iter().filter(|done| (1..=inputs).contains(&done.inputs));
        let is_all = |done: &Exhausted| !done.cut_counts && !done.cut_values;
        let widest = covered.clone().max_by_key(|done| (is_all(done), done.growth, done.values))?;
        Some(Exhausted { inputs: covered.map(|done| done.inputs).max()?, ..widest.clone() })
    }

    fn add_box(&mut self, format: &dyn Format, growth: u64, values: u64) -> bool {
        let mut odometer = Odometer { values, ..Odometer::default() };
        let mut found = Vec::new();
        for _ in 0..MAX_WALKS {
            odometer.growth_left = growth;
            let mut source = Source::new(Driver::Tiny(&mut odometer)).writing(Vec::new());
            if source.whole(|source| format.walk(source)).is_ok() {
                found.push(source.into_input());
            }
            if odometer.too_large || self.cases.len() + found.len() > MAX_INPUTS {
                break;
            }
            if !odometer.advance() {
                found.retain(|case| self.seen.insert(fingerprint(&case.text)));
                found.sort_by_key(|case| case.text.len());
                self.cases.append(&mut found);
                self.exhausted.push(Exhausted {
                    inputs: self.cases.len() as u64,
                    cut_counts: odometer.cut_counts,
                    growth,
                    count_total: odometer.description.count_total(growth),
                    cut_values: odometer.cut_values,
                    values,
                    value_range: odometer.description.value_range(),
                });
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    fn exhausted(spec: &str, inputs: u64) -> Exhausted {
        let spec = Spec::new("test.spec", spec.as_bytes()).unwrap();
        let mut tiny = TinyInputs::default();
        tiny.get(&spec, inputs - 1).unwrap();
        tiny.exhausted_by(inputs).unwrap()
    }

    #[test]
    fn a_box_is_described_in_the_terms_of_its_format() {
        let done = exhausted("n: 1..100\na[n]: 0..9", 20);
        assert_eq!(done.count_total, Some(CountTotal { names: vec!["n".to_owned()], most: 3 }));
        assert_eq!(done.value_range, Some((0, 1)));
    }

    #[test]
    fn a_box_whose_inputs_differ_in_kind_has_no_such_description() {
        let done = exhausted("t: 1..9\nrepeat t {\nn: 1..9\na[n]: 0..9\nb: 5..9\n}", 100);
        assert!(done.cut_counts && done.cut_values && done.growth > 0);
        assert_eq!((done.count_total, done.value_range), (None, None));
    }

    #[test]
    fn values_are_counted_outwards_from_the_simplest() {
        let all = |lo, hi| (0..=hi - lo).map(|n| nth_simplest(lo, hi, n)).collect::<Vec<_>>();
        assert_eq!(all(-1, 3), [0, 1, -1, 2, 3]);
        assert_eq!(all(-3, 1), [0, 1, -1, -2, -3]);
        assert_eq!(all(5, 7), [5, 6, 7]);
        assert_eq!(all(-7, -5), [-5, -6, -7]);
    }
}
