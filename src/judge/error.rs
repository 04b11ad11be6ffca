//! The ways in which the judging side can be at fault.

use crate::error::Cause;
use crate::input::Invalid;
use crate::program::Party;
use crate::user_program::FailedRun;

#[derive(Debug, thiserror::Error)]
pub(super) enum JudgeError {
    #[error("the validator {0}")]
    ValidatorFailed(FailedRun),
    #[error("the reference {0}")]
    ReferenceFailed(FailedRun),
    #[error(
        "the reference {0}\nIf it is only meant for small inputs, pass --compare-up-to with the \
         largest count that it takes."
    )]
    ReferenceFailedOnLargeInput(FailedRun),
    #[error("the reference {reference} disagrees with the stored answer: {reason}")]
    ReferenceContradictsAnswer { reference: String, reason: String },
    #[error("the reference {reference} fails: {reason}")]
    ReferenceFailsDialogue { reference: String, reason: String },
    #[error("the checker {0}")]
    CheckerFailed(CheckerFault),
    #[error("the checker {0} needs the jury's answer: name a reference with -r")]
    CheckerNeedsAnswer(String),
    #[error(
        "the interactor {}\nThe solution had {}, after this dialogue (< read, > printed):\n{dialogue}",
        fault.to_string().trim_end(),
        if *first_to_end == Party::Solution { "ended first" } else { "not ended" }
    )]
    InteractorFailed { fault: CheckerFault, first_to_end: Party, dialogue: String },
    #[error("{0}")]
    OracleRejectsInput(Invalid),
}

/// A checker or an interactor ended in a way that is no verdict on the solution.
#[derive(Debug, thiserror::Error)]
pub(super) enum CheckerFault {
    #[error("{0}")]
    Crashed(FailedRun),
    #[error(
        "{0}\nCode 3 blames the jury. If it means a wrong answer here, pass --jury-fault-is-wrong."
    )]
    BlamesJury(FailedRun),
}

impl Cause for JudgeError {}
