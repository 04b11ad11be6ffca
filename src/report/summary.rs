//! The end of a report: a row for each solution, what was covered, and the status.

use std::fmt::{self, Formatter};

use unicode_width::UnicodeWidthStr;

use super::coverage::{coverage_facts, describe_usage, score_fact};
use super::disagreement::cross_check_fact;
use super::finding::{full_message, write_recipe};
use super::style::Palette;
use super::test_rows::failing_share;
use crate::results::{
    Conclusion, Finding, ProblemResult, Report, SlowestInput, SolutionResult, Status,
};
use crate::text::excerpt::{clipped, on_one_line};
use crate::text::{counted, grouped, printable, printable_path};

/// With more findings than this, each gets only its row.
const MAX_DETAILED_FINDINGS: usize = 3;
// The widths of a row's parts, in characters.
const NAME_WIDTH: usize = 200;
const VERDICT_WIDTH: usize = 14;
const INPUT_WIDTH: usize = 40;
const MESSAGE_WIDTH: usize = 100;

pub(super) fn has_too_many_findings_to_detail(report: &Report) -> bool {
    report.findings().count() > MAX_DETAILED_FINDINGS
}

pub(super) fn write_summary(
    f: &mut Formatter<'_>,
    report: &Report,
    palette: Palette,
) -> fmt::Result {
    // A lone solution's finding or error has been shown in full, so a table would add nothing.
    let solutions: Vec<_> = report.solutions().collect();
    let is_all_said =
        matches!(solutions[..], [only] if only.finding().is_some() || only.error().is_some());
    if !is_all_said {
        for problem in &report.problems {
            write_table(f, report, problem, palette)?;
        }
    }
    writeln!(f, "{}", palette.status_line(report.status(), &totals(report)))
}

fn write_table(
    f: &mut Formatter<'_>,
    report: &Report,
    problem: &ProblemResult,
    palette: Palette,
) -> fmt::Result {
    let title = palette.title;
    writeln!(f, "{title}{}{title:#}", printable(problem.name.as_bytes()))?;
    let name_of = |solution: &SolutionResult| clipped(solution.name.as_bytes(), NAME_WIDTH);
    let width =
        problem.solutions.iter().map(|solution| name_of(solution).width()).max().unwrap_or(0);
    for solution in &problem.solutions {
        let (word, details) = match &solution.conclusion {
            // One with no finding has still failed if it lacks the score that is expected of it.
            Conclusion::Passed(_) => (solution.status().name().to_owned(), pass_details(solution)),
            Conclusion::Interrupted(_) => ("interrupted".to_owned(), pass_details(solution)),
            Conclusion::Failed(finding) => {
                let share = failing_share(solution).map(|share| share + ": ").unwrap_or_default();
                (finding.verdict().to_string(), share + &finding_details(report, finding))
            }
            Conclusion::Errored(error) => {
                ("error".to_owned(), clipped(error.headline().as_bytes(), MESSAGE_WIDTH))
            }
        };
        let details = match score_fact(solution) {
            Some(fact) => format!("{fact}; {details}"),
            None => details,
        };
        let name = name_of(solution);
        let padding = " ".repeat(width - name.width());
        let style = palette.of(solution.status());
        writeln!(f, "  {name}{padding}  {style}{word:<VERDICT_WIDTH$}{style:#}  {details}")?;
        if let Some(SlowestInput { file, recipe }) = &solution.slowest_input {
            if let Some(file) = file {
                writeln!(f, "  {title}slowest input saved{title:#} {}", printable_path(file))?;
            }
            if let Some(recipe) = recipe {
                write_recipe(f, "built as", recipe, palette)?;
            }
        }
    }

    // What holds for the program that got least far holds for all. Of several paths through a
    // built-in solver, the first is the one that users get.
    let mut passed = problem
        .solutions
        .iter()
        .filter(|solution| solution.status() == Status::Passed || solution.is_interrupted());
    let shown = if problem.solutions.iter().any(|solution| solution.is_program()) {
        passed.min_by_key(|solution| solution.generated.cases)
    } else {
        passed.next()
    };
    for fact in shown.map(coverage_facts).unwrap_or_default() {
        writeln!(f, "  - {}", printable(fact.as_bytes()))?;
    }
    Ok(())
}

fn pass_details(solution: &SolutionResult) -> String {
    let mut facts = Vec::new();
    if solution.generated.cases > 0 {
        facts.push(counted(solution.generated.cases, "case"));
    }
    if solution.given.cases > 0 {
        facts.push(counted(solution.given.cases, "stored input"));
    }
    facts.extend(solution.usage.as_ref().map(describe_usage));
    if let Some(measure) = solution.highest_measure() {
        let limit = grouped(measure.limit);
        facts.push(format!("at most {} of {limit} {}", grouped(measure.value), measure.unit));
    }
    facts.join(", ")
}

fn finding_details(report: &Report, finding: &Finding) -> String {
    let mut details = on_one_line(&finding.input, INPUT_WIDTH);
    if has_too_many_findings_to_detail(report) {
        let message = full_message(finding).replace('\n', "; ");
        details += &format!("  ({})", clipped(message.as_bytes(), MESSAGE_WIDTH));
        if let Some(file) = &finding.file {
            details += &format!("  {}", printable_path(file));
        }
    }
    details
}

/// The facts of the last line.
fn totals(report: &Report) -> Vec<String> {
    let findings = report.findings().count() as u64;
    let cases = report.cases();
    let replayed = report.replayed();
    let seed = report.search_seed();
    let mut facts = Vec::new();
    if findings > 0 {
        facts.push(counted(findings, "finding"));
    }
    facts.extend(report.problems.iter().filter_map(cross_check_fact));
    if cases > 0 {
        facts.push(format!(
            "{} in {:.1} s",
            counted(cases, "case"),
            report.search_time.as_secs_f64()
        ));
    }
    let solutions: Vec<_> = report.solutions().collect();
    if let [only] = solutions[..]
        && let Some(share) = failing_share(only)
    {
        facts.push(share);
        facts.extend(score_fact(only));
    } else if replayed > 0 || seed.is_none() {
        facts.push(format!("{} replayed", counted(replayed, "input")));
    }
    // Warnings go to standard error, where they are easily missed above a long report.
    let warnings = report.warnings.as_slice().len() as u64;
    if warnings > 0 {
        facts.push(counted(warnings, "warning"));
    }
    if let Some(seed) = seed {
        if cases + replayed == 0 {
            facts.push("no case was judged".to_owned());
        }
        facts.push(format!("seed {seed}"));
    }
    if report.interrupted {
        facts.push("interrupted".to_owned());
    }
    facts
}
