//! Keeps out of each command's help the options that do nothing for it.
//!
//! They are still accepted, because scripts pass one list of flags to several commands.

use clap::{Arg, Args, CommandFactory};

use super::args::Cli;
use crate::formats::Options;

const LIMITS: [&str; 3] = ["time_limit", "memory_limit", "output_limit"];
const JUDGING: [&str; 11] = [
    "checker",
    "checker_style",
    "trust_checker",
    "jury_fault_is_wrong",
    "compare",
    "exact",
    "lines",
    "ignore_case",
    "tolerance",
    "abs_tolerance",
    "rel_tolerance",
];

/// The whole command line, as it is parsed, explained and completed.
pub(super) fn command_line() -> clap::Command {
    let everywhere = ["validator", "subtask", "pypy"];
    let own_options = [
        ("gen", [&everywhere[..], &["generator"]].concat()),
        ("validate", everywhere.to_vec()),
        ("solve", [&everywhere[..], &["solutions", "reference"], &LIMITS].concat()),
        ("judge", [&everywhere[..], &["reference"], &JUDGING].concat()),
    ];
    let all_options = Options::augment_args(clap::Command::new("options"));
    let mut command_line = Cli::command();
    for (name, own) in own_options {
        let mut others: Vec<_> =
            all_options.get_arguments().map(|it| it.get_id().as_str()).collect();
        others.retain(|id| !own.contains(id));
        command_line = hide(command_line, name, &others);
    }
    for name in ["run", "watch", "replay", "shrink"] {
        command_line = hide(command_line, name, &["expect_score"]);
    }
    command_line = hide(
        command_line,
        "suite",
        &["expect_score", "corpus", "cross_check", "compare_up_to", "sanitize", "shrink_time"],
    );
    hide(command_line, "check", &["shrink_time"])
}

fn hide(mut command_line: clap::Command, name: &str, ids: &[&str]) -> clap::Command {
    let hide_if_listed = |option: Arg| {
        if ids.contains(&option.get_id().as_str()) { option.hide(true) } else { option }
    };
    // `mut_subcommand` would move the command to the end of the list in the help.
    if let Some(command) = command_line.find_subcommand_mut(name) {
        *command = command.clone().mut_args(hide_if_listed);
    }
    command_line
}
