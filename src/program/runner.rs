//! Runs one program for one thread.

use std::ops::ControlFlow;

use super::audit::{Schedule, Subject, is_artifact};
use super::build::Flavor;
use super::built::{Build, Plan, Program, Tier};
use super::error::ProgramError;
use super::fast::Servers;
use super::run::{Ending, Limits, Request, Run};
use super::scores::Tally;
use super::scratch::check_interrupt;
use super::workspace::Observed;

/// Runs the search build on the fastest sound tier, and calls `each` with the runs in order. Stops
/// when `each` breaks, or after a run that ends at a limit.
pub fn run_batch(
    program: &Program,
    requests: &[Request],
    limits: Limits,
    each: &mut dyn FnMut(&Run) -> ControlFlow<()>,
) -> Result<(), ProgramError> {
    if requests.is_empty() {
        return Ok(());
    }
    let mut batch = Batch::new(program, limits);
    for index in 0..requests.len() {
        let run = batch.run_first(&requests[index..])?;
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
        Build::Search => program.flavor(),
    };
    let run = program.run(flavor, request, limits)?.run;
    if is_artifact(flavor, &run) {
        run_fresh(program, Build::Plain, request, limits)
    } else {
        Ok(run)
    }
}

/// What the sanitizers say of this run, such as "signed overflow at my.cpp:12". `None` for
/// languages other than C and C++, and for a run that is only slow or large.
pub fn diagnose(program: &Program, request: &Request, limits: Limits) -> Option<String> {
    program.launch(Flavor::Sanitized)?;
    let run = program.run(Flavor::Sanitized, request, limits).ok()?.run;
    run.hint.filter(|_| !run.ending.is_success() && !run.ending.is_limit())
}

/// What one call of `run_batch` borrows from the program and the pool of servers.
struct Batch<'a> {
    program: &'a Program,
    limits: Limits,
    plan: Plan,
    servers: Servers<'a>,
    schedule: Schedule,
    tally: Tally,
    /// Reused, so that a snapshot run allocates nothing.
    latest: Observed,
}

impl<'a> Batch<'a> {
    fn new(program: &'a Program, limits: Limits) -> Batch<'a> {
        Batch {
            program,
            limits,
            plan: program.plan(),
            servers: Servers::borrow(program, limits),
            schedule: Schedule::borrow_from(program),
            tally: Tally::default(),
            latest: Observed::default(),
        }
    }

    /// Runs the first request. The snapshot works ahead on the rest, so they must follow in turn.
    fn run_first(&mut self, requests: &[Request]) -> Result<&Run, ProgramError> {
        check_interrupt()?;
        if !self.program.is_current(&self.plan) {
            self.plan = self.program.plan();
        }
        let tier = self.run_on_some_tier(requests)?;
        let Batch { program, limits, ref plan, .. } = *self;
        let subject = Subject { program, plan, tier, request: &requests[0], limits };
        subject.audit(&mut self.latest, &mut self.schedule)?;
        Ok(&self.latest.run)
    }

    fn run_on_some_tier(&mut self, requests: &[Request]) -> Result<Tier, ProgramError> {
        if self.plan.tier != Tier::Snapshot {
            return self.run_in_process(&requests[0]);
        }
        let mut tally = Tally::default();
        if self.servers.snapshot(&self.plan, requests, &mut self.latest, &mut tally)? {
            self.count(tally);
            return Ok(Tier::Snapshot);
        }
        let tier = self.run_in_process(&requests[0])?;
        // A crash or a hang says nothing of how well the snapshot suits the program.
        if matches!(self.latest.run.ending, Ending::Exited(_)) {
            self.count(tally);
        }
        Ok(tier)
    }

    fn run_in_process(&mut self, request: &Request) -> Result<Tier, ProgramError> {
        if self.plan.tier != Tier::Fresh
            && let Some(mut observed) = self.servers.fork(&self.plan, request)?
            && !self.program.learn_input_names(&self.plan.input_names, &observed)
        {
            self.program.polish(self.plan.flavor, &mut observed.run);
            self.latest = observed;
            return Ok(Tier::Fork);
        }
        self.latest = self.program.run(self.plan.flavor, request, self.limits)?;
        Ok(Tier::Fresh)
    }

    /// Scores are shared between threads, so they are handed in only when they may matter.
    fn count(&mut self, tally: Tally) {
        self.tally.add(tally);
        if self.tally.is_loss() {
            self.program.score_snapshot(std::mem::take(&mut self.tally));
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.schedule.return_to(self.program);
        self.program.score_snapshot(std::mem::take(&mut self.tally));
    }
}
