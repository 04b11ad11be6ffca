//! Long text cut to fit a screen. Files always hold all of it.

use std::fmt::Write;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::display::{counted, printable};

/// The most characters of one line, and the most lines of an input and of an output.
const WIDTH: usize = 100;
const INPUT_LINES: usize = 20;
const OUTPUT_LINES: usize = 8;
/// `Debug` spreads even a small value over many lines.
const DEBUG_LINES: usize = 60;
/// How many lines are shown before a difference that is far down in an output.
const LINES_BEFORE_DIFFERENCE: usize = 2;
const MAX_BYTES_PER_CHAR: usize = 4;
const MAX_WIDTH_BESIDE_DRAWING: usize = 40;
const GAP_BEFORE_DRAWING: usize = 8;

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n')
}

/// At most `width` characters of one line, with dots where it was cut.
pub(crate) fn clipped(line: &[u8], width: usize) -> String {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let start = &line[..line.len().min(MAX_BYTES_PER_CHAR * (width + 1))];
    let shown = printable(start).replace(['\t', '\n'], " ");
    match shown.char_indices().nth(width) {
        Some((cut, _)) => format!("{} ...", &shown[..cut]),
        None => shown,
    }
}

/// Appends one indented line, with a caret under byte `marked` of it.
fn write_line(out: &mut String, line: &[u8], marked: Option<usize>) {
    // A mark near or past the right edge is moved to the middle.
    let skipped = match marked {
        Some(column) if column > WIDTH * 3 / 4 => column - WIDTH / 2,
        _ => 0,
    };
    let dots = if skipped > 0 { "... " } else { "" };
    let shown = format!("    {dots}{}", clipped(&line[skipped..], WIDTH));
    let _ = writeln!(out, "{}", shown.trim_end());
    if let Some(column) = marked {
        let indent = dots.len() + clipped(&line[skipped..column], WIDTH).width();
        let _ = writeln!(out, "    {:indent$}^", "");
    }
}

/// The `shown` lines, indented, with a caret under byte `marked` of the text.
fn window(text: &[u8], shown: Range<usize>, marked: Option<usize>) -> String {
    if text.is_empty() {
        return "    (nothing)\n".to_owned();
    }
    let mut out = String::new();
    if shown.start > 0 {
        let _ = writeln!(out, "    ... {} before", counted(shown.start as u64, "line"));
    }
    let mut line_start = 0;
    for (number, line) in lines(text).enumerate().take(shown.end) {
        if number >= shown.start {
            let column = marked.and_then(|marked| marked.checked_sub(line_start));
            write_line(&mut out, line, column.filter(|&column| column <= line.len()));
        }
        line_start += line.len() + 1;
    }
    let hidden = lines(text).count().saturating_sub(shown.end);
    if hidden > 0 {
        let _ = writeln!(out, "    ... {} more", counted(hidden as u64, "line"));
    }
    out
}

/// The start of an input, with a drawing to its right, or below it if the input is wide.
pub(crate) fn with_drawing(text: &[u8], drawing: &str) -> String {
    let excerpt = first_lines(text);
    let drawing = printable(drawing.as_bytes());
    let width = excerpt.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
    if width > MAX_WIDTH_BESIDE_DRAWING {
        return format!("{excerpt}\n{}", first_lines(drawing.as_bytes()));
    }
    let mut left = excerpt.lines();
    let mut right = drawing.lines();
    let mut out = String::new();
    for _ in 0..excerpt.lines().count().max(drawing.lines().count()) {
        let line = left.next().unwrap_or_default();
        let gap = " ".repeat(width - line.width() + GAP_BEFORE_DRAWING);
        let joined = format!("{line}{gap}{}", right.next().unwrap_or_default());
        let _ = writeln!(out, "{}", joined.trim_end());
    }
    out
}

/// The start of an input, a picture or a dialogue.
pub(crate) fn first_lines(text: &[u8]) -> String {
    window(text, 0..INPUT_LINES, None)
}

/// The start of the `Debug` form of a Rust value.
pub(crate) fn first_debug_lines(text: &[u8]) -> String {
    window(text, 0..DEBUG_LINES, None)
}

pub(crate) fn last_lines(text: &[u8]) -> String {
    let first = lines(text).count().saturating_sub(OUTPUT_LINES);
    window(text, first..first + OUTPUT_LINES, None)
}

/// An output, around the byte where it first differs from another.
pub(crate) fn around_difference(text: &[u8], difference: Option<usize>) -> String {
    let marked = difference.map(|at| at.min(text.trim_ascii_end().len()));
    let before = &text[..marked.unwrap_or(0)];
    let line = before.iter().filter(|&&byte| byte == b'\n').count();
    let first = if line < OUTPUT_LINES { 0 } else { line - LINES_BEFORE_DIFFERENCE };
    window(text, first..first + OUTPUT_LINES, marked)
}

/// A whole input on one line of a table.
pub(crate) fn on_one_line(text: &[u8], width: usize) -> String {
    let start = &text[..text.len().min(MAX_BYTES_PER_CHAR * width)];
    clipped(&lines(start).collect::<Vec<_>>().join(&b" / "[..]), width)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_difference_is_brought_into_view() {
        let text = format!("{}{}X\n{}", "1\n".repeat(100), "2 ".repeat(500), "3\n".repeat(100));
        let shown = around_difference(text.as_bytes(), text.find('X'));
        let rows: Vec<_> = shown.lines().collect();
        let marked = rows.iter().position(|row| row.contains('X')).unwrap();
        assert_eq!(rows[marked].find('X'), rows[marked + 1].find('^'));
        assert!(rows.len() < 12 && rows.iter().all(|row| row.len() < 120), "{shown}");
    }
}
