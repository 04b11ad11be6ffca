//! Gets expected answers from the user's trusted program, which is usually slow.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::error::JudgeError;
use super::reference_limits::{ReferenceLimits, is_trivial};
use crate::case::Case;
use crate::corpus;
use crate::error::{Cause, Error};
use crate::evaluation::{RunMode, Trace};
use crate::program::{Ending, Limits, Run};
use crate::sync::lock;
use crate::user_program::{UserProgram, stdin_only};
use crate::warning::Warning;

/// How long the reference may take on an input that a person brought or that is being confirmed.
const CAREFUL_TIME: Duration = Duration::from_secs(10);
/// A batch ends after this long, with the answers so far, so that the scheduler can choose again.
const BATCH_TIME: Duration = Duration::from_millis(200);
/// A run quicker than this is not worth a look at the clock or a place in the cache.
const QUICK_RUN: Duration = Duration::from_micros(200);
/// In a search, the reference gets at least this many times what starting it costs.
const START_UP_FACTOR: u32 = 4;
const MAX_CACHE_BYTES: usize = 64 << 20;
/// About what an entry of the cache takes beside its answer.
const CACHE_ENTRY_BYTES: usize = 100;
/// A crash on a count above this may only mean that the reference's arrays are small.
const LARGE_COUNT: u64 = 100;
/// Blank answers that begin at a count below this are more likely the problem's own.
const MIN_COUNT_OF_A_GUARD: u64 = 4;

/// `None` is for an input that was too much for the reference.
pub(super) type Answer = Option<Arc<[u8]>>;

/// The reference ended well, but its answer is not to be trusted.
#[derive(Debug, thiserror::Error)]
enum ReferenceFault {
    #[error(
        "the reference {reference} has a bug, so its answer cannot be trusted: {diagnosis}\nFix it, \
         or if it is only meant for small inputs, pass --compare-up-to with the largest count that \
         it takes."
    )]
    UndefinedBehaviour { reference: String, diagnosis: String },
    #[error(
        "the reference {reference} printed nothing for any input with a count above {count}, and \
         something for every other.\nIf it is only meant for small inputs, pass --compare-up-to {count}."
    )]
    OnlyForSmallInputs { reference: String, count: u64 },
}

impl Cause for ReferenceFault {}

pub(crate) struct Reference {
    pub program: UserProgram,
    pub(super) limits: Limits,
    /// The largest count that the user allows it to be given.
    max_count: u64,
    /// Whether several solutions ask for the same answers, which makes them worth caching.
    is_shared: bool,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    limits: ReferenceLimits,
    /// The quickest run so far, which is about what starting up costs.
    quickest: Option<Duration>,
    cache: HashMap<blake3::Hash, Arc<[u8]>>,
    cache_bytes: usize,
    /// The largest count of an input that it printed something for, and the smallest that it did not.
    largest_printed: Option<u64>,
    smallest_blank: Option<u64>,
}

impl History {
    fn record_output(&mut self, case: &Case, output: &[u8]) {
        let count = case.input.extent.largest_count;
        if output.trim_ascii().is_empty() {
            self.smallest_blank = Some(self.smallest_blank.unwrap_or(count).min(count));
        } else {
            self.largest_printed = self.largest_printed.max(Some(count));
        }
    }

    /// The count up to which it has always printed, if it has never printed above it.
    fn prints_only_up_to(&self) -> Option<u64> {
        let largest = self.largest_printed?;
        (largest >= MIN_COUNT_OF_A_GUARD && self.smallest_blank? > largest).then_some(largest)
    }

    fn cached(&self, case: &Case) -> Answer {
        if self.cache.is_empty() {
            return None;
        }
        self.cache.get(&blake3::hash(case.text())).cloned()
    }

    fn add_to_cache(&mut self, case: &Case, answer: Arc<[u8]>) {
        self.cache_bytes += answer.len() + CACHE_ENTRY_BYTES;
        if self.cache_bytes > MAX_CACHE_BYTES {
            self.cache.clear();
            self.cache_bytes = 0;
        }
        self.cache.insert(blake3::hash(case.text()), answer);
    }
}

/// A run that ends well but has a hint has put its answer in the wrong file.
fn has_answer(run: &Run) -> bool {
    run.ending.is_success() && run.hint.is_none()
}

/// Whether a run without an answer only shows that the input is too large for the reference.
fn was_too_large(case: &Case, run: &Run) -> bool {
    let exceeded_limits = run.ending.is_limit() || run.ran_out_of_memory_or_stack();
    exceeded_limits && !is_trivial(&case.input)
}

/// The time that a run shows to be too little. No time makes up for a lack of memory.
fn not_enough(run: &Run, allowed: Duration) -> Duration {
    if run.ending == Ending::TimeLimit { allowed } else { Duration::MAX }
}

impl Reference {
    /// The reference gets the default limits, or the solutions' where those are higher.
    pub fn new(
        program: UserProgram,
        solution_limits: Limits,
        solution_count: usize,
        max_count: Option<u64>,
    ) -> Self {
        let default = Limits::default();
        let limits = Limits {
            time: solution_limits.time.max(default.time),
            memory: solution_limits.memory.max(default.memory),
            output: solution_limits.output.max(default.output),
        };
        Self {
            program,
            limits,
            max_count: max_count.unwrap_or(u64::MAX),
            is_shared: solution_count > 1,
            history: Mutex::default(),
        }
    }

    /// The answers to the first of `cases`, at least one. An error is only returned for the first
    /// case, so that it cannot hide a failure on an earlier one.
    pub(super) fn answers(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Answer>, Error> {
        if mode == RunMode::Careful {
            return Ok(vec![self.answer_in_fresh_process(&cases[0])?]);
        }
        let is_search = matches!(mode, RunMode::Search { .. });
        let time = self.time_for(mode);
        let mut answers = Vec::with_capacity(cases.len());
        let mut to_run = Vec::with_capacity(cases.len());
        let mut history = lock(&self.history);
        for (at, case) in cases.iter().enumerate() {
            answers.push(history.cached(case));
            let is_wanted = answers[at].is_none() && self.is_allowed(case);
            if is_wanted && (!is_search || history.limits.should_try(&case.input, time)) {
                to_run.push(at);
            }
        }
        drop(history);

        let (finished, failed_run) = self.run_batch(cases, &to_run, time)?;
        let next_to_run = to_run.get(finished.len()).copied();
        let mut history = lock(&self.history);
        for (&at, (answer, took)) in to_run.iter().zip(finished) {
            history.quickest = Some(history.quickest.unwrap_or(took).min(took));
            history.limits.record_answered(cases[at].input.extent);
            history.record_output(&cases[at], &answer);
            if self.is_shared && took >= QUICK_RUN {
                history.add_to_cache(&cases[at], answer.clone());
            }
            answers[at] = Some(answer);
        }
        drop(history);

        let Some(stopped_at) = next_to_run else { return Ok(answers) };
        answers.truncate(stopped_at);
        let case = &cases[stopped_at];
        match failed_run {
            Some(run) if was_too_large(case, &run) => {
                if is_search {
                    lock(&self.history).limits.record_exceeded(
                        &case.input,
                        not_enough(&run, time),
                        run.cpu,
                    );
                }
                answers.push(None);
            }
            Some(_) if answers.is_empty() => answers.push(self.answer_in_fresh_process(case)?),
            // The caller comes back with this case first.
            _ => {}
        }
        Ok(answers)
    }

    /// Its trace on each case, all of which it must be allowed.
    pub fn traces<'a>(
        &self,
        cases: impl Iterator<Item = &'a Case>,
    ) -> Result<Vec<Option<Box<Trace>>>, Error> {
        self.program.traces(cases, self.limits)
    }

    /// Why `answer`, which it gave for `case`, cannot be trusted, if it cannot.
    pub fn fault_on(&self, case: &Case, answer: &[u8]) -> Option<Error> {
        // An answer that a person stored, such as a sample's, does not rest on the reference.
        let is_saved = |file| corpus::is_saved_finding(file, case.text());
        let has_own_answer = case.answer.is_some() && !case.origin.file().is_some_and(is_saved);
        if has_own_answer || !self.is_allowed(case) {
            return None;
        }
        let reference = self.program.name.clone();
        let printed_up_to = lock(&self.history).prints_only_up_to();
        let fault = match printed_up_to {
            Some(count) if answer.trim_ascii().is_empty() => {
                ReferenceFault::OnlyForSmallInputs { reference, count }
            }
            _ => {
                let diagnosis = self.program.diagnose(case.text(), self.limits)?;
                ReferenceFault::UndefinedBehaviour { reference, diagnosis }
            }
        };
        Some(Error::on_input(fault, case.text()))
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let history = lock(&self.history);
        let name = &self.program.name;
        let mut warnings = Vec::new();
        if history.smallest_blank.is_some() && history.largest_printed.is_none() {
            warnings.push(Warning::SilentReference { reference: name.clone() });
        }
        if let Some(input) = history.limits.shortest_hang() {
            let reference = format!("the reference {name}");
            warnings.push(Warning::ReferenceHangs { reference, input: input.to_vec() });
        }
        warnings
    }

    pub fn is_allowed(&self, case: &Case) -> bool {
        case.input.extent.largest_count <= self.max_count
    }

    fn time_for(&self, mode: RunMode) -> Duration {
        match (mode, lock(&self.history).quickest) {
            (RunMode::Search { reference_time, .. }, Some(start_up)) => {
                reference_time.max(start_up * START_UP_FACTOR).min(self.limits.time)
            }
            _ => self.limits.time,
        }
    }

    /// Runs the cases at the indices `to_run`, until one gives no answer or the batch's time is
    /// up. Returns the answers with their CPU times, and the run without one.
    fn run_batch(
        &self,
        cases: &[Case],
        to_run: &[usize],
        time: Duration,
    ) -> Result<(Vec<TimedAnswer>, Option<Run>), Error> {
        let requests: Vec<_> = to_run.iter().map(|&at| stdin_only(cases[at].text())).collect();
        let started = Instant::now();
        let mut finished = Vec::with_capacity(requests.len());
        let mut failed_run = None;
        self.program.run_batch(&requests, Limits { time, ..self.limits }, |run| {
            if !has_answer(run) {
                failed_run = Some(run.clone());
                return ControlFlow::Break(());
            }
            finished.push((run.stdout.as_slice().into(), run.cpu));
            if run.cpu > QUICK_RUN && started.elapsed() > BATCH_TIME {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        Ok((finished, failed_run))
    }

    fn answer_in_fresh_process(&self, case: &Case) -> Result<Answer, Error> {
        let extent = case.input.extent;
        // With an answer stored beside the input, a slow reference is not worth a long wait.
        let has_stored_answer = case.answer.is_some();
        let seems_too_large = lock(&self.history).limits.is_too_large(extent, self.limits.time);
        if !self.is_allowed(case) || (has_stored_answer && seems_too_large) {
            return Ok(None);
        }
        let mut limits = self.limits;
        if !has_stored_answer && !is_trivial(&case.input) {
            limits.time = limits.time.max(CAREFUL_TIME);
        }
        let run = self.program.run_fresh(&stdin_only(case.text()), limits)?;
        if has_answer(&run) {
            let mut history = lock(&self.history);
            history.limits.record_answered(extent);
            history.record_output(case, &run.stdout);
            return Ok(Some(run.stdout.into()));
        }
        if was_too_large(case, &run) {
            lock(&self.history).limits.record_exceeded(
                &case.input,
                not_enough(&run, limits.time),
                run.cpu,
            );
            return Ok(None);
        }
        let failed_run = self.program.failed_run(&run, limits);
        let cause = if extent.largest_count > LARGE_COUNT {
            JudgeError::ReferenceFailedOnLargeInput(failed_run)
        } else {
            JudgeError::ReferenceFailed(failed_run)
        };
        Err(Error::on_input(cause, case.text()))
    }
}

/// An answer with the CPU time that it took.
type TimedAnswer = (Arc<[u8]>, Duration);
