//! The options that describe a problem's programs. Each is a flag and a key of `duipai.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Deserializer};

use super::choices::{CheckerStyle, CompareMode, ExecutorChoice, name_of_choice};
use super::tool_command::ToolCommand;
use super::units;
use crate::error::{Cause, Error};
use crate::evaluation::compare::{Comparison, Pairing};
use crate::files;
use crate::judge::Protocol;
use crate::program::{BuildOptions, Executor, LanguageSettings, Limits, resolve_path};
use crate::text::decode;

pub(crate) const CONFIG_FILE: &str = "duipai.toml";
const MAX_CONFIG_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
enum OptionsError {
    #[error("{}: {cause}{}", path.display(), toml_hint(cause))]
    Toml { path: PathBuf, cause: toml::de::Error },
    #[error("the generator {0:?} is neither a file nor a file with arguments")]
    GeneratorCommand(String),
    #[error("{}: give only one of `compare`, `exact` and `lines`", .0.display())]
    SeveralComparisons(PathBuf),
    #[error("a tolerance does not go with --compare {0}; write a --checker")]
    ToleranceInAnyOrder(String),
    #[error("--checker-style {0} says how to run a checker, but no --checker is named")]
    StyleWithoutChecker(&'static str),
    #[error("a Kattis interactor gives the verdict itself, so --checker would never be run")]
    KattisInteractorWithChecker,
}

impl Cause for OptionsError {}

/// A Windows path in double quotes reads as escapes. `\U`, as in `C:\Users`, wants digits after it.
fn toml_hint(error: &toml::de::Error) -> &'static str {
    let is_of_escape = ["escape", "unicode"].iter().any(|word| error.message().contains(word));
    if is_of_escape { "put a path that has backslashes in single quotes" } else { "" }
}

#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
#[command(next_help_heading = "Programs")]
pub(crate) struct Options {
    /// A program under test, as source or executable. Repeatable; a folder means every program in it
    #[arg(short, long = "solution", value_name = "PATH")]
    #[serde(alias = "solution", deserialize_with = "one_or_many")]
    pub solutions: Vec<PathBuf>,
    /// The trusted program; built-in problems need none
    #[arg(short, long, value_name = "PATH")]
    pub reference: Option<PathBuf>,
    /// Your own generator, given a seed last or in place of {seed}. Quote it to add arguments: "gen.cpp -n 10"
    #[arg(long = "gen", value_name = "PATH")]
    #[serde(alias = "gen")]
    pub generator: Option<String>,
    /// Judges answers, by default as `checker INPUT OUTPUT ANSWER` with testlib's exit codes
    #[arg(long, value_name = "PATH")]
    pub checker: Option<PathBuf>,
    /// The judge that the checker is written for; kattis also applies to an interactor [default: testlib]
    #[arg(long, value_name = "STYLE")]
    pub checker_style: Option<CheckerStyle>,
    /// Use the checker even if it accepts every wrong output that it is tried on
    #[arg(long)]
    pub trust_checker: bool,
    /// Reads an input and exits with 0 if it is legal. Quote it to add arguments: "val.cpp --group 1"
    #[arg(long, value_name = "PATH")]
    pub validator: Option<PathBuf>,
    /// Talks to the solution, as `interactor INPUT OUTPUT ANSWER`, by testlib's conventions
    #[arg(long, value_name = "PATH")]
    pub interactor: Option<PathBuf>,
    /// A folder of tests or one input, such as the samples, to run and then mutate. Repeatable
    #[arg(long, value_name = "PATH")]
    #[serde(deserialize_with = "one_or_many")]
    pub tests: Vec<PathBuf>,
    /// Keep to the bounds of one subtask of the spec
    #[arg(long, value_name = "NAME")]
    #[serde(skip)]
    pub subtask: Option<String>,
    /// Where tests are worth points: pass with exactly this score
    #[arg(long, value_name = "POINTS", value_parser = units::points)]
    #[serde(skip)]
    pub expect_score: Option<f64>,
    /// Findings go to DIR/PROBLEM/ [default: corpus]
    #[arg(long, value_name = "DIR")]
    pub corpus: Option<PathBuf>,

    /// CPU time a case [default: 2s, or the problem's own]
    #[arg(long, value_name = "TIME", value_parser = units::time_limit, help_heading = "Limits")]
    #[serde(deserialize_with = "units::toml_time")]
    pub time_limit: Option<Duration>,
    /// [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes, help_heading = "Limits")]
    #[serde(deserialize_with = "units::toml_bytes")]
    pub memory_limit: Option<u64>,
    /// [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes, help_heading = "Limits")]
    #[serde(deserialize_with = "units::toml_bytes")]
    pub output_limit: Option<u64>,
    /// Never give the reference an input with a count above N
    #[arg(long, value_name = "N", value_parser = units::count, help_heading = "Limits")]
    pub compare_up_to: Option<u64>,

    /// How an output is compared with the expected one [default: tokens]
    #[arg(long, value_name = "HOW", help_heading = "Comparison")]
    pub compare: Option<CompareMode>,
    /// Short for --compare exact
    #[arg(long, conflicts_with = "compare", help_heading = "Comparison")]
    pub exact: bool,
    /// Short for --compare lines
    #[arg(long, conflicts_with_all = ["exact", "compare"], help_heading = "Comparison")]
    pub lines: bool,
    /// Letter case does not count
    #[arg(long, help_heading = "Comparison")]
    pub ignore_case: bool,
    /// Numbers may differ by this much, absolutely or relatively
    #[arg(long, value_name = "E", value_parser = units::tolerance, help_heading = "Comparison")]
    #[serde(deserialize_with = "units::toml_tolerance")]
    pub tolerance: Option<f64>,
    /// Numbers may differ by this much
    #[arg(long, value_name = "E", value_parser = units::tolerance, help_heading = "Comparison")]
    #[serde(deserialize_with = "units::toml_tolerance")]
    pub abs_tolerance: Option<f64>,
    /// Numbers may differ by this share of the expected one
    #[arg(long, value_name = "E", value_parser = units::tolerance, help_heading = "Comparison")]
    #[serde(deserialize_with = "units::toml_tolerance")]
    pub rel_tolerance: Option<f64>,
    /// Count a checker's exit code 3 as a wrong answer, not as the checker's own fault
    #[arg(long, help_heading = "Comparison")]
    pub jury_fault_is_wrong: bool,
    /// With several solutions and no reference: fail if their answers differ
    #[arg(long, help_heading = "Comparison")]
    pub cross_check: bool,

    /// Search with AddressSanitizer and UBSan (C and C++)
    #[arg(long, help_heading = "Running")]
    pub sanitize: bool,
    /// Run Python with PyPy
    #[arg(long, help_heading = "Running")]
    pub pypy: bool,
    /// Force a way of running programs [default: auto]
    #[arg(long, help_heading = "Running")]
    pub executor: Option<ExecutorChoice>,

    /// A built-in problem's name, in place of a spec.
    #[arg(skip)]
    pub problem: Option<String>,
    #[arg(skip)]
    pub spec: Option<PathBuf>,
    #[arg(skip)]
    pub languages: BTreeMap<String, LanguageSettings>,
    /// For the solutions that are not meant to get all the points.
    #[arg(skip)]
    pub expected_scores: BTreeMap<PathBuf, f64>,
    /// The files that a new problem folder starts with.
    #[arg(skip)]
    pub templates: BTreeMap<TemplateKind, PathBuf>,
    /// The keys and values of the file, as they are written.
    #[arg(skip)]
    #[serde(skip)]
    pub written: toml::Table,
}

/// The programs that a user may have a template for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TemplateKind {
    #[value(hide = true)]
    Solution,
    #[value(hide = true)]
    Reference,
    Checker,
    Interactor,
    Generator,
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a path or a list of paths")]
    enum Paths {
        One(PathBuf),
        Many(Vec<PathBuf>),
    }
    Ok(match Paths::deserialize(from)? {
        Paths::One(path) => vec![path],
        Paths::Many(paths) => paths,
    })
}

impl Options {
    /// Reads a folder's `duipai.toml`, if it has one.
    pub fn from_folder(folder: &Path) -> Result<Option<Self>, Error> {
        let path = files::join(folder, CONFIG_FILE);
        path.is_file().then(|| Self::from_file(&path)).transpose()
    }

    /// The paths in the file are relative to its folder, and those that are returned are relative to
    /// the current directory.
    pub(super) fn from_file(path: &Path) -> Result<Self, Error> {
        let folder = files::folder_of(path);
        let bytes = files::read_text(path, MAX_CONFIG_BYTES)?;
        // Full-width punctuation outside strings and comments is forgiven, as it is in a spec.
        let text = decode::replace_look_alikes(&String::from_utf8_lossy(&bytes));
        let in_file = |cause| OptionsError::Toml { path: path.to_owned(), cause };
        let mut options: Self = toml::from_str(&text).map_err(in_file)?;
        options.written = toml::from_str(&text).map_err(in_file)?;
        let comparisons = [options.compare.is_some(), options.exact, options.lines];
        if comparisons.into_iter().filter(|&is_given| is_given).count() > 1 {
            return Err(OptionsError::SeveralComparisons(path.to_owned()).into());
        }
        let tools = [&mut options.checker, &mut options.validator, &mut options.interactor];
        for command in tools.into_iter().flatten() {
            *command = ToolCommand::parse_or_keep(command, folder).into_option();
        }
        for path in options.paths_mut() {
            *path = files::join(folder, &path);
        }
        options.generator = options.generator_in(folder)?.map(|command| command.to_shell());
        for language in options.languages.values_mut() {
            language.resolve_paths(folder);
        }
        let scores = std::mem::take(&mut options.expected_scores).into_iter();
        options.expected_scores =
            scores.map(|(path, score)| (files::join(folder, path), score)).collect();
        for template in options.templates.values_mut() {
            *template = resolve_path(template, folder);
        }
        Ok(options)
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let single = [&mut self.reference, &mut self.corpus, &mut self.spec];
        single.into_iter().flatten().chain(&mut self.solutions).chain(&mut self.tests)
    }

    /// Whether a `duipai.toml` describes a problem, rather than just some languages.
    pub(super) fn names_a_problem(&self) -> bool {
        self.spec.is_some()
            || self.problem.is_some()
            || self.generator.is_some()
            || !self.solutions.is_empty()
            || !self.tests.is_empty()
    }

    /// These options, with the gaps filled from `stored`.
    pub(super) fn over(&self, stored: Self) -> Self {
        let own = self.clone();
        let compare = own.compare_mode().or(stored.compare_mode());
        Self {
            solutions: if own.solutions.is_empty() { stored.solutions } else { own.solutions },
            reference: own.reference.or(stored.reference),
            generator: own.generator.or(stored.generator),
            checker: own.checker.or(stored.checker),
            checker_style: own.checker_style.or(stored.checker_style),
            trust_checker: own.trust_checker || stored.trust_checker,
            validator: own.validator.or(stored.validator),
            interactor: own.interactor.or(stored.interactor),
            tests: [stored.tests, own.tests].concat(),
            subtask: own.subtask,
            expect_score: own.expect_score,
            corpus: own.corpus.or(stored.corpus),
            time_limit: own.time_limit.or(stored.time_limit),
            memory_limit: own.memory_limit.or(stored.memory_limit),
            output_limit: own.output_limit.or(stored.output_limit),
            compare_up_to: own.compare_up_to.or(stored.compare_up_to),
            compare,
            exact: false,
            lines: false,
            ignore_case: own.ignore_case || stored.ignore_case,
            tolerance: own.tolerance.or(stored.tolerance),
            abs_tolerance: own.abs_tolerance.or(own.tolerance).or(stored.abs_tolerance),
            rel_tolerance: own.rel_tolerance.or(own.tolerance).or(stored.rel_tolerance),
            jury_fault_is_wrong: own.jury_fault_is_wrong || stored.jury_fault_is_wrong,
            cross_check: own.cross_check || stored.cross_check,
            sanitize: own.sanitize || stored.sanitize,
            pypy: own.pypy || stored.pypy,
            executor: own.executor.or(stored.executor),
            ..stored
        }
    }

    /// The generator, whose command is relative to `folder`.
    pub(super) fn generator_in(&self, folder: &Path) -> Result<Option<ToolCommand>, Error> {
        let Some(command) = &self.generator else { return Ok(None) };
        match ToolCommand::parse(Path::new(command), folder) {
            Some(command) => Ok(Some(command)),
            None => Err(OptionsError::GeneratorCommand(command.clone()).into()),
        }
    }

    pub(super) fn checker_protocol(&self) -> Protocol {
        match self.checker_style {
            None | Some(CheckerStyle::Testlib) => self.testlib_protocol(),
            Some(style) => style.protocol(),
        }
    }

    /// The other styles are for checkers only.
    pub(super) fn interactor_protocol(&self) -> Protocol {
        match self.checker_style {
            Some(CheckerStyle::Kattis) => Protocol::Kattis,
            _ => self.testlib_protocol(),
        }
    }

    fn testlib_protocol(&self) -> Protocol {
        Protocol::Testlib { jury_fault_is_wrong: self.jury_fault_is_wrong }
    }

    /// Refuses an option that would have no effect beside the others.
    pub(super) fn check_combination(&self) -> Result<(), Error> {
        let comparison = self.comparison();
        if let (Pairing::AnyOrder(_), Some(mode)) = (comparison.pairing, self.compare)
            && comparison.has_tolerance()
        {
            return Err(OptionsError::ToleranceInAnyOrder(name_of_choice(mode)).into());
        }
        let protocol = self.checker_protocol();
        let is_interactors = self.interactor.is_some() && protocol == self.interactor_protocol();
        if self.checker_style.is_some() && self.checker.is_none() && !is_interactors {
            return Err(OptionsError::StyleWithoutChecker(protocol.name()).into());
        }
        if self.checker.is_some() && is_interactors && protocol == Protocol::Kattis {
            return Err(OptionsError::KattisInteractorWithChecker.into());
        }
        Ok(())
    }

    pub fn compare_mode(&self) -> Option<CompareMode> {
        let short = [(self.exact, CompareMode::Exact), (self.lines, CompareMode::Lines)];
        self.compare.or(short.into_iter().find_map(|(is_on, mode)| is_on.then_some(mode)))
    }

    pub(super) fn comparison(&self) -> Comparison {
        let (pairing, spacing) = self.compare_mode().unwrap_or(CompareMode::Tokens).rules();
        Comparison {
            pairing,
            spacing,
            ignore_case: self.ignore_case,
            absolute_tolerance: self.abs_tolerance.or(self.tolerance),
            relative_tolerance: self.rel_tolerance.or(self.tolerance),
            as_kattis: false,
        }
    }

    /// The limits that these options give, and for the others, `defaults`.
    pub(super) fn limits_over(&self, defaults: Limits) -> Limits {
        Limits {
            time: self.time_limit.unwrap_or(defaults.time),
            memory: self.memory_limit.unwrap_or(defaults.memory),
            output: self.output_limit.unwrap_or(defaults.output),
        }
    }

    pub(super) fn build_options(&self) -> BuildOptions {
        let executor = match self.executor {
            None | Some(ExecutorChoice::Auto) => None,
            Some(ExecutorChoice::Snapshot) => Some(Executor::Snapshot),
            Some(ExecutorChoice::Fork) => Some(Executor::Fork),
            Some(ExecutorChoice::Fresh) => Some(Executor::Fresh),
        };
        BuildOptions {
            pypy: self.pypy,
            sanitize: self.sanitize,
            executor,
            ..BuildOptions::default()
        }
    }
}
