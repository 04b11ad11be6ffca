//! Finds the problem that a replay token names, and sees that it still makes the same case.

use std::path::Path;

use super::options::Options;
use super::problem_files::{ProblemFiles, is_builtin};
use crate::error::Error;
use crate::files;
use crate::token::{HashedPath, Token, TokenError};

/// `moved_to` is where the user says that the token's problem is now.
pub(crate) fn problem_of_token(
    token: &Token,
    moved_to: Option<&Path>,
    flags: &Options,
) -> Result<ProblemFiles, Error> {
    let then = &token.problem;
    let has_source = !then.source.path.as_os_str().is_empty();
    let mut problem = has_source.then(|| then.source.path.clone());
    let mut flags = flags.clone();
    match moved_to {
        // The token names only a generator, so that is what has moved.
        Some(path) if !has_source && path.is_file() && !files::has_extension(path, "spec") => {
            flags.generator = Some(path.display().to_string());
        }
        Some(path) => {
            problem = Some(path.to_owned());
            if flags.generator.is_none() && path.is_dir() {
                flags.generator = Options::from_folder(path)?.and_then(|options| options.generator);
            }
        }
        None => {}
    }
    if flags.generator.is_none() {
        flags.generator =
            then.generator.as_ref().map(|generator| generator.path.display().to_string());
    }

    let files = ProblemFiles::locate(problem.as_deref(), &flags)?;
    let now = &files.id;
    if has_source {
        check_same_source(&then.source, &now.source)?;
    }
    if let (Some(then), Some(now)) = (&then.generator, &now.generator)
        && then.hash != now.hash
    {
        return Err(TokenError::GeneratorChanged(now.path.clone()).into());
    }
    Ok(files)
}

/// A built-in problem is known by its name, and a spec by its hash.
fn check_same_source(then: &HashedPath, now: &HashedPath) -> Result<(), TokenError> {
    let either_is_builtin = is_builtin(then.path.as_ref()) || is_builtin(now.path.as_ref());
    if either_is_builtin && then.path != now.path {
        Err(TokenError::OtherProblem { then: then.path.clone(), now: now.path.clone() })
    } else if then.hash != now.hash {
        Err(TokenError::SpecChanged(now.path.clone()))
    } else {
        Ok(())
    }
}
