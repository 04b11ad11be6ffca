//! How checkers, interactors and validators are called, and how they give their verdicts.

use super::error::CheckerFault;
use crate::evaluation::Award;
use crate::program::{Ending, Run};
use crate::text::printable;
use crate::user_program::{FailedRun, TOOL_LIMITS, UserProgram};

const INPUT_FILE: &str = "input.txt";
const OUTPUT_FILE: &str = "output.txt";
const ANSWER_FILE: &str = "answer.txt";
const FEEDBACK_FOLDER: &str = "feedback/";
const KATTIS_FILES: &[&str] =
    &["feedback/judgemessage.txt", "feedback/score.txt", "feedback/score_multiplier.txt"];
const LEMON_MESSAGE_FILE: &str = "message.txt";
const LEMON_SCORE_FILE: &str = "score.txt";

const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_WRONG: i32 = 43;
/// testlib's codes for a wrong answer, a wrong format, extra output, points and an early end.
const TESTLIB_WRONG: [i32; 5] = [1, 2, 4, TESTLIB_POINTS, 8];
const TESTLIB_POINTS: i32 = 7;
const TESTLIB_JURY_FAULT: i32 = 3;
/// How testlib starts its message about an output that it rejects. A `partially correct` counts
/// here only if no number follows it.
const TESTLIB_REJECTIONS: [&str; 3] = ["wrong answer", "wrong output format", "partially correct"];
const QDUOJ_WRONG: i32 = 1;
/// What a Lemon checker is told that the test is worth, and the most that a SYZOJ checker gives.
const FULL_SCORE: f64 = 100.0;
/// Python and Java exit with 1 on an uncaught exception, which says nothing about the answer.
const PYTHON_EXCEPTION: &str = "Traceback (most recent call last)";
const JAVA_EXCEPTION: &str = "Exception in thread";
const MAX_MESSAGE_BYTES: usize = 2000;

/// Users call it a checker's style. Only the first two have interactors and validators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// `checker INPUT OUTPUT ANSWER`. Some checkers report a contestant's fault with the exit code
    /// that means the jury's.
    Testlib { jury_fault_is_wrong: bool },
    /// `validator INPUT ANSWER FEEDBACK_FOLDER < OUTPUT`.
    Kattis,
    /// `checker INPUT OUTPUT ANSWER FULL_SCORE SCORE_FILE MESSAGE_FILE`.
    Lemon,
    /// No arguments, but files with fixed names. The score is printed.
    Syzoj,
    /// `checker INPUT ANSWER OUTPUT`.
    Hustoj,
    /// `checker INPUT OUTPUT < INPUT`.
    Qduoj,
}

/// What a checker is shown.
#[derive(Clone, Copy)]
pub(super) struct Submission<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    /// The jury's. If there is none, the checker is given an empty file.
    pub answer: Option<&'a [u8]>,
}

/// What a checker or an interactor decided.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decision {
    Accepted,
    /// More than zero. Judges differ in their scales, so this alone does not say if they are full.
    Points(f64),
    Rejected,
}

impl Decision {
    fn of_points(points: f64) -> Self {
        if points > 0.0 { Decision::Points(points) } else { Decision::Rejected }
    }
}

impl Protocol {
    pub const TESTLIB: Self = Protocol::Testlib { jury_fault_is_wrong: false };

    /// A checker can fit several. The ones that are more widely used come first.
    pub(super) const ALL: [Self; 6] =
        [Self::TESTLIB, Self::Kattis, Self::Lemon, Self::Syzoj, Self::Hustoj, Self::Qduoj];

    /// Its value for `--checker-style`.
    pub fn name(self) -> &'static str {
        match self {
            Protocol::Testlib { .. } => "testlib",
            Protocol::Kattis => "kattis",
            Protocol::Lemon => "lemon",
            Protocol::Syzoj => "syzoj",
            Protocol::Hustoj => "hustoj",
            Protocol::Qduoj => "qduoj",
        }
    }

    /// What a checker must do to reject an output, in words that can follow "must".
    pub(super) fn how_to_reject(self) -> &'static str {
        match self {
            Protocol::Testlib { .. } | Protocol::Hustoj | Protocol::Qduoj => "exit with code 1",
            Protocol::Kattis => "exit with code 43",
            Protocol::Lemon => "write 0 to its score file and exit with code 0",
            Protocol::Syzoj => "print 0 and exit with code 0",
        }
    }

    pub(super) fn accepting_code(self) -> i32 {
        if self == Protocol::Kattis { KATTIS_ACCEPTED } else { 0 }
    }

    /// The exit code beside 0 after which an interactor may have accepted the solution.
    pub(super) fn other_code_that_may_accept(self) -> i32 {
        if self == Protocol::Kattis { KATTIS_ACCEPTED } else { TESTLIB_POINTS }
    }

    /// The arguments of a checker or an interactor, followed by `more`.
    pub(super) fn arguments(self, more: &[String]) -> Vec<String> {
        let full_score = FULL_SCORE.to_string();
        let own: &[&str] = match self {
            Protocol::Testlib { .. } => &[INPUT_FILE, OUTPUT_FILE, ANSWER_FILE],
            Protocol::Kattis => &[INPUT_FILE, ANSWER_FILE, FEEDBACK_FOLDER],
            Protocol::Lemon => &[
                INPUT_FILE,
                OUTPUT_FILE,
                ANSWER_FILE,
                &full_score,
                LEMON_SCORE_FILE,
                LEMON_MESSAGE_FILE,
            ],
            Protocol::Syzoj => &[],
            Protocol::Hustoj => &[INPUT_FILE, ANSWER_FILE, OUTPUT_FILE],
            Protocol::Qduoj => &[INPUT_FILE, OUTPUT_FILE],
        };
        own.iter().map(|&argument| argument.to_owned()).chain(more.iter().cloned()).collect()
    }

    /// The files that it finds in its working folder.
    pub(super) fn files(self, submission: Submission<'_>) -> Vec<(&'static str, &[u8])> {
        let Submission { input, output, answer } = submission;
        let answer = answer.unwrap_or_default();
        match self {
            Protocol::Testlib { .. } | Protocol::Lemon | Protocol::Hustoj => {
                vec![(INPUT_FILE, input), (ANSWER_FILE, answer), (OUTPUT_FILE, output)]
            }
            Protocol::Kattis => {
                vec![(INPUT_FILE, input), (ANSWER_FILE, answer), (FEEDBACK_FOLDER, &[])]
            }
            // `code` is for the solution's source, which an output that is judged need not have.
            Protocol::Syzoj => {
                vec![("input", input), ("answer", answer), ("user_out", output), ("code", &[])]
            }
            Protocol::Qduoj => vec![(INPUT_FILE, input), (OUTPUT_FILE, output)],
        }
    }

    pub(super) fn checker_stdin(self, submission: Submission<'_>) -> &[u8] {
        match self {
            Protocol::Kattis => submission.output,
            Protocol::Qduoj => submission.input,
            _ => &[],
        }
    }

    /// The files to read back after a checker has run. The file for messages comes first.
    pub(super) fn written_by_checker(self) -> &'static [&'static str] {
        match self {
            Protocol::Kattis => KATTIS_FILES,
            Protocol::Lemon => &[LEMON_MESSAGE_FILE, LEMON_SCORE_FILE],
            _ => &[],
        }
    }

    /// The files to read back after an interactor has run.
    pub(super) fn written_by_interactor(self) -> &'static [&'static str] {
        if self == Protocol::Kattis { KATTIS_FILES } else { &[OUTPUT_FILE] }
    }

    /// The file that an interactor wrote for a checker to judge, if the protocol has one.
    pub(super) fn interactor_output(self, run: &Run) -> Option<&[u8]> {
        if self == Protocol::Kattis { None } else { run.collected.first().map(Vec::as_slice) }
    }

    /// The content of the file for messages, if the protocol has one.
    pub(super) fn judge_message(self, run: &Run) -> &[u8] {
        match self {
            Protocol::Kattis | Protocol::Lemon => run.collected.first().map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// The score that a Kattis validator gives to an answer that it accepts.
    pub(super) fn award(self, run: &Run) -> Option<Award> {
        let (Protocol::Kattis, [_, points, share]) = (self, &run.collected[..]) else {
            return None;
        };
        leading_number(points).map(Award::Points).or(leading_number(share).map(Award::Share))
    }

    /// What part of a test these points are. Copies of testlib take them for a share or a percentage.
    pub(super) fn share_of(self, points: f64) -> f64 {
        let is_share = matches!(self, Protocol::Testlib { .. }) && points <= 1.0;
        if is_share { points } else { (points / FULL_SCORE).min(1.0) }
    }

    /// What the program said of its decision: its message file, or else stderr, or else `stdout`.
    pub(super) fn explanation(self, run: &Run, stdout: &[u8]) -> String {
        let stdout = if self == Protocol::Syzoj { &[] } else { stdout };
        let texts = [self.judge_message(run), &run.stderr, stdout];
        let text = texts.into_iter().find(|text| !text.trim_ascii().is_empty()).unwrap_or_default();
        printable(text[..text.len().min(MAX_MESSAGE_BYTES)].trim_ascii())
    }

    /// `None` if the run gives no verdict on the solution.
    pub(super) fn decision(self, run: &Run) -> Option<Decision> {
        let Ending::Exited(code) = run.ending else { return None };
        let is_rejection = match self {
            Protocol::Testlib { jury_fault_is_wrong } => {
                if let Some(decision) = testlib_message(&run.stderr_start) {
                    return Some(decision);
                }
                let is_excused = jury_fault_is_wrong && code == TESTLIB_JURY_FAULT;
                is_excused || (TESTLIB_WRONG.contains(&code) && !has_thrown(run))
            }
            Protocol::Kattis => code == KATTIS_WRONG,
            Protocol::Lemon | Protocol::Syzoj if code != 0 => return None,
            Protocol::Lemon => return score(run.collected.last()?),
            Protocol::Syzoj => return score(&run.stdout),
            Protocol::Hustoj => code != 0 && !has_thrown(run),
            Protocol::Qduoj => code == QDUOJ_WRONG && !has_thrown(run),
        };
        if is_rejection {
            return Some(Decision::Rejected);
        }
        (code == self.accepting_code()).then_some(Decision::Accepted)
    }

    /// Why a run of `program`, which said `explanation`, has no decision.
    pub(super) fn fault(self, program: &UserProgram, run: &Run, explanation: &str) -> CheckerFault {
        let failed_run =
            FailedRun { stderr: explanation.to_owned(), ..program.failed_run(run, TOOL_LIMITS) };
        match (self, &run.ending) {
            (Protocol::Testlib { .. }, Ending::Exited(TESTLIB_JURY_FAULT)) => {
                CheckerFault::BlamesJury(failed_run)
            }
            (Protocol::Testlib { .. }, Ending::Exited(KATTIS_ACCEPTED | KATTIS_WRONG)) => {
                CheckerFault::UsesKattisCodes(failed_run)
            }
            (Protocol::Lemon | Protocol::Syzoj, Ending::Exited(0)) => {
                CheckerFault::NoScore(program.name.clone())
            }
            _ if has_thrown(run) || has_failed_assertion(run) => CheckerFault::Threw {
                run: failed_run,
                how_to_reject: self.instead_of_throwing(run),
            },
            _ => CheckerFault::Crashed(failed_run),
        }
    }

    /// An exception also ends in exit code 1, so naming that code alone would be no help.
    fn instead_of_throwing(self, run: &Run) -> &'static str {
        match self {
            Protocol::Kattis | Protocol::Lemon | Protocol::Syzoj => self.how_to_reject(),
            _ if stderr_has(run, PYTHON_EXCEPTION) => "call sys.exit(\"the reason\")",
            _ if stderr_has(run, JAVA_EXCEPTION) => "call System.exit(1)",
            _ => self.how_to_reject(),
        }
    }
}

fn stderr_has(run: &Run, text: &str) -> bool {
    [&run.stderr_start, &run.stderr].iter().any(|part| String::from_utf8_lossy(part).contains(text))
}

fn has_thrown(run: &Run) -> bool {
    stderr_has(run, PYTHON_EXCEPTION) || stderr_has(run, JAVA_EXCEPTION)
}

/// C and C++ abort on a failed assertion and on an uncaught exception.
fn has_failed_assertion(run: &Run) -> bool {
    matches!(&run.ending, Ending::Signalled(signal) if signal == "SIGABRT")
}

/// Copies of testlib differ in their exit codes: UOJ's exits with 0 after any points, and `_pc(N)`
/// exits with `N`. They all start their messages alike.
fn testlib_message(stderr: &[u8]) -> Option<Decision> {
    let points = stderr.strip_prefix(b"points ").or(stderr.strip_prefix(b"partially correct ("));
    if let Some(points) = points.and_then(leading_number) {
        return Some(Decision::of_points(points));
    }
    let rejects = TESTLIB_REJECTIONS.iter().any(|start| stderr.starts_with(start.as_bytes()));
    rejects.then_some(Decision::Rejected)
}

/// Some checkers have their contest's full score written into them, so less than ours may be full.
fn score(text: &[u8]) -> Option<Decision> {
    let score = leading_number(text).filter(|&score| score >= 0.0)?;
    Some(if score >= FULL_SCORE { Decision::Accepted } else { Decision::of_points(score) })
}

fn leading_number(text: &[u8]) -> Option<f64> {
    let mut words = text.trim_ascii().split(|&byte| byte.is_ascii_whitespace() || byte == b')');
    str::from_utf8(words.next()?).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn testlibs_message_counts_before_its_exit_code() {
        for (stderr, code, decision) in [
            ("points 0.0 done", 0, Some(Decision::Rejected)),
            ("points 0.5\n", 7, Some(Decision::Points(0.5))),
            ("points nan", 7, Some(Decision::Rejected)),
            ("partially correct (100) done", 100, Some(Decision::Points(100.0))),
            ("partially correct (0)", 0, Some(Decision::Rejected)),
            ("partially correct", 0, Some(Decision::Rejected)),
            ("wrong answer 1st numbers differ", 5, Some(Decision::Rejected)),
            ("wrong output format Unexpected end of file", 0, Some(Decision::Rejected)),
            ("points are in order", 0, Some(Decision::Accepted)),
            ("ok wrong answer", 0, Some(Decision::Accepted)),
            ("FAIL", 3, None),
        ] {
            let run =
                Run { ending: Ending::Exited(code), stderr_start: stderr.into(), ..Run::default() };
            assert!(Protocol::TESTLIB.decision(&run) == decision, "{stderr}");
        }
    }
}
