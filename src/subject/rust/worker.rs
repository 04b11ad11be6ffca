//! A thread that runs Rust code on batches of inputs, while its caller watches for a hang.
//!
//! Starting a timer for each case would cost more than a small case does. So the thread only
//! counts its *steps*, two for each case: solving, then judging. The caller looks at that count
//! now and then, and times a step once it has seen it twice.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::crash_note::{CrashNote, CrashWatch};
use super::panics::{self, Panic};
use super::problem::AnyProblem;
use super::thread_state::{self, ThreadStatus};
use crate::case::Case;
use crate::error::{Cause, Error, Interrupted};
use crate::evaluation::{Evaluation, Failure};
use crate::hang::{Activity, HangDetector};
use crate::input::Invalid;
use crate::interrupt;
use crate::sync::lock;

const LOOK_EVERY: Duration = Duration::from_millis(20);
const STEPS_PER_CASE: usize = 2;

#[derive(Debug, thiserror::Error)]
pub(super) enum RustError {
    #[error("cannot start a thread: {0}")]
    CannotStartThread(io::Error),
    #[error("the solver's thread died")]
    ThreadDied,
    #[error("the format does not read what it wrote: {0}")]
    FormatRejectsOwnInput(Invalid),
    #[error("the reference {0}")]
    JudgePanicked(Panic),
    #[error("the reference was still running after {0:?}")]
    JudgeHangs(Duration),
}

impl Cause for RustError {}

/// The inputs of a batch. They are copied, since an abandoned thread outlives its caller.
#[derive(Default)]
pub(super) struct WorkOrder {
    /// All the inputs, end to end.
    text: Vec<u8>,
    items: Vec<WorkItem>,
}

struct WorkItem {
    end: usize,
    should_judge: bool,
}

impl WorkOrder {
    pub fn with_room_for(cases: &[Case]) -> Self {
        let bytes = cases.iter().map(|case| case.text().len()).sum();
        Self { text: Vec::with_capacity(bytes), items: Vec::with_capacity(cases.len()) }
    }

    #[inline]
    pub fn push(&mut self, input: &[u8], should_judge: bool) {
        self.text.extend_from_slice(input);
        self.items.push(WorkItem { end: self.text.len(), should_judge });
    }

    /// Each input, with whether to judge its answer.
    pub fn items(&self) -> impl Iterator<Item = (&[u8], bool)> {
        let mut start = 0;
        self.items.iter().map(move |item| {
            let input = &self.text[start..item.end];
            start = item.end;
            (input, item.should_judge)
        })
    }
}

/// How a batch ended. All but the first two are about the case after the last evaluation.
pub(super) enum BatchEnd {
    /// Every case was evaluated, or one failed.
    Finished,
    /// The last evaluation is whole, but the worker can do no more: its case ended just as a step
    /// passed the limit, or it ended the process.
    WorkerEnded,
    SolverHung,
    JudgeHung,
    Failed(Error),
}

#[derive(Default)]
// The step is written twice a case, so it is kept off other threads' cache lines.
#[repr(align(128))]
struct WorkerState {
    /// The step of this batch that is under way, from 0.
    step: AtomicUsize,
    evaluations: Mutex<Vec<Evaluation>>,
    is_abandoned: AtomicBool,
    status: OnceLock<ThreadStatus>,
}

pub(super) struct Worker {
    thread: JoinHandle<()>,
    state: Arc<WorkerState>,
    orders: Sender<WorkOrder>,
    results: Receiver<Result<(), Error>>,
}

/// Times one step.
struct StepTimer {
    step: usize,
    detector: HangDetector,
    started: Instant,
    last_look: Instant,
    cpu_at_start: Option<Duration>,
}

impl Worker {
    pub fn start(
        problem: Arc<dyn AnyProblem>,
        stack_bytes: usize,
        crash_note: Option<Arc<CrashNote>>,
    ) -> Result<Self, Error> {
        let (orders, order_receiver) = mpsc::channel();
        let (result_sender, results) = mpsc::channel();
        let state = Arc::<WorkerState>::default();
        let thread_state = state.clone();
        let serve = move || {
            let watch = crash_note.map(CrashWatch::new);
            thread_state.status.get_or_init(ThreadStatus::of_this_thread);
            for order in order_receiver {
                // If this fails the thread has been abandoned, and the loop ends by itself.
                let _ =
                    result_sender.send(carry_out(&*problem, &order, &thread_state, watch.as_ref()));
            }
        };
        let thread = thread::Builder::new().stack_size(stack_bytes).spawn(serve);
        Ok(Self { thread: thread.map_err(RustError::CannotStartThread)?, state, orders, results })
    }

    /// Runs a batch, and allows each step `limit` of CPU time. Unless the batch ends as
    /// [`BatchEnd::Finished`], the worker must then be abandoned.
    pub fn run(&self, order: WorkOrder, limit: Duration) -> (Vec<Evaluation>, BatchEnd) {
        self.state.step.store(0, Ordering::Release);
        *lock(&self.state.evaluations) = Vec::with_capacity(order.items.len());
        // If this fails the thread has died, which the wait finds out.
        let _ = self.orders.send(order);
        let hung_step = self.wait(limit);
        let evaluations = std::mem::take(&mut *lock(&self.state.evaluations));
        let end = match hung_step {
            Ok(None) => BatchEnd::Finished,
            Ok(Some(step)) if step / STEPS_PER_CASE < evaluations.len() => BatchEnd::WorkerEnded,
            Ok(Some(step)) if step.is_multiple_of(STEPS_PER_CASE) => BatchEnd::SolverHung,
            Ok(Some(_)) => BatchEnd::JudgeHung,
            Err(error) => BatchEnd::Failed(error),
        };
        (evaluations, end)
    }

    /// A thread cannot be killed, so it is left to run at the lowest priority.
    pub fn abandon(self) {
        self.state.is_abandoned.store(true, Ordering::Relaxed);
        thread_state::lower_priority(&self.thread);
    }

    /// Waits for the batch to end. Returns the step that hung, if one did.
    fn wait(&self, limit: Duration) -> Result<Option<usize>, Error> {
        let mut timer: Option<StepTimer> = None;
        loop {
            match self.results.recv_timeout(LOOK_EVERY) {
                Ok(result) => return result.map(|()| None),
                Err(RecvTimeoutError::Disconnected) => return Err(RustError::ThreadDied.into()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if interrupt::is_requested() {
                return Err(Interrupted.into());
            }
            // The clock is read first, so that it counts no time of a later step.
            let cpu = thread_state::cpu_time(&self.thread);
            let step = self.state.step.load(Ordering::Acquire);
            match &mut timer {
                Some(timer) if timer.step == step => {
                    let is_runnable =
                        self.state.status.get().is_some_and(ThreadStatus::is_runnable);
                    if timer.has_hung(cpu, is_runnable) {
                        return Ok(Some(step));
                    }
                }
                _ => timer = Some(StepTimer::new(step, limit, cpu)),
            }
        }
    }
}

impl StepTimer {
    fn new(step: usize, limit: Duration, cpu_at_start: Option<Duration>) -> Self {
        let now = Instant::now();
        Self {
            step,
            detector: HangDetector::new(limit),
            started: now,
            last_look: now,
            cpu_at_start,
        }
    }

    fn has_hung(&mut self, thread_cpu: Option<Duration>, is_runnable: bool) -> bool {
        let now = Instant::now();
        let cpu = match (thread_cpu, self.cpu_at_start) {
            (Some(cpu), Some(cpu_at_start)) => cpu.saturating_sub(cpu_at_start),
            _ => now - self.started,
        };
        let since_last = now - self.last_look;
        self.last_look = now;
        self.detector.observe(Activity { since_last, cpu, is_runnable }).is_some()
    }
}

/// Evaluates the inputs of an order up to the first failure. This runs on the worker's thread.
fn carry_out(
    problem: &dyn AnyProblem,
    order: &WorkOrder,
    state: &WorkerState,
    watch: Option<&CrashWatch>,
) -> Result<(), Error> {
    for (index, (text, should_judge)) in order.items().enumerate() {
        let solving_step = index * STEPS_PER_CASE;
        state.step.store(solving_step, Ordering::Release);
        let start_judging = || {
            state.step.store(solving_step + 1, Ordering::Release);
            should_judge
        };
        let evaluate = || panics::catch(|| problem.evaluate(text, &start_judging));
        let result = watch.map_or_else(evaluate, |watch| watch.during(text, evaluate));
        let evaluation = match result {
            Ok(Ok(evaluation)) => evaluation,
            Ok(Err(invalid)) => {
                return Err(Error::on_input(RustError::FormatRejectsOwnInput(invalid), text));
            }
            Err(panic) if state.step.load(Ordering::Relaxed) == solving_step => {
                Evaluation::of_call(Failure::from(panic).into(), Duration::ZERO)
            }
            Err(panic) => return Err(Error::on_input(RustError::JudgePanicked(panic), text)),
        };
        let is_failure = evaluation.is_failure();
        lock(&state.evaluations).push(evaluation);
        if is_failure || state.is_abandoned.load(Ordering::Relaxed) {
            break;
        }
    }
    Ok(())
}
