//! One solution's way through a campaign.

use super::batch::{FailedCase, Stop};
use super::problem::Target;
use crate::error::Error;
use crate::input::Size;
use crate::input::sampler_v1::Exhausted;
use crate::results::{Conclusion, SolutionResult};

pub(super) struct SolutionState<'a> {
    pub target: Target<'a>,
    pub problem_index: usize,
    /// Its conclusion is a pass until something says otherwise.
    pub result: SolutionResult,
    /// A failure that has yet to become a finding.
    pub failed: Option<FailedCase>,
    pub exhausted: Option<Exhausted>,
    /// Where the opening of its search stopped, if that was before small inputs had had their turn.
    pub early_stop: Option<EarlyStop>,
    /// Whether the user ended the job before all its cases had run.
    pub is_interrupted: bool,
}

#[derive(Clone, Copy)]
pub(super) struct EarlyStop {
    pub position: u64,
    pub size: Size,
}

impl<'a> SolutionState<'a> {
    pub fn new(target: Target<'a>, problem_index: usize, result: SolutionResult) -> Self {
        Self {
            target,
            problem_index,
            result,
            failed: None,
            exhausted: None,
            early_stop: None,
            is_interrupted: false,
        }
    }

    pub fn is_passing(&self) -> bool {
        self.failed.is_none() && matches!(self.result.conclusion, Conclusion::Passed(_))
    }

    pub fn record_stop(&mut self, stop: Stop, position: Option<u64>) {
        match stop {
            Stop::Failure(failed) => self.failed = Some(FailedCase { position, ..*failed }),
            Stop::Error(error) => self.record_error(error),
        }
    }

    pub fn record_error(&mut self, error: Error) {
        if error.is_interruption() {
            self.is_interrupted = true;
        } else {
            self.result.conclusion = Conclusion::Errored(error);
        }
    }
}
