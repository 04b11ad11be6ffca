//! Why a job could not be done. A failure of the code under test is not an error but a finding.

use std::fmt;
use std::path::Path;

/// A job that could not be done: a broken reference, an unreadable corpus, a format with no inputs.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) message: String,
    /// The input that showed it.
    pub(crate) input: Option<Vec<u8>>,
    pub(crate) interrupted: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), input: None, interrupted: false }
    }

    pub(crate) fn on_input(message: impl Into<String>, input: &[u8]) -> Self {
        Self { input: Some(input.to_vec()), ..Self::new(message) }
    }

    pub(crate) fn interrupted() -> Self {
        Self { interrupted: true, ..Self::new("interrupted") }
    }

    /// For `map_err`: "cannot `verb` `path`: cause".
    pub(crate) fn cannot<E: fmt::Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::printable(self.message.trim_end().as_bytes()))?;
        match &self.input {
            Some(input) => {
                write!(f, "\non this input:\n{}", crate::report::excerpt(input).trim_end())
            }
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(feature = "cli")]
impl From<crate::program::ProgramError> for Error {
    fn from(error: crate::program::ProgramError) -> Self {
        match error {
            crate::program::ProgramError::Interrupted => Self::interrupted(),
            other => Self::new(other.to_string()),
        }
    }
}
