//! Runs a program on inputs. A case that one executor cannot run goes to the next slower one.

use std::ops::ControlFlow;

use super::audit::{SearchRun, is_undiagnosed_sanitizer_failure};
use super::audit_schedule::AuditSchedule;
use super::built::{Build, Program};
use super::error::{ProgramError, check_interrupt};
use super::executor::Executor;
use super::fast::{ServerError, Servers, SnapshotAttempt};
use super::flavor::Flavor;
use super::note::StepDownReason;
use super::plan::RunPlan;
use super::run::{Ending, Limits, Request, Run};
use super::scores::SnapshotTally;
use super::workspace::ObservedRun;
use crate::sync::lock;

/// Runs the search build on the fastest executor that suits it, and calls `each` with the runs in
/// order. Stops when `each` breaks, or after a run that ends at a limit.
pub fn run_batch(
    program: &Program,
    requests: &[Request],
    limits: Limits,
    each: &mut dyn FnMut(&Run) -> ControlFlow<()>,
) -> Result<(), ProgramError> {
    if requests.is_empty() {
        return Ok(());
    }
    let mut runner = RequestRunner::new(program, limits);
    for index in 0..requests.len() {
        let run = runner.run_first(&requests[index..])?;
        if each(run).is_break() || run.ending.is_limit() {
            break;
        }
    }
    Ok(())
}

/// Runs either build in a fresh process.
pub fn run_fresh(
    program: &Program,
    build: Build,
    request: &Request,
    limits: Limits,
) -> Result<Run, ProgramError> {
    let flavor = match build {
        Build::Plain => Flavor::Plain,
        Build::Search => program.search_flavor(),
    };
    let run = program.run_fresh(flavor, request, limits)?.run;
    if is_undiagnosed_sanitizer_failure(flavor, &run) {
        return run_fresh(program, Build::Plain, request, limits);
    }
    Ok(run)
}

/// What the sanitizers say of this run, such as "signed overflow at my.cpp:12". `None` for
/// languages other than C and C++, and for a run that is only slow or large.
pub fn diagnose(program: &Program, request: &Request, limits: Limits) -> Option<String> {
    program.executable(Flavor::Sanitized)?;
    let run = program.run_fresh(Flavor::Sanitized, request, limits).ok()?.run;
    if run.ending.is_crash() { run.hint } else { None }
}

/// The state of one call of `run_batch`. It has its own servers and its own copies of what the
/// program shares between threads, so that an ordinary case takes no lock.
struct RequestRunner<'a> {
    program: &'a Program,
    limits: Limits,
    plan: RunPlan,
    servers: Servers<'a>,
    audit_schedule: AuditSchedule,
    tally: SnapshotTally,
    /// The latest run. Its buffers are reused, so that a snapshot run allocates nothing.
    latest: ObservedRun,
}

impl<'a> RequestRunner<'a> {
    fn new(program: &'a Program, limits: Limits) -> RequestRunner<'a> {
        let plan = program.plan();
        let servers = Servers::borrow(program.id, &program.scratch, limits);
        let audit_schedule = lock(&program.audit_schedule).split_off();
        RequestRunner {
            program,
            limits,
            plan,
            servers,
            audit_schedule,
            tally: SnapshotTally::default(),
            latest: ObservedRun::default(),
        }
    }

    /// Runs the first request. The snapshot works ahead on the rest, so they must follow in turn.
    fn run_first(&mut self, requests: &[Request]) -> Result<&Run, ProgramError> {
        check_interrupt()?;
        if !self.program.is_current(&self.plan) {
            self.plan = self.program.plan();
        }
        let request = &requests[0];
        let executor = match self.plan.executor {
            Executor::Snapshot => self.run_on_snapshot_or_slower(requests)?,
            Executor::Fork => self.run_on_fork_or_slower(request)?,
            Executor::Fresh => self.run_on_fresh(request)?,
        };
        let search_run = SearchRun {
            program: self.program,
            flavor: self.plan.flavor,
            executor,
            request,
            limits: self.limits,
        };
        search_run.audit_if_needed(&mut self.latest, &mut self.audit_schedule)?;
        Ok(&self.latest.run)
    }

    // Each of the next three leaves its run in `latest`, and returns the executor that made it.

    fn run_on_snapshot_or_slower(
        &mut self,
        requests: &[Request],
    ) -> Result<Executor, ProgramError> {
        let request = &requests[0];
        let Some(build) = self.program.server(self.plan.flavor) else {
            return self.run_on_fresh(request);
        };
        match self.servers.run_on_snapshot(build, &self.plan, requests, &mut self.latest) {
            Ok(SnapshotAttempt::Completed { overhead }) => {
                self.tally.add_completed(overhead);
                self.share_tally_if_loss();
                Ok(Executor::Snapshot)
            }
            Ok(SnapshotAttempt::Declined { wasted }) => {
                let executor = self.run_on_fork_or_slower(request)?;
                // A crash or a hang says nothing of how well the snapshot suits the program.
                if matches!(self.latest.run.ending, Ending::Exited(_)) {
                    self.tally.add_declined(wasted);
                    self.share_tally_if_loss();
                }
                Ok(executor)
            }
            Ok(SnapshotAttempt::DoesNotFit) => self.run_on_fork_or_slower(request),
            Err(error) => {
                self.step_down_after(error, Executor::Fork)?;
                self.run_on_fork_or_slower(request)
            }
        }
    }

    fn run_on_fork_or_slower(&mut self, request: &Request) -> Result<Executor, ProgramError> {
        let Some(build) = self.program.server(self.plan.flavor) else {
            return self.run_on_fresh(request);
        };
        match self.servers.run_on_fork(build, &self.plan, request) {
            Ok(Some(mut observed)) => {
                let must_repeat = self.program.learn_input_names(&self.plan.input_names, &observed);
                if !must_repeat {
                    self.program.diagnose_and_trim_stderr(self.plan.flavor, &mut observed.run);
                    self.latest = observed;
                    return Ok(Executor::Fork);
                }
            }
            Ok(None) => {}
            Err(error) => self.step_down_after(error, Executor::Fresh)?,
        }
        self.run_on_fresh(request)
    }

    fn run_on_fresh(&mut self, request: &Request) -> Result<Executor, ProgramError> {
        self.latest = self.program.run_fresh(self.plan.flavor, request, self.limits)?;
        Ok(Executor::Fresh)
    }

    fn step_down_after(&self, error: ServerError, to: Executor) -> Result<(), ProgramError> {
        // An interrupt kills the servers, which is no fault of theirs.
        check_interrupt()?;
        match error {
            ServerError::DoesNotStart(cause) => {
                let reason = StepDownReason::ServerDoesNotStart(cause.to_string());
                self.program.step_down_as_unsupported(to, reason);
            }
            ServerError::Failed(cause) => {
                let reason = StepDownReason::ServerFailed(cause.to_string());
                self.program.step_down_after_fault(to, reason);
            }
        }
        Ok(())
    }

    /// Only a loss can make the program step down, so a gain waits until the batch ends.
    fn share_tally_if_loss(&mut self) {
        if self.tally.is_loss() {
            self.program.score_snapshot(std::mem::take(&mut self.tally));
        }
    }
}

impl Drop for RequestRunner<'_> {
    fn drop(&mut self) {
        lock(&self.program.audit_schedule).merge(self.audit_schedule);
        self.program.score_snapshot(std::mem::take(&mut self.tally));
    }
}
