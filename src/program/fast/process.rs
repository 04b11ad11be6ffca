//! A fork server or a snapshot server, and the socket to it.

use std::io;
use std::time::Duration;

use tracing::debug;

use crate::program::build::ServerBuild;
use crate::program::executor::Executor;
use crate::program::os::{Child, DialogueSocket, ResourceUsage, ServerSocket, SharedFile};
use crate::program::run::{Ending, Limits};
use crate::program::runtime::protocol;
use crate::program::scratch::Scratch;
use crate::program::workspace::Workspace;

/// Servers answer within a fraction of a second of CPU time; this is for one that is stuck.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

/// Keeps the warning about a dead server to about two lines.
const MAX_REASON_CHARS: usize = 160;

/// What a server build is started as.
pub enum ServerMode<'a> {
    Fork,
    /// The file holds its batches and results.
    Snapshot(&'a SharedFile, Option<&'a DialogueSocket>),
}

pub struct ServerProcess {
    // Declared first, so that it is dead before its folder is removed.
    pub child: Child,
    pub workspace: Workspace,
    /// What it had used when it was ready.
    pub startup: ResourceUsage,
    socket: ServerSocket,
}

impl ServerProcess {
    pub fn start(
        scratch: &Scratch,
        build: &ServerBuild,
        limits: Limits,
        mode: ServerMode,
    ) -> io::Result<ServerProcess> {
        let kind = match mode {
            ServerMode::Fork => build.kind.executor_without_snapshot(),
            ServerMode::Snapshot(..) => Executor::Snapshot,
        };
        debug!("starting a {kind} server: {}", build.launch);
        let workspace = Workspace::new(scratch)?;
        let (socket, servers_end) = ServerSocket::pair(REPLY_TIMEOUT)?;
        let mut command = build.launch.command(limits);
        workspace.attach(&mut command)?;
        let (mut descriptors, _servers_end) = servers_end.pass_to(&mut command);
        if let ServerMode::Snapshot(file, dialogue) = mode {
            descriptors += &format!(" {}", file.pass_to(&mut command));
            descriptors.extend(dialogue.map(|end| format!(" {}", end.pass_to(&mut command))));
        }
        command.env(protocol::SERVER_VARIABLE, descriptors);
        // The time limit is for each case, and the kernel's would be for all of them together.
        let limits = Limits { time: Duration::MAX, ..limits };
        let mut child = Child::spawn(command, limits, scratch.children())?;
        // The socket tells when the server ends, so this descriptor is not needed.
        child.close_exit_event();
        Ok(ServerProcess { child, workspace, startup: ResourceUsage::default(), socket })
    }

    pub fn wait_until_ready(&mut self) -> io::Result<()> {
        let mut byte = [0];
        self.receive(&mut byte)?;
        if usize::from(byte[0]) != protocol::READY_BYTE {
            return Err(io::Error::other("it sent something other than that it is ready"));
        }
        self.startup = self.child.usage();
        Ok(())
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.socket.send(bytes).map_err(|error| self.explain(&error))
    }

    /// Waits for at most `timeout`, and says whether there is a reply or the server has died.
    pub fn wait_for_reply(&mut self, timeout: Duration) -> bool {
        self.socket.wait(&mut self.workspace.stderr, timeout)
    }

    pub fn receive_words<const N: usize>(&mut self) -> io::Result<[u64; N]> {
        self.read_words().map_err(|error| self.explain(&error))
    }

    /// For a server that ends with its case. `None` if it has ended so.
    pub fn receive_words_unless_ended<const N: usize>(&mut self) -> io::Result<Option<[u64; N]>> {
        match self.read_words() {
            Ok(words) => Ok(Some(words)),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            Err(error) => Err(self.explain(&error)),
        }
    }

    fn read_words<const N: usize>(&mut self) -> io::Result<[u64; N]> {
        let mut words = [[0; size_of::<u64>()]; N];
        self.socket.receive(words.as_flattened_mut())?;
        Ok(words.map(u64::from_ne_bytes))
    }

    fn receive(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.socket.receive(bytes).map_err(|error| self.explain(&error))
    }

    /// Finds out why the socket failed. Short of a timeout, that is because the server has ended.
    fn explain(&mut self, socket_error: &io::Error) -> io::Error {
        if socket_error.kind() == io::ErrorKind::WouldBlock {
            return io::Error::other("it stopped answering");
        }
        match self.child.finish() {
            Ok(exit) => {
                io::Error::other(reason_for_end(&exit.ending, &self.workspace.stderr.take().end))
            }
            Err(error) => error,
        }
    }
}

/// Why a server ended, in its own words if it left any.
pub(super) fn reason_for_end(ending: &Ending, stderr: &[u8]) -> String {
    let stderr = String::from_utf8_lossy(stderr);
    let last_line = stderr.trim_end().lines().last().unwrap_or_default();
    // The line may be the user's program's, and so may hold anything.
    let last_line: String =
        last_line.chars().filter(|letter| !letter.is_control()).take(MAX_REASON_CHARS).collect();
    match ending {
        Ending::Exited(code) if last_line.is_empty() => format!("it exited with code {code}"),
        // The runtime gave up by itself, and its last line says why.
        Ending::Exited(code) if *code == protocol::QUIT_EXIT_CODE as i32 => {
            with_errno_in_words(last_line)
        }
        Ending::Exited(code) => format!("it exited with code {code}: {last_line}"),
        Ending::Signalled(signal) => format!("it was killed by {signal}"),
        Ending::TimeLimit | Ending::MemoryLimit | Ending::OutputLimit => {
            "it exceeded a resource limit".to_owned()
        }
    }
}

fn with_errno_in_words(line: String) -> String {
    if let Some((reason, number)) = line.rsplit_once(protocol::ERRNO_MARKER)
        && let Ok(errno) = number.parse()
    {
        return format!("{reason}: {}", io::Error::from_raw_os_error(errno));
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_did_not_quit_in_order_is_described_by_how_it_ended() {
        let exited = |code, stderr: &[u8]| reason_for_end(&Ending::Exited(code), stderr);
        assert_eq!(exited(3, b"\n"), "it exited with code 3");
        assert_eq!(
            exited(1, b"Traceback:\nOSError: \x1b\xff\n\n"),
            "it exited with code 1: OSError: \u{fffd}"
        );
        assert!(exited(1, &[b'x'; 10_000]).len() < 2 * MAX_REASON_CHARS);
    }
}
