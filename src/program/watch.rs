//! Holds a running program to its limits, and decides how it ended.

use std::time::{Duration, Instant};

use super::os::{CapturedStderr, ProcessExit, ResourceUsage};
use super::out_of_memory::reports_refused_allocation;
use super::run::{Ending, Limits, Run};
use crate::hang::{Activity, Hang, HangDetector};

// The time between checks grows with the age of the run, within these bounds. All three are tuned:
// most runs end before the first check, and a long run spends little on being checked.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(3);
const LONGEST_INTERVAL: Duration = Duration::from_millis(10);
const AGE_PER_INTERVAL: u32 = 8;

/// Why a running program must be stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    CpuTime,
    Memory,
    Output,
    /// It has slept or waited for too long, rather than computed.
    Stalled,
}

/// Follows one run. The caller measures the program whenever a check is due.
pub struct LimitWatch {
    limits: Limits,
    last_check: Instant,
    hang: HangDetector,
    /// The most CPU time and memory that any measurement has shown.
    peak: ResourceUsage,
}

impl LimitWatch {
    pub fn new(limits: Limits) -> LimitWatch {
        LimitWatch {
            limits,
            last_check: Instant::now(),
            hang: HangDetector::new(limits.time),
            peak: ResourceUsage::default(),
        }
    }

    /// The time between checks.
    pub fn interval(&self) -> Duration {
        (self.hang.elapsed() / AGE_PER_INTERVAL).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)
    }

    pub fn is_check_due(&self) -> bool {
        self.last_check.elapsed() >= self.interval()
    }

    /// Takes a measurement of the program, and says whether it must be stopped.
    pub fn check(&mut self, usage: ResourceUsage, stdout_size: u64) -> Option<StopReason> {
        let since_last = self.last_check.elapsed();
        self.last_check = Instant::now();
        self.update_peak(usage);
        let activity = Activity { since_last, cpu: usage.cpu, is_runnable: usage.is_runnable };
        let hang = self.hang.observe(activity).map(|hang| match hang {
            Hang::OverCpuLimit => StopReason::CpuTime,
            Hang::Stalled => StopReason::Stalled,
        });
        self.exceeded_limit(stdout_size).or(hang)
    }

    /// Forgets the time spent asleep, because it was spent waiting for someone else.
    pub fn forget_sleep(&mut self) {
        self.hang.forget_sleep();
    }

    /// Leaves the program at most this much more CPU time.
    pub fn limit_remaining_cpu(&mut self, remaining: Duration) {
        self.hang.limit_remaining_cpu(remaining);
    }

    /// Describes a run that has ended, all but its stdout and files. `stop_reason` is why we killed
    /// the program, if we did.
    pub fn conclude(
        &mut self,
        exit: ProcessExit,
        stop_reason: Option<StopReason>,
        stdout_size: u64,
        stderr: CapturedStderr,
    ) -> Run {
        self.update_peak(exit.usage);
        let stop_reason = stop_reason.or(self.exceeded_limit(stdout_size));
        let ending = match stop_reason {
            Some(StopReason::CpuTime | StopReason::Stalled) => Ending::TimeLimit,
            Some(StopReason::Memory) => Ending::MemoryLimit,
            Some(StopReason::Output) => Ending::OutputLimit,
            None if !exit.ending.is_success() && reports_refused_allocation(&stderr.end) => {
                Ending::MemoryLimit
            }
            None => exit.ending,
        };
        Run {
            ending,
            stderr: stderr.end,
            stderr_start: stderr.start,
            cpu: self.peak.cpu,
            memory: self.peak.memory,
            hint: (stop_reason == Some(StopReason::Stalled)).then(|| self.stall_hint()),
            ..Run::default()
        }
    }

    fn stall_hint(&self) -> String {
        let wall = self.hang.elapsed().as_secs_f64();
        let cpu = self.peak.cpu.as_secs_f64();
        format!("it was sleeping or waiting: stopped after {wall:.1} s with {cpu:.1} s of CPU")
    }

    fn update_peak(&mut self, usage: ResourceUsage) {
        self.peak.cpu = self.peak.cpu.max(usage.cpu);
        self.peak.memory = self.peak.memory.max(usage.memory);
    }

    fn exceeded_limit(&self, stdout_size: u64) -> Option<StopReason> {
        if stdout_size > self.limits.output {
            Some(StopReason::Output)
        } else if self.peak.memory > self.limits.memory {
            Some(StopReason::Memory)
        } else if self.peak.cpu > self.hang.cpu_limit() {
            Some(StopReason::CpuTime)
        } else {
            None
        }
    }
}
