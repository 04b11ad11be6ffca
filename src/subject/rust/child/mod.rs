//! Rust code under test in a child process, where an abort ends only that process.
//!
//! A closure cannot be sent to another process. So the child is this executable, started again on
//! the same test, and it stops at the campaign that [`CampaignAddress`] names to serve its parent.
//! A fork would be quicker, but it would keep the locks of other threads and lose the threads.

mod address;
mod outcome_fields;
mod process;
mod serve;
mod wire;

pub(crate) use address::{CampaignAddress, ProcessRole};
pub(super) use process::ChildWorker;
pub(crate) use serve::serve;
