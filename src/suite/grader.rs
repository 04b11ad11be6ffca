//! Runs solutions on tests, in parallel, and leaves out the tests that can no longer matter.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::relations::TestRelations;
use super::scorer;
use crate::error::Error;
use crate::evaluation::{Failure, RunMode};
use crate::judge::AnswerKey;
use crate::model::{Builder, SolutionProgram, Suite, Test};
use crate::program::{Limits, ProgramRole};
use crate::results::{
    Conclusion, Finding, Grade, Grading, SolutionResult, TestResult, TestRow, UnmetExpectation,
};
use crate::subject;
use crate::sync::{lock, parallel_map};
use crate::user_program::UserProgram;

pub(super) struct Grader<'a> {
    pub suite: &'a Suite,
    builder: &'a Builder,
    jobs: usize,
    relations: TestRelations,
    pub solutions: Vec<GradedSolution<'a>>,
}

/// A solution, with its runs so far.
pub(super) struct GradedSolution<'a> {
    pub model: &'a SolutionProgram,
    program: Result<UserProgram, Error>,
    /// For each test.
    runs: Mutex<Vec<MaybeRun>>,
    /// The earliest test that is known to settle its expectation, or to end in an error.
    last_needed: AtomicUsize,
    /// Whether the later tests are run all the same, for their rows.
    runs_every_test: bool,
}

type MaybeRun = Option<Result<TestRun, Error>>;

#[derive(Clone)]
pub(super) struct TestRun {
    pub result: TestResult,
    row: TestRow,
    /// Outputs can be large, so this is only kept if the grade is not permitted.
    failure: Option<Box<Failure>>,
}

impl<'a> Grader<'a> {
    pub fn new(
        suite: &'a Suite,
        builder: &'a Builder,
        solutions: &[&'a SolutionProgram],
        wants_rows: impl Fn(&SolutionProgram) -> bool + Sync,
        jobs: usize,
    ) -> Self {
        // They get what a contest judge gives them, and so no second build that looks for undefined
        // behaviour. A tool also gets its input only where the test puts it.
        let role = if suite.allows_any_files { ProgramRole::Reference } else { ProgramRole::Tool };
        let solutions = parallel_map(jobs, solutions, |&model| GradedSolution {
            model,
            program: builder.build(&model.source, role),
            runs: Mutex::new(vec![None; suite.tests.len()]),
            last_needed: AtomicUsize::new(usize::MAX),
            runs_every_test: wants_rows(model),
        });
        Self { suite, builder, jobs, relations: TestRelations::of(suite), solutions }
    }

    pub fn run_test(
        &self,
        solution: &GradedSolution,
        test: &Test,
        limits: Limits,
    ) -> Result<TestRun, Error> {
        let program = solution.program.clone()?;
        let place = format!("{} on {}", program.name, test.name);
        let case = test.load().map_err(|error| error.at(&place))?;
        let evaluate = || {
            let judge = test.rules.build_judge(self.builder, AnswerKey::StoredOnly)?;
            subject::of_program(program, judge, limits).evaluate_one(&case, RunMode::Careful)
        };
        let evaluation = evaluate().map_err(|error| error.at(place))?;
        let row = TestRow::new(test.name.clone(), case.text(), &evaluation);
        let judge_message = evaluation.outcome.judge_message.clone();
        let failure = evaluation.outcome.into_failure();
        let grade = Grade::of(failure.as_ref().map(|failure| failure.verdict));
        let time = if grade == Grade::Slow { Duration::ZERO } else { evaluation.cost.time };
        Ok(TestRun {
            result: TestResult { test: test.name.clone(), index: 0, grade, time, judge_message },
            row,
            failure: failure.map(Box::new),
        })
    }

    /// Calls `run` for each wanted pair of a solution and a test that has not run and still matters.
    pub fn run_remaining(
        &self,
        is_wanted: impl Fn(&GradedSolution, &Test) -> bool,
        run: impl Fn(&GradedSolution, &Test) -> Result<TestRun, Error> + Sync,
    ) {
        let mut pairs = Vec::new();
        for solution in self.solutions.iter().filter(|solution| solution.program.is_ok()) {
            for (at, test) in self.suite.tests.iter().enumerate() {
                if lock(&solution.runs)[at].is_none() && is_wanted(solution, test) {
                    pairs.push((solution, at));
                }
            }
        }
        parallel_map(self.jobs, &pairs, |&(solution, at)| {
            if !solution.runs_every_test && !self.counts(solution, at, &lock(&solution.runs)) {
                return;
            }
            let test = &self.suite.tests[at];
            let of_twin =
                self.relations.twin[at].and_then(|twin| lock(&solution.runs)[twin].clone());
            let is_after_last_needed = at > solution.last_needed.load(Ordering::Relaxed);
            let expectation = &solution.model.expectation;
            // The twin's evidence has been dropped if its grade was permitted there.
            let is_usable = |run: &TestRun| expectation.permits(&test.name, run.result.grade);
            let reused = of_twin.and_then(Result::ok).filter(is_usable);
            let mut test_run = reused.map_or_else(|| run(solution, test), Ok);
            let mut is_last_needed = true;
            if let Ok(run) = &mut test_run {
                run.result.index = at;
                run.result.test.clone_from(&test.name);
                run.row.name.clone_from(&test.name);
                is_last_needed = expectation.is_settled_by(&test.name, run.result.grade);
                if is_after_last_needed || expectation.permits(&test.name, run.result.grade) {
                    run.failure = None;
                }
            }
            if is_last_needed {
                solution.last_needed.fetch_min(at, Ordering::Relaxed);
            }
            lock(&solution.runs)[at] = Some(test_run);
        });
    }

    /// Whether the test `at` matters, given the results of the earlier ones in `runs`.
    fn counts(&self, solution: &GradedSolution, at: usize, runs: &[MaybeRun]) -> bool {
        if self.suite.scoring.is_none() {
            return at <= solution.last_needed.load(Ordering::Relaxed);
        }
        let ends_group = |earlier: usize| match &runs[earlier] {
            Some(Ok(run)) => scorer::ends_its_group(&run.row),
            Some(Err(_)) => true,
            None => false,
        };
        !self.relations.earlier_in_group(at).any(ends_group)
    }

    /// Runs that do not count are dropped, so the result is the same for any number of jobs.
    pub fn result_of(&self, solution: &GradedSolution) -> SolutionResult {
        let model = solution.model;
        let mut result = SolutionResult {
            name: model.source.name.clone(),
            path: Some(model.source.name.clone().into()),
            has_judge: true,
            ..SolutionResult::default()
        };
        let mut grading = Grading {
            label: model.label.clone(),
            expected: model.expectation.to_string(),
            tests: Vec::new(),
            has_every_test: solution.runs_every_test,
            is_complete: true,
            unmet: None,
        };
        if let Err(error) = self.fill_in(solution, &mut grading, &mut result) {
            grading.is_complete = false;
            result.conclusion = Conclusion::Errored(error);
        }
        SolutionResult { grading: Some(grading), ..result }
    }

    fn fill_in(
        &self,
        solution: &GradedSolution,
        grading: &mut Grading,
        result: &mut SolutionResult,
    ) -> Result<(), Error> {
        let runs = std::mem::take(&mut *lock(&solution.runs));
        let mut first_failure = None;
        let mut first_error = None;
        for (at, run) in runs.iter().enumerate() {
            let counts = self.counts(solution, at, &runs);
            match run {
                Some(_) if !counts && !solution.runs_every_test => {}
                Some(Ok(run)) => result.tests.push(run.row.clone()),
                Some(Err(error)) if !error.is_interruption() => {
                    result.tests.push(TestRow::of_error(self.suite.tests[at].name.clone()));
                }
                _ => {}
            }
            match run.as_ref().filter(|_| counts) {
                Some(Ok(run)) => {
                    grading.tests.push(run.result.clone());
                    first_failure = first_failure.or(run.failure.as_deref());
                }
                Some(Err(error)) => first_error = first_error.or(Some(error)),
                None => {}
            }
        }
        let forfeit = self.reason_to_forfeit(solution)?;
        first_error.cloned().map_or(Ok(()), Err)?;
        if let Some(scoring) = &self.suite.scoring {
            result.score = Some(scorer::score(scoring, &result.tests, self.builder)?);
        }
        grading.unmet = match forfeit {
            Some(reason) => Some(UnmetExpectation { test: None, reason }),
            None => solution.model.expectation.unmet_by(&grading.tests, result.score.as_ref()),
        };
        let failing = grading.unmet.as_ref().and_then(|unmet| unmet.test);
        if let (Some(at), Some(failure)) = (failing, first_failure) {
            let case = self.suite.tests[grading.tests[at].index].load()?;
            result.conclusion =
                Conclusion::Failed(Box::new(Finding::unshrunk(&case, failure.clone())));
        }
        Ok(())
    }

    /// Why a contestant's solution was not run. Any other solution that was not built is an error.
    fn reason_to_forfeit(&self, solution: &GradedSolution) -> Result<Option<String>, Error> {
        let Err(error) = &solution.program else { return Ok(None) };
        if !self.suite.is_contest {
            Err(error.clone())
        } else if error.is_compile_error() {
            let message = error.to_string();
            let first_error =
                message.lines().skip(1).find(|line| line.to_lowercase().contains("error"));
            Ok(Some(match first_error {
                Some(line) => format!("it does not compile: {}", line.trim()),
                None => "it does not compile".to_owned(),
            }))
        } else if !solution.model.source.path.exists() {
            Ok(Some("there is no source file".to_owned()))
        } else {
            Err(error.clone())
        }
    }
}
