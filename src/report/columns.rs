//! Text in columns, for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// A line for each row. Every cell is indented, kept on one line, and padded to its column's width.
pub(super) fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let on_one_line = |cell: &String| printable(cell.as_bytes()).replace(['\n', '\t'], " ");
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(on_one_line).collect()).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let pad =
        |(cell, width): (&String, &usize)| format!("  {cell}{}", " ".repeat(width - cell.width()));
    rows.iter().map(|row| row.iter().zip(&widths).map(pad).collect()).collect()
}
