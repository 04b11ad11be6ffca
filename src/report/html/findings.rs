//! Each finding, with its input and a diff of the expected and the actual output.

use super::markup::{class_of, element, escaped};
use crate::report::json::{JsonDisagreement, JsonFinding, JsonReport};
use crate::text::counted;
use crate::text::excerpt::clipped;

// A class may have a thousand findings, so each shows this much of a text.
const MAX_LINES: usize = 40;
const MAX_LINE_WIDTH: usize = 300;
const LINES_BEFORE_DIFFERENCE: usize = 3;
/// With more findings, they start folded.
const MAX_OPEN_FINDINGS: usize = 5;

pub(super) fn all(report: &JsonReport) -> String {
    let mut html = String::new();
    if !report.findings.is_empty() {
        html += "<h2>Findings</h2>\n";
    }
    let open = if report.findings.len() <= MAX_OPEN_FINDINGS { " open" } else { "" };
    for (at, finding) in report.findings.iter().enumerate() {
        // A browser unfolds the element around the target of a link.
        html += &format!(
            "<details class=\"finding\"{open}><summary><span class=\"{}\">{}</span> {}</summary>\n\
             <div id=\"finding-{at}\">{}</div></details>\n",
            class_of(&finding.verdict),
            escaped(&finding.verdict),
            escaped(&format!("{} on {}", finding.solution, finding.problem)),
            evidence(finding)
        );
    }
    if !report.disagreements.is_empty() {
        html += "<h2>Disagreements</h2>\n";
    }
    html + &report.disagreements.iter().map(disagreement).collect::<String>()
}

fn evidence(finding: &JsonFinding) -> String {
    let mut html = element("pre", &start_of(&finding.message)) + &block("input", &finding.input);
    html.extend(finding.drawing.iter().map(|drawing| block("drawn", drawing)));
    html += &match (&finding.expected, &finding.actual) {
        (Some(expected), Some(actual)) => {
            format!("<h4>- expected, + actual</h4><pre>{}</pre>\n", difference(expected, actual))
        }
        (Some(expected), None) => block("expected", expected),
        (None, Some(actual)) => block("actual", actual),
        (None, None) => String::new(),
    };
    for (title, text) in
        [("details", &finding.details), ("file", &finding.file), ("reproduce", &finding.reproduce)]
    {
        html.extend(text.iter().map(|text| block(title, text)));
    }
    html
}

fn disagreement(disagreement: &JsonDisagreement) -> String {
    let groups = disagreement.groups.iter().map(|it| block(&it.solutions.join(", "), &it.output));
    element("h3", &disagreement.problem)
        + &block("input", &disagreement.input)
        + &groups.collect::<String>()
}

fn block(title: &str, text: &str) -> String {
    element("h4", title) + &element("pre", &start_of(text))
}

pub(super) fn start_of(text: &str) -> String {
    let mut lines: Vec<_> =
        text.lines().take(MAX_LINES).map(|it| clipped(it.as_bytes(), MAX_LINE_WIDTH)).collect();
    let hidden = text.lines().count() - lines.len();
    if hidden > 0 {
        lines.push(format!("... {} more", counted(hidden as u64, "line")));
    }
    lines.join("\n")
}

/// The lines from just before the first that differs.
fn difference(expected: &str, actual: &str) -> String {
    let pairs = || expected.lines().zip(actual.lines());
    let alike = pairs().take_while(|(a, b)| a.trim_end() == b.trim_end()).count();
    let skipped = alike.saturating_sub(LINES_BEFORE_DIFFERENCE);
    // In a long line, the difference may lie beyond what is shown of its start.
    let common = pairs()
        .nth(alike)
        .map_or(0, |(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let hidden_letters = if common > MAX_LINE_WIDTH / 2 { common - MAX_LINE_WIDTH / 4 } else { 0 };
    let shown = |text: &str| -> Vec<String> {
        let lines = text.lines().enumerate().skip(skipped).take(MAX_LINES);
        let cut = |(number, line): (usize, &str)| match line.char_indices().nth(hidden_letters) {
            Some((start @ 1.., _)) if number == alike => {
                format!("... {}", clipped(&line.as_bytes()[start..], MAX_LINE_WIDTH))
            }
            _ => clipped(line.trim_end().as_bytes(), MAX_LINE_WIDTH),
        };
        lines.map(cut).collect()
    };

    let mut html = String::new();
    if skipped > 0 {
        html += &format!("... {} alike\n", counted(skipped as u64, "line"));
    }
    for line in diff::slice(&shown(expected), &shown(actual)) {
        html += &match line {
            diff::Result::Left(line) => {
                format!("<span class=\"good\">- {}</span>\n", escaped(line))
            }
            diff::Result::Right(line) => {
                format!("<span class=\"bad\">+ {}</span>\n", escaped(line))
            }
            diff::Result::Both(line, _) => format!("  {}\n", escaped(line)),
        };
    }
    html
}
