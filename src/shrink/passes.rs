//! The passes by name, the order in which they run, and what each achieved.

use std::time::{Duration, Instant};

use super::shrinker::{CandidateCounts, Shrinker};
use super::{graphs, integers, lists, nodes, order, random, shuffles};

struct Pass {
    name: &'static str,
    run: fn(&mut Shrinker<'_>),
}

/// A pass is named after its function, so the log leads straight to the code.
macro_rules! passes {
    ($($module:ident::$function:ident),* $(,)?) => {
        &[$(Pass { name: stringify!($function), run: $module::$function }),*]
    };
}

/// Those that remove values come first, since that makes every later candidate cheaper.
const USUAL: &[Pass] = passes![
    lists::keep_beginnings,
    nodes::hoist_nodes,
    graphs::remove_vertices,
    lists::delete_items,
    lists::truncate_lists,
    random::restart_from_short_input,
    integers::simplify_in_bulk,
    integers::replace_by_ranks,
    lists::join_lists,
    lists::fold_items,
    shuffles::sort_shuffles,
    integers::lower_equal_values,
    integers::lower_all_numbers,
    integers::lower_each_value,
    order::sort_items,
    integers::lower_pairs,
];

/// These cost more evaluations for each success.
const THOROUGH: &[Pass] = passes![
    lists::delete_from_short_lists,
    lists::delete_runs_of_bytes,
    nodes::simplify_nodes,
    integers::lower_each_value_thoroughly,
    order::swap_items,
];

const LAST_RESORT: &[Pass] = passes![random::search_shorter_inputs];

/// A stage runs only when those before it find nothing. After any success the first runs again.
const STAGES: [&[Pass]; 3] = [USUAL, THOROUGH, LAST_RESORT];

/// What one pass did, over all its runs.
pub(super) struct PassStatistics {
    pub name: &'static str,
    pub counts: CandidateCounts,
    pub time: Duration,
}

/// Every pass that ran, in the order of their first runs.
#[derive(Default)]
pub(super) struct ShrinkStatistics(pub Vec<PassStatistics>);

/// Runs passes until none finds anything, or the shrinker is stopped.
pub(super) fn run_all(shrinker: &mut Shrinker<'_>) -> ShrinkStatistics {
    let mut statistics = ShrinkStatistics::default();
    let mut stage = 0;
    while stage < STAGES.len() && !shrinker.is_stopped() {
        let improved = shrinker.improves(|shrinker| {
            for pass in STAGES[stage] {
                run_pass(shrinker, pass, &mut statistics);
            }
        });
        stage = if improved { 0 } else { stage + 1 };
    }
    statistics
}

fn run_pass(shrinker: &mut Shrinker<'_>, pass: &Pass, statistics: &mut ShrinkStatistics) {
    if shrinker.is_stopped() {
        return;
    }
    let before = shrinker.counts();
    let started = Instant::now();
    (pass.run)(shrinker);
    let after = shrinker.counts();
    let total = statistics.of(pass.name);
    total.time += started.elapsed();
    total.counts.candidates += after.candidates - before.candidates;
    total.counts.evaluations += after.evaluations - before.evaluations;
    total.counts.accepted += after.accepted - before.accepted;
}

impl ShrinkStatistics {
    fn of(&mut self, name: &'static str) -> &mut PassStatistics {
        let known = self.0.iter().position(|pass| pass.name == name);
        let index = known.unwrap_or_else(|| {
            let counts = CandidateCounts::default();
            self.0.push(PassStatistics { name, counts, time: Duration::ZERO });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// Logs a line for each pass that proposed anything.
    pub fn log(&self) {
        for PassStatistics { name, counts, time } in &self.0 {
            let CandidateCounts { candidates, evaluations, accepted } = *counts;
            if candidates > 0 {
                tracing::debug!(candidates, evaluations, accepted, ?time, "pass {name}");
            }
        }
    }
}
