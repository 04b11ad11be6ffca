//! Mistakes in a spec, shown with their line, a caret and a hint.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// How many characters of a long line are shown on each side of the mistake.
const CONTEXT: usize = 60;

/// A range of bytes in the spec's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Mistake {
    pub span: Span,
    pub message: String,
    pub hint: String,
}

pub(super) type Checked<T> = Result<T, Mistake>;

pub(super) fn mistake<T>(
    span: Span,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Checked<T> {
    Err(Mistake { span, message: message.into(), hint: hint.into() })
}

/// "did you mean ...?" if one of `known` is close to `word`: at most one edit in three letters.
pub(super) fn suggestion<'k>(word: &str, known: impl Iterator<Item = &'k str>) -> Option<String> {
    let word = word.to_lowercase();
    let distances = known.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    let (distance, name) = distances.min()?;
    (distance * 3 <= word.len()).then(|| format!("did you mean `{name}`?"))
}

impl Mistake {
    pub fn render(&self, file: &str, text: &str) -> String {
        let start = self.span.start.min(text.len());
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = self.span.end.clamp(start, line_end);
        let line = text[..start].matches('\n').count() + 1;
        let column = text[line_start..start].chars().count() + 1;
        let show = |part: &str, skip: usize| {
            let mut rest = part.chars().skip(skip);
            let shown: String = rest.by_ref().take(CONTEXT).collect();
            let start = if skip > 0 { "..." } else { "" };
            let end = if rest.next().is_some() { "..." } else { "" };
            format!("{start}{}{end}", printable(shown.replace('\t', " ").as_bytes()))
        };
        let before = show(&text[line_start..start], (column - 1).saturating_sub(CONTEXT));
        let marked = show(&text[start..end], 0);
        let after = show(&text[end..line_end], 0);
        let gutter = " ".repeat(line.to_string().len());
        let indent = " ".repeat(before.width());
        let carets = "^".repeat(marked.width().max(1));
        let mut out = format!("{file}:{line}:{column}: {}\n", printable(self.message.as_bytes()));
        let _ = write!(out, " {line} | {before}{marked}{after}\n {gutter} | {indent}{carets}");
        let _ = write!(out, "\n {gutter} = hint: {}", printable(self.hint.as_bytes()));
        out
    }
}
