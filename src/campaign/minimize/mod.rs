//! Takes a failing case to the smallest input that fails in the same way.
//!
//! The `shrink` module proposes smaller inputs. This one decides how each is run, and for how long
//! the search for a smaller one goes on.

mod more_seeds;
mod time_limit;

use std::sync::Arc;
use std::time::Instant;

use super::batch::FailedCase;
use super::error::CampaignError;
use super::problem::Target;
use super::settings::Settings;
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::{Failure, RunMode, Verdict};
use crate::input::{self, Format};
use crate::interrupt;
use crate::results::Shrinking;
use crate::shrink::{self, SearchDepth, Tried};
use crate::subject::SubjectKind;

/// Each candidate that breaks the memory or output limit is slow to run, so only so many are kept.
const MAX_STEPS_AT_A_LIMIT: usize = 40;

pub(super) struct Minimized {
    pub case: Arc<Case>,
    pub failure: Failure,
    pub shrinking: Shrinking,
    /// The first error that a candidate met. It only rules that candidate out, as the failure in
    /// hand does not depend on it.
    pub error: Option<Error>,
}

struct Minimizer<'a> {
    target: Target<'a>,
    settings: &'a Settings,
    started: Instant,
    best: Minimized,
}

pub(super) fn minimize(target: Target, settings: &Settings, failed: FailedCase) -> Minimized {
    let FailedCase { case, failure, position } = failed;
    let best = Minimized { case, failure, shrinking: Shrinking::NotTried, error: None };
    // A candidate that passes would say nothing about a failure that comes and goes.
    if best.failure.flaky {
        return best;
    }
    let mut minimizer = Minimizer { target, settings, started: Instant::now(), best };
    match &target.problem.inputs.format {
        Some(format) => minimizer.shrink(&**format),
        None => {
            minimizer.best.shrinking = Shrinking::NeedsSpec;
            // A replayed token must give its own case, so only a search looks further.
            if position.is_some() {
                minimizer.try_more_seeds();
            }
        }
    }
    minimizer.best
}

impl Minimizer<'_> {
    fn is_out_of_time(&self) -> bool {
        is_out_of_time(self.started, self.settings)
    }

    fn shrink(&mut self, format: &dyn Format) {
        if self.is_out_of_time() {
            self.best.shrinking = Shrinking::Shrunk { evaluations: 0, finished: false };
            return;
        }
        let verdict = self.best.failure.verdict;
        if verdict == Verdict::TimeLimit {
            return self.shrink_time_limit_failure(format);
        }
        let mut mode = self.quickest_mode();
        let mut depth = self.depth();
        let mut steps_left = usize::MAX;
        if verdict.is_limit() {
            depth = SearchDepth::Shallow;
            steps_left = MAX_STEPS_AT_A_LIMIT;
        } else if !self.shows_in(mode) {
            mode = RunMode::Careful;
            depth = SearchDepth::Shallow;
        }
        tracing::debug!(solution = self.target.name, ?mode, "shrinking");
        self.run_shrinker(format, depth, |this, case| {
            if steps_left == 0 {
                return Tried::Stop;
            }
            let Some(failure) = this.like_failure_on(&case, mode) else { return Tried::Passes };
            steps_left -= 1;
            this.best.case = Arc::new(case);
            this.best.failure = failure;
            Tried::Fails
        });
    }

    /// Shrinks the best case. `try_case` is given each candidate that the validator accepts.
    fn run_shrinker(
        &mut self,
        format: &dyn Format,
        depth: SearchDepth,
        mut try_case: impl FnMut(&mut Self, Case) -> Tried,
    ) {
        let start = self.best.case.clone();
        let started = self.started;
        let settings = self.settings;
        let should_stop = || is_out_of_time(started, settings);
        let mut try_text = |text: Vec<u8>| {
            if should_stop() {
                return Tried::Stop;
            }
            match self.legal_case(format, text) {
                Some(case) => try_case(self, case),
                None => Tried::Passes,
            }
        };
        match shrink::shrink(format, start.text(), depth, &mut try_text, &should_stop) {
            Ok(shrunk) => {
                self.best.shrinking = Shrinking::Shrunk {
                    evaluations: shrunk.evaluations,
                    finished: shrunk.finished,
                };
            }
            Err(invalid) => self.note_error(CampaignError::CannotReadBack(invalid).into()),
        }
    }

    /// The cheapest way to run a candidate that can still show a failure like the best.
    fn quickest_mode(&self) -> RunMode {
        match self.best.failure.verdict {
            Verdict::WrongAnswer | Verdict::Disagreement | Verdict::UndefinedBehaviour => {
                RunMode::Quick
            }
            Verdict::RuntimeError => RunMode::CrashOnly,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
                RunMode::LimitsOnly { time_limit: self.target.subject.traits().time_limit }
            }
        }
    }

    /// A batch program can fail as a judge builds it, and yet pass on its fastest executor.
    fn shows_in(&mut self, mode: RunMode) -> bool {
        self.target.subject.traits().kind != SubjectKind::BatchProgram
            || self.like_failure_on(&self.best.case.clone(), mode).is_some()
    }

    fn depth(&self) -> SearchDepth {
        let is_cheap = self.target.subject.traits().is_cheap_to_run;
        if is_cheap { SearchDepth::Deep } else { SearchDepth::Shallow }
    }

    fn legal_case(&mut self, format: &dyn Format, text: Vec<u8>) -> Option<Case> {
        let inputs = &self.target.problem.inputs;
        let case = Case::new(input::validate(format, text).ok()?, Origin::Shrunk);
        match inputs.rejection(&case) {
            Ok(None) => Some(case),
            Ok(Some(_)) => None,
            Err(error) => {
                self.note_error(error);
                None
            }
        }
    }

    /// How `case` fails, if it fails like the best.
    fn like_failure_on(&mut self, case: &Case, mode: RunMode) -> Option<Failure> {
        match self.target.subject.evaluate_one(case, mode) {
            Ok(evaluation) => {
                let failure = evaluation.outcome.into_failure();
                failure.filter(|failure| failure.is_like(&self.best.failure))
            }
            Err(error) => {
                self.note_error(error);
                None
            }
        }
    }

    fn note_error(&mut self, error: Error) {
        if self.best.error.is_none() && !error.is_interruption() {
            self.best.error = Some(error);
        }
    }
}

fn is_out_of_time(started: Instant, settings: &Settings) -> bool {
    interrupt::is_requested() || started.elapsed() >= settings.shrink_time
}
