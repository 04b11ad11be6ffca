//! The connection to a server. It is two pipes, as Windows has no pair of sockets.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::os::windows::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::child::pass_to_next_child;
use super::streams::StderrPipe;
use super::sys;
use crate::program::os::exit::ending_of;
use crate::program::run::Ending;

/// It has room for any order, so that sending one never waits for the server.
const PIPE_CAPACITY: u32 = 64 << 10;

pub fn ending_of_wait_status(status: i32) -> Ending {
    ending_of(ExitStatus::from_raw(status as u32))
}

pub struct ServerSocket {
    orders: PipeWriter,
    /// A pipe cannot be read with a timeout, so a thread reads it and passes the bytes on.
    replies: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    read_timeout: Duration,
}

/// The pipe that the server reads, and the one that it writes.
pub struct ServersEnd([OwnedHandle; 2]);

impl ServersEnd {
    pub fn pass_to(self, _: &mut Command) -> (String, Option<Self>) {
        let [orders, replies] = self.0.map(pass_to_next_child);
        (format!("{orders} {replies}"), None)
    }
}

impl ServerSocket {
    pub fn pair(read_timeout: Duration) -> io::Result<(ServerSocket, ServersEnd)> {
        let (servers_reader, orders) = sys::pipe(PIPE_CAPACITY)?;
        let (mut reader, servers_writer) = sys::pipe(PIPE_CAPACITY)?;
        let (sender, replies) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 256];
            while let Ok(count @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        })?;
        let ours = ServerSocket { orders, replies, unread: VecDeque::new(), read_timeout };
        Ok((ours, ServersEnd([servers_reader.into(), servers_writer.into()])))
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.orders.write_all(bytes)
    }

    pub fn receive(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        while self.unread.len() < bytes.len() {
            self.fetch(self.read_timeout).map_err(|error| match error {
                RecvTimeoutError::Timeout => io::ErrorKind::WouldBlock,
                RecvTimeoutError::Disconnected => io::ErrorKind::UnexpectedEof,
            })?;
        }
        self.unread.read_exact(bytes)
    }

    pub fn wait(&mut self, stderr: &mut StderrPipe, timeout: Duration) -> bool {
        if !self.unread.is_empty() || self.fetch(timeout) != Err(RecvTimeoutError::Timeout) {
            return true;
        }
        stderr.drain();
        false
    }

    fn fetch(&mut self, timeout: Duration) -> Result<(), RecvTimeoutError> {
        self.unread.extend(self.replies.recv_timeout(timeout)?);
        Ok(())
    }
}

/// Only the snapshot needs these two, and Windows has none. So no value of either is ever made.
pub struct DialogueSocket(std::convert::Infallible);
pub struct SharedFile(std::convert::Infallible);

impl DialogueSocket {
    pub fn pair(_timeout: Duration) -> io::Result<[DialogueSocket; 2]> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn pass_to(&self, _: &mut Command) -> i32 {
        match self.0 {}
    }
}

impl SharedFile {
    pub fn new(_size: usize) -> io::Result<SharedFile> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn pass_to(&self, _: &mut Command) -> i32 {
        match self.0 {}
    }

    pub fn write_at(&self, _offset: usize, _: &[u8]) -> io::Result<()> {
        match self.0 {}
    }

    pub fn read_at(&self, _offset: usize, _: &mut [u8]) -> io::Result<()> {
        match self.0 {}
    }
}
