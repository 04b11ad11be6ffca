//! Why a campaign could not make its inputs, or could not conclude anything.

use crate::error::Cause;
use crate::input::Invalid;
use crate::judge::Rejection;
use crate::text::grouped;
use crate::warning::HOW_TO_NAME_A_SPEC;

#[derive(Debug, thiserror::Error)]
pub(super) enum CampaignError {
    #[error("no spec or generator is named to make inputs with: {HOW_TO_NAME_A_SPEC}")]
    NothingToGenerateWith,
    #[error("the generator, given seed {seed}, breaks the spec at {invalid}")]
    GeneratorBreaksSpec { seed: u32, invalid: Invalid },
    #[error("the token names no legal input: {0}")]
    TokenNamesNoInput(String),
    #[error("the input cannot be shrunk, as it does not read back: {0}")]
    CannotReadBack(Invalid),
    #[error(
        "nearly all generated inputs were thrown away ({} of {}): {reason}",
        grouped(*discarded),
        grouped(*attempted)
    )]
    NearlyAllDiscarded { discarded: u64, attempted: u64, reason: String },
    #[error("no case was judged for {0}")]
    NoCaseRan(String),
    #[error("no answer could be judged for {0}: every input was too much for the reference")]
    ReferenceNeverAnswered(String),
    #[error(
        "no answer could be judged for {0}: no NAME.in has a NAME.ans or NAME.out beside it, and \
         there is no reference or checker"
    )]
    NoStoredAnswers(String),
    #[error("interrupted before every input was checked")]
    CheckInterrupted,
    #[error("interrupted before the end; no failure had been found by then")]
    SearchInterrupted,
    #[error(
        "nothing was compared: {0} printed nothing on any input, and was still accepted. A \
         program must read standard input and print its answer; a class or a function is not called"
    )]
    NothingPrinted(String),
}

impl Cause for CampaignError {}

/// Why a user's input is not legal.
#[derive(Debug, thiserror::Error)]
pub(crate) enum IllegalInput {
    #[error("{}", invalid.in_file(file))]
    BreaksFormat { file: String, invalid: Invalid },
    #[error("{file}: {rejection}")]
    Rejected { file: String, rejection: Rejection },
}

impl Cause for IllegalInput {}
