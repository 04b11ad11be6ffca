//! The command line: it reads arguments, calls the engine, and prints. Nothing else prints.

mod args;
mod commands;
mod error;
mod help;
mod hints;
mod http;
mod logging;
mod output;
mod progress;
mod reproduce;

use std::process::ExitCode;

use clap::FromArgMatches;

use crate::error::Error;
use crate::results::Status;
use args::{Cli, Command, ReportOptions};
use error::CliError;

/// Runs the command line. Exits with 0 if nothing is wrong, 1 if a failure was found, and 2 if the
/// job could not be done.
pub fn main() -> ExitCode {
    logging::start();
    let status = match parse() {
        Ok(cli) => {
            let reports = cli.command.report_options().cloned().unwrap_or_default();
            dispatch(cli.command).unwrap_or_else(|error| {
                let status = output::show_fatal(error, &reports);
                show_hint();
                status
            })
        }
        Err(usage) => show_usage(&usage),
    };
    ExitCode::from(match status {
        Status::Passed => 0,
        Status::Failed => 1,
        Status::Error => 2,
    })
}

fn parse() -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&help::command_line().try_get_matches()?)
}

fn show_hint() {
    let typed: Vec<_> = std::env::args_os().skip(1).collect();
    if let Some(command) = hints::corrected_command(&typed) {
        output::remark("hint", &format!("did you mean: {command}"));
    }
}

/// clap treats `--help` and `--version` as errors that do not go to stderr.
fn show_usage(usage: &clap::Error) -> Status {
    // There is nowhere left to report that this could not be written.
    let _ = usage.print();
    if !usage.use_stderr() {
        return Status::Passed;
    }
    show_hint();
    let json = std::env::args_os().any(|argument| argument == "--json");
    let error = CliError::Usage(usage.to_string()).into();
    output::deliver_error(error, &ReportOptions { json, ..ReportOptions::default() });
    Status::Error
}

fn dispatch(command: Command) -> Result<Status, Error> {
    match command {
        Command::Run(args) => commands::run(&args),
        Command::Replay(args) => commands::replay(&args),
        Command::Shrink(args) => commands::shrink(&args),
        Command::Check(args) => commands::check(&args),
        Command::Watch(args) => commands::watch(&args),
        Command::Suite(args) => commands::suite(&args),
        Command::Gen(args) => commands::generate(&args),
        Command::Validate(args) => commands::validate(&args),
        Command::Solve(args) => commands::solve(&args),
        Command::Judge(args) => commands::judge(&args),
        Command::List { json } => commands::list(json.into()),
        Command::Infer { samples, statement } => commands::infer(&samples, statement.as_deref()),
        Command::Init(args) => commands::init(&args),
        Command::Listen { folder, port } => commands::listen(&folder, port),
        Command::Config { problem } => commands::config(problem.as_deref()),
        Command::Merge(args) => commands::merge(&args),
        Command::Completions { shell } => commands::completions(shell),
    }
}
