//! Tells which judge's layout a folder has, and calls its loader.

use std::path::{Path, PathBuf};

use super::options::{CONFIG_FILE, Options};
use super::package::{Package, unsupported_layout};
use super::{hydro, kattis, lemon, luogu, polygon};
use crate::error::Error;
use crate::program::{BuildOptions, Toolchain};
use crate::warning::PackagePart;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackageFormat {
    Kattis,
    Polygon,
    Hydro,
    Luogu,
    Lemon,
}

impl PackageFormat {
    pub fn of(folder: &Path) -> Option<Self> {
        let by_layout = Self::by_layout(folder)?;
        // A folder that describes its own tests or solutions is a problem folder, whatever else it
        // holds. Only a Kattis package has always taken a `duipai.toml` beside its own files.
        let own = Options::from_folder(folder).ok().flatten();
        let is_problem_folder =
            own.is_some_and(|it| !it.solutions.is_empty() || !it.tests.is_empty());
        (by_layout == Self::Kattis || !is_problem_folder).then_some(by_layout)
    }

    fn by_layout(folder: &Path) -> Option<Self> {
        let formats = [Self::Hydro, Self::Kattis, Self::Polygon, Self::Lemon, Self::Luogu];
        formats.into_iter().find(|format| match format {
            Self::Hydro => hydro::is_package(folder),
            Self::Kattis => kattis::is_package(folder),
            Self::Polygon => polygon::is_package(folder),
            Self::Lemon => lemon::is_contest(folder),
            Self::Luogu => luogu::is_package(folder),
        })
    }

    /// Whether it holds nothing but tests, so that its solutions are elsewhere.
    pub fn is_only_data(self) -> bool {
        matches!(self, Self::Hydro | Self::Luogu)
    }

    pub fn build_options(self, usual: BuildOptions) -> BuildOptions {
        let tries_cpp23 = matches!(self, Self::Kattis | Self::Polygon);
        BuildOptions { tries_cpp23, is_offline: self == Self::Lemon, ..usual }
    }

    /// A contest takes its contestants from `named`, if that has any.
    pub fn read(
        self,
        root: &Path,
        named: &[PathBuf],
        toolchain: &Toolchain,
    ) -> Result<Vec<Package>, Error> {
        Ok(match self {
            Self::Kattis => vec![kattis::read(root, toolchain)?],
            Self::Polygon => vec![polygon::read(root, toolchain)?],
            Self::Hydro => vec![hydro::read(root)?],
            Self::Luogu => vec![luogu::read(root)?],
            Self::Lemon => lemon::read(root, named, toolchain)?,
        })
    }
}

/// Another judge's configuration in a folder that is taken for a problem folder or for plain tests.
pub(super) fn unread_configuration(folder: &Path) -> Option<PackagePart> {
    let Some(format) = PackageFormat::by_layout(folder) else { return unsupported_layout(folder) };
    let judge = match format {
        PackageFormat::Kattis => "Kattis",
        PackageFormat::Polygon => "Polygon",
        PackageFormat::Hydro => "Hydro",
        PackageFormat::Luogu => "Luogu",
        PackageFormat::Lemon => "Lemon",
    };
    let reason = format!(
        "its configuration for {judge} is only read if it is the PROBLEM, and no {CONFIG_FILE} there \
         names solutions or tests"
    );
    Some(PackagePart { path: folder.to_owned(), reason })
}
