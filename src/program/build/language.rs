//! The built-in languages, and the user's changes and additions to them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::program::error::ProgramError;
use crate::program::os;

/// One `[languages.NAME]` table of `duipai.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct LanguageSettings {
    extensions: Option<Vec<String>>,
    compiler: Option<Words>,
    interpreter: Option<Words>,
    flags: Option<Words>,
    build: Option<Words>,
    run: Option<Words>,
}

/// A command or flags. No shell ever sees them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Words {
    Line(String),
    List(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    /// `compiler` is the whole build command, and `interpreter` the whole run command.
    Custom,
}

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    pub kind: Kind,
    pub extensions: Vec<String>,
    pub compiler: Vec<String>,
    pub interpreter: Vec<String>,
    /// `None` for our defaults.
    pub flags: Option<Vec<String>>,
}

const PLACEHOLDERS: [&str; 4] = ["source", "executable", "folder", "memory"];

impl Language {
    pub fn owns(&self, path: &Path) -> bool {
        let extension = path.extension().and_then(|it| it.to_str());
        self.extensions.iter().any(|ours| Some(ours.as_str()) == extension)
    }

    pub fn flags_or(&self, defaults: &[&str]) -> Vec<String> {
        self.flags.clone().unwrap_or_else(|| strings(defaults))
    }

    fn apply(&mut self, settings: &LanguageSettings) -> Result<(), String> {
        let LanguageSettings { extensions, compiler, interpreter, flags, build, run } = settings;
        if let Some(extensions) = extensions {
            self.extensions =
                extensions.iter().map(|it| it.trim_start_matches('.').into()).collect();
        }
        if self.kind == Kind::Custom || build.is_some() || run.is_some() {
            if compiler.is_some() || interpreter.is_some() || flags.is_some() {
                return Err(
                    "`compiler`, `interpreter` and `flags` adjust c, cpp, rust, python or \
                            java, and do not go with `build` and `run`"
                        .into(),
                );
            }
            return self.define(build.as_ref(), run.as_ref());
        }
        for (key, given, ours) in [
            ("compiler", compiler, &mut self.compiler),
            ("interpreter", interpreter, &mut self.interpreter),
        ] {
            match given {
                Some(_) if ours.is_empty() => return Err(format!("it has no `{key}` to set")),
                Some(words) => *ours = words.command(key)?,
                None => {}
            }
        }
        self.flags = flags.as_ref().map(|words| words.split("flags")).transpose()?;
        Ok(())
    }

    fn define(&mut self, build: Option<&Words>, run: Option<&Words>) -> Result<(), String> {
        if self.extensions.is_empty() {
            return Err("a new language needs `extensions`".into());
        }
        self.kind = Kind::Custom;
        self.compiler = build.map(|words| words.command("build")).transpose()?.unwrap_or_default();
        self.interpreter = match (run, build) {
            (Some(words), _) => words.command("run")?,
            (None, Some(_)) => strings(&["{executable}"]),
            (None, None) => return Err("a new language needs `build`, `run` or both".into()),
        };
        let words = self.compiler.iter().chain(&self.interpreter);
        let braced = words.flat_map(|word| word.split('{').skip(1));
        let mut names = braced.filter_map(|rest| Some(rest.split_once('}')?.0));
        let is_word = |name: &str| !name.is_empty() && name.chars().all(char::is_alphabetic);
        match names.find(|name| is_word(name) && !PLACEHOLDERS.contains(name)) {
            Some(name) => Err(format!(
                "unknown placeholder {{{name}}}; there are {{{}}}",
                PLACEHOLDERS.join("}, {")
            )),
            None => Ok(()),
        }
    }
}

impl Words {
    fn split(&self, key: &str) -> Result<Vec<String>, String> {
        match self {
            Words::List(words) => Ok(words.clone()),
            Words::Line(line) => split(line).ok_or(format!("`{key}` has an unclosed quote")),
        }
    }

    fn command(&self, key: &str) -> Result<Vec<String>, String> {
        Some(self.split(key)?).filter(|it| !it.is_empty()).ok_or(format!("`{key}` is empty"))
    }
}

/// The one table of languages: the built-in ones, with the user's changes and additions.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn new(settings: &BTreeMap<String, LanguageSettings>) -> Result<Languages, ProgramError> {
        let mut languages = built_in();
        for (name, settings) in settings {
            // The user's own come first, so that they may take over an extension.
            let index = languages.iter().position(|it| it.name == *name).unwrap_or_else(|| {
                languages.insert(0, language(name, Kind::Custom, &[], vec![], &[]));
                0
            });
            let invalid = |why| ProgramError::Settings { language: name.clone(), why };
            languages[index].apply(settings).map_err(invalid)?;
        }
        Ok(Languages(languages))
    }

    /// The language of a source file, by its extension: `"c"`, `"cpp"`, `"rust"`, `"python"`,
    /// `"java"` or one of the user's.
    pub fn name_of(&self, path: &Path) -> Option<&str> {
        self.iter().find(|language| language.owns(path)).map(|language| language.name.as_str())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    pub(super) fn use_pypy(&mut self) {
        for python in self.0.iter_mut().filter(|it| it.kind == Kind::Python) {
            if !python.interpreter[0].contains("pypy") {
                python.interpreter = strings(&["pypy3"]);
            }
        }
    }
}

fn built_in() -> Vec<Language> {
    let cpp = compiler("CXX", &["g++", "clang++", "c++"]);
    vec![
        language("cpp", Kind::Cpp, &["cpp", "cc", "cxx", "c++", "C", "CPP"], cpp, &[]),
        language("c", Kind::C, &["c"], compiler("CC", &["gcc", "clang", "cc"]), &[]),
        language("rust", Kind::Rust, &["rs"], strings(&["rustc"]), &[]),
        language("python", Kind::Python, &["py", "py3"], vec![], &[os::PYTHON]),
        language("java", Kind::Java, &["java"], strings(&["javac"]), &["java"]),
    ]
}

fn language(
    name: &str,
    kind: Kind,
    extensions: &[&str],
    compiler: Vec<String>,
    interpreter: &[&str],
) -> Language {
    let (extensions, interpreter) = (strings(extensions), strings(interpreter));
    Language { name: name.to_owned(), kind, extensions, compiler, interpreter, flags: None }
}

/// The command in the environment variable, or else the first that is installed.
fn compiler(variable: &str, usual: &[&str]) -> Vec<String> {
    let chosen = std::env::var(variable).ok().and_then(|line| split(&line));
    chosen.filter(|words| !words.is_empty()).unwrap_or_else(|| {
        strings(&[usual.iter().find(|name| which::which(name).is_ok()).unwrap_or(&usual[0])])
    })
}

/// Splits at spaces outside quotes. The path of a file stays whole, backslashes and all.
fn split(line: &str) -> Option<Vec<String>> {
    let is_path = Path::new(line).is_absolute() && Path::new(line).is_file();
    if is_path { Some(vec![line.to_owned()]) } else { shlex::split(line) }
}

pub fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
