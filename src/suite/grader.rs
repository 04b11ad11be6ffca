//! Runs solutions on tests, in parallel, and leaves out the tests that can no longer matter.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::error::Error;
use crate::evaluation::{Failure, RunMode};
use crate::judge::AnswerKey;
use crate::model::{Builder, SolutionProgram, Suite, Test};
use crate::program::{Limits, ProgramRole};
use crate::results::{Conclusion, Finding, Grade, Grading, SolutionResult, TestResult, TestRow};
use crate::subject;
use crate::sync::{lock, parallel_map};
use crate::user_program::UserProgram;

pub(super) struct Grader<'a> {
    pub suite: &'a Suite,
    builder: &'a Builder,
    jobs: usize,
    pub solutions: Vec<GradedSolution<'a>>,
}

/// A solution, with its runs so far.
pub(super) struct GradedSolution<'a> {
    pub model: &'a SolutionProgram,
    program: Result<UserProgram, Error>,
    /// For each test.
    runs: Mutex<Vec<Option<Result<TestRun, Error>>>>,
    /// The earliest test that is known to settle its expectation, or to end in an error.
    last_needed: AtomicUsize,
    /// Whether the later tests are run all the same, for their rows.
    runs_every_test: bool,
}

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
        // They are built as tools are, so that they get what a contest judge gives them: the input
        // on stdin alone, and no second build that looks for undefined behaviour.
        let solutions = parallel_map(jobs, solutions, |&model| GradedSolution {
            model,
            program: builder.build(&model.source, ProgramRole::Tool),
            runs: Mutex::new(vec![None; suite.tests.len()]),
            last_needed: AtomicUsize::new(usize::MAX),
            runs_every_test: wants_rows(model),
        });
        Self { suite, builder, jobs, solutions }
    }

    pub fn run_test(
        &self,
        solution: &GradedSolution,
        test: &Test,
        limits: Limits,
    ) -> Result<TestRun, Error> {
        let program = solution.program.clone()?;
        let place = format!("{} on {}", program.name, test.name);
        let evaluate = || {
            let judge = test.rules.build_judge(self.builder, AnswerKey::StoredOnly)?;
            subject::of_program(program, judge, limits)
                .evaluate_one(&test.load()?, RunMode::Careful)
        };
        let evaluation = evaluate().map_err(|error| error.at(place))?;
        let row = TestRow::new(test.name.clone(), &evaluation);
        let judge_message = evaluation.outcome.judge_message.clone();
        let failure = evaluation.outcome.into_failure();
        let grade = Grade::of(failure.as_ref().map(|failure| failure.verdict));
        let time = if grade == Grade::Slow { Duration::ZERO } else { evaluation.cost.time };
        let is_permitted = solution.model.expectation.permits(&test.name, grade);
        Ok(TestRun {
            result: TestResult { test: test.name.clone(), grade, time, judge_message },
            row,
            failure: if is_permitted { None } else { failure.map(Box::new) },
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
            let is_needed = at <= solution.last_needed.load(Ordering::Relaxed);
            if !is_needed && !solution.runs_every_test {
                return;
            }
            let test = &self.suite.tests[at];
            let mut test_run = run(solution, test);
            if let (Ok(run), false) = (&mut test_run, is_needed) {
                run.failure = None;
            }
            let is_last_needed = match &test_run {
                Ok(run) => solution.model.expectation.is_settled_by(&test.name, run.result.grade),
                Err(_) => true,
            };
            if is_last_needed {
                solution.last_needed.fetch_min(at, Ordering::Relaxed);
            }
            lock(&solution.runs)[at] = Some(test_run);
        });
    }

    /// Runs after the last needed one are dropped, so the result is the same for any number of jobs.
    pub fn result_of(&self, solution: &GradedSolution) -> SolutionResult {
        let model = solution.model;
        let needed = solution.last_needed.load(Ordering::Relaxed).saturating_add(1);
        let mut tests = Vec::new();
        let mut first_failure = None;
        let mut error = solution.program.as_ref().err().cloned();
        let runs = std::mem::take(&mut *lock(&solution.runs));
        let rows = self.rows_of(&runs, if solution.runs_every_test { runs.len() } else { needed });
        for test_run in runs.into_iter().take(needed).flatten() {
            match test_run {
                Ok(run) => {
                    tests.push(run.result);
                    first_failure = first_failure.or(run.failure);
                }
                Err(run_error) => error = Some(run_error),
            }
        }
        let unmet = if error.is_none() { model.expectation.unmet_by(&tests) } else { None };
        let failing_test = unmet.as_ref().and_then(|unmet| unmet.test);
        let conclusion = match (error, failing_test, first_failure) {
            (Some(error), ..) => Conclusion::Errored(error),
            (None, Some(at), Some(failure)) => match self.suite.tests[at].load() {
                Ok(case) => Conclusion::Failed(Box::new(Finding::unshrunk(&case, *failure))),
                Err(error) => Conclusion::Errored(error),
            },
            _ => Conclusion::default(),
        };
        let grading = Grading {
            label: model.label.clone(),
            expected: model.expectation.to_string(),
            tests,
            has_every_test: solution.runs_every_test,
            is_complete: !matches!(conclusion, Conclusion::Errored(_)),
            unmet,
        };
        SolutionResult {
            name: model.source.name.clone(),
            path: Some(model.source.name.clone().into()),
            has_judge: true,
            grading: Some(grading),
            tests: rows,
            conclusion,
            ..SolutionResult::default()
        }
    }

    fn rows_of(&self, runs: &[Option<Result<TestRun, Error>>], count: usize) -> Vec<TestRow> {
        let row = |(test, run): (&Test, &Option<Result<TestRun, Error>>)| match run.as_ref()? {
            Ok(run) => Some(run.row.clone()),
            Err(error) if error.is_interruption() => None,
            Err(_) => Some(TestRow::of_error(test.name.clone())),
        };
        self.suite.tests.iter().zip(runs).take(count).filter_map(row).collect()
    }
}
