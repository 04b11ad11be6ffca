//! The commands.

mod config;
mod drafts;
mod info;
mod init;
mod input_file;
mod listen;
mod merge;
mod single_input;
mod suite;
mod templates;
mod test_job;
mod testing;
mod watch;

pub(super) use config::config;
pub(super) use drafts::infer;
pub(super) use info::{completions, list};
pub(super) use init::init;
pub(super) use listen::listen;
pub(super) use merge::merge;
pub(super) use single_input::{generate, judge, solve, validate};
pub(super) use suite::suite;
pub(super) use testing::{check, replay, run, shrink};
pub(super) use watch::watch;
