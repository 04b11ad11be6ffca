//! Judges what a program printed: by an oracle, by checkers, or by comparing it with an answer.

use std::sync::{Arc, Mutex, OnceLock};

use super::error::JudgeError;
use super::near_miss;
use super::oracle::Oracle;
use super::probe::ProbedChecker;
use super::protocol::Submission;
use super::reference::{Answer, Reference};
use crate::case::Case;
use crate::corpus;
use crate::error::Error;
use crate::evaluation::compare::Comparison;
use crate::evaluation::{Failure, Outcome, RunMode};
use crate::sync::lock;
use crate::user_program::UserProgram;
use crate::warning::{Warning, Warnings};

/// Where expected answers come from. An answer that is stored beside an input fills any gap.
pub(crate) enum AnswerKey {
    StoredOnly,
    /// It also judges, unless there is a checker to give its answers to.
    Oracle(Arc<dyn Oracle>),
    Reference(Box<Reference>),
}

pub(crate) struct OutputJudge {
    key: AnswerKey,
    /// Each must accept an output. With none, the comparison decides.
    checkers: Vec<ProbedChecker>,
    comparison: Comparison,
    warnings: Mutex<Warnings>,
    /// One example is enough.
    tolerated_integers: OnceLock<Warning>,
}

impl OutputJudge {
    pub fn new(key: AnswerKey, checkers: Vec<ProbedChecker>, comparison: Comparison) -> Self {
        Self {
            key,
            checkers,
            comparison,
            warnings: Mutex::default(),
            tolerated_integers: OnceLock::new(),
        }
    }

    /// Whether it can judge an output on an input that has no stored answer.
    pub fn judges_new_inputs(&self) -> bool {
        !matches!(self.key, AnswerKey::StoredOnly) || !self.checkers.is_empty()
    }

    /// Judges the first of `outputs`, at least one, each against the case at its index. Only the
    /// last outcome can be a failure.
    pub fn judge(
        &self,
        cases: &[Case],
        outputs: &[&[u8]],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        let cases = &cases[..outputs.len()];
        if !self.checkers.is_empty() {
            let answers = self.answers(cases, mode)?;
            return self.run_checkers(cases, outputs, &answers, mode);
        }
        let mut outcomes = Vec::with_capacity(cases.len());
        if let AnswerKey::Oracle(oracle) = &self.key {
            for (case, output) in cases.iter().zip(outputs) {
                outcomes.push(self.ask_oracle(&**oracle, case, output)?);
                if outcomes.last().is_some_and(Outcome::is_failure) {
                    break;
                }
            }
            return Ok(outcomes);
        }
        for (answer, output) in self.answers(cases, mode)?.iter().zip(outputs) {
            outcomes.push(match answer {
                Some(answer) => self.compare(answer, output),
                None => Outcome::undecided(),
            });
            if outcomes.last().is_some_and(Outcome::is_failure) {
                break;
            }
        }
        Ok(outcomes)
    }

    pub fn judge_one(&self, case: &Case, output: &[u8], mode: RunMode) -> Result<Outcome, Error> {
        let mut outcomes = self.judge(std::slice::from_ref(case), &[output], mode)?;
        Ok(outcomes.pop().unwrap_or_else(Outcome::undecided))
    }

    /// A right answer to show and save, if one can be had.
    pub fn expected(&self, case: &Case) -> Option<Vec<u8>> {
        match &self.key {
            AnswerKey::StoredOnly => None,
            AnswerKey::Oracle(oracle) => oracle.expected(case.text()),
            AnswerKey::Reference(reference) => {
                let answers = reference.answers(std::slice::from_ref(case), RunMode::Quick).ok()?;
                answers.first()?.as_deref().map(<[u8]>::to_vec)
            }
        }
    }

    /// The programs that run for each case.
    pub fn programs(&self) -> impl Iterator<Item = &UserProgram> {
        let reference = self.reference().map(|reference| &reference.program);
        reference.into_iter().chain(self.checkers.iter().map(ProbedChecker::program))
    }

    /// Why the outputs that it has accepted may be wrong all the same.
    pub fn doubt(&self) -> Option<Error> {
        self.checkers.iter().find_map(ProbedChecker::doubt)
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.programs().flat_map(UserProgram::warnings).collect();
        warnings.extend(self.checkers.iter().filter_map(ProbedChecker::warning));
        warnings.extend(self.reference().into_iter().flat_map(Reference::warnings));
        warnings.extend_from_slice(lock(&self.warnings).as_slice());
        warnings.extend(self.tolerated_integers.get().cloned());
        warnings
    }

    pub fn reference(&self) -> Option<&Reference> {
        match &self.key {
            AnswerKey::Reference(reference) => Some(reference),
            AnswerKey::StoredOnly | AnswerKey::Oracle(_) => None,
        }
    }

    fn compare(&self, answer: &[u8], output: &[u8]) -> Outcome {
        let Some(mut failure) = self.comparison.mismatch(answer, output) else {
            if let Some((expected, actual)) = self.comparison.tolerated_integers(answer, output) {
                self.tolerated_integers.get_or_init(|| Warning::ToleratedIntegers {
                    expected: expected.to_vec(),
                    actual: actual.to_vec(),
                });
            }
            return Outcome::pass();
        };
        let judge_message = failure.message.clone();
        // A package and a built-in problem say for themselves how answers are compared.
        let takes_options = !self.comparison.as_kattis && !matches!(self.key, AnswerKey::Oracle(_));
        if takes_options && let Some(advice) = near_miss::advice(self.comparison, answer, output) {
            failure.message = format!("{}; {advice}", failure.message);
        }
        Outcome { judge_message, ..failure.into() }
    }

    fn ask_oracle(
        &self,
        oracle: &dyn Oracle,
        case: &Case,
        output: &[u8],
    ) -> Result<Outcome, Error> {
        let outcome = oracle.judge(case.text(), output).map_err(|invalid| {
            Error::on_input(JudgeError::OracleRejectsInput(invalid), case.text())
        })?;
        Ok(match &case.answer {
            Some(stored) if outcome.is_undecided() => self.compare(stored, output),
            _ => outcome,
        })
    }

    /// The expected answers to the first of `cases`, at least one.
    fn answers(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Answer>, Error> {
        let mut answers = match &self.key {
            AnswerKey::StoredOnly => vec![None; cases.len()],
            AnswerKey::Oracle(oracle) => {
                cases.iter().map(|case| oracle.expected(case.text()).map(Arc::from)).collect()
            }
            AnswerKey::Reference(reference) => reference.answers(cases, mode)?,
        };
        for (answer, case) in answers.iter_mut().zip(cases) {
            let Some(stored) = &case.answer else { continue };
            match answer {
                Some(computed) => self.check_against_stored(case, computed, stored)?,
                None => *answer = Some(stored.as_slice().into()),
            }
        }
        Ok(answers)
    }

    /// Sees that the reference agrees with a stored answer. An answer that duipai saved goes stale
    /// when the reference is corrected, so that is only a warning. Any other answer, such as a
    /// statement's sample, shows that the reference is not to be trusted.
    fn check_against_stored(
        &self,
        case: &Case,
        computed: &[u8],
        stored: &[u8],
    ) -> Result<(), Error> {
        let Some(reference) = self.reference() else { return Ok(()) };
        let submission = Submission { input: case.text(), output: computed, answer: Some(stored) };
        let Some(failure) = self.why_wrong(submission)? else { return Ok(()) };
        let reference = reference.program.name.clone();
        if case.origin.file().is_some_and(|file| corpus::is_saved_finding(file, case.text())) {
            let file = format!("{}.ans", corpus::name_for(case.text()));
            lock(&self.warnings).push(Warning::StaleAnswer { file, reference });
            return Ok(());
        }
        let cause = JudgeError::ReferenceContradictsAnswer { reference, reason: failure.message };
        Err(Error::on_input(cause, case.text()))
    }

    /// An output that equals the answer is right without asking a checker.
    fn why_wrong(&self, submission: Submission) -> Result<Option<Failure>, Error> {
        let answer = submission.answer.unwrap_or_default();
        let mismatch = self.comparison.mismatch(answer, submission.output);
        if mismatch.is_none() || self.checkers.is_empty() {
            return Ok(mismatch);
        }
        for checker in &self.checkers {
            let outcome = checker.check(&[submission], RunMode::Careful)?.pop();
            if let Some(failure) = outcome.and_then(Outcome::into_failure) {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn run_checkers(
        &self,
        cases: &[Case],
        outputs: &[&[u8]],
        answers: &[Answer],
        mode: RunMode,
    ) -> Result<Vec<Outcome>, Error> {
        // A checker that comes with a reference may well need its answer, so a case that was too
        // much for the reference stays undecided.
        let has_reference = self.reference().is_some();
        let is_checkable = |answer: &Answer| answer.is_some() || !has_reference;
        let mut submissions = Vec::with_capacity(answers.len());
        for (at, answer) in answers.iter().enumerate() {
            if is_checkable(answer) {
                submissions.push(Submission {
                    input: cases[at].text(),
                    output: outputs[at],
                    answer: answer.as_deref(),
                });
            }
        }

        // Each checker sees the submissions that all earlier ones accepted.
        let mut checked = vec![Outcome::pass(); submissions.len()];
        for checker in &self.checkers {
            let accepted = checked.iter().take_while(|outcome| !outcome.is_failure()).count();
            if accepted > 0 {
                let outcomes = checker.check(&submissions[..accepted], mode)?;
                combine(&mut checked, outcomes, accepted);
            }
        }

        let mut checked = checked.into_iter();
        let mut outcomes = Vec::with_capacity(answers.len());
        for answer in answers {
            let outcome =
                if is_checkable(answer) { checked.next() } else { Some(Outcome::undecided()) };
            let Some(outcome) = outcome else { break };
            outcomes.push(outcome);
            if outcomes.last().is_some_and(Outcome::is_failure) {
                break;
            }
        }
        Ok(outcomes)
    }
}

/// Adds one more checker's outcomes on the first `given` submissions to those `so_far`.
fn combine(so_far: &mut Vec<Outcome>, outcomes: Vec<Outcome>, given: usize) {
    if outcomes.len() < given || outcomes.last().is_some_and(Outcome::is_failure) {
        so_far.truncate(outcomes.len());
    }
    for (earlier, outcome) in so_far.iter_mut().zip(outcomes) {
        earlier.judge_message.push_str(&outcome.judge_message);
        earlier.judgement = outcome.judgement;
        earlier.award = outcome.award.or(earlier.award.filter(|_| earlier.is_right()));
    }
}
