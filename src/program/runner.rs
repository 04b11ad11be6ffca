//! Runs a program on inputs.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::audit::{SearchRun, agree, is_undiagnosed_sanitizer_failure};
use super::audit_schedule::AuditSchedule;
use super::built::{Build, Program, ProgramRole};
use super::error::{ProgramError, check_interrupt};
use super::executor::Executor;
use super::flavor::Flavor;
use super::flavor_runner::FlavorRunner;
use super::hash_seed::HashSeed;
use super::plan::RunPlan;
use super::run::{Limits, Request, Run};
use super::runtime::protocol::TRACE_FILE;
use crate::sync::lock;

/// No more hash seeds are tried once they have taken this much CPU time. Tuned by hand.
const HASH_SEED_TRIAL_TIME: Duration = Duration::from_secs(1);

/// Runs the search build on the fastest executor that suits it, and calls `each` with the runs in
/// order. Stops when `each` breaks, or after a run that ends at a limit.
///
/// A search build can hide a bug as well as show one: its pattern may be just the value that an
/// uninitialised variable needed. So a case that it completes is run with the plain build too.
pub fn run_batch(
    program: &Program,
    requests: &[Request],
    limits: Limits,
    each: &mut dyn FnMut(&Run) -> ControlFlow<()>,
) -> Result<(), ProgramError> {
    run_batch_on(program, Build::Search, requests, limits, each)
}

/// The same for either build. The plain one is enough where only the cost of a run matters.
pub fn run_batch_on(
    program: &Program,
    build: Build,
    requests: &[Request],
    limits: Limits,
    each: &mut dyn FnMut(&Run) -> ControlFlow<()>,
) -> Result<(), ProgramError> {
    if requests.is_empty() {
        return Ok(());
    }
    let mut runner = RequestRunner::new(program, build, limits);
    for index in 0..requests.len() {
        let run = runner.run_first(&requests[index..])?;
        if each(run).is_break() || run.ending.is_limit() {
            break;
        }
    }
    Ok(())
}

/// Runs the traced build on each input, and returns what each run wrote about itself. That is empty
/// if it crashed, or if the program cannot be traced. No verdict rests on these runs, so they are
/// not audited.
pub fn run_traced(
    program: &Program,
    inputs: &[&[u8]],
    limits: Limits,
) -> Result<Vec<Vec<u8>>, ProgramError> {
    let mut traces = vec![Vec::new(); inputs.len()];
    let Some(traced) = program.traced() else { return Ok(traces) };
    let request = |stdin| Request { stdin, collect: &[TRACE_FILE], ..Request::default() };
    let requests: Vec<_> = inputs.iter().copied().map(request).collect();
    let mut runner = FlavorRunner::new(traced, traced.plan(), limits);
    for (index, trace) in traces.iter_mut().enumerate() {
        let result = runner.run_first(runner.plan.executor, &requests[index..]);
        check_interrupt()?;
        if let Err(error) = result {
            tracing::debug!(?program, "a traced run failed: {error}");
            break;
        }
        *trace = runner.latest.run.collected.pop().unwrap_or_default();
    }
    Ok(traces)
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

/// A thread that makes the build which [`diagnose`] needs. Dropping this waits for it.
pub struct SanitizerBuild(Option<JoinHandle<()>>);

impl SanitizerBuild {
    pub fn start(program: Arc<Program>) -> SanitizerBuild {
        let build = move || _ = program.executable(Flavor::Sanitized);
        // Without a thread, the build is made when it is needed.
        SanitizerBuild(thread::Builder::new().spawn(build).ok())
    }
}

impl Drop for SanitizerBuild {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            let _ = thread.join();
        }
    }
}

/// Says which hash seed a Python solution has on this request, if it does something else with
/// another seed.
pub fn hash_seed_hint(program: &Program, request: &Request, limits: Limits) -> Option<String> {
    if program.role != ProgramRole::Solution {
        return None;
    }
    let own_seed = program.hash_seed(HashSeed::for_solution, request)?;
    let run_with = |seed| {
        let observed = program.run_fresh_with_seed(Flavor::Plain, Some(seed), request, limits);
        observed.ok().map(|observed| observed.run)
    };
    let own_run = run_with(own_seed)?;
    let mut spent = own_run.cpu;
    for seed in HashSeed::all_for_solutions().filter(|&seed| seed != own_seed) {
        let other_run = run_with(seed)?;
        if !agree(&own_run, &other_run) {
            // A program that is simply random differs with its own seed too.
            let is_repeatable = agree(&own_run, &run_with(own_seed)?);
            return is_repeatable.then(|| {
                format!(
                    "its result depends on the order of a set, or on hash(), which Python changes \
                     from run to run; set {own_seed} to get this result"
                )
            });
        }
        spent += other_run.cpu;
        if spent > HASH_SEED_TRIAL_TIME {
            break;
        }
    }
    None
}

/// The state of one call of `run_batch`.
struct RequestRunner<'a> {
    program: &'a Program,
    build: Build,
    limits: Limits,
    search: FlavorRunner<'a>,
    /// It runs nothing while the search build is the plain build.
    plain: FlavorRunner<'a>,
    audit_schedule: AuditSchedule,
}

impl<'a> RequestRunner<'a> {
    fn new(program: &'a Program, build: Build, limits: Limits) -> RequestRunner<'a> {
        let plan = plan_for(program, build);
        RequestRunner {
            program,
            build,
            limits,
            plain: FlavorRunner::new(program, with_plain_flavor(&plan), limits),
            search: FlavorRunner::new(program, plan, limits),
            audit_schedule: lock(&program.audit_schedule).split_off(),
        }
    }

    /// Runs the first request. The snapshot works ahead on the rest, so they must follow in turn.
    fn run_first(&mut self, requests: &[Request]) -> Result<&Run, ProgramError> {
        check_interrupt()?;
        if !self.program.is_current(&self.search.plan) {
            self.search.plan = plan_for(self.program, self.build);
            self.plain.plan = with_plain_flavor(&self.search.plan);
        }
        let executor = self.search.run_first(self.search.plan.executor, requests)?;
        let search_run = SearchRun {
            program: self.program,
            flavor: self.search.plan.flavor,
            executor,
            request: &requests[0],
            limits: self.limits,
        };
        let needs_audit = if search_run.needs_audit(&self.search.latest, &mut self.audit_schedule) {
            self.plain.skip_first();
            true
        } else {
            self.may_plain_build_differ(executor, requests)?
        };
        if needs_audit {
            search_run.audit(&mut self.search.latest, &mut self.audit_schedule)?;
        }
        Ok(&self.search.latest.run)
    }

    /// Tries the plain build on the case that the search build has just run on `executor`. This is
    /// only a sign, as a server's uninitialised memory need not be that of a fresh process.
    fn may_plain_build_differ(
        &mut self,
        executor: Executor,
        requests: &[Request],
    ) -> Result<bool, ProgramError> {
        let searched = &self.search.latest.run;
        if self.search.plan.flavor == Flavor::Plain || !searched.ending.is_success() {
            self.plain.skip_first();
            return Ok(false);
        }
        if executor == Executor::Fresh {
            // The audit is that very run.
            self.plain.skip_first();
            return Ok(true);
        }
        self.plain.run_first(executor, requests)?;
        Ok(!agree(searched, &self.plain.latest.run))
    }
}

fn plan_for(program: &Program, build: Build) -> RunPlan {
    match build {
        Build::Plain => with_plain_flavor(&program.plan()),
        Build::Search => program.plan(),
    }
}

fn with_plain_flavor(plan: &RunPlan) -> RunPlan {
    RunPlan { flavor: Flavor::Plain, ..plan.clone() }
}

impl Drop for RequestRunner<'_> {
    fn drop(&mut self) {
        lock(&self.program.audit_schedule).merge(self.audit_schedule);
    }
}
