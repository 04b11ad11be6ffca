//! Extreme cases: counts as large as a size allows, with the other values at their bounds.
//!
//! Counts can limit one another in ways that only running the format shows. So `search` first finds
//! one legal input with the largest counts, from the format alone. A case then takes those counts,
//! and as much of its own values as is legal with them.
//!
//! **This folder is frozen**, like sampler 1 and for the same reason: replay tokens name its cases.
//! Its numbers are tuned, and neither they nor the order of the draws may change.

mod case;
mod draft;
mod sampler;
mod search;

use std::sync::OnceLock;

use super::{CaseId, Class, Format, Input, Invalid, Magnitude, Size, sampler_v1};
pub(super) use sampler::ExtremeSampler;
use search::Largest;

/// Makes the extreme cases of one format, and remembers its largest counts at each size.
#[derive(Default)]
pub(crate) struct ExtremeInputs {
    largest: [OnceLock<Option<Largest>>; Size::ALL.len()],
}

impl ExtremeInputs {
    /// Generates the case that `seed` and `id` name into `input`, reusing its buffer.
    pub fn generate(
        &self,
        format: &dyn Format,
        seed: u64,
        id: CaseId,
        input: &mut Input,
    ) -> Result<(), Invalid> {
        let size = id.class.size();
        if let Some(largest) = self.largest(format, size) {
            return case::generate(format, largest, seed, id, input);
        }
        // Sampler 1 strays further from a size, and may still find a legal input.
        let id = CaseId { class: Class::Sampled(size, Magnitude::Full), ..id };
        sampler_v1::generate(format, seed, id, input).map(drop)
    }

    /// Whether some count must stay below its upper bound for an input to be legal.
    pub fn counts_limit_each_other(&self, format: &dyn Format) -> bool {
        self.largest(format, Size::Max).is_some_and(|largest| largest.is_limited)
    }

    fn largest(&self, format: &dyn Format, size: Size) -> Option<&Largest> {
        self.largest[size as usize].get_or_init(|| search::largest(format, size)).as_ref()
    }
}
