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
    #[cfg(windows)]
    if let Some(name) = status.code().and_then(|code| name_of_exception(code as u32)) {
        return Ending::Signalled(name.to_owned());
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

/// A process that crashes exits with the code of its exception.
#[cfg(windows)]
fn name_of_exception(code: u32) -> Option<&'static str> {
    Some(match code {
        0x8000_0003 => "a breakpoint (0x80000003)",
        0xC000_0005 => "an access violation (0xC0000005)",
        0xC000_0017 => "a lack of memory (0xC0000017)",
        0xC000_001D => "an illegal instruction (0xC000001D)",
        0xC000_0094 => "a division by zero (0xC0000094)",
        0xC000_0095 => "an overflow in a division (0xC0000095)",
        0xC000_00FD => crate::program::run::STACK_OVERFLOW,
        0xC000_0135 => "a missing DLL (0xC0000135)",
        0xC000_0139 => "a DLL of the wrong version (0xC0000139)",
        0xC000_0374 => "a corrupted heap (0xC0000374)",
        0xC000_0409 => "an abort or a buffer overrun (0xC0000409)",
        _ => return None,
    })
}
