//! The order of a search with a time to fill.
//!
//! In the long run each lane gets time in proportion to its weight. The first moments after the opening
//! are spent on small cases, so that a shallow bug is found before more large ones are waited for.

use std::time::Duration;

use super::lane::{Lane, LaneKind};
use super::{Batch, Scheduler};

// These numbers are tuned on the bug zoo, and none is critical.

/// The tiny inputs run alone for this long, or for this part of a short search.
const HEAD_START: Duration = Duration::from_millis(80);
const HEAD_START_PART: u32 = 12;
/// The small lanes together get this many head starts before the first large case.
const SMALL_HEAD_STARTS: u32 = 3;
/// The large lanes may get ahead of the small ones by at most this factor in time.
const MAX_LARGE_TO_SMALL: u32 = 2;
/// This many cases at the upper bounds come early, within this part of the search.
const EARLY_LARGEST_CASES: u64 = 4;
const EARLY_LARGEST_PART: u32 = 5;

impl Scheduler<'_> {
    pub(super) fn batch_by_time(&mut self, budget: Duration) -> Batch {
        let mut batch = Batch::default();
        // A lane may turn out to have nothing left.
        while batch.requests.is_empty() {
            let Some(at) = self.next_lane(budget) else { break };
            let pace = self.lanes[at].pace;
            while !self.lanes[at].is_spent && batch.requests.len() < pace.next_batch_size() {
                self.take(at, &mut batch);
            }
            batch.lane = Some(at);
            batch.estimate = pace.estimate(batch.requests.len());
            self.lanes[at].time += batch.estimate;
        }
        batch
    }

    fn next_lane(&self, budget: Duration) -> Option<usize> {
        let head_start = HEAD_START.min(budget / HEAD_START_PART);
        let has_head_start =
            |lane: &Lane| lane.share.kind == LaneKind::Exhaustive && lane.time < head_start;
        let first_small =
            self.first_lane(|lane| !lane.is_large() && (lane.taken == 0 || has_head_start(lane)));
        if first_small.is_some() {
            return first_small;
        }

        // A few large cases can take all the time there is, so the small ones keep pace with them.
        let small_time = self.time_of(|lane| !lane.is_large());
        let large_time = self.time_of(|lane| lane.is_large());
        let small_is_behind = small_time < head_start * SMALL_HEAD_STARTS
            || small_time < large_time / MAX_LARGE_TO_SMALL;
        if small_is_behind && let Some(at) = self.furthest_behind(|lane| !lane.is_large()) {
            return Some(at);
        }

        let is_early_largest = |lane: &Lane| {
            lane.share.kind == LaneKind::Largest
                && lane.taken < EARLY_LARGEST_CASES
                && lane.time < budget / EARLY_LARGEST_PART
        };
        self.first_lane(|lane| lane.taken == 0 || is_early_largest(lane))
            .or_else(|| self.furthest_behind(|_| true))
    }

    fn first_lane(&self, is_wanted: impl Fn(&Lane) -> bool) -> Option<usize> {
        self.lanes.iter().position(|lane| !lane.is_spent && is_wanted(lane))
    }

    /// The wanted lane that has had the least time for its weight.
    fn furthest_behind(&self, is_wanted: impl Fn(&Lane) -> bool) -> Option<usize> {
        let lanes = self.lanes.iter().enumerate();
        let wanted = lanes.filter(|(_, lane)| !lane.is_spent && is_wanted(lane));
        wanted.min_by_key(|(_, lane)| lane.time / lane.share.time_weight).map(|(at, _)| at)
    }

    fn time_of(&self, is_wanted: impl Fn(&Lane<'_>) -> bool) -> Duration {
        self.lanes.iter().filter(|lane| is_wanted(lane)).map(|lane| lane.time).sum()
    }
}
