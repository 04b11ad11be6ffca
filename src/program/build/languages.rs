//! The table of languages: the built-in ones, with the user's changes and additions.

use std::collections::BTreeMap;
use std::path::Path;

use super::built_in::{common_languages, optional_languages};
use super::executable::looks_executable;
use super::language::{Language, LanguageKind, strings};
use super::language_settings::LanguageSettings;
use super::{rust, standard};
use crate::program::error::ProgramError;

#[derive(Clone, Debug)]
pub struct Languages {
    usable: Vec<Language>,
    /// Built-in languages that are not installed.
    missing: Vec<Language>,
}

/// A command or the flags of a language, under its key in `duipai.toml`.
pub struct CommandInUse<'a> {
    pub language: &'a str,
    pub key: &'static str,
    pub words: Vec<String>,
}

impl Languages {
    pub fn new(settings: &BTreeMap<String, LanguageSettings>) -> Result<Languages, ProgramError> {
        let is_wanted = |language: &Language| {
            settings.contains_key(&language.name) || which::which(language.first_command()).is_ok()
        };
        let (wanted, missing): (Vec<_>, Vec<_>) =
            optional_languages().into_iter().partition(is_wanted);
        let mut usable = [common_languages(), wanted].concat();
        for (name, settings) in settings {
            let known = usable.iter().position(|known| known.name == *name);
            let mut language = match known {
                Some(index) => usable.remove(index),
                None => Language::new(name, LanguageKind::Custom, &[]),
            };
            let invalid = |why| ProgramError::Settings { language: name.clone(), why };
            settings.apply_to(&mut language).map_err(invalid)?;
            // The user's own come first, so that they may take over an extension.
            let is_own = language.kind == LanguageKind::Custom;
            usable.insert(known.filter(|_| !is_own).unwrap_or(0), language);
        }
        Ok(Languages { usable, missing })
    }

    /// The language of a source file, by its extension, such as `"cpp"` or `"python"`.
    pub fn name_of(&self, path: &Path) -> Option<&str> {
        self.of_file(path).map(|language| language.name.as_str())
    }

    /// Whether it is a source file or an executable.
    pub fn is_program_file(&self, path: &Path) -> bool {
        path.is_file() && (self.of_file(path).is_some() || looks_executable(path))
    }

    /// Whether it has the extension of a language, even of one that is not installed.
    pub fn is_source(&self, path: &Path) -> bool {
        self.of_file(path).or(self.missing_for(path)).is_some()
    }

    pub(in crate::program) fn of_file(&self, path: &Path) -> Option<&Language> {
        self.iter().find(|language| language.matches(path))
    }

    pub(super) fn missing_for(&self, path: &Path) -> Option<&Language> {
        self.missing.iter().find(|language| language.matches(path))
    }

    pub(super) fn of_kind(&self, kind: LanguageKind) -> Option<&Language> {
        self.iter().find(|language| language.kind == kind)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Language> {
        self.usable.iter()
    }

    /// Has Python run with `pypy3`, unless the user has already named some PyPy.
    pub fn use_pypy(&mut self) {
        for language in &mut self.usable {
            if language.kind == LanguageKind::Python && !language.interpreter[0].contains("pypy") {
                language.interpreter = strings(&["pypy3"]);
            }
        }
    }

    pub(in crate::program) fn c_family_mut(&mut self) -> impl Iterator<Item = &mut Language> {
        self.usable.iter_mut().filter(|it| matches!(it.kind, LanguageKind::C | LanguageKind::Cpp))
    }

    pub fn commands_in_use(&self) -> Vec<CommandInUse<'_>> {
        let mut commands = Vec::new();
        for language in self.iter() {
            let (compiler, interpreter) = (language.compiler.clone(), language.interpreter.clone());
            let settings = if language.kind == LanguageKind::Custom {
                vec![("build", compiler), ("run", interpreter)]
            } else {
                let flags = language.flags_or(&default_flags(language.kind));
                vec![("compiler", compiler), ("interpreter", interpreter), ("flags", flags)]
            };
            for (key, words) in settings.into_iter().filter(|(_, words)| !words.is_empty()) {
                commands.push(CommandInUse { language: &language.name, key, words });
            }
        }
        commands
    }
}

/// Those for a compiler that knows the newest standard.
fn default_flags(kind: LanguageKind) -> Vec<&'static str> {
    match kind {
        LanguageKind::C => vec![standard::OPTIMIZATION_FLAG, standard::C_STANDARDS[0]],
        LanguageKind::Cpp => vec![standard::OPTIMIZATION_FLAG, standard::CPP_STANDARDS[0]],
        LanguageKind::Rust => rust::DEFAULT_FLAGS.to_vec(),
        LanguageKind::Templated(templates) => templates.default_flags.to_vec(),
        LanguageKind::Python | LanguageKind::Java | LanguageKind::Kotlin | LanguageKind::Custom => {
            Vec::new()
        }
    }
}
