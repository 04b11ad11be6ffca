//! Drives a fork server, or a warm JVM, which takes the same orders. Files and limits work as for a fresh process.

use std::io;
use std::time::Duration;

use super::process::{ServerMode, ServerProcess};
use super::wire;
use crate::program::build::{ServerBuild, ServerKind};
use crate::program::bytes::MIB;
use crate::program::error::check_interrupt;
use crate::program::file_names::InputNames;
use crate::program::os::{self, ProcessExit, ResourceUsage};
use crate::program::run::{Limits, Request};
use crate::program::runtime::protocol;
use crate::program::scratch::Scratch;
use crate::program::watch::{LimitWatch, StopReason};
use crate::program::workspace::ObservedRun;

/// About what the heap of a JVM grows to on small cases.
const WARM_HEAP_BYTES: u64 = 128 * MIB;

/// A JVM loads much of its library during its first case. If a brief limit stopped that, it would be
/// started again and again. Tuned by hand; not critical.
const WARMING_TIME: Duration = Duration::from_millis(500);

pub struct ForkServer {
    process: ServerProcess,
    /// Whether its cases run in its own process, as those of a JVM do.
    runs_cases_itself: bool,
    /// What its next case gets beyond the time limit.
    extra_time: Duration,
    is_reusable: bool,
}

impl ForkServer {
    pub fn start(scratch: &Scratch, build: &ServerBuild, limits: Limits) -> io::Result<ForkServer> {
        let mut process = ServerProcess::start(scratch, build, limits, ServerMode::Fork)?;
        process.wait_until_ready()?;
        // Whatever it printed while starting is no part of a case.
        process.workspace.stderr.take();
        let runs_cases_itself = build.kind == ServerKind::Jvm;
        let extra_time = if runs_cases_itself { WARMING_TIME } else { Duration::ZERO };
        Ok(ForkServer { process, runs_cases_itself, extra_time, is_reusable: true })
    }

    pub fn resident_bytes(&self) -> u64 {
        self.process.startup.memory + if self.runs_cases_itself { WARM_HEAP_BYTES } else { 0 }
    }

    /// False once the server has been killed with a case, or its folder cannot be emptied.
    pub fn is_reusable(&self) -> bool {
        self.is_reusable
    }

    pub fn run(
        &mut self,
        request: &Request,
        input_names: &InputNames,
        limits: Limits,
    ) -> io::Result<ObservedRun> {
        self.process.workspace.prepare(request, input_names)?;
        let mut order = Vec::new();
        wire::put_arguments(&mut order, request);
        self.process.send(&order)?;

        let time = limits.time.saturating_add(std::mem::take(&mut self.extra_time));
        let mut watch = LimitWatch::new(Limits { time, ..limits });
        let stop_reason = self.wait_for_case(&mut watch)?;
        let mut exit = if stop_reason.is_some() {
            self.kill()?;
            ProcessExit::default()
        } else {
            self.receive_exit()?
        };

        if self.runs_cases_itself {
            // The growth of a JVM includes earlier cases' garbage, so it may only call for an audit.
            exit.usage.memory = exit.usage.memory.min(limits.memory);
        }

        let workspace = &mut self.process.workspace;
        let stderr = workspace.stderr.take();
        let run = watch.conclude(exit, stop_reason, workspace.stdout_size(), stderr);
        let observed = workspace.read_outputs(run, request, input_names, limits.output)?;
        if self.is_reusable {
            self.is_reusable = workspace.clear(input_names).is_ok();
        }
        Ok(ObservedRun { skipped: self.process.startup, ..observed })
    }

    /// Waits until the case ends, or until it exceeds a limit and must be stopped.
    fn wait_for_case(&mut self, watch: &mut LimitWatch) -> io::Result<Option<StopReason>> {
        let mut cpu_at_first_check = None;
        while !self.process.wait_for_reply(watch.interval()) {
            check_interrupt().map_err(io::Error::other)?;
            if watch.is_check_due() {
                let usage = if self.runs_cases_itself {
                    // Looking before every case would cost more than a small one does. The JVM holds
                    // its heap to the memory limit by itself.
                    let usage = self.process.child.usage();
                    let before = *cpu_at_first_check.get_or_insert(usage.cpu);
                    ResourceUsage { cpu: usage.cpu.saturating_sub(before), memory: 0, ..usage }
                } else {
                    self.process.child.usage_of_children()
                };
                if let Some(reason) = watch.check(usage, self.process.workspace.stdout_size()) {
                    return Ok(Some(reason));
                }
            }
        }
        Ok(None)
    }

    /// Reads how the case ended. Processes that it left behind are killed, with the server.
    fn receive_exit(&mut self) -> io::Result<ProcessExit> {
        let report: [u64; protocol::FORK_REPORT_WORDS] = self.process.receive_words()?;
        if report[protocol::FORK_HAS_LEFT_PROCESSES] != 0 {
            self.kill()?;
        }
        let usage = ResourceUsage {
            cpu: Duration::from_micros(report[protocol::FORK_CPU_MICROSECONDS]),
            memory: report[protocol::FORK_PEAK_KIBIBYTES].saturating_mul(1024),
            is_runnable: false,
        };
        let ending = os::ending_of_wait_status(report[protocol::FORK_WAIT_STATUS] as i32);
        Ok(ProcessExit { ending, usage })
    }

    /// Kills the server and all its descendants.
    fn kill(&mut self) -> io::Result<()> {
        self.is_reusable = false;
        self.process.child.finish().map(drop)
    }
}
