//! Decides whether an input is legal and whether an answer is right.
//!
//! | Word | Means |
//! |---|---|
//! | reference | the user's trusted, usually slow, program; it gives the expected answer |
//! | oracle | a built-in problem's trusted Rust code |
//! | checker | a program that judges an answer where many are right |
//! | interactor | a program that talks to the solution and judges the dialogue |
//! | validator | a program that says whether an input is legal |
//! | judge | whichever of those decide on one problem, as one [`Judge`] |

#[cfg(feature = "cli")]
mod checker;
#[cfg(feature = "cli")]
mod dialogue;
#[cfg(feature = "cli")]
mod error;
#[cfg(feature = "cli")]
mod format_validator;
#[cfg(feature = "cli")]
mod near_miss;
mod oracle;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod points;
#[cfg(feature = "cli")]
mod probe;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "cli")]
mod reference;
mod reference_limits;
mod validator;
#[cfg(feature = "cli")]
mod validator_program;

#[cfg(feature = "cli")]
pub(crate) use format_validator::FormatValidator;
pub(crate) use oracle::Oracle;
pub(crate) use reference_limits::{ReferenceLimits, is_trivial};
pub(crate) use validator::{Rejection, Validator};
#[cfg(feature = "cli")]
pub(crate) use {
    checker::Checker,
    dialogue::DialogueJudge,
    output::{AnswerKey, OutputJudge},
    probe::{CheckerTrust, PackageProbe, ProbedChecker},
    protocol::Protocol,
    reference::Reference,
    validator_program::ValidatorProgram,
};

/// What judges users' programs on one problem.
#[cfg(feature = "cli")]
#[derive(Clone)]
pub(crate) enum Judge {
    /// The program runs to its end, and then its output is judged.
    Output(std::sync::Arc<OutputJudge>),
    /// The program talks to an interactor.
    Dialogue(std::sync::Arc<DialogueJudge>),
}
