//! Linux: process groups, resource limits, `/proc` and files in memory.

mod child;
mod janitor;
pub mod procfs;
pub mod sys;

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

pub use child::Child;
pub use janitor::Janitor;

/// A nameless file for stdin or stdout. Unlike a pipe it never blocks, and it can be mapped.
pub fn stream_file(folder: &Path) -> io::Result<File> {
    sys::memory_file().or_else(|_| tempfile::tempfile_in(folder))
}

/// Makes `path` another name for `file`, whatever that holds when the name is opened.
pub fn alias(file: &File, path: &Path) -> io::Result<()> {
    let target = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
    std::os::unix::fs::symlink(target, path)
}

/// Captures the end of a child's stderr. It is a pipe, so that a flood takes no space.
pub struct Stderr {
    reader: PipeReader,
    writer: PipeWriter,
    tail: super::CapturedStderr,
}

impl Stderr {
    pub fn new() -> io::Result<Stderr> {
        let (reader, writer) = io::pipe()?;
        sys::set_status_flags(reader.as_fd(), libc::O_NONBLOCK)?;
        Ok(Stderr { reader, writer, tail: Default::default() })
    }

    pub fn for_child(&self) -> io::Result<Stdio> {
        Ok(self.writer.try_clone()?.into())
    }

    /// Waits until `event` is readable, and says whether it is. Returns early if stderr needed
    /// emptying.
    pub fn wait_for(&mut self, event: Option<BorrowedFd>, timeout: Duration) -> bool {
        let [written, happened] = sys::poll([Some(self.reader.as_fd()), event], timeout);
        if written {
            self.drain();
        }
        happened
    }

    /// Everything kept since the last call.
    pub fn take(&mut self) -> super::CapturedStderr {
        self.drain();
        std::mem::take(&mut self.tail)
    }

    fn drain(&mut self) {
        let mut buffer = [0; 16 << 10];
        // Bounded, or an endless writer would keep us from checking its limits.
        for _ in 0..64 {
            let Ok(count @ 1..) = self.reader.read(&mut buffer) else { break };
            self.tail.push(&buffer[..count]);
        }
    }
}
