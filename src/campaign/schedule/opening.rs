//! The first cases of every search.
//!
//! A program that takes half a second to start gets only twenty cases in all. So those that most
//! often show a bug come first: a few small ones, extreme values for an overflow, and the largest
//! size for a crash or a hang. Sizes rise, so that a slow reference meets as few as possible that
//! are too large for it.

use std::collections::VecDeque;

use super::lane::Lane;
use super::{Batch, Scheduler};
use crate::input::{Class, Magnitude, Size};

/// A class that is listed again gives its next case.
const OPENING: [Class; 11] = [
    Class::Exhaustive,
    Class::Sampled(Size::Small, Magnitude::Low),
    // The highest values, then the lowest.
    Class::Extreme(Size::Small),
    Class::Extreme(Size::Small),
    Class::Sampled(Size::Modest, Magnitude::Full),
    Class::Sampled(Size::Medium, Magnitude::Full),
    Class::Extreme(Size::Large),
    // The highest values, the lowest, and random ones.
    Class::Extreme(Size::Max),
    Class::Extreme(Size::Max),
    Class::Extreme(Size::Max),
    Class::Sampled(Size::Huge, Magnitude::Full),
];

/// The lane of each case of the opening. A generator has no classes, so it gives all of them.
pub(super) fn plan(lanes: &[Lane]) -> VecDeque<usize> {
    if let [Lane { class: Class::Generator | Class::Uniform, .. }] = lanes {
        return VecDeque::from([0; OPENING.len()]);
    }
    let lane_of = |&class| lanes.iter().position(|lane: &Lane| lane.class == class);
    OPENING.iter().filter_map(lane_of).collect()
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
            self.take(at, &mut batch);
            if !batch.requests.is_empty() {
                self.lanes[at].time += estimate;
                return Some(batch);
            }
        }
        None
    }
}
