//! Idle servers, bounded in number and memory however many programs and threads there are.

use std::sync::{LazyLock, Mutex};
use std::thread::{self, ThreadId};

use super::dialogue::DialogueServers;
use super::fork::ForkServer;
use super::snapshot::SnapshotServer;
use crate::program::bytes::MIB;
use crate::program::flavor::Flavor;
use crate::program::hash_seed::HashSeed;
use crate::program::os;
use crate::sync::lock;

// Tuned by hand, so that a class of a few hundred programs fits on a laptop; not critical.
const MAX_IDLE_BYTES: u64 = 768 * MIB;
const MAX_IDLE_SERVERS: u64 = 1024;

/// The most descriptors that we hold for one server.
const DESCRIPTORS_PER_SERVER: u64 = 7;

/// Idle servers may take half of this process's descriptors.
static IDLE_SERVER_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    (os::descriptor_limit() / 2 / DESCRIPTORS_PER_SERVER).min(MAX_IDLE_SERVERS) as usize
});

/// The one that has been idle longest comes first.
static IDLE: Mutex<Vec<ServerSet>> = Mutex::new(Vec::new());

/// What a server is started with, and so what a later user must share. The time limit is not among
/// these, as we watch that ourselves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PoolKey {
    pub program_id: u64,
    /// In a dialogue.
    pub interactor_id: Option<u64>,
    pub flavor: Flavor,
    pub hash_seed: Option<HashSeed>,
    pub memory_limit: u64,
    pub output_limit: u64,
}

/// The servers that one thread needs for one build of a program.
pub struct ServerSet {
    pub snapshot: Option<SnapshotServer>,
    pub fork: Option<ForkServer>,
    pub dialogue: Option<DialogueServers>,
    pub key: PoolKey,
    last_user: ThreadId,
}

impl ServerSet {
    fn server_count(&self) -> usize {
        usize::from(self.snapshot.is_some())
            + usize::from(self.fork.is_some())
            + 2 * usize::from(self.dialogue.is_some())
    }

    fn resident_bytes(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, SnapshotServer::resident_bytes)
            + self.fork.as_ref().map_or(0, ForkServer::resident_bytes)
            + self.dialogue.as_ref().map_or(0, DialogueServers::resident_bytes)
    }
}

/// An idle set for the key, or else an empty one. It prefers the set that this thread had last,
/// as that one's memory is in this processor's cache.
pub fn take(key: PoolKey) -> ServerSet {
    let this_thread = thread::current().id();
    let mut idle = lock(&IDLE);
    let own = idle.iter().rposition(|set| set.key == key && set.last_user == this_thread);
    let mut set = match own.or_else(|| idle.iter().rposition(|set| set.key == key)) {
        Some(index) => idle.remove(index),
        None => {
            ServerSet { snapshot: None, fork: None, dialogue: None, key, last_user: this_thread }
        }
    };
    set.last_user = this_thread;
    set
}

pub fn give_back(mut set: ServerSet) {
    if set.server_count() == 0 {
        return;
    }
    if let Some(server) = &mut set.snapshot {
        server.forget_batch();
    }
    let mut idle = lock(&IDLE);
    idle.push(set);
    let mut bytes: u64 = idle.iter().map(ServerSet::resident_bytes).sum();
    let mut count: usize = idle.iter().map(ServerSet::server_count).sum();
    let mut evicted = Vec::new();
    while count > *IDLE_SERVER_LIMIT || bytes > MAX_IDLE_BYTES {
        let oldest = idle.remove(0);
        bytes -= oldest.resident_bytes();
        count -= oldest.server_count();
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
