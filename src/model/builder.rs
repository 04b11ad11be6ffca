//! Builds a problem's programs, each once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use crate::error::{Cause, Error};
use crate::program::{BuildOptions, LanguageSettings, Program, ProgramRole, Toolchain};
use crate::sync::{lock, parallel_map};
use crate::user_program::UserProgram;

/// A program that is yet to be built.
#[derive(Clone, PartialEq)]
pub(crate) struct ProgramSource {
    /// Its path as the user gave it.
    pub name: String,
    /// The file or folder to build.
    pub path: PathBuf,
    /// Why it cannot be run, if that is known from the start.
    pub unsupported: Option<String>,
}

impl ProgramSource {
    pub fn at(path: &Path) -> Self {
        Self { name: path.display().to_string(), path: path.to_owned(), unsupported: None }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{name}: {reason}")]
struct UnsupportedProgram {
    name: String,
    reason: String,
}

impl Cause for UnsupportedProgram {}

pub(crate) struct Builder {
    pub languages: BTreeMap<String, LanguageSettings>,
    pub options: BuildOptions,
    /// It makes a cache folder, so a problem with no programs does without it.
    toolchain: OnceLock<Result<Toolchain, Error>>,
    finished: Mutex<Vec<FinishedBuild>>,
}

struct FinishedBuild {
    path: PathBuf,
    role: ProgramRole,
    result: Result<Arc<Program>, Error>,
}

impl Builder {
    pub fn new(languages: BTreeMap<String, LanguageSettings>, options: BuildOptions) -> Self {
        Self { languages, options, toolchain: OnceLock::new(), finished: Mutex::default() }
    }

    pub fn toolchain(&self) -> Result<&Toolchain, Error> {
        let make = || Ok(Toolchain::new(&self.languages, self.options)?);
        self.toolchain.get_or_init(make).as_ref().map_err(Error::clone)
    }

    /// The program, built now unless it was before.
    pub fn build(&self, source: &ProgramSource, role: ProgramRole) -> Result<UserProgram, Error> {
        let name = source.name.clone();
        if let Some(reason) = source.unsupported.clone() {
            return Err(UnsupportedProgram { name, reason }.into());
        }
        let is_it = |build: &&FinishedBuild| build.path == source.path && build.role == role;
        let known = lock(&self.finished).iter().find(is_it).map(|build| build.result.clone());
        let result = match known {
            Some(result) => result,
            None => {
                let result = self.toolchain()?.build(&source.path, role).map_err(Error::from);
                let build =
                    FinishedBuild { path: source.path.clone(), role, result: result.clone() };
                lock(&self.finished).push(build);
                result
            }
        };
        Ok(UserProgram { name, program: result? })
    }

    /// Builds programs in parallel, each with what its fastest executor needs. Any error is kept
    /// for [`Self::build`] to return.
    pub fn prepare_all(&self, wanted: &[(&ProgramSource, ProgramRole)], jobs: usize) {
        parallel_map(jobs, wanted, |&(source, role)| {
            if let Ok(user) = self.build(source, role) {
                user.program.prepare();
            }
        });
    }
}
