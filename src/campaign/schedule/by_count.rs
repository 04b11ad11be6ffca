//! The order of a search with a number of cases to run.
//!
//! Each lane's next case is *due* at some point of the search, and the earliest goes next. That
//! depends on no timing, so a seed finds the same failure on any number of threads.

use super::lane::{Lane, LaneKind, Spacing};
use super::{Batch, Scheduler};

/// How many of the tiniest inputs run before any other lane goes on from the opening.
const TINIEST: u64 = 32;
/// Cases that no token names come this many cases later, so that a shallow bug has a token.
const CASES_BEFORE_GUIDANCE: u128 = 100;
/// Due points are in thousandths of a case.
const CASE: u128 = 1000;

impl Scheduler<'_> {
    pub(super) fn batch_by_count(&mut self, case_limit: u64) -> Batch {
        if let Some(round) = self.batch_of_ready_round() {
            return round;
        }
        let mut batch = Batch::default();
        let size = self.mixed_pace.next_batch_size();
        let mut due: Vec<_> = self.lanes.iter().map(due_point).collect();
        while self.position < case_limit && batch.requests.len() < size {
            let open = (0..self.lanes.len()).filter(|&at| !self.lanes[at].is_spent);
            let Some(at) = open.min_by_key(|&at| due[at]) else { break };
            // A large case goes alone, so that other threads are not left waiting for its batch.
            let is_large = self.lanes[at].is_large();
            let is_guided = self.lanes[at].is_guided();
            if (is_large || is_guided) && !batch.requests.is_empty() {
                break;
            }
            if is_guided {
                self.reserve_round(at, case_limit);
                due[at] = due_point(&self.lanes[at]);
                match self.batch_of_ready_round() {
                    Some(round) => return round,
                    None => continue,
                }
            }
            self.take(at, &mut batch);
            due[at] = due_point(&self.lanes[at]);
            if is_large && !batch.requests.is_empty() {
                batch.lane = Some(at);
                break;
            }
        }
        batch.estimate = self.mixed_pace.estimate(batch.requests.len());
        batch
    }
}

/// Each class's first case is due right after the tiniest inputs. Ties go to the cheaper lane.
fn due_point(lane: &Lane) -> u128 {
    let tiniest = u128::from(TINIEST);
    let mut index = u128::from(lane.taken);
    if lane.share.kind == LaneKind::Exhaustive {
        if index < tiniest {
            return index * CASE;
        }
        // The last of the tiniest counts as this lane's first case.
        index -= tiniest - 1;
    }
    let after_tiniest = match lane.share.spacing {
        Spacing::PerThousand(cases) => index * 1000 * CASE / u128::from(cases),
        Spacing::Growing { factor, power } => u128::from(factor) * index.pow(power) * CASE,
    };
    let delay = if lane.class().is_none() { CASES_BEFORE_GUIDANCE } else { 0 };
    (tiniest + delay) * CASE + after_tiniest
}
