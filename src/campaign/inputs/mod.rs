//! Makes one problem's inputs, and says which inputs are legal.

mod derived;

use std::sync::{Arc, Mutex, OnceLock};

use super::error::{CampaignError, IllegalInput};
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::RunMode;
use crate::input::extreme::ExtremeInputs;
use crate::input::recipe::Ladder;
use crate::input::sampler_v1::{self, Exhausted, TinyInputs};
use crate::input::{self, CaseId, Class, Extent, Format, Input, Invalid, Magnitude};
use crate::judge::{Rejection, Validator};
use crate::results::Discards;
use crate::sync::lock;
use crate::token::{ProblemId, Token};

pub(super) use derived::{Derivation, Mutation, Parent};

/// A batch of generated inputs ends early once it holds this much text.
pub(super) const MAX_BATCH_BYTES: usize = 8 << 20;
/// A buffer larger than this is freed after use, so that a batch does not keep many large ones.
const MAX_KEPT_BUFFER_BYTES: usize = 32 << 10;

/// A user's own generator.
pub(crate) trait Generator: Send + Sync {
    /// An input for each of the first seeds, at least one.
    fn generate(&self, seeds: &[u32]) -> Result<Vec<Vec<u8>>, Error>;
}

#[derive(Default)]
pub(crate) struct Inputs {
    id: ProblemId,
    pub format: Option<Arc<dyn Format>>,
    pub generator: Option<Box<dyn Generator>>,
    pub validator: Option<Box<dyn Validator>>,
    tiny: Mutex<TinyInputs>,
    extreme: ExtremeInputs,
    ladder: OnceLock<Ladder>,
}

/// The legal cases among some that were asked for. Their buffers are used again for the next.
#[derive(Default)]
pub(super) struct GeneratedCases {
    buffers: Vec<Case>,
    /// For each legal case, its index among those that were asked for.
    pub indices: Vec<usize>,
    /// How many of those were either made or discarded.
    pub consumed: usize,
    pub discards: Discards,
}

impl GeneratedCases {
    pub fn cases(&self) -> &[Case] {
        &self.buffers[..self.indices.len()]
    }

    fn clear(&mut self) {
        self.buffers.retain(|case| case.input.text.capacity() < MAX_KEPT_BUFFER_BYTES);
        self.indices.clear();
        self.consumed = 0;
        self.discards = Discards::default();
    }

    /// The buffer for the next case, which is then either kept or discarded.
    #[inline]
    fn next_buffer(&mut self, origin: Origin) -> &mut Input {
        if self.buffers.len() == self.indices.len() {
            self.buffers.push(Case::default());
        }
        let case = &mut self.buffers[self.indices.len()];
        case.origin = origin;
        &mut case.input
    }

    #[inline]
    fn keep_next(&mut self) {
        self.indices.push(self.consumed);
        self.consumed += 1;
    }

    fn discard_next(&mut self, reason: String) {
        self.discards.add_case(reason);
        self.consumed += 1;
    }

    /// Applies a validator's results on the first cases. Any later case will be asked for again.
    fn keep_valid(&mut self, rejections: Vec<Option<Rejection>>) {
        if let Some(&first_unchecked) = self.indices.get(rejections.len()) {
            self.consumed = first_unchecked;
        }
        let indices = std::mem::take(&mut self.indices);
        for (at, rejection) in rejections.into_iter().enumerate() {
            match rejection {
                Some(rejection) => self.discards.add_case(rejection.to_string()),
                None => {
                    self.buffers.swap(at, self.indices.len());
                    self.indices.push(indices[at]);
                }
            }
        }
    }
}

impl Inputs {
    pub fn new(id: ProblemId, format: Option<Arc<dyn Format>>) -> Self {
        Self { id, format, ..Self::default() }
    }

    pub fn add_validator(&mut self, validator: impl Validator + 'static) {
        let mut all = Vec::from_iter(self.validator.take());
        all.push(Box::new(validator));
        self.validator = Some(Box::new(all));
    }

    pub fn id(&self) -> &ProblemId {
        &self.id
    }

    pub fn token(&self, seed: u64, case: CaseId) -> Token {
        let mut problem = self.id.clone();
        if case.class != Class::Generator {
            problem.generator = None;
        }
        Token { problem, seed, case }
    }

    /// Whether the list of all tiny inputs goes on as far as `index`.
    pub(super) fn has_tiny_input(&self, index: u64) -> bool {
        self.format.as_ref().is_some_and(|format| lock(&self.tiny).get(&**format, index).is_some())
    }

    /// The largest count of the tiniest input. Sizes are reckoned from the lower bounds.
    pub(super) fn least_count(&self, format: &dyn Format) -> u64 {
        lock(&self.tiny).get(format, 0).map_or(0, |input| input.extent.largest_count)
    }

    /// What the first `count` tiny inputs cover.
    pub(super) fn exhausted_by(&self, count: u64) -> Option<Exhausted> {
        // The list of tiny inputs is steered, so it may not hold them all.
        if self.format.as_ref()?.alternate().is_some() {
            return None;
        }
        lock(&self.tiny).exhausted_by(count)
    }

    /// The sizes at which recipes are tried. `format` is the problem's own.
    pub(super) fn ladder(&self, format: &dyn Format) -> &Ladder {
        self.ladder.get_or_init(|| Ladder::of(format))
    }

    /// Whether the counts cannot all be at their upper bounds. Sampler 1 is then slow to make the
    /// cases of the class `max`, and loses most of them.
    pub fn counts_limit_each_other(&self) -> bool {
        self.format.as_ref().is_some_and(|format| self.extreme.counts_limit_each_other(&**format))
    }

    /// Makes the first of the cases `ids`, at least one. Either all are the generator's, or none.
    pub(super) fn generate(
        &self,
        seed: u64,
        ids: &[CaseId],
        generated: &mut GeneratedCases,
    ) -> Result<(), Error> {
        generated.clear();
        match (ids[0].class, &self.generator, &self.format) {
            (Class::Generator, Some(generator), _) => {
                self.run_generator(&**generator, seed, ids, generated)?;
            }
            (Class::Generator, None, _) | (_, _, None) => {
                return Err(CampaignError::NothingToGenerateWith.into());
            }
            (_, _, Some(format)) => self.sample(&**format, seed, ids, generated),
        }
        if let Some(validator) = &self.validator
            && !generated.cases().is_empty()
        {
            generated.keep_valid(validator.validate(generated.cases(), RunMode::Quick)?);
        }
        Ok(())
    }

    /// The one case that `id` stands for, or the rule that it breaks.
    pub fn generate_one(&self, seed: u64, id: CaseId) -> Result<Generated, Error> {
        let mut generated = GeneratedCases::default();
        self.generate(seed, &[id], &mut generated)?;
        Ok(if generated.indices.is_empty() {
            Generated::Discarded(generated.discards.reason.unwrap_or_default())
        } else {
            Generated::Legal(generated.buffers.swap_remove(0))
        })
    }

    fn sample(&self, format: &dyn Format, seed: u64, ids: &[CaseId], out: &mut GeneratedCases) {
        let mut bytes = 0;
        for &id in ids {
            let buffer = out.next_buffer(Origin::Generated(id));
            let failed_attempts = match id.class {
                Class::Exhaustive => self.copy_tiny_input(format, id.index, buffer).map(|()| 0),
                Class::Extreme(_) => {
                    let result = self.extreme.generate(format, seed, id, buffer);
                    result.map(|()| 0).map_err(|it| it.to_string())
                }
                Class::Alternate(size) => {
                    let format = format.alternate().unwrap_or(format);
                    let id = CaseId { class: Class::Sampled(size, Magnitude::Full), ..id };
                    sampler_v1::generate(format, seed, id, buffer).map_err(|it| it.to_string())
                }
                _ => sampler_v1::generate(format, seed, id, buffer).map_err(|it| it.to_string()),
            };
            bytes += buffer.text.len();
            match failed_attempts {
                Ok(attempts) => {
                    out.discards.attempts += u64::from(attempts);
                    out.keep_next();
                }
                Err(reason) => out.discard_next(reason),
            }
            if bytes > MAX_BATCH_BYTES {
                break;
            }
        }
    }

    fn copy_tiny_input(
        &self,
        format: &dyn Format,
        index: u64,
        to: &mut Input,
    ) -> Result<(), String> {
        let mut tiny = lock(&self.tiny);
        let input = tiny.get(format, index).ok_or("there are not that many tiny inputs")?;
        to.text.clone_from(&input.text);
        to.extent = input.extent;
        Ok(())
    }

    fn run_generator(
        &self,
        generator: &dyn Generator,
        seed: u64,
        ids: &[CaseId],
        out: &mut GeneratedCases,
    ) -> Result<(), Error> {
        let seeds: Vec<_> =
            ids.iter().map(|id| sampler_v1::generator_seed(seed, id.index)).collect();
        for (at, text) in generator.generate(&seeds)?.into_iter().enumerate() {
            match self.normalize(&text) {
                Ok(input) => *out.next_buffer(Origin::Generated(ids[at])) = input,
                // The cases before it run first, so that the error cannot hide a failure.
                Err(_) if at > 0 => break,
                Err(invalid) => {
                    let cause = CampaignError::GeneratorBreaksSpec { seed: seeds[at], invalid };
                    return Err(Error::on_input(cause, &text));
                }
            }
            out.keep_next();
        }
        Ok(())
    }

    /// `text` as the format would write it, if the format accepts it.
    pub(super) fn normalize(&self, text: &[u8]) -> Result<Input, Invalid> {
        if let Some(format) = &self.format {
            return input::normalize(&**format, text);
        }
        // With no format, its length is all that can be known of an input's size.
        let extent =
            Extent { largest_count: text.len() as u64, magnitude: u64::MAX, ..Extent::default() };
        let mut text = text.to_vec();
        if text.last().is_some_and(|&last| last != b'\n') {
            text.push(b'\n');
        }
        Ok(Input { text, extent })
    }

    /// A user's `text` as solutions get it, if the format accepts it: with the format's spacing,
    /// since a stray blank line is no part of the test, but with every token as it was written.
    pub(super) fn tidy(&self, text: &[u8]) -> Result<Input, Invalid> {
        let mut input = self.normalize(text)?;
        if input.text != text
            && let Some(as_written) = with_tokens_of(text, &input.text)
        {
            input.text = as_written;
        }
        Ok(input)
    }

    pub(super) fn rejection(&self, case: &Case) -> Result<Option<Rejection>, Error> {
        match &self.validator {
            Some(validator) => validator.validate_one(case, RunMode::Quick),
            None => Ok(None),
        }
    }

    /// Asks the format and the validator about a user's `text`, which messages call `name`.
    pub fn admit(&self, name: &str, text: &[u8], origin: Origin) -> Result<Admission, Error> {
        let file = name.to_owned();
        let case = match self.tidy(text) {
            Ok(input) => Case::new(input, origin),
            Err(invalid) => {
                return Ok(Admission::Illegal(IllegalInput::BreaksFormat { file, invalid }.into()));
            }
        };
        Ok(match self.rejection(&case)? {
            Some(rejection) => {
                Admission::Illegal(IllegalInput::Rejected { file, rejection }.into())
            }
            None => Admission::Legal(case),
        })
    }
}

pub(crate) enum Generated {
    Legal(Case),
    /// With the rule that it broke.
    Discarded(String),
}

pub(crate) enum Admission {
    Legal(Case),
    Illegal(Error),
}

impl Admission {
    /// For a caller to whom an illegal input is an error like any other.
    pub fn into_case(self) -> Result<Case, Error> {
        match self {
            Admission::Legal(case) => Ok(case),
            Admission::Illegal(error) => Err(error),
        }
    }
}

/// The spacing of `normalized` with the tokens of `written`, such as `0.50` for `0.5`. None if the
/// two do not have the same number of tokens.
fn with_tokens_of(written: &[u8], normalized: &[u8]) -> Option<Vec<u8>> {
    let mut tokens = written.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let mut text = Vec::with_capacity(written.len());
    let is_same_kind = |a: &u8, b: &u8| a.is_ascii_whitespace() == b.is_ascii_whitespace();
    for run in normalized.chunk_by(is_same_kind) {
        text.extend_from_slice(if run[0].is_ascii_whitespace() { run } else { tokens.next()? });
    }
    tokens.next().is_none().then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_stay_as_written_while_spacing_is_tidied() {
        let tidied = with_tokens_of(b" 2\n\n0.50\t 007 ", b"2\n0.5 7\n");
        assert_eq!(tidied.unwrap(), b"2\n0.50 007\n");
        assert_eq!(with_tokens_of(b"1 2 3", b"1 2\n"), None);
        assert_eq!(with_tokens_of(b"1", b"1 2\n"), None);
    }
}
