//! One `[languages.NAME]` table of `duipai.toml`, and what it does to a language.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::language::{
    Language, LanguageKind, folders_in_flags, resolve_path, split_words, strings,
};

/// What may stand in braces in the `build` and `run` commands of a user's language.
const PLACEHOLDERS: [&str; 4] = ["source", "executable", "folder", "memory"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct LanguageSettings {
    extensions: Option<Vec<String>>,
    compiler: Option<CommandSetting>,
    interpreter: Option<CommandSetting>,
    flags: Option<CommandSetting>,
    build: Option<CommandSetting>,
    run: Option<CommandSetting>,
    #[serde(default)]
    include: Vec<PathBuf>,
    /// The folders that `-I` in `flags` names, from the file that has them.
    #[serde(skip)]
    included_by_flags: Vec<PathBuf>,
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

impl LanguageSettings {
    /// Makes its paths absolute. `folder` holds the file that it was read from.
    pub fn resolve_paths(&mut self, folder: &Path) {
        for path in &mut self.include {
            *path = resolve_path(path, folder);
        }
        let flags = self.flags.as_ref().and_then(|flags| flags.words("flags").ok());
        self.included_by_flags = folders_in_flags(&flags.unwrap_or_default(), folder);
    }

    /// Without what differs from one machine to the next.
    pub fn without_paths(&self) -> Self {
        Self { include: Vec::new(), included_by_flags: Vec::new(), ..self.clone() }
    }

    /// The folders of its own `include`.
    pub fn include(&self) -> &[PathBuf] {
        &self.include
    }

    /// Whether it gives `key`, which is one of the keys that hold a command or flags.
    pub fn sets(&self, key: &str) -> bool {
        match key {
            "compiler" => self.compiler.is_some(),
            "interpreter" => self.interpreter.is_some(),
            "flags" => self.flags.is_some(),
            "build" => self.build.is_some(),
            "run" => self.run.is_some(),
            _ => false,
        }
    }

    /// Fills its gaps from a file that is `farther` from the problem. Commands of one's own and changes
    /// to the built-in commands do not mix, so the nearer file decides which there are.
    pub fn inherit(&mut self, farther: &Self) {
        let farther = farther.clone();
        self.extensions = self.extensions.take().or(farther.extensions);
        if self.defines_commands() {
            return;
        }
        if !self.adjusts_commands() {
            self.build = farther.build;
            self.run = farther.run;
        }
        self.compiler = self.compiler.take().or(farther.compiler);
        self.interpreter = self.interpreter.take().or(farther.interpreter);
        self.include.extend(farther.include);
        if self.flags.is_none() {
            self.flags = farther.flags;
            self.included_by_flags = farther.included_by_flags;
        }
    }

    fn defines_commands(&self) -> bool {
        self.build.is_some() || self.run.is_some()
    }

    fn adjusts_commands(&self) -> bool {
        let Self { compiler, interpreter, flags, include, .. } = self;
        compiler.is_some() || interpreter.is_some() || flags.is_some() || !include.is_empty()
    }

    pub(super) fn apply_to(&self, language: &mut Language) -> Result<(), String> {
        if let Some(extensions) = &self.extensions {
            language.extensions =
                extensions.iter().map(|given| given.trim_start_matches('.').into()).collect();
        }
        if language.kind == LanguageKind::Custom || self.defines_commands() {
            return self.define(language);
        }
        if let Some(compiler) = &self.compiler {
            replace_command(&mut language.compiler, compiler, "compiler")?;
        }
        if let Some(interpreter) = &self.interpreter {
            replace_command(&mut language.interpreter, interpreter, "interpreter")?;
        }
        if let Some(flags) = &self.flags {
            language.flags = Some(flags.words("flags")?);
        }
        if matches!(language.kind, LanguageKind::C | LanguageKind::Cpp) {
            language.include.splice(..0, [&self.include[..], &self.included_by_flags].concat());
        } else if !self.include.is_empty() {
            return Err("`include` is for c and cpp".into());
        }
        Ok(())
    }

    fn define(&self, language: &mut Language) -> Result<(), String> {
        if self.adjusts_commands() && !self.defines_commands() {
            return Err("no built-in language has that name; `duipai config` lists them".into());
        }
        if self.adjusts_commands() {
            let why = "`compiler`, `interpreter`, `flags` and `include` adjust a built-in \
                       language, and do not go with `build` and `run`";
            return Err(why.into());
        }
        if language.extensions.is_empty() {
            return Err("a new language needs `extensions`".into());
        }
        language.kind = LanguageKind::Custom;
        language.compiler = match &self.build {
            Some(build) => build.non_empty_words("build")?,
            None => Vec::new(),
        };
        language.interpreter = match &self.run {
            Some(run) => run.non_empty_words("run")?,
            None if self.build.is_some() => strings(&["{executable}"]),
            None => return Err("a new language needs `build`, `run` or both".into()),
        };
        let mut words = language.compiler.iter().chain(&language.interpreter);
        words.try_for_each(|word| check_placeholders(word))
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
