//! The end of a report on a new test set: which test catches whom, and who survives.

use std::fmt::{self, Formatter};

use super::columns::aligned;
use super::coverage::score_fact;
use super::style::Palette;
use crate::results::{BranchCoverage, ProblemResult, Report, SolutionResult, WrittenSuite};
use crate::text::{counted, grouped, listed, printable, printable_path};

const MAX_NAMES_IN_ROW: usize = 4;
const MAX_NAMED_LINES: usize = 10;

/// The labels of the solutions that fail `test`.
pub(super) fn caught_by(problem: &ProblemResult, test: &str) -> Vec<String> {
    let fails =
        |it: &&SolutionResult| it.tests.iter().any(|row| row.name == test && row.is_failure());
    problem.solutions.iter().filter(fails).map(label_of).collect()
}

/// Those that are expected to lose something, and pass every test.
pub(super) fn survivors(problem: &ProblemResult) -> Vec<String> {
    let survives = |it: &&SolutionResult| {
        it.grading
            .as_ref()
            .is_some_and(|grading| grading.passes_every_test() && grading.unmet.is_some())
    };
    problem.solutions.iter().filter(survives).map(label_of).collect()
}

fn label_of(solution: &SolutionResult) -> String {
    solution.grading.as_ref().map_or(&solution.name, |grading| &grading.label).clone()
}

pub(super) fn write_written_table(
    f: &mut Formatter<'_>,
    report: &Report,
    problem: &ProblemResult,
    written: &WrittenSuite,
    palette: Palette,
) -> fmt::Result {
    let mut rows =
        vec![["test", "subtask", "chosen for", "bytes", "catches"].map(String::from).to_vec()];
    for test in &written.tests {
        rows.push(vec![
            test.name.clone(),
            test.subtask.clone().unwrap_or_default(),
            test.reason.to_string(),
            grouped(test.bytes),
            listed(&caught_by(problem, &test.name), MAX_NAMES_IN_ROW),
        ]);
    }
    if written.tests.iter().all(|test| test.subtask.is_none()) {
        rows.iter_mut().for_each(|row| drop(row.remove(1)));
    }
    for line in aligned(&rows) {
        writeln!(f, "{}", line.trim_end())?;
    }
    writeln!(f)?;

    let survivors = survivors(problem);
    let names: Vec<_> = problem.solutions.iter().map(|it| vec![label_of(it)]).collect();
    for (solution, name) in problem.solutions.iter().zip(aligned(&names)) {
        let style = palette.of(solution.status());
        let fate = fate_of(solution, survivors.contains(&label_of(solution)));
        writeln!(f, "{name}  {style}{}{style:#}", printable(fate.as_bytes()))?;
    }
    if let Some(branches) = &written.branches {
        writeln!(f, "  - {}", describe(branches))?;
    }
    let tests = counted(written.tests.len() as u64, "test");
    let mut facts = vec![format!("{tests} written to {}", printable_path(&written.folder))];
    if !survivors.is_empty() {
        facts.push(format!("{} not caught", counted(survivors.len() as u64, "wrong solution")));
    }
    writeln!(f, "{}", palette.status_line(report.status(), &facts))
}

fn fate_of(solution: &SolutionResult, survives: bool) -> String {
    let failing: Vec<_> = solution.tests.iter().filter(|row| row.is_failure()).collect();
    let mut parts = vec![match failing.first() {
        _ if solution.error().is_some() => "not judged".to_owned(),
        None if survives => "survives: it passes every test".to_owned(),
        None => "passes every test".to_owned(),
        Some(first) => format!(
            "fails {}, first {} with {}",
            counted(failing.len() as u64, "test"),
            first.name,
            first.verdict
        ),
    }];
    parts.extend(score_fact(solution));
    let unmet = solution.grading.as_ref().filter(|grading| grading.unmet.is_some() && !survives);
    parts.extend(unmet.map(|grading| format!("{} is expected", grading.expected)));
    parts.join("; ")
}

fn describe(branches: &BranchCoverage) -> String {
    let BranchCoverage { taken, total, missed_lines } = branches;
    let Some(percent) = (taken * 100).checked_div(*total) else {
        return "the reference has no branches".to_owned();
    };
    let mut text =
        format!("the tests take {taken} of the reference's {total} branches ({percent}%)");
    if !missed_lines.is_empty() {
        let lines: Vec<_> = missed_lines.iter().map(u64::to_string).collect();
        let word = if lines.len() == 1 { "line" } else { "lines" };
        text += &format!("; the others are on {word} {}", listed(&lines, MAX_NAMED_LINES));
    }
    text
}
