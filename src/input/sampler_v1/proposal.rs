//! Whole inputs that a format offers in place of the one that sampler 1 would draw, such as a long
//! game that random moves never reach.

use super::rng::Rng;
use super::sampler::CaseSampler;
use crate::input::class::Class;
use crate::input::drivers::{AnyProvider, Driver, TextReader};
use crate::input::provider::Provider;
use crate::input::record::Role;
use crate::input::request::{Position, ValueRequest};
use crate::input::{Size, Source};

/// If sampler 1 drives `source`, lets `offer` replace the case with a text of its own. Call it
/// before asking for any value. The text is read like any other, so an illegal one is refused.
pub(crate) fn propose(
    source: &mut Source<'_>,
    offer: impl FnOnce(&mut Proposer<'_>) -> Option<Vec<u8>>,
) {
    let Driver::Generate(AnyProvider::SamplerV1(sampler)) = &mut source.driver else { return };
    if sampler.id().class == Class::Uniform {
        return;
    }
    if let Some(text) = offer(&mut Proposer(sampler)) {
        source.driver = Driver::Text(TextReader::new(text.into()));
    }
}

/// What a proposal may know and draw.
pub(crate) struct Proposer<'s>(&'s mut CaseSampler);

impl Proposer<'_> {
    pub fn size(&self) -> Size {
        self.0.id().class.size()
    }

    /// The case's index within its class.
    pub fn index(&self) -> u64 {
        self.0.id().index
    }

    pub fn rng(&mut self) -> &mut Rng {
        self.0.rng()
    }

    /// A count in `1..=most` that suits the case's size once it is multiplied by `multiplier`.
    pub fn count(&mut self, most: usize, multiplier: usize) -> usize {
        let mut request = ValueRequest::new("", Role::Count, 1, most as i128);
        request.multiplier = multiplier as u64;
        self.0.count(&request, Position::OUTSIDE) as usize
    }
}
