//! A child process in a process group of its own, which is killed with it.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

use libc::pid_t;

use super::registry::ChildRegistry;
use super::streams::StderrPipe;
use super::sys::ResourceLimit;
use super::{kernel, sys};
use crate::program::bytes::MIB;
use crate::program::os::exit::{ProcessExit, ResourceUsage, ending_of};
use crate::program::run::Limits;

/// On a kernel that cannot signal a child's end, it is asked this often whether it has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct Child {
    pid: pid_t,
    /// Becomes readable when the child ends.
    exit_event: Option<OwnedFd>,
    is_reaped: bool,
    /// The resident KiB that it had from us before it became the program.
    inherited_kibibytes: u64,
    memory_limit: u64,
    registry: Arc<ChildRegistry>,
}

impl Child {
    pub fn spawn(
        mut command: Command,
        limits: Limits,
        registry: &Arc<ChildRegistry>,
    ) -> io::Result<Child> {
        command.process_group(0);
        sys::set_limits_at_spawn(&mut command, kernel_limits(limits));
        let (memory_report, pipe) = io::pipe()?;
        sys::report_memory_at_spawn(&mut command, pipe);
        let pid = spawn_retrying_while_busy(&mut command).map_err(sys::explain_spawn_error)?;
        registry.add(pid);
        let exit_event = kernel::exit_event(pid);
        drop(command);
        let inherited_kibibytes = read_memory_report(memory_report).unwrap_or(u64::MAX);
        Ok(Child {
            pid,
            exit_event,
            is_reaped: false,
            inherited_kibibytes,
            memory_limit: limits.memory,
            registry: registry.clone(),
        })
    }

    /// Waits for at most `timeout`, and says whether the child has ended.
    pub fn wait(&mut self, stderr: &mut StderrPipe, timeout: Duration) -> bool {
        if let Some(event) = &self.exit_event {
            return stderr.wait_for(Some(event.as_fd()), timeout);
        }
        stderr.wait_for(None, timeout.min(POLL_INTERVAL));
        sys::has_ended(self.pid)
    }

    /// Frees a descriptor, for a child that is seldom waited for. `wait` still works, by polling.
    pub fn close_exit_event(&mut self) {
        self.exit_event = None;
    }

    /// What it and its descendants have used.
    pub fn usage(&self) -> ResourceUsage {
        kernel::usage(vec![self.pid])
    }

    /// What its living descendants have used, without the child itself.
    pub fn usage_of_children(&self) -> ResourceUsage {
        kernel::usage(kernel::children(self.pid))
    }

    /// Whether it is blocked reading stdin; `None` if the system does not tell.
    pub fn is_reading_stdin(&self) -> Option<bool> {
        kernel::is_reading_stdin(self.pid)
    }

    /// Kills whatever is left of the group, and reaps the child.
    pub fn finish(&mut self) -> io::Result<ProcessExit> {
        if self.is_reaped {
            return Err(io::Error::other("the process has already ended"));
        }
        self.is_reaped = true;
        if !sys::has_ended(self.pid) {
            kernel::kill_tree(self.pid);
        }
        sys::kill_group(self.pid);
        self.registry.remove(self.pid);
        let (status, used) = sys::reap(self.pid)?;
        let usage = ResourceUsage {
            cpu: duration_of(used.ru_utime) + duration_of(used.ru_stime),
            memory: peak_memory(
                sys::peak_kibibytes(&used),
                self.inherited_kibibytes,
                self.memory_limit,
            ),
            is_runnable: false,
        };
        Ok(ProcessExit { ending: ending_of(ExitStatus::from_raw(status)), usage })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.finish();
        }
    }
}

/// As much of `limits` as the kernel can enforce. Memory and exact CPU time are watched by us.
fn kernel_limits(limits: Limits) -> [ResourceLimit; 4] {
    // This limit is also the size of each new thread's stack, which a small machine must grant.
    const MAX_STACK: u64 = 1024 * MIB;
    // With this margin, endless recursion always meets the memory limit before the stack's.
    const STACK_MARGIN: u64 = 8 * MIB;
    // The kernel's limit is only a backstop, in whole seconds, so it comes after our own.
    const CPU_MARGIN_SECONDS: u64 = 2;
    // The kernel converts the limit to nanoseconds, which must not overflow.
    const MAX_CPU_SECONDS: u64 = 1 << 30;
    [
        ResourceLimit::CoreBytes(0),
        ResourceLimit::StackBytes(limits.memory.min(MAX_STACK) + STACK_MARGIN),
        // One byte more, so that a file of the greatest size shows that the limit was exceeded.
        ResourceLimit::FileBytes(limits.output.saturating_add(1).min(i64::MAX as u64)),
        ResourceLimit::CpuSeconds(limits.time.as_secs().min(MAX_CPU_SECONDS) + CPU_MARGIN_SECONDS),
    ]
}

/// A file that we have just written stays busy while another thread is between fork and exec.
fn spawn_retrying_while_busy(command: &mut Command) -> io::Result<pid_t> {
    const MAX_RETRIES: u32 = 100;
    const PAUSE: Duration = Duration::from_millis(10);
    let mut retries = 0;
    loop {
        match command.spawn() {
            Ok(child) => return Ok(child.id() as pid_t),
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy && retries < MAX_RETRIES =>
            {
                retries += 1;
                std::thread::sleep(PAUSE);
            }
            Err(error) => return Err(error),
        }
    }
}

/// Each attempt to spawn has written one word, and the last is this child's.
fn read_memory_report(mut pipe: PipeReader) -> Option<u64> {
    let mut words = [0; 1024];
    let size = pipe.read(&mut words).ok()?;
    words[..size].last_chunk().copied().map(u64::from_ne_bytes)
}

/// A reaped child's peak resident bytes, or 0 if they are unknown. The kernel's figure is the
/// program's own only if it is clearly higher than what the child inherited. Otherwise it is an upper
/// bound, which is used if it is small and cannot change the verdict.
fn peak_memory(peak_kibibytes: u64, inherited_kibibytes: u64, limit: u64) -> u64 {
    // The kernel's count is approximate. Tuned by hand.
    const MARGIN_KIBIBYTES: u64 = 2048;
    const SMALL: u64 = 8 * MIB;
    let peak = peak_kibibytes * 1024;
    let is_own = peak_kibibytes > inherited_kibibytes.saturating_add(MARGIN_KIBIBYTES);
    if is_own || peak <= SMALL.min(limit) { peak } else { 0 }
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inherited_memory_counts_only_if_it_is_small_and_within_the_limit() {
        assert_eq!(peak_memory(4096, 4096, 512 * MIB), 4 * MIB);
        assert_eq!(peak_memory(4096, 4096, 3 * MIB), 0);
        assert_eq!(peak_memory(102_400, 102_400, 512 * MIB), 0);
        assert_eq!(peak_memory(102_400, 4096, 64 * MIB), 100 * MIB);
    }
}
