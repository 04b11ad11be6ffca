//! What stands in for Linux's own calls on other systems. The callers make do without them.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::OwnedFd;
use std::path::Path;

use libc::pid_t;

pub fn memory_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn exit_event(_pid: pid_t) -> Option<OwnedFd> {
    None
}

pub fn is_reading_stdin(_root: pid_t) -> Option<bool> {
    None
}

/// Gives `path` the contents that `file` has now.
pub fn alias(mut file: &File, path: &Path) -> io::Result<()> {
    file.rewind()?;
    io::copy(&mut file, &mut File::create(path)?)?;
    file.rewind()
}
