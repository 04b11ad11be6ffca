//! Editing an input by its structure: parse it into a record, edit the record, and let the format
//! repair the result into a legal input.

mod recorder;
mod stop;

pub(crate) use super::drivers::{Dependents, Reselect};
pub(crate) use recorder::{Parsed, Recorder};
pub(crate) use stop::ShouldStop;
pub(super) use stop::StopCheck;
