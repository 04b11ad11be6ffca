//! The options that describe a problem's programs. Each is a flag and a key of `duipai.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Deserializer};

use super::units;
use crate::error::{Cause, Error};
use crate::evaluation::compare::Comparison;
use crate::files;
use crate::program::{BuildOptions, Executor, LanguageSettings, Limits};
use crate::text::{decode, shell};

pub(crate) const CONFIG_FILE: &str = "duipai.toml";
const MAX_CONFIG_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
enum OptionsError {
    #[error("{}: {cause}", path.display())]
    Toml { path: PathBuf, cause: toml::de::Error },
    #[error("the generator {0:?} is neither a file nor a file with arguments")]
    GeneratorCommand(String),
}

impl Cause for OptionsError {}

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
    /// Your own generator, given a seed as its last argument. Quote it to add others: "gen.cpp -n 10"
    #[arg(long = "gen", value_name = "PATH")]
    #[serde(alias = "gen")]
    pub generator: Option<String>,
    /// Judges answers, as `checker INPUT OUTPUT ANSWER`, by testlib's conventions
    #[arg(long, value_name = "PATH")]
    pub checker: Option<PathBuf>,
    /// Reads an input and exits with 0 if it is legal
    #[arg(long, value_name = "PATH")]
    pub validator: Option<PathBuf>,
    /// Talks to the solution, as `interactor INPUT OUTPUT ANSWER`, by testlib's conventions
    #[arg(long, value_name = "PATH")]
    pub interactor: Option<PathBuf>,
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

    /// Spacing must match too [default: compare tokens]
    #[arg(long, help_heading = "Comparison")]
    pub exact: bool,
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
    /// More folders of `NAME.in` files to run with the corpus.
    #[arg(skip)]
    #[serde(deserialize_with = "one_or_many")]
    pub tests: Vec<PathBuf>,
    #[arg(skip)]
    pub languages: BTreeMap<String, LanguageSettings>,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ExecutorChoice {
    /// The fastest that is sound for each program
    Auto,
    /// Restore a snapshot in one process (C and C++)
    Snapshot,
    /// Fork a process that has already started
    #[value(alias = "fork-server", alias = "zygote")]
    Fork,
    /// A fresh process for each case
    #[value(alias = "spawn")]
    Fresh,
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

/// A generator's path, and the arguments that come before the seed.
pub(super) struct GeneratorCommand {
    pub path: PathBuf,
    pub arguments: Vec<String>,
}

impl GeneratorCommand {
    pub fn to_shell(&self) -> String {
        shell::command(&self.path.display().to_string(), &self.arguments)
    }
}

impl Options {
    /// Reads a folder's `duipai.toml`, if it has one. The paths in that file are relative to the
    /// folder, and those that are returned are relative to the current directory.
    pub(super) fn from_folder(folder: &Path) -> Result<Option<Self>, Error> {
        let path = files::join(folder, CONFIG_FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = files::read_text(&path, MAX_CONFIG_BYTES)?;
        // Full-width punctuation outside strings and comments is forgiven, as it is in a spec.
        let text = decode::replace_look_alikes(&String::from_utf8_lossy(&bytes));
        let mut options: Self =
            toml::from_str(&text).map_err(|cause| OptionsError::Toml { path, cause })?;
        for path in options.paths_mut() {
            *path = files::join(folder, &path);
        }
        options.generator = options.generator_in(folder)?.map(|command| command.to_shell());
        Ok(Some(options))
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let single = [
            &mut self.reference,
            &mut self.checker,
            &mut self.validator,
            &mut self.interactor,
            &mut self.corpus,
            &mut self.spec,
        ];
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
        Self {
            solutions: if own.solutions.is_empty() { stored.solutions } else { own.solutions },
            reference: own.reference.or(stored.reference),
            generator: own.generator.or(stored.generator),
            checker: own.checker.or(stored.checker),
            validator: own.validator.or(stored.validator),
            interactor: own.interactor.or(stored.interactor),
            corpus: own.corpus.or(stored.corpus),
            time_limit: own.time_limit.or(stored.time_limit),
            memory_limit: own.memory_limit.or(stored.memory_limit),
            output_limit: own.output_limit.or(stored.output_limit),
            compare_up_to: own.compare_up_to.or(stored.compare_up_to),
            exact: own.exact || stored.exact,
            ignore_case: own.ignore_case || stored.ignore_case,
            tolerance: own.tolerance.or(stored.tolerance),
            abs_tolerance: own.abs_tolerance.or(own.tolerance).or(stored.abs_tolerance),
            rel_tolerance: own.rel_tolerance.or(own.tolerance).or(stored.rel_tolerance),
            jury_fault_is_wrong: own.jury_fault_is_wrong || stored.jury_fault_is_wrong,
            sanitize: own.sanitize || stored.sanitize,
            pypy: own.pypy || stored.pypy,
            executor: own.executor.or(stored.executor),
            ..stored
        }
    }

    /// The generator, whose command is relative to `folder`. A path with spaces needs no quotes if
    /// there are no arguments.
    pub(super) fn generator_in(&self, folder: &Path) -> Result<Option<GeneratorCommand>, Error> {
        let Some(command) = &self.generator else { return Ok(None) };
        let path = files::join(folder, command);
        if path.exists() {
            return Ok(Some(GeneratorCommand { path, arguments: Vec::new() }));
        }
        match shlex::split(command).as_deref() {
            Some([path, arguments @ ..]) => Ok(Some(GeneratorCommand {
                path: files::join(folder, path),
                arguments: arguments.to_vec(),
            })),
            _ => Err(OptionsError::GeneratorCommand(command.clone()).into()),
        }
    }

    pub(super) fn comparison(&self) -> Comparison {
        Comparison {
            exact: self.exact,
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
        BuildOptions { pypy: self.pypy, sanitize: self.sanitize, executor }
    }
}
