//! Every system but Linux, with `std` alone. The twins in `linux` document each item.
//!
//! It counts wall time as CPU time, does not see memory, kills a program but not its children, and
//! has no servers.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::captured_stderr::CapturedStderr;
use super::exit::{ProcessExit, ResourceUsage, ending_of};
use crate::program::run::{Ending, Limits};
use crate::sync::lock;

/// `std` cannot wait for a child with a timeout, so it is asked this often whether it has ended.
const POLL_INTERVAL: Duration = Duration::from_micros(500);

/// How long to wait for stderr to close. A surviving grandchild may hold it open for ever.
const STDERR_CLOSE_TIMEOUT: Duration = Duration::from_millis(200);

pub fn stream_file(folder: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder)
}

/// Gives `path` the contents that `file` has now.
pub fn alias(mut file: &File, path: &Path) -> io::Result<()> {
    file.rewind()?;
    io::copy(&mut file, &mut File::create(path)?)?;
    file.rewind()
}

pub fn reset_stream_flags(_stream: &File) -> io::Result<()> {
    Ok(())
}

/// Does nothing: after an interrupt each child is killed by the thread that watches it.
pub struct ChildRegistry;

impl ChildRegistry {
    pub fn start(_scratch: &Path) -> io::Result<ChildRegistry> {
        Ok(ChildRegistry)
    }

    pub fn kill_all(&self) {}
}

/// Captures one child's stderr, on a thread.
pub struct StderrPipe {
    writer: Option<PipeWriter>,
    captured: Arc<Mutex<CapturedStderr>>,
    /// Disconnects when the thread has read everything.
    reader_done: mpsc::Receiver<()>,
}

impl StderrPipe {
    pub fn new() -> io::Result<StderrPipe> {
        let (mut reader, writer) = io::pipe()?;
        let (still_reading, reader_done) = mpsc::channel();
        let captured = Arc::<Mutex<CapturedStderr>>::default();
        let shared = captured.clone();
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 16 << 10];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                lock(&shared).push(&buffer[..count]);
            }
            drop(still_reading);
        })?;
        Ok(StderrPipe { writer: Some(writer), captured, reader_done })
    }

    pub fn for_child(&self) -> io::Result<Stdio> {
        let writer = self.writer.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(writer.try_clone()?.into())
    }

    pub fn take(&mut self) -> CapturedStderr {
        self.writer = None;
        let _ = self.reader_done.recv_timeout(STDERR_CLOSE_TIMEOUT);
        std::mem::take(&mut lock(&self.captured))
    }
}

pub struct Child {
    child: std::process::Child,
    started: Instant,
}

impl Child {
    pub fn spawn(mut command: Command, _: Limits, _: &Arc<ChildRegistry>) -> io::Result<Child> {
        Ok(Child { child: command.spawn()?, started: Instant::now() })
    }

    pub fn wait(&mut self, _: &mut StderrPipe, timeout: Duration) -> bool {
        std::thread::sleep(timeout.min(POLL_INTERVAL));
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn close_exit_event(&mut self) {}

    pub fn usage(&self) -> ResourceUsage {
        ResourceUsage { cpu: self.started.elapsed(), memory: 0, is_runnable: true }
    }

    pub fn usage_of_children(&self) -> ResourceUsage {
        ResourceUsage::default()
    }

    pub fn is_reading_stdin(&self) -> Option<bool> {
        None
    }

    pub fn finish(&mut self) -> io::Result<ProcessExit> {
        let _ = self.child.kill();
        Ok(ProcessExit { ending: ending_of(self.child.wait()?), usage: self.usage() })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

// Nothing below is reached, because of this answer. It lets the callers compile on every system.
pub fn supports_servers() -> bool {
    false
}

pub fn descriptor_limit() -> u64 {
    0
}

pub fn ending_of_wait_status(status: i32) -> Ending {
    Ending::Exited(status)
}

fn unsupported<T>() -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}

pub struct ServerSocket(());

impl ServerSocket {
    pub fn pair(_read_timeout: Duration) -> io::Result<(ServerSocket, ServerSocket)> {
        unsupported()
    }

    pub fn pass_to(&self, _: &mut Command) -> i32 {
        -1
    }

    pub fn send(&mut self, _: &[u8]) -> io::Result<()> {
        unsupported()
    }

    pub fn receive(&mut self, _: &mut [u8]) -> io::Result<()> {
        unsupported()
    }

    pub fn wait(&self, _: &mut StderrPipe, _timeout: Duration) -> bool {
        true
    }
}

pub struct DialogueSocket(());

impl DialogueSocket {
    pub fn pair(_timeout: Duration) -> io::Result<[DialogueSocket; 2]> {
        unsupported()
    }

    pub fn pass_to(&self, _: &mut Command) -> i32 {
        -1
    }
}

pub struct SharedFile(());

impl SharedFile {
    pub fn new(_size: usize) -> io::Result<SharedFile> {
        unsupported()
    }

    pub fn pass_to(&self, _: &mut Command) -> i32 {
        -1
    }

    pub fn write_at(&self, _offset: usize, _: &[u8]) -> io::Result<()> {
        unsupported()
    }

    pub fn read_at(&self, _offset: usize, _: &mut [u8]) -> io::Result<()> {
        unsupported()
    }
}
