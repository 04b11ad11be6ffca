//! `merge`: one report from the JSON reports of a campaign's shards.

use super::input_file;
use crate::cli::args::MergeArgs;
use crate::cli::error::CliError;
use crate::cli::output;
use crate::error::Error;
use crate::report;
use crate::results::Status;
use crate::text::printable;

pub(in crate::cli) fn merge(args: &MergeArgs) -> Result<Status, Error> {
    let mut parts = Vec::new();
    for path in &args.reports {
        let file = input_file::read(Some(path))?;
        let part = serde_json::from_slice(&file.text);
        parts.push(part.map_err(|cause| CliError::NotAReport { name: file.name, cause })?);
    }
    let mut whole = report::merge(parts);
    for error in output::write_files(&args.files, || whole.clone()) {
        whole.add_error((&error).into());
    }
    for error in &whole.errors {
        output::print_error(printable(error.message.as_bytes()));
    }
    output::print_json(&whole)?;
    Ok(whole.status)
}
