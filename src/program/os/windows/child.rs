//! A child process in a job of its own, whose other processes are killed with it.
//!
//! Its limits are polled. A job's own limit on memory counts pages that are never touched, as in a large
//! global array, and its limit on time is checked only every few seconds.

use std::cell::{Cell, RefCell};
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::ERROR_INTERNAL_ERROR;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::registry::ChildRegistry;
use super::streams::StderrPipe;
use super::sys::{self, JobObject};
use crate::program::os::exit::{ProcessExit, ResourceUsage, ending_of};
use crate::program::run::Limits;
use crate::sync::lock;

/// Windows does not say whether a thread is waiting for a processor. One that has had none for this
/// long is taken to be asleep.
const IDLE_BEFORE_ASLEEP: Duration = Duration::from_millis(500);

/// A child inherits every inheritable handle, so none may exist while another thread starts a child.
static SPAWNING: Mutex<()> = Mutex::new(());

thread_local! {
    static FOR_NEXT_CHILD: RefCell<Vec<OwnedHandle>> = const { RefCell::new(Vec::new()) };
}

/// Hands `handle` to the next child that this thread starts. Returns its number there.
pub(super) fn pass_to_next_child(handle: OwnedHandle) -> usize {
    let number = handle.as_raw_handle() as usize;
    FOR_NEXT_CHILD.with_borrow_mut(|handles| handles.push(handle));
    number
}

pub struct Child {
    process: std::process::Child,
    job: Arc<JobObject>,
    /// The most CPU time that has been seen, and when that last grew.
    progress: Cell<(Duration, Instant)>,
}

impl Child {
    pub fn spawn(
        mut command: Command,
        _: Limits,
        registry: &Arc<ChildRegistry>,
    ) -> io::Result<Child> {
        let job = registry.new_job()?;
        // It must be in the job before it can start another. In a group of its own, it ignores Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let process = {
            let _spawning = lock(&SPAWNING);
            let passed = FOR_NEXT_CHILD.take();
            passed.iter().try_for_each(|handle| sys::let_inherit(handle.as_handle()))?;
            spawn_retrying(&mut command)?
        };
        let child = Child { process, job, progress: Cell::new((Duration::ZERO, Instant::now())) };
        child.job.add(child.process.as_handle())?;
        sys::resume(child.process.as_handle())?;
        Ok(child)
    }

    pub fn wait(&mut self, stderr: &mut StderrPipe, timeout: Duration) -> bool {
        stderr.drain();
        sys::wait(self.process.as_handle(), timeout)
    }

    pub fn close_exit_event(&mut self) {}

    pub fn usage(&self) -> ResourceUsage {
        let processes = self.job.processes();
        let handles = || processes.iter().map(AsHandle::as_handle);
        let cpu = match self.job.cpu() {
            Duration::ZERO => handles().map(sys::cpu_of_threads).sum(),
            total => total,
        };
        if cpu > self.progress.get().0 {
            self.progress.set((cpu, Instant::now()));
        }
        let (cpu, last_progress) = self.progress.get();
        let memory = handles().chain([self.process.as_handle()]).map(sys::peak_memory).max();
        let is_runnable = last_progress.elapsed() < IDLE_BEFORE_ASLEEP;
        ResourceUsage { cpu, memory: memory.unwrap_or(0), is_runnable }
    }

    /// Only a fork server has children to look at, and Windows has none.
    pub fn usage_of_children(&self) -> ResourceUsage {
        self.usage()
    }

    pub fn is_reading_stdin(&self) -> Option<bool> {
        None
    }

    pub fn finish(&mut self) -> io::Result<ProcessExit> {
        let usage = ResourceUsage { is_runnable: false, ..self.usage() };
        self.job.kill();
        // It is in no job if adding it failed.
        let _ = self.process.kill();
        Ok(ProcessExit { ending: ending_of(self.process.wait()?), usage })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if !sys::wait(self.process.as_handle(), Duration::ZERO) {
            let _ = self.finish();
        }
    }
}

/// Under Wine, about one process in 2,000 fails to start, before any of its code has run.
fn spawn_retrying(command: &mut Command) -> io::Result<std::process::Child> {
    match command.spawn() {
        Err(error) if error.raw_os_error() == Some(ERROR_INTERNAL_ERROR as i32) => command.spawn(),
        result => result,
    }
}
