//! Shapes of permutations and multisets.

use super::features::CaseProfile;
use super::rng::Rng;

/// One shuffle in this many is uniform, in the profiles that do not prescribe an order.
const UNIFORM_ODDS: u64 = 3;
/// One shaped shuffle in this many gets a few swaps on top.
const SWAP_ODDS: u64 = 3;
/// "A few" swaps grow by one with this many values.
const VALUES_PER_SWAP: i128 = 50;

/// A structure to give to sorted values. A row is one kind's worth of a multiset, or about the
/// square root of a permutation's length.
#[derive(Clone, Copy)]
enum Arrangement {
    Sorted,
    NearlySorted,
    Reversed,
    Rotated,
    /// A multiset takes its kinds in turn; a permutation is reversed block by block.
    Interleaved,
    ShuffledWithinBlocks,
    OneStretchShuffled,
    SortedRunsShuffled,
    RowsSorted,
    /// Only the first or the last few of each row are out of place.
    RowEndsShuffled,
}

/// All equally likely.
const ARRANGEMENTS: [Arrangement; 10] = [
    Arrangement::Sorted,
    Arrangement::NearlySorted,
    Arrangement::Reversed,
    Arrangement::Rotated,
    Arrangement::Interleaved,
    Arrangement::ShuffledWithinBlocks,
    Arrangement::OneStretchShuffled,
    Arrangement::SortedRunsShuffled,
    Arrangement::RowsSorted,
    Arrangement::RowEndsShuffled,
];

/// The kinds `0..kinds`, `each` times each, in some order.
pub(in crate::input) fn shuffle(
    rng: &mut Rng,
    profile: CaseProfile,
    retry_level: u32,
    kinds: usize,
    each: usize,
) -> Vec<u32> {
    let mut values = Vec::with_capacity(kinds * each);
    for kind in 0..kinds as u32 {
        values.extend(std::iter::repeat_n(kind, each));
    }
    match profile {
        _ if values.len() < 2 => {}
        CaseProfile::Lowest | CaseProfile::Ascending => {}
        CaseProfile::Descending => values.reverse(),
        CaseProfile::Highest if each == 1 => values.reverse(),
        CaseProfile::Highest => interleave(&mut values, kinds),
        CaseProfile::Plain => rng.shuffle(&mut values),
        _ if retry_level > 0 || rng.one_in(UNIFORM_ODDS) => rng.shuffle(&mut values),
        _ => {
            arrange(rng, &mut values, kinds, each);
            if rng.one_in(SWAP_ODDS) {
                swap_a_few(rng, &mut values);
            }
            if each > 1 && rng.one_in(2) {
                let renamed = rng.permutation(kinds);
                for kind in &mut values {
                    *kind = renamed[*kind as usize];
                }
            }
        }
    }
    values
}

fn interleave(values: &mut [u32], kinds: usize) {
    for (value, kind) in values.iter_mut().zip((0..kinds as u32).cycle()) {
        *value = kind;
    }
}

fn swap_a_few(rng: &mut Rng, values: &mut [u32]) {
    for _ in 0..=rng.any_scale(values.len() as i128 / VALUES_PER_SWAP + 2) {
        values.swap(rng.index(values.len()), rng.index(values.len()));
    }
}

/// Gives sorted `values` a random [`Arrangement`].
fn arrange(rng: &mut Rng, values: &mut [u32], kinds: usize, each: usize) {
    let length = values.len();
    let row = if each > 1 { each } else { length.isqrt() };
    let block = 1 + rng.any_scale(length as i128 - 1) as usize;
    match rng.choose(&ARRANGEMENTS) {
        Arrangement::Sorted => {}
        Arrangement::NearlySorted => swap_a_few(rng, values),
        Arrangement::Reversed => values.reverse(),
        Arrangement::Rotated => values.rotate_left(block),
        Arrangement::Interleaved if each > 1 => interleave(values, kinds),
        Arrangement::Interleaved => values.chunks_mut(block).for_each(<[u32]>::reverse),
        Arrangement::ShuffledWithinBlocks => {
            for chunk in values.chunks_mut(block + 1) {
                rng.shuffle(chunk);
            }
        }
        Arrangement::OneStretchShuffled => {
            let start = rng.index(length - block + 1);
            rng.shuffle(&mut values[start..start + block]);
        }
        Arrangement::SortedRunsShuffled => {
            let mut runs: Vec<_> = values.chunks(1 + rng.index(row)).collect();
            rng.shuffle(&mut runs);
            let joined = runs.concat();
            values.copy_from_slice(&joined);
        }
        Arrangement::RowsSorted => {
            rng.shuffle(values);
            values.chunks_mut(row).for_each(<[u32]>::sort_unstable);
        }
        Arrangement::RowEndsShuffled => {
            let depth = 1 + rng.any_scale(row as i128 - 1) as usize;
            let first = rng.choose(&[0, row - depth]);
            let places: Vec<_> =
                (0..length).filter(|at| (first..first + depth).contains(&(at % row))).collect();
            for last in 1..places.len() {
                values.swap(places[last], places[rng.index(last + 1)]);
            }
        }
    }
}
