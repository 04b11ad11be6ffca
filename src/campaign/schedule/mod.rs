//! Decides what runs next. Nothing here reads a clock or runs a case: the caller says how long
//! things took, so a schedule can be tested with made-up times.
//!
//! [`Turns`] shares the threads between solutions. Each solution has a [`Scheduler`], which shares
//! its turns between its case sources. A source with its share and its progress is a *lane*.
//!
//! A search begins with an *opening* of about ten cases, which goes from the tiniest input to the
//! largest, with extreme values. Every solution runs it, however slow it is. After that:
//!
//! - with a number of cases to run, the lanes follow a fixed pattern, which is the same for any
//!   number of threads;
//! - with a time to fill, the lanes share that time, whatever their cases cost.

mod by_count;
mod by_time;
mod guided;
mod guided_lanes;
mod lane;
mod opening;
mod shares;
#[cfg(test)]
mod tests;
mod turns;

use std::collections::VecDeque;
use std::time::Duration;

use super::sources::CaseRequest;
use crate::case::Case;
use crate::evaluation::Evaluation;
use crate::input::sampler_v1::Exhausted;
use crate::results::Shard;
use guided::TracingStage;
use lane::{Lane, Pace};

pub(super) use shares::lanes_for;
pub(super) use turns::{Turn, Turns};

/// Some cases for one thread to run.
#[derive(Default)]
pub(super) struct Batch {
    pub requests: Vec<CaseRequest>,
    /// The place of each in the whole search, from 1. Other shards have the places in between.
    pub positions: Vec<u64>,
    /// How long it is expected to take.
    pub estimate: Duration,
    pub is_in_opening: bool,
    /// The lane that all its cases are from. None for a mix of small cases.
    pub lane: Option<usize>,
    purpose: Purpose,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Purpose {
    #[default]
    Search,
    /// Small cases that go before the larger ones of the opening.
    FirstLook,
    /// The first cases that are traced, which must wait for the traced builds.
    StartTracing,
}

pub(super) struct Scheduler<'a> {
    lanes: Vec<Lane<'a>>,
    /// The lane of each case of the opening that is still to come.
    opening: VecDeque<usize>,
    /// How many cases of the opening have been given out.
    opening_position: u64,
    /// The time that the first look has had, with an estimate for the batches that are running.
    first_look_time: Duration,
    tracing: TracingStage,
    /// How many cases all shards together have been given so far.
    position: u64,
    /// With none, the caller ends the search when its time is up.
    case_limit: Option<u64>,
    shard: Option<Shard>,
    /// The pace of the batches that mix lanes.
    mixed_pace: Pace,
    /// What the quickest case of the opening took, which is about the cost of starting the programs.
    quickest_case: Option<Duration>,
}

impl<'a> Scheduler<'a> {
    pub fn new(lanes: Vec<Lane<'a>>, case_limit: Option<u64>, shard: Option<Shard>) -> Self {
        let opening = opening::plan(&lanes);
        Self {
            lanes,
            opening,
            opening_position: 0,
            first_look_time: Duration::ZERO,
            tracing: TracingStage::NotYet,
            position: 0,
            case_limit,
            shard,
            mixed_pace: Pace::default(),
            quickest_case: None,
        }
    }

    pub fn is_in_opening(&self) -> bool {
        !self.opening.is_empty()
    }

    /// The next cases of this shard, or none once there are no more. `budget` is the time that
    /// this solution can expect in all.
    pub fn next_batch(&mut self, budget: Duration) -> Option<Batch> {
        if let Some(batch) = self.batch_of_first_look(budget).or_else(|| self.batch_of_opening()) {
            return Some(batch);
        }
        let batch = match self.case_limit {
            Some(limit) => self.batch_by_count(limit),
            None => self.batch_by_time(budget),
        };
        if batch.requests.is_empty() { None } else { Some(batch) }
    }

    /// `lane` is that of the batch that the cases are from.
    pub fn observe(&mut self, lane: Option<usize>, cases: &[Case], evaluations: &[Evaluation]) {
        match lane {
            Some(at) => self.lanes[at].source.observe(cases, evaluations),
            None => {
                for lane in self.lanes.iter_mut().filter(|lane| !lane.is_guided()) {
                    lane.source.observe(cases, evaluations);
                }
            }
        }
    }

    pub fn finish_batch(&mut self, batch: &Batch, mut took: Duration) {
        match batch.purpose {
            Purpose::Search => {}
            Purpose::FirstLook => {
                self.first_look_time = (self.first_look_time + took).saturating_sub(batch.estimate);
            }
            Purpose::StartTracing => {
                self.tracing = TracingStage::On;
                // The builds are not to come out of one lane's share.
                took = batch.estimate;
            }
        }
        let pace = Pace::of(batch.requests.len(), took);
        if batch.is_in_opening {
            self.quickest_case = Some(self.quickest_case.unwrap_or(took).min(took));
        }
        match batch.lane {
            Some(at) => {
                let lane = &mut self.lanes[at];
                lane.time = (lane.time + took).saturating_sub(batch.estimate);
                lane.pace = pace;
                lane.has_running_round = false;
            }
            None => self.mixed_pace = pace,
        }
    }

    pub fn exhausted(&self) -> Option<Exhausted> {
        self.lanes.iter().find_map(|lane| lane.source.exhausted())
    }

    pub fn log_shares(&self, solution: &str) {
        for lane in &self.lanes {
            tracing::debug!(solution, source = ?lane.name, cases = lane.taken, time = ?lane.time, "searched");
        }
    }

    /// Moves a lane on by one case, which joins `batch` if it belongs to this shard.
    fn take(&mut self, at: usize, batch: &mut Batch) {
        let lane = &mut self.lanes[at];
        let request = if lane.taken < lane.case_limit { lane.source.next() } else { None };
        let Some(request) = request else {
            lane.is_spent = true;
            return;
        };
        let shard_key = lane.taken + lane.share.first_shard;
        lane.taken += 1;
        self.position += 1;
        // A guided source learns from all that it names, so each timed shard has its own.
        if lane.is_guided() || self.is_own_shard(shard_key) {
            batch.requests.push(request);
            batch.positions.push(self.position);
        }
    }

    fn is_own_shard(&self, key: u64) -> bool {
        self.shard.is_none_or(|shard| key % shard.count == shard.index)
    }
}
