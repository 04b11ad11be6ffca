//! The little that the library prints.

use std::fmt::Display;
use std::io::{self, Write};

use crate::text::printable;

/// Prints to standard error itself, since a test that passes shows nothing of `eprintln!`.
pub(super) fn print(text: impl Display) {
    let line = format!("{}\n", printable(text.to_string().trim_end().as_bytes()));
    let _ = io::stderr().write_all(line.as_bytes());
}

pub(super) fn warn(warning: impl Display) {
    print(format_args!("duipai: warning: {warning}"));
}
