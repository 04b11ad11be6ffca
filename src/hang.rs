//! Decides when running code has hung, whether it is a process or a thread.
//!
//! The time limit is on CPU time, so that a busy machine does not change verdicts. Code that
//! sleeps or blocks uses no CPU time and would never reach that limit, so its time asleep is
//! bounded too. With a limit of 2 s, code has hung after any of:
//!
//! - 2 s of CPU time;
//! - 5 s asleep, in one stretch or many (twice the limit, plus a second);
//! - 150 s in all, which is for code that waits for a processor and never gets one.
//!
//! The detector reads no clock. Its caller measures the code every few milliseconds.

use std::time::Duration;

/// A longer gap between two observations counts as only this long. It means that the observer was
/// suspended or starved, which is not the fault of the code being observed.
const LONGEST_COUNTED_GAP: Duration = Duration::from_millis(100);

// The time that code may spend asleep is a multiple of its CPU limit plus a margin, and the total
// time is a multiple of that. All three are tuned by hand and not critical.
const SLEEP_PER_CPU_LIMIT: u32 = 2;
const SLEEP_MARGIN: Duration = Duration::from_secs(1);
const ELAPSED_PER_SLEEP_LIMIT: u32 = 30;

/// One measurement of the running code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activity {
    /// The wall time since the previous measurement, or since the code started.
    pub since_last: Duration,
    /// All the CPU time that the code has used since it started.
    pub cpu: Duration,
    /// Whether it is known to be running now, or waiting only for a processor.
    pub is_runnable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hang {
    OverCpuLimit,
    /// It is within the CPU limit, but has slept or waited for too long.
    Stalled,
}

/// Follows one run of some code.
#[derive(Clone, Debug)]
pub(crate) struct HangDetector {
    cpu_limit: Duration,
    cpu: Duration,
    asleep: Duration,
    elapsed: Duration,
}

impl HangDetector {
    pub fn new(cpu_limit: Duration) -> Self {
        Self { cpu_limit, cpu: Duration::ZERO, asleep: Duration::ZERO, elapsed: Duration::ZERO }
    }

    /// Takes the next measurement, and says whether the code has hung.
    pub fn observe(&mut self, activity: Activity) -> Option<Hang> {
        let gap = activity.since_last.min(LONGEST_COUNTED_GAP);
        let cpu_gained = activity.cpu.saturating_sub(self.cpu);
        self.cpu += cpu_gained;
        self.elapsed += gap;
        if !activity.is_runnable {
            // Code that sleeps in a loop gains a little CPU time in every gap, so any gain at all
            // cannot be taken as proof that it is working.
            self.asleep += gap.saturating_sub(cpu_gained);
        }

        let sleep_limit =
            self.cpu_limit.saturating_mul(SLEEP_PER_CPU_LIMIT).saturating_add(SLEEP_MARGIN);
        let elapsed_limit = sleep_limit.saturating_mul(ELAPSED_PER_SLEEP_LIMIT);
        if self.cpu > self.cpu_limit {
            Some(Hang::OverCpuLimit)
        } else if self.asleep > sleep_limit || self.elapsed > elapsed_limit {
            Some(Hang::Stalled)
        } else {
            None
        }
    }

    /// Forgets the time asleep so far, because it was spent waiting for someone else.
    pub fn forget_sleep(&mut self) {
        self.asleep = Duration::ZERO;
    }

    /// Lowers the limit, if need be, so that the code has at most this much more CPU time.
    pub fn limit_remaining_cpu(&mut self, remaining: Duration) {
        self.cpu_limit = self.cpu_limit.min(self.cpu.saturating_add(remaining));
    }

    pub fn cpu_limit(&self) -> Duration {
        self.cpu_limit
    }

    /// The wall time that has been counted so far.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_secs(2);
    const GAP: Duration = Duration::from_millis(10);

    fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn runnable(cpu: Duration) -> Activity {
        Activity { since_last: GAP, cpu, is_runnable: true }
    }

    fn not_runnable(cpu: Duration) -> Activity {
        Activity { since_last: GAP, cpu, is_runnable: false }
    }

    /// Observes what `activity_at` gives for each time, and returns the hang and when it was seen.
    fn first_hang(
        detector: &mut HangDetector,
        activity_at: impl Fn(Duration) -> Activity,
    ) -> (Hang, Duration) {
        let mut times = (1..100_000).map(|step| GAP * step);
        times.find_map(|time| Some((detector.observe(activity_at(time))?, time))).unwrap()
    }

    #[test]
    fn computing_ends_at_the_cpu_limit_whether_or_not_it_is_seen_to_be_runnable() {
        for activity_at in [runnable, not_runnable] {
            let hang = first_hang(&mut HangDetector::new(LIMIT), activity_at);
            assert_eq!(hang, (Hang::OverCpuLimit, LIMIT + GAP));
        }
    }

    #[test]
    fn sleeping_ends_after_twice_the_limit_and_a_second() {
        let hang = first_hang(&mut HangDetector::new(LIMIT), |_| not_runnable(Duration::ZERO));
        assert_eq!(hang, (Hang::Stalled, millis(5010)));
    }

    #[test]
    fn computing_and_then_blocking_is_a_stall() {
        let activity_at = |time: Duration| not_runnable(time.min(millis(200)));
        let hang = first_hang(&mut HangDetector::new(LIMIT), activity_at);
        assert_eq!(hang, (Hang::Stalled, millis(5210)));
    }

    #[test]
    fn sleeping_in_a_loop_is_a_stall_although_the_cpu_time_keeps_growing() {
        let hang = first_hang(&mut HangDetector::new(LIMIT), |time| not_runnable(time / 1000));
        assert_eq!(hang, (Hang::Stalled, millis(5010)));
    }

    #[test]
    fn waiting_for_a_processor_is_allowed_thirty_times_as_long_as_sleep() {
        let hang = first_hang(&mut HangDetector::new(LIMIT), |_| runnable(Duration::ZERO));
        assert_eq!(hang, (Hang::Stalled, millis(150_010)));
    }

    #[test]
    fn a_suspended_observer_does_not_blame_the_code() {
        let mut detector = HangDetector::new(LIMIT);
        let since_last = Duration::from_secs(3600);
        assert_eq!(detector.observe(Activity { since_last, ..not_runnable(Duration::ZERO) }), None);
        assert_eq!(detector.elapsed(), LONGEST_COUNTED_GAP);
    }

    #[test]
    fn forgotten_sleep_does_not_count() {
        let mut detector = HangDetector::new(LIMIT);
        for _ in 0..400 {
            assert_eq!(detector.observe(not_runnable(Duration::ZERO)), None);
        }
        detector.forget_sleep();
        let hang = first_hang(&mut detector, |_| not_runnable(Duration::ZERO));
        assert_eq!(hang, (Hang::Stalled, millis(5010)));
    }

    #[test]
    fn the_remaining_cpu_time_can_be_lowered_but_not_raised() {
        let mut detector = HangDetector::new(LIMIT);
        assert_eq!(detector.observe(runnable(millis(500))), None);
        detector.limit_remaining_cpu(millis(100));
        detector.limit_remaining_cpu(LIMIT);
        assert_eq!(detector.observe(runnable(millis(600))), None);
        assert_eq!(detector.observe(runnable(millis(601))), Some(Hang::OverCpuLimit));
    }

    #[test]
    fn the_largest_limit_does_not_overflow() {
        assert_eq!(HangDetector::new(Duration::MAX).observe(not_runnable(LIMIT)), None);
    }
}
