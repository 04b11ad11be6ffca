//! A built program, shared by every thread that runs it.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::audit::Schedule;
use super::build::{BuildOptions, Flavor, Recipe, ServerBuild};
use super::diagnose::summarize;
use super::error::ProgramError;
use super::fast;
use super::file_names::InputNames;
use super::fresh::{Launch, Process};
use super::note::{Note, SearchBuildProblem, StepDownReason};
use super::run::{Limits, Request, Run, keep_last};
use super::scores::Scores;
use super::scratch::{Scratch, check_interrupt, lock};
pub(super) use super::tier::Tier;
use super::workspace::Observed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramRole {
    Solution,
    /// Trusted, so its search build is its plain build.
    Reference,
    /// A generator, checker, validator or interactor. Trusted, and gets no `NAME.in`.
    Tool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    /// As a judge builds and runs it. Verdicts come from this one.
    Plain,
    /// With uninitialised memory filled; or with the sanitizers, whose diagnostic is an abnormal
    /// ending and the run's hint, and under which limits are relaxed.
    Search,
}

pub struct Program {
    /// Unlike an address, never reused.
    pub(super) id: u64,
    pub(super) plain: Launch,
    pub(super) role: ProgramRole,
    pub(super) scratch: Arc<Scratch>,
    pub(super) audits: Mutex<Schedule>,
    pub(super) scores: Mutex<Scores>,
    recipe: Recipe,
    forced_tier: Option<Tier>,
    /// By flavor. Built on first need; `None` if that failed.
    launches: [OnceLock<Option<Launch>>; 3],
    servers: [OnceLock<Option<ServerBuild>>; 3],
    plan: Mutex<Plan>,
    /// The plan's version, which is checked for every case without a lock.
    version: AtomicU64,
    notes: Mutex<Vec<Note>>,
}

/// How a search runs the program, given what has been learned of it so far.
#[derive(Clone)]
pub(super) struct Plan {
    pub tier: Tier,
    pub flavor: Flavor,
    pub input_names: Arc<InputNames>,
    pub version: u64,
}

impl Program {
    pub(super) fn new(
        (plain, recipe): (Launch, Recipe),
        input_names: InputNames,
        role: ProgramRole,
        options: BuildOptions,
        scratch: Arc<Scratch>,
    ) -> Program {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let flavor = match (&recipe, role) {
            (Recipe::Native(_), ProgramRole::Solution) if options.sanitize => Flavor::Sanitized,
            (Recipe::Native(_), ProgramRole::Solution) => Flavor::Filled,
            _ => Flavor::Plain,
        };
        let (best, tier) = (recipe.best_tier(flavor), options.executor.unwrap_or(Tier::Snapshot));
        let program = Program {
            id: COUNT.fetch_add(1, Ordering::Relaxed),
            plain,
            role,
            scratch,
            audits: Mutex::default(),
            scores: Mutex::default(),
            recipe,
            forced_tier: options.executor,
            launches: Default::default(),
            servers: Default::default(),
            plan: Mutex::new(Plan { tier, flavor, input_names: input_names.into(), version: 0 }),
            version: AtomicU64::new(0),
            notes: Mutex::default(),
        };
        program.settle_for(best, StepDownReason::NothingFaster);
        program
    }

    /// Whether it is a C or C++ solution, whose search build differs from its plain build.
    pub fn has_search_build(&self) -> bool {
        self.role == ProgramRole::Solution && matches!(self.recipe, Recipe::Native(_))
    }

    /// Whether it was built from C, C++ or Rust sources, and so starts in about a millisecond.
    pub fn starts_quickly(&self) -> bool {
        matches!(self.recipe, Recipe::Native(_) | Recipe::Rust(_))
    }

    /// The tier that its runs now start on.
    pub fn tier(&self) -> Tier {
        lock(&self.plan).tier
    }

    /// Step-downs and the like that the user should hear of.
    pub fn notes(&self) -> Vec<Note> {
        lock(&self.notes).clone()
    }

    /// Sends every later run to a fresh process.
    pub fn step_down(&self, reason: StepDownReason) {
        self.step_down_to(Tier::Fresh, reason);
    }

    /// Makes the search build now, rather than within the first `run_batch`.
    pub fn prepare(&self) {
        self.plan();
    }

    /// Steps down because something went wrong, which the user should know.
    pub(super) fn step_down_to(&self, tier: Tier, reason: StepDownReason) {
        if let Some(former) = self.lower(tier) {
            self.note(Note::SteppedDown { from: former, to: tier, reason });
        }
    }

    /// Steps down for an ordinary reason, which matters only if the user chose the tier.
    pub(super) fn settle_for(&self, tier: Tier, reason: StepDownReason) {
        if let Some(former) = self.lower(tier).filter(|&former| self.forced_tier == Some(former)) {
            self.note(Note::ExecutorUnavailable { chosen: former, used: tier, reason });
        }
    }

    /// Steps down for speed, unless the user chose the tier.
    pub(super) fn prefer(&self, tier: Tier) {
        if self.forced_tier != Some(self.tier()) {
            self.lower(tier);
        }
    }

    /// Has the search use the plain build from now on.
    pub(super) fn search_plainly(&self, why: SearchBuildProblem) {
        let change = |plan: &mut Plan| std::mem::replace(&mut plan.flavor, Flavor::Plain);
        match self.revise(change) {
            Flavor::Plain => {}
            Flavor::Filled => self.note(Note::MemoryNotFilled(why)),
            Flavor::Sanitized => self.note(Note::SanitizersNotUsed(why)),
        }
    }

    pub(super) fn flavor(&self) -> Flavor {
        lock(&self.plan).flavor
    }

    /// The current plan. Makes the build that it needs, and gives up on one that cannot be made.
    pub(super) fn plan(&self) -> Plan {
        loop {
            let plan = lock(&self.plan).clone();
            let server = (plan.tier != Tier::Fresh).then(|| self.server(plan.flavor)).flatten();
            match server {
                Some(server) if plan.tier == Tier::Snapshot && !server.has_snapshot => {
                    self.settle_for(Tier::Fork, StepDownReason::NoStaticLink);
                }
                Some(_) => return plan,
                // Failing to make this build changes the plan's flavor.
                None if self.launch(plan.flavor).is_none() => {}
                None if plan.tier == Tier::Fresh => return plan,
                None => self.settle_for(Tier::Fresh, StepDownReason::NoRuntimeLink),
            }
        }
    }

    pub(super) fn is_current(&self, plan: &Plan) -> bool {
        self.version.load(Ordering::Relaxed) == plan.version
    }

    /// Returns the former tier, if it was a faster one.
    fn lower(&self, tier: Tier) -> Option<Tier> {
        let former = self.revise(|plan| {
            let lower = plan.tier.max(tier);
            std::mem::replace(&mut plan.tier, lower)
        });
        (former < tier).then_some(former)
    }

    fn revise<T>(&self, change: impl FnOnce(&mut Plan) -> T) -> T {
        let mut plan = lock(&self.plan);
        plan.version = self.version.fetch_add(1, Ordering::Relaxed) + 1;
        change(&mut plan)
    }

    fn note(&self, note: Note) {
        // After an interrupt everything fails, which says nothing about the program.
        if check_interrupt().is_ok() {
            lock(&self.notes).push(note);
        }
    }

    /// Runs one flavor in a fresh process; the plain one if that flavor cannot be built.
    pub(super) fn run(
        &self,
        flavor: Flavor,
        request: &Request,
        limits: Limits,
    ) -> Result<Observed, ProgramError> {
        let (flavor, launch) = match self.launch(flavor) {
            Some(launch) => (flavor, launch),
            None => (Flavor::Plain, &self.plain),
        };
        loop {
            let names = lock(&self.plan).input_names.clone();
            let given = (request, &*names);
            let process =
                Process::start(&self.scratch, launch, given, flavor.limits(limits), |_| ());
            let mut observed = process?.complete()?;
            if !self.learn_input_names(&names, &observed) {
                self.polish(flavor, &mut observed.run);
                return Ok(observed);
            }
        }
    }

    /// Says whether a run with the names `offered` lacked one, and so must be repeated.
    pub(super) fn learn_input_names(&self, offered: &InputNames, observed: &Observed) -> bool {
        let Observed { run, written, .. } = observed;
        let failed = !run.ending.is_success();
        if self.role == ProgramRole::Tool || (!failed && written.is_empty()) {
            return false;
        }
        // A file beside a printed answer is only a log.
        let written = if run.stdout.is_empty() { written.as_slice() } else { &[] };
        let error = if failed { run.stderr.as_slice() } else { &[] };
        if offered.clone().learn(written, error) {
            self.revise(|plan| Arc::make_mut(&mut plan.input_names).learn(written, error));
        }
        *lock(&self.plan).input_names != *offered
    }

    /// Reads a sanitizer's report, then cuts stderr down to size.
    pub(super) fn polish(&self, flavor: Flavor, run: &mut Run) {
        if flavor == Flavor::Sanitized && !run.ending.is_success() && !run.ending.is_limit() {
            run.hint = summarize(&run.stderr, self.recipe.source_names());
        }
        keep_last(&mut run.stderr, Run::STDERR_BYTES);
    }

    pub(super) fn launch(&self, flavor: Flavor) -> Option<&Launch> {
        let Recipe::Native(native) = &self.recipe else {
            return (flavor == Flavor::Plain).then_some(&self.plain);
        };
        let build = || match flavor {
            Flavor::Plain => Some(self.plain.clone()),
            _ => native.executable(flavor).inspect_err(|error| self.do_without(flavor, error)).ok(),
        };
        self.launches[flavor as usize].get_or_init(build).as_ref()
    }

    fn do_without(&self, flavor: Flavor, error: &ProgramError) {
        if flavor == self.flavor() {
            self.search_plainly(SearchBuildProblem::BuildFailed(error.gist()));
        } else if flavor == Flavor::Sanitized {
            self.note(Note::SanitizersNotUsed(SearchBuildProblem::BuildFailed(error.gist())));
        }
    }

    pub(super) fn server(&self, flavor: Flavor) -> Option<&ServerBuild> {
        match &self.recipe {
            Recipe::Native(native) => {
                self.servers[flavor as usize].get_or_init(|| native.server(flavor).ok()).as_ref()
            }
            Recipe::Served(server) => Some(server),
            Recipe::Rust(server) => server.as_ref(),
            Recipe::PlainOnly => None,
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        fast::stop_servers(self.id);
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Program").field(&self.plain.executable).finish()
    }
}
