//! The first cases of every search.
//!
//! A program that takes half a second to start gets only twenty cases in all. So those that most
//! often show a bug come first: a few small ones, extreme values for an overflow, and the largest
//! size for a crash or a hang. Sizes rise, so that a slow reference meets as few as possible that
//! are too large for it.

use std::collections::VecDeque;

use super::lane::{Lane, LaneName};
use super::{Batch, Scheduler};
use crate::input::{Class, Magnitude, Size};

/// A class that is listed again gives its next case. Few formats have the alternate classes.
const OPENING: [Class; 13] = [
    Class::Exhaustive,
    Class::Sampled(Size::Small, Magnitude::Low),
    // The highest values, then the lowest.
    Class::Extreme(Size::Small),
    Class::Extreme(Size::Small),
    Class::Alternate(Size::Small),
    Class::Sampled(Size::Modest, Magnitude::Full),
    Class::Sampled(Size::Medium, Magnitude::Full),
    Class::Extreme(Size::Large),
    // The highest values, the lowest, and random ones.
    Class::Extreme(Size::Max),
    Class::Extreme(Size::Max),
    Class::Extreme(Size::Max),
    Class::Alternate(Size::Max),
    Class::Sampled(Size::Huge, Magnitude::Full),
];
/// As many as most formats have.
const GENERATOR_CASES: usize = 11;

/// The lane of each case of the opening. A generator has no classes, so it gives all of them.
pub(super) fn plan(lanes: &[Lane]) -> VecDeque<usize> {
    if let [only] = lanes
        && only.class().is_some_and(|class| !class.has_fixed_size())
    {
        return VecDeque::from([0; GENERATOR_CASES]);
    }
    let lane_of = |&class| lanes.iter().position(|lane: &Lane| lane.class() == Some(class));
    OPENING.iter().filter_map(lane_of).collect()
}

/// How many cases of the opening come from a lane.
pub(super) fn cases_of(name: LaneName) -> u64 {
    OPENING.into_iter().filter(|&class| LaneName::Class(class) == name).count() as u64
}

impl Scheduler<'_> {
    /// The next case of the opening that belongs to this shard, alone in its batch.
    pub(super) fn batch_of_opening(&mut self) -> Option<Batch> {
        while let Some(at) = self.opening.pop_front() {
            if self.case_limit.is_some_and(|limit| self.position >= limit) {
                continue;
            }
            let estimate = self.quickest_case.unwrap_or_default();
            let mut batch =
                Batch { is_in_opening: true, lane: Some(at), estimate, ..Batch::default() };
            let position_before = self.position;
            self.take(at, &mut batch);
            // Small cases that ran in the middle of the opening have positions after it.
            self.opening_position += self.position - position_before;
            batch.positions.fill(self.opening_position);
            if !batch.requests.is_empty() {
                self.lanes[at].time += estimate;
                return Some(batch);
            }
        }
        None
    }
}
