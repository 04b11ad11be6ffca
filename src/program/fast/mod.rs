//! The fast tiers, on Linux: our side of the servers in `../runtime`.

mod fork;
mod pool;
mod server;
mod snapshot;
mod wire;

use std::sync::LazyLock;

use fork::ForkServer;
use pool::Entry;
pub use pool::stop_servers;
use snapshot::SnapshotServer;

use super::built::{Plan, Program, Tier};
use super::error::ProgramError;
use super::note::StepDownReason;
use super::os::linux::procfs;
use super::run::{Limits, Request};
use super::scores::Tally;
use super::scratch::check_interrupt;
use super::workspace::Observed;

pub fn is_available() -> bool {
    // Without this we could not watch a server's child.
    static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(procfs::lists_children);
    *IS_AVAILABLE
}

/// One thread's servers for one program. They start when needed, and go back to the pool.
pub struct Servers<'a> {
    program: &'a Program,
    limits: Limits,
    entry: Entry,
}

impl<'a> Servers<'a> {
    pub fn borrow(program: &'a Program, limits: Limits) -> Servers<'a> {
        Servers { program, limits, entry: pool::take(program.id, limits) }
    }

    /// Puts the result of the first request in `observed`; false means to run it elsewhere.
    /// The next call must be for the requests after it.
    pub fn snapshot(
        &mut self,
        plan: &Plan,
        requests: &[Request],
        observed: &mut Observed,
        tally: &mut Tally,
    ) -> Result<bool, ProgramError> {
        self.entry.follow(plan);
        let server = match &mut self.entry.snapshot {
            Some(server) => server,
            empty => match SnapshotServer::start(self.program, plan, self.limits) {
                Ok(server) => empty.insert(server),
                Err(error) => return self.cannot_start(Tier::Fork, error).map(|()| false),
            },
        };
        server.run_first(plan, requests, observed, tally).or_else(|error| {
            self.entry.snapshot = None;
            self.died(Tier::Fork, error).map(|()| false)
        })
    }

    /// `None` to have the request run in a fresh process.
    pub fn fork(
        &mut self,
        plan: &Plan,
        request: &Request,
    ) -> Result<Option<Observed>, ProgramError> {
        self.entry.follow(plan);
        if !wire::arguments_fit(request) {
            return Ok(None);
        }
        let limits = plan.flavor.limits(self.limits);
        let started = || ForkServer::start(self.program, plan, limits);
        let server = match self.entry.fork.take().map_or_else(started, Ok) {
            Ok(server) => server,
            Err(error) => return self.cannot_start(Tier::Fresh, error).map(|()| None),
        };
        match server.run(request, &plan.input_names, limits) {
            Ok((observed, server)) => {
                self.entry.fork = server;
                Ok(Some(observed))
            }
            Err(error) => self.died(Tier::Fresh, error).map(|()| None),
        }
    }

    fn cannot_start(&self, next: Tier, error: std::io::Error) -> Result<(), ProgramError> {
        check_interrupt()?;
        self.program.settle_for(next, StepDownReason::ServerDoesNotStart(error.to_string()));
        Ok(())
    }

    fn died(&self, next: Tier, error: std::io::Error) -> Result<(), ProgramError> {
        check_interrupt()?;
        self.program.step_down_to(next, StepDownReason::ServerFailed(error.to_string()));
        Ok(())
    }
}

impl Drop for Servers<'_> {
    fn drop(&mut self) {
        pool::give_back(std::mem::take(&mut self.entry));
    }
}
