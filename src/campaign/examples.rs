//! What a problem comes with that a search can start from: its samples and other small tests.

use std::path::Path;
use std::sync::Arc;

use super::inputs::Inputs;
use crate::corpus;
use crate::input::Dictionary;

// These numbers are tuned by hand and not critical.

/// A longer input is too slow to mutate, and one edit in it too seldom matters.
pub(super) const MAX_PARENT_BYTES: usize = 4096;
const MAX_EXAMPLES: usize = 100;

#[derive(Default)]
pub(super) struct Examples {
    pub inputs: Vec<Arc<[u8]>>,
    /// The tokens of those inputs and of their answers.
    pub dictionary: Dictionary,
}

impl Examples {
    /// Takes the first few of `files` that are small. Each has been validated, and any that cannot
    /// be read has been reported.
    pub fn of<'a>(inputs: &Inputs, files: impl Iterator<Item = &'a Path>) -> Self {
        // A test of CPH's is no file, so its size is only known once it is read.
        let is_small =
            |file: &&Path| !file.metadata().is_ok_and(|it| it.len() > MAX_PARENT_BYTES as u64);
        let mut examples = Self::default();
        for file in files.filter(is_small).take(MAX_EXAMPLES) {
            let Ok(text) = corpus::load_input(file) else { continue };
            if text.len() > MAX_PARENT_BYTES {
                continue;
            }
            let Ok(input) = inputs.normalize(&text) else { continue };
            examples.dictionary.add_sample(&input.text);
            if let Ok(Some(answer)) = corpus::load_answer(file) {
                examples.dictionary.add_sample(&answer);
            }
            examples.inputs.push(input.text.into());
        }
        examples
    }
}
