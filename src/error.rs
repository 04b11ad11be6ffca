//! Why a job could not be done. A failure of the code under test is not an error but a finding.
//!
//! Each part of the crate lists what can go wrong in it as an enum that implements [`Cause`].
//! An [`Error`] carries any of those, with the place and the input that it concerns.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::text::{excerpt, printable};

/// One of the crate's error enums.
pub(crate) trait Cause: std::error::Error + Send + Sync + 'static {
    /// Whether it only says that the user ended the job.
    fn is_interruption(&self) -> bool {
        false
    }

    /// Whether a program's own source is at fault, and not a missing compiler or a full disk.
    fn is_compile_error(&self) -> bool {
        false
    }
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Cause for Interrupted {
    fn is_interruption(&self) -> bool {
        true
    }
}

/// A job that could not be done: a broken reference, an unreadable corpus, a format with no inputs.
#[derive(Clone)]
pub struct Error {
    cause: Arc<dyn Cause>,
    /// What was being worked on, innermost first: a file, or a solution and a test.
    places: Vec<String>,
    input: Option<Vec<u8>>,
}

// A cause is never changed, so a panic cannot leave it in a broken state.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl<C: Cause> From<C> for Error {
    fn from(cause: C) -> Self {
        Self { cause: Arc::new(cause), places: Vec::new(), input: None }
    }
}

impl Error {
    /// An error that `input` showed.
    pub(crate) fn on_input(cause: impl Cause, input: &[u8]) -> Self {
        Self { input: Some(input.to_vec()), ..cause.into() }
    }

    /// Puts `place` before the message. An interruption has nothing to do with the place.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        if !self.is_interruption() {
            self.places.push(place.to_string());
        }
        self
    }

    pub(crate) fn is_interruption(&self) -> bool {
        self.cause.is_interruption()
    }

    pub(crate) fn is_compile_error(&self) -> bool {
        self.cause.is_compile_error()
    }

    pub(crate) fn input(&self) -> Option<&[u8]> {
        self.input.as_deref()
    }

    /// The places and the cause, without the input. It may hold a program's own text, unescaped.
    pub(crate) fn message(&self) -> String {
        let places: String = self.places.iter().rev().map(|place| format!("{place}: ")).collect();
        format!("{places}{}", self.cause).trim_end().to_owned()
    }

    /// The first line of the message, for a table or a warning.
    pub(crate) fn headline(&self) -> String {
        self.message().lines().next().unwrap_or_default().trim_end_matches(':').to_owned()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.message().as_bytes()))?;
        if let Some(input) = &self.input {
            write!(f, "\non this input:\n{}", excerpt::first_lines(input).trim_end())?;
        }
        Ok(())
    }
}

/// The same as `Display`, since this is what `unwrap` shows in a user's test.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
