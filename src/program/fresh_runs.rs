//! Runs a program in a fresh process, and learns from the run how it takes its input.

use std::sync::Arc;

use super::built::{Program, ProgramRole};
use super::bytes::{contains, keep_last};
use super::error::ProgramError;
use super::file_names::InputNames;
use super::flavor::Flavor;
use super::fresh::{FreshProcess, Streams};
use super::hash_seed::{HashSeed, with_hash_seed};
use super::run::{Ending, Limits, Request, Run};
use super::workspace::ObservedRun;
use super::{os, sanitizer_report};

/// What `abort` exits with on Windows, where it raises no signal.
const ABORT_EXIT_CODE: i32 = 3;

impl Program {
    /// The hash seed to run it with, if any. `choose` gives a solution's seed for the request.
    pub(super) fn hash_seed(
        &self,
        choose: fn(&Request) -> HashSeed,
        request: &Request,
    ) -> Option<HashSeed> {
        match self.role {
            _ if !self.needs_hash_seed => None,
            ProgramRole::Solution => Some(choose(request)),
            ProgramRole::Reference | ProgramRole::Tool => Some(HashSeed::TRUSTED),
        }
    }

    /// Runs one flavor in a fresh process; the plain one if that flavor cannot be built.
    pub(super) fn run_fresh(
        &self,
        flavor: Flavor,
        request: &Request,
        limits: Limits,
    ) -> Result<ObservedRun, ProgramError> {
        let hash_seed = self.hash_seed(HashSeed::for_solution, request);
        self.run_fresh_with_seed(flavor, hash_seed, request, limits)
    }

    pub(super) fn run_fresh_with_seed(
        &self,
        flavor: Flavor,
        hash_seed: Option<HashSeed>,
        request: &Request,
        limits: Limits,
    ) -> Result<ObservedRun, ProgramError> {
        let Some(launch) = self.executable(flavor) else {
            return self.run_fresh_with_seed(Flavor::Plain, hash_seed, request, limits);
        };
        let launch = &with_hash_seed(launch, hash_seed);
        let limits = flavor.limits(limits);
        loop {
            let names = self.current_plan().input_names;
            let streams = Streams::Workspace;
            let process =
                FreshProcess::start(&self.scratch, launch, request, &names, limits, streams)?;
            let mut observed = process.run_to_end()?;
            let must_repeat = self.learn_input_names(&names, &observed);
            if !must_repeat {
                if flavor == Flavor::Plain && observed.has_ignored_stdin {
                    self.hint_at_missing_input(&names, &mut observed.run);
                }
                hint_at_abort(&mut observed.run);
                self.hint_at_pause(&mut observed.run);
                self.diagnose_and_trim_stderr(flavor, &mut observed.run);
                return Ok(observed);
            }
        }
    }

    /// Gives a hint to a run that ignored stdin, if it looked for its input in another file.
    fn hint_at_missing_input(&self, offered: &InputNames, run: &mut Run) {
        if self.opened_paths.is_empty() {
            return;
        }
        // The executable lacks what `#ifdef` left out. Other languages name the file as they fail.
        let evidence = if self.starts_quickly() {
            std::fs::read(&self.plain.executable).unwrap_or_default()
        } else if run.ending.is_crash() {
            [run.stderr_start.as_slice(), &run.stderr].concat()
        } else {
            return;
        };
        if let Some(hint) = self.opened_paths.hint(offered, &evidence) {
            run.hint = Some(hint);
        }
    }

    /// Only Windows has this command. Elsewhere the shell complains on stderr, which does no harm.
    fn hint_at_pause(&self, run: &mut Run) {
        let calls = [&b"system(\"pause"[..], b"system(\"PAUSE"];
        if os::IS_WINDOWS && calls.iter().any(|call| contains(self.source(), call)) {
            run.hint.get_or_insert_with(|| {
                "system(\"pause\") prints a prompt into the output; take it out".to_owned()
            });
        }
    }

    /// Learns from a run which input files the program looks for. Says whether the run, which was
    /// given the names `offered`, missed one and so must be repeated.
    pub(super) fn learn_input_names(&self, offered: &InputNames, observed: &ObservedRun) -> bool {
        let ObservedRun { run, written_files, .. } = observed;
        let has_failed = !run.ending.is_success();
        if self.role == ProgramRole::Tool || (!has_failed && written_files.is_empty()) {
            return false;
        }
        // A file beside a printed answer is only a log.
        let written_files = if run.stdout.is_empty() { written_files.as_slice() } else { &[] };
        let error = if has_failed { run.stderr.as_slice() } else { &[] };
        // This is tried on a copy first, as a change of plan makes every thread resend its batch.
        if offered.clone().learn(written_files, error) {
            self.change_plan(|plan| {
                Arc::make_mut(&mut plan.input_names).learn(written_files, error);
            });
        }
        // Another thread may have learned a name too.
        *self.current_plan().input_names != *offered
    }

    /// Turns a sanitizer's report into the run's hint, then cuts stderr to what callers get.
    pub(super) fn diagnose_and_trim_stderr(&self, flavor: Flavor, run: &mut Run) {
        if flavor == Flavor::Sanitized && run.ending.is_crash() {
            run.hint = sanitizer_report::summarize(&run.stderr, self.recipe.source_names());
        }
        keep_last(&mut run.stderr, Run::STDERR_BYTES);
    }
}

fn hint_at_abort(run: &mut Run) {
    if os::IS_WINDOWS && run.ending == Ending::Exited(ABORT_EXIT_CODE) {
        run.hint.get_or_insert_with(|| {
            "that is the code of abort(), a failed assert or an uncaught exception".to_owned()
        });
    }
}
