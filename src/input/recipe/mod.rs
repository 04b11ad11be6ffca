//! Recipes: short descriptions of an input that can be built at any size.
//!
//! The inputs that make a program slow are nearly always simple patterns, such as a path whose
//! weights fall. A recipe splits every list into a few *phases*, and gives each field of a phase a
//! formula in the item's index. Its quantities are relative to the list's length and the field's
//! range. So it can be scored on a small input, and then built as large as the format allows.
//!
//! The odds in this folder are tuned on the bug zoo, and none is critical.

mod describe;
mod formula;
mod ladder;
mod provider;
mod simplify;
#[cfg(test)]
mod tests;
mod vary;

use std::sync::Arc;

use super::drivers::AnyProvider;
use super::record::Site;
use super::{Format, Input, Source};
use formula::Formula;

pub(crate) use ladder::{Ladder, Rung};
pub(super) use provider::RecipeProvider;
pub(crate) use vary::RecipeMaker;

/// Whatever it does not mention is as large as it can be if it is a count, and random otherwise.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Recipe {
    counts: Vec<(Site, CountRule)>,
    /// With none, it is as if there were one with no formula.
    phases: Vec<Phase>,
    /// Whether the phases take turns, and do not follow one another.
    interleaves: bool,
    /// Whether lists inside a list, such as the rows of a grid, count as one long list.
    joins_lists: bool,
    tree_labels: TreeLabels,
    /// For its random parts.
    pub seed: u64,
}

#[derive(Clone, PartialEq)]
struct Phase {
    /// Its share of a list, relative to the other phases. With 0 it has a single item.
    weight: u64,
    formulas: Vec<(Site, Formula)>,
}

/// A count, relative to the most that it can be at some scale.
#[derive(Clone, Copy, PartialEq)]
enum CountRule {
    Most,
    /// That less this. A pattern may need an odd length, say.
    Short(u8),
    /// The most divided by this.
    Part(u8),
    SquareRoot,
    /// This far above its lower bound.
    Few(u8),
    /// This number, once the scale allows it.
    UpTo(i128),
    Random,
}

/// A tree is built with each parent before its children, and then numbered like this.
#[derive(Clone, Copy, Default, PartialEq)]
enum TreeLabels {
    #[default]
    AsBuilt,
    Reversed,
    Shuffled,
}

/// A recipe with the size to build it at.
#[derive(Clone)]
pub(crate) struct ScaledRecipe {
    pub recipe: Arc<Recipe>,
    /// A count that can go up to `hi` goes up to `hi^scale`, so 1 is the full size.
    pub scale: f64,
}

impl ScaledRecipe {
    /// None if it gives no legal input.
    pub fn build(&self, format: &dyn Format) -> Option<Input> {
        self.draft(format).0
    }

    /// The recipe in a few lines for a person, with the numbers that it has at this scale.
    pub fn describe(&self, format: &dyn Format) -> Vec<String> {
        describe::lines(&self.recipe, &self.draft(format).1)
    }

    /// Also returns the provider, which knows what was asked of it.
    fn draft(&self, format: &dyn Format) -> (Option<Input>, RecipeProvider) {
        let mut provider = RecipeProvider::new(self.clone());
        (Source::generate(format, AnyProvider::Recipe(&mut provider)), provider)
    }
}

impl Recipe {
    /// The phase of the item at `index` in a list of `length`, and its index within that phase.
    fn locate(&self, index: u64, length: u64) -> (usize, u64) {
        if self.phases.len() <= 1 {
            return (0, index);
        }
        if self.interleaves {
            let turn_of = |phase: &Phase| phase.weight.max(1);
            let round: u64 = self.phases.iter().map(turn_of).sum();
            let (at, in_turn) = find_part(self.phases.iter().map(turn_of), index % round);
            return (at, index / round * turn_of(&self.phases[at]) + in_turn);
        }
        find_part(self.phase_lengths(length), index)
    }

    /// The lengths of phases that follow one another. They add up to `length`, unless it is tiny.
    fn phase_lengths(&self, length: u64) -> impl Iterator<Item = u64> {
        let singles = self.phases.iter().filter(|phase| phase.weight == 0).count() as u64;
        let mut items_left = length.saturating_sub(singles);
        let mut weight_left: u64 = self.phases.iter().map(|phase| phase.weight).sum();
        self.phases.iter().map(move |phase| {
            if phase.weight == 0 {
                return 1;
            }
            let items = items_left * phase.weight / weight_left;
            items_left -= items;
            weight_left -= phase.weight;
            items
        })
    }
}

/// Which of some consecutive parts holds `index`, and where. The last part takes any rest.
fn find_part(lengths: impl Iterator<Item = u64>, index: u64) -> (usize, u64) {
    let mut found = (0, index);
    let mut start = 0;
    for (at, length) in lengths.enumerate() {
        found = (at, index - start);
        start += length;
        if index < start {
            break;
        }
    }
    found
}

fn look_up<T: Copy>(table: &[(Site, T)], site: Site) -> Option<T> {
    table.iter().find(|(known, _)| *known == site).map(|&(_, value)| value)
}
