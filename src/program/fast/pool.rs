//! Idle servers, bounded in number and memory however many programs and threads there are.

use std::sync::{LazyLock, Mutex};
use std::thread::{self, ThreadId};

use super::fork::ForkServer;
use super::snapshot::SnapshotServer;
use crate::program::bytes::MIB;
use crate::program::executor::Executor;
use crate::program::flavor::Flavor;
use crate::program::os;
use crate::program::plan::RunPlan;
use crate::program::run::Limits;
use crate::sync::lock;

// Tuned by hand, so that a class of a few hundred programs fits on a laptop; not critical.
const MAX_IDLE_BYTES: u64 = 768 * MIB;
const MAX_IDLE_SETS: u64 = 256;

/// The most descriptors that we hold for one set of servers.
const DESCRIPTORS_PER_SET: u64 = 13;

/// Idle servers may take half of this process's descriptors.
static IDLE_SET_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    (os::descriptor_limit() / 2 / DESCRIPTORS_PER_SET).min(MAX_IDLE_SETS) as usize
});

/// The one that has been idle longest comes first.
static IDLE: Mutex<Vec<ServerSet>> = Mutex::new(Vec::new());

/// What a server is started with, and so what a later user must share. The time limit is not among
/// these, as we watch that ourselves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct PoolKey {
    program_id: u64,
    memory_limit: u64,
    output_limit: u64,
}

/// The servers that one thread needs for one program.
#[derive(Default)]
pub struct ServerSet {
    pub snapshot: Option<SnapshotServer>,
    pub fork: Option<ForkServer>,
    key: PoolKey,
    /// The build that the servers run.
    flavor: Option<Flavor>,
    last_user: Option<ThreadId>,
}

impl ServerSet {
    /// Stops the servers that the plan has no use for.
    pub fn stop_unneeded(&mut self, plan: &RunPlan) {
        if self.flavor != Some(plan.flavor) {
            self.flavor = Some(plan.flavor);
            self.snapshot = None;
            self.fork = None;
        } else if plan.executor != Executor::Snapshot {
            self.snapshot = None;
        }
    }

    fn resident_bytes(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, SnapshotServer::resident_bytes)
            + self.fork.as_ref().map_or(0, ForkServer::resident_bytes)
    }
}

/// An idle set for the program, or else an empty one. It prefers the set that this thread had last,
/// as that one's memory is in this processor's cache.
pub fn take(program_id: u64, limits: Limits) -> ServerSet {
    let key = PoolKey { program_id, memory_limit: limits.memory, output_limit: limits.output };
    let this_thread = Some(thread::current().id());
    let mut idle = lock(&IDLE);
    let own = idle.iter().rposition(|set| set.key == key && set.last_user == this_thread);
    let mut set = match own.or_else(|| idle.iter().rposition(|set| set.key == key)) {
        Some(index) => idle.remove(index),
        None => ServerSet { key, ..ServerSet::default() },
    };
    set.last_user = this_thread;
    set
}

pub fn give_back(mut set: ServerSet) {
    if set.snapshot.is_none() && set.fork.is_none() {
        return;
    }
    if let Some(server) = &mut set.snapshot {
        server.forget_batch();
    }
    let mut idle = lock(&IDLE);
    idle.push(set);
    let mut bytes: u64 = idle.iter().map(ServerSet::resident_bytes).sum();
    let mut evicted = Vec::new();
    while idle.len() > *IDLE_SET_LIMIT || bytes > MAX_IDLE_BYTES {
        let oldest = idle.remove(0);
        bytes -= oldest.resident_bytes();
        evicted.push(oldest);
    }
    // Stopping servers takes a while, so the lock is released first.
    drop(idle);
    drop(evicted);
}

pub fn stop_idle_servers(program_id: u64) {
    let mut idle = lock(&IDLE);
    let removed: Vec<_> = idle.extract_if(.., |set| set.key.program_id == program_id).collect();
    drop(idle);
    drop(removed);
}
