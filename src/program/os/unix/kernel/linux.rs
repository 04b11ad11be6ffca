//! Linux's own ways to save time on each run. `posix` has what other systems do instead.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use libc::pid_t;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create("duipai", MemfdFlags::CLOEXEC)?.into())
}

/// A descriptor that becomes readable when the process ends. Needs Linux 5.3.
pub fn exit_event(pid: pid_t) -> Option<OwnedFd> {
    pidfd_open(Pid::from_raw(pid)?, PidfdFlags::empty()).ok()
}

/// Makes `path` another name for `file`, whatever that holds when the name is opened.
pub fn alias(file: &File, path: &Path) -> io::Result<()> {
    let target = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
    std::os::unix::fs::symlink(target, path)
}
