//! Runs generated cases on many solutions and many threads, until each solution has failed or the
//! budget is spent.

use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::batch::{BatchObserver, BatchRunner, Stop};
use super::inputs::GeneratedCases;
use super::problem::Target;
use super::schedule::{Batch, Scheduler, Turn, Turns, lanes_for};
use super::settings::Settings;
use crate::case::Case;
use crate::evaluation::{Evaluation, RunMode, Wanted};
use crate::input::sampler_v1::Exhausted;
use crate::input::{Class, Size};
use crate::interrupt;
use crate::results::Coverage;
use crate::sync::{lock, on_threads};

/// In a timed search, one run of a reference may take this part of the time, or at least this long.
/// Both are tuned on the bug zoo, and not critical.
const REFERENCE_TIME_PART: u32 = 25;
const MIN_REFERENCE_TIME: Duration = Duration::from_millis(400);
/// In the opening it may take this long, or this many times what its quickest case took in all.
const OPENING_REFERENCE_TIME: Duration = Duration::from_millis(120);
const OPENING_REFERENCE_FACTOR: u32 = 4;

/// How one solution's search went.
#[derive(Default)]
pub(super) struct SearchResult {
    pub coverage: Coverage,
    pub exhausted: Option<Exhausted>,
    /// Of several, this is the earliest, which is the one that a single thread would have met.
    pub stop: Option<SearchStop>,
}

pub(super) struct SearchStop {
    pub cause: Stop,
    pub position: u64,
    /// The size of the case that it stopped at, if that was made to a size.
    pub size: Option<Size>,
    pub is_in_opening: bool,
}

struct Search<'a> {
    targets: &'a [Target<'a>],
    settings: &'a Settings,
    started: Instant,
    state: Mutex<SearchState<'a>>,
}

struct SearchState<'a> {
    turns: Turns<'a>,
    results: Vec<SearchResult>,
}

/// Returns a result for each target.
pub(super) fn search(targets: &[Target], settings: &Settings) -> Vec<SearchResult> {
    let mut turns = Turns::new(settings.jobs, settings.time);
    for target in targets {
        let lanes = lanes_for(*target, settings);
        turns.add(Scheduler::new(lanes, settings.cases, settings.shard));
    }
    let results = targets.iter().map(|_| SearchResult::default()).collect();
    let state = Mutex::new(SearchState { turns, results });
    let search = Search { targets, settings, started: Instant::now(), state };

    settings.progress.searching.store(targets.len(), Ordering::Relaxed);
    on_threads(settings.jobs, || search.work());
    settings.progress.searching.store(0, Ordering::Relaxed);

    let mut state = lock(&search.state);
    let mut results = std::mem::take(&mut state.results);
    for (at, result) in results.iter_mut().enumerate() {
        let scheduler = state.turns.scheduler(at);
        scheduler.log_shares(targets[at].name);
        result.exhausted = scheduler.exhausted();
    }
    results
}

/// How long one run of a reference may take.
pub(super) fn usual_reference_time(settings: &Settings) -> Duration {
    match (settings.time, settings.cases) {
        (Some(time), None) => (time / REFERENCE_TIME_PART).max(MIN_REFERENCE_TIME),
        // With a number of cases to run, what is compared must not depend on the clock.
        _ => Duration::MAX,
    }
}

impl Search<'_> {
    /// One thread's part of the search.
    fn work(&self) {
        let mut generated = GeneratedCases::default();
        let mut last_turn = None;
        while let Some((turn, batch, mut coverage)) = self.next_batch(last_turn) {
            last_turn = Some(turn);
            let started = Instant::now();
            let mut runner = BatchRunner {
                target: self.targets[turn.solution],
                seed: self.settings.seed,
                mode: RunMode::Search {
                    reference_time: self.reference_time(&batch),
                    wanted: Wanted::JUDGEMENT,
                },
                coverage: &mut coverage,
                observer: &mut SearchObserver {
                    search: self,
                    solution: turn.solution,
                    lane: batch.lane,
                },
            };
            let stop = runner.run(&batch.requests, &mut generated);
            self.finish_batch(turn.solution, &batch, started.elapsed(), coverage, stop);
        }
    }

    fn next_batch(&self, last_turn: Option<Turn>) -> Option<(Turn, Batch, Coverage)> {
        if interrupt::is_requested() {
            return None;
        }
        let mut state = lock(&self.state);
        let (turn, batch) = state.turns.next_batch(last_turn, self.started.elapsed())?;
        Some((turn, batch, state.results[turn.solution].coverage.empty_part()))
    }

    fn finish_batch(
        &self,
        solution: usize,
        batch: &Batch,
        took: Duration,
        coverage: Coverage,
        stop: Option<(usize, Stop)>,
    ) {
        let name = self.targets[solution].name;
        tracing::trace!(
            solution = name,
            first = batch.positions[0],
            cases = coverage.cases,
            ?took,
            "batch"
        );
        self.settings.progress.cases.fetch_add(coverage.cases, Ordering::Relaxed);
        let mut state = lock(&self.state);
        state.turns.finish_batch(solution, batch, took);
        state.results[solution].coverage.merge(coverage);
        let Some((index, stop)) = stop else { return };
        let position = batch.positions[index];
        state.turns.end(solution, position, took);
        if matches!(&stop, Stop::Error(error) if error.is_interruption()) {
            return;
        }
        tracing::debug!(solution = name, position, elapsed = ?self.started.elapsed(), "search stopped");
        let earliest = &mut state.results[solution].stop;
        if earliest.as_ref().is_none_or(|known| position < known.position) {
            let class = batch.requests[index].case_id().map(|id| id.class);
            let size = class.filter(|class| class.has_fixed_size()).map(Class::size);
            *earliest = Some(SearchStop {
                cause: stop,
                position,
                size,
                is_in_opening: batch.is_in_opening,
            });
        }
    }

    fn reference_time(&self, batch: &Batch) -> Duration {
        let usual = usual_reference_time(self.settings);
        // One quick solution will meet large cases again, so its small cases need not wait long for
        // a brute force now. A slow one, or one of many, may run nothing but its opening.
        if batch.is_in_opening && self.targets.len() == 1 && usual < Duration::MAX {
            return (batch.estimate * OPENING_REFERENCE_FACTOR)
                .clamp(OPENING_REFERENCE_TIME, usual);
        }
        usual
    }
}

struct SearchObserver<'a, 'b> {
    search: &'a Search<'b>,
    solution: usize,
    lane: Option<usize>,
}

impl BatchObserver for SearchObserver<'_, '_> {
    fn observe(&mut self, cases: &[Case], evaluations: &[Evaluation]) {
        lock(&self.search.state).turns.scheduler(self.solution).observe(
            self.lane,
            cases,
            evaluations,
        );
    }

    fn should_stop(&self) -> bool {
        let now = self.search.started.elapsed();
        interrupt::is_requested() || lock(&self.search.state).turns.is_past_deadline(now)
    }
}
