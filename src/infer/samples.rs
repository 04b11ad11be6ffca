//! Reads a problem's samples and its statement.

use std::path::{Path, PathBuf};

use crate::error::{Cause, Error};
use crate::warning::TEST_NAMES;
use crate::{corpus, files};

/// Of all the samples together.
const MAX_SAMPLE_BYTES: u64 = 256 << 20;
const MAX_STATEMENT_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
enum SampleError {
    #[error("{} holds no sample: {TEST_NAMES}", .0.display())]
    NoneInFolder(PathBuf),
    #[error("the samples come to more than 256 MiB; name fewer")]
    TooLarge,
}

impl Cause for SampleError {}

pub(crate) struct Sample {
    pub path: PathBuf,
    pub text: String,
}

/// Each path is a sample, or a folder of them.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Vec<Sample>, Error> {
    let mut samples = Vec::new();
    let mut bytes = 0;
    for path in paths {
        let inputs = if path.is_dir() { corpus::inputs(path)? } else { vec![path.clone()] };
        if inputs.is_empty() {
            return Err(SampleError::NoneInFolder(path.clone()).into());
        }
        for path in inputs {
            let text = match corpus::cph::split(&path) {
                Some(_) => corpus::load_input(&path)?,
                None => files::read_text_as("read the sample", &path, MAX_SAMPLE_BYTES)?,
            };
            bytes += text.len() as u64;
            if bytes > MAX_SAMPLE_BYTES {
                return Err(SampleError::TooLarge.into());
            }
            samples.push(Sample { path, text: String::from_utf8_lossy(&text).into_owned() });
        }
    }
    Ok(samples)
}

pub(crate) fn read_statement(path: &Path) -> Result<String, Error> {
    let text = files::read_text_as("read the statement", path, MAX_STATEMENT_BYTES)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
