//! Every other system, with `std` alone.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::{CapturedStderr, Exit, Usage, ending_of};
use crate::program::Limits;
use crate::program::scratch::{Scratch, lock};

pub fn stream_file(folder: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder)
}

/// Gives `path` the contents that `file` has now.
pub fn alias(mut file: &File, path: &Path) -> io::Result<()> {
    file.rewind()?;
    io::copy(&mut file, &mut File::create(path)?)?;
    file.rewind()
}

/// Does nothing: after an interrupt each child is killed by the thread that watches it.
pub struct Janitor;

impl Janitor {
    pub fn start(_scratch: &Path) -> io::Result<Janitor> {
        Ok(Janitor)
    }

    pub fn kill_all(&self) {}
}

/// Captures the end of one child's stderr, on a thread.
pub struct Stderr {
    writer: Option<PipeWriter>,
    tail: Arc<Mutex<CapturedStderr>>,
    closed: mpsc::Receiver<()>,
}

impl Stderr {
    pub fn new() -> io::Result<Stderr> {
        let (mut reader, writer) = io::pipe()?;
        let (close, closed) = mpsc::channel();
        let tail = Arc::<Mutex<CapturedStderr>>::default();
        let shared = tail.clone();
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 16 << 10];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                lock(&shared).push(&buffer[..count]);
            }
            drop(close);
        })?;
        Ok(Stderr { writer: Some(writer), tail, closed })
    }

    pub fn for_child(&self) -> io::Result<Stdio> {
        Ok(self.writer.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.try_clone()?.into())
    }

    pub fn take(&mut self) -> CapturedStderr {
        self.writer = None;
        // A surviving grandchild may hold the pipe open for ever.
        let _ = self.closed.recv_timeout(Duration::from_millis(200));
        std::mem::take(&mut lock(&self.tail))
    }
}

pub struct Child {
    child: std::process::Child,
    started: Instant,
}

impl Child {
    pub fn spawn(mut command: Command, _: Limits, _: &Arc<Scratch>) -> io::Result<Child> {
        Ok(Child { child: command.spawn()?, started: Instant::now() })
    }

    pub fn wait(&mut self, _: &mut Stderr, timeout: Duration) -> bool {
        std::thread::sleep(timeout.min(Duration::from_micros(500)));
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn usage(&self) -> Usage {
        Usage { cpu: self.started.elapsed(), memory: 0, runnable: true }
    }

    pub fn awaits_input(&self) -> Option<bool> {
        None
    }

    pub fn finish(&mut self) -> io::Result<Exit> {
        let _ = self.child.kill();
        Ok(Exit { ending: ending_of(self.child.wait()?), usage: self.usage() })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
