//! Judges a solution by its dialogue with an interactor.

use super::external::abnormal;
use super::jury::Jury;
use crate::input::Case;
use crate::judge::Failure;
use crate::judge::checker::{Checker, Convention, Submission};
use crate::program::{Conversation, Ending, Limits, Party, Request, converse};
use crate::report::excerpt;
use crate::tool::Tool;
use crate::{Error, Outcome};

const DIALOGUE: &str = "dialogue (< read, > printed)";

pub(super) fn judge(
    solution: &Tool,
    interactor: &Checker,
    jury: &Jury,
    case: &Case,
    limits: Limits,
) -> Result<Outcome, Error> {
    let talk = converse_on(solution, interactor, case, limits)?;
    let failure = match blame(&talk, interactor, case, limits)? {
        Some(failure) => Some(failure),
        None => check_report(&talk, interactor, jury, case)?,
    };
    Ok(failure
        .map_or_else(Outcome::pass, |failure| failure.showing(DIALOGUE, transcript(&talk)).into()))
}

pub(crate) fn converse_on(
    player: &Tool,
    interactor: &Checker,
    case: &Case,
    limits: Limits,
) -> Result<Conversation, Error> {
    let submission = Submission {
        input: &case.text,
        output: &[],
        answer: case.answer.as_deref().unwrap_or_default(),
    };
    let (args, files) = (interactor.arguments(), interactor.files(submission));
    let request =
        Request { stdin: &[], args: &args, files: &files, collect: interactor.leavings() };
    Ok(converse(&player.program, &interactor.tool.program, &request, limits, 42)?)
}

/// When one side ends, the other usually fails in turn, so the one that ended first is believed.
pub(crate) fn blame(
    talk: &Conversation,
    interactor: &Checker,
    case: &Case,
    limits: Limits,
) -> Result<Option<Failure>, Error> {
    let crash = abnormal(&talk.solution, limits);
    if crash.is_some() && talk.first_to_end == Party::Solution {
        let is_stalled = talk.solution.ending == Ending::TimeLimit && talk.solution.hint.is_some();
        let advice = if is_stalled { "; does it flush its output?" } else { "" };
        return Ok(crash.map(|crash| Failure { message: crash.message + advice, ..crash }));
    }
    // Python's `input()` does not return at the end of the solution's output.
    let stderr = String::from_utf8_lossy(&talk.interactor.stderr);
    if talk.first_to_end == Party::Solution && stderr.contains("\nEOFError") {
        return Ok(Some(Failure::wrong("it ended while the interactor was waiting for more")));
    }
    let verdict = interactor.read_verdict("interactor", &talk.interactor, &case.text);
    let verdict = verdict.map_err(|error| {
        let (message, dialogue) = (error.message.trim_end(), excerpt(&transcript(talk)));
        let when = match talk.first_to_end {
            Party::Solution => "The solution had ended first",
            Party::Interactor => "The solution had not ended",
        };
        Error { message: format!("{message}\n{when}, after this {DIALOGUE}:\n{dialogue}"), ..error }
    })?;
    Ok(verdict.into_failure().or(crash))
}

/// A testlib interactor may leave the verdict to a checker, which reads the file that it wrote.
fn check_report(
    talk: &Conversation,
    interactor: &Checker,
    jury: &Jury,
    case: &Case,
) -> Result<Option<Failure>, Error> {
    if !matches!(interactor.convention, Convention::Testlib { .. }) {
        return Ok(None);
    }
    let report =
        |talk: &Conversation| talk.interactor.collected.first().cloned().unwrap_or_default();
    let Some(checker) = &jury.checker else {
        if !report(talk).trim_ascii().is_empty() {
            jury.note(
                "the interactor writes an output file, but there is no --checker to judge it",
            );
        }
        return Ok(None);
    };
    let answer = match &jury.reference {
        Some(reference) => {
            let model = converse_on(&reference.tool, interactor, case, jury.limits)?;
            if let Some(failure) = blame(&model, interactor, case, jury.limits)? {
                return Err(Error::on_input(
                    format!("the reference {} fails: {}", reference.tool.name, failure.message),
                    &case.text,
                ));
            }
            report(&model)
        }
        None => case.answer.clone().unwrap_or_default(),
    };
    let submission = Submission { input: &case.text, output: &report(talk), answer: &answer };
    let has_answer = jury.reference.is_some() || case.answer.is_some();
    let judged =
        if has_answer { checker.judge(&[submission]) } else { checker.judge_alone(&[submission]) };
    Ok(judged?.pop().and_then(Outcome::into_failure))
}

pub(crate) fn transcript(talk: &Conversation) -> Vec<u8> {
    let mut text = Vec::new();
    for (party, turn) in &talk.dialogue {
        for line in turn.trim_ascii_end().split(|&byte| byte == b'\n') {
            text.extend_from_slice(if *party == Party::Solution { b"> " } else { b"< " });
            text.extend(line.iter().chain(b"\n"));
        }
    }
    text
}
