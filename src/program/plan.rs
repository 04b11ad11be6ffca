//! How a program's cases are to be run, given what has been learned about it so far.

use std::sync::Arc;

use super::executor::Executor;
use super::file_names::InputNames;
use super::flavor::Flavor;

/// A program has one current plan. Each thread works from a copy, until the plan changes.
#[derive(Clone)]
pub struct RunPlan {
    /// The executor to try first. It only ever changes to a slower one.
    pub executor: Executor,
    pub flavor: Flavor,
    pub input_names: Arc<InputNames>,
    /// The snapshot is not tried on longer inputs, as it has declined one for running too long.
    pub max_snapshot_input: usize,
    /// Goes up with every change, which is how a copy is known to be out of date.
    pub version: u64,
}
