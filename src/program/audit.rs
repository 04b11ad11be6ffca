//! Guards against false passes, by repeating some runs with the plain build in a fresh process.
//!
//! A *search run* is one on a fast executor, or of a build other than the plain one. If its audit
//! comes out differently, either the build is the cause, which points to a bug in the program, or
//! the executor is, and then the program steps down to fresh processes.

use std::time::Duration;

use super::audit_schedule::AuditSchedule;
use super::built::{Program, ProgramRole};
use super::bytes::MIB;
use super::error::ProgramError;
use super::executor::Executor;
use super::flavor::Flavor;
use super::note::{SearchBuildProblem, StepDownReason};
use super::os;
use super::run::{Ending, Limits, Request, Run};
use super::workspace::ObservedRun;

// A run is near a limit once it has used half of the time, or three quarters of the memory. These
// are tuned by hand, to cover how much executors and builds differ.
pub const TIME_SAFETY_FACTOR: u32 = 2;
const SAFE_QUARTERS_OF_MEMORY: u64 = 3;

/// About what a fresh process pays to touch memory for the first time. A snapshot that has already
/// used those pages does not pay it.
const FIRST_TOUCH_MILLISECONDS_PER_MIB: u64 = 1;

/// Windows counts CPU time in steps of 16 ms. An audit that seemed to cost nothing would make every run due
/// for one.
const LEAST_AUDIT_TIME: Duration =
    if os::IS_WINDOWS { Duration::from_millis(16) } else { Duration::ZERO };

/// How one search run was made.
pub struct SearchRun<'a> {
    pub program: &'a Program,
    pub flavor: Flavor,
    pub executor: Executor,
    pub request: &'a Request<'a>,
    pub limits: Limits,
}

impl SearchRun<'_> {
    /// Audits the run, and leaves in `observed` the result that counts.
    pub fn audit(
        &self,
        observed: &mut ObservedRun,
        schedule: &mut AuditSchedule,
    ) -> Result<(), ProgramError> {
        let mut plain = self.program.run_fresh(Flavor::Plain, self.request, self.limits)?.run;
        plain.is_as_on_a_judge = true;
        schedule.add_audit(self.request.input_size(), plain.cpu.max(LEAST_AUDIT_TIME));
        // Executors and builds differ in speed and size, so near a limit they may rightly disagree.
        let is_limit_expected = observed.run.ending == Ending::TimeLimit
            || (plain.ending.is_limit() && self.is_near_limit(observed));
        let searched = std::mem::take(&mut observed.run);
        observed.run = if agree(&searched, &plain) {
            if self.executor == Executor::Fork && self.flavor == Flavor::Plain && !is_limit_expected
            {
                self.program.score_fork(searched.cpu, plain.cpu);
            }
            plain
        } else if searched.ending == Ending::MemoryLimit && self.flavor == Flavor::Filled {
            self.program.search_with_plain_build(SearchBuildProblem::OverMemoryLimit);
            plain
        } else if is_limit_expected || is_undiagnosed_sanitizer_failure(self.flavor, &searched) {
            plain
        } else if self.is_caused_by_build(&searched)? {
            result_of_differing_builds(searched, plain)
        } else {
            self.program.step_down(StepDownReason::AuditDisagreed);
            plain
        };
        Ok(())
    }

    /// Counts the run in the schedule, and says whether to audit it.
    pub fn needs_audit(&self, observed: &ObservedRun, schedule: &mut AuditSchedule) -> bool {
        let is_as_on_a_judge = self.executor == Executor::Fresh && self.flavor == Flavor::Plain;
        if is_as_on_a_judge {
            return false;
        }
        let run = &observed.run;
        if is_undiagnosed_sanitizer_failure(self.flavor, run) {
            return true;
        }
        match run.ending {
            // Filling touches memory that the program itself may never use.
            Ending::MemoryLimit => self.flavor == Flavor::Filled,
            // A server stops a solution at half of the limit.
            Ending::TimeLimit => {
                self.program.role == ProgramRole::Solution && self.executor != Executor::Fresh
            }
            Ending::OutputLimit => false,
            // A solution's failures are confirmed by the caller.
            Ending::Signalled(_) => self.program.role != ProgramRole::Solution,
            // This is a sanitizer's finding, which the plain build would not repeat.
            Ending::Exited(code) if code != 0 && self.flavor == Flavor::Sanitized => false,
            Ending::Exited(_) => {
                // A trusted program's answer is as good whatever it would cost in a fresh process.
                schedule.add_run(self.request.input_size(), run.cpu)
                    || (self.program.role == ProgramRole::Solution && self.is_near_limit(observed))
            }
        }
    }

    /// Whether a plain fresh process might exceed a limit that this run kept to.
    pub fn is_near_limit(&self, observed: &ObservedRun) -> bool {
        let written_bytes = observed.snapshot_written_bytes;
        let first_touch = written_bytes / MIB * FIRST_TOUCH_MILLISECONDS_PER_MIB;
        let mut time = observed.run.cpu * TIME_SAFETY_FACTOR;
        let mut memory = observed.run.memory.max(written_bytes) / SAFE_QUARTERS_OF_MEMORY * 4;
        if self.executor != Executor::Fresh
            && let Some(server) = self.program.server(self.flavor)
        {
            time = time * server.costs.slowdown_when_cold
                + server.costs.startup
                + observed.skipped.cpu;
            memory += server.startup_memory.max(observed.skipped.memory);
        }
        time + Duration::from_millis(first_touch) > self.limits.time || memory > self.limits.memory
    }

    /// Whether the search build does the same in a fresh process, so the executor is not at fault.
    fn is_caused_by_build(&self, searched: &Run) -> Result<bool, ProgramError> {
        if self.flavor == Flavor::Plain {
            return Ok(false);
        }
        if self.executor == Executor::Fresh {
            return Ok(true);
        }
        let fresh = self.program.run_fresh(self.flavor, self.request, self.limits)?.run;
        Ok(agree(searched, &fresh))
    }
}

/// A failure that only the search build shows is reported. Otherwise the caller gets both runs.
fn result_of_differing_builds(searched: Run, plain: Run) -> Run {
    if plain.ending.is_success() && !searched.ending.is_success() {
        searched
    } else {
        Run { search_build_run: Some(Box::new(searched)), ..plain }
    }
}

/// Whether a run failed under the sanitizers without a diagnostic, as it may from size alone.
pub fn is_undiagnosed_sanitizer_failure(flavor: Flavor, run: &Run) -> bool {
    let is_diagnosed = run.hint.is_some() && !run.ending.is_limit();
    flavor == Flavor::Sanitized && !run.ending.is_success() && !is_diagnosed
}

/// Runs that were stopped at the same limit agree, whatever they had printed by then.
pub fn agree(one: &Run, other: &Run) -> bool {
    let has_same_output = one.stdout == other.stdout && one.collected == other.collected;
    one.ending == other.ending && (one.ending.is_limit() || has_same_output)
}
