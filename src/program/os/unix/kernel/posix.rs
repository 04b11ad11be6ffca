//! What stands in for Linux's own calls on other systems. The callers make do without them.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use libc::pid_t;

pub use crate::program::os::copied_alias::alias;

pub fn memory_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn exit_event(_pid: pid_t) -> Option<OwnedFd> {
    None
}

pub fn is_reading_stdin(_root: pid_t) -> Option<bool> {
    None
}
