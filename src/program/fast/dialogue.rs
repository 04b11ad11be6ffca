//! Drives the snapshot servers of a solution and of its interactor, which talk to each other.

use std::io;
use std::slice;
use std::time::Duration;

use super::snapshot::{SnapshotAttempt, SnapshotServer};
use crate::program::build::ServerBuild;
use crate::program::os::DialogueSocket;
use crate::program::plan::RunPlan;
use crate::program::run::{Limits, Request};
use crate::program::scratch::Scratch;
use crate::program::workspace::ObservedRun;

/// How long one party waits for the other, which may compute for 0.2 s. Tuned by hand; not critical.
const DIALOGUE_TIMEOUT: Duration = Duration::from_millis(400);

/// The solution or the interactor, with its part of one case.
pub struct ServedParty<'a> {
    pub build: ServerBuild,
    pub plan: RunPlan,
    pub limits: Limits,
    pub request: &'a Request<'a>,
}

pub struct DialogueServers([SnapshotServer; 2]);

impl DialogueServers {
    pub fn start(scratch: &Scratch, parties: &[ServedParty; 2]) -> io::Result<DialogueServers> {
        let sockets = DialogueSocket::pair(DIALOGUE_TIMEOUT)?;
        let start = |at: usize| {
            let ServedParty { build, plan, limits, .. } = &parties[at];
            SnapshotServer::start(scratch, build, *limits, plan, Some(&sockets[at]))
        };
        Ok(DialogueServers([start(0)?, start(1)?]))
    }

    pub fn resident_bytes(&self) -> u64 {
        self.0.iter().map(SnapshotServer::resident_bytes).sum()
    }

    /// Both must run every case, to agree on its number. So after an error, or a case that does not
    /// fit, they cannot be used again.
    pub fn run(
        &mut self,
        parties: &[ServedParty; 2],
        observed: &mut [ObservedRun; 2],
    ) -> io::Result<[SnapshotAttempt; 2]> {
        let mut attempts = [SnapshotAttempt::DoesNotFit; 2];
        for (server, party) in self.0.iter_mut().zip(parties) {
            if !server.order_first(&party.plan, slice::from_ref(party.request))? {
                return Ok(attempts);
            }
        }
        for (at, server) in self.0.iter_mut().enumerate() {
            attempts[at] = server.take_first(parties[at].request, &mut observed[at])?;
        }
        Ok(attempts)
    }
}
