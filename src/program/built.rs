//! A built program, shared by every thread that runs it.
//!
//! It holds the plain build, makes the other builds when they are first needed, and keeps the plan
//! for running cases. `step_down` and `fresh_runs` have more of its methods.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use tracing::debug;

use super::audit_schedule::AuditSchedule;
use super::build::{Ability, BuildRecipe, CFamilyProgram, PlainBuild, ServerBuild};
use super::error::ProgramError;
use super::executor::Executor;
use super::fast;
use super::file_names::InputNames;
use super::flavor::Flavor;
use super::hash_seed::HashSeed;
use super::launch::Launch;
use super::missing_input::OpenedPaths;
use super::note::{Note, SearchBuildProblem, StepDownReason};
use super::plan::RunPlan;
use super::scores::ExecutorScores;
use super::scratch::Scratch;
use crate::interrupt;
use crate::sync::lock;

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
    /// The one that `run_batch` uses. For a C or C++ solution its uninitialised memory is filled,
    /// or it has the sanitizers. Their diagnostic is then an abnormal ending and the run's hint.
    Search,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions {
    /// Run Python with PyPy.
    pub pypy: bool,
    /// Search with the sanitizers.
    pub sanitize: bool,
    /// Use this executor, if the program can have it, even where another is faster.
    pub executor: Option<Executor>,
    /// Also try C++23 on a source that does not compile, as a package's judge has that.
    pub tries_cpp23: bool,
    /// Leave `ONLINE_JUDGE` undefined in C and C++, as an offline judge does.
    pub is_offline: bool,
}

impl BuildOptions {
    /// The search build of a program in C or C++.
    pub(super) fn c_search_flavor(self, role: ProgramRole) -> Flavor {
        match role {
            ProgramRole::Solution if self.sanitize => Flavor::Sanitized,
            ProgramRole::Solution => Flavor::Filled,
            ProgramRole::Reference | ProgramRole::Tool => Flavor::Plain,
        }
    }
}

pub struct Program {
    /// Identifies its servers in the pool. Unlike an address, it is never reused.
    pub(super) id: u64,
    pub(super) role: ProgramRole,
    pub(super) plain: Launch,
    pub(super) scratch: Arc<Scratch>,
    pub(super) audit_schedule: Mutex<AuditSchedule>,
    /// As the user gave it. It names the program in the log.
    pub(super) path: PathBuf,
    pub(super) recipe: BuildRecipe,
    /// Its source, or the start of its executable.
    text: Vec<u8>,
    /// Made on first need. It is a program of its own, so that its troubles cannot slow this one.
    traced: OnceLock<Option<Box<Program>>>,
    pub(super) opened_paths: OpenedPaths,
    /// Whether it is in Python, and the user has not set a hash seed.
    pub(super) needs_hash_seed: bool,
    /// The executor that the user chose, if any.
    pub(super) chosen_executor: Option<Executor>,
    /// These two are indexed by flavor. Each is built on first need, and is `None` if that failed.
    executables: [OnceLock<Option<Launch>>; Flavor::COUNT],
    servers: [OnceLock<Option<ServerBuild>>; Flavor::COUNT],
    plan: Mutex<RunPlan>,
    /// A copy of the plan's version, which is checked for every case without a lock.
    plan_version: AtomicU64,
    pub(super) scores: Mutex<ExecutorScores>,
    notes: Mutex<Vec<Note>>,
}

impl Program {
    pub(super) fn new(
        path: &Path,
        build: PlainBuild,
        role: ProgramRole,
        options: BuildOptions,
        scratch: Arc<Scratch>,
    ) -> Program {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let flavor = match build.recipe {
            BuildRecipe::CFamily(_) => options.c_search_flavor(role),
            _ => Flavor::Plain,
        };
        let input_names = match role {
            ProgramRole::Tool => InputNames::default(),
            _ => InputNames::scan(&build.text),
        };
        let opened_paths = match role {
            ProgramRole::Tool => OpenedPaths::default(),
            _ => OpenedPaths::scan(&build.text),
        };
        let is_python = matches!(build.recipe, BuildRecipe::Python(_));
        let best_executor = build.recipe.best_executor(flavor);
        let executor = options.executor.unwrap_or(best_executor);
        let why = if options.executor.is_some() { "as asked" } else { "the fastest for it" };
        debug!(?role, ?flavor, "{}: chose the {executor} executor, {why}", path.display());
        let plan = RunPlan {
            executor,
            flavor,
            input_names: Arc::new(input_names),
            max_snapshot_input: usize::MAX,
            version: 0,
        };
        let program = Program {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            role,
            plain: build.launch,
            scratch,
            audit_schedule: Mutex::default(),
            path: path.to_owned(),
            recipe: build.recipe,
            text: build.text,
            traced: OnceLock::new(),
            opened_paths,
            needs_hash_seed: is_python && !HashSeed::is_set_by_user(),
            chosen_executor: options.executor,
            executables: Default::default(),
            servers: Default::default(),
            plan: Mutex::new(plan),
            plan_version: AtomicU64::new(0),
            scores: Mutex::default(),
            notes: Mutex::default(),
        };
        program.step_down_as_unsupported(best_executor, StepDownReason::NothingFaster);
        program
    }

    /// Whether it is a C or C++ solution, whose search build differs from its plain build.
    pub fn has_search_build(&self) -> bool {
        self.role == ProgramRole::Solution && matches!(self.recipe, BuildRecipe::CFamily(_))
    }

    /// Whether it was built from C, C++ or Rust sources, and so starts in about a millisecond.
    pub fn starts_quickly(&self) -> bool {
        matches!(self.recipe, BuildRecipe::CFamily(_) | BuildRecipe::Rust(_))
    }

    /// Empty if it is an executable.
    pub fn source(&self) -> &[u8] {
        if self.text.contains(&0) { &[] } else { &self.text }
    }

    /// The same program, built so that each run leaves a trace, if it is in C or C++.
    pub(super) fn traced(&self) -> Option<&Program> {
        let BuildRecipe::CFamily(program) = &self.recipe else { return None };
        let build = || -> Result<_, ProgramError> {
            let traced = Box::new(program.traced()?);
            let launch = traced.executable(Flavor::Plain)?;
            let build = PlainBuild {
                launch,
                recipe: BuildRecipe::CFamily(traced),
                text: self.text.clone(),
            };
            let options =
                BuildOptions { executor: self.chosen_executor, ..BuildOptions::default() };
            // A reference has no build but its plain one.
            let role = ProgramRole::Reference;
            Ok(Box::new(Program::new(&self.path, build, role, options, self.scratch.clone())))
        };
        let log = |error: &ProgramError| {
            debug!("{}: no traced build: {error}", self.path.display());
            if let ProgramError::CompilerLacks(reason) = error
                && program.is_first_mention(Ability::Coverage)
            {
                self.add_note(Note::CoverageNotUsed(SearchBuildProblem::CompilerLacks(reason)));
            }
        };
        self.traced.get_or_init(|| build().inspect_err(log).ok()).as_deref()
    }

    /// The executor that its runs now start on.
    pub fn executor(&self) -> Executor {
        lock(&self.plan).executor
    }

    /// Step-downs and the like that the user should hear of.
    pub fn notes(&self) -> Vec<Note> {
        lock(&self.notes).clone()
    }

    /// Makes the search build now, rather than within the first `run_batch`.
    pub fn prepare(&self) {
        self.plan();
    }

    pub(super) fn search_flavor(&self) -> Flavor {
        lock(&self.plan).flavor
    }

    /// Makes the plain build the search build from now on.
    pub(super) fn search_with_plain_build(&self, why: SearchBuildProblem) {
        let former = self.change_plan(|plan| std::mem::replace(&mut plan.flavor, Flavor::Plain));
        let note = match former {
            Flavor::Plain => return,
            Flavor::Filled => Note::MemoryNotFilled(why),
            Flavor::Sanitized => Note::SanitizersNotUsed(why),
        };
        debug!("{}: searching with the plain build; {note}", self.path.display());
        self.add_note(note);
    }

    /// The current plan, with the build that it needs made. Each turn of the loop that finds a
    /// build impossible moves the plan towards the plain build in a fresh process, which exists.
    pub(super) fn plan(&self) -> RunPlan {
        loop {
            let plan = self.current_plan();
            if plan.executor != Executor::Fresh
                && let Some(server) = self.server(plan.flavor)
            {
                if plan.executor != Executor::Snapshot || server.has_snapshot() {
                    return plan;
                }
                self.step_down_as_unsupported(Executor::Fork, StepDownReason::NoSnapshotBuild);
            } else if self.executable(plan.flavor).is_none() {
                // The failure has changed the plan to the plain build, which may have a server.
                continue;
            } else if plan.executor == Executor::Fresh {
                return plan;
            } else {
                self.step_down_as_unsupported(Executor::Fresh, StepDownReason::NoRuntimeLink);
            }
        }
    }

    /// The plan as it stands, whose build may not have been made.
    pub(super) fn current_plan(&self) -> RunPlan {
        lock(&self.plan).clone()
    }

    pub(super) fn is_current(&self, plan: &RunPlan) -> bool {
        self.plan_version.load(Ordering::Relaxed) == plan.version
    }

    pub(super) fn change_plan<T>(&self, change: impl FnOnce(&mut RunPlan) -> T) -> T {
        let mut plan = lock(&self.plan);
        plan.version += 1;
        self.plan_version.store(plan.version, Ordering::Relaxed);
        change(&mut plan)
    }

    pub(super) fn add_note(&self, note: Note) {
        // After an interrupt everything fails, which says nothing about the program.
        if !interrupt::is_requested() {
            lock(&self.notes).push(note);
        }
    }

    /// The build of this flavor for a fresh process, if it can be made.
    pub(super) fn executable(&self, flavor: Flavor) -> Option<&Launch> {
        if flavor == Flavor::Plain {
            return Some(&self.plain);
        }
        let BuildRecipe::CFamily(program) = &self.recipe else { return None };
        let build = || {
            program
                .executable(flavor)
                .inspect_err(|error| self.build_failed(program, flavor, error))
                .ok()
        };
        self.executables[flavor as usize].get_or_init(build).as_ref()
    }

    fn build_failed(&self, program: &CFamilyProgram, flavor: Flavor, error: &ProgramError) {
        debug!(?flavor, "{}: a build failed: {error}", self.path.display());
        let is_searched = flavor == self.search_flavor();
        let ability = if flavor == Flavor::Filled { Ability::Filling } else { Ability::Sanitizers };
        let problem = match error {
            // A user who asks for the sanitizers is told every time.
            _ if is_searched && flavor == Flavor::Sanitized => {
                SearchBuildProblem::BuildFailed(error.summary())
            }
            ProgramError::CompilerLacks(reason) if program.is_first_mention(ability) => {
                SearchBuildProblem::CompilerLacks(reason)
            }
            ProgramError::CompilerLacks(_) => {
                if is_searched {
                    self.change_plan(|plan| plan.flavor = Flavor::Plain);
                }
                return;
            }
            _ => SearchBuildProblem::BuildFailed(error.summary()),
        };
        if is_searched {
            self.search_with_plain_build(problem);
        } else if flavor == Flavor::Sanitized {
            self.add_note(Note::SanitizersNotUsed(problem));
        }
    }

    /// The build of this flavor that has a server in it, if it can be made.
    pub(super) fn server(&self, flavor: Flavor) -> Option<&ServerBuild> {
        match &self.recipe {
            BuildRecipe::CFamily(program) => {
                let build = || self.build_server(program, flavor);
                self.servers[flavor as usize].get_or_init(build).as_ref()
            }
            BuildRecipe::Python(program) => {
                self.servers[flavor as usize].get_or_init(|| Some(program.server())).as_ref()
            }
            BuildRecipe::Rust(server) => server.as_ref(),
            BuildRecipe::Jvm(program) => {
                let log = |error: &_| debug!("{}: it has no server: {error}", self.path.display());
                self.servers[flavor as usize]
                    .get_or_init(|| program.server().inspect_err(log).ok()?)
                    .as_ref()
            }
            BuildRecipe::PlainOnly => None,
        }
    }

    fn build_server(&self, program: &CFamilyProgram, flavor: Flavor) -> Option<ServerBuild> {
        let built = thread::scope(|scope| {
            // Every search needs the plain server too. It is only a link, so it is ready before
            // this build's compile ends. Without a thread it is made when first needed.
            if flavor != Flavor::Plain {
                let _ = thread::Builder::new().spawn_scoped(scope, || self.server(Flavor::Plain));
            }
            program.server(flavor)
        });
        match built {
            Ok(server) if flavor == Flavor::Plain && self.role == ProgramRole::Solution => {
                Some(server.with_chosen_leftovers())
            }
            Ok(server) => Some(server),
            Err(error) => {
                debug!(?flavor, "{}: it has no server: {error}", self.path.display());
                None
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        fast::stop_idle_servers(self.id);
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Program").field(&self.path).finish()
    }
}
