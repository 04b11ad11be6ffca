//! Permutations and shuffled multisets.

use std::cmp::Reverse;

use crate::input::drivers::Driver;
use crate::input::notation::{Decimal, Notation};
use crate::input::provider::Provider;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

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
        let planned = match &mut source.driver {
            Driver::Text(_) => {
                times_read = vec![0; kinds];
                Vec::new()
            }
            Driver::Generate(provider) => provider.shuffle(kinds, each),
            Driver::Repair(replay) => {
                let proposed = replay.next_values(request.site).map(|value| value - first);
                repair(proposed.take(kinds * each).collect(), kinds, each)
            }
        };
        Ok(Self { request, each, planned: planned.into_iter(), times_read })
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

/// Keeps as many proposed kinds as fit, and puts the kinds that are short in the other places.
fn repair(mut proposed: Vec<i128>, kinds: usize, each: usize) -> Vec<u32> {
    let as_kind = |value: i128| usize::try_from(value).ok().filter(|&kind| kind < kinds);
    if proposed.iter().any(|&value| as_kind(value).is_none()) {
        renumber(&mut proposed, kinds);
    }
    let mut left = vec![each; kinds];
    let mut kept = Vec::with_capacity(kinds * each);
    for value in proposed {
        let kind = as_kind(value).filter(|&kind| left[kind] > 0);
        if let Some(kind) = kind {
            left[kind] -= 1;
        }
        kept.push(kind);
    }
    kept.resize(kinds * each, None);
    let mut short = (0..kinds).flat_map(|kind| std::iter::repeat_n(kind, left[kind]));
    let filled = kept.into_iter().filter_map(|kind| kind.or_else(|| short.next()));
    filled.map(|kind| kind as u32).collect()
}

/// Renumbers the `kinds` commonest values from 0, in order, and turns the others into -1.
fn renumber(values: &mut [i128], kinds: usize) {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let mut commonest: Vec<_> =
        sorted.chunk_by(|a, b| a == b).map(|run| (Reverse(run.len()), run[0])).collect();
    commonest.sort_unstable();
    let mut kept: Vec<_> = commonest.into_iter().take(kinds).map(|(_, value)| value).collect();
    kept.sort_unstable();
    for value in values {
        *value = kept.binary_search(value).map_or(-1, |rank| rank as i128);
    }
}

#[cfg(test)]
mod tests {
    use super::repair;

    #[test]
    fn a_permutation_that_lost_an_element_keeps_its_order() {
        assert_eq!(repair(vec![3, 0, 2], 3, 1), [2, 0, 1]);
    }

    #[test]
    fn the_rarest_kind_is_the_one_replaced() {
        assert_eq!(repair(vec![2, 0, 2, 1], 2, 2), [1, 0, 1, 0]);
    }
}
