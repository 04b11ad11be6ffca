//! Drives a fork server or a Python zygote. Files and limits work as for a fresh process.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::server::{Server, build_of};
use super::wire;
use crate::program::built::{Plan, Program};
use crate::program::file_names::InputNames;
use crate::program::os::{self, Exit, Usage};
use crate::program::run::{Limits, Request};
use crate::program::scratch::check_interrupt;
use crate::program::watch::{Breach, Watch};
use crate::program::workspace::Observed;

pub struct ForkServer {
    server: Server,
    pub resident_bytes: u64,
}

impl ForkServer {
    pub fn start(program: &Program, plan: &Plan, limits: Limits) -> io::Result<ForkServer> {
        let mut server = Server::start(program, build_of(program, plan)?, limits, None)?;
        server.await_greeting()?;
        // Whatever it said while starting is no part of a case.
        server.workspace.stderr.take();
        Ok(ForkServer { resident_bytes: server.child.usage().memory, server })
    }

    /// Runs one case, and gives the server back unless it had to be killed with the case.
    pub fn run(
        mut self,
        request: &Request,
        names: &InputNames,
        limits: Limits,
    ) -> io::Result<(Observed, Option<ForkServer>)> {
        self.server.workspace.prepare(request, names)?;
        let mut order = Vec::new();
        wire::put_arguments(&mut order, request);
        self.server.send(&order)?;

        let mut watch = Watch::new(limits);
        let breach = self.watch(&mut watch)?;
        let (exit, is_spoiled) = match breach {
            None => self.read_report()?,
            Some(_) => (Exit::default(), true),
        };
        if is_spoiled {
            self.server.child.finish()?;
        }
        let workspace = &mut self.server.workspace;
        let stderr = workspace.stderr.take();
        let outcome = watch.conclude(exit, breach, workspace.printed(), &stderr.end);
        let observed = workspace.harvest(request, names, (outcome, stderr), limits.output)?;
        let is_reusable = !is_spoiled && workspace.clear(names).is_ok();
        Ok((observed, is_reusable.then_some(self)))
    }

    /// Waits until the case ends or passes a limit.
    fn watch(&mut self, watch: &mut Watch) -> io::Result<Option<Breach>> {
        while !self.server.wait(watch.interval()) {
            check_interrupt().map_err(io::Error::other)?;
            if watch.is_due() {
                let Server { child, workspace, .. } = &self.server;
                if let Some(breach) = watch.look(child.usage_of_children(), workspace.printed()) {
                    return Ok(Some(breach));
                }
            }
        }
        Ok(None)
    }

    /// How the case ended, and whether it left processes behind.
    fn read_report(&mut self) -> io::Result<(Exit, bool)> {
        let [status, microseconds, kilobytes, left_processes] = self.server.receive()?;
        let cpu = Duration::from_micros(microseconds);
        let usage = Usage { cpu, memory: kilobytes << 10, runnable: false };
        let ending = os::ending_of(ExitStatus::from_raw(status as i32));
        Ok((Exit { ending, usage }, left_processes != 0))
    }
}
