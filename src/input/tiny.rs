//! Every tiny input of a format, smallest first and without repeats.
//!
//! Inputs are enumerated in boxes. A box bounds how far all counts together rise above their lower
//! bounds, and how many of its simplest values each number may take. A box is used whole or not
//! at all, so that a summary can say exactly what was covered.

use foldhash::HashSet;

use super::drivers::Driver;
use super::record::{Role, simplest};
use super::{Ask, Case, Format, Source, fingerprint};

/// The most items that an input may have and still count as tiny.
pub(super) const MAX_ITEMS: u64 = 64;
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

/// A box whose inputs have all been listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted {
    /// How many inputs of the list cover it.
    pub inputs: u64,
    pub growth: u64,
    pub values: u64,
    /// Whether the box left out any larger counts, and any values.
    pub cut_counts: bool,
    pub cut_values: bool,
}

/// Counts through all sequences of choices in one box.
#[derive(Default)]
pub(super) struct Odometer {
    /// Each choice so far, with its bound.
    digits: Vec<(u64, u64)>,
    used: usize,
    growth_left: u64,
    values: u64,
    cut_counts: bool,
    cut_values: bool,
    too_large: bool,
}

impl Odometer {
    pub fn pick(&mut self, bound: u64) -> u64 {
        if self.used == self.digits.len() {
            self.digits.push((0, bound));
        }
        self.used += 1;
        self.digits[self.used - 1].0.min(bound - 1)
    }

    pub fn value(&mut self, ask: &Ask) -> i128 {
        let all = u64::try_from(ask.hi - ask.lo + 1).unwrap_or(u64::MAX);
        if ask.role == Role::Count {
            self.cut_counts |= all > self.growth_left + 1;
            let growth = self.pick(all.min(self.growth_left + 1));
            self.growth_left -= growth;
            return ask.lo + i128::from(growth);
        }
        let allowed = match ask.role {
            Role::Choice if self.values > 1 => self.values.max(FEW_TOKENS),
            Role::Available(_) if self.values > 1 => all,
            _ => self.values,
        };
        self.cut_values |= all > allowed;
        nth_simplest(ask.lo, ask.hi, self.pick(all.min(allowed)).into())
    }

    pub fn give_up(&mut self) {
        self.too_large = true;
    }

    /// Moves to the next sequence. Returns false after the last.
    fn advance(&mut self) -> bool {
        self.used = 0;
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
    cases: Vec<Case>,
    seen: HashSet<u64>,
    tried: usize,
    too_large: Vec<(u64, u64)>,
    exhausted: Vec<Exhausted>,
}

impl TinyInputs {
    pub fn get(&mut self, format: &dyn Format, index: u64) -> Option<&Case> {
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
        Some(Exhausted { inputs: covered.map(|done| done.inputs).max()?, ..*widest })
    }

    fn add_box(&mut self, format: &dyn Format, growth: u64, values: u64) -> bool {
        let mut odometer = Odometer { values, ..Odometer::default() };
        let mut found = Vec::new();
        for _ in 0..MAX_WALKS {
            odometer.growth_left = growth;
            let mut source = Source::new(Driver::Tiny(&mut odometer)).writing(Vec::new());
            if source.whole(|source| format.walk(source)).is_ok() {
                found.push(source.into_case());
            }
            if odometer.too_large || self.cases.len() + found.len() > MAX_INPUTS {
                break;
            }
            if !odometer.advance() {
                found.retain(|case| self.seen.insert(fingerprint(&case.text)));
                found.sort_by_key(|case| case.text.len());
                self.cases.append(&mut found);
                let Odometer { cut_counts, cut_values, .. } = odometer;
                let inputs = self.cases.len() as u64;
                self.exhausted.push(Exhausted { inputs, growth, values, cut_counts, cut_values });
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::nth_simplest;

    #[test]
    fn values_are_counted_outwards_from_the_simplest() {
        let all = |lo, hi| (0..=hi - lo).map(|n| nth_simplest(lo, hi, n)).collect::<Vec<_>>();
        assert_eq!(all(-1, 3), [0, 1, -1, 2, 3]);
        assert_eq!(all(-3, 1), [0, 1, -1, -2, -3]);
        assert_eq!(all(5, 7), [5, 6, 7]);
        assert_eq!(all(-7, -5), [-5, -6, -7]);
    }
}
