//! Makes a finding of a failure: explained, and unless the job is only a check, shrunk and saved.

use std::path::PathBuf;

use super::batch::FailedCase;
use super::minimize::{Minimized, minimize};
use super::problem::{PreparedProblem, Target};
use super::settings::Settings;
use crate::case::Case;
use crate::corpus;
use crate::error::Error;
use crate::evaluation::Failure;
use crate::results::Finding;

/// A finding, with what went wrong on the way. The finding holds whatever did.
pub(super) struct ProcessedFailure {
    pub finding: Finding,
    pub shrink_error: Option<Error>,
    pub save_error: Option<Error>,
}

impl FailedCase {
    /// Saves the input as it is, since shrinking it may take long and be cut short. Returns the
    /// file, to be removed once the finding is saved.
    pub fn save_unshrunk(&self, problem: &PreparedProblem) -> Option<PathBuf> {
        if self.case.origin.file().is_some() {
            return None;
        }
        // If this cannot be written, then neither can the finding, and that is reported.
        corpus::save_unshrunk(problem.corpus.as_ref()?, self.case.text()).ok()
    }

    pub fn explain_only(&self, target: Target) -> ProcessedFailure {
        let failure = explained(target, &self.case, self.failure.clone());
        let finding = Finding::unshrunk(&self.case, failure);
        ProcessedFailure { finding, shrink_error: None, save_error: None }
    }

    pub fn shrink_and_save(&self, target: Target, settings: &Settings) -> ProcessedFailure {
        let Minimized { case, failure, shrinking, error } =
            minimize(target, settings, self.clone());
        let id = case.origin.case_id().or(self.case.origin.case_id());
        let mut finding = Finding {
            input: case.text().to_vec(),
            shrinking,
            token: id.map(|id| target.problem.inputs.token(settings.seed, id)),
            position: self.position,
            ..Finding::unshrunk(&self.case, explained(target, &case, failure))
        };
        let save_error = save(target, &case, &mut finding).err();
        ProcessedFailure { finding, shrink_error: error, save_error }
    }
}

fn explained(target: Target, case: &Case, mut failure: Failure) -> Failure {
    if failure.expected.is_none() {
        failure.expected.clone_from(&case.answer);
    }
    target.subject.explain(case, &mut failure);
    failure
}

/// Saves the finding on `case` in the corpus, unless it is among the stored inputs already.
fn save(target: Target, case: &Case, finding: &mut Finding) -> Result<(), Error> {
    let problem = target.problem;
    let is_stored =
        finding.original_file.as_ref().is_some_and(|file| problem.stored.contains(file));
    let lacks_answer = problem.always_saves_answers && case.answer.is_none();
    if is_stored && !finding.was_shrunk() && !lacks_answer {
        return Ok(());
    }
    finding.file = None;
    let Some(folder) = &problem.corpus else { return Ok(()) };
    let failure = &finding.failure;
    let mut answer = if failure.expected_is_debug_text { None } else { failure.expected.clone() };
    if answer.is_none() && problem.always_saves_answers {
        answer = target.subject.expected_answer(case);
    }
    finding.file = Some(corpus::save(folder, &finding.input, answer.as_deref())?);
    Ok(())
}
