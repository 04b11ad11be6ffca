//! Stresses the submissions that the data lets through, against an accepted one.

use std::path::Path;
use std::sync::Arc;

use super::Remarks;
use super::court::Court;
use super::data::Test;
use super::grading::Graded;
use super::submissions::Submission;
use crate::campaign::inputs::{Inputs, Validator};
use crate::campaign::subjects::Subject;
use crate::campaign::subjects::external::External;
use crate::campaign::subjects::jury::Jury;
use crate::campaign::subjects::reference::Reference;
use crate::campaign::tools::ValidatorProgram;
use crate::campaign::{Report, Trial};
use crate::input::Case;
use crate::program::{Limits, ProgramRole};
use crate::sync::parallel_map;
use crate::{Error, corpus};

/// An input is legal if every one of them says so.
struct Unanimous(Vec<ValidatorProgram>);

impl Validator for Unanimous {
    fn objections(&self, inputs: &[&[u8]]) -> Result<Vec<Option<String>>, Error> {
        let mut all = vec![None; inputs.len()];
        for validator in &self.0 {
            for (known, objection) in all.iter_mut().zip(validator.objections(inputs)?) {
                *known = known.take().or(objection);
            }
        }
        Ok(all)
    }
}

/// The package's model solution, or else its first accepted submission that passes the data.
pub(crate) fn reference(graded: &[Graded]) -> Option<&Submission> {
    let accepted = graded.iter().filter(|it| it.submission.claim.is_accepted() && it.passes_data());
    accepted.map(|it| &it.submission).min_by_key(|submission| !submission.is_model)
}

pub(crate) struct Stress {
    pub trials: Vec<Trial>,
    jury: Arc<Jury>,
}

/// What to stress, and against what.
pub(crate) struct Plan<'a> {
    pub reference: &'a Submission,
    pub subjects: Vec<&'a Submission>,
    pub limits: Limits,
    pub compare_up_to: Option<u64>,
}

impl Court<'_> {
    /// `inputs` get the package's validators.
    pub fn stress(
        &self,
        plan: &Plan,
        inputs: Inputs,
        remarks: &mut Remarks,
    ) -> Result<Stress, Error> {
        let model = self.model_test(remarks)?;
        let mut checkers = self.checkers(model);
        if checkers.len() > 1 {
            return Err(Error::new("stressing with several output validators is not supported"));
        }
        let build_reference = || plan.reference.build(self.toolchain, ProgramRole::Reference);
        let mut jury = Jury {
            reference: Some(Reference::new(build_reference()?, plan.limits, true)),
            limits: plan.limits,
            ..Jury::default()
        };
        match checkers.pop() {
            None => jury.comparison = model.comparison()?,
            interactor if self.package.config.is_interactive => jury.interactor = interactor,
            checker => jury.checker = checker,
        }
        if let Some((reference, largest)) = jury.reference.as_ref().zip(plan.compare_up_to) {
            reference.spare(largest);
        }
        let jury = Arc::new(jury);
        if jury.checker.is_some() || jury.interactor.is_some() {
            self.rehearse(&External { tool: build_reference()?, jury: jury.clone() })?;
        }
        let validator = Box::new(Unanimous(self.validators(model)));
        let inputs = Arc::new(Inputs { validator: Some(validator), ..inputs });
        let trials = parallel_map(self.jobs, &plan.subjects, |submission| {
            let tool = submission.build(self.toolchain, ProgramRole::Solution)?;
            tool.program.prepare();
            let subject = Box::new(External { tool, jury: jury.clone() });
            Ok(Trial { inputs: inputs.clone(), subject })
        });
        Ok(Stress { trials: trials.into_iter().collect::<Result<_, Error>>()?, jury })
    }

    /// The test whose flags new inputs get: the last, as groups usually grow.
    fn model_test(&self, remarks: &mut Remarks) -> Result<&Test, Error> {
        let tests = &self.package.data.tests;
        let last = tests.last().filter(|test| test.has_only_stdin());
        let last =
            last.ok_or_else(|| Error::new("stressing with `args` or .files is not supported"))?;
        if tests.iter().any(|test| test.settings != last.settings) {
            remarks
                .warnings
                .push(format!("the tests' flags differ; new inputs get those of {}", last.name));
        }
        Ok(last)
    }

    /// A new input has no `.ans` but the reference's output, or none if the problem is interactive.
    /// A validator that needs more would reject right answers.
    fn rehearse(&self, reference: &External) -> Result<(), Error> {
        let Some(test) = self.package.data.tests.first() else { return Ok(()) };
        let case = Case { text: test.input()?, ..Case::default() };
        let why = match reference.examine(&case).map(crate::Outcome::into_failure) {
            Ok(None) => return Ok(()),
            Ok(Some(failure)) => failure.message,
            Err(error) if error.interrupted => return Err(error),
            Err(error) => error.message,
        };
        Err(Error::new(format!(
            "cannot stress: without its .ans file, {} fails {}: {why}",
            reference.tool.name, test.name
        )))
    }
}

impl Stress {
    /// Gives each saved input an `.ans`, so that the pair can be copied into `data/`.
    pub fn complete_answers(&self, report: &Report, corpus: &Path) -> Result<(), Error> {
        for finding in report.findings() {
            let saved = finding.file.as_ref().filter(|file| file.starts_with(corpus));
            let Some(path) = saved.map(|file| file.with_extension("ans")).filter(|it| !it.exists())
            else {
                continue;
            };
            let answer = match self.jury.interactor {
                Some(_) => Some(Vec::new()),
                None => self.jury.expected(&finding.input),
            };
            answer.map(|answer| corpus::write_whole(&path, &answer)).transpose()?;
        }
        Ok(())
    }
}
