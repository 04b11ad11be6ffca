//! Lays out the files that are zipped and uploaded to Luogu.

use super::layout::SuiteLayout;
use crate::error::Error;
use crate::formats::data_folder::with_shares;
use crate::formats::luogu::{CHECKER_FILE, CONFIG_FILE, LIBRARY_FILE};
use crate::input::spec::SubtaskRule;

pub(super) fn lay_out(layout: &mut SuiteLayout) -> Result<(), Error> {
    layout.name_tests("out", |_, number| number.to_owned());
    if let Some(tool) = layout.judging_tool()? {
        if layout.add_tool("checker", &tool, &["testlib"])? != CHECKER_FILE {
            return Err(layout.cannot("a checker or an interactor that is not a .cpp file"));
        }
        if layout.model.rules.interactor.is_some() {
            layout.add(LIBRARY_FILE, "");
        }
    } else {
        let comparison = layout.comparison()?;
        if comparison.has_tolerance() || comparison.ignore_case {
            return Err(layout.needs_checker());
        }
    }

    let limits = layout.set.limits;
    let (milliseconds, kibibytes) = (limits.time.as_millis(), limits.memory >> 10);
    let mut config = String::new();
    for (number, subtask) in (1..).zip(layout.subtasks()) {
        let points = layout.whole_points(&subtask)? as f64;
        let (scores, choice) = match subtask.heading.rule {
            SubtaskRule::Sum => (with_shares(&vec![None; subtask.tests.len()], points), None),
            SubtaskRule::Min => (vec![points; subtask.tests.len()], Some("least (最小值)")),
            SubtaskRule::Max => (vec![points; subtask.tests.len()], Some("greatest (最大值)")),
            SubtaskRule::Product => return Err(layout.unknown_rule(&subtask)),
        };
        if let Some(choice) = choice {
            layout.advise(format!(
                "on Luogu's site, have subtask {number} scored by its {choice} test"
            ));
        }
        if !subtask.after.is_empty() {
            layout.advise(format!("config.yml has no dependencies, so subtask {number} needs a scoring script for its own"));
        }
        for (&at, score) in subtask.tests.iter().zip(scores) {
            config += &format!(
                "{}:\n  timeLimit: {milliseconds}\n  memoryLimit: {kibibytes}\n  score: {score}\n  subtaskId: {number}\n",
                layout.tests[at][0]
            );
        }
    }
    layout.add(CONFIG_FILE, config);
    Ok(())
}
