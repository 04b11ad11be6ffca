//! Studies a recipe on which a solution is slow: which of its terms matter, and how the time grows
//! with the size. Both are measured on smaller inputs, which are quick to run.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::batch::FailedCase;
use super::problem::Target;
use crate::case::{Case, Origin};
use crate::evaluation::RunMode;
use crate::input::recipe::ScaledRecipe;
use crate::input::{self, Format};
use crate::results::{Growth, RecipeNote};

// These numbers are tuned by hand and not critical.

/// The smallest size tried is the case's own, halved this many times.
const HALVINGS: u32 = 10;
/// Beyond the start of the program, a shorter time than this is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(3);
/// No larger size is tried after a run this long: to compare recipes, and to find the growth.
const LONG_ENOUGH_TO_COMPARE: Duration = Duration::from_millis(12);
const LONG_ENOUGH_FOR_GROWTH: Duration = Duration::from_millis(150);
const MAX_SIMPLIFYING_TIME: Duration = Duration::from_secs(3);
/// A simpler recipe is as good if it takes this part of the time.
const SHARE_AS_SLOW: f64 = 0.85;

pub(super) struct SlowRecipe<'a> {
    target: Target<'a>,
    format: &'a dyn Format,
    recipe: &'a ScaledRecipe,
    case: &'a Case,
    /// The first failure of any of its runs.
    failure: OnceCell<FailedCase>,
}

/// One run of the recipe at a lower scale.
#[derive(Clone, Copy)]
struct Timed {
    scale: f64,
    largest_count: u64,
    time: Duration,
    /// The time of the quickest run so far.
    start_up: Duration,
}

impl Timed {
    fn net_time(self) -> Duration {
        self.time - self.start_up
    }
}

impl<'a> SlowRecipe<'a> {
    /// None unless `case` came from a recipe.
    pub fn of(target: Target<'a>, case: &'a Case) -> Option<Self> {
        let Origin::Recipe(recipe) = &case.origin else { return None };
        Some(Self {
            target,
            format: target.problem.inputs.format.as_deref()?,
            recipe,
            case,
            failure: OnceCell::new(),
        })
    }

    /// A failure that one of its runs has shown, which matters if the solution had passed.
    pub fn into_failure(self) -> Option<FailedCase> {
        self.failure.into_inner()
    }

    pub fn note(&self) -> RecipeNote {
        RecipeNote { lines: self.recipe.describe(self.format), growth: None }
    }

    pub fn note_with_growth(&self) -> RecipeNote {
        RecipeNote { growth: self.growth(), ..self.note() }
    }

    /// The case of a simpler recipe that is as slow at a smaller size. The caller must see that it is
    /// at this size too.
    pub fn simplified(&self) -> Option<Case> {
        let started = Instant::now();
        let sample = *self.times_up_to(LONG_ENOUGH_TO_COMPARE).last()?;
        let enough = sample.start_up + sample.net_time().mul_f64(SHARE_AS_SLOW);
        let mut best = self.recipe.recipe.clone();
        // After a success, the next candidate to try has moved to the same place in the list.
        let mut next = 0;
        while started.elapsed() < MAX_SIMPLIFYING_TIME
            && let Some(recipe) = best.simplification(next)
        {
            let candidate = ScaledRecipe { recipe: Arc::new(recipe), scale: sample.scale };
            if self.legal_case(&candidate).and_then(|case| self.time_of(&case)) >= Some(enough) {
                best = candidate.recipe;
            } else {
                next += 1;
            }
        }
        if best == self.recipe.recipe {
            return None;
        }
        self.legal_case(&ScaledRecipe { recipe: best, scale: self.recipe.scale })
    }

    fn growth(&self) -> Option<Growth> {
        // Of equal counts, the first is named.
        let sizes = input::sizes(self.format, self.case.text());
        let (count, _) = sizes.into_iter().rev().max_by_key(|&(_, value)| value)?;
        let times = self.times_up_to(LONG_ENOUGH_FOR_GROWTH);
        let times: Vec<_> = times.iter().map(|it| (it.largest_count, it.net_time())).collect();
        Some(Growth { count, exponent: exponent_of(&times)? })
    }

    /// The measurable times, as the largest count doubles up to the case's own.
    fn times_up_to(&self, long_enough: Duration) -> Vec<Timed> {
        let doublings = (self.case.input.extent.largest_count.max(2) as f64).log2();
        let mut start_up = Duration::MAX;
        let mut times = Vec::new();
        for halvings in (0..=HALVINGS.min(doublings as u32)).rev() {
            let scale = self.recipe.scale * (1.0 - f64::from(halvings) / doublings);
            let smaller = ScaledRecipe { scale, ..self.recipe.clone() };
            let Some(case) = self.legal_case(&smaller) else { continue };
            let Some(time) = self.time_of(&case) else { break };
            start_up = start_up.min(time);
            let timed =
                Timed { scale, largest_count: case.input.extent.largest_count, time, start_up };
            if timed.net_time() >= MEASURABLE {
                times.push(timed);
            }
            if timed.net_time() >= long_enough && times.len() > 1 {
                break;
            }
        }
        times
    }

    fn legal_case(&self, recipe: &ScaledRecipe) -> Option<Case> {
        let case = Case::new(recipe.build(self.format)?, Origin::Recipe(recipe.clone()));
        self.target.problem.inputs.rejection(&case).ok()?.is_none().then_some(case)
    }

    /// None if the solution fails.
    fn time_of(&self, case: &Case) -> Option<Duration> {
        let mode = RunMode::LimitsOnly { time_limit: self.target.subject.traits().time_limit };
        let evaluation = self.target.subject.evaluate_one(case, mode).ok()?;
        let Some(failure) = evaluation.outcome.into_failure() else {
            return Some(evaluation.cost.time);
        };
        self.failure.get_or_init(|| FailedCase {
            case: Arc::new(case.clone()),
            failure,
            position: None,
        });
        None
    }

    /// Whether `other` takes about as long as the case itself, within the limits.
    pub fn is_as_slow(&self, other: &Case) -> bool {
        let times = self.time_of(other).zip(self.time_of(self.case));
        times.is_some_and(|(other, own)| other >= own.mul_f64(SHARE_AS_SLOW))
    }
}

/// The slope of time over size on logarithmic axes, across the last three measurements.
fn exponent_of(times: &[(u64, Duration)]) -> Option<f64> {
    let &(large, long) = times.last()?;
    let (small, short) = times[times.len().saturating_sub(3)];
    (large > small).then(|| long.div_duration_f64(short).ln() / (large as f64 / small as f64).ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponent_needs_two_sizes() {
        let times = [(500, 9), (1000, 10), (2000, 41), (4000, 160)];
        let times = times.map(|(size, millis)| (size, Duration::from_millis(millis)));
        assert!((exponent_of(&times).unwrap() - 2.0).abs() < 1e-9);
        assert_eq!(exponent_of(&times[..1]), None);
        assert_eq!(exponent_of(&[]), None);
    }
}
