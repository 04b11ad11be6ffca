//! Finds the samples and the statement in a problem's folder.

use std::path::{Path, PathBuf};

use super::data_folder::inputs_in;
use crate::error::Error;
use crate::files;

/// Where samples are kept, from a problem's folder.
const SAMPLE_FOLDERS: [&str; 6] = ["samples", "sample", "data/sample", "tests", "test", "input"];
const STATEMENT_FILES: [&str; 6] =
    ["statement.md", "statement.tex", "statement.txt", "problem.md", "problem.tex", "problem.txt"];

#[derive(Default)]
pub(crate) struct FoundSamples {
    /// The values of `--tests` that name them, and nothing else.
    pub as_tests: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

/// Those in the usual folders, and those in the problem's folder itself.
pub(crate) fn find_samples(problem: &Path) -> Result<FoundSamples, Error> {
    let mut found = FoundSamples::default();
    for folder in SAMPLE_FOLDERS.map(|name| files::join(problem, name)) {
        let inputs = if folder.is_dir() { inputs_in(&folder)? } else { Vec::new() };
        if !inputs.is_empty() {
            found.files.extend(inputs);
            found.as_tests.push(folder);
        }
    }
    let loose = inputs_in(problem)?;
    found.as_tests.extend_from_slice(&loose);
    found.files.extend(loose);
    Ok(found)
}

pub(crate) fn find_statement(problem: &Path) -> Option<PathBuf> {
    STATEMENT_FILES.into_iter().map(|name| files::join(problem, name)).find(|path| path.is_file())
}
