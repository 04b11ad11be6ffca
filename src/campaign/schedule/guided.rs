//! When guided lanes run, and when they may trace.
//!
//! In a search with a number of cases to run, a guided lane goes in *rounds*, one at a time, so that
//! each round is chosen from the same results on any number of threads. A round that falls due while
//! another is running keeps its positions and waits, and the other lanes go on. For the same reason
//! the whole lane belongs to one shard.

use std::time::Duration;

use super::lane::{Lane, LaneName};
use super::{Batch, Purpose, Scheduler};

// These numbers are tuned on the bug zoo, and none is critical.

const MUTANTS_PER_ROUND: u64 = 32;
const RECIPES_PER_ROUND: u64 = 8;
/// A traced build takes a second or two, in which most bugs would have been found without it. So
/// tracing starts at this position, or after this time and this part of the budget.
const FIRST_TRACED_POSITION: u64 = 2000;
const MIN_TIME_BEFORE_TRACING: Duration = Duration::from_secs(1);
const BUDGET_PART_BEFORE_TRACING: u32 = 12;
const MAX_TIME_BEFORE_TRACING: Duration = Duration::from_secs(3);
/// A timed search with less than this for each solution is never traced.
const MIN_BUDGET_TO_TRACE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TracingStage {
    NotYet,
    /// One batch is making the builds. The others go on without traces, and need not wait for it.
    Building,
    On,
}

impl Scheduler<'_> {
    /// Moves a lane on by one round, which waits for its turn if it belongs to this shard.
    pub(super) fn reserve_round(&mut self, at: usize, case_limit: u64) {
        let is_own = self.is_own_shard(self.lanes[at].share.first_shard);
        let lane = &mut self.lanes[at];
        let usual =
            if lane.name == LaneName::Mutation { MUTANTS_PER_ROUND } else { RECIPES_PER_ROUND };
        let cases = usual.min(case_limit - self.position);
        if is_own {
            lane.waiting_rounds.push_back(self.position + 1..self.position + 1 + cases);
        }
        lane.taken += cases;
        self.position += cases;
    }

    pub fn has_ready_round(&self) -> bool {
        self.lanes.iter().any(is_ready)
    }

    pub(super) fn batch_of_ready_round(&mut self) -> Option<Batch> {
        let at = self.lanes.iter().position(is_ready)?;
        let first_traced = if self.has_mutation() { FIRST_TRACED_POSITION } else { 0 };
        let lane = &mut self.lanes[at];
        let positions: Vec<_> = lane.waiting_rounds.pop_front()?.collect();
        lane.has_running_round = true;
        lane.source.allow_tracing(positions[0] >= first_traced);
        let requests = positions.iter().map_while(|_| lane.source.next()).collect();
        Some(Batch { requests, positions, lane: Some(at), ..Batch::default() })
    }

    /// Ends the search at `position`. Rounds that wait for earlier positions are still to run,
    /// since a single thread would have met their failures first.
    pub(super) fn stop_at(&mut self, position: u64) {
        self.opening.clear();
        self.case_limit = Some(0);
        for lane in &mut self.lanes {
            lane.waiting_rounds.retain(|round| round.start < position);
        }
    }

    /// Without it the search is for slow inputs, and has no shallow bug to find first.
    fn has_mutation(&self) -> bool {
        self.lanes.iter().any(|lane| lane.name == LaneName::Mutation)
    }

    /// Tells a lane of a timed search whether its next batch may trace, and says what that batch is for.
    pub(super) fn decide_tracing(&mut self, at: usize, budget: Duration) -> Purpose {
        // Mutation needs every traced build, so if there is such a lane, it is the one to make them.
        let lane = &self.lanes[at];
        let can_start =
            if self.has_mutation() { lane.name == LaneName::Mutation } else { lane.is_guided() };
        let start = (budget / BUDGET_PART_BEFORE_TRACING)
            .clamp(MIN_TIME_BEFORE_TRACING, MAX_TIME_BEFORE_TRACING);
        let starts = self.tracing == TracingStage::NotYet
            && can_start
            && budget >= MIN_BUDGET_TO_TRACE
            && self.time_of(|_| true) >= start;
        self.lanes[at].source.allow_tracing(starts || self.tracing == TracingStage::On);
        if starts {
            self.tracing = TracingStage::Building;
            return Purpose::StartTracing;
        }
        Purpose::Search
    }
}

fn is_ready(lane: &Lane) -> bool {
    !lane.has_running_round && !lane.waiting_rounds.is_empty()
}
