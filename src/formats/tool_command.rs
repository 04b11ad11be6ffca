//! A program with its arguments, as one option gives them: `--validator "val.cpp --group 1"`.

use std::path::{Path, PathBuf};

use crate::files;
use crate::text::shell;

#[derive(Clone)]
pub(super) struct ToolCommand {
    pub path: PathBuf,
    pub arguments: Vec<String>,
}

impl ToolCommand {
    /// `command` is relative to `folder`. A path with spaces needs no quotes if there are no
    /// arguments. `None` if it is no path and cannot be split into words either.
    pub fn parse(command: &Path, folder: &Path) -> Option<Self> {
        let path = with_executable_ending(files::join(folder, command));
        if path.exists() {
            return Some(Self { path, arguments: Vec::new() });
        }
        let words = shell::split(command.to_str()?)?;
        let (path, arguments) = words.split_first()?;
        Some(Self {
            path: with_executable_ending(files::join(folder, path)),
            arguments: arguments.to_vec(),
        })
    }

    /// The same, but a command that names no file is kept whole, so that the error quotes all of it.
    pub fn parse_or_keep(command: &Path, folder: &Path) -> Self {
        match Self::parse(command, folder) {
            Some(parsed) if parsed.path.exists() => parsed,
            _ => Self { path: files::join(folder, command), arguments: Vec::new() },
        }
    }

    pub fn to_shell(&self) -> String {
        shell::command(&self.path.display().to_string(), &self.arguments)
    }

    /// The value of an option that [`Self::parse`] reads as this command.
    pub fn into_option(self) -> PathBuf {
        if self.arguments.is_empty() { self.path } else { self.to_shell().into() }
    }
}

/// On Windows, `a` means `a.exe` if only that exists.
pub(super) fn with_executable_ending(path: PathBuf) -> PathBuf {
    let executable = path.with_added_extension(std::env::consts::EXE_EXTENSION);
    if !path.exists() && executable.is_file() { executable } else { path }
}
