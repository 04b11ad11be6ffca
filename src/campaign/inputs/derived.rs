//! Makes the inputs that the guided sources ask for.

use std::sync::Arc;

use super::{GeneratedCases, Inputs, MAX_BATCH_BYTES};
use crate::campaign::error::CampaignError;
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::RunMode;
use crate::input::mutation::{KnownInput, Mutator, salvage};
use crate::input::recipe::ScaledRecipe;
use crate::input::sampler_v1::{self, Rng};
use crate::input::{self, CaseId, Class, Dictionary, Format, Input, Magnitude, Size, fingerprint};
use crate::results::Discards;

/// How to make one input.
#[derive(Clone)]
pub(in crate::campaign) enum Derivation {
    /// It is made already, but the validator has not seen it.
    Listed(Input),
    /// A text that the format may not accept.
    Proposed(Vec<u8>),
    Sample {
        seed: u64,
        class: Class,
    },
    Mutate(Mutation),
    Build(ScaledRecipe),
}

#[derive(Clone)]
pub(in crate::campaign) struct Mutation {
    pub seed: u64,
    pub parent: Arc<Parent>,
    pub donor: Arc<Parent>,
    pub dictionary: Arc<Dictionary>,
    pub max_count: u64,
}

/// A legal input that is worth mutating.
pub(in crate::campaign) struct Parent {
    pub text: Arc<[u8]>,
    /// See [`Mutator::operands`].
    pub operands: Vec<(i64, i64)>,
    /// A hash of the solution's answer, if that is known.
    pub answer: Option<u64>,
}

impl Inputs {
    /// Makes the first of these cases, at least one, as [`Self::generate`] does for the sampler's.
    pub(in crate::campaign) fn derive(
        &self,
        derivations: &[&Derivation],
        generated: &mut GeneratedCases,
    ) -> Result<(), Error> {
        let format = self.format.as_deref().ok_or(CampaignError::NothingToGenerateWith)?;
        generated.clear();
        let mut bytes = 0;
        for derivation in derivations {
            // An edit that fails must not leave a search short of the cases that it was given.
            match make(format, derivation).or_else(|| stand_in(format, derivation)) {
                Some(case) => {
                    bytes += case.text().len();
                    *generated.next_buffer(case.origin) = case.input;
                    generated.keep_next();
                }
                None => generated.consumed += 1,
            }
            if bytes > MAX_BATCH_BYTES {
                break;
            }
        }
        self.keep_valid_or_salvaged(format, derivations, generated)
    }

    fn keep_valid_or_salvaged(
        &self,
        format: &dyn Format,
        derivations: &[&Derivation],
        generated: &mut GeneratedCases,
    ) -> Result<(), Error> {
        let Some(validator) = self.validator.as_ref().filter(|_| !generated.cases().is_empty())
        else {
            return Ok(());
        };
        let mut rejections = validator.validate(generated.cases(), RunMode::Quick)?;
        for (at, rejection) in rejections.iter_mut().enumerate() {
            // Another mutant or tiny input is cheaper to make than this one is to mend.
            let is_worth_mending = matches!(
                derivations[generated.indices[at]],
                Derivation::Sample { .. } | Derivation::Build(_)
            );
            if rejection.is_none() || !is_worth_mending {
                continue;
            }
            let text = generated.buffers[at].text();
            let is_legal = |input: &Input| {
                self.rejection(&Case::new(input.clone(), Origin::Derived)).map(|it| it.is_none())
            };
            let rng = &mut Rng::new(fingerprint(text), 0, 0);
            if let Some(input) = salvage(format, text, rng, is_legal)? {
                generated.buffers[at] = Case::new(input, Origin::Derived);
                *rejection = None;
            }
        }
        generated.keep_valid(rejections);
        // They count as attempts. Only the sampler's cases show how well the format fits the validator.
        generated.discards =
            Discards { attempts: generated.discards.attempts, ..Discards::default() };
        Ok(())
    }
}

fn make(format: &dyn Format, derivation: &Derivation) -> Option<Case> {
    let input = match derivation {
        Derivation::Listed(input) => input.clone(),
        Derivation::Proposed(text) => input::normalize(format, text).ok()?,
        Derivation::Sample { seed, class } => sample(format, *seed, *class)?,
        Derivation::Mutate(Mutation { seed, parent, donor, dictionary, max_count }) => {
            let mutator = Mutator {
                format,
                dictionary,
                operands: &parent.operands,
                donor: &KnownInput::new(&*donor.text),
                max_count: *max_count,
            };
            mutator.mutate(&KnownInput::new(&*parent.text), &mut Rng::new(*seed, 0, 0))?
        }
        Derivation::Build(recipe) => {
            return Some(Case::new(recipe.build(format)?, Origin::Recipe(recipe.clone())));
        }
    };
    Some(Case::new(input, Origin::Derived))
}

/// A tiny input, for a derivation that gave none.
fn stand_in(format: &dyn Format, derivation: &Derivation) -> Option<Case> {
    let seed = match derivation {
        Derivation::Listed(_) | Derivation::Sample { .. } => return None,
        Derivation::Proposed(text) => fingerprint(text),
        Derivation::Mutate(mutation) => mutation.seed,
        Derivation::Build(scaled) => scaled.recipe.seed,
    };
    let input = sample(format, seed, Class::Sampled(Size::Tiny, Magnitude::Full))?;
    Some(Case::new(input, Origin::Derived))
}

fn sample(format: &dyn Format, seed: u64, class: Class) -> Option<Input> {
    /// The first cases of some classes are the same for every seed.
    const INDEX: u64 = 1000;
    let mut input = Input::default();
    sampler_v1::generate(format, seed, CaseId { class, index: INDEX }, &mut input).ok()?;
    Some(input)
}
