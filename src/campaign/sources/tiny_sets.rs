//! Tiny inputs with each set of edges or items in one order only.

use super::{CaseRequest, CaseSource};
use crate::campaign::inputs::Derivation;
use crate::evaluation::Wanted;
use crate::input::Format;
use crate::input::tiny_sets::TinySets;

pub(in crate::campaign) struct TinySetSource<'a> {
    format: &'a dyn Format,
    sets: TinySets,
    max_count: u64,
}

impl<'a> TinySetSource<'a> {
    pub fn new(format: &'a dyn Format, max_count: u64) -> Self {
        Self { format, sets: TinySets::default(), max_count }
    }
}

impl CaseSource for TinySetSource<'_> {
    fn next(&mut self) -> Option<CaseRequest> {
        let mut inputs = std::iter::from_fn(|| self.sets.next(self.format));
        let input = inputs.find(|input| input.extent.largest_count <= self.max_count)?;
        Some(CaseRequest::Derive(Box::new(Derivation::Listed(input)), Wanted::JUDGEMENT))
    }
}
