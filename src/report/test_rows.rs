//! The start of a check's report: a row for each test.

use std::fmt::{self, Formatter};

use unicode_width::UnicodeWidthStr;

use super::style::Palette;
use crate::results::{ProblemResult, Report, SolutionResult, TestRow};
use crate::text::excerpt::clipped;
use crate::text::{counted, printable};

/// With more programs than this, each gets only a count of the tests that it fails.
const MAX_PROGRAMS_WITH_ROWS: usize = 3;
const NAME_WIDTH: usize = 200;

pub(super) fn write_test_rows(
    f: &mut Formatter<'_>,
    report: &Report,
    palette: Palette,
) -> fmt::Result {
    for problem in &report.problems {
        let programs: Vec<_> = problem.solutions.iter().filter(|it| has_rows(it)).collect();
        if programs.len() <= MAX_PROGRAMS_WITH_ROWS {
            for solution in programs {
                write_rows_of(f, problem, solution, palette)?;
            }
        }
    }
    Ok(())
}

/// Such as "3 of 4 tests fail". `None` if none does.
pub(super) fn failing_share(solution: &SolutionResult) -> Option<String> {
    let failing = solution.tests.iter().filter(|row| row.is_failure()).count();
    let all = counted(solution.tests.len() as u64, "test");
    let verb = if failing == 1 { "fails" } else { "fail" };
    (failing > 0 && has_rows(solution)).then(|| format!("{failing} of {all} {verb}"))
}

/// A built-in solver and a package's own submissions stop at a failure, and have a table of their own.
fn has_rows(solution: &SolutionResult) -> bool {
    let has_every_test = solution.grading.as_ref().is_none_or(|grading| grading.has_every_test);
    solution.is_program() && has_every_test && !solution.tests.is_empty()
}

fn write_rows_of(
    f: &mut Formatter<'_>,
    problem: &ProblemResult,
    solution: &SolutionResult,
    palette: Palette,
) -> fmt::Result {
    let title = palette.title;
    let [name, problem] = [&solution.name, &problem.name].map(|it| printable(it.as_bytes()));
    writeln!(f, "{title}{name}{title:#} on {problem}")?;
    let rows = &solution.tests;
    let name_of = |row: &TestRow| clipped(row.name.as_bytes(), NAME_WIDTH);
    let name_width = rows.iter().map(|row| name_of(row).width()).max().unwrap_or(0);
    let verdict_width = rows.iter().map(|row| row.verdict.to_string().len()).max().unwrap_or(0);
    for row in rows {
        let name = name_of(row);
        let padding = " ".repeat(name_width - name.width());
        let style = palette.of(row.status());
        let memory = match row.cost.memory {
            0 => "-".to_owned(),
            bytes => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
        };
        writeln!(
            f,
            "  {name}{padding}  {style}{:<verdict_width$}{style:#}  {:>6.3} s  {memory:>9}",
            row.verdict,
            row.cost.time.as_secs_f64()
        )?;
    }
    writeln!(f)
}
