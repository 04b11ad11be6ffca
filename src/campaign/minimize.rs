//! Takes a failing case to the smallest input that fails the same way.

use std::time::{Duration, Instant};

use super::subjects::Rigour;
use super::{CaseId, Settings, Shrinking, Trial};
use crate::Error;
use crate::input::sampler_v1::Class;
use crate::input::{Case, Format};
use crate::judge::{Failure, Verdict};
use crate::shrink::{self, SearchDepth, Tried};

/// How many more seeds a generator is given, in search of a smaller failure.
const MORE_SEEDS: u64 = 600;
/// A program that is slow, rather than stuck, leaves candidates that nearly outlast the brief limit.
/// They cost as much as those that do, so only so many are tried.
const NEAR_MISS: Duration = Duration::from_millis(80);
const MAX_NEAR_MISSES: usize = 24;

pub(super) struct Minimized {
    pub case: Case,
    pub failure: Failure,
    pub shrinking: Shrinking,
    /// The generated case that it is, if another was found in place of the first.
    pub id: Option<CaseId>,
    pub warning: Option<String>,
}

struct Minimizer<'a> {
    trial: &'a Trial,
    settings: &'a Settings,
    started: Instant,
    best: Minimized,
}

/// `id` is where the campaign found the case, if it is to look further.
pub(super) fn minimize(
    trial: &Trial,
    settings: &Settings,
    case: Case,
    failure: Failure,
    id: Option<CaseId>,
) -> Minimized {
    let best = Minimized { case, failure, shrinking: Shrinking::NotTried, id, warning: None };
    let mut minimizer = Minimizer { trial, settings, started: Instant::now(), best };
    match (&trial.inputs.format, id) {
        _ if minimizer.best.failure.flaky => {}
        (Some(format), _) => minimizer.shrink(&**format),
        (None, Some(id)) if id.class == Class::Generator => minimizer.try_more_seeds(id.index),
        (None, _) => minimizer.best.shrinking = Shrinking::NeedsSpec,
    }
    minimizer.best
}

impl Minimizer<'_> {
    fn must_stop(&self) -> bool {
        self.settings.progress.is_interrupted()
            || self.started.elapsed() >= self.settings.shrink_time
    }

    /// How `case` fails, if it fails like the best. A broken reference or checker only rules the
    /// candidate out: the finding in hand does not depend on it.
    fn failure_on(&mut self, case: &Case, rigour: Rigour) -> Option<Failure> {
        let tried = self.trial.subject.fails_like(case, &self.best.failure, rigour);
        tried.unwrap_or_else(|error| self.pass_over(&error))
    }

    fn pass_over<T>(&mut self, error: &Error) -> Option<T> {
        if !error.interrupted && self.best.warning.is_none() {
            self.best.warning = Some(format!("while shrinking, {error}"));
        }
        None
    }

    fn admitted(&mut self, text: &[u8]) -> Option<Case> {
        self.trial.inputs.admit("", text).map_or_else(|error| self.pass_over(&error), Result::ok)
    }

    fn shrink(&mut self, format: &dyn Format) {
        // Each step of a limit failure costs that limit, so it gets few; a slow one gets cheap ones.
        let (rigour, max_steps, depth) = match self.best.failure.verdict {
            Verdict::TimeLimit => {
                (Rigour::Brief, self.trial.subject.max_timeouts(), SearchDepth::Shallow)
            }
            Verdict::MemoryLimit | Verdict::OutputLimit => {
                (Rigour::Plain, 40, SearchDepth::Shallow)
            }
            _ => {
                let case = self.best.case.clone();
                let shows_quickly = self.trial.subject.has_one_rigour()
                    || self.failure_on(&case, Rigour::Quick).is_some();
                let (quick, plain) = (
                    (Rigour::Quick, self.trial.subject.depth()),
                    (Rigour::Plain, SearchDepth::Shallow),
                );
                let (rigour, depth) = if shows_quickly { quick } else { plain };
                (rigour, usize::MAX, depth)
            }
        };
        let (mut steps, mut near_misses, mut slow_ones) = (0, 0, Vec::new());
        let (start, settings, started) = (self.best.case.text.clone(), self.settings, self.started);
        let should_stop =
            || settings.progress.is_interrupted() || started.elapsed() >= settings.shrink_time;
        let mut test = |text: &[u8]| {
            // Half the time is kept for confirming what outlasted the brief limit.
            let is_spent = rigour == Rigour::Brief
                && (near_misses == MAX_NEAR_MISSES
                    || self.started.elapsed() >= self.settings.shrink_time / 2);
            if self.must_stop() || steps == max_steps || is_spent {
                return Tried::Stop;
            }
            let Some(case) = self.admitted(text) else { return Tried::Passes };
            let began = Instant::now();
            let Some(failure) = self.failure_on(&case, rigour) else {
                near_misses += usize::from(began.elapsed() > NEAR_MISS);
                return Tried::Passes;
            };
            steps += 1;
            if rigour == Rigour::Brief {
                slow_ones.push(case);
            } else {
                (self.best.case, self.best.failure) = (case, failure);
            }
            Tried::Fails
        };
        let shrunk = match shrink::shrink(format, &start, depth, &mut test, &should_stop) {
            Ok(shrunk) => shrunk,
            Err(invalid) => {
                self.best.warning = Some(format!(
                    "the input cannot be shrunk, as it does not read back: {invalid}"
                ));
                return;
            }
        };
        let finished = self.keep_the_last_clearly_slow(slow_ones) || shrunk.finished;
        self.best.shrinking = Shrinking::Shrunk { evaluations: shrunk.evaluations, finished };
    }

    /// Of ever smaller inputs that outlast a brief limit, keeps the last that takes twice the real
    /// one, so that it fails for the user too. A hang is settled by the first try. Returns whether
    /// the next smaller one proved too quick, so that more shrinking would not have helped.
    fn keep_the_last_clearly_slow(&mut self, mut slow_ones: Vec<Case>) -> bool {
        let (mut confirmed, mut refuted) = (0, slow_ones.len() + 1);
        let mut next = slow_ones.len();
        while next > confirmed
            && !self.settings.progress.is_interrupted()
            && (confirmed == 0 || !self.must_stop())
        {
            if self.failure_on(&slow_ones[next - 1], Rigour::Twice).is_some() {
                self.best.case = std::mem::take(&mut slow_ones[next - 1]);
                confirmed = next;
            } else {
                refuted = next;
            }
            next = confirmed.midpoint(refuted);
        }
        refuted == confirmed + 1 && refuted <= slow_ones.len()
    }

    /// Without a format nothing can be edited, but the generator may make a smaller failure.
    fn try_more_seeds(&mut self, first: u64) {
        self.best.shrinking = Shrinking::NeedsSpec;
        let is_costly = !matches!(
            self.best.failure.verdict,
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::UndefinedBehaviour
        );
        let seeds = if self.trial.subject.depth() == SearchDepth::Deep {
            MORE_SEEDS
        } else {
            MORE_SEEDS / 4
        };
        let mut steps_left = if is_costly { 2 } else { usize::MAX };
        let started = Instant::now();
        for index in first + 1..=first + seeds {
            // A slow generator is not worth the whole backstop.
            if self.must_stop()
                || steps_left == 0
                || started.elapsed() > self.settings.shrink_time / 3
            {
                return;
            }
            let id = CaseId { class: Class::Generator, index };
            let made = self.trial.inputs.make_one(self.settings.seed, id);
            let case = made.map_or_else(|error| self.pass_over(&error), Result::ok);
            let Some(case) = case.filter(|case| case.text.len() < self.best.case.text.len()) else {
                continue;
            };
            if let Some(failure) = self.failure_on(&case, Rigour::Quick) {
                (self.best.case, self.best.failure, self.best.id) = (case, failure, Some(id));
                steps_left -= 1;
            }
        }
    }
}
