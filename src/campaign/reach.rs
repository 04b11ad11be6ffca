//! Learns which inputs are too much for a slow reference, so that it is not kept waiting on them.

use std::time::{Duration, Instant};

use crate::input::Extent;

/// Inputs on which the reference gave out. Any input at least as long, with values at least as
/// large, is taken to be beyond it too.
pub(crate) struct Reach {
    beyond: Vec<Demand>,
    /// The largest count that the user lets it see.
    allowed: u64,
    started: Instant,
    wasted: Duration,
}

impl Default for Reach {
    fn default() -> Self {
        Self {
            beyond: Vec::new(),
            allowed: u64::MAX,
            started: Instant::now(),
            wasted: Duration::ZERO,
        }
    }
}

/// A second count up to this is taken to cost nothing, as in many queries on a short array.
const FEW: u64 = 16;

#[derive(Clone, Copy)]
struct Demand {
    longest: u64,
    has_second: bool,
    magnitude: u32,
}

/// Values no larger than the counts, such as indices, are no burden of their own. Others are told
/// apart in steps of sixteen times, so that a few timeouts settle the matter.
fn demand(extent: Extent) -> Demand {
    let is_light = extent.magnitude <= extent.largest_count.saturating_mul(4).max(100);
    let magnitude = if is_light { 0 } else { extent.magnitude.ilog2() / 4 };
    Demand {
        longest: extent.largest_count,
        has_second: extent.second_count > FEW && extent.largest_count > 1000,
        magnitude,
    }
}

fn covers(large: Demand, small: Demand) -> bool {
    large.longest >= small.longest
        && large.has_second >= small.has_second
        && large.magnitude >= small.magnitude
}

impl Reach {
    pub fn forbid_above(&mut self, largest: u64) {
        self.allowed = largest;
    }

    pub fn is_forbidden(&self, extent: Extent) -> bool {
        extent.largest_count > self.allowed
    }

    pub fn is_beyond(&self, extent: Extent) -> bool {
        self.beyond.iter().any(|&point| covers(demand(extent), point))
    }

    /// Whether to try one that seems beyond it, in case the last timeout was down to bad luck.
    /// Timeouts may take a twentieth of the campaign; this books one in advance.
    pub fn may_retry(&mut self, patience: Duration) -> bool {
        let affordable = (self.wasted + patience).saturating_mul(20) < self.started.elapsed();
        self.wasted += if affordable { patience } else { Duration::ZERO };
        affordable
    }

    pub fn gave_out(&mut self, extent: Extent, took: Duration) {
        self.wasted += took;
        if !self.is_beyond(extent) {
            // A little below too: an input nearly as long would nearly time out.
            let mut point = demand(extent);
            point.longest -= point.longest / 4 * u64::from(point.longest > 40);
            self.beyond.retain(|&other| !covers(other, point));
            self.beyond.push(point);
        }
    }

    pub fn answered(&mut self, extent: Extent) {
        self.beyond.retain(|&point| !covers(demand(extent), point));
    }
}
