//! The scoreboard as CSV, for a spreadsheet.

use super::json::JsonReport;
use crate::text::printable;

/// Without it, Excel takes the file for one in the system's own encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) fn scoreboard_csv(report: &JsonReport) -> Result<Vec<u8>, csv::Error> {
    let scoreboard = report.scoreboard();
    let mut text = Vec::from(BYTE_ORDER_MARK);
    let mut writer = csv::Writer::from_writer(&mut text);
    for row in [&scoreboard.header].into_iter().chain(&scoreboard.rows) {
        writer.write_record(row.iter().map(|cell| without_formula(cell)))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(text)
}

/// A spreadsheet would run a name such as `=cmd|...` as a formula, unless an apostrophe comes first.
fn without_formula(cell: &str) -> String {
    let text = printable(cell.as_bytes());
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text }
}
