//! The errors that only the command line can have.

use std::path::PathBuf;

use crate::error::Cause;

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    /// What clap says of the arguments.
    #[error("{0}")]
    Usage(String),
    #[error("{} exists already", .0.display())]
    AlreadyExists(PathBuf),
    #[error("{name} is not a duipai report: {cause}")]
    NotAReport { name: String, cause: serde_json::Error },
    #[error("cannot write JSON: {0}")]
    Json(serde_json::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Junit { path: PathBuf, cause: quick_junit::SerializeError },
    #[error("cannot write CSV: {0}")]
    Csv(csv::Error),
    #[error("the reference cannot decide an input this large")]
    Undecided,
    #[error(
        "only the samples were run, as there was no spec. {0} is now a draft of one: check its marked \
         lines against the statement, then run the same command again"
    )]
    OnlyDrafted(&'static str),
    #[error("cannot listen on port {port}: {cause}")]
    Listen { port: u16, cause: std::io::Error },
    #[error("cannot start another duipai: {0}")]
    Restart(std::io::Error),
    #[error("an artifact needs a built-in problem or a spec")]
    ArtifactNeedsFormat,
}

impl Cause for CliError {}
