//! Learns which inputs are too large for a slow reference, so that a search does not wait for it.
//!
//! If the reference runs out of time on n = 2,000 with values up to 1e9, every input with n of
//! 1,500 or more and values as large is taken to be too much as well. An input with n = 2,000 and
//! small values is still tried, and so is one with n = 100 and large values.

use std::time::{Duration, Instant};

use crate::input::{Extent, Input};

// These numbers are tuned on the bug zoo, and none is critical.

/// A second count up to this costs nothing, as in many queries on a short array.
const NEGLIGIBLE_SECOND_COUNT: u64 = 16;
/// The second count only matters once the largest count is above this.
const SECOND_COUNT_MATTERS_ABOVE: u64 = 1000;
/// Values are small if they are at most this, or at most this many times the largest count.
const SMALL_VALUE: u64 = 100;
const SMALL_VALUE_PER_COUNT: u64 = 4;
/// Larger values are told apart in steps of this many bits, so that a few timeouts cover them.
const MAGNITUDE_STEP_BITS: u32 = 4;
/// Above this count, an input three quarters as long as one that timed out would nearly do so too.
const MARGIN_ABOVE_COUNT: u64 = 40;
/// Timeouts may take one part in this many of a campaign's time.
const TIMEOUT_SHARE: u32 = 20;
/// An input is trivial if its counts and values are at most this, and it is shorter than this.
const TRIVIAL_NUMBER: u64 = 3;
const TRIVIAL_BYTES: usize = 40;

pub(crate) struct ReferenceLimits {
    /// An input that is at least as demanding as one of these is too much for the reference.
    exceeded_at: Vec<Demand>,
    started: Instant,
    lost_to_timeouts: Duration,
}

/// The features of an input that decide how long a brute force takes.
#[derive(Clone, Copy)]
struct Demand {
    largest_count: u64,
    has_second_count: bool,
    /// 0 for small values.
    magnitude_step: u32,
}

impl Demand {
    fn of(extent: Extent) -> Self {
        let small_up_to =
            extent.largest_count.saturating_mul(SMALL_VALUE_PER_COUNT).max(SMALL_VALUE);
        let is_small = extent.magnitude <= small_up_to;
        Self {
            largest_count: extent.largest_count,
            has_second_count: extent.second_count > NEGLIGIBLE_SECOND_COUNT
                && extent.largest_count > SECOND_COUNT_MATTERS_ABOVE,
            magnitude_step: if is_small {
                0
            } else {
                extent.magnitude.ilog2() / MAGNITUDE_STEP_BITS
            },
        }
    }

    fn is_at_least(self, other: Demand) -> bool {
        self.largest_count >= other.largest_count
            && self.has_second_count >= other.has_second_count
            && self.magnitude_step >= other.magnitude_step
    }
}

/// Whether an input is so small that a reference which cannot answer it is broken, not slow.
pub(crate) fn is_trivial(input: &Input) -> bool {
    let largest_number = input.extent.largest_count.max(input.extent.magnitude);
    (1..=TRIVIAL_NUMBER).contains(&largest_number) && input.text.len() < TRIVIAL_BYTES
}

impl Default for ReferenceLimits {
    fn default() -> Self {
        Self { exceeded_at: Vec::new(), started: Instant::now(), lost_to_timeouts: Duration::ZERO }
    }
}

impl ReferenceLimits {
    pub fn is_too_large(&self, extent: Extent) -> bool {
        self.exceeded_at.iter().any(|&limit| Demand::of(extent).is_at_least(limit))
    }

    /// Whether to give the reference `time` for an input. One that seems too large is tried now and
    /// then, as far as the share for timeouts allows, in case the last timeout was bad luck.
    #[inline]
    pub fn should_try(&mut self, extent: Extent, time: Duration) -> bool {
        if !self.is_too_large(extent) {
            return true;
        }
        let lost_after_retry = self.lost_to_timeouts.saturating_add(time);
        if lost_after_retry.saturating_mul(TIMEOUT_SHARE) >= self.started.elapsed() {
            return false;
        }
        // The time is counted now, so that other threads do not all retry at once.
        self.lost_to_timeouts = lost_after_retry;
        true
    }

    /// The reference ran out of time, memory or stack on an input, after running for `took`.
    pub fn record_exceeded(&mut self, extent: Extent, took: Duration) {
        self.lost_to_timeouts += took;
        if self.is_too_large(extent) {
            return;
        }
        let mut limit = Demand::of(extent);
        if limit.largest_count > MARGIN_ABOVE_COUNT {
            limit.largest_count -= limit.largest_count / 4;
        }
        self.exceeded_at.retain(|known| !known.is_at_least(limit));
        self.exceeded_at.push(limit);
    }

    /// The reference answered an input, so no input that is as demanding or less is too much.
    #[inline]
    pub fn record_answered(&mut self, extent: Extent) {
        self.exceeded_at.retain(|&limit| !Demand::of(extent).is_at_least(limit));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extent(largest_count: u64, magnitude: u64) -> Extent {
        Extent { largest_count, magnitude, ..Extent::default() }
    }

    #[test]
    fn a_timeout_rules_out_only_inputs_as_long_and_with_values_as_large() {
        let mut limits = ReferenceLimits::default();
        limits.record_exceeded(extent(2000, 1_000_000_000), Duration::from_secs(1000));
        assert!(limits.is_too_large(extent(1500, 1_000_000_000)));
        assert!(!limits.is_too_large(extent(1499, 1_000_000_000)));
        assert!(!limits.is_too_large(extent(200_000, 9)));
        assert!(!limits.should_try(extent(2000, 1_000_000_000), Duration::from_secs(1)));
    }

    #[test]
    fn an_answer_lifts_the_limits_below_it() {
        let mut limits = ReferenceLimits::default();
        limits.record_exceeded(extent(10, 5), Duration::ZERO);
        limits.record_answered(extent(9, 5));
        assert!(limits.is_too_large(extent(10, 5)));
        limits.record_answered(extent(10, 5));
        assert!(!limits.is_too_large(extent(1000, 5)));
    }
}
