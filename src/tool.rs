//! A built program that any thread can run.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::Error;
use crate::program::{
    self, Build, Ending, Limits, Note, Program, ProgramRole, Request, Run, Toolchain,
};
use crate::text::printable;

/// For generators, checkers and validators, which a statement's limits do not bind.
pub(crate) const TOOL_LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: 2 << 30, output: 1 << 30 };

pub(crate) struct Tool {
    /// Its path as the user gave it.
    pub name: String,
    pub program: Arc<Program>,
}

impl Tool {
    pub fn build(toolchain: &Toolchain, path: &Path, role: ProgramRole) -> Result<Self, Error> {
        Ok(Self { name: path.display().to_string(), program: toolchain.build(path, role)? })
    }

    /// Runs `requests` on the fastest tier, until `each` breaks or a run ends at a limit.
    pub fn run_batch(
        &self,
        requests: &[Request],
        limits: Limits,
        mut each: impl FnMut(&Run) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        Ok(program::run_batch(&self.program, requests, limits, &mut each)?)
    }

    pub fn run_plain(&self, request: &Request, limits: Limits) -> Result<Run, Error> {
        Ok(program::run_fresh(&self.program, Build::Plain, request, limits)?)
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.program.notes().into_iter().map(|note: Note| format!("{}: {note}", self.name))
    }

    /// The error for a trusted program that did not end well.
    pub fn broken(&self, role: &str, run: &Run, limits: Limits) -> Error {
        Error::new(format!(
            "the {role} {} {}\n{}",
            self.name,
            describe(run, limits),
            printable(&run.stderr)
        ))
    }
}

pub(crate) fn on_stdin(stdin: &[u8]) -> Request<'_> {
    Request { stdin, ..Request::default() }
}

/// How a run ended, to follow the program's name.
pub(crate) fn describe(run: &Run, limits: Limits) -> String {
    let size = |bytes: u64| {
        if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{bytes} bytes") }
    };
    let how = match &run.ending {
        Ending::Exited(code) => format!("exited with code {code}"),
        Ending::Signalled(signal) => format!("was killed by {signal}"),
        Ending::TimeLimit => format!("ran past the time limit of {:?}", limits.time),
        Ending::MemoryLimit => format!("used more than {} of memory", size(limits.memory)),
        Ending::OutputLimit => format!("printed more than {}", size(limits.output)),
    };
    match &run.hint {
        Some(hint) => format!("{how}: {hint}"),
        None => how,
    }
}
