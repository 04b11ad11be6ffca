//! Lays out a Kattis package in the legacy format, which every judge of that family reads.

use std::collections::BTreeSet;

use super::layout::SuiteLayout;
use crate::error::Error;
use crate::evaluation::compare::SpacingRule;
use crate::input::spec::SubtaskRule;
use crate::judge::Protocol;
use crate::results::TestReason;

pub(super) fn lay_out(layout: &mut SuiteLayout) -> Result<(), Error> {
    let model = layout.model;
    // Its samples are worth nothing, so in a scoring problem they stay in their subtasks.
    layout.name_tests("ans", |test, number| match test.subtask {
        Some(at) => format!("{}/{number}", group_folder(at + 1)),
        None if test.reason == TestReason::Sample => format!("data/sample/{number}"),
        None => format!("data/secret/{number}"),
    });
    let mut problem = format!("name: {}\n", serde_json::Value::from(model.name.as_str()));
    if !model.subtasks.is_empty() {
        problem += "type: scoring\n";
        add_groups(layout)?;
    }
    match layout.judging_tool()? {
        Some(tool) => {
            layout.add_tool("output_validators/validator/validate", &tool, &["kattis"])?;
            let kind =
                if model.rules.interactor.is_some() { "custom interactive" } else { "custom" };
            problem += &format!("validation: {kind}\n");
        }
        None => {
            problem += &format!("validator_flags: \"{}\"\n", validator_flags(layout)?.join(" "))
        }
    }
    let limits = layout.set.limits;
    let [memory, output] = [limits.memory, limits.output].map(|bytes| bytes.div_ceil(1 << 20));
    problem += &format!("limits:\n  memory: {memory}\n  output: {output}\n");
    layout.add("problem.yaml", problem);
    layout.add(".timelimit", format!("{}\n", limits.time.as_secs_f64()));
    let reference = layout.set.reference.path.clone();
    if reference.is_file() {
        layout.add_program("submissions/accepted/reference", &reference)?;
    }
    for (number, validator) in (1..).zip(&model.rules.validators) {
        if validator.protocol == Protocol::Kattis && validator.program.path.is_file() {
            layout.add_program(
                &format!("input_validators/validator{number}"),
                &validator.program.path,
            )?;
        }
    }
    layout.advise("a Kattis package also needs a statement and an input validator");
    Ok(())
}

/// Groups are run in the order of their names.
fn group_folder(number: usize) -> String {
    format!("data/secret/group{number:02}")
}

/// The format has no dependencies, so a group gets copies of the tests that it depends on.
fn add_groups(layout: &mut SuiteLayout) -> Result<(), Error> {
    let subtasks = layout.subtasks();
    let total: f64 = subtasks.iter().map(|subtask| subtask.heading.points).sum();
    layout.add(
        "data/testdata.yaml",
        format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ignore_sample\n"),
    );
    layout.add("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    let mut needed: Vec<BTreeSet<usize>> = Vec::new();
    for (number, subtask) in (1..).zip(&subtasks) {
        let points = subtask.heading.points;
        let (on_reject, flags) = match subtask.heading.rule {
            SubtaskRule::Min => ("break", "min"),
            _ if !subtask.after.is_empty() => return Err(layout.unknown_rule(subtask)),
            SubtaskRule::Sum => ("continue", "avg accept_if_any_accepted"),
            SubtaskRule::Max => ("continue", "max accept_if_any_accepted"),
            SubtaskRule::Product => return Err(layout.unknown_rule(subtask)),
        };
        let folder = group_folder(number);
        let settings = format!(
            "on_reject: {on_reject}\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: {flags}\n"
        );
        layout.add(&format!("{folder}/testdata.yaml"), settings);

        let earlier: BTreeSet<_> =
            subtask.after.iter().flat_map(|&it| &needed[it - 1]).copied().collect();
        for &at in &earlier {
            let test = &layout.set.tests[at];
            for (path, text) in layout.tests[at].clone().iter().zip([&test.input, &test.answer]) {
                let name = path.rsplit('/').next().unwrap_or_default();
                layout.add(&format!("{folder}/{name}"), text.clone());
            }
        }
        needed.push(earlier.into_iter().chain(subtask.tests.iter().copied()).collect());
    }
    Ok(())
}

fn validator_flags(layout: &mut SuiteLayout) -> Result<Vec<String>, Error> {
    let comparison = layout.comparison()?;
    let mut flags = Vec::from_iter((!comparison.ignore_case).then(|| "case_sensitive".to_owned()));
    match comparison.spacing {
        SpacingRule::Ignored => {}
        SpacingRule::Exact => flags.push("space_change_sensitive".to_owned()),
        SpacingRule::Lines | SpacingRule::LineBreaks => {
            layout.advise("Kattis compares tokens, not lines")
        }
    }
    flags
        .extend(comparison.absolute_tolerance.map(|it| format!("float_absolute_tolerance {it:e}")));
    flags
        .extend(comparison.relative_tolerance.map(|it| format!("float_relative_tolerance {it:e}")));
    Ok(flags)
}
