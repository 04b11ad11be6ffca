//! The best recipe of each *niche* on one rung, such as the one that takes a certain edge most often.
//! Keeping many sorts of recipe stops the search from settling on the first loop that it can make
//! longer.

use std::sync::Arc;

use foldhash::HashMap;

use crate::input::recipe::Recipe;
use crate::input::sampler_v1::Rng;

// These numbers are tuned on the bug zoo, and none is critical.

/// The best of up to this many recipes is varied.
const MAX_RIVALS: u64 = 12;
/// A recipe is tried on the next rung if it has at least this part of the highest merit.
const MIN_SHARE_TO_PROMOTE: f64 = 0.2;
/// Its niche sends another once it has improved by this factor.
const GAIN_TO_PROMOTE_AGAIN: f64 = 1.15;
/// What is usual in a niche is judged by this many first scores.
const USUAL_SCORES: u32 = 30;

#[derive(Default)]
pub(super) struct Elites {
    indices: HashMap<u64, usize>,
    /// In the order in which the niches were first seen, so that no choice depends on a hash order.
    list: Vec<Elite>,
    best_score: f64,
}

struct Elite {
    recipe: Arc<Recipe>,
    score: f64,
    /// The mean of the niche's first scores, and how many of those it has had. The very first counts
    /// as 0, which favours a niche that few recipes reach.
    usual_score: f64,
    offers: u32,
    /// The niche's score when it last sent a recipe to the next rung.
    promoted_score: Option<f64>,
}

impl Elite {
    /// A loop that reads the input is long for every recipe, and so says nothing for this one.
    fn merit(&self) -> f64 {
        self.score - self.usual_score
    }
}

impl Elites {
    pub fn offer(&mut self, niche: u64, score: f64, recipe: &Arc<Recipe>) {
        self.best_score = self.best_score.max(score);
        let at = *self.indices.entry(niche).or_insert(self.list.len());
        let Some(elite) = self.list.get_mut(at) else {
            let recipe = recipe.clone();
            self.list.push(Elite {
                recipe,
                score,
                usual_score: 0.0,
                offers: 0,
                promoted_score: None,
            });
            return;
        };
        if elite.offers < USUAL_SCORES {
            elite.offers += 1;
            elite.usual_score += (score - elite.usual_score) / f64::from(elite.offers + 1);
        }
        // An equal recipe replaces the elite too, so that the search moves on where it is flat.
        if score >= elite.score {
            elite.score = score;
            elite.recipe = recipe.clone();
        }
    }

    pub fn best_score(&self) -> f64 {
        self.best_score
    }

    pub fn choose(&self, rng: &mut Rng) -> Option<&Recipe> {
        if self.list.is_empty() {
            return None;
        }
        let rivals = (0..=rng.below(MAX_RIVALS)).map(|_| &self.list[rng.index(self.list.len())]);
        rivals.max_by(|a, b| a.merit().total_cmp(&b.merit())).map(|elite| &*elite.recipe)
    }

    /// The best recipe that the next rung has not had yet, if it is good enough.
    pub fn promote(&mut self) -> Option<Arc<Recipe>> {
        let highest_merit = self.list.iter().map(Elite::merit).fold(0.0, f64::max);
        let is_due = |elite: &&Elite| {
            let is_good = elite.merit() >= highest_merit * MIN_SHARE_TO_PROMOTE
                || elite.score == self.best_score;
            is_good
                && elite
                    .promoted_score
                    .is_none_or(|sent| elite.score > sent * GAIN_TO_PROMOTE_AGAIN)
        };
        let due = self.list.iter().filter(is_due).max_by(|a, b| a.score.total_cmp(&b.score))?;
        let recipe = due.recipe.clone();
        for elite in self.list.iter_mut().filter(|elite| Arc::ptr_eq(&elite.recipe, &recipe)) {
            elite.promoted_score = Some(elite.score);
        }
        Some(recipe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_niche_promotes_again_only_when_it_is_clearly_better() {
        let [first, slightly_better, far_better] = [(); 3].map(|()| Arc::new(Recipe::default()));
        let mut elites = Elites::default();
        elites.offer(1, 100.0, &first);
        elites.offer(2, 90.0, &first);
        assert!(Arc::ptr_eq(&elites.promote().unwrap(), &first));
        elites.offer(1, 101.0, &slightly_better);
        assert!(elites.promote().is_none());
        elites.offer(1, 900.0, &far_better);
        assert!(Arc::ptr_eq(&elites.promote().unwrap(), &far_better));
    }
}
