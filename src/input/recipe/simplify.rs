//! Simpler recipes to try in place of one that evolved, which is full of terms that do not matter.

use super::formula::{Amount, Base, Formula, IndexShape};
use super::{Phase, Recipe, TreeLabels};

#[derive(Clone, Copy)]
enum Simplification {
    DropPhase(usize),
    StopInterleaving,
    KeepTreeLabels,
    Replace { phase: usize, field: usize, formula: Formula },
}

impl Recipe {
    /// One of the recipes that are simpler than this in one point. Those that remove the most come
    /// first, and there are none from some index on.
    pub fn simplification(&self, index: usize) -> Option<Recipe> {
        let mut recipe = self.clone();
        match *self.simplifications().get(index)? {
            Simplification::DropPhase(at) => _ = recipe.phases.remove(at),
            Simplification::StopInterleaving => recipe.interleaves = false,
            Simplification::KeepTreeLabels => recipe.tree_labels = TreeLabels::AsBuilt,
            Simplification::Replace { phase, field, formula } => {
                recipe.phases[phase].formulas[field].1 = formula;
            }
        }
        Some(recipe)
    }

    fn simplifications(&self) -> Vec<Simplification> {
        let mut all = Vec::new();
        if self.phases.len() > 1 {
            all.extend((0..self.phases.len()).map(Simplification::DropPhase));
            all.extend(self.interleaves.then_some(Simplification::StopInterleaving));
        }
        if self.tree_labels != TreeLabels::AsBuilt {
            all.push(Simplification::KeepTreeLabels);
        }
        for (phase, Phase { formulas, .. }) in self.phases.iter().enumerate() {
            for (field, &(_, old)) in formulas.iter().enumerate() {
                let plainer = plainer_formulas(old).into_iter().filter(|&formula| formula != old);
                all.extend(plainer.map(|formula| Simplification::Replace {
                    phase,
                    field,
                    formula,
                }));
            }
        }
        all
    }
}

fn plainer_formulas(formula: Formula) -> Vec<Formula> {
    if formula == Formula::RANDOM || formula.base == Base::Scaled {
        return Vec::new();
    }
    let zero = Amount::ZERO;
    let mut plainer = vec![
        Formula::LOWEST,
        Formula { noise: zero, ..formula },
        Formula { offset: zero, ..formula },
    ];
    // Without a step, the index does not show.
    if formula.step != zero {
        plainer.push(Formula { step: zero, ..formula });
        plainer.push(Formula { every: zero, period: zero, shape: IndexShape::Linear, ..formula });
    }
    plainer
}
