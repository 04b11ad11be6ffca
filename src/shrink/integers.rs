//! Passes that make values simpler: one at a time, and together where they depend on each other.
//!
//! A value's *distance* is how far it is from the simplest value of its range.

use std::collections::BTreeMap;

use super::MAX_ONE_BY_ONE;
use super::bisect::{Survey, Thoroughness, edit_in_halving_runs, find_least};
use super::shrinker::Shrinker;
use crate::input::edit::{Edit, ShouldStop, sort_until_stopped, until_stopped};
use crate::input::record::{Cell, Record, Role, Site};

/// Up to this many values are left to [`lower_each_value`], after one try for all at once.
const FEW_VALUES: usize = 8;
/// So is any run of at most this many.
const SHORT_RUN: usize = 2;
/// More different values than this take too long to rank.
const MAX_RANKS: usize = 1 << 22;
/// In a record with more entries than this each candidate is slow, so few values are lowered.
const LARGE_RECORD: usize = 20_000;
const MAX_LOWERED_IN_LARGE_RECORD: usize = 20;
/// Equal values are looked for among this many of the lowest, and this many groups are lowered.
const MAX_VALUES_TALLIED: usize = 2048;
const MAX_EQUAL_GROUPS: usize = 40;
/// All numbers are divided by each of these for as long as the failure stays.
const DIVISORS: [i128; 4] = [1_000_000, 1000, 10, 2];
/// Numbers are lowered in pairs if there are at most this many, each with this many after it.
const MAX_PAIRED_NUMBERS: usize = 50;
const PARTNERS: usize = 6;

/// Whether a value could be simpler without any other having to change.
fn is_lowerable(cell: &Cell) -> bool {
    !matches!(cell.role, Role::Count | Role::Shuffled) && !cell.is_simplest()
}

fn is_number(cell: &Cell) -> bool {
    cell.role == Role::Number
}

fn distance(cell: &Cell) -> i128 {
    (cell.value - cell.simplest()).abs()
}

/// The cell's value when it is at `distance`, on the same side of its simplest as now.
fn at_distance(cell: &Cell, distance: i128) -> i128 {
    cell.simplest() + (cell.value - cell.simplest()).signum() * distance
}

/// The values that are wanted, with their positions.
fn select(
    record: &Record,
    is_wanted: impl Fn(&Cell) -> bool + Clone,
) -> impl Iterator<Item = (usize, Cell)> + Clone {
    record.cells().filter(move |(_, cell)| is_wanted(cell))
}

/// Sets many values to their simplest at once: all with one name, and then ever shorter runs.
pub(super) fn simplify_in_bulk(shrinker: &mut Shrinker<'_>) {
    // Setting many ends of edges to one vertex would only give a graph that is not legal.
    let is_wanted = |cell: &Cell| is_lowerable(cell) && cell.role != Role::Vertex;
    let simplest = |(at, cell): (usize, Cell)| (at, cell.simplest());
    let wanted = select(&shrinker.best(), is_wanted).take(FEW_VALUES + 1).count();
    if wanted <= FEW_VALUES {
        if wanted > 1 {
            let best = shrinker.best();
            shrinker.try_values(select(&best, is_wanted).map(simplest));
        }
        return;
    }
    let sites = shrinker.best().sites(is_wanted);
    for site in sites {
        if shrinker.is_stopped() {
            return;
        }
        let best = shrinker.best();
        shrinker
            .try_values(select(&best, |cell| cell.site == site && is_wanted(cell)).map(simplest));
    }
    let survey = |shrinker: &mut Shrinker<'_>| {
        let best = shrinker.best();
        let units = select(&best, is_wanted).count();
        Some(Survey { target: best, units })
    };
    edit_in_halving_runs(shrinker, survey, |shrinker, best, run| {
        let cells = select(best, is_wanted).skip(run.start).take(run.len());
        run.len() > SHORT_RUN && shrinker.try_values(cells.map(simplest))
    });
}

/// Replaces numbers, and then letters, by the lowest ones that are in the same order. So
/// `70 -5 70 300` becomes `1 0 1 2`, or else `1 -1 1 2`, which keeps the signs as well.
pub(super) fn replace_by_ranks(shrinker: &mut Shrinker<'_>) {
    for role in [Role::Number, Role::Letter] {
        for ranking in [Ranking::FromLowest, Ranking::KeepingSigns] {
            let best = shrinker.best();
            let Some(edit) = ranked(&best, role, ranking, shrinker.should_stop) else { break };
            if shrinker.try_large_edit(edit) {
                break;
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Ranking {
    FromLowest,
    KeepingSigns,
}

/// Replaces every value of a role by its rank. The table of ranks is large, so it is not kept while
/// the edit is tried.
fn ranked<'r>(
    record: &'r Record,
    role: Role,
    ranking: Ranking,
    should_stop: ShouldStop<'_>,
) -> Option<Edit<'r>> {
    let cells = || until_stopped(should_stop, select(record, move |cell| cell.role == role));
    let lowest = cells().map(|(_, cell)| cell.simplest()).min()?;
    let sorted = sorted_distinct(cells().map(|(_, cell)| cell.value), should_stop)?;
    let rank = |value: i128| sorted.partition_point(|&other| other < value) as i128;
    let rank_of_zero = rank(0);
    let rank_of_one = rank(1);
    let mut edit = Edit::new(record);
    for (at, cell) in cells() {
        let shift = match ranking {
            Ranking::FromLowest => lowest,
            Ranking::KeepingSigns if cell.value <= 0 => -rank_of_zero,
            Ranking::KeepingSigns => 1 - rank_of_one,
        };
        edit.set(at, rank(cell.value) + shift);
    }
    Some(edit)
}

/// `None` if there are too many. Repeats are dropped as it goes, so that a long list of few
/// different values needs little memory.
fn sorted_distinct(
    values: impl Iterator<Item = i128>,
    should_stop: ShouldStop<'_>,
) -> Option<Vec<i128>> {
    let mut distinct = Vec::with_capacity(MAX_ONE_BY_ONE);
    for value in values {
        if distinct.len() == distinct.capacity() {
            sort_until_stopped(should_stop, &mut distinct);
            distinct.dedup();
            if distinct.len() > MAX_RANKS {
                return None;
            }
            distinct.reserve_exact(distinct.len() / 2);
        }
        distinct.push(value);
    }
    sort_until_stopped(should_stop, &mut distinct);
    distinct.dedup();
    distinct.shrink_to_fit();
    Some(distinct)
}

pub(super) fn lower_each_value(shrinker: &mut Shrinker<'_>) {
    lower_each(shrinker, Thoroughness::Quick);
}

pub(super) fn lower_each_value_thoroughly(shrinker: &mut Shrinker<'_>) {
    lower_each(shrinker, Thoroughness::Thorough);
}

fn lower_each(shrinker: &mut Shrinker<'_>, thoroughness: Thoroughness) {
    let is_large = shrinker.best().len() > LARGE_RECORD;
    let limit = if is_large { MAX_LOWERED_IN_LARGE_RECORD } else { MAX_ONE_BY_ONE };
    let positions: Vec<_> =
        select(&shrinker.best(), is_lowerable).map(|(at, _)| at).take(limit).collect();
    for at in positions {
        let Some(cell) = shrinker.best().cell(at).filter(is_lowerable) else { continue };
        find_least(distance(&cell), thoroughness, |distance| {
            shrinker.try_values([(at, at_distance(&cell, distance))])
        });
        try_other_sign(shrinker, at);
    }
}

/// In the order 0, 1, -1, 2, -2, the next simpler value has the other sign.
fn try_other_sign(shrinker: &mut Shrinker<'_>, at: usize) -> bool {
    let Some(cell) = shrinker.best().cell(at).filter(is_number) else { return false };
    let has_both_signs = cell.lo < 0 && cell.hi > 0;
    let simpler = if cell.value < 0 { -cell.value } else { 1 - cell.value };
    has_both_signs && (cell.lo..=cell.hi).contains(&simpler) && shrinker.try_values([(at, simpler)])
}

/// Values with the same key count as equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EqualityKey {
    Letter(i128),
    /// The same index means another word at another site.
    Choice(Site, i128),
    Number(i128),
}

impl EqualityKey {
    fn of(cell: &Cell) -> Option<Self> {
        match cell.role {
            _ if cell.is_simplest() => None,
            Role::Letter => Some(Self::Letter(cell.value)),
            Role::Choice => Some(Self::Choice(cell.site, cell.value)),
            Role::Number => Some(Self::Number(cell.value)),
            _ => None,
        }
    }
}

/// Lowers equal values as one, for failures that need them to be equal.
pub(super) fn lower_equal_values(shrinker: &mut Shrinker<'_>) {
    let best = shrinker.best();
    let keys = best.cells().filter_map(|(_, cell)| EqualityKey::of(&cell));
    let mut tally = BTreeMap::<EqualityKey, usize>::new();
    for key in until_stopped(shrinker.should_stop, keys) {
        *tally.entry(key).or_default() += 1;
        if tally.len() > MAX_VALUES_TALLIED {
            tally.pop_last();
        }
    }
    tally.retain(|_, times| *times > 1);
    for key in tally.into_keys().take(MAX_EQUAL_GROUPS) {
        lower_by_one_amount(shrinker, select(&best, |cell| EqualityKey::of(cell) == Some(key)));
    }
}

/// Lowers all numbers by one amount, which keeps their differences, and then by one factor, which
/// keeps their ratios.
pub(super) fn lower_all_numbers(shrinker: &mut Shrinker<'_>) {
    let is_far = |cell: &Cell| is_number(cell) && distance(cell) > 1;
    let best = shrinker.best();
    if !has_several(select(&best, is_far)) {
        return;
    }
    lower_by_one_amount(shrinker, select(&best, is_far));
    drop(best);
    for divisor in DIVISORS {
        while !shrinker.is_stopped() {
            let best = shrinker.best();
            let numbers = select(&best, |cell| is_far(cell) && cell.value.abs() >= divisor);
            let divided = numbers.map(|(at, cell)| (at, cell.value / divisor));
            if !has_several(divided.clone()) || !shrinker.try_values(divided) {
                break;
            }
        }
    }
}

fn has_several(mut items: impl Iterator) -> bool {
    items.nth(1).is_some()
}

/// Moves all `cells` towards zero by the same amount, as far as the failure allows.
fn lower_by_one_amount(
    shrinker: &mut Shrinker<'_>,
    cells: impl Iterator<Item = (usize, Cell)> + Clone,
) {
    if shrinker.is_stopped() {
        return;
    }
    // No value may pass zero. A lower bound such as that of `r: l..n` moves with the other values,
    // so of the lower bounds only the furthest one limits the amount.
    let mut nearest_to_zero = i128::MAX;
    let mut furthest_from_bound = 0;
    for (_, cell) in cells.clone() {
        nearest_to_zero = nearest_to_zero.min(cell.value.abs());
        furthest_from_bound = furthest_from_bound.max(cell.value.abs() - cell.lo.max(0));
    }
    let most = nearest_to_zero.min(furthest_from_bound);
    find_least(most, Thoroughness::Quick, |unused| {
        let amount = most - unused;
        let lowered = |(at, cell): (usize, Cell)| (at, cell.value - cell.value.signum() * amount);
        shrinker.try_values(cells.clone().map(lowered))
    });
}

/// For nearby numbers: lowers both alike, which keeps their difference, or lowers the first and
/// raises the second, which keeps their sum.
pub(super) fn lower_pairs(shrinker: &mut Shrinker<'_>) {
    let positions: Vec<_> = select(&shrinker.best(), is_number)
        .map(|(at, _)| at)
        .take(MAX_PAIRED_NUMBERS + 1)
        .collect();
    if positions.len() > MAX_PAIRED_NUMBERS {
        return;
    }
    for (index, &first_at) in positions.iter().enumerate() {
        for &second_at in positions[index + 1..].iter().take(PARTNERS) {
            if let Some(pair) = NumberPair::at(&shrinker.best(), first_at, second_at)
                && is_lowerable(&pair.second)
            {
                let cells = [(first_at, pair.first), (second_at, pair.second)];
                lower_by_one_amount(shrinker, cells.into_iter());
            }
            if let Some(pair) = NumberPair::at(&shrinker.best(), first_at, second_at)
                && (pair.first.site == pair.second.site || is_lowerable(&pair.second))
            {
                pair.lower_keeping_sum(shrinker);
            }
        }
    }
}

/// A value that can be lowered, and a number after it.
struct NumberPair {
    first_at: usize,
    first: Cell,
    second_at: usize,
    second: Cell,
}

impl NumberPair {
    fn at(record: &Record, first_at: usize, second_at: usize) -> Option<Self> {
        let first = record.cell(first_at).filter(is_lowerable)?;
        let second = record.cell(second_at).filter(is_number)?;
        Some(Self { first_at, first, second_at, second })
    }

    fn lower_keeping_sum(&self, shrinker: &mut Shrinker<'_>) {
        let Self { first_at, first, second_at, second } = *self;
        let sum = first.value + second.value;
        let rest = second.wrapped(sum - first.simplest());
        if shrinker.try_values([(first_at, first.simplest()), (second_at, rest)]) {
            return;
        }
        let second_rises = first.value > first.simplest();
        let room = if second_rises { second.hi - second.value } else { second.value - second.lo };
        let least_distance = (distance(&first) - room).max(0);
        find_least(distance(&first) - least_distance, Thoroughness::Quick, |excess| {
            let lowered = at_distance(&first, least_distance + excess);
            shrinker.try_values([(first_at, lowered), (second_at, sum - lowered)])
        });
    }
}
