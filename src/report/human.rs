//! A whole report for a person: the findings in full, then a table.

use std::fmt::{self, Formatter};

use super::finding::write_finding;
use super::style::Presentation;
use super::suite_table::write_suite_table;
use super::summary::{has_too_many_findings_to_detail, write_summary};
use crate::results::Report;

pub(crate) struct HumanReport<'a> {
    pub report: &'a Report,
    pub presentation: Presentation<'a>,
}

impl fmt::Display for HumanReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { report, presentation } = *self;
        match &report.problems[..] {
            [problem] if problem.suite.is_some() => {
                self.write_findings(f)?;
                write_suite_table(f, report, problem, presentation.palette)
            }
            _ => {
                if !has_too_many_findings_to_detail(report) {
                    self.write_findings(f)?;
                }
                write_summary(f, report, presentation.palette)
            }
        }
    }
}

impl HumanReport<'_> {
    fn write_findings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for problem in &self.report.problems {
            for solution in &problem.solutions {
                if let Some(finding) = solution.finding() {
                    write_finding(f, problem, solution, finding, self.presentation)?;
                }
            }
        }
        Ok(())
    }
}
