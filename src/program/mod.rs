//! Users' programs: building them, and running them under a judge's limits.
//!
//! A [`Toolchain`] turns a path into a [`Program`]. [`run_batch`] runs that on many inputs as fast
//! as it can, [`run_fresh`] runs it once as a judge would, and [`converse`] runs it against an
//! interactor. `docs/programs.md` has the behaviour, and `docs/executors.md` the design.
//!
//! The modules are listed in layers, and import only from their own layer and those before it.
//! Only `os` has code that is compiled for one system.

// Plain data, and functions on text.
mod bytes;
mod error;
mod executor;
mod file_names;
mod flavor;
mod missing_input;
mod note;
mod out_of_memory;
mod plan;
mod run;
mod sanitizer_report;

// One run in one process.
mod fresh;
mod hash_seed;
mod launch;
mod os;
mod scratch;
mod watch;
mod workspace;

// Builds, and the servers that run many cases in one process.
mod build;
mod fast;
mod runtime;

// A built program, and what has been learned about running it.
mod audit_schedule;
mod built;
mod fresh_runs;
mod scores;
mod step_down;

// The entry points.
mod audit;
mod branches;
mod converse;
mod flavor_runner;
mod runner;
mod served_dialogue;
mod toolchain;

#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use branches::branches_taken;
pub use build::{LanguageSettings, Languages, programs_being_built, resolve_path};
pub use built::{Build, BuildOptions, Program, ProgramRole};
pub use converse::{Conversation, Party, converse};
pub use error::ProgramError;
pub use executor::Executor;
pub use note::{Note, StepDownReason};
pub use os::is_owned_by_user;
pub use run::{Ending, Limits, Request, Run};
pub use runner::{
    SanitizerBuild, diagnose, hash_seed_hint, run_batch, run_batch_on, run_fresh, run_traced,
};
pub use scratch::kill_all;
pub use served_dialogue::{ServedConversation, converse_quickly};
pub use toolchain::Toolchain;
