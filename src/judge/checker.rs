//! Runs a checker: a program that judges an answer where many are right.

use std::ops::ControlFlow;

use super::error::JudgeError;
use super::points::{self, Marks, Shortfall};
use super::protocol::{Decision, Protocol, Submission};
use crate::error::Error;
use crate::evaluation::{Failure, Outcome, RunMode};
use crate::program::{Limits, Request, Run, StepDownReason};
use crate::text::excerpt;
use crate::user_program::{TOOL_LIMITS, UserProgram};

/// A checker, or an interactor, which is called in the same way.
#[derive(Clone)]
pub(crate) struct Checker {
    pub program: UserProgram,
    pub protocol: Protocol,
    /// These follow the arguments that the protocol gives it.
    pub arguments: Vec<String>,
}

/// What came of checking one submission in a fresh process.
pub(super) struct FreshCheck {
    pub run: Run,
    pub explanation: String,
    pub verdict: CheckVerdict,
}

pub(super) enum CheckVerdict {
    Accepted,
    Rejected,
    Partial(Shortfall),
    /// The checker gave no verdict that can be used.
    Failed(JudgeError),
}

impl Checker {
    /// Judges the first of `submissions`, at least one. Only the last outcome can be a failure,
    /// and an error is only returned for the first submission.
    pub(super) fn check(
        &self,
        submissions: &[Submission],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        if mode == RunMode::Careful {
            return Ok(vec![self.outcome_in_fresh_process(submissions[0])?]);
        }
        let mut outcomes = self.accepted_on_fast_executor(submissions)?;
        // Anything but acceptance is only believed from a fresh process.
        if let Some(&submission) = submissions.get(outcomes.len()) {
            match self.outcome_in_fresh_process(submission) {
                Ok(outcome) => {
                    if !outcome.is_failure() {
                        self.program.program.step_down(StepDownReason::VerdictChanged);
                    }
                    outcomes.push(outcome);
                }
                Err(error) if outcomes.is_empty() => return Err(error),
                // The caller comes back with this submission first, and gets the error then.
                Err(_) => {}
            }
        }
        Ok(outcomes)
    }

    /// The outcomes of `submissions`, up to the first that is not accepted with full marks.
    fn accepted_on_fast_executor(&self, submissions: &[Submission]) -> Result<Vec<Outcome>, Error> {
        let mut outcomes = Vec::with_capacity(submissions.len());
        // Each index whose points must be held against those of its answer, with the points.
        let mut scored = Vec::new();
        let mut answers = Vec::new();
        self.run_batch(submissions, |run| {
            let submission = submissions[outcomes.len()];
            match (self.protocol.decision(run), submission.answer) {
                (Some(Decision::Accepted), _) => {}
                (Some(Decision::Points(_)), Some(answer)) if answer == submission.output => {}
                (Some(Decision::Points(points)), Some(answer)) => {
                    scored.push((outcomes.len(), points));
                    answers.push(Submission { output: answer, ..submission });
                }
                _ => return ControlFlow::Break(()),
            }
            outcomes.push(self.with_message(Outcome::pass(), run));
            ControlFlow::Continue(())
        })?;

        let mut full_count = 0;
        self.run_batch(&answers, |run| {
            let (_, points) = scored[full_count];
            if points::marks(self.protocol, points, self.protocol.decision(run)) != Marks::Full {
                return ControlFlow::Break(());
            }
            full_count += 1;
            ControlFlow::Continue(())
        })?;
        if let Some(&(first_not_full, _)) = scored.get(full_count) {
            outcomes.truncate(first_not_full);
        }
        Ok(outcomes)
    }

    fn outcome_in_fresh_process(&self, submission: Submission) -> Result<Outcome, Error> {
        let FreshCheck { run, explanation, verdict } = self.check_fresh(submission, TOOL_LIMITS)?;
        let outcome = match verdict {
            CheckVerdict::Accepted => Outcome::pass(),
            CheckVerdict::Rejected if explanation.is_empty() => {
                rejection(submission, "the checker rejects it".to_owned()).into()
            }
            CheckVerdict::Rejected => rejection(submission, explanation).into(),
            CheckVerdict::Partial(shortfall) => {
                shortfall.outcome(rejection(submission, explanation))
            }
            CheckVerdict::Failed(cause) => return Err(Error::on_input(cause, submission.input)),
        };
        Ok(self.with_message(outcome, &run))
    }

    pub(super) fn check_fresh(
        &self,
        submission: Submission,
        limits: Limits,
    ) -> Result<FreshCheck, Error> {
        let run = self.run_fresh(submission, limits)?;
        let explanation = self.protocol.explanation(&run, &run.stdout);
        let verdict = match self.protocol.decision(&run) {
            Some(Decision::Accepted) => CheckVerdict::Accepted,
            Some(Decision::Rejected) => CheckVerdict::Rejected,
            Some(Decision::Points(points)) => self.verdict_on_points(points, submission, limits)?,
            None => CheckVerdict::Failed(JudgeError::CheckerFailed {
                fault: self.protocol.fault(&self.program, &run, &explanation),
                output: excerpt::around_difference(submission.output, None),
            }),
        };
        Ok(FreshCheck { run, explanation, verdict })
    }

    fn verdict_on_points(
        &self,
        points: f64,
        submission: Submission,
        limits: Limits,
    ) -> Result<CheckVerdict, Error> {
        let tool = format!("the checker {}", self.program.name);
        let Some(answer) = submission.answer else {
            return Ok(CheckVerdict::Failed(JudgeError::NoAnswerToScore { tool, points }));
        };
        if answer == submission.output {
            return Ok(CheckVerdict::Accepted);
        }
        let jurys_run = self.run_fresh(Submission { output: answer, ..submission }, limits)?;
        Ok(match points::marks(self.protocol, points, self.protocol.decision(&jurys_run)) {
            Marks::Full => CheckVerdict::Accepted,
            Marks::Partial(shortfall) => CheckVerdict::Partial(shortfall),
            Marks::Unknown => CheckVerdict::Failed(JudgeError::AnswerNotScored { tool, points }),
        })
    }

    fn run_batch(
        &self,
        submissions: &[Submission],
        each: impl FnMut(&Run) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let args = self.protocol.arguments(&self.arguments);
        let collect = self.protocol.written_by_checker();
        let files: Vec<_> = submissions.iter().map(|&it| self.protocol.files(it)).collect();
        let mut requests = Vec::with_capacity(submissions.len());
        for (&submission, files) in submissions.iter().zip(&files) {
            let stdin = self.protocol.checker_stdin(submission);
            requests.push(Request { stdin, args: &args, files, collect });
        }
        self.program.run_batch(&requests, TOOL_LIMITS, each)
    }

    fn run_fresh(&self, submission: Submission, limits: Limits) -> Result<Run, Error> {
        let request = Request {
            stdin: self.protocol.checker_stdin(submission),
            args: &self.protocol.arguments(&self.arguments),
            files: &self.protocol.files(submission),
            collect: self.protocol.written_by_checker(),
        };
        self.program.run_fresh(&request, limits)
    }

    /// Adds what the program wrote to its files for a message and for a score.
    pub(super) fn with_message(&self, outcome: Outcome, run: &Run) -> Outcome {
        let judge_message = String::from_utf8_lossy(self.protocol.judge_message(run)).into_owned();
        let award = outcome.award.or(self.protocol.award(run).filter(|_| outcome.is_right()));
        Outcome { judge_message, award, ..outcome }
    }
}

fn rejection(submission: Submission, message: String) -> Failure {
    Failure {
        actual: Some(submission.output.to_vec()),
        expected: submission.answer.filter(|answer| !answer.is_empty()).map(<[u8]>::to_vec),
        ..Failure::wrong_answer(message)
    }
}
