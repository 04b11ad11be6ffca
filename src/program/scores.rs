//! Notices when a tier is no faster for a program than the next one.

use std::time::Duration;

use super::built::{Program, Tier};
use super::note::StepDownReason;
use super::scratch::lock;

/// About what a fork costs, and so what each snapshot run saves.
pub const FORK_COST: Duration = Duration::from_micros(200);

/// The most that the snapshot may lose before it has gained anything, and the most that its past
/// gains count for.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(250);
const GREATEST_ALLOWANCE: Duration = Duration::from_secs(5);

const SLOWER_FORKS_IN_A_ROW: u32 = 8;

/// How the snapshot fared on some cases.
#[derive(Default)]
pub struct Tally {
    pub completed: u64,
    /// Cases that it gave up on although they exit normally.
    pub declined: u64,
    pub gained: Duration,
    pub lost: Duration,
}

impl Tally {
    pub fn add(&mut self, other: Tally) {
        self.completed += other.completed;
        self.declined += other.declined;
        self.gained += other.gained;
        self.lost += other.lost;
    }

    pub fn is_loss(&self) -> bool {
        self.lost > self.gained
    }
}

pub struct Scores {
    completed: u64,
    declined: u64,
    allowance: Duration,
    slower_forks: u32,
}

impl Default for Scores {
    fn default() -> Self {
        Scores { completed: 0, declined: 0, allowance: FIRST_ALLOWANCE, slower_forks: 0 }
    }
}

impl Program {
    pub(super) fn score_snapshot(&self, tally: Tally) {
        let mut scores = lock(&self.scores);
        scores.completed += tally.completed;
        scores.declined += tally.declined;
        let allowance = (scores.allowance + tally.gained).saturating_sub(tally.lost);
        scores.allowance = allowance.min(GREATEST_ALLOWANCE);
        if scores.completed == 0 && scores.declined >= 3 {
            self.settle_for(Tier::Fork, StepDownReason::SnapshotDeclinesCases);
        } else if allowance.is_zero() {
            self.prefer(Tier::Fork);
        }
    }

    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn snapshot_runs(&self) -> u64 {
        lock(&self.scores).completed
    }

    /// Takes the CPU time of one case in a fork and in a fresh process.
    pub(super) fn score_fork(&self, forked: Duration, fresh: Duration) {
        let mut scores = lock(&self.scores);
        let is_slower = forked > fresh.mul_f64(1.25);
        scores.slower_forks = if is_slower { scores.slower_forks + 1 } else { 0 };
        if scores.slower_forks == SLOWER_FORKS_IN_A_ROW {
            self.prefer(Tier::Fresh);
        }
    }
}
