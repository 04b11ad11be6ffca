//! Drives a fork server, or a warm JVM or a reload server, which take the same orders.
//! Files and limits work as for a fresh process.

use std::io;
use std::time::Duration;

use super::process::{ServerMode, ServerProcess, reason_for_end};
use super::wire;
use crate::program::build::ServerBuild;
use crate::program::bytes::MIB;
use crate::program::error::check_interrupt;
use crate::program::executor::Executor;
use crate::program::file_names::InputNames;
use crate::program::os::{self, ProcessExit, ResourceUsage};
use crate::program::run::{Ending, Limits, Request};
use crate::program::runtime::protocol;
use crate::program::scratch::Scratch;
use crate::program::watch::{LimitWatch, StopReason};
use crate::program::workspace::ObservedRun;

/// About what the heap of a JVM grows to on small cases.
const WARM_HEAP_BYTES: u64 = 128 * MIB;

/// A JVM loads much of its library during its first case. If a brief limit stopped that, it would be
/// started again and again. Tuned by hand; not critical.
const WARMING_TIME: Duration = Duration::from_millis(500);

const EXIT_TIME: Duration = Duration::from_secs(5);

pub struct ForkServer {
    process: ServerProcess,
    executor: Executor,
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
        let executor = build.kind.executor_without_snapshot();
        let extra_time = if executor == Executor::Jvm { WARMING_TIME } else { Duration::ZERO };
        Ok(ForkServer { process, executor, extra_time, is_reusable: true })
    }

    pub fn resident_bytes(&self) -> u64 {
        let growth = match self.executor {
            Executor::Jvm => WARM_HEAP_BYTES,
            Executor::Reload => protocol::MAX_RELOAD_GROWTH as u64,
            _ => 0,
        };
        self.process.startup.memory + growth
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

        if self.executor != Executor::Fork {
            // The memory includes what earlier cases have left, so it may only call for an audit.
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
                let usage = if self.executor == Executor::Fork {
                    self.process.child.usage_of_children()
                } else {
                    // Looking before every case would cost more than a small one does.
                    let usage = self.process.child.usage();
                    let before = *cpu_at_first_check.get_or_insert(usage.cpu);
                    let memory = match self.executor {
                        // It holds its heap to the memory limit by itself.
                        Executor::Jvm => 0,
                        _ => usage.memory.saturating_sub(self.resident_bytes()),
                    };
                    ResourceUsage { cpu: usage.cpu.saturating_sub(before), memory, ..usage }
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
        let report: [u64; protocol::FORK_REPORT_WORDS] = match self.executor {
            Executor::Reload => match self.process.receive_words_unless_ended()? {
                Some(report) => report,
                None => return self.exit_of_server(),
            },
            _ => self.process.receive_words()?,
        };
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

    /// How a case ended that took its server with it. Its CPU time is known only as far as it was watched.
    fn exit_of_server(&mut self) -> io::Result<ProcessExit> {
        self.is_reusable = false;
        // Its pipes close just before it ends.
        let ServerProcess { child, workspace, .. } = &mut self.process;
        child.wait(&mut workspace.stderr, EXIT_TIME);
        let ProcessExit { ending, usage } = child.finish()?;
        if ending == Ending::Exited(protocol::QUIT_EXIT_CODE as i32) {
            return Err(io::Error::other(reason_for_end(&ending, &workspace.stderr.take().end)));
        }
        Ok(ProcessExit { ending, usage: ResourceUsage { cpu: Duration::ZERO, ..usage } })
    }

    /// Kills the server and all its descendants.
    fn kill(&mut self) -> io::Result<()> {
        self.is_reusable = false;
        self.process.child.finish().map(drop)
    }
}
