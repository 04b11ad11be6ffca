//! Permutations and shuffled multisets.

use std::cmp::Reverse;

use crate::input::drivers::Driver;
use crate::input::notation::{BlankLast, Decimal, Notation};
use crate::input::record::Role;
use crate::input::{Invalid, Source, ValueRequest};

/// Hands out `kinds` consecutive integers, `each` times each. Its values must all be taken within
/// the next list.
pub(crate) struct Shuffle<'n> {
    ask: ValueRequest<'n>,
    each: usize,
    /// The kinds to hand out, or nothing if they are read.
    planned: std::vec::IntoIter<u32>,
    /// How often each kind was read.
    seen: Vec<u32>,
}

impl<'n> Shuffle<'n> {
    pub fn new(
        source: &mut Source<'_>,
        name: &'n str,
        first: i128,
        kinds: usize,
        each: usize,
    ) -> Result<Self, Invalid> {
        source.make_room(kinds.saturating_mul(each.max(1)))?;
        let ask = ValueRequest::new(name, Role::Shuffled, first, first + kinds as i128 - 1);
        let mut seen = Vec::new();
        let planned = match &mut source.driver {
            Driver::Text(_) => {
                seen = vec![0; kinds];
                Vec::new()
            }
            Driver::Sample(sampler) => sampler.shuffled(kinds, each),
            Driver::Repair(replay) => {
                let wishes = replay.next_values(ask.site).map(|value| value - first);
                mend(wishes.take(kinds * each).collect(), kinds, each)
            }
            Driver::Bytes(_) | Driver::Tiny(_) => pick_in_turn(source, kinds, each),
        };
        Ok(Self { ask, each, planned: planned.into_iter(), seen })
    }

    #[inline]
    pub fn next(&mut self, source: &mut Source<'_>) -> Result<i128, Invalid> {
        self.next_spelled(source, &Decimal)
    }

    /// The next tile of a sliding puzzle, for a permutation from 1; the blank is 0.
    #[inline]
    pub fn next_tile(&mut self, source: &mut Source<'_>) -> Result<u32, Invalid> {
        let blank = self.ask.hi;
        let tile = self.next_spelled(source, &BlankLast(blank))?;
        Ok(if tile == blank { 0 } else { tile as u32 })
    }

    #[inline]
    fn next_spelled(
        &mut self,
        source: &mut Source<'_>,
        notation: &impl Notation,
    ) -> Result<i128, Invalid> {
        let planned = self.planned.next().map(|kind| self.ask.lo + i128::from(kind));
        let value = source.ask_planned(&self.ask, notation, planned)?;
        if let Some(seen) = self.seen.get_mut((value - self.ask.lo) as usize) {
            *seen += 1;
            if *seen as usize > self.each {
                let (name, value) = (self.ask.name, notation.spell(value));
                return Err(source.broken(match self.each {
                    1 => format!("{name} {value} appears twice; each must appear once"),
                    each => format!("{name} {value} appears more than {each} times"),
                }));
            }
        }
        Ok(value)
    }
}

/// Picks each value among the kinds not yet used up, so no two sequences of picks agree.
fn pick_in_turn(source: &mut Source<'_>, kinds: usize, each: usize) -> Vec<u32> {
    let mut left: Vec<_> = (0..kinds as u32).rev().map(|kind| (kind, each)).collect();
    let next = |_| {
        let at = left.len() - 1 - source.pick(left.len());
        left[at].1 -= 1;
        if left[at].1 == 0 { left.remove(at).0 } else { left[at].0 }
    };
    (0..kinds * each).map(next).collect()
}

/// Keeps as many wishes as fit, and gives the surplus the kinds that are short.
fn mend(mut wishes: Vec<i128>, kinds: usize, each: usize) -> Vec<u32> {
    let legal = |wish: i128| usize::try_from(wish).ok().filter(|&kind| kind < kinds);
    if wishes.iter().any(|&wish| legal(wish).is_none()) {
        renumber(&mut wishes, kinds);
    }
    let mut left = vec![each; kinds];
    let mut take = |kind: usize| left[kind].checked_sub(1).map(|rest| left[kind] = rest).is_some();
    let mut kept: Vec<_> = wishes.iter().map(|&wish| legal(wish).filter(|&k| take(k))).collect();
    kept.resize(kinds * each, None);
    let mut short = (0..kinds).flat_map(|kind| std::iter::repeat_n(kind, left[kind]));
    kept.into_iter().filter_map(|kind| Some(kind.or_else(|| short.next())? as u32)).collect()
}

/// Renumbers the `kinds` commonest wishes from 0, in order, and turns the others into -1.
fn renumber(wishes: &mut [i128], kinds: usize) {
    let mut sorted = wishes.to_vec();
    sorted.sort_unstable();
    let mut tally: Vec<_> =
        sorted.chunk_by(|a, b| a == b).map(|run| (Reverse(run.len()), run[0])).collect();
    tally.sort_unstable();
    let mut kept: Vec<_> = tally.into_iter().take(kinds).map(|(_, wish)| wish).collect();
    kept.sort_unstable();
    for wish in wishes {
        *wish = kept.binary_search(wish).map_or(-1, |rank| rank as i128);
    }
}

#[cfg(test)]
mod tests {
    use super::mend;

    #[test]
    fn a_permutation_that_lost_an_element_keeps_its_order() {
        assert_eq!(mend(vec![3, 0, 2], 3, 1), [2, 0, 1]);
    }

    #[test]
    fn the_rarest_kind_is_the_one_recoloured() {
        assert_eq!(mend(vec![2, 0, 2, 1], 2, 2), [1, 0, 1, 0]);
    }
}
