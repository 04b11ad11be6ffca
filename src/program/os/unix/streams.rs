//! A child's standard streams: files in memory for stdin and stdout, and a pipe for stderr.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use super::{kernel, sys};
use crate::program::os::captured_stderr::CapturedStderr;

const READ_BYTES: usize = 16 << 10;
/// Without a bound, a program that prints for ever would keep us from checking its limits.
const MAX_READS_AT_ONCE: usize = 64;

/// A nameless file for stdin or stdout. Unlike a pipe it never blocks, and it can be mapped.
pub fn stream_file(folder: &Path) -> io::Result<File> {
    kernel::memory_file().or_else(|_| tempfile::tempfile_in(folder))
}

pub fn size_of_stream(stream: &File) -> io::Result<u64> {
    Ok(stream.metadata()?.len())
}

/// Clears flags such as `O_APPEND`, which a child that sets them also sets for us.
pub fn reset_stream_flags(stream: &File) -> io::Result<()> {
    sys::set_status_flags(stream.as_fd(), 0)
}

/// Captures a child's stderr. It is a pipe, so that endless output takes no space.
pub struct StderrPipe {
    reader: PipeReader,
    writer: PipeWriter,
    captured: CapturedStderr,
}

impl StderrPipe {
    pub fn new() -> io::Result<StderrPipe> {
        let (reader, writer) = io::pipe()?;
        sys::set_status_flags(reader.as_fd(), libc::O_NONBLOCK)?;
        Ok(StderrPipe { reader, writer, captured: CapturedStderr::default() })
    }

    pub fn for_child(&self) -> io::Result<Stdio> {
        Ok(self.writer.try_clone()?.into())
    }

    /// Everything that was captured since the last call.
    pub fn take(&mut self) -> CapturedStderr {
        self.drain();
        std::mem::take(&mut self.captured)
    }

    /// Waits until `event` is readable, and says whether it is. A child blocks once its stderr is
    /// full, so this also empties the pipe, and returns early if it did.
    pub(super) fn wait_for(&mut self, event: Option<BorrowedFd>, timeout: Duration) -> bool {
        let [has_output, has_happened] = sys::poll([Some(self.reader.as_fd()), event], timeout);
        if has_output {
            self.drain();
        }
        has_happened
    }

    fn drain(&mut self) {
        let mut buffer = [0; READ_BYTES];
        for _ in 0..MAX_READS_AT_ONCE {
            let Ok(count @ 1..) = self.reader.read(&mut buffer) else { break };
            self.captured.push(&buffer[..count]);
        }
    }
}
