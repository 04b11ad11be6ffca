//! One thread's servers for one program. They start when first needed, and go back to the pool.

use std::io;
use std::time::Duration;

use super::dialogue::{DialogueServers, ServedParty};
use super::fork::ForkServer;
use super::pool::{self, PoolKey, ServerSet};
use super::snapshot::{SnapshotAttempt, SnapshotServer};
use super::wire;
use crate::program::build::ServerBuild;
use crate::program::executor::Executor;
use crate::program::hash_seed::HashSeed;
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
    program_id: u64,
    scratch: &'a Scratch,
    limits: Limits,
    /// The set that ran the latest case.
    set: Option<ServerSet>,
}

impl<'a> Servers<'a> {
    pub fn new(program_id: u64, scratch: &'a Scratch, limits: Limits) -> Servers<'a> {
        Servers { program_id, scratch, limits, set: None }
    }

    /// Tries the first request, and puts its result in `observed` if it completes. The server works
    /// ahead on the rest, so the next call must be for the requests after it.
    pub fn run_on_snapshot(
        &mut self,
        build: &ServerBuild,
        plan: &RunPlan,
        requests: &[Request],
        hash_seed: Option<HashSeed>,
        observed: &mut ObservedRun,
    ) -> Result<SnapshotAttempt, ServerError> {
        let scratch = self.scratch;
        let limits = self.limits;
        let set = self.set_for(plan, hash_seed, None);
        set.snapshot.take_if(|server| !server.suits(plan));
        let server = match &mut set.snapshot {
            Some(server) => server,
            empty => {
                let build = build.with_hash_seed(hash_seed);
                let started = SnapshotServer::start(scratch, &build, limits, plan, None);
                empty.insert(started.map_err(ServerError::DoesNotStart)?)
            }
        };
        let attempt = server.run_first(plan, requests, observed);
        if attempt.is_err() {
            set.snapshot = None;
        }
        attempt.map_err(ServerError::Failed)
    }

    /// Takes the place of `run_on_snapshot` for a request whose result is not wanted.
    pub fn skip_on_snapshot(&mut self) {
        if let Some(ServerSet { snapshot: Some(server), .. }) = &mut self.set {
            server.skip_first();
        }
    }

    /// Tries one case of an interactive problem. The solution comes first, and these are its servers.
    pub fn run_dialogue(
        &mut self,
        parties: &[ServedParty; 2],
        hash_seed: Option<HashSeed>,
        interactor_id: u64,
        observed: &mut [ObservedRun; 2],
    ) -> Result<[SnapshotAttempt; 2], ServerError> {
        let scratch = self.scratch;
        let set = self.set_for(&parties[0].plan, hash_seed, Some(interactor_id));
        let mut servers = match set.dialogue.take() {
            Some(servers) => servers,
            None => DialogueServers::start(scratch, parties).map_err(ServerError::DoesNotStart)?,
        };
        let attempts = servers.run(parties, observed).map_err(ServerError::Failed)?;
        if !attempts.contains(&SnapshotAttempt::DoesNotFit) {
            set.dialogue = Some(servers);
        }
        Ok(attempts)
    }

    /// `None` if the request's arguments are more than a server can take.
    pub fn run_on_fork(
        &mut self,
        build: &ServerBuild,
        plan: &RunPlan,
        request: &Request,
        hash_seed: Option<HashSeed>,
        time_limit: Duration,
    ) -> Result<Option<ObservedRun>, ServerError> {
        if !wire::arguments_fit(request) {
            return Ok(None);
        }
        let scratch = self.scratch;
        let limits = plan.flavor.limits(Limits { time: time_limit, ..self.limits });
        let set = self.set_for(plan, hash_seed, None);
        let mut server = match set.fork.take() {
            Some(server) => server,
            None => {
                let build = build.with_hash_seed(hash_seed);
                ForkServer::start(scratch, &build, limits).map_err(ServerError::DoesNotStart)?
            }
        };
        let observed =
            server.run(request, &plan.input_names, limits).map_err(ServerError::Failed)?;
        if server.is_reusable() {
            set.fork = Some(server);
        }
        Ok(Some(observed))
    }

    /// Only one set is held at a time, so that threads share the servers of Python's hash seeds.
    fn set_for(
        &mut self,
        plan: &RunPlan,
        hash_seed: Option<HashSeed>,
        interactor_id: Option<u64>,
    ) -> &mut ServerSet {
        let key = PoolKey {
            program_id: self.program_id,
            interactor_id,
            flavor: plan.flavor,
            hash_seed,
            memory_limit: self.limits.memory,
            output_limit: self.limits.output,
        };
        if let Some(other) = self.set.take_if(|set| set.key != key) {
            pool::give_back(other);
        }
        let set = self.set.get_or_insert_with(|| pool::take(key));
        if plan.executor != Executor::Snapshot {
            set.snapshot = None;
        }
        set
    }
}

impl Drop for Servers<'_> {
    fn drop(&mut self) {
        if let Some(set) = self.set.take() {
            pool::give_back(set);
        }
    }
}
