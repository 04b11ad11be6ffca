//! The programs that a test set is made with: the reference, and the solutions that it is to catch.

use std::time::Duration;

use super::error::TestSetError;
use crate::case::Case;
use crate::engine::{prepare, stress};
use crate::error::Error;
use crate::evaluation::{Evaluation, Failure, RunMode};
use crate::judge::Judge;
use crate::model::{ProblemModel, ProgramSource, Remarks, SolutionProgram};
use crate::program::{Limits, ProgramRole};
use crate::results::Grading;
use crate::subject::{self, Subject};
use crate::suite;
use crate::user_program::UserProgram;

/// The reference may take this many times the limit, so that one slow input does not end the search.
const REFERENCE_TIME_FACTOR: u32 = 5;

pub(super) struct SetPrograms<'a> {
    pub model: &'a ProblemModel,
    pub reference_source: ProgramSource,
    pub reference: UserProgram,
    pub limits: Limits,
}

/// A package says which of its own are wrong. A program that the user names is, unless it is expected
/// to get all the points.
pub(crate) fn is_to_be_caught(model: &ProblemModel, solution: &SolutionProgram) -> bool {
    let is_reference = model.reference.as_ref().is_some_and(|it| it.path == solution.source.path);
    let claims_wrong = solution.expectation.must_fail_some();
    solution.is_under_test && !is_reference && (claims_wrong || !solution.is_from_suite)
}

impl<'a> SetPrograms<'a> {
    pub fn build(model: &'a ProblemModel, jobs: usize) -> Result<Self, Error> {
        if model.oracle.is_some() && model.rules.checkers.is_empty() {
            return Err(TestSetError::BuiltinProblem.into());
        }
        let (reference_source, limits) = reference_and_limits(model, jobs)?;
        let generator = model.generator.as_ref();
        prepare::build_in_parallel(model, generator, Some(&reference_source), &[], jobs);
        let reference = model.builder.build(&reference_source, ProgramRole::Reference)?;
        Ok(Self { model, reference_source, reference, limits })
    }

    /// They are built as a judge would build them: a fault that shows only in another build is not caught.
    /// One that does not build is left out, and is reported when the set is checked.
    pub fn wrong_solutions(&self, jobs: usize) -> Vec<UserProgram> {
        let wrong = self.model.programs.iter().filter(|it| is_to_be_caught(self.model, it));
        let wanted: Vec<_> = wrong.map(|it| (&it.source, ProgramRole::Reference)).collect();
        self.model.builder.prepare_all(&wanted, jobs);
        wanted
            .into_iter()
            .filter_map(|(source, role)| self.model.builder.build(source, role).ok())
            .collect()
    }

    fn wider_limits(&self) -> Limits {
        Limits { time: self.limits.time * REFERENCE_TIME_FACTOR, ..self.limits }
    }

    pub fn judge_by_reference(&self, solution_count: usize) -> Result<Judge, Error> {
        prepare::judge(
            self.model,
            Some(&self.reference_source),
            self.wider_limits(),
            solution_count,
        )
    }

    /// It is judged too, which shows whether it is steady and whether the checker accepts it.
    pub fn reference_as_subject(&self) -> Result<Box<dyn Subject>, Error> {
        Ok(subject::of_program(
            self.reference.clone(),
            self.judge_by_reference(1)?,
            self.wider_limits(),
        ))
    }

    /// Runs the reference in a fresh process. The evaluation's output is the answer file.
    pub fn answer(&self, case: &Case) -> Result<Evaluation, Error> {
        let mode = RunMode::LimitsOnly { time_limit: self.wider_limits().time };
        let judge = self.judge_by_reference(1)?;
        let subject = subject::of_program(self.reference.clone(), judge.clone(), self.limits);
        let mut evaluation = subject.evaluate_one(case, mode)?;
        if let Some(failure) = evaluation.outcome.failure_mut() {
            return Err(self.reference_fails(failure, case.text()));
        }
        if let Judge::Dialogue(judge) = judge {
            evaluation.output = judge.expected(case)?;
        }
        Ok(evaluation)
    }

    pub fn reference_fails(&self, failure: &Failure, input: &[u8]) -> Error {
        let Failure { verdict, message, .. } = failure.clone();
        let reference = self.reference.name.clone();
        Error::on_input(TestSetError::ReferenceFails { reference, verdict, message }, input)
    }
}

/// A package's accepted submissions are run on its data, to find the fastest and any missing time limit.
fn reference_and_limits(
    model: &ProblemModel,
    jobs: usize,
) -> Result<(ProgramSource, Limits), Error> {
    let needs_grading =
        |suite: &&crate::model::Suite| suite.time_policy.derives_limit || model.reference.is_none();
    let Some(package) = model.suite.as_ref().filter(needs_grading) else {
        return Ok((model.reference.clone().ok_or(TestSetError::NoReference)?, model.limits));
    };
    let builder = &model.builder;
    suite::make_files(package, builder, jobs)?;
    let mut accepted: Vec<_> = model.programs.iter().collect();
    accepted.retain(|it| it.is_from_suite && it.expectation.must_pass_all());
    let grades = suite::grade(
        package,
        builder,
        &accepted,
        |_| false,
        model.limits,
        jobs,
        &mut Remarks::default(),
    );
    let passing = accepted
        .into_iter()
        .zip(&grades.results)
        .filter(|(_, result)| result.grading.as_ref().is_some_and(Grading::passes_every_test));
    let timed: Vec<(_, Duration)> =
        passing.map(|(solution, result)| (solution, result.elapsed())).collect();
    let reference = model.reference.as_ref().or(stress::best_reference(&timed));
    Ok((reference.ok_or(TestSetError::NoReference)?.clone(), grades.limits))
}
