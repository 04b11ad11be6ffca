//! Learns which inputs are too large for a slow reference, so that a search does not wait for it.
//!
//! If the reference runs out of time on n = 2,000 with values up to 1e9, every input with n of
//! 1,500 or more and values as large is taken to be too much as well. An input with n = 2,000 and
//! small values is still tried, and so is one with n = 100 and large values.
//!
//! A timeout on a *small* input may instead be a bug in the reference, and ruling out everything
//! larger would then end the comparing. So it sets no limit if the reference has answered larger
//! inputs. If it has not yet been given any, a second timeout must confirm the limit.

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
/// A timeout is taken for a hang if the input is at most this long, and the reference has answered
/// one with a count this many times as large.
const MAX_BYTES_OF_A_HANG: usize = 150;
const LARGER_FACTOR: u64 = 2;
/// A limit at a count up to this needs a second timeout.
const MAX_COUNT_TO_CONFIRM: u64 = 10;
/// After this many hangs, inputs like them are left out after all.
const MAX_TOLERATED_HANGS: usize = 3;

pub(crate) struct ReferenceLimits {
    limits: Vec<Limit>,
    /// A limit that waits for a second timeout, with the input that gave the first.
    unconfirmed: Option<(Limit, Vec<u8>)>,
    /// The most demanding inputs that were answered. None is as demanding as another.
    answered: Vec<Demand>,
    /// The small inputs that it did not finish on.
    hangs: Vec<Vec<u8>>,
    started: Instant,
    lost_to_timeouts: Duration,
}

/// The features of an input that decide how long a brute force takes.
#[derive(Clone, Copy, PartialEq)]
struct Demand {
    largest_count: u64,
    has_second_count: bool,
    /// 0 for small values.
    magnitude_step: u32,
}

#[derive(Clone, Copy)]
struct Limit {
    demand: Demand,
    /// The time that was not enough. With more, the reference may still answer.
    time: Duration,
    /// Whether it comes from hangs, and so says nothing of inputs with larger values.
    is_for_own_magnitude: bool,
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

    /// Whether an answer to this shows that a timeout on `other` was no matter of size.
    fn is_far_above(self, other: Demand) -> bool {
        let is_longer = self.largest_count > other.largest_count.saturating_mul(LARGER_FACTOR);
        self.is_at_least(other) && (is_longer || self.magnitude_step > other.magnitude_step)
    }
}

impl Limit {
    fn covers(self, demand: Demand) -> bool {
        demand.is_at_least(self.demand)
            && (!self.is_for_own_magnitude || demand.magnitude_step == self.demand.magnitude_step)
    }
}

/// Whether an input is so small that a reference which cannot answer it is broken, not slow.
pub(crate) fn is_trivial(input: &Input) -> bool {
    (1..=TRIVIAL_NUMBER).contains(&input.extent.largest_number())
        && input.text.len() < TRIVIAL_BYTES
}

impl Default for ReferenceLimits {
    fn default() -> Self {
        Self {
            limits: Vec::new(),
            unconfirmed: None,
            answered: Vec::new(),
            hangs: Vec::new(),
            started: Instant::now(),
            lost_to_timeouts: Duration::ZERO,
        }
    }
}

impl ReferenceLimits {
    /// Whether `time` is known not to be enough for an input.
    pub fn is_too_large(&self, extent: Extent, time: Duration) -> bool {
        self.limits.iter().any(|limit| limit.time >= time && limit.covers(Demand::of(extent)))
    }

    /// Whether to give the reference `time` for an input. One that seems too large is tried now and
    /// then, as far as the share for timeouts allows, in case the last timeout was bad luck.
    #[inline]
    pub fn should_try(&mut self, input: &Input, time: Duration) -> bool {
        if self.hangs.contains(&input.text) {
            return false;
        }
        if !self.is_too_large(input.extent, time) {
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

    /// The reference was allowed `time` for an input. After running for `took` it had run out of
    /// time, memory or stack.
    pub fn record_exceeded(&mut self, input: &Input, time: Duration, took: Duration) {
        // This was a retry, whose time is counted already.
        if self.is_too_large(input.extent, time) {
            return;
        }
        self.lost_to_timeouts += took;
        let demand = Demand::of(input.extent);
        let mut limit = Limit { demand, time, is_for_own_magnitude: false };
        let is_hang = input.text.len() <= MAX_BYTES_OF_A_HANG
            && self.answered.iter().any(|answered| answered.is_far_above(demand));
        if is_hang {
            self.hangs.push(input.text.clone());
            if self.hangs.len() < MAX_TOLERATED_HANGS {
                return;
            }
            limit.is_for_own_magnitude = true;
        } else if let Some((earlier, _)) = self.unconfirmed.take() {
            self.add(earlier);
        } else if demand.largest_count <= MAX_COUNT_TO_CONFIRM && self.limits.is_empty() {
            self.unconfirmed = Some((limit, input.text.clone()));
            return;
        }
        if limit.demand.largest_count > MARGIN_ABOVE_COUNT {
            limit.demand.largest_count -= limit.demand.largest_count / 4;
        }
        self.add(limit);
    }

    /// The reference answered an input, so no input that is as demanding or less is too much.
    #[inline]
    pub fn record_answered(&mut self, extent: Extent) {
        let demand = Demand::of(extent);
        self.limits.retain(|limit| !limit.covers(demand));
        let is_refuted = |(limit, _): &mut (Limit, _)| demand.is_far_above(limit.demand);
        if let Some((_, input)) = self.unconfirmed.take_if(is_refuted) {
            self.hangs.push(input);
        }
        if !self.answered.iter().any(|answered| answered.is_at_least(demand)) {
            self.answered.retain(|&answered| !demand.is_at_least(answered));
            self.answered.push(demand);
        }
    }

    /// The shortest input on which the reference did not finish, although it answered larger ones.
    pub fn shortest_hang(&self) -> Option<&[u8]> {
        self.hangs.iter().map(Vec::as_slice).min_by_key(|input| input.len())
    }

    fn add(&mut self, limit: Limit) {
        self.limits.retain(|known| !(limit.time >= known.time && limit.covers(known.demand)));
        self.limits.push(limit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: Duration = Duration::from_secs(1);

    fn extent(largest_count: u64, magnitude: u64) -> Extent {
        Extent { largest_count, magnitude, ..Extent::default() }
    }

    fn time_out(limits: &mut ReferenceLimits, largest_count: u64, magnitude: u64) {
        let text = largest_count.to_string().into_bytes();
        limits.record_exceeded(
            &Input { text, extent: extent(largest_count, magnitude) },
            TIME,
            TIME,
        );
    }

    #[test]
    fn a_timeout_rules_out_only_inputs_as_long_and_with_values_as_large() {
        let mut limits = ReferenceLimits::default();
        time_out(&mut limits, 2000, 1_000_000_000);
        assert!(limits.is_too_large(extent(1500, 1_000_000_000), TIME));
        assert!(!limits.is_too_large(extent(1499, 1_000_000_000), TIME));
        assert!(!limits.is_too_large(extent(200_000, 9), TIME));
        assert!(!limits.is_too_large(extent(2000, 1_000_000_000), 2 * TIME));
        let input = Input { text: Vec::new(), extent: extent(2000, 1_000_000_000) };
        assert!(!limits.should_try(&input, TIME));
    }

    #[test]
    fn an_answer_lifts_the_limits_below_it() {
        let mut limits = ReferenceLimits::default();
        time_out(&mut limits, 20, 5);
        limits.record_answered(extent(19, 5));
        assert!(limits.is_too_large(extent(20, 5), TIME));
        limits.record_answered(extent(20, 5));
        assert!(!limits.is_too_large(extent(1000, 5), TIME));
    }

    #[test]
    fn a_hang_on_a_small_input_sets_no_limit_before_or_after_a_larger_answer() {
        let mut limits = ReferenceLimits::default();
        time_out(&mut limits, 4, 5);
        assert!(!limits.is_too_large(extent(50, 5), TIME) && limits.shortest_hang().is_none());
        limits.record_answered(extent(50, 5));
        assert_eq!(limits.shortest_hang(), Some(&b"4"[..]));
        time_out(&mut limits, 12, 5);
        assert!(!limits.is_too_large(extent(12, 5), TIME));
    }

    #[test]
    fn many_hangs_rule_out_only_values_of_their_own_magnitude() {
        let mut limits = ReferenceLimits::default();
        limits.record_answered(extent(1000, 1_000_000));
        for count in [5, 6, 7] {
            time_out(&mut limits, count, 5);
        }
        assert!(limits.is_too_large(extent(7, 5), TIME));
        assert!(!limits.is_too_large(extent(7, 1_000_000), TIME));
    }

    #[test]
    fn a_second_timeout_confirms_a_small_limit() {
        let mut limits = ReferenceLimits::default();
        time_out(&mut limits, 9, 5);
        time_out(&mut limits, 30, 5);
        assert!(limits.is_too_large(extent(9, 5), TIME) && limits.shortest_hang().is_none());
    }
}
