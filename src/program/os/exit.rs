//! What a process has used, and how it ended.

use std::process::ExitStatus;
use std::time::Duration;

use crate::program::run::Ending;

/// What a process and its descendants have used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUsage {
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Whether it is running now, or waiting only for a processor or the disk.
    pub is_runnable: bool,
}

#[derive(Debug, Default)]
pub struct ProcessExit {
    pub ending: Ending,
    pub usage: ResourceUsage,
}

pub(super) fn ending_of(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ending_of_signal(signal);
    }
    // A process that no signal ended always has a code, so the fallback is never seen.
    Ending::Exited(status.code().unwrap_or(-1))
}

#[cfg(unix)]
fn ending_of_signal(signal: i32) -> Ending {
    let name = match signal {
        // The kernel sends these two when a process exceeds a resource limit.
        libc::SIGXCPU => return Ending::TimeLimit,
        libc::SIGXFSZ => return Ending::OutputLimit,
        libc::SIGABRT => "SIGABRT",
        libc::SIGALRM => "SIGALRM",
        libc::SIGBUS => "SIGBUS",
        libc::SIGFPE => "SIGFPE",
        libc::SIGHUP => "SIGHUP",
        libc::SIGILL => "SIGILL",
        libc::SIGINT => "SIGINT",
        libc::SIGKILL => "SIGKILL",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGSYS => "SIGSYS",
        libc::SIGTERM => "SIGTERM",
        libc::SIGTRAP => "SIGTRAP",
        _ => return Ending::Signalled(format!("signal {signal}")),
    };
    Ending::Signalled(name.to_owned())
}
