//! Why a package cannot be read.

use std::path::{Path, PathBuf};

use crate::error::{Cause, Error};
use crate::warning::PackagePart;

#[derive(Debug, thiserror::Error)]
pub(super) enum PackageError {
    #[error("cannot read {}: {why}", path.display())]
    Unreadable { path: PathBuf, why: String },
    /// A setting is wrong. `why` starts with the keys that lead to it.
    #[error("{}: {why}", path.display())]
    BadSetting { path: PathBuf, why: String },
    #[error(
        "{part}. To run the tests alone, with limits and a checker of your own: duipai check --tests {}",
        folder.display()
    )]
    UnsupportedLayout { part: PackagePart, folder: PathBuf },
    #[error("{} uses `{name}`, and constants are not supported", file.display())]
    ConstantUsed { file: PathBuf, name: String },
    #[error("the problem needs an output validator, but there is none in {}", .0.display())]
    NoOutputValidator(PathBuf),
    #[error("an interactive problem must have just one output validator")]
    SeveralInteractors,
    #[error("{}: `args` and .files are not supported in interactive problems", .0.display())]
    InteractiveAttachments(PathBuf),
    #[error("{} has no .ans file", .0.display())]
    NoAnswer(PathBuf),
    #[error("there is no contestant's folder in {}", .0.display())]
    NoContestant(PathBuf),
    #[error("{} is named after no task of the contest", .0.display())]
    NoTaskFor(PathBuf),
    #[error("there is no test in {}", .0.display())]
    NoTest(PathBuf),
}

impl Cause for PackageError {}

/// For `map_err`.
pub(super) fn bad_setting(path: &Path) -> impl FnOnce(String) -> Error {
    move |why| PackageError::BadSetting { path: path.to_owned(), why }.into()
}

/// For `map_err`.
pub(super) fn unreadable(path: &Path) -> impl FnOnce(String) -> Error {
    move |why| PackageError::Unreadable { path: path.to_owned(), why }.into()
}
