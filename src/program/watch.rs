//! Holds a running program to its limits, and decides how it ended.

use std::time::{Duration, Instant};

use super::os::{Exit, Usage};
use super::out_of_memory::reports_refused_allocation;
use super::run::{Ending, Limits};
use crate::hang::{Activity, Hang, HangDetector};

/// Why a running program must be stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Time,
    Memory,
    Output,
    /// The wall-clock backstop: it sleeps or waits rather than computes.
    Stall,
}

pub struct Watch {
    limits: Limits,
    last_look: Instant,
    hang: HangDetector,
    used: Usage,
}

pub struct Outcome {
    pub ending: Ending,
    pub usage: Usage,
    pub hint: Option<String>,
}

impl Watch {
    pub fn new(limits: Limits) -> Watch {
        let used = Usage::default();
        Watch { limits, last_look: Instant::now(), hang: HangDetector::new(limits.time), used }
    }

    /// The time between looks. Most runs end before the first.
    pub fn interval(&self) -> Duration {
        (self.hang.elapsed() / 8).clamp(Duration::from_millis(3), Duration::from_millis(10))
    }

    pub fn is_due(&self) -> bool {
        self.last_look.elapsed() >= self.interval()
    }

    /// Takes in the program's usage, and the bytes it has printed.
    pub fn look(&mut self, usage: Usage, printed: u64) -> Option<Breach> {
        let since_last = self.last_look.elapsed();
        self.last_look = Instant::now();
        self.absorb(usage);
        let activity = Activity { since_last, cpu: usage.cpu, is_runnable: usage.runnable };
        let hang = self.hang.observe(activity).map(|hang| match hang {
            Hang::OverCpuLimit => Breach::Time,
            Hang::Stalled => Breach::Stall,
        });
        self.breach(printed).or(hang)
    }

    /// Forgets the time spent asleep, because it was spent waiting for someone else.
    pub fn excuse_sleep(&mut self) {
        self.hang.forget_sleep();
    }

    /// Leaves the program at most this much more CPU time.
    pub fn cut_short(&mut self, left: Duration) {
        self.hang.limit_remaining_cpu(left);
    }

    /// `stopped_for` is why we killed the program, if we did.
    pub fn conclude(
        &mut self,
        exit: Exit,
        stopped_for: Option<Breach>,
        printed: u64,
        stderr: &[u8],
    ) -> Outcome {
        self.absorb(exit.usage);
        let breach = stopped_for.or(self.breach(printed));
        let refused = || reports_refused_allocation(stderr);
        let ending = match breach {
            Some(Breach::Time | Breach::Stall) => Ending::TimeLimit,
            Some(Breach::Memory) => Ending::MemoryLimit,
            Some(Breach::Output) => Ending::OutputLimit,
            None if !exit.ending.is_success() && refused() => Ending::MemoryLimit,
            None => exit.ending,
        };
        let hint = (breach == Some(Breach::Stall)).then(|| {
            let (wall, cpu) = (self.hang.elapsed().as_secs_f64(), self.used.cpu.as_secs_f64());
            format!("it was sleeping or waiting: stopped after {wall:.1} s with {cpu:.1} s of CPU")
        });
        Outcome { ending, usage: self.used, hint }
    }

    fn absorb(&mut self, usage: Usage) {
        self.used.cpu = self.used.cpu.max(usage.cpu);
        self.used.memory = self.used.memory.max(usage.memory);
    }

    fn breach(&self, printed: u64) -> Option<Breach> {
        if printed > self.limits.output {
            Some(Breach::Output)
        } else if self.used.memory > self.limits.memory {
            Some(Breach::Memory)
        } else {
            (self.used.cpu > self.hang.cpu_limit()).then_some(Breach::Time)
        }
    }
}
