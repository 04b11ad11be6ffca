//! Processes and files, as far as they depend on the operating system.
//!
//! `linux` and `portable` offer the same items. The portable one uses only `std`: it counts wall
//! time as CPU time, does not see memory, and kills a program but not its children.

use std::time::Duration;

use super::run::{Ending, keep_last};

#[cfg(target_os = "linux")]
pub mod linux;
#[cfg(not(target_os = "linux"))]
pub mod portable;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use portable as system;
pub use system::{Child, Janitor, Stderr, alias, stream_file};

/// Linker flags for a deep stack, on systems that fix its size in the executable.
pub const STACK_FLAGS: &[&str] = if cfg!(target_os = "macos") {
    &["-Wl,-stack_size,0x20000000"]
} else if cfg!(all(windows, target_pointer_width = "64")) {
    &["-Wl,--stack,536870912"]
} else {
    &[]
};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// What a process and its descendants have used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Running, or waiting only for a CPU.
    pub runnable: bool,
}

#[derive(Debug, Default)]
pub struct Exit {
    pub ending: Ending,
    pub usage: Usage,
}

/// What is kept of a program's stderr.
#[derive(Default)]
pub struct CapturedStderr {
    pub start: Vec<u8>,
    /// Enough of the end for a sanitizer's whole report.
    pub end: Vec<u8>,
}

impl CapturedStderr {
    fn push(&mut self, bytes: &[u8]) {
        const KEPT: usize = 64 << 10;
        let room = super::Run::STDERR_START_BYTES - self.start.len();
        self.start.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.end.extend_from_slice(bytes);
        if self.end.len() > 2 * KEPT {
            keep_last(&mut self.end, KEPT);
        }
    }
}

pub fn is_executable(path: &std::path::Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        path.metadata().is_ok_and(|meta| meta.is_file() && meta.permissions().mode() & 0o111 != 0)
    }
    #[cfg(not(unix))]
    {
        let known = ["exe", "bat", "cmd"];
        path.extension().is_some_and(|ours| known.iter().any(|it| ours.eq_ignore_ascii_case(it)))
    }
}

/// Lets the owner read, write and execute `path`.
pub fn grant_all(path: &std::path::Path) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
    }
    #[cfg(not(unix))]
    {
        path.metadata().map(drop)
    }
}

/// A path as a compiler printed it, which on Unix need not be UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> std::path::PathBuf {
    #[cfg(unix)]
    {
        <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
    }
    #[cfg(not(unix))]
    {
        String::from_utf8_lossy(bytes).into_owned().into()
    }
}

pub fn ending_of(status: std::process::ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let name = match signal {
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
        return Ending::Signalled(name.to_owned());
    }
    Ending::Exited(status.code().unwrap_or(-1))
}
