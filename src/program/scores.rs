//! Notices when an executor is no faster for a program than the next one.
//!
//! The snapshot has an allowance of time. Each case that it completes adds what a fork would have
//! cost. Page faults, restoring memory and declined cases take from it. At zero, forks take over.
//!
//! All the numbers here are tuned by hand. They affect only speed, and are not critical.

use std::time::Duration;

/// The most that the snapshot may lose before it has saved anything.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(250);
/// The most that its past savings count for, so that it is soon left if the cases change.
const GREATEST_ALLOWANCE: Duration = Duration::from_secs(5);
/// The snapshot is given up if it declines this many cases before it completes one.
const MAX_DECLINED_AT_FIRST: u64 = 3;

/// A fork counts as slower than a fresh process only beyond this ratio, as timing is noisy.
const SLOWER_FORK_RATIO: f64 = 1.25;
const MAX_SLOWER_FORKS_IN_A_ROW: u32 = 8;

/// How the snapshot did on some cases. Each thread keeps its own, to save taking a lock per case.
#[derive(Default)]
pub struct SnapshotTally {
    completed: u64,
    declined: u64,
    saved: Duration,
    lost: Duration,
}

impl SnapshotTally {
    /// `saved` is what a fork would have added to the case. `overhead` is the time that it spent on
    /// page faults and on restoring memory.
    pub fn add_completed(&mut self, saved: Duration, overhead: Duration) {
        self.completed += 1;
        self.saved += saved;
        self.lost += overhead;
    }

    /// Counts a case that the snapshot gave up on after `wasted`, although it exits normally.
    pub fn add_declined(&mut self, wasted: Duration) {
        self.declined += 1;
        self.lost += wasted;
    }

    pub fn is_loss(&self) -> bool {
        self.lost > self.saved
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum SnapshotFit {
    Good,
    DeclinesEveryCase,
    SlowerThanFork,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ForkFit {
    Good,
    SlowerThanFresh,
}

/// How the two fast executors have done for one program, on all threads.
pub struct ExecutorScores {
    completed_snapshots: u64,
    declined_snapshots: u64,
    allowance: Duration,
    slower_forks_in_a_row: u32,
}

impl Default for ExecutorScores {
    fn default() -> Self {
        ExecutorScores {
            completed_snapshots: 0,
            declined_snapshots: 0,
            allowance: FIRST_ALLOWANCE,
            slower_forks_in_a_row: 0,
        }
    }
}

impl ExecutorScores {
    pub fn add_snapshot_runs(&mut self, tally: SnapshotTally) -> SnapshotFit {
        self.completed_snapshots += tally.completed;
        self.declined_snapshots += tally.declined;
        let allowance = (self.allowance + tally.saved).saturating_sub(tally.lost);
        self.allowance = allowance.min(GREATEST_ALLOWANCE);
        if self.completed_snapshots == 0 && self.declined_snapshots >= MAX_DECLINED_AT_FIRST {
            SnapshotFit::DeclinesEveryCase
        } else if self.allowance.is_zero() {
            SnapshotFit::SlowerThanFork
        } else {
            SnapshotFit::Good
        }
    }

    /// Takes the CPU time of one case in a fork and in a fresh process.
    pub fn add_fork_run(&mut self, forked: Duration, fresh: Duration) -> ForkFit {
        if forked > fresh.mul_f64(SLOWER_FORK_RATIO) {
            self.slower_forks_in_a_row += 1;
        } else {
            self.slower_forks_in_a_row = 0;
        }
        if self.slower_forks_in_a_row == MAX_SLOWER_FORKS_IN_A_ROW {
            ForkFit::SlowerThanFresh
        } else {
            ForkFit::Good
        }
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn completed_snapshots(&self) -> u64 {
        self.completed_snapshots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORK_COST: Duration = Duration::from_micros(200);

    fn completed(count: u32, overhead: Duration) -> SnapshotTally {
        let mut tally = SnapshotTally::default();
        for _ in 0..count {
            tally.add_completed(FORK_COST, overhead);
        }
        tally
    }

    fn declined() -> SnapshotTally {
        let mut tally = SnapshotTally::default();
        tally.add_declined(Duration::ZERO);
        tally
    }

    #[test]
    fn three_declined_cases_end_the_snapshot_only_if_it_has_completed_none() {
        let mut scores = ExecutorScores::default();
        let fits = [(); 3].map(|()| scores.add_snapshot_runs(declined()));
        assert_eq!(fits, [SnapshotFit::Good, SnapshotFit::Good, SnapshotFit::DeclinesEveryCase]);

        let mut scores = ExecutorScores::default();
        scores.add_snapshot_runs(completed(1, Duration::ZERO));
        assert!((0..10).all(|_| scores.add_snapshot_runs(declined()) == SnapshotFit::Good));
    }

    #[test]
    fn past_savings_cover_at_most_five_seconds_of_losses() {
        let mut scores = ExecutorScores::default();
        scores.add_snapshot_runs(completed(100_000, Duration::ZERO));
        let lose = |seconds| completed(seconds, Duration::from_secs(1) + FORK_COST);
        assert_eq!(scores.add_snapshot_runs(lose(4)), SnapshotFit::Good);
        assert_eq!(scores.add_snapshot_runs(lose(1)), SnapshotFit::SlowerThanFork);
    }

    #[test]
    fn forks_are_left_after_eight_slower_runs_in_a_row() {
        let mut scores = ExecutorScores::default();
        let mut add =
            |millis| scores.add_fork_run(Duration::from_millis(millis), Duration::from_millis(100));
        let seven_slower = [130; 7];
        for millis in [&seven_slower[..], &[120], &seven_slower].concat() {
            assert_eq!(add(millis), ForkFit::Good);
        }
        assert_eq!(add(130), ForkFit::SlowerThanFresh);
    }
}
