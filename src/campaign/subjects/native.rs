//! Rust code under test. It runs on a thread of its own, which can be left behind if it hangs.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Once};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Haste, Rigour, Subject, stopwatch};
use crate::campaign::Progress;
use crate::campaign::reach::Reach;
use crate::input::Case;
use crate::judge::{Failure, Verdict};
use crate::problem::AnyProblem;
use crate::shrink::SearchDepth;
use crate::sync::{Pool, lock};
use crate::{Error, Outcome};

/// Enough for deep recursion; only the pages that are touched cost anything.
const STACK: usize = 512 << 20;
const LOOK_EVERY: Duration = Duration::from_millis(20);

thread_local! {
    static IS_UNDER_TEST: Cell<bool> = const { Cell::new(false) };
    /// The place and message of the last panic under test.
    static LAST_PANIC: RefCell<(String, String)> = RefCell::default();
}

/// Shrinking a panic causes hundreds more. They are recorded, not printed; others' are untouched.
fn capture_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_UNDER_TEST.get() {
                return usual(info);
            }
            let place = info.location().map(ToString::to_string).unwrap_or_default();
            LAST_PANIC.set((place, info.payload_as_str().unwrap_or("no message").to_owned()));
        }));
    });
    IS_UNDER_TEST.set(true);
}

/// Inputs end to end, with where each ends and whether its answer is to be judged.
#[derive(Default)]
struct Work {
    text: Vec<u8>,
    ends: Vec<(usize, bool)>,
}

#[derive(Default)]
#[repr(align(128))] // Written twice a case, so kept off other threads' cache lines.
struct Shared {
    /// Goes up before each solving, to an odd number, and before each judging, to an even one.
    beat: AtomicUsize,
    outcomes: Mutex<Vec<Outcome>>,
}

struct Worker {
    thread: JoinHandle<()>,
    shared: Arc<Shared>,
    work: Sender<Work>,
    done: Receiver<Result<(), Error>>,
}

/// How waiting for a worker ended.
enum Waited {
    Done(Result<(), Error>),
    SolverHangs,
    JudgeHangs,
}

impl Worker {
    fn start(problem: Arc<dyn AnyProblem>) -> Result<Self, Error> {
        let ((work, orders), (report, done)) = (mpsc::channel::<Work>(), mpsc::channel());
        let shared = Arc::<Shared>::default();
        let own = shared.clone();
        let serve = move || {
            capture_panics();
            for work in orders {
                let _ = report.send(carry_out(&*problem, &work, &own));
            }
        };
        let thread = thread::Builder::new().stack_size(STACK).spawn(serve);
        let thread =
            thread.map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
        Ok(Self { thread, shared, work, done })
    }

    fn wait(&self, limit: Duration, progress: &Progress) -> Waited {
        let mut stuck: Option<(usize, Instant, Option<Duration>)> = None;
        loop {
            match self.done.recv_timeout(LOOK_EVERY) {
                Ok(result) => return Waited::Done(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Waited::Done(Err(Error::new("the solver's thread died")));
                }
                Err(_) if progress.is_interrupted() => {
                    return Waited::Done(Err(Error::interrupted()));
                }
                Err(_) => {}
            }
            let (beat, cpu) =
                (self.shared.beat.load(Ordering::Acquire), stopwatch::cpu_time(&self.thread));
            stuck = stuck.filter(|&(last, ..)| last == beat);
            let &mut (_, since, cpu_then) = stuck.get_or_insert((beat, Instant::now(), cpu));
            let used =
                cpu.zip(cpu_then).map_or(since.elapsed(), |(now, then)| now.saturating_sub(then));
            let is_asleep = since.elapsed() > limit.saturating_mul(2).max(Duration::from_secs(2))
                && used < LOOK_EVERY;
            if used > limit || is_asleep {
                return if beat % 2 == 1 { Waited::SolverHangs } else { Waited::JudgeHangs };
            }
        }
    }
}

fn carry_out(problem: &dyn AnyProblem, work: &Work, shared: &Shared) -> Result<(), Error> {
    let (mut start, mut beat) = (0, shared.beat.load(Ordering::Relaxed).next_multiple_of(2));
    for &(end, is_judged) in &work.ends {
        let text = &work.text[std::mem::replace(&mut start, end)..end];
        shared.beat.store(beat + 1, Ordering::Release);
        beat += 2;
        let solved = || {
            shared.beat.store(beat, Ordering::Release);
            is_judged
        };
        let outcome = match panic::catch_unwind(AssertUnwindSafe(|| problem.check(text, &solved))) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(invalid)) => {
                return Err(Error::on_input(
                    format!("the format does not read what it wrote: {invalid}"),
                    text,
                ));
            }
            Err(_) => {
                let (place, message) = LAST_PANIC.take();
                let message = format!("panicked at {place}: {message}");
                if shared.beat.load(Ordering::Relaxed) == beat {
                    return Err(Error::on_input(format!("the reference {message}"), text));
                }
                Failure { kind: place, ..Failure::new(Verdict::RuntimeError, message) }.into()
            }
        };
        let is_failure = outcome.is_failure();
        lock(&shared.outcomes).push(outcome);
        if is_failure {
            break;
        }
    }
    Ok(())
}

pub(crate) struct Native {
    name: String,
    problem: Arc<dyn AnyProblem>,
    time_limit: Duration,
    pub depth: SearchDepth,
    progress: Arc<Progress>,
    workers: Pool<Worker>,
    reach: Mutex<Reach>,
}

impl Native {
    pub fn new(
        name: String,
        problem: Arc<dyn AnyProblem>,
        time_limit: Duration,
        progress: Arc<Progress>,
    ) -> Self {
        Self {
            name,
            problem,
            time_limit,
            depth: SearchDepth::Deep,
            progress,
            workers: Pool::default(),
            reach: Mutex::default(),
        }
    }

    fn run(
        &self,
        cases: &[Case],
        limit: Duration,
        is_judged: impl Fn(&Case) -> bool,
    ) -> Result<Vec<Outcome>, Error> {
        let mut work = Work::default();
        for case in cases {
            work.text.extend_from_slice(&case.text);
            work.ends.push((work.text.len(), is_judged(case)));
        }
        drop(is_judged);
        let worker = self.workers.take().map_or_else(|| Worker::start(self.problem.clone()), Ok)?;
        let _ = worker.work.send(work);
        let waited = worker.wait(limit, &self.progress);
        let mut outcomes = std::mem::take(&mut *lock(&worker.shared.outcomes));
        let last = match waited {
            Waited::Done(result) => {
                result?;
                self.workers.put(worker);
                return Ok(outcomes);
            }
            // It finished at the last moment.
            _ if outcomes.len() == cases.len()
                || outcomes.last().is_some_and(Outcome::is_failure) =>
            {
                return Ok(outcomes);
            }
            Waited::SolverHangs => {
                Failure::new(Verdict::TimeLimit, format!("was still running after {limit:?}"))
                    .into()
            }
            Waited::JudgeHangs => {
                lock(&self.reach).gave_out(cases[outcomes.len()].extent, limit);
                Outcome::undecided()
            }
        };
        stopwatch::sideline(&worker.thread);
        outcomes.push(last);
        Ok(outcomes)
    }

    fn run_one(&self, case: &Case, limit: Duration, is_judged: bool) -> Result<Outcome, Error> {
        Ok(self
            .run(std::slice::from_ref(case), limit, |_| is_judged)?
            .pop()
            .unwrap_or_else(Outcome::undecided))
    }
}

impl Subject for Native {
    fn name(&self) -> &str {
        &self.name
    }

    fn test(&self, cases: &[Case], _: Haste) -> Result<Vec<Outcome>, Error> {
        let reach = lock(&self.reach);
        self.run(cases, self.time_limit, move |case| !reach.is_beyond(case.extent))
    }

    fn examine(&self, case: &Case) -> Result<Outcome, Error> {
        self.run_one(case, self.time_limit, true)
    }

    fn fails_like(
        &self,
        case: &Case,
        like: &Failure,
        rigour: Rigour,
    ) -> Result<Option<Failure>, Error> {
        let outcome = self.run_one(
            case,
            rigour.time_limit(self.time_limit),
            like.verdict == Verdict::WrongAnswer,
        )?;
        Ok(outcome.into_failure().filter(|failure| failure.is_like(like)))
    }

    fn has_one_rigour(&self) -> bool {
        true
    }

    /// Each one leaves a thread spinning.
    fn max_timeouts(&self) -> usize {
        12
    }

    fn depth(&self) -> SearchDepth {
        self.depth
    }
}
