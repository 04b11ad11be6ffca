//! Shapes of permutations and multisets.

use super::{CaseProfile, Rng, Sampler};

impl Sampler {
    /// The kinds `0..kinds`, `each` times each, in some order.
    pub(in crate::input) fn shuffled(&mut self, kinds: usize, each: usize) -> Vec<u32> {
        let mut values = Vec::with_capacity(kinds * each);
        (0..kinds as u32).for_each(|kind| values.extend(std::iter::repeat_n(kind, each)));
        let rng = &mut self.rng;
        match self.profile {
            _ if values.len() < 2 => {}
            CaseProfile::Lowest | CaseProfile::Ascending => {}
            CaseProfile::Descending => values.reverse(),
            CaseProfile::Highest if each == 1 => values.reverse(),
            CaseProfile::Highest => interleave(&mut values, kinds),
            CaseProfile::Plain => rng.shuffle(&mut values),
            _ if self.retry_level > 0 || rng.one_in(3) => rng.shuffle(&mut values),
            _ => {
                reshape(rng, &mut values, kinds, each);
                if rng.one_in(3) {
                    swap_a_few(rng, &mut values);
                }
                if each > 1 && rng.one_in(2) {
                    let names = rng.permutation(kinds);
                    values.iter_mut().for_each(|kind| *kind = names[*kind as usize]);
                }
            }
        }
        values
    }
}

fn interleave(values: &mut [u32], kinds: usize) {
    values.iter_mut().zip((0..kinds as u32).cycle()).for_each(|(value, kind)| *value = kind);
}

fn swap_a_few(rng: &mut Rng, values: &mut [u32]) {
    for _ in 0..=rng.any_scale(values.len() as i128 / 50 + 2) {
        values.swap(rng.index(values.len()), rng.index(values.len()));
    }
}

/// Gives sorted `values` some other structure. A row is one kind's worth of a multiset.
fn reshape(rng: &mut Rng, values: &mut [u32], kinds: usize, each: usize) {
    let length = values.len();
    let row = if each > 1 { each } else { length.isqrt() };
    let some = 1 + rng.any_scale(length as i128 - 1) as usize;
    match rng.below(10) {
        0 => {}
        1 => swap_a_few(rng, values),
        2 => values.reverse(),
        3 => values.rotate_left(some),
        4 if each > 1 => interleave(values, kinds),
        4 => values.chunks_mut(some).for_each(<[u32]>::reverse),
        5 => values.chunks_mut(some + 1).for_each(|chunk| rng.shuffle(chunk)),
        6 => {
            let start = rng.index(length - some + 1);
            rng.shuffle(&mut values[start..start + some]);
        }
        7 => {
            let mut runs: Vec<_> = values.chunks(1 + rng.index(row)).collect();
            rng.shuffle(&mut runs);
            let joined = runs.concat();
            values.copy_from_slice(&joined);
        }
        8 => {
            rng.shuffle(values);
            values.chunks_mut(row).for_each(<[u32]>::sort_unstable);
        }
        _ => {
            // Only the first or the last few of each row are out of place.
            let depth = 1 + rng.any_scale(row as i128 - 1) as usize;
            let skip = rng.choose(&[0, row - depth]);
            let places: Vec<_> =
                (0..length).filter(|at| (skip..skip + depth).contains(&(at % row))).collect();
            for last in 1..places.len() {
                values.swap(places[last], places[rng.index(last + 1)]);
            }
        }
    }
}
