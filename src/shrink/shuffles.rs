//! A pass that brings permutations and shuffled multisets nearer to sorted.
//!
//! It only ever exchanges or renames values, since lowering one alone would not be legal. A *kind*
//! is a value counted from the lowest, so a permutation of `1..=n` has the kinds `0..n`.

use std::ops::Range;

use super::MAX_ONE_BY_ONE;
use super::bisect::{Survey, edit_in_halving_runs};
use super::shrinker::Shrinker;
use crate::input::edit::{sort_until_stopped, until_stopped};
use crate::input::record::{Cell, Record, Role, Site};

/// Every out-of-order pair is tried in a shuffle of at most this many values.
const MAX_LENGTH_FOR_ALL_PAIRS: usize = 20;

/// All the shuffled values from one site.
struct ShuffledValues {
    site: Site,
    /// The entries from the first of them to the last.
    span: Range<usize>,
    len: usize,
}

impl ShuffledValues {
    fn find(record: &Record, site: Site) -> Option<Self> {
        let mut found = Self { site, span: 0..record.len(), len: 0 };
        let mut positions = found.cells(record).map(|(at, _)| at);
        let first = positions.next()?;
        found.span = first..first + 1;
        found.len = 1;
        for at in positions {
            found.span.end = at + 1;
            found.len += 1;
        }
        Some(found)
    }

    fn cells<'r>(&self, record: &'r Record) -> impl Iterator<Item = (usize, Cell)> + use<'r> {
        let site = self.site;
        let cells = record.entries(self.span.clone()).cells();
        cells.filter(move |(_, cell)| cell.role == Role::Shuffled && cell.site == site)
    }

    fn kinds(&self, record: &Record, places: Range<usize>) -> Vec<u32> {
        let mut kinds = Vec::with_capacity(places.len());
        let cells = self.cells(record).skip(places.start).take(places.len());
        kinds.extend(cells.map(|(_, cell)| (cell.value - cell.lo) as u32));
        kinds
    }

    /// Tries the best input with `kinds` in the places from `start` on.
    fn try_kinds(&self, shrinker: &mut Shrinker<'_>, start: usize, kinds: Vec<u32>) -> bool {
        let best = shrinker.best();
        let cells = self.cells(&best).skip(start);
        shrinker
            .try_values(cells.zip(kinds).map(|((at, cell), kind)| (at, cell.lo + i128::from(kind))))
    }
}

pub(super) fn sort_shuffles(shrinker: &mut Shrinker<'_>) {
    let sites = shrinker.best().sites(|cell| cell.role == Role::Shuffled);
    for site in sites {
        if shrinker.is_stopped() {
            return;
        }
        let survey = |shrinker: &mut Shrinker<'_>| {
            let shuffle = ShuffledValues::find(&shrinker.best(), site)?;
            Some(Survey { units: shuffle.len, target: shuffle })
        };
        if let Some(Survey { target: shuffle, .. }) = survey(shrinker) {
            try_renaming_kinds(shrinker, &shuffle);
        }
        edit_in_halving_runs(shrinker, survey, try_sorting);
        lower_each_place(shrinker, site);
    }
}

/// Numbers the kinds in the order in which they first appear.
fn try_renaming_kinds(shrinker: &mut Shrinker<'_>, shuffle: &ShuffledValues) -> bool {
    let mut kinds = shuffle.kinds(&shrinker.best(), 0..shuffle.len);
    let highest = kinds.iter().copied().max().unwrap_or(0);
    let mut new_names = vec![None; highest as usize + 1];
    let mut named = 0;
    for kind in until_stopped(shrinker.should_stop, &mut kinds) {
        *kind = *new_names[*kind as usize].get_or_insert_with(|| {
            named += 1;
            named - 1
        });
    }
    drop(new_names);
    shuffle.try_kinds(shrinker, 0, kinds)
}

fn try_sorting(shrinker: &mut Shrinker<'_>, shuffle: &ShuffledValues, run: Range<usize>) -> bool {
    let mut kinds = shuffle.kinds(&shrinker.best(), run.clone());
    if kinds.is_sorted() {
        return false;
    }
    sort_until_stopped(shrinker.should_stop, &mut kinds);
    shuffle.try_kinds(shrinker, run.start, kinds)
}

fn lower_each_place(shrinker: &mut Shrinker<'_>, site: Site) {
    let mut found = ShuffledValues::find(&shrinker.best(), site);
    let mut place = 0;
    while let Some(shuffle) = &found
        && shuffle.len <= MAX_ONE_BY_ONE
        && place < shuffle.len
        && !shrinker.is_stopped()
    {
        if try_lowering_place(shrinker, shuffle, place) {
            found = ShuffledValues::find(&shrinker.best(), site);
        }
        place += 1;
    }
}

/// Swaps a lower value from further on into `place`. A failure often depends on the parity of the
/// permutation, so a swap that loses the failure is tried again together with a second swap.
fn try_lowering_place(shrinker: &mut Shrinker<'_>, shuffle: &ShuffledValues, place: usize) -> bool {
    let length = shuffle.len;
    let kinds = shuffle.kinds(&shrinker.best(), 0..length);
    let mut lower_places: Vec<_> =
        (place + 1..length).rev().filter(|&other| kinds[other] < kinds[place]).collect();
    lower_places.sort_by_key(|&other| kinds[other]);
    if length > MAX_LENGTH_FOR_ALL_PAIRS {
        lower_places.truncate(1);
    }
    for other in lower_places {
        let mut swapped = kinds.clone();
        swapped.swap(place, other);
        if shuffle.try_kinds(shrinker, 0, swapped.clone()) {
            return true;
        }
        let last = length - 1;
        for (a, b) in [(last.saturating_sub(2), last - 1), (last - 1, last), (other, place + 1)] {
            // The second swap must leave alone `place` and all before it.
            if a <= place {
                continue;
            }
            let mut swapped_twice = swapped.clone();
            swapped_twice.swap(a, b);
            if shuffle.try_kinds(shrinker, 0, swapped_twice) {
                return true;
            }
        }
    }
    false
}
