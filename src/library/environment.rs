//! The variables that steer a test without a change to its code.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Cause, Error};
use crate::text::units;
use crate::token::Token;

#[derive(Debug, thiserror::Error)]
#[error("{name}: {fault}")]
struct BadVariable {
    name: &'static str,
    fault: String,
}

impl Cause for BadVariable {}

pub(super) struct Overrides {
    pub seed: Option<u64>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub replay: Option<Replayed>,
}

pub(super) enum Replayed {
    Token(Token),
    File(PathBuf),
}

impl Overrides {
    pub fn from_environment() -> Result<Self, Error> {
        Ok(Self {
            seed: variable("DUIPAI_SEED", seed)?,
            cases: variable("DUIPAI_CASES", units::count)?,
            time: variable("DUIPAI_TIME", units::duration)?,
            replay: variable("DUIPAI_REPLAY", replayed)?,
        })
    }
}

/// It applies to every way of running a campaign, and the other variables only to a search.
pub(super) fn isolate() -> Result<Option<bool>, Error> {
    variable("DUIPAI_ISOLATE", switch)
}

/// A blank variable counts as not set, as that is how CI systems leave one out.
fn variable<T>(
    name: &'static str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, Error> {
    let value = std::env::var_os(name).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        text => parse(text).map(Some).map_err(|fault| BadVariable { name, fault }.into()),
    }
}

fn seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("{text:?} is not a seed; write a whole number below 2^64"))
}

fn switch(text: &str) -> Result<bool, String> {
    match text {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(format!("{text:?} is neither 1 nor 0")),
    }
}

fn replayed(text: &str) -> Result<Replayed, String> {
    let path = PathBuf::from(text);
    if path.exists() {
        return Ok(Replayed::File(path));
    }
    text.parse().map(Replayed::Token).map_err(|fault| {
        let here = std::env::current_dir().unwrap_or_default();
        format!("{fault}. Nor is it a file, as seen from {}", here.display())
    })
}
