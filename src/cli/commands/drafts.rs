//! `infer`, and the draft that `init`, `listen` and `run` write for a folder with samples.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::cli::output;
use crate::error::Error;
use crate::files;
use crate::infer::{self, SpecDraft, samples};
use crate::results::Status;
use crate::text::counted;

pub(super) const SPEC_FILE: &str = "input.spec";

pub(in crate::cli) fn infer(
    samples: &[PathBuf],
    statement: Option<&Path>,
) -> Result<Status, Error> {
    let draft = draft_of(samples, statement)?;
    output::print_bytes(draft.text.as_bytes())?;
    if draft.lines_to_check > 0 {
        let lines = counted(draft.lines_to_check as u64, "line");
        output::remark("note", &format!("the draft has guesses on {lines}; look for `check:`"));
    }
    Ok(Status::Passed)
}

/// It warns of the draft's doubts.
pub(super) fn draft_of(samples: &[PathBuf], statement: Option<&Path>) -> Result<SpecDraft, Error> {
    let statement = statement.map(samples::read_statement).transpose()?;
    let draft = infer::draft(&samples::read(samples)?, statement.as_deref())?;
    for doubt in &draft.doubts {
        output::remark("warning", &doubt.to_string());
    }
    Ok(draft)
}

/// Fails if the file exists.
pub(super) fn write_new(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Error> {
    let written =
        std::fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_ref()));
    written.map_err(files::cannot("write", path))
}
