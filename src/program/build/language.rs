//! The table of languages: the built-in ones, and the user's changes and additions.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::program::error::ProgramError;
use crate::program::os;

/// What may stand in braces in the `build` and `run` commands of a user's language.
const PLACEHOLDERS: [&str; 4] = ["source", "executable", "folder", "memory"];

/// One `[languages.NAME]` table of `duipai.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct LanguageSettings {
    extensions: Option<Vec<String>>,
    compiler: Option<CommandSetting>,
    interpreter: Option<CommandSetting>,
    flags: Option<CommandSetting>,
    build: Option<CommandSetting>,
    run: Option<CommandSetting>,
}

/// A command or flags, as the user wrote them. No shell ever sees them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum CommandSetting {
    Line(String),
    List(Vec<String>),
}

impl CommandSetting {
    /// `key` names the setting in errors.
    fn words(&self, key: &str) -> Result<Vec<String>, String> {
        match self {
            Self::List(words) => Ok(words.clone()),
            Self::Line(line) => split_words(line).ok_or(format!("`{key}` has an unclosed quote")),
        }
    }

    fn non_empty_words(&self, key: &str) -> Result<Vec<String>, String> {
        let words = self.words(key)?;
        if words.is_empty() {
            return Err(format!("`{key}` is empty"));
        }
        Ok(words)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageKind {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Kotlin,
    /// The user's own. `compiler` is the whole build command, and `interpreter` the run command.
    Custom,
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
}

impl Language {
    fn new(name: &str, kind: LanguageKind, extensions: &[&str]) -> Language {
        Language {
            name: name.to_owned(),
            kind,
            extensions: strings(extensions),
            compiler: Vec::new(),
            interpreter: Vec::new(),
            flags: None,
        }
    }

    /// Whether the file has one of this language's extensions.
    pub fn matches(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| self.extensions.iter().any(|ours| found == &**ours))
    }

    pub fn flags_or(&self, defaults: &[&str]) -> Vec<String> {
        self.flags.clone().unwrap_or_else(|| strings(defaults))
    }

    fn apply(&mut self, settings: &LanguageSettings) -> Result<(), String> {
        if let Some(extensions) = &settings.extensions {
            self.extensions =
                extensions.iter().map(|given| given.trim_start_matches('.').into()).collect();
        }
        if self.kind == LanguageKind::Custom || settings.build.is_some() || settings.run.is_some() {
            return self.define_custom(settings);
        }
        if let Some(compiler) = &settings.compiler {
            replace_command(&mut self.compiler, compiler, "compiler")?;
        }
        if let Some(interpreter) = &settings.interpreter {
            replace_command(&mut self.interpreter, interpreter, "interpreter")?;
        }
        if let Some(flags) = &settings.flags {
            self.flags = Some(flags.words("flags")?);
        }
        Ok(())
    }

    fn define_custom(&mut self, settings: &LanguageSettings) -> Result<(), String> {
        let LanguageSettings { compiler, interpreter, flags, build, run, .. } = settings;
        if compiler.is_some() || interpreter.is_some() || flags.is_some() {
            let why = "`compiler`, `interpreter` and `flags` adjust a built-in language, \
                       and do not go with `build` and `run`";
            return Err(why.into());
        }
        if self.extensions.is_empty() {
            return Err("a new language needs `extensions`".into());
        }
        self.kind = LanguageKind::Custom;
        self.compiler = match build {
            Some(build) => build.non_empty_words("build")?,
            None => Vec::new(),
        };
        self.interpreter = match run {
            Some(run) => run.non_empty_words("run")?,
            None if build.is_some() => strings(&["{executable}"]),
            None => return Err("a new language needs `build`, `run` or both".into()),
        };
        self.compiler.iter().chain(&self.interpreter).try_for_each(|word| check_placeholders(word))
    }
}

fn replace_command(
    command: &mut Vec<String>,
    setting: &CommandSetting,
    key: &str,
) -> Result<(), String> {
    if command.is_empty() {
        return Err(format!("it has no `{key}` to set"));
    }
    *command = setting.non_empty_words(key)?;
    Ok(())
}

/// Refuses a misspelled placeholder. Braces around anything but letters are left to the command.
fn check_placeholders(word: &str) -> Result<(), String> {
    for after_brace in word.split('{').skip(1) {
        let Some((name, _)) = after_brace.split_once('}') else { continue };
        let is_name = !name.is_empty() && name.chars().all(char::is_alphabetic);
        if is_name && !PLACEHOLDERS.contains(&name) {
            let known = PLACEHOLDERS.map(|known| format!("{{{known}}}")).join(", ");
            return Err(format!("unknown placeholder {{{name}}}; there are {known}"));
        }
    }
    Ok(())
}

/// The one table of languages: the built-in ones, with the user's changes and additions.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn new(settings: &BTreeMap<String, LanguageSettings>) -> Result<Languages, ProgramError> {
        let mut languages = built_in_languages(settings);
        for (name, settings) in settings {
            let index = match languages.iter().position(|known| known.name == *name) {
                Some(index) => index,
                None => {
                    // The user's own come first, so that they may take over an extension.
                    languages.insert(0, Language::new(name, LanguageKind::Custom, &[]));
                    0
                }
            };
            let invalid = |why| ProgramError::Settings { language: name.clone(), why };
            languages[index].apply(settings).map_err(invalid)?;
        }
        Ok(Languages(languages))
    }

    /// The language of a source file, by its extension: `"c"`, `"cpp"`, `"rust"`, `"python"`,
    /// `"java"`, `"kotlin"` or one of the user's.
    pub fn name_of(&self, path: &Path) -> Option<&str> {
        self.of_file(path).map(|language| language.name.as_str())
    }

    pub(super) fn of_file(&self, path: &Path) -> Option<&Language> {
        self.iter().find(|language| language.matches(path))
    }

    pub(super) fn of_kind(&self, kind: LanguageKind) -> Option<&Language> {
        self.iter().find(|language| language.kind == kind)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    /// Has Python run with `pypy3`, unless the user has already named some PyPy.
    pub(in crate::program) fn use_pypy(&mut self) {
        for language in &mut self.0 {
            if language.kind == LanguageKind::Python && !language.interpreter[0].contains("pypy") {
                language.interpreter = strings(&["pypy3"]);
            }
        }
    }
}

fn built_in_languages(settings: &BTreeMap<String, LanguageSettings>) -> Vec<Language> {
    let mut languages = vec![
        Language {
            compiler: find_compiler("CXX", &["g++", "clang++", "c++"]),
            ..Language::new("cpp", LanguageKind::Cpp, &["cpp", "cc", "cxx", "c++", "C", "CPP"])
        },
        Language {
            compiler: find_compiler("CC", &["gcc", "clang", "cc"]),
            ..Language::new("c", LanguageKind::C, &["c"])
        },
        Language {
            compiler: strings(&["rustc"]),
            ..Language::new("rust", LanguageKind::Rust, &["rs"])
        },
        Language {
            interpreter: strings(&[os::PYTHON]),
            ..Language::new("python", LanguageKind::Python, &["py", "py3"])
        },
        Language {
            compiler: strings(&["javac"]),
            interpreter: strings(&["java"]),
            ..Language::new("java", LanguageKind::Java, &["java"])
        },
    ];
    // Few have it, and without it a package's Kotlin submissions are skipped and are no error.
    if settings.contains_key("kotlin") || which::which("kotlinc").is_ok() {
        languages.push(Language {
            compiler: strings(&["kotlinc"]),
            interpreter: strings(&["java"]),
            ..Language::new("kotlin", LanguageKind::Kotlin, &["kt"])
        });
    }
    languages
}

/// The command in the environment variable, or else the first candidate that is installed. If none
/// is, it is the first candidate, which the error will then name.
fn find_compiler(variable: &str, candidates: &[&str]) -> Vec<String> {
    if let Ok(line) = std::env::var(variable)
        && let Some(words) = split_words(&line)
        && !words.is_empty()
    {
        return words;
    }
    let installed = candidates.iter().find(|name| which::which(name).is_ok());
    strings(&[installed.unwrap_or(&candidates[0])])
}

/// Splits at spaces outside quotes. The path of a file stays whole, backslashes and all.
fn split_words(line: &str) -> Option<Vec<String>> {
    let is_path = Path::new(line).is_absolute() && Path::new(line).is_file();
    if is_path { Some(vec![line.to_owned()]) } else { shlex::split(line) }
}

pub fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
