//! Chooses the seeded cases that a fuzz target mixes in with its mutations.
//!
//! They bring what small edits do not reach: the sampler's shapes, and inputs of the largest sizes.
//! Each class gets the same share of all the bytes that are run, so large cases are rare. Bytes
//! stand in for time, so that libFuzzer's `-seed` decides the whole run. Only a slow case is
//! also charged for its time, since a few of those would otherwise take nearly all of it.

use std::time::{Duration, Instant};

use crate::input::{CaseId, Class};

/// All the classes together get this many bytes for every 100 of mutated inputs.
const PERCENT_OF_MUTATED: u64 = 25;
/// What any run costs beside its text.
const BYTES_PER_RUN: u64 = 64;
/// A class starts as if it had already run a case with counts as large as it allows, up to this.
const MAX_FIRST_COST: u64 = 20_000;
/// An illegal case is charged in the same way, up to this.
const MAX_ILLEGAL_COST: u64 = 2_000_000;
/// A case that takes longer than this is charged for each millisecond, at about the rate at which
/// mutations are run. Both are tuned on `benches/fuzzing`, and not critical.
const SLOW_RUN: Duration = Duration::from_millis(20);
const BYTES_PER_MILLISECOND: u64 = 300;

pub(super) struct FreshCases {
    /// The next case of each class, with the bytes that the class has had.
    classes: Vec<(CaseId, u64)>,
    mutated_bytes: u64,
    /// The class of the case that is being run, and when it was made.
    running: Option<(usize, Instant)>,
}

impl FreshCases {
    pub fn new() -> Self {
        let first_case =
            |class: Class| (CaseId { class, index: 0 }, class.size().growth().min(MAX_FIRST_COST));
        Self {
            classes: Class::sampled().chain(Class::extreme()).map(first_case).collect(),
            mutated_bytes: 0,
            running: None,
        }
    }

    /// The next case of the class that has had the least.
    pub fn next(&self) -> CaseId {
        self.classes[self.least_run_class()].0
    }

    /// Whether that class has had less than its share.
    pub fn is_due(&self) -> bool {
        let share = self.mutated_bytes * PERCENT_OF_MUTATED / 100 / self.classes.len() as u64;
        self.classes[self.least_run_class()].1 < share
    }

    /// Counts the case that [`Self::next`] names, which came to this many bytes.
    pub fn count_fresh(&mut self, bytes: usize) {
        let at = self.least_run_class();
        let (id, spent) = &mut self.classes[at];
        id.index += 1;
        *spent += bytes as u64 + BYTES_PER_RUN;
        self.running = Some((at, Instant::now()));
    }

    /// Tells that the last entry has been run.
    pub fn finish_run(&mut self) {
        if let Some((at, started)) = self.running.take()
            && started.elapsed() > SLOW_RUN
        {
            self.classes[at].1 += started.elapsed().as_millis() as u64 * BYTES_PER_MILLISECOND;
        }
    }

    /// Counts the case that [`Self::next`] names as illegal. The attempts at it may have been large.
    pub fn count_illegal(&mut self) {
        self.count_fresh(self.next().class.size().growth().min(MAX_ILLEGAL_COST) as usize);
    }

    pub fn count_mutated(&mut self, bytes: usize) {
        self.mutated_bytes += bytes as u64 + BYTES_PER_RUN;
    }

    fn least_run_class(&self) -> usize {
        (0..self.classes.len()).min_by_key(|&at| self.classes[at].1).unwrap_or(0)
    }
}
