//! Shrinks a failing input by editing its record.
//!
//! A pass only proposes edits. Each is repaired by the format into a legal input, and kept if that
//! is strictly smaller and still fails. So a pass can be wrong without harm, and shrinking ends.

mod family;
mod graphs;
mod groups;
mod integers;
mod lists;
mod order;
mod search;
mod shuffles;

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::HashSet;

use crate::input::edit::{Parsed, Recorder, Reselect, ShouldStop};
use crate::input::record::{Cell, Entry, Role, complexity};
use crate::input::{Format, Invalid, fingerprint};

pub(crate) use search::SearchDepth;

/// The most candidates that are run, and the most record entries that are repaired.
pub(crate) const MAX_EVALUATIONS: u64 = 30_000;
const MAX_WORK: u64 = 400_000_000;
/// Passes that go value by value look at this many values, or items.
const ONE_BY_ONE: usize = 400;

pub(crate) enum Tried {
    Fails,
    Passes,
    /// The caller has run out of time or patience.
    Stop,
}

pub(crate) struct Shrunk {
    pub evaluations: u64,
    /// Whether it ended because no pass had anything left to try.
    pub finished: bool,
}

struct Shrinker<'a> {
    format: &'a dyn Format,
    recorder: Recorder<'a>,
    should_stop: ShouldStop<'a>,
    test: &'a mut dyn FnMut(&[u8]) -> Tried,
    best: Parsed,
    tried: HashSet<u64>,
    evaluations: u64,
    accepted: u64,
    work: u64,
    stopped: bool,
}

/// Shrinks `text`, which fails. The last input that `test` says fails is the result.
///
/// `should_stop` is asked often, also in the middle of a large input. Returns an error if `text`
/// is not legal.
pub(crate) fn shrink(
    format: &dyn Format,
    text: &[u8],
    depth: SearchDepth,
    test: &mut dyn FnMut(&[u8]) -> Tried,
    should_stop: ShouldStop<'_>,
) -> Result<Shrunk, Invalid> {
    let stopped_early = Shrunk { evaluations: 0, finished: false };
    if should_stop() {
        return Ok(stopped_early);
    }
    let recorder = Recorder::new(format).stopping_when(should_stop);
    let start = match recorder.parse(text) {
        Ok(start) => start,
        Err(_) if should_stop() => return Ok(stopped_early),
        Err(invalid) => return Err(invalid),
    };
    let tried = HashSet::default();
    let mut shrinker = Shrinker {
        format,
        recorder,
        should_stop,
        test,
        best: start,
        tried,
        evaluations: 0,
        accepted: 0,
        work: 0,
        stopped: false,
    };
    let mut improved = true;
    while improved && !shrinker.stopped {
        improved = shrinker.improves(Shrinker::usual_passes)
            || shrinker.improves(Shrinker::thorough_passes)
            || shrinker.improves(|shrinker| shrinker.search_shorter(depth));
    }
    Ok(Shrunk { evaluations: shrinker.evaluations, finished: !shrinker.stopped && !should_stop() })
}

fn cells(record: &[Entry]) -> impl Iterator<Item = &Cell> {
    record.iter().filter_map(Entry::cell)
}

/// Fewer values first; then simpler values, from the start of the input on.
fn compare(a: &[Entry], b: &[Entry]) -> Ordering {
    let size = |record: &[Entry]| (cells(record).count(), record.len());
    let key = |cell: &Cell| complexity(cell.value);
    size(a).cmp(&size(b)).then_with(|| cells(a).map(key).cmp(cells(b).map(key)))
}

fn set(record: &mut [Entry], at: usize, value: i128) {
    if let Some(Entry::Value(cell)) = record.get_mut(at) {
        cell.value = value;
    }
}

/// `record` without the entries in `cuts`, which may overlap.
fn cut(record: &[Entry], mut cuts: Vec<Range<usize>>) -> Vec<Entry> {
    cuts.sort_unstable_by_key(|range| range.start);
    let (mut kept, mut from) = (Vec::with_capacity(record.len()), 0);
    for range in cuts {
        kept.extend_from_slice(&record[from..range.start.max(from)]);
        from = from.max(range.end);
    }
    kept.extend_from_slice(&record[from..]);
    kept
}

impl Shrinker<'_> {
    fn usual_passes(&mut self) {
        self.hoist_nodes();
        self.shrink_graphs();
        self.delete_items();
        self.truncate_lists();
        self.try_a_fresh_start();
        self.simplify_in_bulk();
        self.join_lists();
        self.fold_items();
        self.sort_shuffles();
        self.lower_together();
        self.lower_each(false);
        self.sort_items();
        self.lower_pairs();
    }

    fn thorough_passes(&mut self) {
        self.delete_with_care();
        self.simplify_nodes();
        self.lower_each(true);
        self.swap_items();
    }

    fn improves(&mut self, passes: impl FnOnce(&mut Self)) -> bool {
        let before = self.accepted;
        passes(self);
        self.accepted > before
    }

    fn cell(&self, at: usize) -> Option<Cell> {
        self.best.record.get(at)?.cell().copied()
    }

    /// The cells that are `wanted`, with where they are.
    fn find(&self, wanted: impl Fn(&Cell) -> bool) -> Vec<(usize, Cell)> {
        let all = self.best.record.iter().enumerate();
        all.filter_map(|(at, entry)| Some((at, *entry.cell().filter(|cell| wanted(cell))?)))
            .collect()
    }

    fn charge(&mut self) {
        self.work += self.best.record.len() as u64;
        self.stopped |= self.work > MAX_WORK || (self.should_stop)();
    }

    fn try_values(&mut self, edits: impl IntoIterator<Item = (usize, i128)>) -> bool {
        if self.stopped {
            return false;
        }
        let mut edited = self.best.record.clone();
        edits.into_iter().for_each(|(at, value)| set(&mut edited, at, value));
        self.attempt(&edited)
    }

    fn attempt(&mut self, edited: &[Entry]) -> bool {
        let has_places = cells(edited).take(8).any(|cell| matches!(cell.role, Role::Available(_)));
        self.attempt_repaired(edited, Reselect::SameOption)
            || (has_places && self.attempt_repaired(edited, Reselect::SameRank))
    }

    fn attempt_repaired(&mut self, edited: &[Entry], reselect: Reselect) -> bool {
        self.charge();
        !self.stopped
            && self.recorder.repair(edited, reselect).is_ok_and(|legal| self.consider(legal))
    }

    fn consider(&mut self, candidate: Parsed) -> bool {
        let is_smaller = compare(&candidate.record, &self.best.record).is_lt();
        if self.stopped || !is_smaller || !self.tried.insert(fingerprint(&candidate.text)) {
            return false;
        }
        self.evaluations += 1;
        let tried = (self.test)(&candidate.text);
        self.stopped = matches!(tried, Tried::Stop) || self.evaluations >= MAX_EVALUATIONS;
        if !matches!(tried, Tried::Fails) {
            return false;
        }
        self.best = candidate;
        self.accepted += 1;
        true
    }

    /// Tries an edit on ever shorter runs of some units, last run first. `survey` looks at the
    /// current best and says how many units it has; it is asked again after each success.
    fn in_halving_runs<S>(
        &mut self,
        survey: impl Fn(&mut Self) -> Option<(S, usize)>,
        edit: impl Fn(&mut Self, &S, Range<usize>) -> bool,
    ) {
        let Some((mut surveyed, mut units)) = survey(self) else { return };
        let mut run = units.next_power_of_two();
        while run > 0 && units > 0 && !self.stopped {
            let (mut end, mut progressed) = (units, false);
            while end > 0 && !self.stopped {
                let start = end.saturating_sub(run);
                if edit(self, &surveyed, start..end) {
                    let Some(next) = survey(self) else { return };
                    (surveyed, units) = next;
                    progressed = true;
                }
                end = start.min(units);
            }
            // A long list that resists this many runs has its cause spread all over it.
            if !progressed && units > ONE_BY_ONE && units / run >= 16 {
                return;
            }
            run = run.min(units.next_power_of_two()) / 2;
        }
    }
}
