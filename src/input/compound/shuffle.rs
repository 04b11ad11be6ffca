//! Permutations and shuffled multisets.

use crate::input::drivers::Driver;
use crate::input::edit::{ShouldStop, until_stopped};
use crate::input::notation::{Decimal, Notation};
use crate::input::provider::Provider;
use crate::input::record::{Cell, Role};
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

/// Stands in a place that has no kind yet.
const NO_KIND: u32 = u32::MAX;

/// Hands out `kinds` consecutive integers from `first`, `each` times each. Its values must all be
/// taken within the next list.
pub(crate) struct Shuffle<'n> {
    request: ValueRequest<'n>,
    each: usize,
    /// The kinds to hand out, counted from 0. Empty if they are read.
    planned: std::vec::IntoIter<u32>,
    /// How often each kind was read. Empty unless they are read.
    times_read: Vec<u32>,
}

impl<'n> Shuffle<'n> {
    pub fn new(
        source: &mut Source<'_>,
        name: &'n str,
        first: i128,
        kinds: usize,
        each: usize,
    ) -> Result<Self, Invalid> {
        source.check_room(kinds.saturating_mul(each.max(1)))?;
        let request = ValueRequest::new(name, Role::Shuffled, first, first + kinds as i128 - 1);
        let mut times_read = Vec::new();
        let should_stop = source.should_stop();
        let planned = match &mut source.driver {
            Driver::Text(_) => {
                times_read = vec![0; kinds];
                Vec::new()
            }
            Driver::Generate(provider) => provider.shuffle(kinds, each),
            Driver::Repair(replay) => {
                let cells = until_stopped(should_stop, replay.next_cells(request.site));
                // A plain number of the same name, from another branch, may have any range.
                let cells = cells.filter(|cell| cell.role == Role::Shuffled);
                let proposed = proposed_kinds(cells, first, kinds, each, should_stop);
                repair(proposed, kinds, each, should_stop)
            }
        };
        source.check_stop()?;
        Ok(Self { request, each, planned: planned.into_iter(), times_read })
    }

    /// The values that are still to be handed out, counted from the first kind. They may be
    /// reordered. There are none if the values are read.
    pub fn pending(&mut self) -> &mut [u32] {
        self.planned.as_mut_slice()
    }

    #[inline]
    pub fn next(&mut self, source: &mut Source<'_>) -> Result<i128, Invalid> {
        self.next_in(&Decimal, source)
    }

    /// The next value, written in `notation`.
    #[inline]
    pub fn next_in(
        &mut self,
        notation: &impl Notation,
        source: &mut Source<'_>,
    ) -> Result<i128, Invalid> {
        let first = self.request.lo;
        let planned = self.planned.next().map(|kind| first + i128::from(kind));
        let value = source.planned_value(&self.request, notation, planned)?;
        if let Some(times) = self.times_read.get_mut((value - first) as usize) {
            *times += 1;
            if *times as usize > self.each {
                let name = self.request.name;
                let value = notation.spell(value);
                return Err(source.invalid(match self.each {
                    1 => format!("{name} {value} appears twice; each must appear once"),
                    each => format!("{name} {value} appears more than {each} times"),
                }));
            }
        }
        Ok(value)
    }
}

/// The kind of each recorded value, or [`NO_KIND`]. If some lie outside the range that now starts
/// at `first`, all are renumbered.
fn proposed_kinds(
    cells: impl Iterator<Item = Cell>,
    first: i128,
    kinds: usize,
    each: usize,
    should_stop: ShouldStop<'_>,
) -> Vec<u32> {
    // Counted from the start of the recorded range, a value takes four bytes.
    let mut proposed = Vec::with_capacity(kinds * each);
    let mut recorded_first = first;
    for cell in cells.take(kinds * each) {
        recorded_first = cell.lo;
        proposed.push((cell.value.clamp(cell.lo, cell.hi) - cell.lo) as u32);
    }
    let shifted = |kind: u32| i128::from(kind) + recorded_first - first;
    if proposed.iter().all(|&kind| (0..kinds as i128).contains(&shifted(kind))) {
        for kind in &mut proposed {
            *kind = shifted(*kind) as u32;
        }
    } else {
        renumber(&mut proposed, kinds, should_stop);
    }
    proposed
}

/// Renumbers the `kinds` commonest values from 0, in order, and turns the others into [`NO_KIND`].
/// Of equally common values, the lower are kept.
fn renumber(values: &mut [u32], kinds: usize, should_stop: ShouldStop<'_>) {
    let highest = values.iter().copied().max().unwrap_or(0);
    // By value: first how often it occurs, and then its new number.
    let mut table = vec![0u32; highest as usize + 1];
    for &value in until_stopped(should_stop, &*values) {
        table[value as usize] += 1;
    }
    let occurring = |least: u32| table.iter().filter(|&&times| times >= least).count();
    // Every value that occurs more often than this is kept.
    let mut threshold = 0;
    let mut room = kinds;
    if occurring(1) > kinds {
        let mut tallies: Vec<_> = table.iter().copied().filter(|&times| times > 0).collect();
        threshold = *tallies.select_nth_unstable_by(kinds, |a, b| b.cmp(a)).1;
        room -= occurring(threshold + 1);
    }
    let mut numbered = 0;
    for entry in &mut table {
        let takes_room = *entry == threshold && threshold > 0 && room > 0;
        room -= usize::from(takes_room);
        if *entry > threshold || takes_room {
            *entry = numbered;
            numbered += 1;
        } else {
            *entry = NO_KIND;
        }
    }
    for value in until_stopped(should_stop, values) {
        *value = table[*value as usize];
    }
}

/// Keeps as many proposed kinds as fit, and puts the kinds that are short in the other places.
fn repair(
    mut places: Vec<u32>,
    kinds: usize,
    each: usize,
    should_stop: ShouldStop<'_>,
) -> Vec<u32> {
    places.resize(kinds * each, NO_KIND);
    let mut left = vec![each as u32; kinds];
    for kind in until_stopped(should_stop, &mut places) {
        match left.get_mut(*kind as usize) {
            Some(copies) if *copies > 0 => *copies -= 1,
            _ => *kind = NO_KIND,
        }
    }
    let short = (0..).zip(left).flat_map(|(kind, left)| std::iter::repeat_n(kind, left as usize));
    for (place, kind) in places.iter_mut().filter(|kind| **kind == NO_KIND).zip(short) {
        *place = kind;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Repairs `values`, which were recorded with the range `0..=9`, into a range from `first`.
    fn repaired(values: &[i128], first: i128, kinds: usize, each: usize) -> Vec<u32> {
        let cell = |&value: &i128| Cell { value, lo: 0, hi: 9, site: 0, role: Role::Shuffled };
        let proposed = proposed_kinds(values.iter().map(cell), first, kinds, each, &|| false);
        repair(proposed, kinds, each, &|| false)
    }

    #[test]
    fn a_permutation_that_lost_an_element_keeps_its_order() {
        assert_eq!(repaired(&[3, 0, 2], 0, 3, 1), [2, 0, 1]);
    }

    #[test]
    fn the_rarest_kind_is_the_one_replaced() {
        assert_eq!(repaired(&[2, 0, 2, 1], 0, 2, 2), [1, 0, 1, 0]);
    }

    #[test]
    fn a_shuffle_whose_range_has_moved_keeps_its_order() {
        assert_eq!(repaired(&[7, 5, 6], 5, 3, 1), [2, 0, 1]);
        assert_eq!(repaired(&[7, 5, 6], 1 << 60, 3, 1), [2, 0, 1]);
    }
}
