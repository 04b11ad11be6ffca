//! A user's program, built, under the name that messages call it by.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::case::Case;
use crate::error::{Cause, Error};
use crate::evaluation::{
    Cost, Evaluation, ExhibitKind, Failure, Outcome, Signature, Trace, Traces, Verdict,
};
use crate::program::{self, Build, Ending, Limits, Program, ProgramError, Request, Run};
use crate::text::printable;
use crate::warning::Warning;

/// For generators, checkers and validators, which a statement's limits do not bind.
pub(crate) const TOOL_LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: 2 << 30, output: 1 << 30 };

impl Cause for ProgramError {
    fn is_interruption(&self) -> bool {
        matches!(self, ProgramError::Interrupted)
    }

    fn is_compile_error(&self) -> bool {
        matches!(self, ProgramError::Compile { .. })
    }
}

#[derive(Clone)]
pub(crate) struct UserProgram {
    /// Its path as the user gave it.
    pub name: String,
    pub program: Arc<Program>,
}

/// A run of a trusted program that did not end well. It reads as the end of a sentence, such as
/// "brute.cpp was killed by SIGABRT", followed by the program's stderr.
#[derive(Debug, thiserror::Error)]
#[error("{program} {ending}\n{stderr}")]
pub(crate) struct FailedRun {
    pub program: String,
    pub ending: String,
    pub stderr: String,
}

impl UserProgram {
    /// Runs `requests` on the fastest executor, until `each` breaks or a run ends at a limit.
    pub fn run_batch(
        &self,
        requests: &[Request],
        limits: Limits,
        mut each: impl FnMut(&Run) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        if !requests.is_empty() {
            program::run_batch(&self.program, requests, limits, &mut each)?;
        }
        Ok(())
    }

    /// Runs the build that a judge would make, in a fresh process.
    pub fn run_fresh(&self, request: &Request, limits: Limits) -> Result<Run, Error> {
        Ok(program::run_fresh(&self.program, Build::Plain, request, limits)?)
    }

    /// What it does inside on each case, as far as that can be seen.
    pub fn traces<'a>(
        &self,
        cases: impl Iterator<Item = &'a Case>,
        limits: Limits,
    ) -> Result<Vec<Option<Box<Trace>>>, Error> {
        let inputs: Vec<_> = cases.map(Case::text).collect();
        let written = program::run_traced(&self.program, &inputs, limits)?;
        Ok(written.iter().map(|bytes| Trace::read(bytes).map(Box::new)).collect())
    }

    /// What the sanitizers say of a run on `input`, if it is a C or C++ program.
    pub fn diagnose(&self, input: &[u8], limits: Limits) -> Option<String> {
        program::diagnose(&self.program, &stdin_only(input), limits)
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let notes = self.program.notes().into_iter();
        notes.map(|note| Warning::Program { program: self.name.clone(), note })
    }

    pub fn failed_run(&self, run: &Run, limits: Limits) -> FailedRun {
        FailedRun {
            program: self.name.clone(),
            ending: describe_ending(run, limits),
            stderr: printable(&run.stderr),
        }
    }
}

pub(crate) fn stdin_only(stdin: &[u8]) -> Request<'_> {
    Request { stdin, ..Request::default() }
}

pub(crate) fn evaluation_of(run: &Run, outcome: Outcome) -> Evaluation {
    let cost = Cost { time: run.cpu, memory: run.memory };
    Evaluation {
        outcome,
        cost,
        output: run.stdout.clone(),
        stderr: run.stderr.clone(),
        traces: Traces::default(),
    }
}

/// The failure of a solution that crashed or broke a limit, whatever it printed.
pub(crate) fn abnormal_ending(run: &Run, limits: Limits) -> Option<Failure> {
    let (verdict, signature) = match &run.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(code) => (Verdict::RuntimeError, Signature::ExitCode(*code)),
        Ending::Signalled(signal) => (Verdict::RuntimeError, Signature::Signal(signal.clone())),
        Ending::TimeLimit => (Verdict::TimeLimit, Signature::None),
        Ending::MemoryLimit => (Verdict::MemoryLimit, Signature::None),
        Ending::OutputLimit => (Verdict::OutputLimit, Signature::None),
    };
    let failure = Failure { signature, ..Failure::new(verdict, describe_ending(run, limits)) };
    Some(failure.with_exhibit(ExhibitKind::Stderr, without_shadow_bytes(&run.stderr)))
}

/// AddressSanitizer ends its report with a map of memory, which would push the useful part from view.
fn without_shadow_bytes(stderr: &[u8]) -> &[u8] {
    let heading = b"Shadow bytes around";
    let start = stderr.windows(heading.len()).position(|window| window == heading);
    &stderr[..start.unwrap_or(stderr.len())]
}

/// How a run ended, in words that can follow the program's name.
pub(crate) fn describe_ending(run: &Run, limits: Limits) -> String {
    let size = |bytes: u64| {
        if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{bytes} bytes") }
    };
    let ending = match &run.ending {
        Ending::Exited(code) => format!("exited with code {code}"),
        Ending::Signalled(signal) => format!("was killed by {signal}"),
        Ending::TimeLimit => format!("ran past the time limit of {:?}", limits.time),
        Ending::MemoryLimit => format!("used more than {} of memory", size(limits.memory)),
        Ending::OutputLimit => format!("printed more than {}", size(limits.output)),
    };
    match &run.hint {
        Some(hint) => format!("{ending}: {hint}"),
        None => ending,
    }
}
