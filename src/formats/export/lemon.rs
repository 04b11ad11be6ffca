//! Lays out a LemonLime contest of one task, with the reference as its one contestant.

use serde_json::{Value, json};

use super::layout::{SuiteLayout, tolerance_digits};
use crate::corpus;
use crate::error::Error;
use crate::evaluation::compare::SpacingRule;
use crate::files;
use crate::formats::data_folder::with_shares;
use crate::formats::lemon::{
    AS_REALS, BY_LEMON_CHECKER, BY_LINES, BY_TESTLIB_CHECKER, DATA_FOLDER, DEPENDENCY_MARK,
    IGNORING_SPACES, ORDINARY_TASK, SOURCE_FOLDER,
};
use crate::input::spec::SubtaskRule;
use crate::judge::Protocol;

const DEFAULT_PRECISION: u32 = 3;

pub(super) fn lay_out(layout: &mut SuiteLayout) -> Result<(), Error> {
    let name = files::name_of(&corpus::folder_for("".as_ref(), &layout.model.name));
    layout.name_tests("out", |_, number| format!("{DATA_FOLDER}/{name}/{number}"));
    let digits = tolerance_digits(layout.model.rules.comparison);
    let (mode, checker) = judging(layout, &name, digits)?;
    let task = json!({
        "problemTitle": name,
        "sourceFileName": name,
        "inputFileName": format!("{name}.in"),
        "outputFileName": format!("{name}.out"),
        "standardInputCheck": true,
        "standardOutputCheck": true,
        "subFolderCheck": false,
        "taskType": ORDINARY_TASK,
        "comparisonMode": mode,
        "realPrecision": digits.unwrap_or(DEFAULT_PRECISION),
        "diffArguments": "--ignore-space-change --text --brief",
        "specialJudge": checker,
        "compilerConfiguration": {"g++": "default", "gcc": "default", "python": "default"},
        "answerFileExtension": "out",
        "testCases": test_cases(layout)?,
    });
    let contest =
        json!({"version": "1.0", "contestTitle": name, "tasks": [task], "contestants": []});
    layout.add(&format!("{name}.cdf"), format!("{contest:#}\n"));
    let reference = layout.set.reference.path.clone();
    if reference.is_file() {
        layout.add_program(&format!("{SOURCE_FOLDER}/std/{name}"), &reference)?;
    }
    Ok(())
}

/// The comparison mode, and the checker's path from `data/`.
fn judging(
    layout: &mut SuiteLayout,
    name: &str,
    digits: Option<u32>,
) -> Result<(u32, String), Error> {
    if layout.model.rules.interactor.is_some() {
        return Err(layout.cannot("an interactor"));
    }
    if let Some(tool) = layout.judging_tool()? {
        let source = layout.add_tool(
            &format!("{DATA_FOLDER}/{name}/checker"),
            &tool,
            &["testlib", "lemon"],
        )?;
        layout.advise(format!("Lemon runs an executable: compile {source} to `checker` beside it"));
        if layout.subtasks().iter().any(|subtask| !subtask.after.is_empty()) {
            layout.advise(
                "in Lemon, partial points on a subtask earn that share of the subtasks that come after it",
            );
        }
        let mode =
            if tool.protocol == Protocol::Lemon { BY_LEMON_CHECKER } else { BY_TESTLIB_CHECKER };
        return Ok((mode, format!("{name}/checker")));
    }
    let comparison = layout.comparison()?;
    let mode = match comparison.spacing {
        _ if digits.is_some() => AS_REALS,
        _ if comparison.has_tolerance() || comparison.ignore_case => {
            return Err(layout.needs_checker());
        }
        SpacingRule::Ignored | SpacingRule::LineBreaks => IGNORING_SPACES,
        SpacingRule::Lines | SpacingRule::Exact => BY_LINES,
    };
    Ok((mode, String::new()))
}

/// Lemon scores each of these by its least test. So a subtask that is summed becomes one for each test.
fn test_cases(layout: &SuiteLayout) -> Result<Vec<Value>, Error> {
    let limits = layout.set.limits;
    let mut cases = Vec::new();
    // For each subtask, the numbers of the cases that it has become.
    let mut numbers: Vec<Vec<usize>> = Vec::new();
    for subtask in layout.subtasks() {
        let points = layout.whole_points(&subtask)? as f64;
        let parts: Vec<(&[usize], f64)> = match subtask.heading.rule {
            SubtaskRule::Min => vec![(&subtask.tests, points)],
            SubtaskRule::Sum => subtask
                .tests
                .chunks(1)
                .zip(with_shares(&vec![None; subtask.tests.len()], points))
                .collect(),
            SubtaskRule::Max | SubtaskRule::Product => return Err(layout.unknown_rule(&subtask)),
        };
        let needed: Vec<_> = subtask
            .after
            .iter()
            .flat_map(|&it| &numbers[it - 1])
            .map(|it| format!("{it}{DEPENDENCY_MARK}"))
            .collect();
        numbers.push((cases.len() + 1..=cases.len() + parts.len()).collect());
        for (tests, score) in parts {
            let in_data = |side: usize| -> Vec<_> {
                tests
                    .iter()
                    .map(|&at| layout.tests[at][side][DATA_FOLDER.len() + 1..].to_owned())
                    .collect()
            };
            cases.push(json!({
                "fullScore": score as u64,
                "timeLimit": limits.time.as_millis() as u64,
                "memoryLimit": limits.memory.div_ceil(1 << 20),
                "inputFiles": ([in_data(0), needed.clone()].concat()),
                "outputFiles": in_data(1),
            }));
        }
    }
    Ok(cases)
}
