//! The command line.

mod args;
mod assemble;
mod commands;
mod logging;
mod options;
mod output;
mod progress;
mod setup;
mod units;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::Error;
use crate::report::json::{JsonReport, Status};
use args::{Cli, Command};

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        ExitCode::from(match status {
            Status::Passed => 0,
            Status::Failed => 1,
            Status::Error => 2,
        })
    }
}

/// Runs the command line. Exits with 0 if nothing is wrong, 1 if a failure was found, and 2 if the
/// job could not be done.
pub fn main() -> ExitCode {
    logging::start();
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(usage) => {
            if usage.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
                let _ = output::print_json(&JsonReport::of_error(&Error::new(usage.to_string())));
            }
            let _ = usage.print();
            return if usage.use_stderr() { Status::Error } else { Status::Passed }.into();
        }
    };
    let reports = command.reports().cloned();
    let status = dispatch(command).unwrap_or_else(|error| {
        output::complain(&error);
        if let Some(Err(unwritten)) =
            reports.map(|reports| reports.deliver(JsonReport::of_error(&error)))
        {
            output::complain(&unwritten);
        }
        Status::Error
    });
    status.into()
}

fn dispatch(command: Command) -> Result<Status, Error> {
    if let Some(status) = commands::package::dispatch(&command)? {
        return Ok(status);
    }
    match command {
        Command::Run(run) => commands::run(&run),
        Command::Replay(replay) => commands::replay(&replay),
        Command::Shrink(shrink) => commands::shrink(&shrink),
        Command::Check(check) => commands::check(&check),
        Command::Gen(generate) => commands::generate(&generate),
        Command::Validate(validate) => commands::validate(&validate),
        Command::Solve(solve) => commands::solve(&solve),
        Command::Judge(judge) => commands::judge(&judge),
        Command::List { json } => commands::list(json),
        Command::Init { folder } => commands::init(&folder),
        Command::Merge(merge) => commands::merge(&merge),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "duipai", &mut script);
            output::print_bytes(&script).map(|()| Status::Passed)
        }
    }
}
