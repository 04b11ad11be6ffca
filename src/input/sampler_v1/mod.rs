//! Sampler 1: the seeded generator that replay tokens with `v1` name.
//!
//! Each case switches features on and off for itself (swarm testing): every named value gets a
//! style that holds for the whole case, and every graph or shuffle gets a shape.
//!
//! **This folder is frozen.** Users keep tokens, so a token must stand for the same input for ever.
//! The weights here are tuned, and neither they nor the order of the draws may change. To generate
//! differently, write another [`Provider`](super::provider::Provider) beside this one.
//!
//! A token's input also depends on how formats use the values that they are given: on the
//! `sampler_v1.rs` of each built-in problem, on the preferred ranges that a spec's steering asks
//! for, and on how `compound` makes proposed edges, letters and arrays legal. The tests in
//! `tests/engine/golden` pin all of it.

mod counts;
mod features;
mod generate;
mod graphs;
mod odometer;
mod proposal;
mod retries;
mod rng;
mod sampler;
mod shuffles;
mod special;
mod strings;
mod style;
mod summary;
mod tiny;

pub(crate) use super::{CaseId, Class, Magnitude};
pub(super) use features::CaseProfile;
pub(super) use generate::case_named_by_bytes;
pub(crate) use generate::{generate, generate_within, generator_seed};
pub(super) use graphs::edges;
pub(super) use odometer::Odometer;
pub(crate) use proposal::{Proposer, propose};
pub(crate) use rng::Rng;
pub(super) use sampler::CaseSampler;
pub(super) use shuffles::shuffle;
pub(super) use style::{RecentNumbers, Style, StyledValues};
pub(crate) use summary::Exhausted;
pub(crate) use tiny::TinyInputs;

/// The number after the `v` of a replay token.
pub(crate) const VERSION: u32 = 1;
