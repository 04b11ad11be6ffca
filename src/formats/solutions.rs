//! Finds the programs that `-s` names.

use std::path::{Path, PathBuf};

use super::error::LoadError;
use crate::error::Error;
use crate::files;
use crate::model::ProblemModel;
use crate::warning::Warning;

/// Files among submissions that nobody expects to be run, and so need no warning.
const NOT_PROGRAMS: [&str; 12] =
    ["h", "hpp", "in", "out", "ans", "txt", "md", "pdf", "toml", "spec", "json", "class"];

/// A file means itself. A folder means every program below it, except the problem's `tools`. Files
/// that are skipped get a warning in `model`.
pub(super) fn find(
    named: &[PathBuf],
    tools: &[&Path],
    model: &mut ProblemModel,
) -> Result<Vec<PathBuf>, Error> {
    let tools: Vec<_> = tools.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut found = Vec::new();
    for path in named {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let count_before = found.len();
        for file in files::list_recursively(path)? {
            let is_data = NOT_PROGRAMS.iter().any(|ending| files::has_extension(&file, ending));
            if is_data || file.canonicalize().is_ok_and(|real| tools.contains(&real)) {
                continue;
            }
            if model.builder.toolchain()?.is_program(&file) {
                found.push(file);
            } else {
                model.warnings.push(Warning::NotAProgram(file));
            }
        }
        if found.len() == count_before {
            return Err(LoadError::NoProgramIn(path.clone()).into());
        }
    }
    let mut seen = foldhash::HashSet::default();
    found.retain(|path| seen.insert(path.clone()));
    Ok(found)
}
