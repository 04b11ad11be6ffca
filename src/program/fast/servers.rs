//! One thread's servers for one program. They start when first needed, and go back to the pool.

use std::io;

use super::fork::ForkServer;
use super::pool::{self, ServerSet};
use super::snapshot::{SnapshotAttempt, SnapshotServer};
use super::wire;
use crate::program::build::ServerBuild;
use crate::program::plan::RunPlan;
use crate::program::run::{Limits, Request};
use crate::program::scratch::Scratch;
use crate::program::workspace::ObservedRun;

pub enum ServerError {
    DoesNotStart(io::Error),
    /// It had started, and is now gone.
    Failed(io::Error),
}

pub struct Servers<'a> {
    scratch: &'a Scratch,
    limits: Limits,
    set: ServerSet,
}

impl<'a> Servers<'a> {
    pub fn borrow(program_id: u64, scratch: &'a Scratch, limits: Limits) -> Servers<'a> {
        Servers { scratch, limits, set: pool::take(program_id, limits) }
    }

    /// Tries the first request, and puts its result in `observed` if it completes. The server works
    /// ahead on the rest, so the next call must be for the requests after it.
    pub fn run_on_snapshot(
        &mut self,
        build: &ServerBuild,
        plan: &RunPlan,
        requests: &[Request],
        observed: &mut ObservedRun,
    ) -> Result<SnapshotAttempt, ServerError> {
        self.set.stop_unneeded(plan);
        let server = match &mut self.set.snapshot {
            Some(server) => server,
            empty => {
                let started = SnapshotServer::start(self.scratch, build, self.limits);
                empty.insert(started.map_err(ServerError::DoesNotStart)?)
            }
        };
        let attempt = server.run_first(plan, requests, observed);
        if attempt.is_err() {
            self.set.snapshot = None;
        }
        attempt.map_err(ServerError::Failed)
    }

    /// `None` if the request's arguments are more than a server can take.
    pub fn run_on_fork(
        &mut self,
        build: &ServerBuild,
        plan: &RunPlan,
        request: &Request,
    ) -> Result<Option<ObservedRun>, ServerError> {
        self.set.stop_unneeded(plan);
        if !wire::arguments_fit(request) {
            return Ok(None);
        }
        let limits = plan.flavor.limits(self.limits);
        let mut server = match self.set.fork.take() {
            Some(server) => server,
            None => {
                ForkServer::start(self.scratch, build, limits).map_err(ServerError::DoesNotStart)?
            }
        };
        let observed =
            server.run(request, &plan.input_names, limits).map_err(ServerError::Failed)?;
        if server.is_reusable() {
            self.set.fork = Some(server);
        }
        Ok(Some(observed))
    }
}

impl Drop for Servers<'_> {
    fn drop(&mut self) {
        pool::give_back(std::mem::take(&mut self.set));
    }
}
