//! The tests that CPH (Competitive Programming Helper, for VS Code) saves.
//!
//! It keeps all those of `a.cpp` in one JSON file, `.cph/.a.cpp_HASH.prob`. A stored input is known
//! by its path everywhere, so the path `FILE.prob/2` stands for the second test in such a file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Cause, Error};
use crate::files;
use crate::text::decode;

const FOLDER: &str = ".cph";
const EXTENSION: &str = "prob";
/// The file is read anew for each test.
const MAX_BYTES: u64 = 64 << 20;
const MAX_TESTS: usize = 1000;

#[derive(Debug, thiserror::Error)]
enum CphError {
    #[error("{} is not a file of CPH's tests: {cause}", path.display())]
    Json { path: PathBuf, cause: serde_json::Error },
    #[error("{} has more than {MAX_TESTS} tests", .0.display())]
    TooManyTests(PathBuf),
    #[error("{} has no test {number}", path.display())]
    NoSuchTest { path: PathBuf, number: usize },
}

impl Cause for CphError {}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CphFile {
    tests: Vec<CphEntry>,
    /// In milliseconds.
    pub time_limit: Option<f64>,
    /// In megabytes.
    pub memory_limit: Option<f64>,
    pub custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct CphEntry {
    input: String,
    output: String,
}

pub(super) struct CphTest {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

pub(crate) fn is_file_of_tests(path: &Path) -> bool {
    files::has_extension(path, EXTENSION) && path.is_file()
}

/// The file that has the tests of a source file. The hash in its name is of the source's whole path,
/// so a folder that has been moved may have several. The newest is the one in use.
pub(crate) fn file_for(source: &Path) -> Option<PathBuf> {
    let start = format!(".{}_", files::name_of(source));
    let is_for_source = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let hash = stem.strip_prefix(&start);
        hash.is_some_and(|hash| hash.bytes().all(|it| it.is_ascii_hexdigit()))
            && is_file_of_tests(path)
    };
    let entries = std::fs::read_dir(source.with_file_name(FOLDER)).ok()?;
    let paths = entries.flatten().map(|entry| entry.path()).filter(is_for_source);
    paths.max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok())
}

impl CphFile {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let file: Self = serde_json::from_slice(&files::read_text(path, MAX_BYTES)?)
            .map_err(|cause| CphError::Json { path: path.to_owned(), cause })?;
        if file.tests.len() > MAX_TESTS {
            return Err(CphError::TooManyTests(path.to_owned()).into());
        }
        Ok(file)
    }

    /// The paths that stand for its tests. CPH starts each new test blank, and those are left out.
    pub fn inputs(&self, path: &Path) -> Vec<PathBuf> {
        let is_blank =
            |test: &CphEntry| test.input.trim().is_empty() && test.output.trim().is_empty();
        let numbered = (1..).zip(&self.tests).filter(|(_, test)| !is_blank(test));
        numbered.map(|(number, _): (usize, _)| path.join(number.to_string())).collect()
    }
}

/// The file and the number, if `path` stands for a test of CPH's.
pub(crate) fn split(path: &Path) -> Option<(&Path, usize)> {
    let file = path.parent().filter(|file| is_file_of_tests(file))?;
    Some((file, files::name_of(path).parse().ok()?))
}

pub(super) fn test_at(path: &Path) -> Result<Option<CphTest>, Error> {
    let Some((file, number)) = split(path) else { return Ok(None) };
    let mut tests = CphFile::load(file)?.tests;
    if !(1..=tests.len()).contains(&number) {
        return Err(CphError::NoSuchTest { path: file.to_owned(), number }.into());
    }
    let CphEntry { input, output } = tests.swap_remove(number - 1);
    // An output that is blank has not been filled in.
    let answer = (!output.trim().is_empty()).then(|| decode::clean(output.into_bytes()));
    Ok(Some(CphTest { input: decode::clean(input.into_bytes()), answer }))
}
