//! One process for one run: the tier that works everywhere, and that verdicts come from.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::error::{Context, ProgramError};
use super::file_names::InputNames;
use super::os::Child;
use super::run::{Limits, MIB, Request};
use super::scratch::{Scratch, check_interrupt};
use super::watch::{Breach, Watch};
use super::workspace::{Observed, Workspace};

/// How to start a built program.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub executable: PathBuf,
    /// `{memory}` in an argument stands for the memory limit in MiB.
    pub args: Vec<OsString>,
    pub env: Vec<(&'static str, OsString)>,
    /// Memory that a virtual machine may use beyond the limit that it enforces itself.
    pub overhead: u64,
}

impl Launch {
    pub fn new(executable: impl Into<PathBuf>) -> Launch {
        Launch { executable: executable.into(), ..Launch::default() }
    }

    pub fn args<T: Into<OsString>>(mut self, args: impl IntoIterator<Item = T>) -> Launch {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Launch {
        self.env.push((name, value.into()));
        self
    }

    pub fn command(&self, limits: Limits) -> Command {
        let mut command = Command::new(&self.executable);
        let mebibytes = (limits.memory / MIB).max(8).to_string();
        command.args(self.args.iter().map(|arg| match arg.to_str() {
            Some(text) => text.replace("{memory}", &mebibytes).into(),
            None => arg.clone(),
        }));
        command.envs(self.env.iter().cloned());
        command
    }
}

/// A program that has been started in a workspace of its own.
pub struct Process<'a> {
    // Declared first, so that it is dead before its folder is removed.
    pub child: Child,
    pub workspace: Workspace,
    pub watch: Watch,
    request: &'a Request<'a>,
    names: &'a InputNames,
    output_limit: u64,
}

impl<'a> Process<'a> {
    /// `adjust` has the last word on the command's folder and streams.
    pub fn start(
        scratch: &Arc<Scratch>,
        launch: &Launch,
        (request, names): (&'a Request<'a>, &'a InputNames),
        limits: Limits,
        adjust: impl FnOnce(&mut Command),
    ) -> Result<Process<'a>, ProgramError> {
        check_interrupt()?;
        let mut workspace = Workspace::new(scratch).at("work in", scratch.path())?;
        workspace.prepare(request, names).at("write a program's input in", scratch.path())?;
        let mut command = launch.command(limits);
        command.args(request.args);
        workspace.attach(&mut command).to("open a program's streams")?;
        adjust(&mut command);
        let child = Child::spawn(command, limits, scratch).at("start", &launch.executable)?;
        let memory = limits.memory.saturating_add(launch.overhead);
        let watch = Watch::new(Limits { memory, ..limits });
        Ok(Process { child, workspace, watch, request, names, output_limit: limits.output })
    }

    /// Waits until the program ends or passes a limit.
    pub fn complete(mut self) -> Result<Observed, ProgramError> {
        let mut breach = None;
        while breach.is_none() {
            if self.child.wait(&mut self.workspace.stderr, self.watch.interval()) {
                break;
            }
            check_interrupt()?;
            if self.watch.is_due() {
                breach = self.watch.look(self.child.usage(), self.workspace.printed());
            }
        }
        let printed = self.workspace.printed();
        self.finish(breach, printed)
    }

    /// Kills the program if it is still running, and gathers its results.
    pub fn finish(
        &mut self,
        breach: Option<Breach>,
        printed: u64,
    ) -> Result<Observed, ProgramError> {
        let exit = self.child.finish().to("wait for a program")?;
        check_interrupt()?;
        let stderr = self.workspace.stderr.take();
        let outcome = self.watch.conclude(exit, breach, printed, &stderr.end);
        let observed = self
            .workspace
            .harvest(self.request, self.names, (outcome, stderr), self.output_limit)
            .to("read a program's output")?;
        // An answer that was cut short by a full disk must not be judged.
        if !observed.written.is_empty() && !observed.run.ending.is_limit() {
            self.workspace.probe_space().at("write to", &std::env::temp_dir())?;
        }
        Ok(observed)
    }
}

/// Runs a compiler or the like in `folder`, with its stderr going to `messages`.
pub fn run_tool(
    scratch: &Arc<Scratch>,
    launch: &Launch,
    folder: &Path,
    messages: std::fs::File,
) -> Result<super::Run, ProgramError> {
    let limits = Limits {
        time: std::time::Duration::from_secs(300),
        memory: 4096 * MIB,
        output: 4096 * MIB,
    };
    let nothing = (&Request::default(), &InputNames::default());
    let process = Process::start(scratch, launch, nothing, limits, |command| {
        command.current_dir(folder).stderr(messages);
    })?;
    Ok(process.complete()?.run)
}
