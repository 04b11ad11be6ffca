//! Everything that judges the answers of users' programs on one problem.

use std::sync::{Arc, Mutex};

use foldhash::HashSet;

use super::reference::{Answer, Effort, Reference};
use crate::input::Case;
use crate::judge::Judged;
use crate::judge::checker::{Checker, Submission};
use crate::judge::compare::Comparison;
use crate::problems::Statement;
use crate::program::Limits;
use crate::sync::lock;
use crate::tool::Tool;
use crate::tool::on_stdin;
use crate::{Error, Outcome, corpus};

#[derive(Default)]
pub(crate) struct Jury {
    /// A built-in problem's. It decides alone, unless there is a checker to give its answers to.
    pub oracle: Option<Arc<dyn Statement>>,
    pub reference: Option<Reference>,
    pub checker: Option<Checker>,
    pub interactor: Option<Checker>,
    pub comparison: Comparison,
    /// The solutions' limits.
    pub limits: Limits,
    /// The names of the stored inputs. Those that duipai saved are named after their content.
    pub stored_names: HashSet<String>,
    pub notes: Mutex<Vec<String>>,
}

impl Jury {
    /// Whether generated inputs can have their answers judged.
    pub fn can_judge(&self) -> bool {
        self.oracle.is_some()
            || self.reference.is_some()
            || self.checker.is_some()
            || self.interactor.is_some()
    }

    /// Judges the first of `outputs`, at least one, and stops after a wrong one.
    pub fn judge(
        &self,
        cases: &[Case],
        outputs: &[&[u8]],
        effort: Effort,
    ) -> Result<Vec<Outcome>, Error> {
        let cases = &cases[..outputs.len()];
        if let (Some(oracle), None) = (&self.oracle, &self.checker) {
            return until_wrong(
                cases
                    .iter()
                    .zip(outputs)
                    .map(|(case, output)| self.ask_oracle(&**oracle, case, output)),
            );
        }
        let answers = self.answers(cases, effort)?;
        let Some(checker) = &self.checker else {
            let compare = |(answer, output): (&Answer, &&[u8])| {
                Ok(answer.as_ref().map_or_else(Outcome::undecided, |answer| {
                    self.comparison.judge(answer, output)
                }))
            };
            return until_wrong(answers.iter().zip(outputs).map(compare));
        };
        // A checker with no reference needs no answer. One with a reference may well.
        let is_checkable = |at: &usize| answers[*at].is_some() || self.reference.is_none();
        let submission = |at: usize| Submission {
            input: &cases[at].text,
            output: outputs[at],
            answer: answers[at].as_deref().unwrap_or_default(),
        };
        let submissions: Vec<_> = (0..answers.len()).filter(is_checkable).map(submission).collect();
        let has_answers = answers.iter().all(Option::is_some) || self.reference.is_some();
        let checked = if has_answers {
            checker.judge(&submissions)
        } else {
            checker.judge_alone(&submissions)
        };
        let mut checked = checked?.into_iter();
        let next =
            |at: usize| if is_checkable(&at) { checked.next() } else { Some(Outcome::undecided()) };
        until_wrong((0..answers.len()).map_while(next).map(Ok))
    }

    fn ask_oracle(
        &self,
        oracle: &dyn Statement,
        case: &Case,
        output: &[u8],
    ) -> Result<Outcome, Error> {
        let judge = |output| {
            oracle
                .judge(&case.text, output)
                .map_err(|invalid| Error::on_input(invalid.to_string(), &case.text))
        };
        let outcome = judge(output)?;
        Ok(match (&outcome.0, &case.answer) {
            (Judged::Undecided, Some(stored)) => self.comparison.judge(stored, output),
            _ => outcome,
        })
    }

    /// The answers of the reference or oracle, or failing that the stored ones.
    fn answers(&self, cases: &[Case], effort: Effort) -> Result<Vec<Answer>, Error> {
        let mut answers = match (&self.reference, &self.oracle) {
            (Some(reference), _) => reference.answers(cases, effort)?,
            (None, Some(oracle)) => {
                cases.iter().map(|case| oracle.expected(&case.text).map(Arc::from)).collect()
            }
            (None, None) => vec![None; cases.len()],
        };
        for (answer, case) in answers.iter_mut().zip(cases) {
            match (&answer, &case.answer) {
                (Some(fresh), Some(stored)) => self.reconcile(&case.text, fresh, stored)?,
                (None, Some(stored)) => *answer = Some(stored.as_slice().into()),
                (_, None) => {}
            }
        }
        Ok(answers)
    }

    /// An answer that duipai saved goes stale when the reference is corrected. Any other, such as
    /// a statement's sample, shows that the reference is not to be trusted.
    fn reconcile(&self, input: &[u8], fresh: &[u8], stored: &[u8]) -> Result<(), Error> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let mismatch = match (self.comparison.mismatch(stored, fresh), &self.checker) {
            (Some(_), Some(checker)) => checker
                .judge(&[Submission { input, output: fresh, answer: stored }])?
                .pop()
                .and_then(Outcome::into_failure),
            (mismatch, _) => mismatch,
        };
        let Some(mismatch) = mismatch else { return Ok(()) };
        let (name, saved_as) = (&reference.tool.name, corpus::stem(input));
        if self.stored_names.contains(&saved_as) {
            self.note(&format!("{saved_as}.ans is out of date: the answer of {name} was used"));
            return Ok(());
        }
        let why = mismatch.message;
        Err(Error::on_input(
            format!("the reference {name} disagrees with the stored answer: {why}"),
            input,
        ))
    }

    /// What the sanitizers say of the reference on an input.
    pub fn reference_fault(&self, input: &[u8]) -> Option<String> {
        let reference = self.reference.as_ref()?;
        crate::program::diagnose(&reference.tool.program, &on_stdin(input), self.limits)
    }

    pub fn note(&self, note: &str) {
        let mut notes = lock(&self.notes);
        if !notes.iter().any(|known| known == note) {
            notes.push(note.to_owned());
        }
    }

    /// A right answer to show and save, if one can be had.
    pub fn expected(&self, input: &[u8]) -> Option<Vec<u8>> {
        if let Some(oracle) = &self.oracle {
            return oracle.expected(input);
        }
        let reference = self.reference.as_ref().filter(|_| self.interactor.is_none())?;
        let case = Case { text: input.to_vec(), ..Case::default() };
        Some(reference.answers(&[case], Effort::Shrink).ok()?.pop()??.to_vec())
    }

    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        let checkers =
            [&self.checker, &self.interactor].into_iter().flatten().map(|checker| &checker.tool);
        self.reference.iter().map(|reference| &reference.tool).chain(checkers)
    }

    pub fn all_notes(&self) -> Vec<String> {
        let silence = self.reference.as_ref().and_then(Reference::silence);
        self.tools().flat_map(Tool::notes).chain(silence).chain(lock(&self.notes).clone()).collect()
    }
}

pub(super) fn until_wrong(
    outcomes: impl Iterator<Item = Result<Outcome, Error>>,
) -> Result<Vec<Outcome>, Error> {
    let mut kept = Vec::with_capacity(outcomes.size_hint().0);
    for outcome in outcomes {
        kept.push(outcome?);
        if kept.last().is_some_and(Outcome::is_failure) {
            break;
        }
    }
    Ok(kept)
}
