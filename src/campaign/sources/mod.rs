//! Where a solution's cases come from.
//!
//! A source only *names* its next case, which is quick, since sources are asked under a lock. The
//! thread that runs the case then generates or loads it.

mod exhaustive;
mod listed;
mod numbered;

use std::path::Path;
use std::sync::Arc;

use crate::case::Case;
use crate::evaluation::Evaluation;
use crate::input::sampler_v1::{CaseId, Exhausted};

pub(super) use exhaustive::ExhaustiveSource;
pub(super) use listed::ListedSource;
pub(super) use numbered::NumberedSource;

#[derive(Clone)]
pub(super) enum CaseRequest {
    Generate(CaseId),
    /// An input file that is known to be legal.
    Load(Arc<Path>),
    Ready(Arc<Case>),
}

impl CaseRequest {
    pub fn case_id(&self) -> Option<CaseId> {
        match self {
            CaseRequest::Generate(id) => Some(*id),
            CaseRequest::Load(_) | CaseRequest::Ready(_) => None,
        }
    }
}

/// Each solution has its own sources.
pub(super) trait CaseSource: Send {
    /// None once the source has no more cases.
    fn next(&mut self) -> Option<CaseRequest>;

    /// Is shown the evaluation of every case that the solution runs, whichever source named it.
    fn observe(&mut self, _cases: &[Case], _evaluations: &[Evaluation]) {}

    /// The set of inputs that the solution is known to pass without exception, if there is one.
    fn exhausted(&self) -> Option<Exhausted> {
        None
    }
}
