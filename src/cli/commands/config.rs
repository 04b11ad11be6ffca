//! `config`: each setting, and where it comes from.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use crate::cli::output;
use crate::error::Error;
use crate::formats::{self, SettingSource, SettingsInUse};
use crate::results::Status;
use crate::text::{printable, printable_path};

/// A longer setting does not push the sources of all the others to the right.
const MAX_COLUMN: usize = 60;

pub(in crate::cli) fn config(problem: Option<&Path>) -> Result<Status, Error> {
    let in_use = SettingsInUse::of(problem)?;
    for warning in &in_use.warnings {
        output::remark("warning", &warning.to_string());
    }
    let mut text = String::from("settings files, the nearest first\n");
    for file in &in_use.files {
        text += &format!("  {}\n", printable_path(file));
    }
    if let Some(missing) = formats::user_file().filter(|file| !file.is_file()) {
        text += &format!("  {} (not there; it would hold your own)\n", printable_path(&missing));
    }
    text.push('\n');

    let mut rows = Vec::new();
    for setting in &in_use.settings {
        let assignment = format!("{} = {}", setting.key, setting.value);
        rows.push((printable(assignment.as_bytes()).to_string(), describe(&setting.source)));
    }
    let widths = rows.iter().map(|(assignment, _)| assignment.width());
    let column = widths.filter(|&width| width <= MAX_COLUMN).max().unwrap_or(0);
    for (assignment, source) in rows {
        let padding = " ".repeat(column.saturating_sub(assignment.width()));
        text += &format!("{assignment}{padding}  # {source}\n");
    }
    output::print(text)?;
    Ok(Status::Passed)
}

fn describe(source: &SettingSource) -> String {
    match source {
        SettingSource::Default => "default".to_owned(),
        SettingSource::File(path) => printable_path(path).to_string(),
        SettingSource::Variable(name) => format!("${name}"),
        SettingSource::FileName => "chosen by its name".to_owned(),
        SettingSource::Problem => "the problem's own".to_owned(),
    }
}
