//! The sizes at which a format's recipes are tried, and the fields that they can give formulas to.

use std::sync::Arc;

use super::ScaledRecipe;
use super::provider::RecipeProvider;
use crate::input::Format;
use crate::input::record::{Role, Site};

/// The lowest rung has about this many values: enough for a quadratic cost to stand out, and few
/// enough for thousands of runs a second.
const LOWEST_VALUES: u64 = 400;
/// Each rung has about this many times the values of the one below.
const FACTOR: f64 = 8.0;
/// The top rung is below the full size if that would have more values than this.
const MOST_VALUES: f64 = 6e6;
/// The scale of the lowest rung is looked for in this many steps.
const SCALE_STEPS: u32 = 50;

pub(crate) struct Ladder {
    /// From the smallest to the largest. There is at least one.
    pub rungs: Vec<Rung>,
    pub(super) fields: Vec<(Site, Role)>,
    /// The numbers that are in no list.
    pub(super) parameters: Vec<Site>,
    pub(super) counts: Vec<Site>,
}

#[derive(Clone, Copy)]
pub(crate) struct Rung {
    pub scale: f64,
    /// About how many values an input has, if all its counts are as large as they can be.
    pub values: u64,
}

impl Ladder {
    pub fn of(format: &dyn Format) -> Self {
        let draft_at = |scale| ScaledRecipe { recipe: Arc::default(), scale }.draft(format).1;
        let mut step = 1;
        let (scale, draft) = loop {
            let scale = f64::from(step) / f64::from(SCALE_STEPS);
            let draft = draft_at(scale);
            if draft.values_drawn >= LOWEST_VALUES || step == SCALE_STEPS {
                break (scale, draft);
            }
            step += 1;
        };
        let mut ladder = Self::with_fields_of(&draft);
        ladder.rungs.push(Rung { scale, values: draft.values_drawn });
        if step < SCALE_STEPS {
            ladder.add_higher_rungs(draft_at(scale / 2.0).values_drawn);
        }
        ladder
    }

    fn with_fields_of(draft: &RecipeProvider) -> Self {
        let parameters = draft.fields.iter().filter(|it| it.is_plain_number && !it.is_in_list);
        Self {
            rungs: Vec::new(),
            parameters: parameters.map(|field| field.site).collect(),
            fields: draft.fields.iter().map(|field| (field.site, field.role)).collect(),
            counts: draft.counts.iter().map(|count| count.site).collect(),
        }
    }

    /// The logarithm of an input's size is about linear in the scale, so two drafts give them all.
    fn add_higher_rungs(&mut self, values_at_half_scale: u64) {
        let lowest = self.rungs[0];
        let values = lowest.values as f64;
        let slope =
            (values / values_at_half_scale.max(1) as f64).ln().max(0.0) / (lowest.scale / 2.0);
        let climb = (1.0 - lowest.scale).min((MOST_VALUES / values).ln().max(0.0) / slope);
        let steps = (slope * climb / FACTOR.ln()).round().max(1.0);
        for step in 1..=steps as u32 {
            let rise = climb * f64::from(step) / steps;
            // Rounding must not leave the top rung just short of the full size.
            let scale = if lowest.scale + rise > 0.999 { 1.0 } else { lowest.scale + rise };
            self.rungs.push(Rung { scale, values: (values * (slope * rise).exp()) as u64 });
        }
    }
}
