//! The parent's side: starts a child process, and has it evaluate inputs.

use std::io::{self, BufReader, PipeReader};
use std::process::{Child, ChildStdin, Stdio};
use std::time::Duration;

use super::address::CampaignAddress;
use super::wire::{ChildReply, ChildRequest};
use crate::error::{Cause, Error};
use crate::evaluation::{Evaluation, Failure, Signature, Verdict};
use crate::subject::rust::worker::{BatchEnd, WorkOrder};
use crate::text::excerpt;

#[derive(Debug, thiserror::Error)]
enum ChildError {
    #[error("cannot start a child process: {0}")]
    CannotStart(io::Error),
    #[error(
        "the child process ended before it reached this campaign. It runs the same test again, \
         in which earlier campaigns find nothing. It printed:\n{}",
        excerpt::last_lines(.0)
    )]
    NeverReady(Vec<u8>),
    #[error(
        "the reference ended the process ({status}). It printed:\n{}",
        excerpt::last_lines(printed)
    )]
    JudgeCrashed { status: String, printed: Vec<u8> },
    #[error("{0}")]
    InChild(String),
}

impl Cause for ChildError {}

pub(in crate::subject::rust) struct ChildWorker {
    process: Child,
    requests: ChildStdin,
    /// Its standard output and its standard error together.
    replies: BufReader<PipeReader>,
}

impl ChildWorker {
    pub fn start(address: &CampaignAddress) -> Result<Self, Error> {
        let mut worker = Self::spawn(address).map_err(ChildError::CannotStart)?;
        let mut printed = Vec::new();
        match ChildReply::receive(&mut worker.replies, &mut printed) {
            Some(ChildReply::Ready) => Ok(worker),
            _ => Err(ChildError::NeverReady(printed).into()),
        }
    }

    fn spawn(address: &CampaignAddress) -> io::Result<Self> {
        let (replies, output) = io::pipe()?;
        let mut command = address.command()?;
        let mut process =
            command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output).spawn()?;
        let requests = process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, requests, replies: BufReader::new(replies) })
    }

    /// Evaluates the inputs of an order up to the first failure. Unless the batch ends as
    /// [`BatchEnd::Finished`], the worker must then be dropped.
    pub fn run(&mut self, order: &WorkOrder, time_limit: Duration) -> (Vec<Evaluation>, BatchEnd) {
        let mut evaluations = Vec::new();
        for (input, should_judge) in order.items() {
            let request = ChildRequest { input: input.to_vec(), should_judge, time_limit };
            let end = self.evaluate(&request, &mut evaluations);
            if !matches!(end, BatchEnd::Finished)
                || evaluations.last().is_some_and(Evaluation::is_failure)
            {
                return (evaluations, end);
            }
        }
        (evaluations, BatchEnd::Finished)
    }

    fn evaluate(&mut self, request: &ChildRequest, evaluations: &mut Vec<Evaluation>) -> BatchEnd {
        // If this fails the child has ended, which reading finds out.
        let _ = request.send(&mut self.requests);
        let mut printed = Vec::new();
        let mut is_judging = false;
        while let Some(reply) = ChildReply::receive(&mut self.replies, &mut printed) {
            match reply {
                ChildReply::Ready => {}
                ChildReply::Judging => is_judging = true,
                ChildReply::Evaluated(evaluation) => {
                    evaluations.push(*evaluation);
                    return BatchEnd::Finished;
                }
                ChildReply::SolverHung => return BatchEnd::SolverHung,
                ChildReply::JudgeHung => return BatchEnd::JudgeHung,
                ChildReply::Failed(message) => {
                    return BatchEnd::Failed(Error::on_input(
                        ChildError::InChild(message),
                        &request.input,
                    ));
                }
            }
        }
        let status = self.end();
        if is_judging {
            let cause = ChildError::JudgeCrashed { status, printed };
            return BatchEnd::Failed(Error::on_input(cause, &request.input));
        }
        let mut failure =
            Failure::new(Verdict::RuntimeError, format!("ended the process ({status})"));
        failure.signature = Signature::Signal(status);
        failure.add_stderr(printed.trim_ascii_start());
        evaluations.push(Evaluation::of_call(failure.into(), Duration::ZERO));
        BatchEnd::WorkerEnded
    }

    /// Ends the process, unless it has ended already, and says how it did.
    fn end(&mut self) -> String {
        let _ = self.process.kill();
        self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for ChildWorker {
    fn drop(&mut self) {
        self.end();
    }
}
