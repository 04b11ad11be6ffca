//! One extreme case: the largest counts, with as much of the case's own values as is legal.

use super::draft::{DraftPlan, Drawn, Parts, Values, draft};
use super::search::Largest;
use crate::input::sampler_v1::Rng;
use crate::input::{CaseId, Format, Input, Invalid};

/// The values of the first cases, by index.
const FIRST_VALUES: [Values; 3] = [Values::Highest, Values::Lowest, Values::Uniform];
/// After those, one case in this many has the most parts of a bounded total, and one lowers a count
/// to make room for others.
const SHAPE_PERIOD: u64 = 3;
/// How far values may be from their bounds in each draft after the first.
const SLACKS: [i128; 6] = [1, 1, 1, 4, 16, 256];
/// How many names are tried one by one with the case's own values.
const MAX_RELEASED_NAMES: usize = 8;

pub(super) fn generate(
    format: &dyn Format,
    largest: &Largest,
    seed: u64,
    id: CaseId,
    input: &mut Input,
) -> Result<(), Invalid> {
    let mut rng = Rng::new(seed, id.class.id(), id.index);
    let first_values = usize::try_from(id.index).ok().and_then(|at| FIRST_VALUES.get(at).copied());
    let values = first_values.unwrap_or_else(|| rng.choose(&[Values::MixedBounds, Values::Styled]));
    let own = DraftPlan { seed: rng.below(u64::MAX), stream: 0, values, ..largest.plan.clone() };
    let mut case = CaseDrafter { format, largest, input };
    if first_values.is_none() && case.try_other_shape(&own, id.index, &mut rng) {
        return Ok(());
    }
    if case.try_largest(&own) {
        return Ok(());
    }
    // A rule such as "the sum is odd" holds a little way from the bounds.
    for (stream, slack) in (1..).zip(SLACKS) {
        if case.try_largest(&DraftPlan { stream, slack, ..own.clone() }) {
            return Ok(());
        }
    }
    let plan = case.with_exceptions(own).unwrap_or_else(|| largest.plan.clone());
    draft(format, &plan, input).result
}

/// Each draft overwrites `input`.
struct CaseDrafter<'c> {
    format: &'c dyn Format,
    largest: &'c Largest,
    input: &'c mut Input,
}

impl CaseDrafter<'_> {
    fn try_draft(&mut self, plan: &DraftPlan) -> Option<Drawn> {
        let draft = draft(self.format, plan, self.input);
        draft.result.is_ok().then_some(draft.drawn)
    }

    /// Whether the draft is legal, and its values left every count as large as it can be.
    fn try_largest(&mut self, plan: &DraftPlan) -> bool {
        self.try_draft(plan).is_some_and(|drawn| !self.largest.drawn.exceeds_somewhere(&drawn))
    }

    /// Whether a legal draft was made in which some counts are larger at the cost of others.
    fn try_other_shape(&mut self, own: &DraftPlan, index: u64, rng: &mut Rng) -> bool {
        let largest = &self.largest.drawn;
        let plan = match (index % SHAPE_PERIOD, &largest.counts[..]) {
            (0, _) if largest.splits_total() => DraftPlan { parts: Parts::Most, ..own.clone() },
            // A count can only make room for later ones.
            (1, [earlier @ .., _]) if !earlier.is_empty() => {
                let count = rng.choose(earlier);
                let most = count.largest.max(1);
                let any = rng.any_scale(most);
                own.with_ceiling(count.site, rng.choose(&[1, most.isqrt(), most / 2, any]))
            }
            _ => return false,
        };
        self.try_draft(&plan).is_some_and(|drawn| drawn.exceeds_somewhere(largest))
    }

    /// Starts with every number drawn as the search drew it, and gives one name after another the
    /// case's own values. In `a[n]: 1..k distinct`, the array can be lowest although k cannot.
    fn with_exceptions(&mut self, own: DraftPlan) -> Option<DraftPlan> {
        let Largest { plan: found, drawn, .. } = self.largest;
        let exceptions = drawn.numbers.iter().map(|&site| (site, found.values)).collect();
        let mut plan = DraftPlan { exceptions, ..own };
        if !self.try_largest(&plan) {
            return None;
        }
        for &site in drawn.numbers.iter().rev().take(MAX_RELEASED_NAMES) {
            let mut released = plan.clone();
            released.exceptions.retain(|&(other, _)| other != site);
            if self.try_largest(&released) {
                plan = released;
            }
        }
        Some(plan)
    }
}
