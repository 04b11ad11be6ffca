//! What comes of running a solution on one case.
//!
//! Every run, for any command or library call, gives an [`Evaluation`]. Search, shrinking, grading
//! and reports work from that alone, whatever kind of solution made it.

mod answer;
pub(crate) mod compare;
mod debug_diff;
mod decimal;
mod failure;
mod mode;
mod outcome;
mod trace;
pub(crate) mod unordered;

use std::time::Duration;

pub(crate) use answer::BriefAnswer;
pub(crate) use debug_diff::debug_text;
pub use failure::Verdict;
pub(crate) use failure::{Exhibit, ExhibitKind, Failure, Signature};
pub(crate) use mode::{RunMode, Wanted};
pub use outcome::Outcome;
pub(crate) use outcome::{Award, Judgement, Measure};
pub(crate) use trace::{Trace, Traces, Tracing};

#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    pub outcome: Outcome,
    pub cost: Cost,
    /// What a program printed. Rust code returns a value instead, so for it both are empty.
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub traces: Traces,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// A program's CPU time, or the time that Rust code took to return.
    pub time: Duration,
    /// Peak resident bytes, or 0 where they are not measured.
    pub memory: u64,
}

impl Cost {
    #[inline]
    pub fn max_of_each(self, other: Cost) -> Cost {
        Cost { time: self.time.max(other.time), memory: self.memory.max(other.memory) }
    }
}

impl Evaluation {
    /// The evaluation of Rust code that ran for `time`.
    #[inline]
    pub fn of_call(outcome: Outcome, time: Duration) -> Self {
        let cost = Cost { time, memory: 0 };
        Self { outcome, cost, output: Vec::new(), stderr: Vec::new(), traces: Traces::default() }
    }

    #[inline]
    pub fn is_failure(&self) -> bool {
        self.outcome.is_failure()
    }
}
