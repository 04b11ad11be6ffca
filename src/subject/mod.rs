//! Solutions under test, each joined to whatever judges it.
//!
//! [`Subject::evaluate`] is the one way to run a solution. Searching, shrinking, grading and the
//! commands on single files all call it, and differ only in the [`RunMode`] that they pass.

#[cfg(feature = "cli")]
mod batch_program;
#[cfg(feature = "cli")]
mod confirm;
#[cfg(feature = "cli")]
mod interactive_program;
pub(crate) mod rust;

use std::time::Duration;

use crate::case::Case;
use crate::error::Error;
use crate::evaluation::{Evaluation, Failure, Outcome, RunMode, Verdict};
use crate::warning::Warning;

pub(crate) trait Subject: Send + Sync {
    fn traits(&self) -> Traits;

    /// Evaluates the first of `cases`, at least one, in order. Only the last evaluation can be a
    /// failure. An error never hides a failure: it is only returned if no earlier case fails.
    fn evaluate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Evaluation>, Error>;

    fn evaluate_one(&self, case: &Case, mode: RunMode) -> Result<Evaluation, Error> {
        let mut evaluations = self.evaluate(std::slice::from_ref(case), mode)?;
        let undecided = || Evaluation::of_call(Outcome::undecided(), Duration::ZERO);
        Ok(evaluations.pop().unwrap_or_else(undecided))
    }

    /// Adds to a failure what is too slow to find out for every case, such as whether it is flaky.
    /// Fails if that shows the judge, and not the solution, to be at fault.
    fn explain(&self, _case: &Case, _failure: &mut Failure) -> Result<(), Error> {
        Ok(())
    }

    /// Fails if the answer that `failure` expected comes from a bug of the reference.
    fn check_reference(&self, _case: &Case, _failure: &Failure) -> Result<(), Error> {
        Ok(())
    }

    /// Starts on what [`Self::diagnose`] will need, and does not wait for it.
    fn prepare_diagnosis(&self) {}

    /// What the sanitizers say of the solution on an input that it fails. That can take seconds, and
    /// changes no verdict.
    fn diagnose(&self, _input: &[u8], _verdict: Verdict) -> Option<String> {
        None
    }

    /// What to put in an answer file for `case`, if that is known.
    fn expected_answer(&self, _case: &Case) -> Option<Vec<u8>> {
        None
    }

    /// The source code of the solution and of its reference, as far as that is at hand.
    fn sources(&self) -> Vec<&[u8]> {
        Vec::new()
    }

    /// The name of the executor that a program now runs on.
    fn executor(&self) -> Option<String> {
        None
    }

    /// Why its passes so far prove nothing, such as a checker that has accepted every wrong output.
    fn doubt(&self) -> Option<Error> {
        None
    }

    /// The warnings that its runs have given so far, and those of its judge.
    fn warnings(&self) -> Vec<Warning>;
}

/// What is known of a subject before it runs. None of it depends on timings, so that a finding is
/// shrunk in the same way on every run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub kind: SubjectKind,
    pub time_limit: Duration,
    pub memory_limit: Option<u64>,
    /// Whether its answer can be judged on an input that has no stored answer.
    pub judges_new_inputs: bool,
    /// Whether a small case takes microseconds, with no interpreter or fresh process to start.
    pub is_cheap_to_run: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SubjectKind {
    /// A function in this process.
    RustCode,
    /// A program that reads an input and prints an answer.
    BatchProgram,
    /// A program that talks to an interactor.
    InteractiveProgram,
}

/// A user's program as a subject.
#[cfg(feature = "cli")]
pub(crate) fn of_program(
    program: crate::user_program::UserProgram,
    judge: crate::judge::Judge,
    limits: crate::program::Limits,
) -> Box<dyn Subject> {
    use crate::judge::Judge;
    match judge {
        Judge::Output(judge) => Box::new(batch_program::BatchProgram {
            program,
            judge,
            limits,
            sanitizer_build: Default::default(),
        }),
        Judge::Dialogue(judge) => {
            Box::new(interactive_program::InteractiveProgram { program, judge, limits })
        }
    }
}
