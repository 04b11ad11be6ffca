//! The commands that test solutions: `run`, `check`, `replay` and `shrink`. Each loads its problems
//! and chooses an action, and then all go the same way.

use std::path::Path;
use std::time::Duration;

use super::input_file;
use crate::campaign::{Action, GivenInput, SearchKind, Settings};
use crate::cli::args::{CheckArgs, CommonArgs, ReplayArgs, RunArgs, SamplerChoice, ShrinkArgs};
use crate::cli::error::CliError;
use crate::cli::{output, progress, reproduce};
use crate::error::Error;
use crate::formats::{self, LoadedProblem, ProblemFiles};
use crate::problems::NAMES;
use crate::report::{Palette, Presentation};
use crate::results::{Finding, JobKind, ProblemResult, SolutionResult, Status};
use crate::text::excerpt;
use crate::token::Token;
use crate::warning::Warning;
use crate::{campaign, corpus, engine, files};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(10);

pub(in crate::cli) fn run(args: &RunArgs) -> Result<Status, Error> {
    let mut problems = problems_to_search(args)?;
    let asks_for_search = args.cases.is_some() || args.time.is_some() || args.seed.is_some();
    for LoadedProblem { model, .. } in &mut problems {
        if !model.can_generate() {
            if asks_for_search {
                model.warnings.push(Warning::NothingToStressWith);
            }
        } else if !model.judges_new_inputs() && !args.slowest {
            output::remark(
                "note",
                "there is no reference or checker, so only crashes and limits are being looked for",
            );
        }
    }
    let mut settings = settings_of(&args.common);
    settings.seed = args.seed.unwrap_or(settings.seed);
    settings.cases = args.cases;
    settings.time = args.time;
    if args.cases.is_none() && args.time.is_none() {
        settings.time = Some(DEFAULT_SEARCH_TIME);
    }
    settings.shard = args.shard;
    if !args.size.is_empty() {
        settings.sizes.clone_from(&args.size);
    }
    settings.kind = match args.sampler {
        _ if args.slowest => SearchKind::Slowest,
        SamplerChoice::Guided => SearchKind::Guided,
        SamplerChoice::V1 => SearchKind::Blind,
        SamplerChoice::Uniform => SearchKind::Uniform,
    };
    test_and_show(&problems, Action::Search, &settings, &args.common)
}

pub(in crate::cli) fn check(args: &CheckArgs) -> Result<Status, Error> {
    let problems = formats::problems_to_check(args.problem.as_deref(), &args.common.options)?;
    test_and_show(&problems, Action::Check, &settings_of(&args.common), &args.common)
}

pub(in crate::cli) fn replay(args: &ReplayArgs) -> Result<Status, Error> {
    let token: Token = args.token.parse()?;
    let files = formats::problem_of_token(&token, args.problem.as_deref(), &args.common.options)?;
    let settings = Settings { seed: token.seed, ..settings_of(&args.common) };
    test_and_show(&[files.load(Vec::new())?], Action::Replay(token.case), &settings, &args.common)
}

pub(in crate::cli) fn shrink(args: &ShrinkArgs) -> Result<Status, Error> {
    let mut files = ProblemFiles::locate(Some(&args.problem), &args.common.options)?;
    let input = if args.artifact {
        files = files.refuse_package()?;
        input_of_artifact(&files, &args.file)?
    } else {
        input_file::read(Some(&args.file))?
    };
    let stored = files.stored_inputs()?;
    let settings = settings_of(&args.common);
    test_and_show(&[files.load(stored)?], Action::Shrink(input), &settings, &args.common)
}

fn settings_of(args: &CommonArgs) -> Settings {
    let default = Settings::default();
    let jobs = args.jobs.map_or(default.jobs, usize::from);
    Settings { jobs, shrink_time: args.shrink_time, ..default }
}

/// With nothing named and no problem here, they are the built-in problems.
fn problems_to_search(args: &RunArgs) -> Result<Vec<LoadedProblem>, Error> {
    let flags = &args.common.options;
    let names_something =
        args.problem.is_some() || flags.generator.is_some() || !flags.solutions.is_empty();
    if names_something || formats::is_problem_here()? {
        let files = ProblemFiles::locate(args.problem.as_deref(), flags)?;
        // Stored inputs are run as the start of a search, so without one they are not needed.
        let stored = if files.can_generate() { files.stored_inputs()? } else { Vec::new() };
        return Ok(vec![files.load(stored)?]);
    }
    formats::refuse_unfinished_config()?;
    let mut problems = Vec::new();
    for name in NAMES {
        let files = ProblemFiles::locate(Some(Path::new(name)), flags)?;
        // A corpus of several problems may have loose files, but they belong to none of them.
        let stored = corpus::inputs(&files.corpus_folder())?;
        problems.push(files.load(stored)?);
    }
    Ok(problems)
}

fn input_of_artifact(problem: &ProblemFiles, path: &Path) -> Result<GivenInput, Error> {
    let format = problem.format.clone().ok_or(CliError::ArtifactNeedsFormat)?;
    let artifact = files::read_bytes(path, campaign::MAX_ARTIFACT_BYTES)?;
    campaign::input_of_artifact(format, &path.display().to_string(), &artifact)
}

fn test_and_show(
    problems: &[LoadedProblem],
    action: Action,
    settings: &Settings,
    args: &CommonArgs,
) -> Result<Status, Error> {
    let models: Vec<_> = problems.iter().map(|problem| &problem.model).collect();
    let report = progress::supervise(settings, || engine::run(&models, action, settings))?;

    // A replay is asked for to see the case, so the case is shown even if it passes.
    let mut shows_original = false;
    if let JobKind::Replay { input, .. } = &report.job {
        shows_original = true;
        if !args.reports.json && report.findings().next().is_none() && !input.is_empty() {
            output::print(format!("generated input\n{}", excerpt::first_lines(input)))?;
        }
    }
    let reproduce = |problem: &ProblemResult, solution: &SolutionResult, finding: &Finding| {
        let loaded = problems.iter().find(|loaded| loaded.model.name == problem.name)?;
        reproduce::command(&loaded.files, &args.options, solution, finding)
    };
    let presentation =
        Presentation { palette: Palette::COLOURED, reproduce: &reproduce, shows_original };
    output::show(report, presentation, &args.reports)
}
