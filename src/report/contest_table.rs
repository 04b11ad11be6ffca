//! The end of a report on a contest: its scoreboard.

use std::fmt::{self, Formatter};

use super::columns::aligned;
use super::scoreboard::{ScoreEntry, Scoreboard};
use super::style::Palette;
use crate::results::{Report, Status};
use crate::text::{counted, printable};

pub(super) fn write_contest_table(
    f: &mut Formatter<'_>,
    report: &Report,
    palette: Palette,
) -> fmt::Result {
    let mut entries = Vec::new();
    for problem in &report.problems {
        for solution in &problem.solutions {
            let Some(grading) = &solution.grading else { continue };
            let points = solution.score.as_ref().map(|score| score.total.points);
            entries.push(ScoreEntry {
                contestant: &grading.label,
                task: &problem.name,
                points,
                status: "error",
            });
            if let (Some(unmet), true) = (&grading.unmet, grading.tests.is_empty()) {
                let note = format!("{} on {}: {}", grading.label, problem.name, unmet.reason);
                writeln!(f, "{}", printable(note.as_bytes()))?;
            }
        }
    }
    let Scoreboard { header, rows } = Scoreboard::new(&entries);
    let full = report.solutions().filter(|it| it.status() == Status::Passed).count();
    let mut facts = vec![
        counted(rows.len() as u64, "contestant"),
        counted(report.problems.len() as u64, "task"),
        format!("{full} of {} with full marks", counted(entries.len() as u64, "solution")),
    ];
    facts.extend(report.interrupted.then(|| "interrupted".to_owned()));
    for line in aligned(&[vec![header], rows].concat()) {
        writeln!(f, "{}", line.trim_end())?;
    }
    writeln!(f, "{}", palette.status_line(report.status(), &facts))
}
