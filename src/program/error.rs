//! Why a program could not be built or started. What it does once started is a `Run`.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("interrupted")]
    Interrupted,
    #[error("{} does not compile:\n{message}", path.display())]
    Compile { path: PathBuf, message: String },
    #[error(
        "cannot find `{command}`: install it, or name another under [languages.{language}] in \
         duipai.toml"
    )]
    MissingCompiler { command: String, language: String },
    #[error("{} is not a program: {why}", path.display())]
    NotAProgram { path: PathBuf, why: String },
    #[error("[languages.{language}]: {why}")]
    Settings { language: String, why: String },
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
}

impl ProgramError {
    /// One line, for a note.
    pub(super) fn gist(&self) -> String {
        match self {
            ProgramError::Compile { message, .. } => {
                message.lines().next().unwrap_or_default().to_owned()
            }
            other => other.to_string(),
        }
    }
}

/// Says what was being done when an I/O error happened.
pub(super) trait Context<T> {
    fn to(self, action: &str) -> Result<T, ProgramError>;
    fn at(self, verb: &str, path: &Path) -> Result<T, ProgramError>;
}

impl<T> Context<T> for io::Result<T> {
    fn to(self, action: &str) -> Result<T, ProgramError> {
        self.map_err(|cause| ProgramError::Io { action: action.to_owned(), cause })
    }

    fn at(self, verb: &str, path: &Path) -> Result<T, ProgramError> {
        self.map_err(|cause| ProgramError::Io {
            action: format!("{verb} {}", path.display()),
            cause,
        })
    }
}
