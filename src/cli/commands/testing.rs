//! The commands that test solutions: `run`, `check`, `replay` and `shrink`. Each loads its problems
//! and chooses an action, and then all go the same way.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{drafts, input_file};
use crate::campaign::{Action, GivenInput, SearchKind, Settings};
use crate::cli::args::{CheckArgs, CommonArgs, ReplayArgs, RunArgs, SamplerChoice, ShrinkArgs};
use crate::cli::error::CliError;
use crate::cli::{output, progress, reproduce};
use crate::error::Error;
use crate::formats::{self, LoadedProblem, ProblemFiles};
use crate::infer::samples;
use crate::problems::NAMES;
use crate::report::{Palette, Presentation};
use crate::results::{Finding, JobKind, ProblemResult, Report, SolutionResult, Status};
use crate::text::excerpt;
use crate::token::Token;
use crate::warning::Warning;
use crate::{campaign, corpus, engine, files};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(10);

pub(in crate::cli) fn run(args: &RunArgs) -> Result<Status, Error> {
    if let Some(samples) = samples_without_spec(args)? {
        return run_samples_and_draft(samples, args);
    }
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

/// The samples that there are, if solutions were named and nothing says how to make inputs.
fn samples_without_spec(args: &RunArgs) -> Result<Option<Vec<PathBuf>>, Error> {
    let flags = &args.common.options;
    let names_inputs =
        args.problem.is_some() || flags.generator.is_some() || formats::is_problem_here()?;
    if names_inputs || flags.solutions.is_empty() {
        return Ok(None);
    }
    let mut files = Vec::new();
    for folder in &flags.tests {
        files.extend(corpus::inputs(folder)?);
    }
    if flags.tests.is_empty() {
        files.extend(samples::find(Path::new("."))?.into_iter().flat_map(|found| found.files));
    }
    Ok((!files.is_empty()).then_some(files))
}

/// Nothing is generated from the draft, or shrunk by it. Until it has been checked, it may allow inputs
/// that the problem does not, and a failure on one of those would be false.
fn run_samples_and_draft(samples: Vec<PathBuf>, args: &RunArgs) -> Result<Status, Error> {
    let here = Path::new(".");
    let folder = samples[0].parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(here);
    let files = ProblemFiles::locate(Some(folder), &args.common.options)?;
    let not_searched = match drafts::specs_in(here)?.pop() {
        Some(spec) => CliError::SpecNotNamed(spec.file_name().unwrap_or_default().into()).into(),
        None => drafts::draft_of(&samples, samples::find_statement(here).as_deref())
            .and_then(|draft| drafts::write_new(Path::new(drafts::SPEC_FILE), &draft.text))
            .map_or_else(|error| error, |()| CliError::OnlyDrafted(drafts::SPEC_FILE).into()),
    };
    let problems = [files.load(samples)?];
    test_amend_and_show(
        &problems,
        Action::Check,
        &settings_of(&args.common),
        &args.common,
        |report| {
            if report.status() == Status::Passed {
                report.errors.push(not_searched);
            } else {
                output::remark("note", &not_searched.to_string());
            }
        },
    )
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
    test_amend_and_show(problems, action, settings, args, |_| {})
}

fn test_amend_and_show(
    problems: &[LoadedProblem],
    action: Action,
    settings: &Settings,
    args: &CommonArgs,
    amend: impl FnOnce(&mut Report),
) -> Result<Status, Error> {
    let reproduce = |problem: &ProblemResult, solution: &SolutionResult, finding: &Finding| {
        let loaded = problems.iter().find(|loaded| loaded.model.name == problem.name)?;
        reproduce::command(&loaded.files, &args.options, solution, finding)
    };
    let mut presentation = Presentation {
        palette: Palette::COLOURED,
        reproduce: &reproduce,
        shows_original: matches!(action, Action::Replay(_)),
        is_start_shown: false,
    };
    let models: Vec<_> = problems.iter().map(|problem| &problem.model).collect();
    let mut report = progress::supervise(settings, |bar| {
        engine::run(&models, action, settings, |report| {
            if !args.reports.json {
                presentation.is_start_shown =
                    bar.suspend(|| output::show_start(report, presentation));
            }
        })
    })?;
    amend(&mut report);
    // A replay is asked for to see the case, so the case is shown even if it passes.
    if let JobKind::Replay { input, .. } = &report.job
        && !args.reports.json
        && report.findings().next().is_none()
        && !input.is_empty()
    {
        output::print(format!("generated input\n{}", excerpt::first_lines(input)))?;
    }
    output::show(report, presentation, &args.reports)
}
