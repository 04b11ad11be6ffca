//! A validator that is a program: it reads an input, and its exit code says whether that is legal.

use std::ops::ControlFlow;

use super::error::JudgeError;
use super::protocol::Protocol;
use super::validator::{Rejection, Validator};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::RunMode;
use crate::program::{Ending, Request, Run};
use crate::text::printable;
use crate::user_program::{TOOL_LIMITS, UserProgram, describe_ending};

const MAX_REASON_CHARS: usize = 300;

pub(crate) struct ValidatorProgram {
    pub program: UserProgram,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
}

impl ValidatorProgram {
    fn rejection(&self, run: &Run) -> Option<Rejection> {
        let accepting_code = self.protocol.accepting_code();
        if run.ending == Ending::Exited(accepting_code) {
            return None;
        }
        let streams = [&run.stderr, &run.stdout].map(|text| printable(text.trim_ascii()));
        let mut reason = match streams.iter().find_map(|text| text.lines().next_back()) {
            Some(last_line) => last_line.chars().take(MAX_REASON_CHARS).collect(),
            None => format!("it {}", describe_ending(run, TOOL_LIMITS)),
        };
        if run.ending.is_success() {
            reason.push_str(&format!(" ({accepting_code} means valid)"));
        }
        Some(Rejection { validator: self.program.name.clone(), reason })
    }
}

impl Validator for ValidatorProgram {
    fn validate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Option<Rejection>>, Error> {
        let files: Vec<_> = cases.iter().map(Case::files).collect();
        let mut requests = Vec::with_capacity(cases.len());
        for (case, files) in cases.iter().zip(&files) {
            requests.push(Request {
                stdin: case.text(),
                args: &self.arguments,
                files,
                collect: &[],
            });
        }
        let mut rejections = Vec::with_capacity(cases.len());
        let mut failed_run = None;
        let mut record = |run: &Run| {
            // Validators often reject by a failed assertion, so only a limit is their own fault.
            if run.ending.is_limit() {
                failed_run = Some(self.program.failed_run(run, TOOL_LIMITS));
                return ControlFlow::Break(());
            }
            rejections.push(self.rejection(run));
            ControlFlow::Continue(())
        };
        if mode == RunMode::Careful {
            let _ = record(&self.program.run_fresh(&requests[0], TOOL_LIMITS)?);
        } else {
            self.program.run_batch(&requests, TOOL_LIMITS, record)?;
        }
        match failed_run {
            Some(run) if rejections.is_empty() => {
                Err(Error::on_input(JudgeError::ValidatorFailed(run), cases[0].text()))
            }
            _ => Ok(rejections),
        }
    }
}
