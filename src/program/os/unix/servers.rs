//! What the fork and snapshot servers need of the system: a socket, and memory that is shared.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use super::streams::StderrPipe;
use super::{kernel, sys};
use crate::program::os::exit::ending_of;
use crate::program::run::Ending;

/// Decodes the status that a fork server got from `wait4`.
pub fn ending_of_wait_status(status: i32) -> Ending {
    ending_of(ExitStatus::from_raw(status))
}

/// One end of the connection to a server.
pub struct ServerSocket(UnixStream);

impl ServerSocket {
    /// Our end, on which `receive` fails with `WouldBlock` after `read_timeout`, and the server's.
    pub fn pair(read_timeout: Duration) -> io::Result<(ServerSocket, ServerSocket)> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(read_timeout))?;
        Ok((ServerSocket(ours), ServerSocket(theirs)))
    }

    /// Lets the command inherit this end. Returns how the server finds it, and what to keep until the spawn.
    pub fn pass_to(self, command: &mut Command) -> (String, Option<Self>) {
        (sys::let_inherit(command, self.0.as_fd()).to_string(), Some(self))
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    /// Fills all of `bytes`.
    pub fn receive(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.0.read_exact(bytes)
    }

    /// Waits for at most `timeout`, and says whether there is a reply or the other end is closed.
    pub fn wait(&mut self, stderr: &mut StderrPipe, timeout: Duration) -> bool {
        stderr.wait_for(Some(self.0.as_fd()), timeout)
    }
}

/// One end of the connection between two servers that hold a dialogue.
pub struct DialogueSocket(UnixDatagram);

impl DialogueSocket {
    /// A read or a write at either end fails after `timeout`.
    pub fn pair(timeout: Duration) -> io::Result<[DialogueSocket; 2]> {
        let ends = <[_; 2]>::from(UnixDatagram::pair()?);
        for end in &ends {
            end.set_read_timeout(Some(timeout))?;
            end.set_write_timeout(Some(timeout))?;
        }
        Ok(ends.map(DialogueSocket))
    }

    /// Lets the command inherit this end, and returns its descriptor. Keep it until the spawn.
    pub fn pass_to(&self, command: &mut Command) -> i32 {
        sys::let_inherit(command, self.0.as_fd())
    }
}

/// A file in memory, which a server maps.
pub struct SharedFile(File);

impl SharedFile {
    pub fn new(size: usize) -> io::Result<SharedFile> {
        let file = kernel::memory_file()?;
        file.set_len(size as u64)?;
        Ok(SharedFile(file))
    }

    /// Lets the command inherit the file, and returns its descriptor. Keep it until the spawn.
    pub fn pass_to(&self, command: &mut Command) -> i32 {
        sys::let_inherit(command, self.0.as_fd())
    }

    pub fn write_at(&self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all_at(bytes, offset as u64)
    }

    pub fn read_at(&self, offset: usize, bytes: &mut [u8]) -> io::Result<()> {
        self.0.read_exact_at(bytes, offset as u64)
    }
}
