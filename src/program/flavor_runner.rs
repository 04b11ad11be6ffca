//! Runs one flavor of a program. A case that one executor cannot run goes to the next slower one.

use std::time::Duration;

use super::audit::TIME_SAFETY_FACTOR;
use super::built::{Program, ProgramRole};
use super::error::ProgramError;
use super::executor::Executor;
use super::fast::{Servers, SnapshotAttempt};
use super::hash_seed::HashSeed;
use super::plan::RunPlan;
use super::run::{Ending, Limits, Request};
use super::scores::SnapshotTally;
use super::workspace::ObservedRun;

/// A long input that the snapshot declines after this much time has most likely run too long for it.
/// Both are tuned by hand, and not critical.
const LONG_DECLINED_RUN: Duration = Duration::from_millis(100);
const LONG_INPUT_BYTES: usize = 2000;

/// It has its own servers and its own copies of what the program shares between threads, so that
/// an ordinary case takes no lock.
pub struct FlavorRunner<'a> {
    pub plan: RunPlan,
    /// The latest run. Its buffers are reused, so that a snapshot run allocates nothing.
    pub latest: ObservedRun,
    program: &'a Program,
    limits: Limits,
    servers: Servers<'a>,
    tally: SnapshotTally,
}

impl<'a> FlavorRunner<'a> {
    pub fn new(program: &'a Program, plan: RunPlan, limits: Limits) -> FlavorRunner<'a> {
        FlavorRunner {
            plan,
            latest: ObservedRun::default(),
            program,
            limits,
            servers: Servers::new(program.id, &program.scratch, limits),
            tally: SnapshotTally::default(),
        }
    }

    /// Runs the first request on `executor` or a slower one, and returns the one that it used. The
    /// snapshot works ahead on the rest, so each must be run or skipped in turn.
    pub fn run_first(
        &mut self,
        executor: Executor,
        requests: &[Request],
    ) -> Result<Executor, ProgramError> {
        if executor != Executor::Snapshot {
            self.skip_first();
        }
        match executor {
            Executor::Snapshot => self.run_on_snapshot_or_slower(requests),
            Executor::Fork | Executor::Jvm | Executor::Reload => {
                self.run_on_fork_or_slower(&requests[0])
            }
            Executor::Fresh => self.run_on_fresh(&requests[0]),
        }
    }

    pub fn skip_first(&mut self) {
        self.servers.skip_on_snapshot();
    }

    // Each of the next three leaves its run in `latest`, and returns the executor that made it.

    fn run_on_snapshot_or_slower(
        &mut self,
        requests: &[Request],
    ) -> Result<Executor, ProgramError> {
        let request = &requests[0];
        let server = self.program.server(self.plan.flavor);
        let Some(build) = server.filter(|build| build.has_snapshot()) else {
            return self.run_on_fork_or_slower(request);
        };
        let hash_seed = self.program.hash_seed(HashSeed::for_solution, request);
        // Each hash seed has a server of its own, and the next request is likely to be for another.
        let works_ahead = hash_seed.is_none_or(|seed| seed == HashSeed::TRUSTED);
        let requests = if works_ahead { requests } else { &requests[..1] };
        match self.servers.run_on_snapshot(build, &self.plan, requests, hash_seed, &mut self.latest)
        {
            Ok(SnapshotAttempt::Completed { overhead, skipped_time }) => {
                self.tally.add_completed(build.costs.fork + skipped_time, overhead);
                self.share_tally_if_loss();
                Ok(Executor::Snapshot)
            }
            Ok(SnapshotAttempt::Declined { wasted }) => {
                let executor = self.run_on_fork_or_slower(request)?;
                // A crash or a hang says nothing of how well the snapshot suits the program.
                if matches!(self.latest.run.ending, Ending::Exited(_)) {
                    self.count_declined(request, wasted, build.costs.fork);
                }
                Ok(executor)
            }
            Ok(SnapshotAttempt::DoesNotFit) => self.run_on_fork_or_slower(request),
            Err(error) => {
                self.program.step_down_after(error, Executor::Fork)?;
                self.run_on_fork_or_slower(request)
            }
        }
    }

    fn run_on_fork_or_slower(&mut self, request: &Request) -> Result<Executor, ProgramError> {
        let Some(build) = self.program.server(self.plan.flavor) else {
            return self.run_on_fresh(request);
        };
        let hash_seed = self.program.hash_seed(HashSeed::for_solution, request);
        // A solution's run that takes longer would be audited anyway, so it need not be finished.
        let time_limit = match self.program.role {
            ProgramRole::Solution => self.limits.time / TIME_SAFETY_FACTOR,
            ProgramRole::Reference | ProgramRole::Tool => self.limits.time,
        };
        match self.servers.run_on_fork(build, &self.plan, request, hash_seed, time_limit) {
            Ok(Some(mut observed)) => {
                let must_repeat = self.program.learn_input_names(&self.plan.input_names, &observed);
                if !must_repeat {
                    self.program.diagnose_and_trim_stderr(self.plan.flavor, &mut observed.run);
                    self.latest = observed;
                    return Ok(build.kind.executor_without_snapshot());
                }
            }
            Ok(None) => {}
            Err(error) => self.program.step_down_after(error, Executor::Fresh)?,
        }
        self.run_on_fresh(request)
    }

    fn run_on_fresh(&mut self, request: &Request) -> Result<Executor, ProgramError> {
        self.latest = self.program.run_fresh(self.plan.flavor, request, self.limits)?;
        Ok(Executor::Fresh)
    }

    fn count_declined(&mut self, request: &Request, wasted: Duration, fork_cost: Duration) {
        if wasted > LONG_DECLINED_RUN && request.input_size() > LONG_INPUT_BYTES {
            self.program.keep_from_snapshot(request.input_size() / 2);
        } else {
            self.tally.add_declined(wasted + fork_cost);
            self.share_tally_if_loss();
        }
    }

    /// Only a loss can make the program step down, so a gain waits until the batch ends.
    fn share_tally_if_loss(&mut self) {
        if self.tally.is_loss() {
            self.program.score_snapshot(std::mem::take(&mut self.tally));
        }
    }
}

impl Drop for FlavorRunner<'_> {
    fn drop(&mut self) {
        self.program.score_snapshot(std::mem::take(&mut self.tally));
    }
}
