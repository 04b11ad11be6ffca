//! A user's generator: a program that prints an input, given its arguments and a seed.

use std::ops::ControlFlow;

use super::inputs::{Generator, MAX_BATCH_BYTES};
use crate::error::{Cause, Error};
use crate::program::Request;
use crate::text::{decode, printable};
use crate::user_program::{TOOL_LIMITS, UserProgram, describe_ending};

/// A generator that prints nothing for this many seeds is taken never to print.
const SEEDS_TO_PROVE_SILENCE: u32 = 16;
/// Stands for the seed in the arguments. Without it, the seed comes last.
const SEED_PLACEHOLDER: &str = "{seed}";
const HOW_TO_PLACE_SEED: &str = "The seed was added as its last argument. If it belongs elsewhere, \
                                 mark the place with {seed}, as in --gen \"gen.cpp {seed} -n 10\".";

#[derive(Debug, thiserror::Error)]
enum GeneratorError {
    #[error("the generator, given seed {seed}, {name} {ending}\n{stderr}{hint}")]
    Failed { seed: u32, name: String, ending: String, stderr: String, hint: &'static str },
    #[error("the generator {0} prints nothing: it must write the input to standard output")]
    Silent(String),
}

impl Cause for GeneratorError {}

pub(crate) struct GeneratorProgram {
    pub program: UserProgram,
    pub arguments: Vec<String>,
}

impl GeneratorProgram {
    fn places_seed(&self) -> bool {
        self.arguments.iter().any(|argument| argument.contains(SEED_PLACEHOLDER))
    }

    fn arguments_for(&self, seed: u32) -> Vec<String> {
        let seed = seed.to_string();
        let mut arguments: Vec<_> =
            self.arguments.iter().map(|word| word.replace(SEED_PLACEHOLDER, &seed)).collect();
        if !self.places_seed() {
            arguments.push(seed);
        }
        arguments
    }

    fn run_fresh(&self, seed: u32) -> Result<crate::program::Run, Error> {
        let request = Request { args: &self.arguments_for(seed), ..Request::default() };
        self.program.run_fresh(&request, TOOL_LIMITS)
    }

    /// An empty input may be legal, but any two programs would agree if there were no other.
    fn never_prints(&self) -> Result<bool, Error> {
        for seed in 1..=SEEDS_TO_PROVE_SILENCE {
            if !self.run_fresh(seed)?.stdout.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Generator for GeneratorProgram {
    fn generate(&self, seeds: &[u32]) -> Result<Vec<Vec<u8>>, Error> {
        let arguments: Vec<_> = seeds.iter().map(|&seed| self.arguments_for(seed)).collect();
        let requests: Vec<_> =
            arguments.iter().map(|args| Request { args, ..Request::default() }).collect();
        let mut inputs = Vec::new();
        let mut bytes = 0;
        self.program.run_batch(&requests, TOOL_LIMITS, |run| {
            if !run.ending.is_success() {
                return ControlFlow::Break(());
            }
            inputs.push(decode::clean(run.stdout.clone()));
            bytes += run.stdout.len();
            if bytes < MAX_BATCH_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        // A failure is only believed from a fresh process.
        if inputs.is_empty() {
            let run = self.run_fresh(seeds[0])?;
            if !run.ending.is_success() {
                return Err(Error::from(GeneratorError::Failed {
                    seed: seeds[0],
                    name: self.program.name.clone(),
                    ending: describe_ending(&run, TOOL_LIMITS),
                    stderr: printable(&run.stderr).lines().flat_map(|line| [line, "\n"]).collect(),
                    hint: if self.places_seed() { "" } else { HOW_TO_PLACE_SEED },
                }));
            }
            inputs.push(decode::clean(run.stdout));
        }
        if inputs.iter().all(Vec::is_empty) && self.never_prints()? {
            return Err(GeneratorError::Silent(self.program.name.clone()).into());
        }
        Ok(inputs)
    }
}
