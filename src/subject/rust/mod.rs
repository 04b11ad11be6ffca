//! Rust code under test. It runs on a thread of its own, which is abandoned if it hangs, or in a
//! child process.

mod checked_format;
pub(crate) mod child;
mod crash_note;
mod operations;
pub(crate) mod panics;
mod problem;
mod thread_state;
mod worker;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Subject, SubjectKind, Traits};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::{Evaluation, Exhibit, ExhibitKind, Failure, Outcome, RunMode, Verdict};
use crate::judge::{ReferenceLimits, is_trivial};
use crate::sync::{Pool, lock};
use crate::warning::Warning;
use child::{CampaignAddress, ChildWorker};
use worker::{BatchEnd, RustError, WorkOrder, Worker};

pub(crate) use checked_format::CheckedFormat;
pub(crate) use crash_note::CrashNote;
pub use operations::operations;
pub(crate) use problem::{AnyProblem, ReadInput, WithDebug, from_closures};
pub use problem::{Problem, differential, property};

/// Enough for a deep recursion. Only the pages that are touched cost anything.
pub(crate) const DEFAULT_STACK_BYTES: usize = 512 << 20;

/// Where the code runs.
pub(crate) enum RunPlace {
    Thread { stack_bytes: usize, crash_note: Option<Arc<CrashNote>> },
    ChildProcess(CampaignAddress),
}

impl Default for RunPlace {
    fn default() -> Self {
        Self::Thread { stack_bytes: DEFAULT_STACK_BYTES, crash_note: None }
    }
}

enum AnyWorker {
    Thread(Worker),
    ChildProcess(ChildWorker),
}

pub(crate) struct RustCode {
    problem: Arc<dyn AnyProblem>,
    time_limit: Duration,
    place: RunPlace,
    idle_workers: Pool<AnyWorker>,
    judge_limits: Mutex<ReferenceLimits>,
    /// The shortest input on which the judge was stopped.
    shortest_unjudged: Mutex<Option<Vec<u8>>>,
}

impl RustCode {
    pub fn new(problem: Arc<dyn AnyProblem>, time_limit: Duration, place: RunPlace) -> Self {
        Self {
            problem,
            time_limit,
            place,
            idle_workers: Pool::default(),
            judge_limits: Mutex::default(),
            shortest_unjudged: Mutex::default(),
        }
    }

    fn work_order(&self, cases: &[Case], mode: RunMode) -> WorkOrder {
        let is_search = matches!(mode, RunMode::Search { .. });
        let mut limits = lock(&self.judge_limits);
        let mut order = WorkOrder::with_room_for(cases);
        for case in cases {
            let should_judge = mode.judges_answers()
                && (!is_search || limits.should_try(&case.input, self.time_limit));
            order.push(case.text(), should_judge);
        }
        order
    }

    fn start_worker(&self) -> Result<AnyWorker, Error> {
        match &self.place {
            RunPlace::Thread { stack_bytes, crash_note } => {
                Worker::start(self.problem.clone(), *stack_bytes, crash_note.clone())
                    .map(AnyWorker::Thread)
            }
            RunPlace::ChildProcess(address) => {
                ChildWorker::start(address).map(AnyWorker::ChildProcess)
            }
        }
    }

    /// The evaluations of the cases that ended, and why the next one did not.
    fn run(&self, cases: &[Case], mode: RunMode) -> Result<(Vec<Evaluation>, BatchEnd), Error> {
        let mut worker = match self.idle_workers.take() {
            Some(worker) => worker,
            None => self.start_worker()?,
        };
        let limit = mode.time_limit(self.time_limit);
        let order = self.work_order(cases, mode);
        let (evaluations, end) = match &mut worker {
            AnyWorker::Thread(worker) => worker.run(order, limit),
            AnyWorker::ChildProcess(worker) => worker.run(&order, limit),
        };
        if matches!(end, BatchEnd::Finished) {
            self.idle_workers.put(worker);
        } else if let AnyWorker::Thread(worker) = worker {
            worker.abandon();
        }
        let mut limits = lock(&self.judge_limits);
        for (case, evaluation) in cases.iter().zip(&evaluations) {
            if !evaluation.outcome.is_undecided() {
                limits.record_answered(case.input.extent);
            }
        }
        Ok((evaluations, end))
    }

    /// The evaluation of a case on which the solver was stopped. If that is to be a finding, it
    /// must happen a second time, as a busy machine can slow one run down.
    fn after_solver_hang(&self, case: &Case, mode: RunMode) -> Result<Evaluation, Error> {
        if matches!(mode, RunMode::Search { .. } | RunMode::Careful) {
            match self.run(std::slice::from_ref(case), mode)? {
                (_, BatchEnd::SolverHung) => {}
                (_, BatchEnd::JudgeHung) => return self.after_judge_hang(case),
                (_, BatchEnd::Failed(error)) => return Err(error),
                (mut evaluations, _) => {
                    if let Some(evaluation) = evaluations.pop() {
                        return Ok(evaluation);
                    }
                }
            }
        }
        let limit = mode.time_limit(self.time_limit);
        let failure =
            Failure::new(Verdict::TimeLimit, format!("was still running after {limit:?}"));
        Ok(Evaluation::of_call(failure.into(), limit))
    }

    fn after_judge_hang(&self, case: &Case) -> Result<Evaluation, Error> {
        if is_trivial(&case.input) {
            return Err(Error::on_input(RustError::JudgeHangs(self.time_limit), case.text()));
        }
        lock(&self.judge_limits).record_exceeded(&case.input, self.time_limit, self.time_limit);
        let mut shortest = lock(&self.shortest_unjudged);
        if shortest.as_ref().is_none_or(|known| case.text().len() < known.len()) {
            *shortest = Some(case.text().to_vec());
        }
        Ok(Evaluation::of_call(Outcome::undecided(), Duration::ZERO))
    }
}

impl Subject for RustCode {
    fn traits(&self) -> Traits {
        Traits {
            kind: SubjectKind::RustCode,
            time_limit: self.time_limit,
            memory_limit: None,
            judges_new_inputs: true,
            is_cheap_to_run: true,
        }
    }

    fn evaluate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Evaluation>, Error> {
        let (mut evaluations, end) = self.run(cases, mode)?;
        let last = match end {
            BatchEnd::Finished | BatchEnd::WorkerEnded => return Ok(evaluations),
            BatchEnd::SolverHung => self.after_solver_hang(&cases[evaluations.len()], mode)?,
            BatchEnd::JudgeHung => self.after_judge_hang(&cases[evaluations.len()])?,
            BatchEnd::Failed(error) => return Err(error),
        };
        evaluations.push(last);
        Ok(evaluations)
    }

    fn explain(&self, case: &Case, failure: &mut Failure) -> Result<(), Error> {
        show_value(&*self.problem, case.text(), failure);
        Ok(())
    }

    fn warnings(&self) -> Vec<Warning> {
        if let Some(input) = lock(&self.judge_limits).shortest_hang() {
            let reference = "the reference".to_owned();
            return vec![Warning::ReferenceHangs { reference, input: input.to_vec() }];
        }
        let input = lock(&self.shortest_unjudged).clone();
        Vec::from_iter(input.map(|input| Warning::JudgeTimedOut { limit: self.time_limit, input }))
    }
}

/// Adds the `Debug` form of the input to a failure, if the problem has one.
pub(crate) fn show_value(problem: &dyn AnyProblem, input: &[u8], failure: &mut Failure) {
    // A `Debug` that panics must not cost the finding.
    if let Ok(Some(value)) = panics::catch(|| problem.describe_input(input)) {
        failure.exhibits.insert(0, Exhibit { kind: ExhibitKind::Value, text: value.into() });
    }
}
