//! How checkers, interactors and validators are called, and what their exit codes mean.

use super::error::CheckerFault;
use crate::program::{Ending, Run};
use crate::text::printable;
use crate::user_program::{FailedRun, TOOL_LIMITS, UserProgram};

const INPUT_FILE: &str = "input.txt";
const OUTPUT_FILE: &str = "output.txt";
const ANSWER_FILE: &str = "answer.txt";
const FEEDBACK_FOLDER: &str = "feedback/";
const JUDGE_MESSAGE_FILE: &str = "feedback/judgemessage.txt";

const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_WRONG: i32 = 43;
/// testlib's codes for a wrong answer, a wrong format, extra output, points and an early end.
const TESTLIB_WRONG: [i32; 5] = [1, 2, 4, 7, 8];
const TESTLIB_JURY_FAULT: i32 = 3;
/// Python and Java exit with 1 on an uncaught exception, which says nothing about the answer.
const EXCEPTION_MESSAGES: [&str; 2] = ["Traceback (most recent call last)", "Exception in thread"];
const MAX_MESSAGE_BYTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// `checker INPUT OUTPUT ANSWER`. Some checkers report a contestant's fault with the exit code
    /// that means the jury's.
    Testlib { jury_fault_is_wrong: bool },
    /// `validator INPUT ANSWER FEEDBACK_FOLDER < OUTPUT`.
    Kattis,
}

/// What a checker is shown. `answer` is the jury's, and empty if there is none.
#[derive(Clone, Copy)]
pub(super) struct Submission<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub answer: &'a [u8],
}

/// What a checker or an interactor decided.
pub(super) enum Decision {
    Accepted,
    Rejected,
}

/// testlib's `_pc(N)` exits with `N`, even if that is 0, so only its message tells.
fn is_partially_correct(run: &Run) -> bool {
    run.stderr_start.starts_with(b"partially correct")
}

impl Protocol {
    pub(super) fn accepting_code(self) -> i32 {
        match self {
            Protocol::Testlib { .. } => 0,
            Protocol::Kattis => KATTIS_ACCEPTED,
        }
    }

    /// The arguments of a checker or an interactor, followed by `more`.
    pub(super) fn arguments(self, more: &[String]) -> Vec<String> {
        let paths = match self {
            Protocol::Testlib { .. } => [INPUT_FILE, OUTPUT_FILE, ANSWER_FILE],
            Protocol::Kattis => [INPUT_FILE, ANSWER_FILE, FEEDBACK_FOLDER],
        };
        [&paths.map(String::from), more].concat()
    }

    /// The files that those arguments name.
    pub(super) fn files(self, submission: Submission<'_>) -> [(&'static str, &[u8]); 3] {
        let third = match self {
            Protocol::Testlib { .. } => (OUTPUT_FILE, submission.output),
            Protocol::Kattis => (FEEDBACK_FOLDER, &[][..]),
        };
        [(INPUT_FILE, submission.input), (ANSWER_FILE, submission.answer), third]
    }

    pub(super) fn checker_stdin(self, submission: Submission<'_>) -> &[u8] {
        match self {
            Protocol::Testlib { .. } => &[],
            Protocol::Kattis => submission.output,
        }
    }

    /// The files to read back after a checker has run.
    pub(super) fn written_by_checker(self) -> &'static [&'static str] {
        match self {
            Protocol::Testlib { .. } => &[],
            Protocol::Kattis => &[JUDGE_MESSAGE_FILE],
        }
    }

    /// The files to read back after an interactor has run.
    pub(super) fn written_by_interactor(self) -> &'static [&'static str] {
        match self {
            Protocol::Testlib { .. } => &[OUTPUT_FILE],
            Protocol::Kattis => &[JUDGE_MESSAGE_FILE],
        }
    }

    /// The file that an interactor wrote for a checker to judge, if the protocol has one.
    pub(super) fn interactor_output(self, run: &Run) -> Option<&[u8]> {
        match self {
            Protocol::Testlib { .. } => run.collected.first().map(Vec::as_slice),
            Protocol::Kattis => None,
        }
    }

    /// The content of the file for messages, if the protocol has one.
    pub(super) fn judge_message(self, run: &Run) -> &[u8] {
        match self {
            Protocol::Testlib { .. } => &[],
            Protocol::Kattis => run.collected.first().map_or(&[], Vec::as_slice),
        }
    }

    /// What the program said of its decision: its message file, or else stderr, or else `stdout`.
    pub(super) fn explanation(self, run: &Run, stdout: &[u8]) -> String {
        let texts = [self.judge_message(run), &run.stderr, stdout];
        let text = texts.into_iter().find(|text| !text.trim_ascii().is_empty()).unwrap_or_default();
        printable(text[..text.len().min(MAX_MESSAGE_BYTES)].trim_ascii())
    }

    pub(super) fn accepts(self, run: &Run) -> bool {
        let is_partial = matches!(self, Protocol::Testlib { .. }) && is_partially_correct(run);
        run.ending == Ending::Exited(self.accepting_code()) && !is_partial
    }

    /// Reads the decision from the way that `program` ended, having said `explanation`.
    pub(super) fn decision(
        self,
        program: &UserProgram,
        run: &Run,
        explanation: &str,
    ) -> Result<Decision, CheckerFault> {
        if self.accepts(run) {
            return Ok(Decision::Accepted);
        }
        let failed_run =
            || FailedRun { stderr: explanation.to_owned(), ..program.failed_run(run, TOOL_LIMITS) };
        let threw = EXCEPTION_MESSAGES.iter().any(|message| explanation.contains(message));
        let is_rejection = match (self, &run.ending) {
            (Protocol::Kattis, ending) => *ending == Ending::Exited(KATTIS_WRONG),
            (Protocol::Testlib { .. }, _) if is_partially_correct(run) => true,
            (Protocol::Testlib { jury_fault_is_wrong }, Ending::Exited(TESTLIB_JURY_FAULT)) => {
                if !jury_fault_is_wrong {
                    return Err(CheckerFault::BlamesJury(failed_run()));
                }
                true
            }
            (Protocol::Testlib { .. }, Ending::Exited(code)) => {
                TESTLIB_WRONG.contains(code) && !threw
            }
            (Protocol::Testlib { .. }, _) => false,
        };
        if is_rejection { Ok(Decision::Rejected) } else { Err(CheckerFault::Crashed(failed_run())) }
    }
}
