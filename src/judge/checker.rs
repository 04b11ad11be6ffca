//! Runs a checker: a program that judges an answer where many are right.

use std::ops::ControlFlow;

use super::error::JudgeError;
use super::protocol::{Decision, Protocol, Submission};
use crate::error::Error;
use crate::evaluation::{Failure, Outcome, RunMode};
use crate::program::{Request, Run, StepDownReason};
use crate::user_program::{TOOL_LIMITS, UserProgram};

/// A checker, or an interactor, which is called in the same way.
pub(crate) struct Checker {
    pub program: UserProgram,
    pub protocol: Protocol,
    /// These follow the arguments that the protocol gives it.
    pub arguments: Vec<String>,
}

impl Checker {
    /// Judges the first of `submissions`, at least one. Only the last outcome can be a failure,
    /// and an error is only returned for the first submission.
    pub(super) fn check(
        &self,
        submissions: &[Submission],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        let args = self.protocol.arguments(&self.arguments);
        let files: Vec<_> = submissions.iter().map(|&it| self.protocol.files(it)).collect();
        let mut requests = Vec::with_capacity(submissions.len());
        for (&submission, files) in submissions.iter().zip(&files) {
            let stdin = self.protocol.checker_stdin(submission);
            let collect = self.protocol.written_by_checker();
            requests.push(Request { stdin, args: &args, files, collect });
        }
        if mode == RunMode::Careful {
            return Ok(vec![self.check_in_fresh_process(&requests[0], submissions[0])?]);
        }
        let mut outcomes = Vec::with_capacity(requests.len());
        self.program.run_batch(&requests, TOOL_LIMITS, |run| {
            if !self.protocol.accepts(run) {
                return ControlFlow::Break(());
            }
            outcomes.push(self.with_message(Outcome::pass(), run));
            ControlFlow::Continue(())
        })?;
        // Anything but acceptance is only believed from a fresh process.
        let at = outcomes.len();
        if at < requests.len() {
            match self.check_in_fresh_process(&requests[at], submissions[at]) {
                Ok(outcome) => {
                    if !outcome.is_failure() {
                        self.program.program.step_down(StepDownReason::VerdictChanged);
                    }
                    outcomes.push(outcome);
                }
                Err(error) if at == 0 => return Err(error),
                // The caller comes back with this submission first, and gets the error then.
                Err(_) => {}
            }
        }
        Ok(outcomes)
    }

    /// Like [`Self::check`], where the jury has no answer. A checker that needs one would reject
    /// everything. It shows that by accepting the same output once that is also the answer.
    pub(super) fn check_without_answer(
        &self,
        submissions: &[Submission],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        let result = self.check(submissions, mode);
        let rejected = match &result {
            Ok(outcomes) => outcomes.iter().position(Outcome::is_failure),
            Err(_) => Some(0),
        };
        let Some(rejected) = rejected.map(|at| submissions[at]) else { return result };
        if !rejected.answer.is_empty() {
            return result;
        }
        let with_itself = Submission { answer: rejected.output, ..rejected };
        let second_try = self.check(&[with_itself], RunMode::Careful);
        if second_try.is_ok_and(|outcomes| outcomes.iter().all(Outcome::is_right)) {
            let cause = JudgeError::CheckerNeedsAnswer(self.program.name.clone());
            return Err(Error::on_input(cause, rejected.input));
        }
        result
    }

    fn check_in_fresh_process(
        &self,
        request: &Request,
        submission: Submission,
    ) -> Result<Outcome, Error> {
        let run = self.program.run_fresh(request, TOOL_LIMITS)?;
        let explanation = self.protocol.explanation(&run, &run.stdout);
        let outcome = match self.protocol.decision(&self.program, &run, &explanation) {
            Ok(Decision::Accepted) => Outcome::pass(),
            Ok(Decision::Rejected) => rejection(submission, explanation).into(),
            Err(fault) => {
                return Err(Error::on_input(JudgeError::CheckerFailed(fault), submission.input));
            }
        };
        Ok(self.with_message(outcome, &run))
    }

    /// Adds what the program wrote to its file for messages.
    pub(super) fn with_message(&self, outcome: Outcome, run: &Run) -> Outcome {
        let judge_message = String::from_utf8_lossy(self.protocol.judge_message(run)).into_owned();
        Outcome { judge_message, ..outcome }
    }
}

fn rejection(submission: Submission, explanation: String) -> Failure {
    let message =
        if explanation.is_empty() { "the checker rejects it".to_owned() } else { explanation };
    let mut failure = Failure::wrong_answer(message);
    failure.actual = Some(submission.output.to_vec());
    if !submission.answer.is_empty() {
        failure.expected = Some(submission.answer.to_vec());
    }
    failure
}
