//! Why a problem lacks what a command needs.

use crate::error::Cause;
use crate::warning::{HOW_TO_NAME_A_SPEC, PackagePart};

#[derive(Debug, thiserror::Error)]
pub(super) enum EngineError {
    #[error(
        "{0} names no spec or generator: {HOW_TO_NAME_A_SPEC}; `duipai check` runs its stored tests"
    )]
    NothingToSearchWith(String),
    #[error("{0} names no spec or validator to validate with: {HOW_TO_NAME_A_SPEC}")]
    NothingToValidateWith(String),
    #[error("{0} has no solver of its own: name a program with -s")]
    NothingToSolveWith(String),
    #[error("there is nothing to judge with: name a reference with -r, or a --checker")]
    NothingToJudgeWith,
    #[error("an interactive problem has no answer file to judge; use `duipai check`")]
    CannotJudgeInteractive,
    #[error("all of {attempts} generated inputs were thrown away: {reason}")]
    AllDiscarded { attempts: u64, reason: String },
    #[error("the program {name} {ending}\n{stderr}")]
    SolverFailed { name: String, ending: String, stderr: String },

    #[error("a score is expected, but {0} has no subtasks, and its tests are worth no points")]
    NothingToScore(String),
    #[error("subtask {0} has no test; a test belongs to the first subtask whose bounds it keeps")]
    EmptySubtask(String),
    #[error("{0} has no score, as not every test could be judged")]
    NotAllJudged(String),

    #[error("{0}")]
    Unsupported(PackagePart),
    #[error("the package has no accepted submission; add one, or pass -s")]
    NoAcceptedSolution,
    #[error("cannot stress: no accepted submission passes the data; name a reference with -r")]
    NoReference,
    #[error("stressing with `args` or .files is not supported")]
    CannotStressWithAttachments,
    #[error("cannot stress: without its .ans file, {reference} fails {test}: {reason}")]
    JudgeNeedsStoredAnswer { reference: String, test: String, reason: String },
}

impl Cause for EngineError {}
