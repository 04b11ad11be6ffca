//! The commands that test solutions: `run`, `check`, `replay` and `shrink`. Each loads its problems
//! and chooses an action, and then all go the same way.

use std::path::Path;
use std::time::Duration;

use super::test_job::TestJob;
use super::{drafts, input_file};
use crate::campaign::{Action, GivenInput, SearchKind, Settings};
use crate::cli::args::{
    CheckArgs, CommonArgs, ReplayArgs, ReportOptions, RunArgs, SamplerChoice, SearchArgs,
    ShrinkArgs,
};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::error::Error;
use crate::formats::{self, GuessFor, Invocation, LoadedProblem, Options, ProblemFiles};
use crate::model::ProblemModel;
use crate::problems::NAMES;
use crate::results::Status;
use crate::text::shell;
use crate::token::Token;
use crate::warning::Warning;
use crate::{campaign, corpus, files};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(10);

pub(in crate::cli) fn run(args: &RunArgs) -> Result<Status, Error> {
    let invocation = completed(args.search.problem.as_deref(), &args.common, GuessFor::Search)?;
    let mut job = search_job(invocation, &args.search, &args.common, &args.reports)?;
    if has_only_samples(&job) {
        return run_samples_and_draft(&job);
    }
    job.settings.shard = args.shard;
    job.settings.kind = match args.sampler {
        _ if args.slowest => SearchKind::Slowest,
        SamplerChoice::Guided => SearchKind::Guided,
        SamplerChoice::V1 => SearchKind::Blind,
        SamplerChoice::Uniform => SearchKind::Uniform,
    };
    if !args.slowest {
        note_lack_of_judge(&job);
    }
    job.run_and_show(Action::Search)
}

pub(in crate::cli) fn check(args: &CheckArgs) -> Result<Status, Error> {
    let Invocation { problem, flags, .. } =
        completed(args.problem.as_deref(), &args.common, GuessFor::Check)?;
    let problems = formats::problems_to_check(problem.as_deref(), &flags)?;
    TestJob { flags, ..job_for(problems, &args.common, &args.reports) }.run_and_show(Action::Check)
}

pub(in crate::cli) fn replay(args: &ReplayArgs) -> Result<Status, Error> {
    let token: Token = args.token.parse()?;
    let files = formats::problem_of_token(&token, args.problem.as_deref(), &args.common.options)?;
    let mut job = job_for(vec![files.load(Vec::new())?], &args.common, &args.reports);
    job.settings.seed = token.seed;
    job.run_and_show(Action::Replay(token.case))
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
    job_for(vec![files.load(stored)?], &args.common, &args.reports)
        .run_and_show(Action::Shrink(input))
}

/// Chooses the files that the command leaves out, and says which.
pub(super) fn completed(
    problem: Option<&Path>,
    args: &CommonArgs,
    goal: GuessFor,
) -> Result<Invocation, Error> {
    let invocation = Invocation::complete(problem, &args.options, goal)?;
    if !invocation.added.is_empty() {
        output::remark("chose", &invocation.added.join(" "));
    }
    if let (Some(reference), GuessFor::Search) = (&invocation.unused_reference, goal) {
        let flag = shell::flag("-r", reference);
        output::remark("hint", &format!("to judge the answers by the brute force, add {flag}"));
    }
    if let (Some(problem), GuessFor::Search) = (&invocation.problem, goal) {
        hint_at_unused_validator(problem, &invocation.flags);
    }
    if let Some(samples) = invocation.unused_samples.first() {
        let advice = format!(
            "{} is not run: add it to `tests` in {}",
            samples.display(),
            formats::CONFIG_FILE
        );
        output::remark("warning", &advice);
    }
    Ok(invocation)
}

/// Without its validator, an input that breaks the statement's guarantee counts as legal.
pub(super) fn hint_at_unused_validator(problem: &Path, flags: &Options) {
    if let Some(validator) = formats::unused_validator(problem, flags) {
        let flag = shell::flag("--validator", &validator);
        output::remark("hint", &format!("to check the inputs with the validator too, add {flag}"));
    }
}

pub(super) fn job_for(
    problems: Vec<LoadedProblem>,
    args: &CommonArgs,
    reports: &ReportOptions,
) -> TestJob {
    let default = Settings::default();
    let jobs = args.jobs.map_or(default.jobs, usize::from);
    let settings = Settings { jobs, shrink_time: args.shrink_time, ..default };
    TestJob { problems, flags: args.options.clone(), settings, reports: reports.clone() }
}

pub(super) fn search_job(
    invocation: Invocation,
    search: &SearchArgs,
    common: &CommonArgs,
    reports: &ReportOptions,
) -> Result<TestJob, Error> {
    let problems = problems_to_search(&invocation)?;
    let mut job = TestJob { flags: invocation.flags, ..job_for(problems, common, reports) };
    let asks_for_search = search.cases.is_some() || search.time.is_some() || search.seed.is_some();
    for LoadedProblem { model, files } in &mut job.problems {
        if asks_for_search && !model.can_generate() && files.given.is_some() {
            model.warnings.push(Warning::NothingToStressWith);
        }
        leave_out_partial_solutions(model);
    }
    let settings = &mut job.settings;
    settings.seed = search.seed.unwrap_or(settings.seed);
    settings.cases = search.cases;
    settings.time = search.time;
    if search.cases.is_none() && search.time.is_none() {
        settings.time = Some(DEFAULT_SEARCH_TIME);
    }
    if !search.size.is_empty() {
        settings.sizes.clone_from(&search.size);
    }
    Ok(job)
}

/// Outside its own subtasks, a solution that is meant to lack points is bound to fail.
fn leave_out_partial_solutions(model: &mut ProblemModel) {
    let has_others = model.programs.iter().any(|it| !it.expectation.names_points());
    if !has_others || model.suite.is_some() || model.whole_format.is_some() {
        return;
    }
    for left_out in model.programs.extract_if(.., |it| it.expectation.names_points()) {
        let label = left_out.label;
        let note = format!("{label} has an expected score, so only `check` and --subtask run it");
        output::remark("note", &note);
    }
}

/// With nothing named and no problem here, they are the built-in problems.
fn problems_to_search(invocation: &Invocation) -> Result<Vec<LoadedProblem>, Error> {
    let Invocation { problem, flags, .. } = invocation;
    let names_something =
        problem.is_some() || flags.generator.is_some() || !flags.solutions.is_empty();
    if names_something || formats::is_problem_here()? {
        let files = ProblemFiles::locate(problem.as_deref(), flags)?;
        // A package's stored inputs only start a search, so without one they are not needed.
        let is_needed = files.can_generate() || !files.is_package();
        let stored = if is_needed { files.stored_inputs()? } else { Vec::new() };
        return files.load_all(stored);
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

pub(super) fn note_lack_of_judge(job: &TestJob) {
    for LoadedProblem { model, .. } in &job.problems {
        if !model.can_generate() || model.judges_new_inputs() || model.is_disagreement_a_failure {
            continue;
        }
        let consequence = if model.compares_solutions() {
            "the solutions are compared with each other; a disagreement fails the run only with --cross-check"
        } else {
            "only crashes and limits are being looked for"
        };
        output::remark("note", &format!("there is no reference or checker, so {consequence}"));
    }
}

fn has_only_samples(job: &TestJob) -> bool {
    matches!(&job.problems[..], [only] if only.files.given.is_none() && !only.model.can_generate())
}

/// Nothing is generated from the draft, or shrunk by it. Until it has been checked, it may allow inputs
/// that the problem does not, and a failure on one of those would be false.
fn run_samples_and_draft(job: &TestJob) -> Result<Status, Error> {
    let mut samples = Vec::new();
    for tests in &job.flags.tests {
        samples.extend(formats::inputs_of_tests(tests)?);
    }
    let statement = formats::find_statement(Path::new("."));
    let not_searched = drafts::draft_of(&samples, statement.as_deref())
        .and_then(|draft| drafts::write_new(Path::new(drafts::SPEC_FILE), &draft.text))
        .map_or_else(|error| error, |()| CliError::OnlyDrafted(drafts::SPEC_FILE).into());
    let mut tested = job.run(Action::Check)?;
    if tested.report.status() == Status::Passed {
        tested.report.errors.push(not_searched);
    } else {
        output::remark("note", &not_searched.to_string());
    }
    job.show(tested)
}

fn input_of_artifact(problem: &ProblemFiles, path: &Path) -> Result<GivenInput, Error> {
    let format = problem.format.clone().ok_or(CliError::ArtifactNeedsFormat)?;
    let artifact = files::read_bytes(path, campaign::MAX_ARTIFACT_BYTES)?;
    campaign::input_of_artifact(format, &path.display().to_string(), &artifact)
}
