//! Reads a contest of Lemon or LemonLime: `NAME.cdf`, `data/TASK/` and `source/CONTESTANT/`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::data_folder::{self, FULL_SCORE, rules_with, tool, with_shares};
use super::package::Package;
use super::package_error::{PackageError, bad_setting, unreadable};
use crate::case::StreamFiles;
use crate::error::Error;
use crate::evaluation::compare::SpacingRule;
use crate::files;
use crate::judge::Protocol;
use crate::model::{
    DependencyRule, Expectation, GroupMember, JudgingRules, ProgramSource, Remarks, ScoreGroup,
    ScoreRule, Scoring, SolutionProgram, Suite, Test,
};
use crate::program::{Limits, Toolchain};
use crate::text::natural_order;

pub(super) const DATA_FOLDER: &str = "data";
pub(super) const SOURCE_FOLDER: &str = "source";
/// An "input file" that ends so is no file. Its subtask depends on the one whose number it starts with.
pub(super) const DEPENDENCY_MARK: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";
/// The file also holds every result of every contestant.
const MAX_CONTEST_BYTES: u64 = 256 << 20;
const DEFAULT_TIME: Duration = Duration::from_secs(1);

// The values of `taskType`.
pub(super) const ORDINARY_TASK: u32 = 0;
const TASK_WITH_GRADER: u32 = 2;
// The values of `comparisonMode`.
pub(super) const BY_LINES: u32 = 0;
pub(super) const IGNORING_SPACES: u32 = 1;
const BY_DIFF: u32 = 2;
pub(super) const AS_REALS: u32 = 3;
pub(super) const BY_LEMON_CHECKER: u32 = 4;
pub(super) const BY_TESTLIB_CHECKER: u32 = 5;

#[derive(Deserialize)]
struct ContestFile {
    tasks: Vec<LemonTask>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LemonTask {
    problem_title: String,
    source_file_name: String,
    input_file_name: String,
    output_file_name: String,
    standard_input_check: bool,
    standard_output_check: bool,
    sub_folder_check: bool,
    task_type: u32,
    comparison_mode: Option<u32>,
    real_precision: u8,
    diff_arguments: String,
    special_judge: String,
    /// The header of a task with a grader, and the name that solutions include it by.
    interactor: String,
    interactor_name: String,
    grader: String,
    test_cases: Vec<LemonSubtask>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LemonSubtask {
    full_score: u32,
    /// In milliseconds.
    time_limit: u32,
    /// In MiB. Any other number than a positive one means no limit.
    memory_limit: i32,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

pub(super) fn is_contest(folder: &Path) -> bool {
    locate(folder).is_some()
}

/// The contest's folder. `folder` may also be one task's in `data/`, which is then returned too.
fn locate(folder: &Path) -> Option<(PathBuf, Option<String>)> {
    let is_root = |root: &Path| {
        let has_folders = root.join(SOURCE_FOLDER).is_dir() && root.join(DATA_FOLDER).is_dir();
        contest_files(root).next().is_some() || (has_folders && !task_folders(root).is_empty())
    };
    if is_root(folder) {
        return Some((folder.to_owned(), None));
    }
    let root = files::folder_of(folder.parent().filter(|it| it.ends_with(DATA_FOLDER))?);
    (folder.is_dir() && is_root(root)).then(|| (root.to_owned(), Some(files::name_of(folder))))
}

fn contest_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    files::list(root)
        .unwrap_or_default()
        .into_iter()
        .filter(|path| files::has_extension(path, "cdf"))
}

fn task_folders(root: &Path) -> Vec<PathBuf> {
    let mut folders = files::list(&files::join(root, DATA_FOLDER)).unwrap_or_default();
    folders.retain(|it| {
        it.is_dir() && data_folder::inputs_in(it).is_ok_and(|inputs| !inputs.is_empty())
    });
    folders
}

/// `named` are folders of contestants, or single programs.
pub(super) fn read(
    folder: &Path,
    named: &[PathBuf],
    toolchain: &Toolchain,
) -> Result<Vec<Package>, Error> {
    let (root, only_task) = locate(folder).ok_or(PackageError::NoTest(folder.to_owned()))?;
    let data = files::join(&root, DATA_FOLDER);
    let mut tasks = Vec::new();
    match &Vec::from_iter(contest_files(&root))[..] {
        [] => {
            for folder in task_folders(&root) {
                let name = files::name_of(&folder);
                let task = LemonTask {
                    problem_title: name.clone(),
                    source_file_name: name,
                    ..LemonTask::default()
                };
                tasks.push((package_of_folder(&folder)?, task));
            }
        }
        [file] => {
            for task in read_contest_file(file)?.tasks {
                let in_task = |why| format!("task {}: {why}", task.problem_title);
                tasks.push((
                    task.package(&data, file).map_err(in_task).map_err(bad_setting(file))?,
                    task,
                ));
            }
        }
        [_, second, ..] => {
            return Err(unreadable(second)("the folder has another contest too".into()));
        }
    }
    if let Some(name) = only_task {
        tasks.retain(|(package, _)| package.suite.tests[0].input.starts_with(data.join(&name)));
    }
    if tasks.is_empty() {
        return Err(PackageError::NoTest(folder.to_owned()).into());
    }

    let own_sources = [files::join(&root, SOURCE_FOLDER)];
    let places = if named.is_empty() { &own_sources } else { named };
    for place in places {
        add_contestants(place, &mut tasks, toolchain)?;
    }
    tasks.retain(|(package, _)| !package.submissions.is_empty());
    Ok(tasks.into_iter().map(|(package, task)| task.finish(package)).collect())
}

fn read_contest_file(path: &Path) -> Result<ContestFile, Error> {
    let text = files::read_text(path, MAX_CONTEST_BYTES)?;
    if !text.trim_ascii_start().starts_with(b"{") {
        let why = "it is not JSON; open a contest of the older Lemon in LemonLime, and save it";
        return Err(unreadable(path)(why.into()));
    }
    serde_json::from_slice(&text).map_err(|cause| unreadable(path)(cause.to_string()))
}

/// A task that no `.cdf` describes, as Lemon would add it.
fn package_of_folder(folder: &Path) -> Result<Package, Error> {
    let mut remarks = Remarks::default();
    let assumed = "there is no .cdf, so each test has 1 s and an equal share of 100 points";
    remarks.add_assumption(files::folder_of(folder), assumed);
    let tests = data_folder::tests_in(folder, &rules_with(SpacingRule::LineBreaks), &mut remarks)?;
    if tests.is_empty() {
        return Err(PackageError::NoTest(folder.to_owned()).into());
    }
    let shares = with_shares(&vec![None; tests.len()], FULL_SCORE);
    let members =
        tests.iter().zip(shares).map(|(test, share)| GroupMember::test(&test.name, share));
    let scoring =
        Scoring::new(ScoreGroup::subtask("", FULL_SCORE, ScoreRule::Sum, members.collect()));
    let suite = Suite {
        scoring: Some(scoring),
        allows_any_files: true,
        ..Suite::new("Lemon", tests, remarks)
    };
    Ok(Package::new(suite, Limits { time: DEFAULT_TIME, ..Limits::default() }))
}

/// A single program is for the task that it is named after, or for the only one.
fn add_contestants(
    place: &Path,
    tasks: &mut [(Package, LemonTask)],
    toolchain: &Toolchain,
) -> Result<(), Error> {
    let is_only_task = tasks.len() == 1;
    if !place.metadata().map_err(files::cannot("read", place))?.is_dir() {
        let is_its_task =
            |task: &LemonTask| place.file_stem().is_some_and(|it| *it == *task.source_file_name);
        let (package, _) = tasks
            .iter_mut()
            .find(|(_, task)| is_only_task || is_its_task(task))
            .ok_or(PackageError::NoTaskFor(place.to_owned()))?;
        package.submissions.push(SolutionProgram::of_user(ProgramSource::at(place)));
        return Ok(());
    }
    let (mut contestants, loose): (Vec<_>, _) =
        files::list(place)?.into_iter().partition(|path| path.is_dir());
    if contestants.is_empty() {
        return Err(PackageError::NoContestant(place.to_owned()).into());
    }
    for file in loose.iter().filter(|file| toolchain.languages().is_source(file)) {
        tasks[0].0.suite.remarks.add_skipped(file, "it is in no contestant's folder");
    }
    contestants.sort_by_cached_key(|path| natural_order(&files::name_of(path)));
    for contestant in contestants {
        for (package, task) in &mut *tasks {
            let source = task.source_of(&contestant, toolchain, &mut package.suite.remarks)?;
            let source = ProgramSource::at(&source);
            let solution = SolutionProgram::of_suite(
                source,
                files::name_of(&contestant),
                Expectation::accepted(),
            );
            package.submissions.push(solution);
        }
    }
    Ok(())
}

impl LemonTask {
    /// It does not exist if the contestant has handed in nothing.
    fn source_of(
        &self,
        contestant: &Path,
        toolchain: &Toolchain,
        remarks: &mut Remarks,
    ) -> Result<PathBuf, Error> {
        let name = &self.source_file_name;
        let inner = contestant.join(name);
        let is_inside = self.sub_folder_check || (self.test_cases.is_empty() && inner.is_dir());
        let folder = if is_inside { &inner } else { contestant };
        let usual = folder.join(format!("{name}.cpp"));
        let is_it = |path: &PathBuf| {
            path.parent() == Some(folder) && path.file_stem().is_some_and(|stem| *stem == **name)
        };
        let mut alike = files::list_recursively(contestant)?;
        alike.retain(|path| {
            path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
                && toolchain.languages().is_source(path)
        });
        let other = alike.iter().find(|path| is_it(path)).filter(|_| !usual.exists());
        let source = other.cloned().unwrap_or(usual);
        for path in alike.iter().filter(|path| **path != source) {
            remarks.add_skipped(path, format!("the program for {name} is {}", source.display()));
        }
        Ok(source)
    }

    fn finish(self, mut package: Package) -> Package {
        package.suite.has_accepted_solution = true;
        package.suite.is_contest = package.submissions.iter().all(|it| it.is_from_suite);
        if ![ORDINARY_TASK, TASK_WITH_GRADER].contains(&self.task_type) {
            package.submissions.clear();
        }
        Package { task: Some(self.problem_title), ..package }
    }

    fn package(&self, data: &Path, contest_file: &Path) -> Result<Package, String> {
        let mut remarks = Remarks::default();
        if ![ORDINARY_TASK, TASK_WITH_GRADER].contains(&self.task_type) {
            let why = format!(
                "{} is an answers-only or communication task, which is not supported",
                self.problem_title
            );
            remarks.add_unsupported(contest_file, why);
        }
        let streams = StreamFiles {
            input: (!self.standard_input_check).then(|| self.input_file_name.clone()),
            output: (!self.standard_output_check).then(|| self.output_file_name.clone()),
        };
        streams.check_names()?;
        let model = Test { streams, rules: self.rules(data)?, ..Test::default() };
        let mut tests = Vec::new();
        let mut groups = Vec::new();
        for (number, subtask) in (1u32..).zip(&self.test_cases) {
            groups.push(subtask.add_tests(&number.to_string(), data, &model, &mut tests)?);
        }
        let last = tests.last().ok_or("it has no test")?;
        let limits = last.limits_over(Limits::default());
        let scoring = Scoring {
            dependency_rule: DependencyRule::CapsShare,
            rounds_down: true,
            ..Scoring::of_subtasks(groups)?
        };
        let suite = Suite { scoring: Some(scoring), ..Suite::new("Lemon", tests, remarks) };
        let mut package = Package::new(suite, limits);
        if self.task_type == TASK_WITH_GRADER {
            let header_name = files::name_of(Path::new(&self.interactor_name)).into();
            package.includes.add(Some("cpp"), in_data(data, &self.interactor), header_name);
            package.includes.add_file(Some("cpp"), in_data(data, &self.grader));
        }
        Ok(package)
    }

    fn rules(&self, data: &Path) -> Result<JudgingRules, String> {
        let with_checker = |protocol| JudgingRules {
            checkers: vec![tool(&checker_to_run(in_data(data, &self.special_judge)), protocol)],
            ..JudgingRules::default()
        };
        Ok(match self.comparison_mode.unwrap_or(IGNORING_SPACES) {
            BY_LINES => rules_with(SpacingRule::Lines),
            IGNORING_SPACES => rules_with(SpacingRule::LineBreaks),
            BY_DIFF if self.diff_arguments == "--ignore-space-change --text --brief" => {
                rules_with(SpacingRule::LineBreaks)
            }
            AS_REALS => {
                let mut rules = JudgingRules::default();
                let tolerance = format!("1e-{}", self.real_precision).parse().ok();
                rules.comparison.absolute_tolerance = tolerance;
                rules.comparison.relative_tolerance = tolerance;
                rules
            }
            BY_LEMON_CHECKER => with_checker(Protocol::Lemon),
            BY_TESTLIB_CHECKER => with_checker(Protocol::TESTLIB),
            _ => return Err("its way of comparing outputs is not supported".into()),
        })
    }
}

impl LemonSubtask {
    /// Its tests are like `model`.
    fn add_tests(
        &self,
        name: &str,
        data: &Path,
        model: &Test,
        tests: &mut Vec<Test>,
    ) -> Result<ScoreGroup, String> {
        let dependencies =
            self.input_files.iter().filter_map(|it| it.strip_suffix(DEPENDENCY_MARK));
        let inputs: Vec<_> =
            self.input_files.iter().filter(|it| !it.ends_with(DEPENDENCY_MARK)).collect();
        if inputs.len() != self.output_files.len() || inputs.is_empty() {
            return Err(format!("subtask {name} needs at least one input, and an output for each"));
        }
        let mut names = Vec::new();
        for (input, output) in inputs.into_iter().zip(&self.output_files) {
            let input = in_data(data, input);
            let test = Test {
                name: data_folder::unused_name(&files::name_of(&input), name, tests),
                input,
                answer: Some(in_data(data, output)),
                time_limit: Some(Duration::from_millis(self.time_limit.max(1).into())),
                memory_limit: u64::try_from(self.memory_limit)
                    .ok()
                    .filter(|&it| it > 0)
                    .map(|it| it << 20),
                ..model.clone()
            };
            names.push(test.name.clone());
            tests.push(test);
        }
        let group =
            ScoreGroup::of_equal_tests(name, self.full_score.into(), ScoreRule::Min, &names);
        Ok(ScoreGroup { dependencies: dependencies.map(str::to_owned).collect(), ..group })
    }
}

/// A contest that was made on Windows has backslashes.
fn in_data(data: &Path, name: &str) -> PathBuf {
    data.join(name.replace('\\', "/"))
}

/// Lemon names an executable, which is often for another system. Its source is preferred.
fn checker_to_run(executable: PathBuf) -> PathBuf {
    Some(executable.with_extension("cpp")).filter(|source| source.is_file()).unwrap_or(executable)
}
