//! The end of a report on a package: a row for each submission, with what it claims and what it got.

use std::fmt::{self, Formatter};
use std::path::Path;

use super::columns::aligned;
use super::style::Palette;
use crate::results::{
    Conclusion, Grading, ProblemResult, Report, Score, SolutionResult, Status, SuiteResult,
};
use crate::text::{counted, printable};

const HEADER: [&str; 4] = ["submission", "claimed", "got", "first failing test"];
const SCORE_HEADER: [&str; 2] = ["score", "by subtask"];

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
    let graded: Vec<_> = graded.collect();
    let is_scored = graded.iter().any(|(solution, _)| solution.score.is_some());
    let mut rows = vec![HEADER.map(String::from).to_vec()];
    if is_scored {
        rows[0].extend(SCORE_HEADER.map(String::from));
    }
    rows.extend(graded.iter().map(|(solution, grading)| cells(solution, grading, is_scored)));
    let lines = aligned(&rows);
    if !graded.is_empty() {
        writeln!(f, "{}", lines[0].trim_end())?;
    }
    for ((solution, grading), line) in graded.iter().zip(&lines[1..]) {
        let style = palette.of(solution.status());
        let remark = printable(remark(solution, grading).as_bytes()).replace('\n', " ");
        writeln!(f, "{line}  {style}{remark}{style:#}")?;
    }
    writeln!(f, "{}", palette.status_line(report.status(), &totals(report, problem, suite)))
}

fn cells(solution: &SolutionResult, grading: &Grading, is_scored: bool) -> Vec<String> {
    let dash = || "-".to_owned();
    let mut cells = vec![
        grading.label.clone(),
        grading.expected.clone(),
        solution.grade().map_or_else(dash, |grade| grade.to_string()),
        grading.first_failing_test().map_or_else(dash, str::to_owned),
    ];
    if is_scored {
        let score = solution.score.as_ref();
        cells.push(score.map_or_else(dash, |score| score.total.to_string()));
        cells.push(score.map_or_else(dash, Score::by_subtask));
    }
    cells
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
