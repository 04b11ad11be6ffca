//! To *step down* is to change a program's plan to a slower executor, for good.

use std::fmt;
use std::time::Duration;

use tracing::debug;

use super::built::Program;
use super::error::{ProgramError, check_interrupt};
use super::executor::Executor;
use super::fast::ServerError;
use super::note::{Note, StepDownReason};
use super::scores::{ForkFit, SnapshotFit, SnapshotTally};
use crate::sync::lock;

impl Program {
    /// Sends every later run to a fresh process.
    pub fn step_down(&self, reason: StepDownReason) {
        self.step_down_after_fault(Executor::Fresh, reason);
    }

    /// Steps down because something went wrong, which the user should know.
    fn step_down_after_fault(&self, to: Executor, reason: StepDownReason) {
        if let Some(from) = self.lower_executor(to, &reason) {
            self.add_note(Note::SteppedDown { from, to, reason });
        }
    }

    /// Steps down because the program cannot have its executor. That is ordinary, so the user is
    /// told only if they chose that executor.
    pub(super) fn step_down_as_unsupported(&self, to: Executor, reason: StepDownReason) {
        if let Some(from) = self.lower_executor(to, &reason)
            && self.chosen_executor == Some(from)
        {
            self.add_note(Note::ExecutorUnavailable { chosen: from, used: to, reason });
        }
    }

    pub(super) fn step_down_after(
        &self,
        error: ServerError,
        to: Executor,
    ) -> Result<(), ProgramError> {
        // An interrupt kills the servers, which is no fault of theirs.
        check_interrupt()?;
        match error {
            ServerError::DoesNotStart(cause) => {
                let reason = StepDownReason::ServerDoesNotStart(cause.to_string());
                self.step_down_as_unsupported(to, reason);
            }
            ServerError::Failed(cause) => {
                self.step_down_after_fault(to, StepDownReason::ServerFailed(cause.to_string()));
            }
        }
        Ok(())
    }

    /// Steps down for the inputs that are longer than this.
    pub(super) fn keep_from_snapshot(&self, bytes: usize) {
        debug!("{}: inputs of over {bytes} bytes skip the snapshot", self.path.display());
        self.change_plan(|plan| plan.max_snapshot_input = plan.max_snapshot_input.min(bytes));
    }

    /// Steps down because that is faster for this program, unless the user chose the executor.
    fn step_down_for_speed(&self, to: Executor) {
        if self.chosen_executor != Some(self.executor()) {
            self.lower_executor(to, &"that is faster for this program");
        }
    }

    /// Returns the former executor, or `None` if that was no faster and so nothing changed.
    fn lower_executor(&self, to: Executor, reason: &dyn fmt::Display) -> Option<Executor> {
        let from = self.change_plan(|plan| {
            let from = plan.executor;
            plan.executor = from.max(to);
            from
        });
        if from >= to {
            return None;
        }
        debug!("{}: stepped down from {from} to {to}: {reason}", self.path.display());
        Some(from)
    }

    /// Takes in how some snapshot runs went, and steps down if the snapshot does not pay.
    pub(super) fn score_snapshot(&self, tally: SnapshotTally) {
        let fit = lock(&self.scores).add_snapshot_runs(tally);
        match fit {
            SnapshotFit::Good => {}
            SnapshotFit::DeclinesEveryCase => {
                self.step_down_as_unsupported(
                    Executor::Fork,
                    StepDownReason::SnapshotDeclinesCases,
                );
            }
            SnapshotFit::SlowerThanFork => self.step_down_for_speed(Executor::Fork),
        }
    }

    /// Takes in one case's CPU time on two executors, and steps down if forks do not pay.
    pub(super) fn score_fork(&self, forked: Duration, fresh: Duration) {
        let fit = lock(&self.scores).add_fork_run(forked, fresh);
        if fit == ForkFit::SlowerThanFresh {
            self.step_down_for_speed(Executor::Fresh);
        }
    }

    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn completed_snapshots(&self) -> u64 {
        lock(&self.scores).completed_snapshots()
    }
}
