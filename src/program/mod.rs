//! Users' programs: building them, and running them under a judge's limits.
//!
//! A [`Toolchain`] turns a path into a [`Program`]; [`run_batch`] runs it. `docs/programs.md` has
//! the behaviour and `docs/executors.md` the design. Only `os` and `fast` depend on the system.

mod audit;
mod build;
mod built;
mod bytes;
mod converse;
mod diagnose;
mod error;
#[cfg_attr(not(target_os = "linux"), path = "fast/absent.rs")]
mod fast;
mod file_names;
mod fresh;
mod note;
mod os;
mod out_of_memory;
mod run;
mod runner;
mod scores;
mod scratch;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod tier;
mod watch;
mod workspace;

#[allow(unused_imports)]
pub use build::Languages;
pub use build::{BuildOptions, LanguageSettings, Toolchain};
pub use built::{Build, Program, ProgramRole};
pub use converse::{Conversation, Party, converse};
pub use error::ProgramError;
pub use note::{Note, StepDownReason};
pub use run::{Ending, Limits, Request, Run};
pub use runner::{diagnose, run_batch, run_fresh};
pub use scratch::kill_all;
pub use tier::Tier;
