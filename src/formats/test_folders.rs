//! The tests that `--tests` names: a folder of them, one input, or a file of CPH's.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::data_folder::MANIFEST_FILE;
use super::options::Options;
use super::units;
use crate::corpus::{self, cph};
use crate::error::Error;
use crate::files;
use crate::program::Languages;
use crate::warning::Warning;

/// Files beside tests that nobody expects to be one, and so need no warning. Sources need none either.
const NOT_TESTS: [&str; 10] = ["h", "hpp", "md", "tex", "pdf", "toml", "spec", "class", "exe", "o"];

pub(crate) fn inputs_of(tests: &Path) -> Result<Vec<PathBuf>, Error> {
    if cph::is_file_of_tests(tests) {
        return Ok(cph::CphFile::load(tests)?.inputs(tests));
    }
    if tests.metadata().map_err(files::cannot("read the tests in", tests))?.is_dir() {
        corpus::inputs(tests)
    } else {
        Ok(vec![tests.to_owned()])
    }
}

/// Names what is passed over among the tests of `options`.
pub(super) fn warnings(options: &Options) -> Result<Vec<Warning>, Error> {
    let mut warnings = Vec::new();
    let mut skipped = Vec::new();
    for tests in &options.tests {
        if tests.is_dir() {
            skipped.extend(other_files(tests)?);
        } else if cph::is_file_of_tests(tests) && options.checker.is_none() {
            let checker = cph::CphFile::load(tests)?.custom_checker_path;
            warnings.extend(checker.filter(|it| !it.is_empty()).map(Warning::CphCheckerNotRun));
        }
    }
    if !skipped.is_empty() {
        warnings.push(Warning::NotTests(skipped));
    }
    Ok(warnings)
}

fn other_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (inputs, mut others): (Vec<_>, Vec<_>) =
        files::list_recursively(folder)?.into_iter().partition(|path| corpus::is_input(path));
    let answers: HashSet<_> = inputs.iter().filter_map(|it| corpus::answer_file(it)).collect();
    let languages = Languages::new(&Default::default())?;
    others.retain(|path| {
        !answers.contains(path)
            && !path.ends_with(MANIFEST_FILE)
            && !languages.is_program_file(path)
            && !NOT_TESTS.iter().any(|ending| files::has_extension(path, ending))
    });
    Ok(others)
}

/// Takes the limits that CPH has saved with its tests, where `options` give none.
pub(super) fn add_saved_limits(options: &mut Options) -> Result<(), Error> {
    let Some(path) = options.tests.iter().find(|path| cph::is_file_of_tests(path)) else {
        return Ok(());
    };
    let saved = cph::CphFile::load(path)?;
    let time = saved.time_limit.and_then(|it| units::time_limit(&(it / 1000.0).to_string()).ok());
    let memory = saved.memory_limit.and_then(|it| units::bytes(&it.to_string()).ok());
    options.time_limit = options.time_limit.or(time);
    options.memory_limit = options.memory_limit.or(memory);
    Ok(())
}
