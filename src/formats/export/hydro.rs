//! Lays out the folder of test data that is uploaded to Hydro.

use super::layout::{SuiteLayout, tolerance_digits};
use crate::error::Error;
use crate::evaluation::compare::SpacingRule;
use crate::formats::hydro::CONFIG_FILE;
use crate::input::spec::SubtaskRule;

const CHECKER_STYLES: [&str; 6] = ["testlib", "kattis", "lemon", "syzoj", "hustoj", "qduoj"];

pub(super) fn lay_out(layout: &mut SuiteLayout) -> Result<(), Error> {
    layout.name_tests("out", |_, number| number.to_owned());
    let limits = layout.set.limits;
    let mut config = judging(layout)?;
    config += &format!(
        "time: {}ms\nmemory: {}m\nsubtasks:\n",
        limits.time.as_millis(),
        limits.memory.div_ceil(1 << 20)
    );
    for (number, subtask) in (1..).zip(layout.subtasks()) {
        let rule = match subtask.heading.rule {
            // Hydro would give such a subtask a share of whatever is left of 100.
            _ if subtask.heading.points == 0.0 => {
                return Err(layout.cannot("a subtask with no points"));
            }
            SubtaskRule::Min => "min",
            SubtaskRule::Sum => "sum",
            SubtaskRule::Max => "max",
            SubtaskRule::Product => return Err(layout.unknown_rule(&subtask)),
        };
        let points = layout.whole_points(&subtask)?;
        config += &format!(
            "  - id: {number}\n    score: {points}\n    type: {rule}\n    if: {:?}\n    cases:\n",
            subtask.after
        );
        for [input, answer] in subtask.tests.iter().map(|&at| &layout.tests[at]) {
            config += &format!("      - input: {input}\n        output: {answer}\n");
        }
    }
    layout.add(CONFIG_FILE, config);
    Ok(())
}

fn judging(layout: &mut SuiteLayout) -> Result<String, Error> {
    if let Some(tool) = layout.judging_tool()? {
        if layout.model.rules.interactor.is_some() {
            let interactor = layout.add_tool("interactor", &tool, &["testlib"])?;
            return Ok(format!("type: interactive\ninteractor: {interactor}\n"));
        }
        let checker = layout.add_tool("checker", &tool, &CHECKER_STYLES)?;
        return Ok(format!(
            "type: default\nchecker_type: {}\nchecker: {checker}\n",
            tool.protocol.name()
        ));
    }
    let comparison = layout.comparison()?;
    let checker = match tolerance_digits(comparison) {
        Some(digits @ (4 | 6 | 9)) => format!("testlib\nchecker: rcmp{digits}"),
        _ if comparison.has_tolerance() || comparison.ignore_case => {
            return Err(layout.needs_checker());
        }
        _ if comparison.spacing == SpacingRule::Exact => "strict".to_owned(),
        _ => "default".to_owned(),
    };
    Ok(format!("type: default\nchecker_type: {checker}\n"))
}
