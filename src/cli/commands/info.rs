//! `list` and `completions`.

use serde_json::json;

use crate::cli::args::OutputStyle;
use crate::cli::{help, output};
use crate::error::Error;
use crate::problems::Builtin;
use crate::results::Status;

pub(in crate::cli) fn list(style: OutputStyle) -> Result<Status, Error> {
    match style {
        OutputStyle::Json => {
            let entry = |builtin: Builtin| json!({"name": builtin.name, "about": builtin.about});
            output::print_json(
                &json!({"problems": Builtin::all().map(entry).collect::<Vec<_>>()}),
            )?;
        }
        OutputStyle::Text => {
            let line = |builtin: Builtin| format!("{:<14}{}\n", builtin.name, builtin.about);
            output::print(Builtin::all().map(line).collect::<String>())?;
        }
    }
    Ok(Status::Passed)
}

pub(in crate::cli) fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut help::command_line(), "duipai", &mut script);
    output::print_bytes(&script)?;
    Ok(Status::Passed)
}
