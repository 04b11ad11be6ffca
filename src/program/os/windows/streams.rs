//! A child's standard streams: temporary files for stdin and stdout, and a pipe for stderr.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::Path;
use std::process::Stdio;

use super::sys;
use crate::program::os::captured_stderr::CapturedStderr;

/// The pipe is emptied only every few milliseconds, so it must hold what a program prints in that time.
const STDERR_CAPACITY: u32 = 1 << 20;

pub fn stream_file(folder: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder)
}

/// A child cannot change the flags of a handle that it shares with us.
pub fn reset_stream_flags(_stream: &File) -> io::Result<()> {
    Ok(())
}

pub struct StderrPipe {
    reader: PipeReader,
    writer: PipeWriter,
    captured: CapturedStderr,
}

impl StderrPipe {
    pub fn new() -> io::Result<StderrPipe> {
        let (reader, writer) = sys::pipe(STDERR_CAPACITY)?;
        Ok(StderrPipe { reader, writer, captured: CapturedStderr::default() })
    }

    pub fn for_child(&self) -> io::Result<Stdio> {
        Ok(self.writer.try_clone()?.into())
    }

    pub fn take(&mut self) -> CapturedStderr {
        self.drain();
        std::mem::take(&mut self.captured)
    }

    pub(super) fn drain(&mut self) {
        let mut bytes = vec![0; sys::bytes_in(&self.reader) as usize];
        if !bytes.is_empty() && self.reader.read_exact(&mut bytes).is_ok() {
            self.captured.push(&bytes);
        }
    }
}
