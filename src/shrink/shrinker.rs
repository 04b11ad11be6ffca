//! The best input so far, and the one way for a candidate to replace it.

use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use super::{MAX_EVALUATIONS, MAX_ONE_BY_ONE, SearchDepth, Tried};
use crate::input::edit::{Edit, Family, Parsed, Recorder, Reselect, ShouldStop, until_stopped};
use crate::input::fingerprint;
use crate::input::record::{Record, complexity};

/// The most record entries that are replayed in all. It ends the shrinking of a large input after
/// the same candidate on every machine: after about 1,000 candidates of 200,000 values.
const MAX_WORK: u64 = 400_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CandidateCounts {
    /// Proposed by a pass. Many are illegal, no smaller or seen before, and are not run.
    pub candidates: u64,
    /// Run.
    pub evaluations: u64,
    /// Run, and kept as the best input.
    pub accepted: u64,
}

pub(super) struct Shrinker<'a> {
    pub recorder: Recorder<'a>,
    pub depth: SearchDepth,
    pub should_stop: ShouldStop<'a>,
    test: &'a mut dyn FnMut(Vec<u8>) -> Tried,
    best: Rc<Record>,
    /// The fingerprints of the inputs that were run.
    seen: HashSet<u64>,
    counts: CandidateCounts,
    /// How many record entries were replayed.
    work: u64,
    test_said_stop: bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        recorder: Recorder<'a>,
        start: Record,
        depth: SearchDepth,
        test: &'a mut dyn FnMut(Vec<u8>) -> Tried,
        should_stop: ShouldStop<'a>,
    ) -> Self {
        Self {
            recorder,
            depth,
            should_stop,
            test,
            best: shared(start),
            seen: HashSet::default(),
            counts: CandidateCounts::default(),
            work: 0,
            test_said_stop: false,
        }
    }

    /// The record of the best input as it is now. It is shared, so that a pass can go on reading
    /// it while it tries edits.
    pub fn best(&self) -> Rc<Record> {
        Rc::clone(&self.best)
    }

    pub fn counts(&self) -> CandidateCounts {
        self.counts
    }

    /// Whether a budget is spent or the caller wants to stop. Nothing is run after that.
    pub fn is_stopped(&self) -> bool {
        self.test_said_stop
            || self.counts.evaluations >= MAX_EVALUATIONS
            || self.work > MAX_WORK
            || (self.should_stop)()
    }

    /// Whether `action` found a better input.
    pub fn improves(&mut self, action: impl FnOnce(&mut Self)) -> bool {
        let before = self.counts.accepted;
        action(self);
        self.counts.accepted > before
    }

    /// Tries the best input with new values at some positions, best given in ascending order.
    pub fn try_values(&mut self, values: impl IntoIterator<Item = (usize, i128)>) -> bool {
        if self.is_stopped() {
            return false;
        }
        let best = self.best();
        let mut edit = Edit::new(&best);
        for (at, value) in until_stopped(self.should_stop, values) {
            edit.set(at, value);
        }
        self.try_large_edit(edit)
    }

    /// Repairs an edit and tries the result. Returns whether that is now the best input.
    pub fn try_edit(&mut self, edit: &Edit<'_>) -> bool {
        edit.reselections().iter().any(|&reselect| {
            let candidate = self.repair(edit, reselect);
            !self.is_stopped() && self.try_candidate(candidate)
        })
    }

    /// Like [`Self::try_edit`], but frees the edit before its candidate runs, if it can.
    pub fn try_large_edit(&mut self, edit: Edit<'_>) -> bool {
        let &[reselect] = edit.reselections() else { return self.try_edit(&edit) };
        let candidate = self.repair(&edit, reselect);
        drop(edit);
        !self.is_stopped() && self.try_candidate(candidate)
    }

    fn repair(&mut self, edit: &Edit<'_>, reselect: Reselect) -> Option<Parsed> {
        self.work += self.best.len() as u64;
        if self.is_stopped() {
            return None;
        }
        self.recorder.repair(edit, reselect).ok()
    }

    /// Runs a candidate if it is smaller than the best and new, and keeps it if it fails. `None`
    /// stands for a proposal that gave no usable input, and is only counted.
    pub fn try_candidate(&mut self, candidate: Option<Parsed>) -> bool {
        self.counts.candidates += 1;
        let Some(candidate) = candidate else { return false };
        if self.is_stopped()
            || !is_smaller(&candidate.record, &self.best)
            || !self.seen.insert(fingerprint(&candidate.text))
        {
            return false;
        }
        self.counts.evaluations += 1;
        match (self.test)(candidate.text) {
            Tried::Fails => {
                self.best = shared(candidate.record);
                self.counts.accepted += 1;
                true
            }
            Tried::Passes => false,
            Tried::Stop => {
                self.test_said_stop = true;
                false
            }
        }
    }

    /// The family of the count or free list at `at` in the best input.
    pub fn family(&mut self, at: usize) -> Option<Family> {
        if self.is_stopped() {
            return None;
        }
        let family = Family::find(&self.recorder, &self.best, at)?;
        if family.count.is_some() {
            self.work += self.best.len() as u64;
        }
        Some(family)
    }

    /// Calls `visit` with the position of each count and free list, in the best input as it is by
    /// then. It gives up once too many of them have brought no improvement.
    pub fn for_each_family(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let mut from = 0;
        let mut unimproved = 0;
        while unimproved < MAX_ONE_BY_ONE && !self.is_stopped() {
            let next = self.best.entries_from(from).find(|&(_, entry)| Family::starts_at(entry));
            let Some((at, _)) = next else { return };
            if !self.improves(|shrinker| visit(shrinker, at)) {
                unimproved += 1;
            }
            from = at + 1;
        }
    }
}

fn shared(mut record: Record) -> Rc<Record> {
    record.shrink_to_fit();
    Rc::new(record)
}

/// Fewer values come first, then fewer entries, then simpler values from the start of the input on.
fn is_smaller(candidate: &Record, best: &Record) -> bool {
    let size = |record: &Record| (record.value_count(), record.len());
    let by_values =
        || complexities(candidate, 0..candidate.len()).cmp(complexities(best, 0..best.len()));
    size(candidate).cmp(&size(best)).then_with(by_values).is_lt()
}

/// Orders two spans of a record in the same way as whole inputs.
pub(super) fn compare_spans(record: &Record, a: &Range<usize>, b: &Range<usize>) -> Ordering {
    let size = |span: &Range<usize>| (record.entries(span.clone()).cells().count(), span.len());
    let by_values = || complexities(record, a.clone()).cmp(complexities(record, b.clone()));
    size(a).cmp(&size(b)).then_with(by_values)
}

fn complexities(record: &Record, span: Range<usize>) -> impl Iterator<Item = u128> {
    record.entries(span).cells().map(|(_, cell)| complexity(cell.value))
}
