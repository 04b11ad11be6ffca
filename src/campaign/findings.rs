//! Makes a finding of a failure: explained, and unless the job is only a check, shrunk and saved.

use std::path::{Path, PathBuf};

use super::batch::FailedCase;
use super::minimize::{Minimized, minimize};
use super::problem::{AnswerSaving, PreparedProblem, Target};
use super::settings::Settings;
use super::slow_recipe::SlowRecipe;
use crate::case::Case;
use crate::corpus::{self, Caveat, OriginRecord};
use crate::error::Error;
use crate::evaluation::{Failure, RunMode, Verdict};
use crate::files;
use crate::input::{self, Class};
use crate::results::Finding;
use crate::subject::SubjectKind;

/// An input with no number above this is too small to be past what a reference was written for.
const SMALL_NUMBER: u64 = 10;

/// A finding, with what went wrong on the way. The finding holds whatever did.
pub(super) struct ProcessedFailure {
    pub finding: Finding,
    pub shrink_error: Option<Error>,
    pub save_error: Option<Error>,
}

impl FailedCase {
    /// Saves the input as it is, since shrinking it may take long and be cut short. Returns the
    /// file, to be removed once the finding is saved.
    pub fn save_unshrunk(&self, problem: &PreparedProblem, settings: &Settings) -> Option<PathBuf> {
        if self.case.origin.file().is_some() {
            return None;
        }
        let record = self.origin_record(problem, settings);
        // If this cannot be written, then neither can the finding, and that is reported.
        corpus::save_unshrunk(problem.corpus.as_ref()?, self.case.text(), &record).ok()
    }

    /// Fails if the failure turns out to be the reference's.
    pub fn explain_only(&self, target: Target) -> Result<ProcessedFailure, Error> {
        let failure = explained(target, &self.case, self.failure.clone())?;
        let finding = Finding {
            drawing: drawing_of(target, &self.case),
            caveat: self.caveat(target),
            ..Finding::unshrunk(&self.case, failure)
        };
        Ok(ProcessedFailure { finding, shrink_error: None, save_error: None })
    }

    /// Fails, and saves nothing, if the failure turns out to be the reference's.
    pub fn shrink_and_save(
        &self,
        target: Target,
        settings: &Settings,
    ) -> Result<ProcessedFailure, Error> {
        let Minimized { case, failure, shrinking, error } =
            minimize(target, settings, self.clone());
        let failure = explained(target, &case, failure)?;
        self.check_reference_on_unshrunk(target, &case)?;
        let id = case.origin.case_id().or(self.case.origin.case_id());
        let recipe = SlowRecipe::of(target, &self.case).map(|recipe| match failure.verdict {
            Verdict::TimeLimit => recipe.note_with_growth(),
            _ => recipe.note(),
        });
        let mut finding = Finding {
            recipe,
            input: case.text().to_vec(),
            drawing: drawing_of(target, &case),
            shrinking,
            token: id.map(|id| target.problem.inputs.token(settings.seed, id)),
            position: self.position,
            caveat: self.caveat(target),
            ..Finding::unshrunk(&self.case, failure)
        };
        let save_error = self.save(target, &case, &mut finding, settings).err();
        Ok(ProcessedFailure { finding, shrink_error: error, save_error })
    }

    /// Shrinking can take a bug of the reference to an input on which the sanitizers miss it, as from
    /// `1 << 36` to `1 << 31`. So unless the `shrunk` input is small, the first one is checked too.
    fn check_reference_on_unshrunk(&self, target: Target, shrunk: &Case) -> Result<(), Error> {
        let is_small = shrunk.input.extent.largest_number() <= SMALL_NUMBER;
        let is_wrong_answer = self.failure.verdict == Verdict::WrongAnswer;
        if is_wrong_answer && !is_small && shrunk.text() != self.case.text() {
            target.subject.check_reference(&self.case, &self.failure)?;
        }
        Ok(())
    }

    /// The same failure from a simpler recipe, if this is a time limit on a recipe that has one.
    pub fn with_simpler_recipe(&self, target: Target, settings: &Settings) -> Option<FailedCase> {
        if self.failure.verdict != Verdict::TimeLimit || settings.shrink_time.is_zero() {
            return None;
        }
        let case = SlowRecipe::of(target, &self.case)?.simplified()?;
        // As in shrinking, it must take twice the limit, so that it fails on the user's next run too.
        let time_limit = target.subject.traits().time_limit.saturating_mul(2);
        let mode = RunMode::LimitsOnly { time_limit };
        let failure = target.subject.evaluate_one(&case, mode).ok()?.outcome.into_failure()?;
        failure.is_like(&self.failure).then(|| FailedCase { case: case.into(), ..self.clone() })
    }

    fn caveat(&self, target: Target) -> Option<Caveat> {
        corpus::caveat(self.case.origin.file()?, self.case.text(), target.problem.inputs.id())
    }

    /// What is shrunk from a stored input was made for whatever that was.
    fn origin_record(&self, problem: &PreparedProblem, settings: &Settings) -> OriginRecord {
        let inherited = self.case.origin.file().and_then(OriginRecord::load);
        let record = inherited.unwrap_or_else(|| OriginRecord::of(problem.inputs.id()));
        OriginRecord {
            campaign: settings.campaign.as_ref().map(ToString::to_string),
            shard: settings.shard.map(|shard| shard.index + 1),
            ..record
        }
    }

    /// Saves the finding on the shrunk `case`, unless that is among the stored inputs already.
    fn save(
        &self,
        target: Target,
        case: &Case,
        finding: &mut Finding,
        settings: &Settings,
    ) -> Result<(), Error> {
        let problem = target.problem;
        let is_stored =
            finding.original_file.as_ref().is_some_and(|file| problem.stored.contains(file));
        let lacks_answer = problem.answer_saving == AnswerSaving::Always && case.answer.is_none();
        if is_stored && !finding.was_shrunk() && !lacks_answer {
            return Ok(());
        }
        finding.file = None;
        let Some(folder) = &problem.corpus else { return Ok(()) };
        let mut record = self.origin_record(problem, settings);
        // A generator may keep guarantees that the spec does not state. Shrinking knows only the
        // spec, so of the two inputs, only the generator's own is sure to be legal.
        let is_from_generator =
            self.case.origin.case_id().is_some_and(|id| id.class == Class::Generator);
        if is_from_generator && case.origin.case_id().is_none() {
            let file = save_case(target, folder, &self.case, &self.failure, &record)?;
            record.shrunk_from = Some(files::name_of(&file));
            finding.generators_file = Some(file);
        }
        finding.file = Some(save_case(target, folder, case, &finding.failure, &record)?);
        Ok(())
    }
}

/// The failure of Rust code shows its input as a value instead.
fn drawing_of(target: Target, case: &Case) -> Option<String> {
    let is_program = target.subject.traits().kind != SubjectKind::RustCode;
    let format = target.problem.inputs.format.as_deref().filter(|_| is_program)?;
    input::draw(format, case.text())
}

fn explained(target: Target, case: &Case, mut failure: Failure) -> Result<Failure, Error> {
    if failure.expected.is_none() {
        failure.expected.clone_from(&case.answer);
    }
    target.subject.explain(case, &mut failure)?;
    Ok(failure)
}

fn save_case(
    target: Target,
    folder: &Path,
    case: &Case,
    failure: &Failure,
    record: &OriginRecord,
) -> Result<PathBuf, Error> {
    let known = failure.expected.clone();
    let answer = match target.problem.answer_saving {
        AnswerSaving::WhereKnown => known,
        AnswerSaving::Always => known.or_else(|| target.subject.expected_answer(case)),
        AnswerSaving::Never => None,
    };
    corpus::save(folder, case.text(), answer.as_deref(), record)
}
