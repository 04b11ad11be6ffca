//! Recipes that evolve, and climb a ladder of sizes.
//!
//! The rungs share the time, so the lowest tries thousands of recipes while the top one tries a
//! few. A rung takes the best of the rung below, and variations of its own best.

use std::sync::Arc;
use std::time::Duration;

use super::answer_kind::AnswerKinds;
use super::rung::RungState;
use super::{CaseRequest, CaseSource, Prospect, Timing};
use crate::campaign::inputs::{Derivation, Inputs};
use crate::campaign::problem::Target;
use crate::case::{Case, Origin};
use crate::evaluation::{Evaluation, Tracing, Wanted};
use crate::input::recipe::{Ladder, Recipe, RecipeMaker, ScaledRecipe};
use crate::input::sampler_v1::Rng;
use crate::input::{Dictionary, Format};

// These numbers are tuned on the bug zoo, and none is critical.

/// Up to this many values, cost is counted by tracing, since a run is too short to time. Above it
/// CPU time decides, which also sees the work that is done inside libraries.
const MAX_TRACED_VALUES: u64 = 12_000;
/// The lowest rung starts with this many recipes that are made up.
const FIRST_RECIPES: u64 = 60;
/// The shares of the time of the lowest rungs, and of each other one.
const LOWEST_WEIGHTS: [u32; 2] = [4, 2];
const OTHER_WEIGHT: u32 = 1;
/// The share of the top rung instead, if the lowest saves little time.
const TOP_WEIGHT: u32 = 6;
/// A rung is *promising* if one of its inputs costs this many times as much as another as large.
/// The share of the rung above it is then multiplied by this.
const PROMISING_RATIO: f64 = 12.0;
const PROMISING_FACTOR: u32 = 6;
/// Prospects are good if a rung above the lowest has this ratio.
const GOOD_RATIO: f64 = 25.0;
/// They are poor if, after this many cases on the top rung, the limit is this many times any run.
const MIN_CASES_TO_GIVE_UP: u64 = 40;
const HOPELESS_FACTOR: u32 = 50;

/// What makes one recipe better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::campaign) enum Objective {
    /// The solution needs more time or memory.
    Cost,
    /// The answer is of a new kind, or has larger numbers, as an overflow needs.
    Answers,
}

pub(in crate::campaign) struct RecipeSource<'a> {
    inputs: &'a Inputs,
    format: &'a dyn Format,
    dictionary: Arc<Dictionary>,
    rng: Rng,
    objective: Objective,
    timing: Timing,
    time_limit: Duration,
    longest_time: Duration,
    may_trace: bool,
    answer_kinds: AnswerKinds,
    /// Empty until the first case is asked for.
    rungs: Vec<RungState>,
}

impl<'a> RecipeSource<'a> {
    pub fn new(
        target: Target<'a>,
        format: &'a dyn Format,
        dictionary: Arc<Dictionary>,
        rng: Rng,
        objective: Objective,
        timing: Timing,
    ) -> Self {
        Self {
            inputs: &target.problem.inputs,
            format,
            dictionary,
            rng,
            objective,
            timing,
            time_limit: target.subject.traits().time_limit,
            longest_time: Duration::ZERO,
            may_trace: false,
            answer_kinds: AnswerKinds::default(),
            rungs: Vec::new(),
        }
    }

    fn is_above_promising(&self, at: usize) -> bool {
        at > 0 && self.rungs[at - 1].cost_ratio() >= PROMISING_RATIO
    }

    fn weight_of(&self, at: usize) -> u32 {
        let top = self.rungs.len() - 1;
        let usual =
            match self.objective {
                Objective::Cost if self.rungs[0].saves_little_beside(&self.rungs[top]) => {
                    if at == top { TOP_WEIGHT } else { OTHER_WEIGHT }
                }
                Objective::Cost => LOWEST_WEIGHTS.get(at).copied().unwrap_or(OTHER_WEIGHT),
                Objective::Answers => OTHER_WEIGHT,
            };
        if self.is_above_promising(at) { usual * PROMISING_FACTOR } else { usual }
    }

    fn recipe_for(&mut self, at: usize, ladder: &Ladder) -> Arc<Recipe> {
        let is_top = at + 1 == self.rungs.len();
        let prefers_promotion = match self.objective {
            Objective::Cost => !self.rng.one_in(if is_top { 4 } else { 2 }),
            Objective::Answers => self.rng.one_in(3),
        };
        if at > 0
            && prefers_promotion
            && let Some(recipe) = self.rungs[at - 1].elites.promote()
        {
            return recipe;
        }
        let makes_up_one_in = match self.objective {
            _ if at == 0 && self.rungs[at].cases < FIRST_RECIPES => 1,
            Objective::Cost => 3,
            Objective::Answers => 2,
        };
        let elites = &self.rungs[at].elites;
        let parents = elites.choose(&mut self.rng).zip(elites.choose(&mut self.rng));
        let parents = parents.filter(|_| !self.rng.one_in(makes_up_one_in));
        let is_lopsided = self.objective == Objective::Answers && self.rng.one_in(2);
        let is_reproportioned =
            self.rungs[at].cost_ratio() >= PROMISING_RATIO && self.rng.one_in(2);
        let mut maker = RecipeMaker { ladder, dictionary: &self.dictionary, rng: &mut self.rng };
        Arc::new(match parents {
            Some((parent, _)) if is_reproportioned => maker.reproportioned(parent),
            Some((parent, donor)) => maker.variation(parent, donor),
            None if is_lopsided => maker.any_lopsided(),
            None => maker.any(),
        })
    }

    fn learn_from(&mut self, case: &Case, evaluation: &Evaluation) {
        let Origin::Recipe(ScaledRecipe { recipe, scale }) = &case.origin else { return };
        let Some(state) = self.rungs.iter_mut().find(|state| state.rung.scale == *scale) else {
            return;
        };
        self.longest_time = self.longest_time.max(evaluation.cost.time);
        let trace = evaluation.traces.solution.as_deref();
        let running_time = match self.timing {
            Timing::Steers => evaluation.cost.time,
            Timing::Ignored => Duration::ZERO,
        };
        state.update_case_time(running_time, trace);

        tracing::trace!(
            objective = ?self.objective,
            values = state.rung.values,
            time = ?evaluation.cost.time,
            work = trace.map(|it| it.work),
            "recipe"
        );
        match (self.objective, trace) {
            (Objective::Answers, _) => {
                // An answer that is too much for the reference cannot be found wrong.
                if self.timing == Timing::Ignored || !evaluation.outcome.is_undecided() {
                    let kind = self.answer_kinds.of(evaluation);
                    for niche in kind.features {
                        state.elites.offer(niche, kind.magnitude, recipe);
                    }
                }
            }
            (Objective::Cost, Some(trace)) => state.add_traced(case, recipe, trace),
            (Objective::Cost, None) if self.timing == Timing::Steers => {
                state.add_timed(case, recipe, evaluation.cost);
            }
            (Objective::Cost, None) => {}
        }
    }
}

impl CaseSource for RecipeSource<'_> {
    fn next(&mut self) -> Option<CaseRequest> {
        let ladder = self.inputs.ladder(self.format);
        if self.rungs.is_empty() {
            self.rungs = ladder.rungs.iter().copied().map(RungState::new).collect();
        }
        let time_after = |at: usize| self.rungs[at].time_after_next_case();
        let at = (0..self.rungs.len()).min_by_key(|&at| time_after(at) / self.weight_of(at))?;
        if at + 1 < self.rungs.len() {
            self.rungs[at].restart_if_stuck();
        }
        let recipe = self.recipe_for(at, ladder);
        let state = &mut self.rungs[at];
        state.start_case();

        let is_for_cost = self.objective == Objective::Cost;
        let is_countable = state.rung.values <= MAX_TRACED_VALUES || self.timing == Timing::Ignored;
        let wanted = Wanted {
            // Waiting for a slow reference would leave no time for evolution.
            judgement: !is_for_cost || self.timing == Timing::Ignored,
            tracing: Tracing {
                solution: self.may_trace && is_for_cost && is_countable,
                reference: false,
            },
        };
        let scaled = ScaledRecipe { recipe, scale: state.rung.scale };
        Some(CaseRequest::Derive(Box::new(Derivation::Build(scaled)), wanted))
    }

    fn prospect(&self) -> Prospect {
        let Some(top) = self.rungs.last().filter(|_| self.objective == Objective::Cost) else {
            return Prospect::Usual;
        };
        let highest_ratio =
            self.rungs.iter().skip(1).map(RungState::cost_ratio).fold(0.0, f64::max);
        if top.cases >= MIN_CASES_TO_GIVE_UP
            && self.longest_time * HOPELESS_FACTOR < self.time_limit
        {
            Prospect::Poor
        } else if highest_ratio >= GOOD_RATIO {
            Prospect::Good
        } else {
            Prospect::Usual
        }
    }

    fn allow_tracing(&mut self, is_allowed: bool) {
        self.may_trace = is_allowed;
    }

    fn observe(&mut self, cases: &[Case], evaluations: &[Evaluation]) {
        for (case, evaluation) in cases.iter().zip(evaluations) {
            self.learn_from(case, evaluation);
        }
    }
}
