//! The inputs that a fuzzer's files stand for.
//!
//! An entry of a `fuzz_target!` is the text of an input, or a replay token if the input is too long
//! for the fuzzer. One of `duipai::fuzz` is bytes that spell the values. A file does not say which
//! kind it is, and short bytes can look like text.

use std::sync::Arc;

use super::error::IllegalInput;
use super::inputs::{Generated, Inputs};
use super::settings::GivenInput;
use crate::error::{Cause, Error};
use crate::input::{self, Format, Invalid};
use crate::text::decode;
use crate::token::{ProblemId, Token};

pub(crate) const MAX_ARTIFACT_BYTES: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("cannot make an input of {name}: {invalid}")]
struct ArtifactMakesNoInput {
    name: String,
    invalid: Invalid,
}

impl Cause for ArtifactMakesNoInput {}

/// The input that an entry of a `fuzz_target!` stands for.
pub(crate) fn text_of_entry(inputs: &Inputs, entry: &[u8]) -> Result<Vec<u8>, Invalid> {
    let text = decode::clean(entry.to_vec());
    inputs.normalize(&text).map(|input| input.text).or_else(|invalid| {
        let token = String::from_utf8_lossy(&text).parse::<Token>().ok();
        match token.map(|token| inputs.generate_one(token.seed, token.case)) {
            Some(Ok(Generated::Legal(case))) => Ok(case.input.text),
            _ => Err(invalid),
        }
    })
}

/// An artifact of either kind, which messages call `name`.
pub(crate) fn input_of_artifact(
    format: Arc<dyn Format>,
    name: &str,
    artifact: &[u8],
) -> Result<GivenInput, Error> {
    let name = name.to_owned();
    let spelled = input::from_bytes(&*format, artifact).map(|input| input.text);
    let written = text_of_entry(&Inputs::new(ProblemId::default(), Some(format)), artifact);
    match (written, spelled) {
        (Ok(written), spelled) => {
            Ok(GivenInput { other_reading: spelled.ok(), ..GivenInput::new(name, written, None) })
        }
        (Err(invalid), Ok(spelled)) => {
            // Nearly any bytes spell some input, so a mistake in a text could pass unnoticed.
            let fault = IllegalInput::BreaksFormat { file: name.clone(), invalid };
            let fault_as_text = looks_like_text(artifact).then(|| fault.into());
            Ok(GivenInput { fault_as_text, ..GivenInput::new(name, spelled, None) })
        }
        (Err(_), Err(invalid)) => Err(ArtifactMakesNoInput { name, invalid }.into()),
    }
}

fn looks_like_text(artifact: &[u8]) -> bool {
    let is_plain = |letter: char| !letter.is_control() || letter.is_ascii_whitespace();
    !artifact.is_empty() && str::from_utf8(artifact).is_ok_and(|text| text.chars().all(is_plain))
}
