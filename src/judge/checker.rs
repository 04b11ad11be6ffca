//! Programs that judge: checkers and interactors, by testlib's conventions or by Kattis's.

use std::ops::ControlFlow;

use super::{Failure, Outcome};
use crate::Error;
use crate::program::{Ending, Request, Run, StepDownReason};
use crate::text::printable;
use crate::tool::{TOOL_LIMITS, Tool, describe};

const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
const FEEDBACK: &str = "feedback/";
const MESSAGE: &str = "feedback/judgemessage.txt";

#[derive(Clone, Debug)]
pub(crate) enum Convention {
    /// Some checkers report a contestant's fault with the code that means the jury's.
    Testlib { jury_fault_is_wrong: bool },
    /// With the arguments that follow the three paths.
    Kattis(Vec<String>),
}

pub(crate) struct Checker {
    pub tool: Tool,
    pub convention: Convention,
}

/// One answer to judge. `answer` is the jury's, and empty if there is none.
#[derive(Clone, Copy)]
pub(crate) struct Submission<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub answer: &'a [u8],
}

/// testlib's `_pc(N)` exits with `N`, even if that is 0, so only its message tells.
fn is_partial(run: &Run) -> bool {
    run.stderr_start.starts_with(b"partially correct")
}

impl Checker {
    /// The arguments of a checker, which an interactor's are too.
    pub fn arguments(&self) -> Vec<String> {
        match &self.convention {
            Convention::Testlib { .. } => [INPUT, OUTPUT, ANSWER].map(String::from).to_vec(),
            Convention::Kattis(more) => [INPUT, ANSWER, FEEDBACK]
                .map(String::from)
                .into_iter()
                .chain(more.clone())
                .collect(),
        }
    }

    pub fn files<'a>(&self, submission: Submission<'a>) -> [(&'static str, &'a [u8]); 3] {
        let third = match self.convention {
            Convention::Testlib { .. } => (OUTPUT, submission.output),
            Convention::Kattis(_) => (FEEDBACK, &[][..]),
        };
        [(INPUT, submission.input), (ANSWER, submission.answer), third]
    }

    /// What an interactor leaves behind: the file for the checker, or its message.
    pub fn leavings(&self) -> &'static [&'static str] {
        match self.convention {
            Convention::Testlib { .. } => &[OUTPUT],
            Convention::Kattis(_) => &[MESSAGE],
        }
    }

    /// Judges in order, and stops after the first wrong answer.
    pub fn judge(&self, submissions: &[Submission]) -> Result<Vec<Outcome>, Error> {
        let args = self.arguments();
        let files: Vec<_> = submissions.iter().map(|&submission| self.files(submission)).collect();
        let requests: Vec<_> = (submissions.iter().zip(&files))
            .map(|(submission, files)| match self.convention {
                Convention::Testlib { .. } => Request { args: &args, files, ..Request::default() },
                Convention::Kattis(_) => {
                    Request { stdin: submission.output, args: &args, files, collect: &[MESSAGE] }
                }
            })
            .collect();
        let mut outcomes = Vec::with_capacity(requests.len());
        while outcomes.len() < requests.len() {
            self.tool.run_batch(&requests[outcomes.len()..], TOOL_LIMITS, |run| {
                if !self.accepts(run) {
                    return ControlFlow::Break(());
                }
                outcomes.push(Outcome::pass());
                ControlFlow::Continue(())
            })?;
            // Anything but acceptance is only believed from a fresh process.
            let Some(request) = requests.get(outcomes.len()) else { break };
            let submission = submissions[outcomes.len()];
            let outcome = self.read_verdict(
                "checker",
                &self.tool.run_plain(request, TOOL_LIMITS)?,
                submission.input,
            )?;
            let Some(failure) = outcome.into_failure() else {
                self.tool.program.step_down(StepDownReason::CheckerVerdictChanged);
                outcomes.push(Outcome::pass());
                continue;
            };
            let expected = Some(submission.answer.to_vec()).filter(|answer| !answer.is_empty());
            outcomes.push(
                Failure { expected, actual: Some(submission.output.to_vec()), ..failure }.into(),
            );
            break;
        }
        Ok(outcomes)
    }

    /// Like [`Self::judge`], with no answer from the jury. A checker that reads it would reject
    /// everything, and gives itself away by accepting an output once that is also the answer.
    pub fn judge_alone(&self, submissions: &[Submission]) -> Result<Vec<Outcome>, Error> {
        let judged = self.judge(submissions);
        let rejected = match &judged {
            Ok(outcomes) => outcomes.iter().position(Outcome::is_failure),
            Err(error) => {
                submissions.iter().position(|it| error.input.as_deref() == Some(it.input))
            }
        };
        let Some(rejected) = rejected.map(|at| submissions[at]).filter(|it| it.answer.is_empty())
        else {
            return judged;
        };
        match self.judge(&[Submission { answer: rejected.output, ..rejected }]) {
            Ok(outcomes) if !outcomes.iter().any(Outcome::is_failure) => {
                let name = &self.tool.name;
                Err(Error::on_input(
                    format!("the checker {name} needs the jury's answer: name a reference with -r"),
                    rejected.input,
                ))
            }
            _ => judged,
        }
    }

    fn accepts(&self, run: &Run) -> bool {
        match self.convention {
            Convention::Kattis(_) => run.ending == Ending::Exited(42),
            Convention::Testlib { .. } => run.ending.is_success() && !is_partial(run),
        }
    }

    /// What the way that a checker or interactor (its `role`) ended says of the solution.
    pub fn read_verdict(&self, role: &str, run: &Run, input: &[u8]) -> Result<Outcome, Error> {
        if self.accepts(run) {
            return Ok(Outcome::pass());
        }
        let feedback =
            run.collected.first().filter(|_| matches!(self.convention, Convention::Kattis(_)));
        let stdout = Some(&run.stdout).filter(|_| role == "checker");
        let said = [feedback, Some(&run.stderr), stdout]
            .into_iter()
            .flatten()
            .find(|text| !text.trim_ascii().is_empty());
        let said = said
            .map(|text| printable(text[..text.len().min(2000)].trim_ascii()))
            .unwrap_or_default();
        // An uncaught exception exits with 1 as well, but says nothing about the answer.
        let crashed = ["Traceback (most recent call last)", "Exception in thread"]
            .iter()
            .any(|sign| said.contains(sign));
        let (is_wrong, advice) = match (&self.convention, &run.ending) {
            (Convention::Kattis(_), ending) => (*ending == Ending::Exited(43), ""),
            _ if is_partial(run) => (true, ""),
            (&Convention::Testlib { jury_fault_is_wrong }, Ending::Exited(3)) => (
                jury_fault_is_wrong,
                "\nCode 3 blames the jury. If it means a wrong answer here, pass --jury-fault-is-wrong.",
            ),
            // Wrong, badly formed, extra output, partial points, output that ends early.
            (_, ending) => (matches!(ending, Ending::Exited(1 | 2 | 4 | 7 | 8)) && !crashed, ""),
        };
        if is_wrong {
            return Ok(Outcome::fail(if said.is_empty() {
                format!("the {role} rejects it")
            } else {
                said
            }));
        }
        let (name, how) = (&self.tool.name, describe(run, TOOL_LIMITS));
        Err(Error::on_input(format!("the {role} {name} {how}\n{said}{advice}"), input))
    }
}
