//! The few pieces that the page is made of. All users' text goes through [`escaped`].

use crate::text::printable;

/// Text for an element, or for an attribute in double quotes.
pub(super) fn escaped(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&printable(text.as_bytes())).into_owned()
}

pub(super) fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", escaped(text))
}

/// The class that colours a verdict or a status.
pub(super) fn class_of(verdict: &str) -> &'static str {
    match verdict {
        "passed" => "good",
        "time-limit" => "slow",
        "not-compared" | "error" => "unknown",
        _ => "bad",
    }
}

/// A table that scrolls by itself. Each of `rows` is the markup of its cells.
pub(super) fn table(header: &[String], rows: impl Iterator<Item = String>) -> String {
    let header: String = header.iter().map(|name| element("th", name)).collect();
    let rows: String = rows.map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    format!(
        "<div class=\"scroll\"><table>\n<thead><tr>{header}</tr></thead>\n{rows}</table></div>\n"
    )
}
