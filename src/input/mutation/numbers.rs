//! Edits of numbers. Choices, letters and vertices are numbers too, in a record.

use super::Mutator;
use super::mutant::{Mutant, any_of, any_run};
use crate::input::record::{Cell, Role};
use crate::input::sampler_v1::Rng;

#[derive(Clone, Copy)]
enum NumberEdit {
    /// Gives one value a new one.
    One,
    /// Gives it to all that were equal, so that they stay so.
    AllEqual,
    /// Gives it to a run of values of one name.
    FillRun,
    /// Moves such a run by as much as the one value, so that its differences stay.
    ShiftRun,
    Swap,
    SortRun,
    /// Acts on a comparison that the program made.
    Operands,
}

const EDITS: [(u64, NumberEdit); 7] = [
    (12, NumberEdit::One),
    (2, NumberEdit::AllEqual),
    (2, NumberEdit::FillRun),
    (2, NumberEdit::ShiftRun),
    (2, NumberEdit::Swap),
    (1, NumberEdit::SortRun),
    (6, NumberEdit::Operands),
];

#[derive(Clone, Copy)]
enum NewValue {
    Neighbour,
    Anywhere,
    Bound,
    Dictionary,
    /// What brings a total to a number of the dictionary.
    RestOfTotal,
    Copy,
    /// Of two other values.
    Combination,
    /// Of some values of one name, as the answer to "is there a subset with this sum?" needs.
    Sum,
}

const NEW_VALUES: [(u64, NewValue); 8] = [
    (6, NewValue::Neighbour),
    (3, NewValue::Anywhere),
    (2, NewValue::Bound),
    (4, NewValue::Dictionary),
    (1, NewValue::RestOfTotal),
    (5, NewValue::Copy),
    (2, NewValue::Combination),
    (2, NewValue::Sum),
];

/// What is added to a value that is meant to hit another exactly, or to miss it by one.
const NEARLY_ZERO: [i128; 6] = [0, 0, 0, 0, 1, -1];

impl Mutator<'_> {
    pub(super) fn edit_number(&self, mutant: &mut Mutant, at: usize, rng: &mut Rng) -> Option<()> {
        let cell = mutant.entries[at].cell()?;
        let alike = mutant.cells_like(cell);
        let run = &alike[any_run(alike.len(), rng)];
        let edit = match rng.weighted(&EDITS) {
            NumberEdit::SortRun => NumberEdit::SortRun,
            // Any other edit would leave a permutation without one of its values.
            _ if cell.role == Role::Shuffled => NumberEdit::Swap,
            NumberEdit::Operands if self.operands.is_empty() => NumberEdit::One,
            edit => edit,
        };
        let value = self.new_value(mutant, cell, rng).unwrap_or_else(|| anywhere(cell, rng));
        match edit {
            NumberEdit::One => mutant.set(at, value),
            NumberEdit::AllEqual => replace_all(mutant, cell, value),
            NumberEdit::FillRun => run.iter().for_each(|&(at, _)| mutant.set(at, value)),
            NumberEdit::ShiftRun => {
                run.iter().for_each(|&(at, old)| mutant.set(at, old.value + value - cell.value));
            }
            NumberEdit::Swap => {
                let (other_at, other) = rng.choose(&alike);
                mutant.set(at, other.value);
                mutant.set(other_at, cell.value);
            }
            NumberEdit::SortRun => sort(mutant, run, rng),
            NumberEdit::Operands => self.bring_operands_together(mutant, at, cell, rng),
        }
        Some(())
    }

    /// If one operand is in the input, it becomes the other. If not, it may still be a sum of
    /// values, so one value moves by the distance between the two.
    fn bring_operands_together(&self, mutant: &mut Mutant, at: usize, cell: Cell, rng: &mut Rng) {
        let (left, right) = rng.choose(self.operands);
        let (from, to) = if rng.one_in(2) { (left, right) } else { (right, left) };
        let from = i128::from(from);
        let to = i128::from(to) + rng.choose(&NEARLY_ZERO);
        let holders: Vec<_> =
            mutant.cells().filter(|(_, it)| it.value == from && it.role == Role::Number).collect();
        match any_of(&holders, rng) {
            Some((_, holder)) if rng.one_in(4) => replace_all(mutant, holder, to),
            Some((holder_at, _)) if !rng.one_in(4) => mutant.set(holder_at, to),
            _ => mutant.set(at, cell.value + to - from),
        }
    }

    fn new_value(&self, mutant: &Mutant, cell: Cell, rng: &mut Rng) -> Option<i128> {
        let unit = mutant.spellings.unit(cell.site);
        let other = mutant.entries[mutant.any_value(rng)?].cell()?;
        let others = mutant.cells_like(if rng.one_in(2) { cell } else { other });
        let any_other = |rng: &mut Rng| rng.choose(&others).1.value;
        Some(match rng.weighted(&NEW_VALUES) {
            NewValue::Neighbour => {
                let step = rng.choose(&[unit, unit, 1]) * rng.choose(&[1, 1, 1, 2, 3, 10]);
                let value = cell.value;
                rng.choose(&[
                    value + step,
                    value - step,
                    value + step,
                    value - step,
                    -value,
                    value * 2,
                    value / 2,
                ])
            }
            NewValue::Anywhere => anywhere(cell, rng),
            NewValue::Bound => {
                let small = cell.simplest() + unit * rng.between(-3, 9);
                rng.choose(&[
                    cell.lo,
                    cell.hi,
                    cell.lo + 1,
                    cell.hi - 1,
                    cell.simplest(),
                    small,
                    small,
                ])
            }
            NewValue::Dictionary => {
                let most = cell.hi.max(-cell.lo) / unit + 1;
                let number = self.dictionary.number_up_to(most, rng)?;
                let sign = if cell.lo < 0 && rng.one_in(2) { -1 } else { 1 };
                let times = if rng.one_in(6) { rng.between(1, (most / number).max(1)) } else { 1 };
                sign * number * times * unit + rng.choose(&NEARLY_ZERO)
            }
            NewValue::RestOfTotal => {
                let total = self.dictionary.number_up_to(i128::MAX, rng)?.checked_mul(unit)?;
                let alike = mutant.cells_like(cell);
                let rest = alike.iter().map(|(_, it)| it.value).sum::<i128>() - cell.value;
                let part = any_other(rng);
                total.checked_sub(rng.choose(&[rest, part]))?.min(cell.hi)
            }
            NewValue::Copy => any_other(rng) + rng.choose(&NEARLY_ZERO),
            NewValue::Combination => {
                let left = any_other(rng);
                let right = rng.choose(&[cell.value, other.value]);
                let product = left.saturating_mul(right).clamp(cell.lo, cell.hi);
                rng.choose(&[
                    left + right,
                    left - right,
                    right - left,
                    left ^ right,
                    product,
                    -left,
                    left.midpoint(right),
                ])
            }
            NewValue::Sum => {
                let skips_some = rng.one_in(2);
                let run =
                    if skips_some { &others[..] } else { &others[any_run(others.len(), rng)] };
                let terms = run.iter().filter(|_| !skips_some || rng.one_in(2));
                terms.map(|(_, it)| it.value).sum::<i128>() + rng.choose(&NEARLY_ZERO)
            }
        })
    }
}

/// Uniform, or with every number of digits equally likely.
fn anywhere(cell: Cell, rng: &mut Rng) -> i128 {
    if rng.one_in(2) {
        return rng.between(cell.lo, cell.hi);
    }
    let origin = cell.simplest();
    if rng.one_in(2) && cell.lo < origin {
        origin - rng.any_scale(origin - cell.lo)
    } else {
        origin + rng.any_scale(cell.hi - origin)
    }
}

fn replace_all(mutant: &mut Mutant, old: Cell, value: i128) {
    let is_equal = |(_, it): &(usize, Cell)| it.value == old.value && it.role == old.role;
    let equal: Vec<_> = mutant.cells().filter(is_equal).collect();
    for (at, _) in equal {
        mutant.set(at, value);
    }
}

/// Sorts the values either way, or only reverses them.
fn sort(mutant: &mut Mutant, run: &[(usize, Cell)], rng: &mut Rng) {
    let mut values: Vec<_> = run.iter().map(|(_, cell)| cell.value).collect();
    let is_sorted = !rng.one_in(3);
    if is_sorted {
        values.sort_unstable();
    }
    if !is_sorted || rng.one_in(2) {
        values.reverse();
    }
    for (&(at, _), value) in run.iter().zip(values) {
        mutant.set(at, value);
    }
}
