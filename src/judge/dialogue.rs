//! Judges a program by its dialogue with an interactor.

use std::sync::atomic::{AtomicBool, Ordering};

use super::checker::Checker;
use super::error::JudgeError;
use super::output::AnswerKey;
use super::points::{self, Marks};
use super::probe::ProbedChecker;
use super::protocol::{Decision, Submission};
use super::reference::Reference;
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::{Evaluation, ExhibitKind, Failure, Outcome, RunMode};
use crate::program::{
    self, Conversation, Ending, Executor, Limits, Party, Program, ProgramError, Request,
    ServedConversation, StepDownReason,
};
use crate::text::excerpt;
use crate::user_program::{UserProgram, abnormal_ending, evaluation_of};
use crate::warning::Warning;

pub(crate) struct DialogueJudge {
    interactor: Checker,
    /// A testlib interactor may leave the verdict to a checker, which reads the file that it wrote.
    checker: Option<ProbedChecker>,
    /// What the interactor writes after talking to the reference is the checker's answer.
    reference: Option<Box<Reference>>,
    has_unjudged_output: AtomicBool,
}

impl DialogueJudge {
    pub fn new(interactor: Checker, checker: Option<ProbedChecker>, key: AnswerKey) -> Self {
        let reference = match key {
            AnswerKey::Reference(reference) => Some(reference),
            AnswerKey::StoredOnly | AnswerKey::Oracle(_) => None,
        };
        Self { interactor, checker, reference, has_unjudged_output: AtomicBool::new(false) }
    }

    /// Runs `solution` against the interactor, both in fresh processes.
    pub fn evaluate(
        &self,
        solution: &UserProgram,
        case: &Case,
        limits: Limits,
    ) -> Result<Evaluation, Error> {
        self.judge(&self.converse(solution, case, limits, program::converse)?, case, limits)
    }

    /// The same on the fastest executor. Only fresh processes can show a failure.
    pub fn screen(
        &self,
        solution: &UserProgram,
        case: &Case,
        limits: Limits,
    ) -> Result<Evaluation, Error> {
        let served = match self.converse(solution, case, limits, program::converse_quickly)? {
            ServedConversation::Fresh(conversation) => {
                return self.judge(&conversation, case, limits);
            }
            ServedConversation::OnSnapshot(conversation) => conversation,
        };
        if let Some(passed) = self.judge(&served, case, limits).ok().filter(|it| !it.is_failure()) {
            return Ok(passed);
        }
        let confirmed = self.evaluate(solution, case, limits)?;
        if !confirmed.is_failure() {
            solution.program.step_down(StepDownReason::FailureNotConfirmed(Executor::Snapshot));
        }
        Ok(confirmed)
    }

    fn judge(
        &self,
        conversation: &Conversation,
        case: &Case,
        limits: Limits,
    ) -> Result<Evaluation, Error> {
        let mut outcome = Outcome::unless(self.solutions_fault(conversation, case, limits)?);
        if outcome.is_right() {
            outcome = self.judge_points(conversation, case)?;
        }
        if outcome.is_right() {
            outcome = self.check_interactor_output(conversation, case)?;
        }
        if let Some(failure) = outcome.failure_mut() {
            *failure =
                failure.clone().with_exhibit(ExhibitKind::Dialogue, transcript(conversation));
        }
        let outcome = self.interactor.with_message(outcome, &conversation.interactor);
        Ok(evaluation_of(&conversation.solution, outcome))
    }

    /// Why the outputs that it has accepted may be wrong all the same.
    pub fn doubt(&self) -> Option<Error> {
        self.checker.as_ref()?.doubt()
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.interactor.program.warnings().collect();
        warnings.extend(self.checker.as_ref().and_then(ProbedChecker::warning));
        if self.has_unjudged_output.load(Ordering::Relaxed) {
            warnings.push(Warning::UnjudgedInteractorOutput);
        }
        warnings
    }

    fn converse<T>(
        &self,
        solution: &UserProgram,
        case: &Case,
        limits: Limits,
        run: fn(&Program, &Program, &Request, Limits, i32) -> Result<T, ProgramError>,
    ) -> Result<T, Error> {
        let Checker { program: interactor, protocol, arguments } = &self.interactor;
        let answer = case.answer.as_deref();
        let request = Request {
            stdin: &[],
            args: &protocol.arguments(arguments),
            files: &protocol.files(Submission { input: case.text(), output: &[], answer }),
            collect: protocol.written_by_interactor(),
        };
        let accepting_code = protocol.other_code_that_may_accept();
        Ok(run(&solution.program, &interactor.program, &request, limits, accepting_code)?)
    }

    /// When one side ends, the other usually fails in turn, so the one that ended first is believed.
    fn solutions_fault(
        &self,
        conversation: &Conversation,
        case: &Case,
        limits: Limits,
    ) -> Result<Option<Failure>, Error> {
        let Conversation { solution, interactor, first_to_end, .. } = conversation;
        let crash = abnormal_ending(solution, limits);
        if *first_to_end == Party::Solution {
            if let Some(mut crash) = crash {
                // A time limit has a hint when the program was waiting instead of computing.
                if solution.ending == Ending::TimeLimit && solution.hint.is_some() {
                    crash.message.push_str("; does it flush its output?");
                }
                return Ok(Some(crash));
            }
            // Python's `input()` raises this at the end of the solution's output.
            if String::from_utf8_lossy(&interactor.stderr).contains("\nEOFError") {
                let reason = "it ended while the interactor was waiting for more";
                return Ok(Some(Failure::wrong_answer(reason)));
            }
        }
        // The interactor's stdout is its half of the dialogue, and explains nothing.
        let protocol = self.interactor.protocol;
        let explanation = protocol.explanation(interactor, &[]);
        match protocol.decision(interactor) {
            Some(Decision::Accepted | Decision::Points(_)) => Ok(crash),
            Some(Decision::Rejected) if explanation.is_empty() => {
                Ok(Some(Failure::wrong_answer("the interactor rejects it")))
            }
            Some(Decision::Rejected) => Ok(Some(Failure::wrong_answer(explanation))),
            None => {
                let fault = protocol.fault(&self.interactor.program, interactor, &explanation);
                let dialogue = excerpt::first_lines(&transcript(conversation));
                let first_to_end = *first_to_end;
                let cause = JudgeError::InteractorFailed { fault, first_to_end, dialogue };
                Err(Error::on_input(cause, case.text()))
            }
        }
    }

    /// Points from the interactor are full if the reference gets no more.
    fn judge_points(&self, conversation: &Conversation, case: &Case) -> Result<Outcome, Error> {
        let protocol = self.interactor.protocol;
        let Some(Decision::Points(points)) = protocol.decision(&conversation.interactor) else {
            return Ok(Outcome::pass());
        };
        let tool = format!("the interactor {}", self.interactor.program.name);
        let Some(reference) = &self.reference else {
            return Err(Error::on_input(JudgeError::NoAnswerToScore { tool, points }, case.text()));
        };
        let jurys = self.converse_with_reference(reference, case)?;
        match points::marks(protocol, points, protocol.decision(&jurys.interactor)) {
            Marks::Full => Ok(Outcome::pass()),
            Marks::Partial(shortfall) => {
                let explanation = protocol.explanation(&conversation.interactor, &[]);
                Ok(shortfall.outcome(Failure::wrong_answer(explanation)))
            }
            Marks::Unknown => {
                Err(Error::on_input(JudgeError::AnswerNotScored { tool, points }, case.text()))
            }
        }
    }

    fn check_interactor_output(
        &self,
        conversation: &Conversation,
        case: &Case,
    ) -> Result<Outcome, Error> {
        let Some(output) = self.interactor.protocol.interactor_output(&conversation.interactor)
        else {
            return Ok(Outcome::pass());
        };
        let Some(checker) = &self.checker else {
            if !output.trim_ascii().is_empty() {
                self.has_unjudged_output.store(true, Ordering::Relaxed);
            }
            return Ok(Outcome::pass());
        };
        let answer = match &self.reference {
            Some(reference) => Some(self.output_for_reference(reference, case)?),
            None => case.answer.clone(),
        };
        let submission = Submission { input: case.text(), output, answer: answer.as_deref() };
        // An interactor that writes nothing has judged by itself, and its checker is a formality.
        let mut outcomes = if output.trim_ascii().is_empty() {
            checker.check_without_probing(&[submission], RunMode::Quick)?
        } else {
            checker.check(&[submission], RunMode::Quick)?
        };
        Ok(outcomes.pop().filter(Outcome::is_failure).unwrap_or_else(Outcome::pass))
    }

    /// The answer file for `case`: what the interactor writes after talking to the reference.
    pub fn expected(&self, case: &Case) -> Result<Vec<u8>, Error> {
        self.reference.as_ref().map_or(Ok(Vec::new()), |it| self.output_for_reference(it, case))
    }

    fn output_for_reference(&self, reference: &Reference, case: &Case) -> Result<Vec<u8>, Error> {
        let conversation = self.converse_with_reference(reference, case)?;
        let output = self.interactor.protocol.interactor_output(&conversation.interactor);
        Ok(output.unwrap_or_default().to_vec())
    }

    fn converse_with_reference(
        &self,
        reference: &Reference,
        case: &Case,
    ) -> Result<Conversation, Error> {
        let conversation =
            self.converse(&reference.program, case, reference.limits, program::converse)?;
        if let Some(failure) = self.solutions_fault(&conversation, case, reference.limits)? {
            let reference = reference.program.name.clone();
            let cause = JudgeError::ReferenceFailsDialogue { reference, reason: failure.message };
            return Err(Error::on_input(cause, case.text()));
        }
        Ok(conversation)
    }
}

/// The dialogue, with `>` before each line that the solution printed and `<` before each it read.
fn transcript(conversation: &Conversation) -> Vec<u8> {
    let mut text = Vec::new();
    for (party, turn) in &conversation.dialogue {
        for line in turn.trim_ascii_end().split(|&byte| byte == b'\n') {
            text.extend_from_slice(if *party == Party::Solution { b"> " } else { b"< " });
            text.extend_from_slice(line);
            text.push(b'\n');
        }
    }
    text
}
