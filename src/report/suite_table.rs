//! The end of a report on a package: a row for each submission, with what it claims and what it got.

use std::fmt::{self, Formatter};
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::style::Palette;
use crate::results::{
    Conclusion, Grading, ProblemResult, Report, SolutionResult, Status, SuiteResult,
};
use crate::text::{counted, printable};

const HEADER: [&str; 4] = ["submission", "claimed", "got", "first failing test"];

/// The saved input that catches a solution which the suite's tests let through.
pub(super) fn proposed_test(solution: &SolutionResult) -> Option<&Path> {
    let passes_every_test = solution.grading.as_ref()?.passes_every_test();
    if passes_every_test { solution.finding()?.file() } else { None }
}

pub(super) fn write_suite_table(
    f: &mut Formatter<'_>,
    report: &Report,
    problem: &ProblemResult,
    palette: Palette,
) -> fmt::Result {
    let Some(suite) = &problem.suite else { return Ok(()) };
    let title = palette.title;
    let name = printable(problem.name.as_bytes());
    let tests = counted(suite.test_count as u64, "test");
    write!(f, "{title}{name}{title:#}: format {}, {tests}", suite.version)?;
    if let (Some(time), Some(memory)) = (suite.time_limit, suite.memory_limit) {
        write!(f, ", {time:?}, {} MiB", memory >> 20)?;
    }
    writeln!(f)?;

    let graded = problem.solutions.iter().filter_map(|it| Some((it, it.grading.as_ref()?)));
    let rows: Vec<_> =
        graded.map(|(solution, grading)| (solution, grading, cells(grading))).collect();
    let mut widths = HEADER.map(str::len);
    for (_, _, cells) in &rows {
        for (width, cell) in widths.iter_mut().zip(cells) {
            *width = cell.width().max(*width);
        }
    }
    if !rows.is_empty() {
        writeln!(f, "{}", padded(&HEADER.map(String::from), widths).trim_end())?;
    }
    for (solution, grading, cells) in &rows {
        let style = palette.of(solution.status());
        let remark = on_one_line(&remark(solution, grading));
        writeln!(f, "{}  {style}{remark}{style:#}", padded(cells, widths))?;
    }
    writeln!(f, "{}", palette.status_line(report.status(), &totals(report, problem, suite)))
}

fn on_one_line(text: &str) -> String {
    printable(text.as_bytes()).replace('\n', " ")
}

fn cells(grading: &Grading) -> [String; 4] {
    let got = grading.overall_grade().map_or("-".to_owned(), |grade| grade.to_string());
    let first_failing = grading.first_failing_test().unwrap_or("-");
    [&grading.label, &grading.expected, &got, first_failing].map(on_one_line)
}

fn padded(cells: &[String; 4], widths: [usize; 4]) -> String {
    let pad =
        |(cell, width): (&String, usize)| format!("  {cell}{}", " ".repeat(width - cell.width()));
    cells.iter().zip(widths).map(pad).collect()
}

fn remark(solution: &SolutionResult, grading: &Grading) -> String {
    if !grading.is_complete {
        return "not judged".to_owned();
    }
    match (&grading.unmet, proposed_test(solution), &solution.conclusion) {
        (Some(unmet), Some(file), _) => {
            format!("{}; proposed test: {}", unmet.reason, file.display())
        }
        (Some(unmet), None, _) => unmet.reason.clone(),
        (None, _, Conclusion::Failed(finding)) => format!("{} under stress", finding.verdict()),
        (None, _, Conclusion::Errored(_)) => "could not be stressed".to_owned(),
        (None, _, Conclusion::Interrupted(_)) => "interrupted".to_owned(),
        (None, _, Conclusion::Passed(_)) => "ok".to_owned(),
    }
}

fn totals(report: &Report, problem: &ProblemResult, suite: &SuiteResult) -> Vec<String> {
    let passed = problem.solutions.iter().filter(|it| it.status() == Status::Passed).count();
    let all = counted(problem.solutions.len() as u64, "submission");
    let mut facts = vec![format!("{passed} of {all} as claimed")];
    if let (Some(seed), Some(reference)) = (report.search_seed(), &suite.reference) {
        let mut cases = counted(report.cases(), "case");
        if report.compared() < report.cases() {
            cases += &format!(" ({} not compared)", report.cases() - report.compared());
        }
        facts.push(format!("{cases} against {}, seed {seed}", printable(reference.as_bytes())));
    }
    for (parts, what) in [(&suite.unsupported, "not supported"), (&suite.skipped, "skipped")] {
        if !parts.is_empty() {
            facts.push(format!("{} {what}", counted(parts.len() as u64, "part")));
        }
    }
    if report.interrupted {
        facts.push("interrupted".to_owned());
    }
    facts
}
