//! Drives a fork server, in C or in Python. Files and limits work as for a fresh process.

use std::io;
use std::time::Duration;

use super::process::{ServerMode, ServerProcess};
use super::wire;
use crate::program::build::ServerBuild;
use crate::program::error::check_interrupt;
use crate::program::file_names::InputNames;
use crate::program::os::{self, ProcessExit, ResourceUsage};
use crate::program::run::{Limits, Request};
use crate::program::runtime::protocol;
use crate::program::scratch::Scratch;
use crate::program::watch::{LimitWatch, StopReason};
use crate::program::workspace::ObservedRun;

pub struct ForkServer {
    process: ServerProcess,
    resident_bytes: u64,
    is_reusable: bool,
}

impl ForkServer {
    pub fn start(scratch: &Scratch, build: &ServerBuild, limits: Limits) -> io::Result<ForkServer> {
        let mut process = ServerProcess::start(scratch, build, limits, ServerMode::Fork)?;
        process.wait_until_ready()?;
        // Whatever it printed while starting is no part of a case.
        process.workspace.stderr.take();
        let resident_bytes = process.child.usage().memory;
        Ok(ForkServer { process, resident_bytes, is_reusable: true })
    }

    pub fn resident_bytes(&self) -> u64 {
        self.resident_bytes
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

        let mut watch = LimitWatch::new(limits);
        let stop_reason = self.wait_for_case(&mut watch)?;
        let exit = if stop_reason.is_some() {
            self.kill()?;
            ProcessExit::default()
        } else {
            self.receive_exit()?
        };

        let workspace = &mut self.process.workspace;
        let stderr = workspace.stderr.take();
        let run = watch.conclude(exit, stop_reason, workspace.stdout_size(), stderr);
        let observed = workspace.read_outputs(run, request, input_names, limits.output)?;
        if self.is_reusable {
            self.is_reusable = workspace.clear(input_names).is_ok();
        }
        Ok(observed)
    }

    /// Waits until the case ends, or until it exceeds a limit and must be stopped.
    fn wait_for_case(&mut self, watch: &mut LimitWatch) -> io::Result<Option<StopReason>> {
        while !self.process.wait_for_reply(watch.interval()) {
            check_interrupt().map_err(io::Error::other)?;
            if watch.is_check_due() {
                let usage = self.process.child.usage_of_children();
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
