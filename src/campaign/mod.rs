//! Campaigns: which cases each solution runs, on which threads, and what becomes of a failure.
//!
//! ```text
//! case source -> request -> Inputs::generate -> case -> subject -> evaluation -> back to the sources
//!                                                                             -> failure -> minimize
//! ```
//!
//! [`run`] is the only way in. A [`sources::CaseSource`] says which case it wants next, and a
//! [`schedule::Scheduler`] shares the budget between the sources of one solution.

mod artifact;
mod batch;
mod conclusion;
mod error;
mod examples;
mod findings;
mod gaps;
#[cfg(feature = "cli")]
mod generator_program;
mod given;
mod inputs;
mod job;
mod minimize;
mod problem;
mod rows;
mod schedule;
mod search;
mod second_look;
mod settings;
mod shared_findings;
mod slow_recipe;
mod sources;
mod state;
mod usage;

pub(crate) use artifact::{MAX_ARTIFACT_BYTES, input_of_artifact, text_of_entry};
#[cfg(feature = "cli")]
pub(crate) use generator_program::GeneratorProgram;
pub(crate) use inputs::{Admission, Generated, Generator, Inputs};
pub(crate) use job::run;
pub(crate) use problem::{AnswerSaving, PreparedProblem, PreparedSolution};
pub(crate) use settings::{Action, GivenInput, SearchKind, Settings};
pub(crate) use sources::AnswerKinds;
