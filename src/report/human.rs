//! A whole report for a person: the rows of a check, the findings in full, then a table.

use std::fmt::{self, Formatter};

use super::contest_table::write_contest_table;
use super::disagreement::write_disagreements;
use super::finding::{write_end_of_finding, write_finding};
use super::style::Presentation;
use super::suite_table::write_suite_table;
use super::summary::{has_too_many_findings_to_detail, write_summary};
use super::test_rows::write_test_rows;
use super::written_table::write_written_table;
use crate::evaluation::Verdict;
use crate::results::{Finding, Report, SolutionResult};

pub(crate) struct HumanReport<'a> {
    pub report: &'a Report,
    pub presentation: Presentation<'a>,
}

impl fmt::Display for HumanReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { report, presentation } = *self;
        if let [problem] = &report.problems[..]
            && let Some(written) = problem.suite.as_ref().and_then(|suite| suite.written.as_ref())
        {
            self.write_findings(f)?;
            return write_written_table(f, report, problem, written, presentation.palette);
        }
        if !presentation.is_start_shown {
            write_test_rows(f, report, presentation.palette)?;
        }
        match &report.problems[..] {
            [first, ..] if first.suite.as_ref().is_some_and(|suite| suite.is_contest) => {
                if !has_too_many_findings_to_detail(report) {
                    self.write_findings(f)?;
                }
                write_contest_table(f, report, presentation.palette)
            }
            [problem] if problem.suite.is_some() => {
                self.write_findings(f)?;
                write_suite_table(f, report, problem, presentation.palette)
            }
            _ => {
                if !has_too_many_findings_to_detail(report) {
                    self.write_findings(f)?;
                }
                for problem in &report.problems {
                    write_disagreements(f, problem, presentation)?;
                }
                write_summary(f, report, presentation.palette)
            }
        }
    }
}

impl HumanReport<'_> {
    /// Only the row of each test.
    pub fn rows(&self) -> impl fmt::Display {
        fmt::from_fn(|f| write_test_rows(f, self.report, self.presentation.palette))
    }

    /// The report up to where the sanitizers first come in. `None` if it has no finding in full.
    pub fn start(&self) -> Option<impl fmt::Display> {
        let Self { report, presentation } = *self;
        let (problem, solution, finding) = report.problems.iter().find_map(|problem| {
            problem
                .solutions
                .iter()
                .find_map(|solution| Some((problem, solution, own_finding(solution)?)))
        })?;
        let write = move |f: &mut Formatter<'_>| {
            write_test_rows(f, report, presentation.palette)?;
            write_finding(f, problem, solution, finding, presentation)
        };
        (!has_too_many_findings_to_detail(report)).then(|| fmt::from_fn(write))
    }

    fn write_findings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut is_start_shown = self.presentation.is_start_shown;
        for problem in &self.report.problems {
            for solution in &problem.solutions {
                if let Some(finding) = own_finding(solution) {
                    if !std::mem::take(&mut is_start_shown) {
                        write_finding(f, problem, solution, finding, self.presentation)?;
                    }
                    write_end_of_finding(f, finding, self.presentation.palette)?;
                }
            }
        }
        Ok(())
    }
}

/// A disagreement is shown once, for all the solutions that it concerns.
fn own_finding(solution: &SolutionResult) -> Option<&Finding> {
    solution.finding().filter(|finding| finding.verdict() != Verdict::Disagreement)
}
