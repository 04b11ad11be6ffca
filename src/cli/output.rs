//! Everything that reaches standard output and standard error.

use std::cell::LazyCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use serde::Serialize;

use super::args::{ReportFiles, ReportOptions};
use super::error::CliError;
use crate::error::Error;
use crate::files;
use crate::report::{
    HumanReport, JsonReport, Palette, Presentation, html_page, junit_xml, scoreboard_csv,
};
use crate::results::{Report, Status};
use crate::text::printable;

/// A reader that has seen enough, as `head` does, is no error.
fn write_all(mut out: impl Write, bytes: &[u8]) -> Result<(), Error> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(files::cannot("write to", Path::new("standard output"))(error))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_bytes(bytes: &[u8]) -> Result<(), Error> {
    // A console on Windows refuses what is not UTF-8.
    if cfg!(windows) && io::stdout().is_terminal() && str::from_utf8(bytes).is_err() {
        return print(printable(bytes).replace("\\x0d", ""));
    }
    write_all(io::stdout().lock(), bytes)
}

/// Colours are dropped unless a terminal wants them.
pub(super) fn print(text: impl Display) -> Result<(), Error> {
    write_all(anstream::stdout().lock(), text.to_string().as_bytes())
}

pub(super) fn print_json(value: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(value).map_err(CliError::Json)?;
    print_bytes(format!("{json}\n").as_bytes())
}

// If standard error cannot be written, there is nowhere left to say so.

pub(super) fn print_error(error: impl Display) {
    let style = Palette::COLOURED.bad;
    let _ = writeln!(anstream::stderr(), "{style}error{style:#}: {error}");
}

/// A line on standard error, such as a warning or a note.
pub(super) fn remark(kind: &str, text: &str) {
    let style = Palette::COLOURED.caution;
    let _ = writeln!(anstream::stderr(), "{style}{kind}{style:#}: {}", printable(text.as_bytes()));
}

/// Writes the files that were asked for, and returns the errors. `report` is only called if needed.
pub(super) fn write_files(wanted: &ReportFiles, report: impl FnOnce() -> JsonReport) -> Vec<Error> {
    let report = LazyCell::new(report);
    let junit = wanted.junit.as_ref().map(|path| {
        let xml =
            junit_xml(&report).map_err(|cause| CliError::Junit { path: path.clone(), cause })?;
        write_file(path, xml.as_bytes())
    });
    let html = wanted.html.as_ref().map(|path| write_file(path, html_page(&report).as_bytes()));
    let csv = wanted
        .csv
        .as_ref()
        .map(|path| write_file(path, &scoreboard_csv(&report).map_err(CliError::Csv)?));
    [junit, html, csv].into_iter().flatten().filter_map(Result::err).collect()
}

fn write_file(path: &Path, content: &[u8]) -> Result<(), Error> {
    // A device or a pipe must be written to, and not replaced.
    if path.exists() && !path.is_file() {
        return std::fs::write(path, content).map_err(files::cannot("write", path));
    }
    files::write_atomically(path, content)
}

/// Prints the first finding, if there is one, and says whether it did. If it cannot be written, then
/// neither can the whole report, and that is reported.
pub(super) fn show_start(report: &Report, presentation: Presentation) -> bool {
    HumanReport { report, presentation }.start().is_some_and(|start| print(start).is_ok())
}

/// Shows a report in the ways that `options` ask for, and returns its status.
pub(super) fn show(
    mut report: Report,
    presentation: Presentation,
    options: &ReportOptions,
) -> Result<Status, Error> {
    // These go first, so that a failure to write one is in the report that is printed.
    let unwritten =
        write_files(&options.files, || JsonReport::new(&report, presentation.reproduce));
    report.errors.extend(unwritten);
    for warning in report.warnings.as_slice() {
        remark("warning", &warning.to_string());
    }
    for error in report.distinct_errors() {
        print_error(error);
    }
    if options.json {
        print_json(&JsonReport::new(&report, presentation.reproduce))?;
    } else {
        print(HumanReport { report: &report, presentation })?;
    }
    Ok(report.status())
}

/// Shows an error that has left no report.
pub(super) fn show_fatal(error: Error, options: &ReportOptions) -> Status {
    print_error(&error);
    deliver_error(error, options);
    Status::Error
}

/// Gives the JSON and the files that were asked for, with nothing in them but `error`.
pub(super) fn deliver_error(error: Error, options: &ReportOptions) {
    let mut report = Report::of_error(error);
    let as_json = |report: &Report| JsonReport::new(report, &|_, _, _| None);
    for unwritten in write_files(&options.files, || as_json(&report)) {
        print_error(&unwritten);
        report.errors.push(unwritten);
    }
    if options.json
        && let Err(unwritten) = print_json(&as_json(&report))
    {
        print_error(unwritten);
    }
}
