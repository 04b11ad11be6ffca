//! One process for one run: the executor that works everywhere, and that verdicts come from.

use std::fs::File;
use std::io::{PipeReader, PipeWriter};
use std::path::Path;

use super::error::{IoContext, ProgramError, check_interrupt};
use super::file_names::InputNames;
use super::launch::Launch;
use super::os::Child;
use super::run::{Limits, Request};
use super::scratch::Scratch;
use super::watch::{LimitWatch, StopReason};
use super::workspace::{ObservedRun, Workspace};

/// Where a process gets its working folder and standard streams.
pub enum Streams<'a> {
    /// All come from its workspace.
    Workspace,
    /// Stdin and stdout are pipes, for a dialogue.
    Pipes { stdin: PipeReader, stdout: PipeWriter },
    /// A compiler works in a given folder, and its stderr is kept from the start, in a file.
    Compiler { folder: &'a Path, stderr: File },
}

/// A program that has been started in a workspace of its own.
pub struct FreshProcess<'a> {
    // Declared first, so that it is dead before its folder is removed.
    pub child: Child,
    pub workspace: Workspace,
    pub watch: LimitWatch,
    request: &'a Request<'a>,
    input_names: &'a InputNames,
    output_limit: u64,
}

impl<'a> FreshProcess<'a> {
    pub fn start(
        scratch: &Scratch,
        launch: &Launch,
        request: &'a Request<'a>,
        input_names: &'a InputNames,
        limits: Limits,
        streams: Streams,
    ) -> Result<FreshProcess<'a>, ProgramError> {
        check_interrupt()?;
        let mut workspace = Workspace::new(scratch).path_context("work in", scratch.path())?;
        workspace
            .prepare(request, input_names)
            .path_context("write a program's input in", scratch.path())?;

        let mut command = launch.command(limits);
        command.args(request.args);
        workspace.attach(&mut command).context("open a program's streams")?;
        match streams {
            Streams::Workspace => {}
            Streams::Pipes { stdin, stdout } => {
                command.stdin(stdin).stdout(stdout);
            }
            Streams::Compiler { folder, stderr } => {
                command.current_dir(folder).stderr(stderr);
            }
        }
        let child = Child::spawn(command, limits, scratch.children())
            .path_context("start", &launch.executable)?;

        let memory = limits.memory.saturating_add(launch.extra_memory);
        let watch = LimitWatch::new(Limits { memory, ..limits });
        let output_limit = limits.output;
        Ok(FreshProcess { child, workspace, watch, request, input_names, output_limit })
    }

    /// Waits until the program ends or exceeds a limit.
    pub fn run_to_end(mut self) -> Result<ObservedRun, ProgramError> {
        let mut stop_reason = None;
        while stop_reason.is_none() {
            let has_ended = self.child.wait(&mut self.workspace.stderr, self.watch.interval());
            if has_ended {
                break;
            }
            check_interrupt()?;
            if self.watch.is_check_due() {
                stop_reason = self.watch.check(self.child.usage(), self.workspace.stdout_size());
            }
        }
        self.finish(stop_reason)
    }

    /// Kills the program if it is still running, and gathers its results.
    pub fn finish(&mut self, stop_reason: Option<StopReason>) -> Result<ObservedRun, ProgramError> {
        let exit = self.child.finish().context("wait for a program")?;
        check_interrupt()?;
        let stderr = self.workspace.stderr.take();
        let run = self.watch.conclude(exit, stop_reason, self.workspace.stdout_size(), stderr);
        self.workspace
            .read_outputs(run, self.request, self.input_names, self.output_limit)
            .path_context("keep a program's output in", &std::env::temp_dir())
    }
}
