//! What the loader of each judge's layout returns, and the layouts that have no loader.

use std::path::Path;

use super::includes::Includes;
use super::package_error::PackageError;
use crate::error::Error;
use crate::model::{SolutionProgram, Suite};
use crate::program::Limits;
use crate::warning::PackagePart;

/// The file that marks each layout which is only recognised, with what to say of it.
const UNSUPPORTED_LAYOUTS: [(&str, &str); 5] = [
    ("problem.conf", "it is for UOJ, whose configuration is not supported"),
    ("data.yml", "it is for LibreOJ or SYZOJ, whose configuration is not supported"),
    ("judgeInfo.json", "it is for LibreOJ, whose configuration is not supported"),
    ("config.ini", "it is Hydro's older configuration; only config.yaml is supported"),
    ("domjudge-problem.ini", "it is for DOMjudge; a Kattis package also needs a problem.yaml"),
];

/// One problem of a package.
pub(crate) struct Package {
    /// Only a task of a contest has a name of its own.
    pub(super) task: Option<String>,
    pub(super) suite: Suite,
    pub(super) submissions: Vec<SolutionProgram>,
    /// If the suite derives its time limit, the one here means nothing.
    pub(super) limits: Limits,
    pub(super) includes: Includes,
}

impl Package {
    pub(super) fn new(suite: Suite, limits: Limits) -> Self {
        Self { task: None, suite, submissions: Vec::new(), limits, includes: Includes::default() }
    }
}

pub(super) fn unsupported_layout(folder: &Path) -> Option<PackagePart> {
    let (name, reason) =
        UNSUPPORTED_LAYOUTS.iter().find(|(name, _)| folder.join(name).is_file())?;
    Some(PackagePart { path: crate::files::join(folder, name), reason: (*reason).to_owned() })
}

/// For a folder that is no package and has no `duipai.toml`. Its tests would otherwise be run without
/// their limits and their checker.
pub(super) fn refuse_unsupported_layout(folder: &Path) -> Result<(), Error> {
    match unsupported_layout(folder) {
        Some(part) => {
            Err(PackageError::UnsupportedLayout { part, folder: folder.to_owned() }.into())
        }
        None => Ok(()),
    }
}
