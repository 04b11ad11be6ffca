//! What a campaign is to do, and with what budget.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use crate::error::Error;
use crate::files;
use crate::input::Size;
use crate::input::sampler_v1::CaseId;
use crate::results::{CampaignId, Shard};

/// A random seed stays below this, so that it is easy to read and to type.
const RANDOM_SEED_LIMIT: u64 = 1_000_000_000;

pub(crate) enum Action {
    /// Run the stored inputs, then search. Shrink and save what fails.
    Search,
    /// Run the stored inputs, and change nothing.
    Check,
    /// Run one generated case. Shrink and save it if it fails.
    Replay(CaseId),
    /// The same, for an input that the user brings.
    Shrink(GivenInput),
}

pub(crate) struct GivenInput {
    /// What messages call it.
    pub name: String,
    pub text: Vec<u8>,
    /// The file that holds this text, if one does.
    pub file: Option<PathBuf>,
    /// What else the user may have meant. It is run if `text` passes.
    pub other_reading: Option<Vec<u8>>,
    /// Why an artifact that looks like text is no legal input as it stands.
    pub fault_as_text: Option<Error>,
}

impl GivenInput {
    pub fn new(name: String, text: Vec<u8>, file: Option<PathBuf>) -> Self {
        Self { name, text, file, other_reading: None, fault_as_text: None }
    }
}

/// Where the cases of a search come from, unless the user has a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchKind {
    /// Sampler 1, beside sources that learn from the runs.
    Guided,
    /// Sampler 1 alone.
    Blind,
    /// The baseline: small cases, drawn uniformly.
    Uniform,
    /// After the opening, only recipes that are steered by their cost.
    Slowest,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub seed: u64,
    /// For each solution, over all shards.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    pub shard: Option<Shard>,
    /// What its shards have in common, if it has shards.
    pub campaign: Option<CampaignId>,
    pub shrink_time: Duration,
    pub sizes: Vec<Size>,
    pub kind: SearchKind,
    pub progress: Arc<Progress>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: files::random_number() % RANDOM_SEED_LIMIT,
            cases: None,
            time: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            shard: None,
            campaign: None,
            shrink_time: Duration::from_secs(30),
            sizes: Size::ALL.to_vec(),
            kind: SearchKind::Guided,
            progress: Arc::default(),
        }
    }
}

/// Counters that another thread can watch.
#[derive(Default)]
pub(crate) struct Progress {
    pub cases: AtomicU64,
    /// How many solutions are being searched.
    pub searching: AtomicUsize,
    /// How many findings are being shrunk or wait for it.
    pub shrinking: AtomicUsize,
}
