//! Finds the samples and the statement in a problem's folder.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::{corpus, files};

/// Where samples are kept, from a problem's folder. The first of these that has any is taken.
const SAMPLE_FOLDERS: [&str; 5] = ["samples", "sample", "data/sample", "tests", "test"];
const STATEMENT_FILES: [&str; 6] =
    ["statement.md", "statement.tex", "statement.txt", "problem.md", "problem.tex", "problem.txt"];

pub(crate) struct FoundSamples {
    /// `None` if they are in the problem's folder itself.
    folder: Option<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl FoundSamples {
    /// The values of `--tests` that name them, and nothing else.
    pub fn as_tests(&self) -> Vec<PathBuf> {
        self.folder.clone().map_or_else(|| self.files.clone(), |folder| vec![folder])
    }
}

pub(crate) fn find_samples(problem: &Path) -> Result<Option<FoundSamples>, Error> {
    let folders = SAMPLE_FOLDERS.map(|name| Some(files::join(problem, name)));
    for folder in folders.into_iter().chain([None]) {
        let path = folder.as_deref().unwrap_or(problem);
        let mut found = if path.is_dir() { files::list(path)? } else { Vec::new() };
        found.retain(|file| corpus::is_input(file) && file.is_file());
        let in_folder = |file: &PathBuf| files::join(path, file.file_name().unwrap_or_default());
        let files: Vec<_> = found.iter().map(in_folder).collect();
        if !files.is_empty() {
            return Ok(Some(FoundSamples { folder, files }));
        }
    }
    Ok(None)
}

pub(crate) fn find_statement(problem: &Path) -> Option<PathBuf> {
    STATEMENT_FILES.into_iter().map(|name| files::join(problem, name)).find(|path| path.is_file())
}
