//! What one rung of the ladder has learned: its best recipes, and what its cases cost.

use std::sync::Arc;
use std::time::Duration;

use super::elites::Elites;
use crate::case::Case;
use crate::evaluation::{Cost, Trace};
use crate::input::fingerprint;
use crate::input::recipe::{Recipe, Rung};

// These numbers are tuned on the bug zoo, and none is critical.

/// A rung starts again after this many cases in which its best score has not risen by this factor.
const CASES_BEFORE_RESTART: u64 = 700;
const CLEAR_GAIN: f64 = 1.2;
/// Where only time tells recipes apart, this many are kept.
const TIMED_NICHES: u64 = 24;
/// On a shorter input than this, a time is mostly noise.
const MIN_BYTES_TO_TIME: usize = 8 << 10;
/// A timed rung is worth its noise only if its cases are this many times as quick as the top's.
const MIN_SAVING: u32 = 8;
/// Rough costs, for sharing time between rungs without a clock.
const CASE_TIME: Duration = Duration::from_micros(50);
const NANOSECONDS_PER_VALUE: u64 = 200;
const NANOSECONDS_PER_BLOCK: u64 = 5;
/// A traced score is in rounds of a loop. All the work and the stack are made comparable with that.
const BLOCKS_PER_ROUND: f64 = 4.0;
const STACK_BYTES_PER_ROUND: f64 = 16.0;
/// A timed score is in nanoseconds. By this rate, usual limits on memory and time count the same.
const NANOSECONDS_PER_BYTE: f64 = 4.0;

pub(super) struct RungState {
    pub rung: Rung,
    pub cases: u64,
    pub elites: Elites,
    /// Estimates of what one case takes, and of what all have taken.
    case_time: Duration,
    spent: Duration,
    /// Whether its scores come from traces.
    has_traces: bool,
    costs: CostRange,
    /// The best score when it last rose clearly, and how many cases there had been by then.
    last_gain: (f64, u64),
}

/// The costs of a rung's inputs that are about as large as they can be there.
#[derive(Default)]
struct CostRange {
    largest_count: u64,
    least: f64,
    most: f64,
}

impl CostRange {
    fn add(&mut self, case: &Case, cost: f64) {
        let count = case.input.extent.largest_count;
        if count > 2 * self.largest_count {
            *self = Self { largest_count: count, least: cost, most: cost };
        } else if 2 * count > self.largest_count {
            self.least = self.least.min(cost);
        }
        self.most = self.most.max(cost);
    }
}

impl RungState {
    pub fn new(rung: Rung) -> Self {
        Self {
            rung,
            cases: 0,
            elites: Elites::default(),
            case_time: least_case_time(rung),
            spent: Duration::ZERO,
            has_traces: false,
            costs: CostRange::default(),
            last_gain: (0.0, 0),
        }
    }

    /// How many times as much its costliest input takes as the cheapest that is as large.
    pub fn cost_ratio(&self) -> f64 {
        self.costs.most / self.costs.least.max(1.0)
    }

    /// Whether its cases take nearly as long as the largest, as when a program is slow to start.
    /// Their times then say little about their inputs.
    pub fn saves_little_beside(&self, top: &RungState) -> bool {
        let has_times = !self.has_traces && self.elites.best_score() > 0.0;
        has_times && self.case_time * MIN_SAVING > top.case_time
    }

    pub fn time_after_next_case(&self) -> Duration {
        self.spent + self.case_time
    }

    pub fn start_case(&mut self) {
        self.cases += 1;
        self.spent += self.case_time;
    }

    /// Takes in what one case took, as far as that may be known.
    pub fn update_case_time(&mut self, running_time: Duration, trace: Option<&Trace>) {
        let tracing_time =
            Duration::from_nanos(trace.map_or(0, |it| it.work) * NANOSECONDS_PER_BLOCK);
        let time = least_case_time(self.rung) + running_time + tracing_time;
        self.case_time = (self.case_time * 3 + time) / 4;
    }

    /// Evolution soon settles on one sort of recipe, and the slowest may be of another. What it has
    /// found is not lost, as the higher rungs keep it.
    pub fn restart_if_stuck(&mut self) {
        let (score, cases) = self.last_gain;
        if self.elites.best_score() > score * CLEAR_GAIN {
            self.last_gain = (self.elites.best_score(), self.cases);
        } else if self.cases > cases + CASES_BEFORE_RESTART {
            self.elites = Elites::default();
            self.last_gain = (0.0, self.cases);
        }
    }

    pub fn add_traced(&mut self, case: &Case, recipe: &Arc<Recipe>, trace: &Trace) {
        /// These two niches come after those of all edges.
        const ALL_WORK: u64 = 1 << 16;
        const STACK: u64 = ALL_WORK + 1;
        if !self.has_traces {
            // Times cannot be compared with counts.
            self.elites = Elites::default();
            self.costs = CostRange::default();
            self.has_traces = true;
        }
        self.elites.offer(ALL_WORK, trace.work as f64 / BLOCKS_PER_ROUND, recipe);
        self.elites.offer(STACK, trace.stack as f64 / STACK_BYTES_PER_ROUND, recipe);
        for &(edge, count) in &trace.edges {
            self.elites.offer(edge.into(), count as f64, recipe);
        }
        self.costs.add(case, trace.work as f64);
    }

    pub fn add_timed(&mut self, case: &Case, recipe: &Arc<Recipe>, cost: Cost) {
        if self.has_traces {
            return;
        }
        let score = cost.time.as_nanos() as f64 + cost.memory as f64 * NANOSECONDS_PER_BYTE;
        self.elites.offer(fingerprint(case.text()) % TIMED_NICHES, score, recipe);
        if case.text().len() > MIN_BYTES_TO_TIME {
            self.costs.add(case, score);
        }
    }
}

fn least_case_time(rung: Rung) -> Duration {
    CASE_TIME + Duration::from_nanos(rung.values * NANOSECONDS_PER_VALUE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed_rung(values: u64, milliseconds: u64) -> RungState {
        let mut state = RungState::new(Rung { scale: 1.0, values });
        for _ in 0..20 {
            state.update_case_time(Duration::from_millis(milliseconds), None);
        }
        state.elites.offer(0, 1.0, &Arc::new(Recipe::default()));
        state
    }

    #[test]
    fn small_inputs_save_little_only_if_the_program_is_slow_to_start_and_is_not_traced() {
        let top = timed_rung(100_000, 500);
        assert!(!timed_rung(500, 2).saves_little_beside(&top));
        let mut slow_to_start = timed_rung(500, 150);
        assert!(slow_to_start.saves_little_beside(&top));
        slow_to_start.has_traces = true;
        assert!(!slow_to_start.saves_little_beside(&top));
    }
}
