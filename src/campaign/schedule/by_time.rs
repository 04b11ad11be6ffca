//! The order of a search with a time to fill.
//!
//! In the long run each lane gets time in proportion to its weight. The first moments after the opening
//! are spent on small cases, so that a shallow bug is found before more large ones are waited for.

use std::time::Duration;

use super::lane::{Lane, LaneKind};
use super::{Batch, Purpose, Scheduler};
use crate::campaign::sources::Prospect;
use crate::input::Size;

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
/// A lane with good prospects has this many times its weight, and one with poor ones this part.
const PROSPECT_FACTOR: u32 = 4;

/// Before the opening goes on to larger cases, small ones get a *first look* of this long, or of this
/// part of a short search. Most bugs show in it, sooner than one large case would have run.
const FIRST_LOOK: Duration = Duration::from_millis(80);
const FIRST_LOOK_PART: u32 = 20;
/// A solution whose cases take longer than this would get too few of them in its first look.
const MAX_CASE_TIME_FOR_FIRST_LOOK: Duration = Duration::from_millis(15);

impl Scheduler<'_> {
    pub(super) fn batch_by_time(&mut self, budget: Duration) -> Batch {
        // A lane may turn out to have nothing left.
        while let Some(at) = self.next_lane(budget) {
            let purpose = self.decide_tracing(at, budget);
            let batch = Batch { purpose, ..self.batch_of_lane(at) };
            if !batch.requests.is_empty() {
                return batch;
            }
        }
        Batch::default()
    }

    pub(super) fn batch_of_first_look(&mut self, budget: Duration) -> Option<Batch> {
        let is_small = |lane: &Lane| lane.class().is_some_and(|class| class.size() <= Size::Small);
        let is_due = self.case_limit.is_none()
            && !is_small(&self.lanes[*self.opening.front()?])
            && self.first_look_time < FIRST_LOOK.min(budget / FIRST_LOOK_PART)
            && self.quickest_case? <= MAX_CASE_TIME_FOR_FIRST_LOOK;
        if !is_due {
            return None;
        }
        let mut batch = self.batch_of_lane(self.furthest_behind(is_small)?);
        if batch.requests.is_empty() {
            return self.batch_of_first_look(budget);
        }
        for position in &mut batch.positions {
            *position += self.opening.len() as u64;
        }
        self.first_look_time += batch.estimate;
        Some(Batch { purpose: Purpose::FirstLook, ..batch })
    }

    fn batch_of_lane(&mut self, at: usize) -> Batch {
        let mut batch = Batch { lane: Some(at), ..Batch::default() };
        let pace = self.lanes[at].pace;
        while !self.lanes[at].is_spent && batch.requests.len() < pace.next_batch_size() {
            self.take(at, &mut batch);
        }
        batch.estimate = pace.estimate(batch.requests.len());
        self.lanes[at].time += batch.estimate;
        batch
    }

    fn next_lane(&self, budget: Duration) -> Option<usize> {
        let head_start = HEAD_START.min(budget / HEAD_START_PART);
        let has_head_start =
            |lane: &Lane| lane.share.kind == LaneKind::Exhaustive && lane.time < head_start;
        // The sampler goes first, so that a shallow bug has a token.
        let is_small_class = |lane: &Lane| !lane.is_large() && lane.class().is_some();
        let first_small = self
            .first_lane(|lane| is_small_class(lane) && (lane.taken == 0 || has_head_start(lane)));
        if first_small.is_some() {
            return first_small;
        }

        // A few large cases can take all the time there is, so the small ones keep pace with them.
        let small_time = self.time_of(|lane| !lane.is_large());
        let large_time = self.time_of(|lane| lane.is_large());
        if small_time < head_start * SMALL_HEAD_STARTS
            && let Some(at) = self.furthest_behind(is_small_class)
        {
            return Some(at);
        }
        let small_is_behind = small_time < large_time / MAX_LARGE_TO_SMALL;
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
        let weight = |lane: &Lane| match lane.source.prospect() {
            Prospect::Poor => lane.share.time_weight / PROSPECT_FACTOR,
            Prospect::Usual => lane.share.time_weight,
            Prospect::Good => lane.share.time_weight * PROSPECT_FACTOR,
        };
        wanted.min_by_key(|(_, lane)| lane.time / weight(lane).max(1)).map(|(at, _)| at)
    }

    pub(super) fn time_of(&self, is_wanted: impl Fn(&Lane<'_>) -> bool) -> Duration {
        self.lanes.iter().filter(|lane| is_wanted(lane)).map(|lane| lane.time).sum()
    }
}
