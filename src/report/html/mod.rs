//! A report as one page, which has no script and loads nothing.
//!
//! It is made from the JSON report, which is all that there is of merged shards.

mod findings;
mod markup;
mod matrix;
mod plot;

use super::json::JsonReport;
use super::scoreboard::Scoreboard;
use crate::text::counted;
use markup::{class_of, element, escaped, table};
use matrix::ProblemRuns;

const STYLE: &str = include_str!("page.css");
/// Should any text get past the escaping, the browser still runs and loads nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(crate) fn html_page(report: &JsonReport) -> String {
    let status = report.status.name();
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>duipai: {status}</title>\n<style>\n{STYLE}</style>\n\
         <h1>duipai: <span class=\"{}\">{status}</span></h1>\n{}\n",
        class_of(status),
        element("p", &totals(report))
    );
    for error in &report.errors {
        let input = error
            .input
            .iter()
            .map(|input| format!("\non this input:\n{}", findings::start_of(input)));
        let text = error.message.clone() + &input.collect::<String>();
        page += &format!("<pre class=\"bad\">{}</pre>\n", escaped(&text));
    }
    if !report.warnings.is_empty() {
        let items: String = report.warnings.iter().map(|it| element("li", it)).collect();
        let count = counted(report.warnings.len() as u64, "warning");
        page += &format!("<details open><summary>{count}</summary><ul>{items}</ul></details>\n");
    }
    if report.solutions.iter().any(|solution| solution.contestant.is_some()) {
        page += &format!("<h2>Scoreboard</h2>\n{}", scoreboard_table(&report.scoreboard()));
    }
    for solutions in report.solutions.chunk_by(|a, b| a.problem == b.problem) {
        let runs = ProblemRuns::new(report, solutions);
        page += &element("h2", &solutions[0].problem);
        // The plot comes first, as the matrix of a class is many screens long.
        page += &plot::time_against_size(&runs);
        page += &runs.matrix(report);
    }
    page + &findings::all(report) + "</html>\n"
}

fn totals(report: &JsonReport) -> String {
    let mut facts = vec![
        counted(report.solutions.len() as u64, "solution"),
        counted(report.findings.len() as u64, "finding"),
        counted(report.cases, "case"),
    ];
    facts.extend(report.seed.as_ref().map(|seed| format!("seed {seed}")));
    facts.extend(report.interrupted.then(|| "interrupted".to_owned()));
    facts.join(", ")
}

fn scoreboard_table(scoreboard: &Scoreboard) -> String {
    let cell = |(column, text): (usize, &String)| {
        element(if column == Scoreboard::NAME_COLUMN { "th" } else { "td" }, text)
    };
    table(
        &scoreboard.header,
        scoreboard.rows.iter().map(|row| row.iter().enumerate().map(cell).collect()),
    )
}
