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
    #[error("the checker {}\nIt was judging this output:\n{output}", fault.to_string().trim_end())]
    CheckerFailed { fault: CheckerFault, output: String },
    #[error(
        "the checker {checker} does not accept even a right output, and seems to be written for \
         another judge: pass --checker-style {style}"
    )]
    CheckerRefusesRightOutput { checker: String, style: &'static str },
    #[error(
        "the checker {checker} accepts wrong output. {misuse}\n\
         If it is meant to accept such output, pass --trust-checker.\n{}",
        describe_example(example.as_deref())
    )]
    CheckerAcceptsWrongOutput { checker: String, misuse: Misuse, example: Option<String> },
    #[error(
        "{tool} gives a score of {points}, and there is no jury's answer to show whether that is \
         full marks: name a reference with -r"
    )]
    NoAnswerToScore { tool: String, points: f64 },
    #[error(
        "{tool} gives the solution a score of {points}, but none to the jury's own answer, so full \
         marks are unknown"
    )]
    AnswerNotScored { tool: String, points: f64 },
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
    #[error(
        "{}\nCodes 42 and 43 are verdicts on Kattis: pass --checker-style kattis.",
        .0.to_string().trim_end()
    )]
    UsesKattisCodes(FailedRun),
    #[error(
        "{}\nAn uncaught exception or a failed assertion is no verdict. To reject an output, it \
         must {how_to_reject}.",
        run.to_string().trim_end()
    )]
    Threw { run: FailedRun, how_to_reject: &'static str },
    #[error("{0} ended without giving a score from 0 to 100")]
    NoScore(String),
}

/// Why a checker accepts wrong output.
#[derive(Debug, thiserror::Error)]
pub(super) enum Misuse {
    #[error("It seems to need the jury's answer: name a reference with -r.")]
    NeedsAnswer,
    #[error("It seems to be written for another judge: pass --checker-style {0}.")]
    OtherStyle(&'static str),
    #[error("It only prints its verdict, {said}. To reject an output, it must {how_to_reject}.")]
    PrintsVerdict { said: String, how_to_reject: &'static str },
    #[error(
        "It rejected none of the wrong outputs that it was tried on. To reject one, it must \
         {how_to_reject}."
    )]
    Unknown { how_to_reject: &'static str },
}

fn describe_example(output: Option<&str>) -> String {
    output.map(|text| format!("It accepted this made-up output:\n{text}")).unwrap_or_default()
}

impl Cause for JudgeError {}
