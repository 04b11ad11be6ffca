//! Turns a [`Report`] into text: for people, and as JSON and JUnit XML for machines.

mod coverage;
mod finding;
mod human;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod json_package;
#[cfg(feature = "cli")]
mod junit;
#[cfg(feature = "cli")]
mod merge;
mod style;
mod suite_table;
mod summary;

use std::fmt;

use crate::results::{Finding, ProblemResult, Report, SolutionResult};

pub(crate) use human::HumanReport;
pub(crate) use style::{Palette, Presentation};
#[cfg(feature = "cli")]
pub(crate) use {finding::Evidence, json::JsonReport, junit::junit_xml, merge::merge};

/// The report as a library user sees it.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reproduce = |_: &ProblemResult, _: &SolutionResult, finding: &Finding| {
            Some(format!("campaign.replay({:?})", finding.replay_token()?))
        };
        let presentation = Presentation {
            palette: Palette::default(),
            reproduce: &reproduce,
            shows_original: false,
        };
        HumanReport { report: self, presentation }.fmt(f)?;
        for warning in self.warnings.as_slice() {
            writeln!(f, "warning: {}", crate::text::printable(warning.to_string().as_bytes()))?;
        }
        for error in self.distinct_errors() {
            writeln!(f, "error: {error}")?;
        }
        Ok(())
    }
}

/// The same as `Display`, since this is what `unwrap_err` shows in a user's test.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
