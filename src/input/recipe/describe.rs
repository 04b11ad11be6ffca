//! Puts a recipe into words, such as:
//!
//! ```text
//! n = 200,000, m = 200,000
//! first 33% of each list: from = min + i, to = the last from + 1, w = max - 2*i
//! next 67% of each list: from = min, to = max - i, w = random
//! ```

use super::formula::{Base, Formula, IndexShape};
use super::provider::{RecipeField, RecipeProvider};
use super::{Recipe, TreeLabels, look_up};
use crate::input::record::Site;
use crate::text::grouped;

const LEGEND: &str = "(i counts a part's items from 0; min and max are the ends of a value's range, \
                      around which it wraps)";

/// `draft` has built the recipe.
pub(super) fn lines(recipe: &Recipe, draft: &RecipeProvider) -> Vec<String> {
    let formula_text = |field: &RecipeField, phase: usize| {
        let formula = field.formulas[phase]?;
        let written = recipe.phases.get(phase).and_then(|it| look_up(&it.formulas, field.site));
        let is_random = written.is_none_or(|it| it.noise == Formula::RANDOM.noise);
        let value = if is_random { "random".to_owned() } else { expression(&formula, draft) };
        Some(format!("{} = {value}", field.name))
    };

    let counts = draft.counts.iter();
    let mut lone: Vec<_> =
        counts.map(|count| format!("{} = {}", count.name, signed(count.largest))).collect();
    for field in draft.fields.iter().filter(|field| !field.is_in_list) {
        if field.is_plain_number {
            lone.push(format!("{} = {}", field.name, signed(field.latest)));
        } else {
            lone.extend((0..field.formulas.len()).find_map(|phase| formula_text(field, phase)));
        }
    }
    let mut lines = vec![lone.join(", ")];
    for phase in 0..recipe.phases.len() {
        let in_lists = draft.fields.iter().filter(|field| field.is_in_list);
        let formulas: Vec<_> = in_lists.filter_map(|field| formula_text(field, phase)).collect();
        if !formulas.is_empty() {
            lines.push(format!("{}: {}", heading(recipe, phase), formulas.join(", ")));
        }
    }
    if draft.has_tree {
        let labels = match recipe.tree_labels {
            TreeLabels::AsBuilt => "",
            TreeLabels::Reversed => ", and the vertices are then numbered backwards",
            TreeLabels::Shuffled => ", and the vertices are then numbered at random",
        };
        lines.push(format!("each vertex in turn hangs from an earlier one, its parent{labels}"));
    }
    if lines.len() > 1 {
        lines.push(LEGEND.to_owned());
    }
    lines.retain(|line| !line.is_empty());
    lines
}

fn heading(recipe: &Recipe, phase: usize) -> String {
    let weight = recipe.phases[phase].weight;
    let all_weights: u64 = recipe.phases.iter().map(|it| it.weight).sum();
    let order = if phase == 0 { "first" } else { "next" };
    if recipe.phases.len() == 1 {
        "every item".to_owned()
    } else if recipe.interleaves {
        let round: u64 = recipe.phases.iter().map(|it| it.weight.max(1)).sum();
        format!("{order} {} of every {round} items", weight.max(1))
    } else if weight > 0 && weight < all_weights {
        format!("{order} {}% of each list", (100 * weight + all_weights / 2) / all_weights)
    } else if weight > 0 || (all_weights == 0 && phase + 1 == recipe.phases.len()) {
        "the other items".to_owned()
    } else {
        format!("{order} item")
    }
}

fn expression(formula: &Formula<i128>, draft: &RecipeProvider) -> String {
    let name_of = |site: Site| {
        draft.fields.iter().find(|field| field.site == site).map_or("min", |field| &field.name)
    };
    let mut text = match formula.base {
        Base::Lowest => "min".to_owned(),
        Base::Highest | Base::Scaled => "max".to_owned(),
        Base::Zero => "0".to_owned(),
        Base::Notable(sort) => sort.description().to_owned(),
        Base::Latest(site) => format!("the last {}", name_of(site)),
        Base::Earlier(site) => format!("any earlier {}", name_of(site)),
    };
    let sign = if formula.falls { '-' } else { '+' };
    if formula.offset != 0 {
        text += &format!(" {sign} {}", formula.offset);
    }
    match formula.step {
        0 => {}
        1 => text += &format!(" {sign} {}", index_term(formula)),
        step => text += &format!(" {sign} {step}*{}", index_term(formula)),
    }
    if formula.noise != 0 {
        text += &format!(" {sign} random(0..{})", formula.noise);
    }
    text
}

fn index_term(formula: &Formula<i128>) -> String {
    let mut index = "i".to_owned();
    if formula.every > 1 {
        index += &format!(" / {}", formula.every);
    }
    if formula.period > 1 {
        index += &format!(" % {}", formula.period);
    }
    let bracketed = if index == "i" { index.clone() } else { format!("({index})") };
    match formula.shape {
        IndexShape::Linear => bracketed,
        IndexShape::Square => format!("{bracketed}^2"),
        IndexShape::Ruler => format!("trailing_zeros({index} + 1)"),
        IndexShape::Ones => format!("popcount({index})"),
    }
}

fn signed(number: i128) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, grouped(number.unsigned_abs() as u64))
}
