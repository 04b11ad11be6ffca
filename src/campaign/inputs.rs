//! Where a problem's inputs come from, and what makes one legal.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::CaseId;
use super::token::{Origin, Token};
use crate::Error;
use crate::input::sampler_v1::{self, Class, Exhausted, TinyInputs, generator_seed};
use crate::input::{self, Case, Extent, Format, Input};
use crate::sync::lock;

/// A user's own generator.
pub(crate) trait Generator: Send + Sync {
    /// An input for each seed, or for the first few if they are large.
    fn generate(&self, seeds: &[u32]) -> Result<Vec<Vec<u8>>, Error>;
}

/// A user's own validator.
pub(crate) trait Validator: Send + Sync {
    /// For each input, why it is illegal, if it is.
    fn objections(&self, inputs: &[&[u8]]) -> Result<Vec<Option<String>>, Error>;
}

#[derive(Default)]
pub(crate) struct Inputs {
    pub name: String,
    pub origin: Origin,
    pub format: Option<Arc<dyn Format>>,
    pub generator: Option<Box<dyn Generator>>,
    pub validator: Option<Box<dyn Validator>>,
    /// Input files to run before any generated case.
    pub stored: Vec<PathBuf>,
    /// The folder that findings are saved in.
    pub corpus: Option<PathBuf>,
    pub tiny: Mutex<TinyInputs>,
}

/// Generated cases. The buffers are reused from one batch to the next.
#[derive(Default)]
pub(crate) struct Batch {
    buffers: Vec<Case>,
    /// For each legal case, which of the wanted ones it is.
    pub sources: Vec<usize>,
    /// How many of the wanted cases were made or given up on.
    pub consumed: usize,
    /// How many drafts broke a rule, and the last rule for which a case was given up on.
    pub rejected: u64,
    pub reason: Option<String>,
}

/// A batch ends early once it holds this much text.
const BATCH_BYTES: usize = 8 << 20;

impl Batch {
    pub fn cases(&self) -> &[Case] {
        &self.buffers[..self.sources.len()]
    }

    fn next_buffer(&mut self) -> &mut Case {
        if self.buffers.len() == self.sources.len() {
            self.buffers.push(Case::default());
        }
        &mut self.buffers[self.sources.len()]
    }

    fn reject(&mut self, reason: String) {
        self.rejected += 1;
        self.reason = Some(reason);
    }
}

impl Inputs {
    pub fn can_generate(&self) -> bool {
        self.format.is_some() || self.generator.is_some()
    }

    pub fn token(&self, seed: u64, case: CaseId) -> Token {
        Token { origin: self.origin.clone(), seed, case }
    }

    pub fn has_tiny(&self, index: u64) -> bool {
        self.format.as_ref().is_some_and(|format| lock(&self.tiny).get(&**format, index).is_some())
    }

    pub fn exhausted_by(&self, inputs: u64) -> Option<Exhausted> {
        lock(&self.tiny).exhausted_by(inputs)
    }

    /// Fills `batch` with the legal ones among the first of the `wanted` cases.
    pub fn make(&self, seed: u64, wanted: &[CaseId], batch: &mut Batch) -> Result<(), Error> {
        batch.buffers.retain(|case| case.text.capacity() < BATCH_BYTES / 256);
        (batch.consumed, batch.rejected) = (0, 0);
        batch.sources.clear();
        match (&self.generator, &self.format) {
            (Some(generator), _) => self.make_with(&**generator, seed, wanted, batch)?,
            (None, Some(format)) => self.sample(&**format, seed, wanted, batch),
            (None, None) => {
                return Err(Error::new("there is no spec or generator to make inputs with"));
            }
        }
        let Some(validator) = &self.validator else { return Ok(()) };
        let objections = validator
            .objections(&batch.cases().iter().map(|case| &case.text[..]).collect::<Vec<_>>())?;
        for (at, (source, objection)) in
            std::mem::take(&mut batch.sources).into_iter().zip(objections).enumerate()
        {
            if let Some(objection) = objection {
                batch.reject(objection);
            } else {
                batch.buffers.swap(at, batch.sources.len());
                batch.sources.push(source);
            }
        }
        Ok(())
    }

    fn sample(&self, format: &dyn Format, seed: u64, wanted: &[CaseId], batch: &mut Batch) {
        let mut bytes = 0;
        for (source, id) in wanted.iter().enumerate() {
            if bytes > BATCH_BYTES {
                return;
            }
            batch.consumed += 1;
            let buffer = batch.next_buffer();
            let made = match id.class {
                Class::Exhaustive => match lock(&self.tiny).get(format, id.index) {
                    Some(tiny) => {
                        buffer.text.clone_from(&tiny.text);
                        buffer.extent = tiny.extent;
                        Ok(0)
                    }
                    None => Err("there are not that many tiny inputs".to_owned()),
                },
                _ => {
                    let mut input =
                        Input { text: std::mem::take(&mut buffer.text), ..Input::default() };
                    let made = sampler_v1::generate(format, seed, *id, &mut input);
                    *buffer = input.into();
                    made.map_err(|invalid| invalid.to_string())
                }
            };
            bytes += buffer.text.len();
            match made {
                Ok(rejected) => {
                    batch.rejected += u64::from(rejected);
                    batch.sources.push(source);
                }
                Err(reason) => batch.reject(reason),
            }
        }
    }

    fn make_with(
        &self,
        generator: &dyn Generator,
        seed: u64,
        wanted: &[CaseId],
        batch: &mut Batch,
    ) -> Result<(), Error> {
        let seeds: Vec<_> = wanted.iter().map(|id| generator_seed(seed, id.index)).collect();
        for (text, seed) in generator.generate(&seeds)?.into_iter().zip(seeds) {
            *batch.next_buffer() = self.parse(&text).map_err(|invalid| {
                Error::on_input(
                    format!("the generator, given seed {seed}, breaks the spec at {invalid}"),
                    &text,
                )
            })?;
            batch.sources.push(batch.consumed);
            batch.consumed += 1;
        }
        Ok(())
    }

    /// The one case that `id` stands for.
    pub fn make_one(&self, seed: u64, id: CaseId) -> Result<Result<Case, String>, Error> {
        let mut batch = Batch::default();
        self.make(seed, &[id], &mut batch)?;
        Ok(batch.cases().first().cloned().ok_or_else(|| batch.reason.unwrap_or_default()))
    }

    fn parse(&self, text: &[u8]) -> Result<Case, crate::Invalid> {
        let Some(format) = &self.format else {
            // With no format, size is all there is to go by.
            let extent = Extent {
                largest_count: text.len() as u64,
                magnitude: u64::MAX,
                ..Extent::default()
            };
            let mut text = text.to_vec();
            if text.last().is_some_and(|&last| last != b'\n') {
                text.push(b'\n');
            }
            return Ok(Case { text, extent, answer: None });
        };
        input::normalize(&**format, text).map(Case::from)
    }

    /// The clean form of a user's `text` from `file`, or why it is illegal.
    pub fn admit(&self, file: &str, text: &[u8]) -> Result<Result<Case, String>, Error> {
        let case = match self.parse(text) {
            Ok(case) => case,
            Err(invalid) => return Ok(Err(invalid.in_file(file))),
        };
        let objection = self
            .validator
            .as_ref()
            .map(|validator| validator.objections(&[&case.text]))
            .transpose()?;
        Ok(objection
            .into_iter()
            .flatten()
            .flatten()
            .next()
            .map_or(Ok(case), |why| Err(format!("{file}: {why}"))))
    }

    /// Reads a stored input that [`Self::admit`] has passed.
    pub fn load(&self, path: &std::path::Path) -> Result<Case, Error> {
        let stored = crate::corpus::load(path)?;
        let case = self
            .parse(&stored.input)
            .map_err(|invalid| Error::new(invalid.in_file(path.display())))?;
        Ok(Case { answer: stored.answer, ..case })
    }
}
