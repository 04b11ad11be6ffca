//! Campaigns: which cases run, on which threads, and what becomes of a failure.

mod finding;
pub(crate) mod inputs;
pub(crate) mod jobs;
mod library;
mod minimize;
mod reach;
mod schedule;
mod search;
pub(crate) mod subjects;
pub(crate) mod tally;
pub(crate) mod token;
#[cfg(feature = "cli")]
pub(crate) mod tools;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use crate::input::Size;
pub(crate) use crate::input::sampler_v1::CaseId;
use inputs::Inputs;
use subjects::Subject;

pub use finding::{Finding, Report};
pub(crate) use finding::{Shrinking, Standing};
pub(crate) use library::fuzz_all;
pub use library::{Campaign, fuzz};

/// One solution on one problem.
pub(crate) struct Trial {
    pub inputs: Arc<Inputs>,
    pub subject: Box<dyn Subject>,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub seed: u64,
    /// For each trial, over all shards.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    /// This shard, from 0, and how many there are.
    pub shard: (u64, u64),
    pub shrink_time: Duration,
    pub sizes: Vec<Size>,
    /// Use the uniform baseline in place of the sampler.
    pub uniform: bool,
    pub progress: Arc<Progress>,
}

impl Default for Settings {
    fn default() -> Self {
        // The standard library keys each `RandomState` from the system's entropy.
        let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        Self {
            seed: random % 1_000_000_000,
            cases: None,
            time: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            shard: (0, 1),
            shrink_time: Duration::from_secs(30),
            sizes: Size::ALL.to_vec(),
            uniform: false,
            progress: Arc::default(),
        }
    }
}

/// What another thread can watch, and the way to end a campaign early.
#[derive(Default)]
pub(crate) struct Progress {
    pub cases: AtomicU64,
    /// How many trials are being searched.
    pub searching: AtomicUsize,
    /// How many findings are being shrunk or wait for it.
    pub shrinking: AtomicUsize,
    interrupted: AtomicBool,
}

impl Progress {
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::SeqCst);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::SeqCst)
    }
}
