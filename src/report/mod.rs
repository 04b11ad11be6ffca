//! Turns a [`Report`] into text: for people, also as a page, and as JSON, JUnit XML and CSV for machines.

mod columns;
mod contest_table;
mod coverage;
#[cfg(feature = "cli")]
mod csv;
mod disagreement;
mod finding;
#[cfg(feature = "cli")]
mod html;
mod human;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod json_package;
#[cfg(feature = "cli")]
mod json_suite;
#[cfg(feature = "cli")]
mod junit;
#[cfg(feature = "cli")]
mod merge;
mod scoreboard;
mod style;
mod suite_table;
mod summary;
mod test_rows;
mod written_table;

use std::fmt;

use crate::evaluation::Signature;
use crate::results::{Finding, ProblemResult, Report, SolutionResult};

pub(crate) use finding::Evidence;
pub(crate) use human::HumanReport;
pub(crate) use style::{Palette, Presentation, Reproduce};
#[cfg(feature = "cli")]
pub(crate) use {
    csv::scoreboard_csv, html::html_page, json::JsonReport, junit::junit_xml, merge::merge,
};

/// A longer input is not put in a line of code, if a file holds it.
const MAX_PASTED_BYTES: usize = 200;

/// The report as a library user sees it.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reproduce = |_: &ProblemResult, _: &SolutionResult, finding: &Finding| {
            Some(code_to_reproduce(finding))
        };
        let presentation = Presentation {
            palette: Palette::default(),
            reproduce: &reproduce,
            shows_original: false,
            is_start_shown: false,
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

/// A statement that fails for as long as the finding does, and a variable that does the same.
fn code_to_reproduce(finding: &Finding) -> String {
    let has_ended_process = matches!(finding.failure.signature, Signature::Signal(_));
    let (campaign, isolate) = if has_ended_process {
        ("campaign.clone().isolate()", "DUIPAI_ISOLATE=1 ")
    } else {
        ("campaign", "")
    };
    let call = match (finding.replay_token(), finding.file()) {
        (Some(token), _) => {
            let variables = format!("{isolate}DUIPAI_REPLAY={token}");
            return format!(
                "{campaign}.replay({token:?}).unwrap().assert(); // or set {variables}"
            );
        }
        (None, Some(file)) if finding.input.len() > MAX_PASTED_BYTES => {
            format!("shrink(&std::fs::read_to_string({file:?}).unwrap())")
        }
        (None, _) => format!("shrink({:?})", finding.input()),
    };
    format!("{campaign}.{call}.unwrap().assert();")
}

/// The same as `Display`, since this is what `unwrap_err` shows in a user's test.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
