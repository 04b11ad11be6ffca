//! What can drive a [`Source`](super::Source): a provider that generates, a text or a record.

mod bytes;
mod reader;
mod replay;

use super::extreme::ExtremeSampler;
use super::graph::{Edge, GraphRules};
use super::provider::{Provider, Retries};
use super::recipe::RecipeProvider;
use super::request::{Position, ValueRequest};
use super::sampler_v1::{CaseSampler, Odometer};
use super::tiny_sets::SetOdometer;

pub(super) use bytes::Bytes;
pub(super) use reader::{TextCursor, TextReader};
pub(super) use replay::Replay;
pub(crate) use replay::{Dependents, Reselect};

#[expect(clippy::large_enum_variant, reason = "boxing would cost an allocation a case")]
pub(super) enum Driver<'a> {
    Generate(AnyProvider<'a>),
    Text(TextReader<'a>),
    Repair(Replay<'a>),
}

/// Every [`Provider`]. An enum rather than a trait object, so that drawing a value is inlined.
#[expect(clippy::large_enum_variant, reason = "boxing would cost an allocation a case")]
pub(super) enum AnyProvider<'a> {
    SamplerV1(CaseSampler),
    TinyV1(&'a mut Odometer),
    Extreme(&'a mut ExtremeSampler),
    Recipe(&'a mut RecipeProvider),
    TinySets(&'a mut SetOdometer),
    Bytes(Bytes<'a>),
}

impl AnyProvider<'_> {
    pub fn is_sampler_1(&self) -> bool {
        matches!(self, Self::SamplerV1(_) | Self::TinyV1(_) | Self::Bytes(_))
    }

    /// Whether users keep tokens or bytes that name its inputs, which must then not change.
    pub fn is_frozen(&self) -> bool {
        matches!(self, Self::SamplerV1(_) | Self::TinyV1(_) | Self::Extreme(_) | Self::Bytes(_))
    }
}

/// Makes the same method call on whichever provider this is.
macro_rules! dispatch {
    ($any:ident.$method:ident($($argument:expr),*)) => {
        match $any {
            AnyProvider::SamplerV1(provider) => provider.$method($($argument),*),
            AnyProvider::TinyV1(provider) => provider.$method($($argument),*),
            AnyProvider::Extreme(provider) => provider.$method($($argument),*),
            AnyProvider::Recipe(provider) => provider.$method($($argument),*),
            AnyProvider::TinySets(provider) => provider.$method($($argument),*),
            AnyProvider::Bytes(provider) => provider.$method($($argument),*),
        }
    };
}

impl Provider for AnyProvider<'_> {
    #[inline]
    fn count(&mut self, request: &ValueRequest, position: Position) -> i128 {
        dispatch!(self.count(request, position))
    }

    #[inline]
    fn value(&mut self, request: &ValueRequest, position: Position, items: u64) -> i128 {
        dispatch!(self.value(request, position, items))
    }

    fn index(&mut self, bound: usize) -> usize {
        dispatch!(self.index(bound))
    }

    fn edges(&mut self, rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        dispatch!(self.edges(rules, vertices, count))
    }

    fn shuffle(&mut self, kinds: usize, each: usize) -> Vec<u32> {
        dispatch!(self.shuffle(kinds, each))
    }

    fn grid_cell(&mut self, cells: usize) -> usize {
        dispatch!(self.grid_cell(cells))
    }

    fn string(&mut self, length: usize, letters: u32) -> Option<Vec<u32>> {
        dispatch!(self.string(length, letters))
    }

    fn string_finished(&mut self, string: &[u32]) {
        dispatch!(self.string_finished(string))
    }

    fn share_of_total(&mut self, spare: i128, later_terms: u64) -> Option<i128> {
        dispatch!(self.share_of_total(spare, later_terms))
    }

    #[inline]
    fn uses_preferred_ranges(&self) -> bool {
        dispatch!(self.uses_preferred_ranges())
    }

    #[inline]
    fn allow_items(&mut self, items: u64) -> bool {
        dispatch!(self.allow_items(items))
    }

    #[inline]
    fn can_retry(&self) -> bool {
        dispatch!(self.can_retry())
    }

    fn gives_up_early(&self) -> bool {
        dispatch!(self.gives_up_early())
    }

    fn allow_retry(&mut self, retries: &Retries, discarded: u64) -> bool {
        dispatch!(self.allow_retry(retries, discarded))
    }

    fn finish_retries(&mut self, retries: &Retries) {
        dispatch!(self.finish_retries(retries))
    }
}
