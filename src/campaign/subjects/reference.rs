//! The user's trusted program, which is usually slow.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use crate::Error;
use crate::campaign::reach::Reach;
use crate::input::Case;
use crate::program::{Limits, Run};
use crate::sync::lock;
use crate::tool::{Tool, on_stdin};

/// How long a reference may take on an input that a person brought or that is being confirmed.
const THOROUGH_TIME: Duration = Duration::from_secs(10);
/// A search goes back to its schedule after this long, with the answers that it has.
const BATCH_TIME: Duration = Duration::from_millis(200);
/// Answers are kept for other solutions only if they took this long, and up to this many bytes.
const WORTH_KEEPING: Duration = Duration::from_micros(200);
const KEPT_BYTES: usize = 64 << 20;

pub(crate) type Answer = Option<Arc<[u8]>>;

/// How hard to try for an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// For at most this long, and not at all on inputs that seem beyond it.
    Search(Duration),
    Shrink,
    /// In a fresh process, and for long.
    Thorough,
}

pub(crate) struct Reference {
    pub tool: Tool,
    limits: Limits,
    /// Whether several solutions want the same answers.
    is_shared: bool,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    reach: Reach,
    /// The quickest answer so far: what starting up costs.
    quickest: Option<Duration>,
    answers: HashMap<blake3::Hash, Arc<[u8]>>,
    answer_bytes: usize,
    /// Whether any answer so far was more than white space.
    has_printed: Option<bool>,
}

impl Memory {
    fn saw(&mut self, answer: &[u8]) {
        if self.has_printed != Some(true) {
            self.has_printed = Some(!answer.trim_ascii().is_empty());
        }
    }
}

/// Running out of stack is running out of memory, whatever a language calls it.
fn gave_out(run: &Run) -> bool {
    run.ending.is_limit() || run.ran_out_of_memory_or_stack()
}

/// One that ends well with a hint has put its answer in the wrong file.
fn has_answered(run: &Run) -> bool {
    run.ending.is_success() && run.hint.is_none()
}

fn is_trivial(case: &Case) -> bool {
    (1..=3).contains(&case.extent.largest_count.max(case.extent.magnitude)) && case.text.len() < 40
}

impl Reference {
    /// A solution's limits can only raise the reference's.
    pub fn new(tool: Tool, solutions: Limits, is_shared: bool) -> Self {
        let usual = Limits::default();
        let limits = Limits {
            time: solutions.time.max(usual.time),
            memory: solutions.memory.max(usual.memory),
            output: solutions.output.max(usual.output),
        };
        Self { tool, limits, is_shared, memory: Mutex::default() }
    }

    /// The answers to the first of `cases`, at least one. `None` is for one that is too much.
    pub fn answers(&self, cases: &[Case], effort: Effort) -> Result<Vec<Answer>, Error> {
        let time = match effort {
            Effort::Thorough => return Ok(vec![self.answer_afresh(&cases[0])?]),
            Effort::Shrink => self.limits.time,
            Effort::Search(patience) => {
                lock(&self.memory).quickest.map_or(self.limits.time, |quickest| {
                    patience.max(quickest * 4).min(self.limits.time)
                })
            }
        };
        let (mut answers, wanted) = self.recall(cases, effort, time);
        let requests: Vec<_> = wanted.iter().map(|&at| on_stdin(&cases[at].text)).collect();
        let (started, mut times, mut unwell) = (Instant::now(), Vec::new(), None);
        self.tool.run_batch(&requests, Limits { time, ..self.limits }, |run| {
            if !has_answered(run) {
                unwell = Some(run.clone());
                return ControlFlow::Break(());
            }
            answers[wanted[times.len()]] = Some(run.stdout.as_slice().into());
            times.push(run.cpu);
            let is_late = run.cpu > WORTH_KEEPING && started.elapsed() > BATCH_TIME;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.remember(
            wanted.iter().zip(&times).map(|(&at, &took)| (&cases[at], &answers[at], took)),
        );
        let Some(&stopped_at) = wanted.get(times.len()) else { return Ok(answers) };
        answers.truncate(stopped_at);
        // A case that it could not do waits its turn, so that an earlier failure is found first.
        if let Some(run) = unwell.filter(|run| answers.is_empty() || gave_out(run)) {
            let case = &cases[stopped_at];
            if gave_out(&run) && !is_trivial(case) {
                if effort != Effort::Shrink {
                    lock(&self.memory).reach.gave_out(case.extent, run.cpu);
                }
                answers.push(None);
            } else {
                answers.push(self.answer_afresh(case)?);
            }
        }
        Ok(answers)
    }

    /// The answers that are known, and which of the others to run for.
    fn recall(&self, cases: &[Case], effort: Effort, time: Duration) -> (Vec<Answer>, Vec<usize>) {
        let (mut memory, mut wanted) = (lock(&self.memory), Vec::with_capacity(cases.len()));
        let mut recall = |(at, case): (usize, &Case)| {
            let known = Some(&memory.answers)
                .filter(|kept| !kept.is_empty())
                .and_then(|kept| kept.get(&blake3::hash(&case.text)))
                .cloned();
            let is_beyond = effort != Effort::Shrink && memory.reach.is_beyond(case.extent);
            if known.is_none()
                && !memory.reach.is_forbidden(case.extent)
                && (!is_beyond || memory.reach.may_retry(time))
            {
                wanted.push(at);
            }
            known
        };
        (cases.iter().enumerate().map(&mut recall).collect(), wanted)
    }

    fn remember<'a>(&self, runs: impl Iterator<Item = (&'a Case, &'a Answer, Duration)>) {
        let mut memory = lock(&self.memory);
        for (case, answer, took) in runs {
            memory.quickest = Some(memory.quickest.map_or(took, |quickest| quickest.min(took)));
            memory.reach.answered(case.extent);
            memory.saw(answer.as_deref().unwrap_or_default());
            let Some(answer) = answer.as_ref().filter(|_| self.is_shared && took >= WORTH_KEEPING)
            else {
                continue;
            };
            // An entry costs about this much beside its answer.
            memory.answer_bytes += answer.len() + 100;
            if memory.answer_bytes > KEPT_BYTES {
                (memory.answers, memory.answer_bytes) = Default::default();
            }
            memory.answers.insert(blake3::hash(&case.text), answer.clone());
        }
    }

    fn answer_afresh(&self, case: &Case) -> Result<Answer, Error> {
        // With an answer stored beside the input, a slow reference is not worth a long wait.
        let has_fallback = case.answer.is_some();
        let is_spared = |reach: &Reach| {
            reach.is_forbidden(case.extent) || (has_fallback && reach.is_beyond(case.extent))
        };
        if is_spared(&lock(&self.memory).reach) {
            return Ok(None);
        }
        let is_brief = has_fallback || is_trivial(case);
        let limits = Limits {
            time: self.limits.time.max(if is_brief { Duration::ZERO } else { THOROUGH_TIME }),
            ..self.limits
        };
        let run = self.tool.run_plain(&on_stdin(&case.text), limits)?;
        if has_answered(&run) {
            lock(&self.memory).saw(&run.stdout);
            return Ok(Some(run.stdout.into()));
        }
        if gave_out(&run) && !is_trivial(case) {
            lock(&self.memory).reach.gave_out(case.extent, run.cpu);
            return Ok(None);
        }
        let mut error = self.tool.broken("reference", &run, limits);
        if case.extent.largest_count > 100 {
            error.message.push_str("\nIf it is only meant for small inputs, pass --compare-up-to with the largest count that it takes.");
        }
        Err(Error { input: Some(case.text.clone()), ..error })
    }

    /// A warning if its answers, and so the comparisons, say nothing.
    pub fn silence(&self) -> Option<String> {
        let is_silent = lock(&self.memory).has_printed == Some(false);
        is_silent.then(|| format!("the reference {} printed nothing on any input", self.tool.name))
    }

    /// Keeps it from inputs with a count above `largest`.
    pub fn spare(&self, largest: u64) {
        lock(&self.memory).reach.forbid_above(largest);
    }
}
