//! The fast executors: duipai's side of the servers in `../runtime`.
//!
//! This module starts servers and runs cases on them. What to do about a server that fails, or a
//! case that one declines, is up to the caller.

mod dialogue;
mod fork;
mod pool;
mod process;
mod servers;
mod snapshot;
mod snapshot_result;
mod wire;

pub use dialogue::ServedParty;
pub use pool::stop_idle_servers;
pub use servers::{ServerError, Servers};
pub use snapshot::SnapshotAttempt;
