//! One programming language: its files, and the commands that build and run them.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageKind {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Kotlin,
    /// A built-in language that needs no code of its own, only two commands.
    Templated(&'static CommandTemplates),
    /// The user's own. `compiler` is the whole build command, and `interpreter` the run command.
    Custom,
}

/// What follows the compiler and the interpreter of a language in their commands.
#[derive(Debug, PartialEq, Eq)]
pub struct CommandTemplates {
    /// For the compiler, or if there is none, for the interpreter.
    pub default_flags: &'static [&'static str],
    pub build_arguments: &'static [&'static str],
    pub run_arguments: &'static [&'static str],
}

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    pub kind: LanguageKind,
    pub extensions: Vec<String>,
    /// A command with its arguments; empty if the language has none. So is `interpreter`.
    pub compiler: Vec<String>,
    pub interpreter: Vec<String>,
    /// `None` for our defaults.
    pub flags: Option<Vec<String>>,
    /// Those of `$CXXFLAGS` or `$CFLAGS`.
    pub environment_flags: Vec<String>,
    /// Where C and C++ look for headers.
    pub include: Vec<PathBuf>,
    pub tries_cpp23: bool,
}

impl Language {
    pub fn new(name: &str, kind: LanguageKind, extensions: &[&str]) -> Language {
        Language {
            name: name.to_owned(),
            kind,
            extensions: strings(extensions),
            compiler: Vec::new(),
            interpreter: Vec::new(),
            flags: None,
            environment_flags: Vec::new(),
            include: Vec::new(),
            tries_cpp23: false,
        }
    }

    /// Whether the file has one of this language's extensions.
    pub fn matches(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| self.extensions.iter().any(|ours| found == &**ours))
    }

    pub fn flags_or(&self, defaults: &[&str]) -> Vec<String> {
        self.flags.clone().unwrap_or_else(|| strings(defaults))
    }

    /// The command that must be installed to use it.
    pub fn first_command(&self) -> &str {
        self.compiler.first().or(self.interpreter.first()).map_or("", String::as_str)
    }

    /// The same language with its two commands written out, as a user would define it.
    pub fn as_custom(&self, templates: &CommandTemplates) -> Language {
        let mut custom = Language { kind: LanguageKind::Custom, ..self.clone() };
        let flags = self.flags_or(templates.default_flags);
        if custom.compiler.is_empty() {
            custom.interpreter.extend(flags);
        } else {
            custom.compiler.extend(flags);
            custom.compiler.extend(strings(templates.build_arguments));
        }
        custom.interpreter.extend(strings(templates.run_arguments));
        custom
    }
}

/// Splits at spaces outside quotes. The path of a file stays whole, backslashes and all.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    let is_path = Path::new(line).is_absolute() && Path::new(line).is_file();
    if is_path { Some(vec![line.to_owned()]) } else { crate::text::shell::split(line) }
}

/// The folders that `-I` and `-isystem` name by a relative path or with `~`, as seen from `base`. A
/// compiler runs in the source's folder, and no shell expands its arguments, so it would miss them.
pub fn folders_in_flags(flags: &[String], base: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (at, flag) in flags.iter().enumerate() {
        let folder = match flag.strip_prefix("-I").or(flag.strip_prefix("-isystem")) {
            Some("") => flags.get(at + 1).map(String::as_str),
            joined => joined,
        };
        if let Some(folder) = folder.map(Path::new).filter(|folder| folder.is_relative()) {
            folders.push(resolve_path(folder, base));
        }
    }
    folders.retain(|folder| folder.is_dir());
    folders
}

/// The absolute path that a setting means. It may start with `~`, and is otherwise relative to `base`.
pub fn resolve_path(path: &Path, base: &Path) -> PathBuf {
    let joined = match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(path),
    };
    std::path::absolute(&joined).unwrap_or(joined)
}

pub fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
