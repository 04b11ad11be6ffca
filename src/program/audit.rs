//! Guards against false passes: replays some of a search's runs in a fresh, plain process.

use std::time::Duration;

use super::build::Flavor;
use super::built::{Plan, Program, ProgramRole, Tier};
use super::error::ProgramError;
use super::note::{SearchBuildProblem, StepDownReason};
use super::run::{Ending, Limits, MIB, Request, Run};
use super::scratch::lock;
use super::workspace::Observed;

/// So many runs are replayed before any is trusted.
const FIRST_RUNS: u32 = 3;

/// Chooses the runs to replay. A runner takes a copy for each batch and merges it back after.
#[derive(Clone, Copy, Default)]
pub struct Schedule {
    audits: u32,
    largest_input: usize,
    /// The CPU time of the runs since the last replay, and of a typical replay.
    unaudited: Duration,
    cost: Duration,
}

impl Schedule {
    pub fn borrow_from(program: &Program) -> Schedule {
        let mut shared = lock(&program.audits);
        Schedule { unaudited: std::mem::take(&mut shared.unaudited), ..*shared }
    }

    pub fn return_to(self, program: &Program) {
        let mut shared = lock(&program.audits);
        shared.unaudited += self.unaudited;
        shared.largest_input = shared.largest_input.max(self.largest_input);
        if self.audits > shared.audits {
            (shared.audits, shared.cost) = (self.audits, self.cost);
        }
    }

    /// Counts a run, and says whether to replay it. Replays get a share of the time, which falls
    /// from 2.5% to 0.5%. Slow runs are thus the likeliest to be chosen.
    pub fn is_due(&mut self, request: &Request, run: &Run) -> bool {
        self.unaudited += run.cpu;
        self.audits < FIRST_RUNS
            || input_size(request) > 4 * self.largest_input.max(64)
            || self.unaudited > self.cost * (40 + self.audits.min(160))
    }

    fn record(&mut self, request: &Request, plain: &Run) {
        self.audits = self.audits.saturating_add(1);
        self.largest_input = self.largest_input.max(input_size(request));
        self.unaudited = Duration::ZERO;
        self.cost = plain.cpu;
    }
}

fn input_size(request: &Request) -> usize {
    request.stdin.len() + request.files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
}

/// One run of a search, and how it was made.
pub struct Subject<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub tier: Tier,
    pub request: &'a Request<'a>,
    pub limits: Limits,
}

impl Subject<'_> {
    /// Replaces the run with a plain one if it is replayed, and acts on any difference.
    pub fn audit(
        &self,
        observed: &mut Observed,
        schedule: &mut Schedule,
    ) -> Result<(), ProgramError> {
        let is_plain = self.tier == Tier::Fresh && self.plan.flavor == Flavor::Plain;
        if is_plain || !self.needs_replay(observed, schedule) {
            return Ok(());
        }
        let plain = self.program.run(Flavor::Plain, self.request, self.limits)?.run;
        schedule.record(self.request, &plain);
        let is_near_limit = self.is_near_limit(observed);
        let searched = std::mem::replace(&mut observed.run, plain);
        let plain = &mut observed.run;
        if agree(&searched, plain) {
            if self.tier == Tier::Fork && self.plan.flavor == Flavor::Plain {
                self.program.score_fork(searched.cpu, plain.cpu);
            }
        } else if searched.ending == Ending::MemoryLimit && self.plan.flavor == Flavor::Filled {
            self.program.search_plainly(SearchBuildProblem::OverMemoryLimit);
        } else if is_artifact(self.plan.flavor, &searched)
            || is_near_limit && plain.ending.is_limit()
        {
            // Builds and tiers may differ in speed and size, and there the plain run decides.
        } else if !self.is_due_to_build(&searched)? {
            self.program.step_down(StepDownReason::AuditDisagreed);
        } else if plain.ending.is_success() && !searched.ending.is_success() {
            *plain = searched;
        } else {
            plain.search_build_run = Some(Box::new(searched));
        }
        Ok(())
    }

    fn needs_replay(&self, observed: &Observed, schedule: &mut Schedule) -> bool {
        let (run, flavor) = (&observed.run, self.plan.flavor);
        match run.ending {
            _ if is_artifact(flavor, run) => true,
            // Filling touches memory that the program itself may never use.
            Ending::MemoryLimit => flavor == Flavor::Filled,
            Ending::TimeLimit | Ending::OutputLimit => false,
            // A solution's failures are confirmed by the caller.
            Ending::Signalled(_) => self.program.role != ProgramRole::Solution,
            Ending::Exited(code) if code != 0 && flavor == Flavor::Sanitized => false,
            Ending::Exited(_) => schedule.is_due(self.request, run) || self.is_near_limit(observed),
        }
    }

    /// Whether a plain fresh process might pass a limit that this run kept to.
    fn is_near_limit(&self, observed: &Observed) -> bool {
        let server = (self.tier != Tier::Fresh).then(|| self.program.server(self.plan.flavor));
        let startup = server.flatten().map(|it| (it.startup_time, it.startup_memory));
        let (time, memory) = startup.unwrap_or_default();
        // A warm snapshot does not pay for the first touch of each page, at about 1 ms a MiB.
        let paging = observed.snapshot_written_bytes / MIB;
        let used = observed.run.memory.max(observed.snapshot_written_bytes);
        observed.run.cpu * 2 + time + Duration::from_millis(paging) > self.limits.time
            || used / 3 * 4 + memory > self.limits.memory
    }

    /// Whether the search build does the same in a fresh process, which clears the tier.
    fn is_due_to_build(&self, searched: &Run) -> Result<bool, ProgramError> {
        Ok(match (self.plan.flavor, self.tier) {
            (Flavor::Plain, _) => false,
            (_, Tier::Fresh) => true,
            (flavor, _) => {
                agree(searched, &self.program.run(flavor, self.request, self.limits)?.run)
            }
        })
    }
}

/// Whether a run failed under the sanitizers without a diagnostic, as it may from size alone.
pub fn is_artifact(flavor: Flavor, run: &Run) -> bool {
    let is_diagnosed = run.hint.is_some() && !run.ending.is_limit();
    flavor == Flavor::Sanitized && !run.ending.is_success() && !is_diagnosed
}

fn agree(a: &Run, b: &Run) -> bool {
    a.ending == b.ending
        && (a.ending.is_limit() || (a.stdout == b.stdout && a.collected == b.collected))
}
