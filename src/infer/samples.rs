//! Finds and reads a problem's samples and its statement.

use std::path::{Path, PathBuf};

use crate::error::{Cause, Error};
use crate::{corpus, files};

/// Of all the samples together.
const MAX_SAMPLE_BYTES: u64 = 256 << 20;
const MAX_STATEMENT_BYTES: u64 = 1 << 20;
/// Where samples are kept, from a problem's folder. The first of these that has any is taken.
const SAMPLE_FOLDERS: [&str; 6] = ["samples", "sample", "data/sample", "tests", "test", "."];
const STATEMENT_FILES: [&str; 6] =
    ["statement.md", "statement.tex", "statement.txt", "problem.md", "problem.tex", "problem.txt"];

#[derive(Debug, thiserror::Error)]
enum SampleError {
    #[error("{} holds no sample: none of its files ends in .in", .0.display())]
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
            let text = files::read_text_as("read the sample", &path, MAX_SAMPLE_BYTES)?;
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

/// The samples of a problem's folder.
pub(crate) struct FoundSamples {
    /// Where they are, from that folder.
    pub folder: &'static str,
    pub files: Vec<PathBuf>,
}

pub(crate) fn find(problem: &Path) -> Result<Option<FoundSamples>, Error> {
    for folder in SAMPLE_FOLDERS {
        let path = if folder == "." { problem.to_owned() } else { files::join(problem, folder) };
        let mut files = if path.is_dir() { files::list(&path)? } else { Vec::new() };
        files.retain(|file| corpus::is_input(file) && file.is_file());
        if !files.is_empty() {
            return Ok(Some(FoundSamples { folder, files }));
        }
    }
    Ok(None)
}

pub(crate) fn find_statement(problem: &Path) -> Option<PathBuf> {
    STATEMENT_FILES.into_iter().map(|name| files::join(problem, name)).find(|path| path.is_file())
}
