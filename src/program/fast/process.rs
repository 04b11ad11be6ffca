//! A server process of either kind, and the socket to it.

use std::io;
use std::time::Duration;

use crate::program::build::ServerBuild;
use crate::program::os::{Child, ServerSocket, SharedFile};
use crate::program::run::Limits;
use crate::program::scratch::Scratch;
use crate::program::workspace::Workspace;

/// Servers answer within a fraction of a second of CPU time; this is for one that is stuck.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

/// What a server build is started as.
pub enum ServerMode<'a> {
    Fork,
    /// The file holds its batches and results.
    Snapshot(&'a SharedFile),
}

pub struct ServerProcess {
    // Declared first, so that it is dead before its folder is removed.
    pub child: Child,
    pub workspace: Workspace,
    socket: ServerSocket,
}

impl ServerProcess {
    pub fn start(
        scratch: &Scratch,
        build: &ServerBuild,
        limits: Limits,
        mode: ServerMode,
    ) -> io::Result<ServerProcess> {
        let workspace = Workspace::new(scratch)?;
        let (socket, servers_end) = ServerSocket::pair(REPLY_TIMEOUT)?;
        let mut command = build.launch.command(limits);
        workspace.attach(&mut command)?;
        let socket_number = servers_end.pass_to(&mut command);
        let descriptors = match mode {
            ServerMode::Fork => socket_number.to_string(),
            ServerMode::Snapshot(file) => format!("{socket_number} {}", file.pass_to(&mut command)),
        };
        command.env("DUIPAI_SERVER", descriptors);
        // The time limit is for each case, and the kernel's would be for all of them together.
        let limits = Limits { time: Duration::MAX, ..limits };
        let mut child = Child::spawn(command, limits, scratch.children())?;
        child.close_exit_event();
        Ok(ServerProcess { child, workspace, socket })
    }

    /// A server sends one byte once it is ready for cases.
    pub fn wait_until_ready(&mut self) -> io::Result<()> {
        self.receive(&mut [0])
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.socket.send(bytes)
    }

    /// Waits for at most `timeout`, and says whether there is a reply or the server has died.
    pub fn wait_for_reply(&mut self, timeout: Duration) -> bool {
        self.socket.wait(&mut self.workspace.stderr, timeout)
    }

    pub fn receive_words<const N: usize>(&mut self) -> io::Result<[u64; N]> {
        let mut words = [[0; size_of::<u64>()]; N];
        self.receive(words.as_flattened_mut())?;
        Ok(words.map(u64::from_ne_bytes))
    }

    fn receive(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.socket.receive(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => io::Error::other("it stopped answering"),
            _ => io::Error::other("it died"),
        })
    }
}
