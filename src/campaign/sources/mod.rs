//! Where a solution's cases come from.
//!
//! A source only *names* its next case, which is quick, since sources are asked under a lock. The
//! thread that runs the case then generates or loads it.
//!
//! The *guided* sources, `mutation` and `recipes`, learn from the evaluations of their own cases.
//! They see no others, so with a given seed each asks for the same cases whatever else is running.

mod answer_kind;
mod boundaries;
mod elites;
mod exhaustive;
mod mutation;
mod numbered;
mod parents;
mod recipes;
mod rung;
mod tiny_sets;

use std::path::Path;
use std::sync::Arc;

use super::inputs::Derivation;
use crate::case::Case;
use crate::evaluation::{Evaluation, Wanted};
use crate::input::sampler_v1::{CaseId, Exhausted};

pub(crate) use answer_kind::AnswerKinds;
pub(super) use exhaustive::ExhaustiveSource;
pub(super) use mutation::MutationSource;
pub(super) use numbered::NumberedSource;
pub(super) use recipes::{Objective, RecipeSource};
pub(super) use tiny_sets::TinySetSource;

#[derive(Clone)]
pub(super) enum CaseRequest {
    Generate(CaseId),
    Derive(Box<Derivation>, Wanted),
    /// An input file that is known to be legal.
    Load(Arc<Path>),
    Ready(Arc<Case>),
}

impl CaseRequest {
    pub fn case_id(&self) -> Option<CaseId> {
        match self {
            CaseRequest::Generate(id) => Some(*id),
            _ => None,
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            CaseRequest::Load(path) => Some(path),
            _ => None,
        }
    }

    /// Its derivation, if it has one and wants just this of its run.
    pub fn derivation_for(&self, wanted: Wanted) -> Option<&Derivation> {
        match self {
            CaseRequest::Derive(derivation, own) if *own == wanted => Some(derivation),
            _ => None,
        }
    }
}

/// Whether a guided source may learn from what depends on the clock: how long a case took, and
/// whether the reference answered in time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    Steers,
    /// The search has a number of cases to run, and its seed alone must decide them.
    Ignored,
}

/// How near to a failure a source seems to be. A timed search gives it more or less time for that.
#[derive(Clone, Copy)]
pub(super) enum Prospect {
    Poor,
    Usual,
    Good,
}

/// Each solution has its own sources.
pub(super) trait CaseSource: Send {
    /// None once the source has no more cases.
    fn next(&mut self) -> Option<CaseRequest>;

    fn prospect(&self) -> Prospect {
        Prospect::Usual
    }

    /// Says whether the cases that it names next may ask for traces, which take a build first.
    fn allow_tracing(&mut self, _is_allowed: bool) {}

    /// Is shown the evaluations of each batch that has any of its cases.
    fn observe(&mut self, _cases: &[Case], _evaluations: &[Evaluation]) {}

    /// The set of inputs that the solution is known to pass without exception, if there is one.
    fn exhausted(&self) -> Option<Exhausted> {
        None
    }
}
