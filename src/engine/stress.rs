//! Prepares a problem that has a suite. Its solutions are graded on the tests first, and the
//! campaign then *stresses* those that the tests let through, against an accepted one.

use std::time::Duration;

use super::error::EngineError;
use super::prepare;
use crate::campaign::{Action, PreparedProblem, PreparedSolution};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::RunMode;
use crate::judge::Judge;
use crate::model::{ProblemModel, ProgramSource, Remarks, SolutionProgram, Suite};
use crate::program::{Limits, ProgramRole};
use crate::results::{Conclusion, Grading, ProblemResult, SolutionResult, SuiteResult};
use crate::warning::Warning;
use crate::{interrupt, subject, suite};

// Two total times count as equal within these. They are tuned by hand and not critical.
const SAME_SPEED: f64 = 1.5;
const TIMING_NOISE: Duration = Duration::from_millis(30);

pub(super) struct GradedProblem {
    pub problem: PreparedProblem,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
}

/// The work so far. An error ends it, but what it has found is still reported.
struct Preparation<'a> {
    model: &'a ProblemModel,
    suite: &'a Suite,
    action: &'a Action,
    jobs: usize,
    problem: PreparedProblem,
    remarks: Remarks,
    limits: Option<Limits>,
    reference: Option<&'a ProgramSource>,
}

pub(super) fn grade_and_prepare(
    model: &ProblemModel,
    suite: &Suite,
    action: &Action,
    jobs: usize,
) -> GradedProblem {
    let mut preparation = Preparation {
        model,
        suite,
        action,
        jobs,
        problem: prepare::without_solutions(model),
        remarks: suite.remarks.clone(),
        limits: None,
        reference: None,
    };
    let mut errors = preparation.run().err().unwrap_or_default();
    let Preparation { mut problem, remarks, limits, reference, .. } = preparation;
    errors.extend(
        remarks.unsupported.iter().map(|part| EngineError::Unsupported(part.clone()).into()),
    );
    let skipped = remarks.skipped.iter().cloned().map(Warning::Skipped);
    let warnings = skipped.chain(remarks.warnings).collect();
    problem.suite = Some(SuiteResult {
        version: suite.version.clone(),
        test_count: suite.tests.len(),
        is_contest: suite.is_contest,
        time_limit: limits.map(|limits| limits.time),
        memory_limit: limits.map(|limits| limits.memory),
        reference: reference.map(|source| source.name.clone()),
        skipped: remarks.skipped,
        unsupported: remarks.unsupported,
        written: None,
    });
    GradedProblem { problem, errors, warnings }
}

fn passes_every_test(result: &SolutionResult) -> bool {
    result.grading.as_ref().is_some_and(Grading::passes_every_test)
}

/// The model solution, or else the fastest. Each comes with its time on all the tests. Of those that are
/// about as fast, the first is taken, so that the choice is the same from run to run.
pub(super) fn best_reference<'a>(
    accepted: &[(&'a SolutionProgram, Duration)],
) -> Option<&'a ProgramSource> {
    let least = accepted.iter().map(|&(_, time)| time).min()?;
    let fastest =
        || accepted.iter().find(|(_, time)| *time <= least.mul_f64(SAME_SPEED) + TIMING_NOISE);
    let (best, _) = accepted.iter().find(|(solution, _)| solution.is_model).or_else(fastest)?;
    Some(&best.source)
}

impl<'a> Preparation<'a> {
    fn run(&mut self) -> Result<(), Vec<Error>> {
        if self.suite.has_other_tests && !self.will_stress() {
            self.remarks.warnings.push(Warning::TestFoldersOnlyInStress);
        }
        let builder = &self.model.builder;
        suite::build_tools(self.suite, builder, self.jobs)
            .and_then(|()| suite::make_files(self.suite, builder, self.jobs))
            .map_err(|error| vec![error])?;
        let faults = suite::validate(self.suite, builder, self.jobs, &mut self.remarks);
        if !faults.is_empty() {
            return Err(faults);
        }
        self.grade_and_choose().map_err(|error| vec![error])
    }

    fn will_stress(&self) -> bool {
        !matches!(self.action, Action::Check)
    }

    fn should_grade(&self, solution: &SolutionProgram) -> bool {
        let expectation = &solution.expectation;
        let sets_limit = self.suite.time_policy.derives_limit
            && self.suite.tests.iter().any(|test| expectation.bounds_time_limit(&test.name));
        let may_be_reference =
            self.will_stress() && self.model.reference.is_none() && expectation.must_pass_all();
        solution.is_under_test || sets_limit || may_be_reference
    }

    /// Grades the solutions, and chooses the reference and the solutions to stress.
    fn grade_and_choose(&mut self) -> Result<(), Error> {
        let model = self.model;
        if self.suite.scoring.is_none()
            && model.programs.iter().any(|it| it.expectation.names_points())
        {
            return Err(EngineError::NothingToScore(model.name.clone()).into());
        }
        let solutions: Vec<_> = model.programs.iter().filter(|it| self.should_grade(it)).collect();
        let is_check = !self.will_stress();
        let grades = suite::grade(
            self.suite,
            &model.builder,
            &solutions,
            |solution| is_check && !solution.is_from_suite,
            model.limits,
            self.jobs,
            &mut self.remarks,
        );
        self.limits = Some(grades.limits);

        let mut possible_references = Vec::new();
        let mut to_stress = Vec::new();
        for (solution, result) in solutions.into_iter().zip(grades.results) {
            let expectation = &solution.expectation;
            let passes = passes_every_test(&result);
            if passes && expectation.must_pass_all() && solution.is_from_suite {
                possible_references.push((solution, result.elapsed()));
            }
            if !solution.is_under_test {
                if result.error().is_some() {
                    self.remarks.add_skipped(solution.label.as_ref(), "it could not be judged");
                }
                continue;
            }
            if passes && (expectation.must_pass_all() || expectation.must_fail_some()) {
                to_stress.push((self.problem.solutions.len(), &solution.source));
            }
            self.problem.solutions.push(PreparedSolution { result, subject: None });
        }
        if !self.suite.has_accepted_solution {
            return Err(EngineError::NoAcceptedSolution.into());
        }
        if !self.will_stress() || to_stress.is_empty() || interrupt::is_requested() {
            return Ok(());
        }
        let own_reference = best_reference(&possible_references);
        let reference =
            model.reference.as_ref().or(own_reference).ok_or(EngineError::NoReference)?;
        self.prepare_stress(reference, &to_stress, grades.limits)
    }

    /// `to_stress` has each solution's index in the prepared problem.
    fn prepare_stress(
        &mut self,
        reference: &'a ProgramSource,
        to_stress: &[(usize, &ProgramSource)],
        limits: Limits,
    ) -> Result<(), Error> {
        let model = self.model;
        self.check_rules_for_new_inputs()?;
        let generator = prepare::generator_for(model, self.action);
        let sources: Vec<_> = to_stress.iter().map(|&(_, source)| source).collect();
        prepare::build_in_parallel(model, generator, Some(reference), &sources, self.jobs);
        let judge = prepare::judge(model, Some(reference), limits, sources.len())?;
        if model.rules.judging_programs().next().is_some() {
            self.check_judge_without_stored_answer(reference, &judge, limits)?;
        }
        self.problem.inputs = prepare::inputs(model, generator)?;
        let build = |source| model.builder.build(source, ProgramRole::Solution);
        let programs = sources.into_iter().map(build).collect::<Result<Vec<_>, _>>()?;
        for (&(at, _), program) in to_stress.iter().zip(programs) {
            self.problem.solutions[at].subject =
                Some(subject::of_program(program, judge.clone(), limits));
        }
        self.reference = Some(reference);
        Ok(())
    }

    /// New inputs are judged by the rules of the last test, since later groups usually allow more.
    fn check_rules_for_new_inputs(&mut self) -> Result<(), Error> {
        let tests = &self.suite.tests;
        let Some(last) = tests.last().filter(|test| test.has_only_stdin()) else {
            return Err(EngineError::CannotStressWithAttachments.into());
        };
        if tests.iter().any(|test| test.rules != last.rules || !test.arguments.is_empty()) {
            self.remarks.warnings.push(Warning::TestFlagsDiffer { chosen: last.name.clone() });
        }
        Ok(())
    }

    /// A new input's answer file is only the reference's output, or empty if the problem is
    /// interactive. A checker that needs more in it would reject right answers, so the reference is
    /// tried that way on the first test.
    fn check_judge_without_stored_answer(
        &self,
        reference: &ProgramSource,
        judge: &Judge,
        limits: Limits,
    ) -> Result<(), Error> {
        let test = &self.suite.tests[0];
        let case = Case { answer: None, attachments: None, ..test.load()? };
        let program = self.model.builder.build(reference, ProgramRole::Reference)?;
        let subject = subject::of_program(program, judge.clone(), limits);
        let reason = match subject.evaluate_one(&case, RunMode::Careful) {
            Ok(evaluation) => match evaluation.outcome.into_failure() {
                Some(failure) => failure.message,
                None => return Ok(()),
            },
            Err(error) if error.is_interruption() => return Err(error),
            Err(error) => error.message(),
        };
        let reference = reference.name.clone();
        Err(EngineError::JudgeNeedsStoredAnswer { reference, test: test.name.clone(), reason }
            .into())
    }
}

/// The reference of a stress test is a solution like the others, and may be the one at fault. So
/// each wrong answer says whose answer was expected. If the reference itself has failed, that also
/// explains the errors that it caused in the others, which become warnings.
pub(super) fn put_blame_on_reference_where_due(problem: &mut ProblemResult) -> Vec<Warning> {
    let Some(reference) = problem.suite.as_ref().and_then(|suite| suite.reference.clone()) else {
        return Vec::new();
    };
    let has_failed =
        |result: &SolutionResult| result.name == reference && result.finding().is_some();
    let reference_has_failed =
        problem.solutions.iter().filter(|it| passes_every_test(it)).any(has_failed);
    let mut warnings = Vec::new();
    for result in problem.solutions.iter_mut().filter(|result| passes_every_test(result)) {
        match &mut result.conclusion {
            Conclusion::Errored(error) if reference_has_failed => {
                let cause = error.clone();
                warnings.push(Warning::StressEndedEarly { solution: result.name.clone(), cause });
                result.conclusion = Conclusion::default();
            }
            Conclusion::Failed(finding) => {
                let failure = &mut finding.failure;
                if failure.expected.is_some() && failure.actual.is_some() {
                    failure.message += &format!("\nthe expected answer is that of {reference}");
                }
            }
            _ => {}
        }
    }
    warnings
}
