//! JUnit XML: a test suite for each problem, and a test case for each solution.
//!
//! It is made from the JSON report, which is all that there is of merged shards.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::json::{JsonFinding, JsonReport, JsonSolution};
use crate::results::Status;
use crate::text::{excerpt, printable};

pub(crate) fn junit_xml(report: &JsonReport) -> Result<String, quick_junit::SerializeError> {
    let mut junit = quick_junit::Report::new("duipai");
    for solutions in report.solutions.chunk_by(|a, b| a.problem == b.problem) {
        let mut suite = TestSuite::new(safe(&solutions[0].problem));
        suite.add_properties(report.seed.iter().map(|seed| ("seed", seed.as_str())));
        suite.add_test_cases(solutions.iter().map(|solution| test_case(report, solution)));
        suite.set_time(time_of(solutions));
        junit.add_test_suite(suite);
    }
    if !report.errors.is_empty() {
        let mut suite = TestSuite::new("errors");
        for (number, error) in (1..).zip(&report.errors) {
            let mut case = TestCase::new(format!("error {number}"), errored(&error.message));
            case.set_time(Duration::ZERO);
            suite.add_test_case(case);
        }
        suite.set_time(Duration::ZERO);
        junit.add_test_suite(suite);
    }
    junit.set_time(time_of(&report.solutions));
    junit.to_string()
}

/// A report that is merged may hold any number, so one that is no time counts as none.
fn time_of(solutions: &[JsonSolution]) -> Duration {
    let seconds = solutions.iter().map(|solution| solution.seconds).sum();
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

/// XML cannot hold control characters at all, so they are spelled out.
fn safe(text: &str) -> String {
    printable(text.as_bytes())
}

fn test_case(report: &JsonReport, solution: &JsonSolution) -> TestCase {
    let finding = report.findings.iter().find(|finding| finding.is_of(solution));
    let status = match (solution.status, finding) {
        (Status::Passed, _) => TestCaseStatus::success(),
        (_, Some(finding)) => failed(finding),
        // It does not get the verdicts that its package claims for it.
        (Status::Failed, None) => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            let reason = safe(&solution.coverage.join("; "));
            status.set_message(&reason).set_description(reason);
            status
        }
        (Status::Error, None) => errored("it could not be tested: see the errors suite"),
    };
    let mut case = TestCase::new(safe(&solution.solution), status);
    case.set_classname(safe(&solution.problem)).set_system_out(safe(&solution.coverage.join("\n")));
    case.set_time(time_of(std::slice::from_ref(solution)));
    case
}

fn failed(finding: &JsonFinding) -> TestCaseStatus {
    // Some CI servers show only this text, and no attribute.
    let mut description = format!("{}: {}\n", safe(&finding.verdict), safe(&finding.message));
    description += &format!("input:\n{}", excerpt::first_lines(finding.input.as_bytes()));
    for (title, block) in [("expected", &finding.expected), ("actual", &finding.actual)] {
        if let Some(text) = block {
            description += &format!("{title}:\n{}", excerpt::first_lines(text.as_bytes()));
        }
    }
    if let Some(details) = &finding.details {
        description += &format!("{}\n", safe(details.trim_end()));
    }
    for (title, line) in [("file", &finding.file), ("reproduce", &finding.reproduce)] {
        if let Some(text) = line {
            description += &format!("{title}: {}\n", safe(text));
        }
    }
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(safe(&finding.verdict)).set_message(safe(&finding.message));
    status.set_description(description);
    status
}

fn errored(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(safe(message.lines().next().unwrap_or_default()));
    status.set_description(safe(message));
    status
}
