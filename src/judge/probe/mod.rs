//! Sees that a checker works before its verdicts count.
//!
//! A checker that is called in the wrong way, or without the answer that it needs, usually does not
//! crash: it accepts everything, or it rejects everything. So it is *probed*: tried on outputs that
//! are known to be right or wrong.

mod history;
mod trial;
mod wrong_outputs;

use std::sync::{Mutex, OnceLock};

use super::checker::{CheckVerdict, Checker};
use super::error::JudgeError;
use super::protocol::{Protocol, Submission};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::{Outcome, RunMode};
use crate::sync::lock;
use crate::user_program::{TOOL_LIMITS, UserProgram};
use crate::warning::Warning;
use history::ProbeHistory;
use trial::Trial;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CheckerTrust {
    /// It must be seen to reject a wrong output.
    #[default]
    AfterProbing,
    /// The user says that it is meant to accept what it does.
    ByUser,
    /// A package fixes its protocol, and [`PackageProbe`] tries it once for all tests.
    InPackage,
}

pub(crate) struct ProbedChecker {
    checker: Checker,
    trust: CheckerTrust,
    history: Mutex<ProbeHistory>,
    /// The protocol that it works under, if the one in use makes it refuse a right output.
    better_protocol: OnceLock<Option<Protocol>>,
}

impl ProbedChecker {
    pub fn new(checker: Checker, trust: CheckerTrust) -> Self {
        Self { checker, trust, history: Mutex::default(), better_protocol: OnceLock::new() }
    }

    pub(super) fn program(&self) -> &UserProgram {
        &self.checker.program
    }

    /// Like [`Checker::check`], but it is an error if the checker turns out not to work.
    pub(super) fn check(
        &self,
        submissions: &[Submission],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        let outcomes = self.check_without_probing(submissions, mode)?;
        if self.trust != CheckerTrust::AfterProbing {
            return Ok(outcomes);
        }
        let mut history = lock(&self.history);
        if outcomes.last().is_some_and(Outcome::is_failure) {
            history.has_rejected = true;
            return Ok(outcomes);
        }
        for &submission in &submissions[..outcomes.len()] {
            history.add(&self.checker, submission)?;
        }
        history.distrust().map_or(Ok(outcomes), Err)
    }

    /// Like [`Self::check`], for outputs whose acceptance says nothing about the checker.
    pub(super) fn check_without_probing(
        &self,
        submissions: &[Submission],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        let result = self.checker.check(submissions, mode);
        let refused_at = match &result {
            Ok(outcomes) => outcomes.iter().position(Outcome::is_failure),
            Err(error) if error.is_interruption() => None,
            Err(_) => Some(0),
        };
        let Some(refused) = refused_at.map(|at| submissions[at]) else { return result };
        let checker = self.checker.program.name.clone();
        if let Some(protocol) = self.better_protocol(refused) {
            let cause = JudgeError::CheckerRefusesRightOutput { checker, style: protocol.name() };
            return Err(Error::on_input(cause, refused.input));
        }
        if let Some(cause) = self.lack_of_answer(refused)? {
            return Err(Error::on_input(cause, refused.input));
        }
        result
    }

    /// A wrong protocol fails on every input, so only the first refusal is looked into.
    fn better_protocol(&self, refused: Submission) -> Option<Protocol> {
        if self.trust == CheckerTrust::InPackage {
            return None;
        }
        // If a program cannot be started now, the caller's own result is the more useful one.
        *self.better_protocol.get_or_init(|| {
            let trial = Trial::of_right_output(&self.checker, refused).ok()?;
            if trial.accepts_right { None } else { trial.fitting_protocol(&self.checker).ok()? }
        })
    }

    /// A checker that needs the jury's answer refuses everything where there is none. It shows that
    /// by accepting the same output once that is also the answer.
    fn lack_of_answer(&self, refused: Submission) -> Result<Option<JudgeError>, Error> {
        if refused.answer.is_some() {
            return Ok(None);
        }
        let with_itself = Submission { answer: Some(refused.output), ..refused };
        let verdict = self.checker.check_fresh(with_itself, TOOL_LIMITS)?.verdict;
        if !matches!(verdict, CheckVerdict::Accepted) {
            return Ok(None);
        }
        Ok(Some(match self.checker.check_fresh(refused, TOOL_LIMITS)?.verdict {
            CheckVerdict::Failed(cause @ JudgeError::NoAnswerToScore { .. }) => cause,
            _ => JudgeError::CheckerNeedsAnswer(self.checker.program.name.clone()),
        }))
    }

    /// Why the outputs that it has accepted may be wrong all the same. This ends the probing.
    pub(super) fn doubt(&self) -> Option<Error> {
        let mut history = lock(&self.history);
        match history.conclude(&self.checker) {
            Ok(()) => history.distrust(),
            // The report as a whole says that it was interrupted.
            Err(error) if error.is_interruption() => None,
            Err(error) => Some(error),
        }
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let checker = self.checker.program.name.clone();
        lock(&self.history).accepts_empty_output.then_some(Warning::CheckerAcceptsEmpty(checker))
    }
}

/// Probes the checker of a package on its tests. Whatever comes of that is only a warning, since
/// the package's verdicts are by definition those of its checker.
#[derive(Default)]
pub(crate) struct PackageProbe {
    has_rejected: bool,
    warning: Option<Warning>,
}

impl PackageProbe {
    /// How many tests are tried at most.
    pub const MAX_TESTS: usize = 12;

    /// Tests may give a checker different arguments, so each comes with its own.
    pub fn try_test(&mut self, checker: &Checker, test: &Case) -> Result<(), Error> {
        let answer = test.answer.as_deref().unwrap_or_default();
        let submission = Submission { input: test.text(), output: answer, answer: Some(answer) };
        let trial = Trial::run(checker, submission)?;
        let name = checker.program.name.clone();
        self.has_rejected = trial.has_stopped_an_output();
        self.warning = if self.has_rejected {
            trial.accepts_empty_output().then_some(Warning::CheckerAcceptsEmpty(name))
        } else {
            Some(Warning::CheckerRejectsNothing(name))
        };
        Ok(())
    }

    pub fn is_done(&self) -> bool {
        self.has_rejected
    }

    pub fn into_warning(self) -> Option<Warning> {
        self.warning
    }
}
