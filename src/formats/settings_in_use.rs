//! Every setting that a run on a problem would use, with where it comes from.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::choices::name_of_choice;
use super::guess::{GuessFor, Invocation};
use super::options::{CONFIG_FILE, Options, TemplateKind};
use super::problem_files::{ProblemFiles, is_builtin, is_problem_here};
use super::settings_files::SettingsFiles;
use crate::error::Error;
use crate::files;
use crate::program::{Languages, Limits};
use crate::text::shell;
use crate::warning::Warning;

/// For C and C++: the variables that name the compiler, and those that add flags.
const VARIABLES: [(&str, &str, &str); 2] = [("cpp", "CXX", "CXXFLAGS"), ("c", "CC", "CFLAGS")];

pub(crate) enum SettingSource {
    Default,
    File(PathBuf),
    Variable(&'static str),
    /// It was chosen among the folder's files.
    FileName,
    /// The limits of a package, of a built-in problem, or those that CPH has saved.
    Problem,
}

pub(crate) struct SettingInUse {
    /// As in `duipai.toml`.
    pub key: String,
    pub value: toml::Value,
    pub source: SettingSource,
}

#[derive(Default)]
pub(crate) struct SettingsInUse {
    /// The nearest comes first.
    pub files: Vec<PathBuf>,
    pub settings: Vec<SettingInUse>,
    pub warnings: Vec<Warning>,
}

impl SettingsInUse {
    pub fn of(problem: Option<&Path>) -> Result<Self, Error> {
        let problem = problem.or(is_problem_here()?.then_some(Path::new(".")));
        if problem.is_some() {
            ProblemFiles::locate(problem, &Options::default())?;
        }
        let found = SettingsFiles::find(problem.filter(|path| !is_builtin(path)))?;
        let mut in_use = Self::default();
        let own_path = problem.map(|folder| files::join(folder, CONFIG_FILE));
        if let Some(own) = found.files.iter().find(|file| Some(&file.path) == own_path.as_ref()) {
            for (key, value) in own.options.written.iter().filter(|(_, value)| !value.is_table()) {
                in_use.add(key, value.clone(), SettingSource::File(own.path.clone()));
            }
        }
        // If no files can be chosen, a run will say so, and the other settings are still of use.
        let invocation = Invocation::complete(problem, &Options::default(), GuessFor::Search).ok();
        if let Some(invocation) = &invocation {
            in_use.add_chosen_files(invocation, problem);
        }
        in_use.add_limits(invocation.as_ref().and_then(limits_of).unwrap_or_default());
        in_use.add_unless_there("compare", "tokens", SettingSource::Default);
        in_use.add_languages(&found)?;
        for &kind in TemplateKind::value_variants() {
            if let Some((template, file)) = found.template(kind) {
                let key = format!("templates.{}", name_of_choice(kind));
                in_use.add(&key, text_of(template), SettingSource::File(file.to_owned()));
            }
        }
        in_use.files = found.files.into_iter().map(|file| file.path).collect();
        in_use.warnings = found.warnings;
        Ok(in_use)
    }

    fn add(&mut self, key: &str, value: impl Into<toml::Value>, source: SettingSource) {
        self.settings.push(SettingInUse { key: key.to_owned(), value: value.into(), source });
    }

    fn add_unless_there(&mut self, key: &str, value: &str, source: SettingSource) {
        let is_it =
            |known: &str| known == key || (key == "compare" && ["exact", "lines"].contains(&known));
        if !self.settings.iter().any(|setting| is_it(&setting.key)) {
            self.add(key, value, source);
        }
    }

    fn add_chosen_files(&mut self, invocation: &Invocation, named_problem: Option<&Path>) {
        let flags = &invocation.flags;
        let chosen = [
            ("spec", invocation.problem.clone().filter(|_| named_problem.is_none())),
            ("generator", flags.generator.clone().map(PathBuf::from)),
            ("solution", flags.solutions.first().cloned()),
            ("reference", flags.reference.clone()),
            ("checker", flags.checker.clone()),
            ("interactor", flags.interactor.clone()),
            ("validator", flags.validator.clone()),
        ];
        for (key, path) in chosen {
            if let Some(path) = path {
                self.add(key, text_of(&path), SettingSource::FileName);
            }
        }
        if !flags.tests.is_empty() {
            let tests: Vec<_> = flags.tests.iter().map(|path| text_of(path)).collect();
            self.add("tests", tests, SettingSource::FileName);
        }
    }

    fn add_limits(&mut self, limits: Limits) {
        let written = |limits: Limits| {
            [
                ("time-limit", format!("{}s", limits.time.as_secs_f64())),
                ("memory-limit", format!("{}M", limits.memory >> 20)),
                ("output-limit", format!("{}M", limits.output >> 20)),
            ]
        };
        for (limit, default) in written(limits).into_iter().zip(written(Limits::default())) {
            let source =
                if limit == default { SettingSource::Default } else { SettingSource::Problem };
            self.add_unless_there(limit.0, &limit.1, source);
        }
    }

    fn add_languages(&mut self, found: &SettingsFiles) -> Result<(), Error> {
        let merged = found.languages();
        for command in Languages::new(&merged)?.commands_in_use() {
            let (language, key) = (command.language, command.key);
            let is_set = merged.get(language).is_some_and(|settings| settings.sets(key));
            let file = found.files.iter().find(|file| {
                is_set && file.options.languages.get(language).is_some_and(|it| it.sets(key))
            });
            let variable = VARIABLES.iter().find(|known| known.0 == language && key == "compiler");
            let source = match (file, variable) {
                (Some(file), _) => SettingSource::File(file.path.clone()),
                (None, Some(&(_, name, _))) if value_of(name).is_some() => {
                    SettingSource::Variable(name)
                }
                (None, _) => SettingSource::Default,
            };
            let words: Vec<_> = command.words.iter().map(|word| shell::word(word)).collect();
            self.add(&format!("languages.{language}.{key}"), words.join(" "), source);
        }
        for (language, _, flags_variable) in VARIABLES {
            if let Some(flags) = value_of(flags_variable) {
                let key = format!("languages.{language}.flags (added)");
                self.add(&key, flags, SettingSource::Variable(flags_variable));
            }
            for file in &found.files {
                let settings = file.options.languages.get(language);
                for folder in settings.into_iter().flat_map(|settings| settings.include()) {
                    let key = format!("languages.{language}.include");
                    self.add(&key, text_of(folder), SettingSource::File(file.path.clone()));
                }
            }
        }
        Ok(())
    }
}

fn limits_of(invocation: &Invocation) -> Option<Limits> {
    let files = ProblemFiles::locate(invocation.problem.as_deref(), &invocation.flags).ok()?;
    Some(files.load(Vec::new()).ok()?.model.limits)
}

fn text_of(path: &Path) -> String {
    path.display().to_string()
}

fn value_of(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|value| !value.trim().is_empty())
}
