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
    #[error("{0}")]
    CompilerLacks(&'static str),
    #[error("{} is not a program: {why}", path.display())]
    NotAProgram { path: PathBuf, why: String },
    #[error("[languages.{language}]: {why}")]
    Settings { language: String, why: String },
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
}

impl ProgramError {
    /// The error in one line, for a note.
    pub(super) fn summary(&self) -> String {
        match self {
            ProgramError::Compile { message, .. } => {
                message.lines().next().unwrap_or_default().to_owned()
            }
            other => other.to_string(),
        }
    }
}

/// Fails once the user has asked the process to stop.
pub(super) fn check_interrupt() -> Result<(), ProgramError> {
    if crate::interrupt::is_requested() { Err(ProgramError::Interrupted) } else { Ok(()) }
}

/// Adds to an I/O error what was being done.
pub(super) trait IoContext<T> {
    /// The error will read "cannot ACTION: CAUSE".
    fn context(self, action: &str) -> Result<T, ProgramError>;
    /// The error will read "cannot VERB PATH: CAUSE".
    fn path_context(self, verb: &str, path: &Path) -> Result<T, ProgramError>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, action: &str) -> Result<T, ProgramError> {
        self.map_err(|cause| ProgramError::Io { action: action.to_owned(), cause })
    }

    fn path_context(self, verb: &str, path: &Path) -> Result<T, ProgramError> {
        self.map_err(|cause| ProgramError::Io {
            action: format!("{verb} {}", path.display()),
            cause,
        })
    }
}
