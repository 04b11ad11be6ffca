//! The commands.

mod drafts;
mod info;
mod init;
mod input_file;
mod merge;
mod single_input;
mod testing;

pub(super) use drafts::infer;
pub(super) use info::{completions, list};
pub(super) use init::init;
pub(super) use merge::merge;
pub(super) use single_input::{generate, judge, solve, validate};
pub(super) use testing::{check, replay, run, shrink};
