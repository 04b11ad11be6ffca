//! What the code of `#[derive(FromSource)]` and `fuzz_target!` calls. Nothing here is a promise.

pub use crate::input::from_source::fields::{
    InRange, array, call, derived, letter, list, option, string,
};
pub use crate::library::fuzz_target::{Fuzzed, mutate, run, start};
