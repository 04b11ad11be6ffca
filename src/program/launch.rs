//! The command line and environment that start a program or a compiler.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;
use std::process::Command;

use super::bytes::MIB;
use super::run::Limits;

/// `{memory}` is never less than this, as Java refuses to start with a tiny heap.
const MIN_MEMORY_ARGUMENT_MIB: u64 = 8;

/// Like a `Command`, but it can be cloned, and the limits are filled in later.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub executable: PathBuf,
    /// `{memory}` in an argument stands for the memory limit in MiB.
    pub args: Vec<OsString>,
    pub env: Vec<(&'static str, OsString)>,
    /// Bytes that the process may use beyond the memory limit. This is for a virtual machine that
    /// holds its heap to the limit itself.
    pub extra_memory: u64,
    /// Whether it is a compiler that may not understand other letters in its arguments.
    pub needs_ascii_paths: bool,
}

impl Launch {
    pub fn new(executable: impl Into<PathBuf>) -> Launch {
        Launch { executable: executable.into(), ..Launch::default() }
    }

    pub fn arg(mut self, arg: impl Into<OsString>) -> Launch {
        self.args.push(arg.into());
        self
    }

    pub fn args<T: Into<OsString>>(mut self, args: impl IntoIterator<Item = T>) -> Launch {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Launch {
        self.env.push((name, value.into()));
        self
    }

    pub fn command(&self, limits: Limits) -> Command {
        let mut command = Command::new(&self.executable);
        let mebibytes = (limits.memory / MIB).max(MIN_MEMORY_ARGUMENT_MIB).to_string();
        for arg in &self.args {
            match arg.to_str() {
                Some(text) => command.arg(text.replace("{memory}", &mebibytes)),
                None => command.arg(arg),
            };
        }
        command.envs(self.env.iter().cloned());
        command
    }
}

/// Shows the command as a line for a POSIX shell, for the log.
impl fmt::Display for Launch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in &self.env {
            write!(formatter, "{name}={} ", shell_word(value))?;
        }
        formatter.write_str(&shell_word(self.executable.as_os_str()))?;
        for arg in &self.args {
            write!(formatter, " {}", shell_word(arg))?;
        }
        Ok(())
    }
}

fn shell_word(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let is_plain = |letter: char| letter.is_alphanumeric() || "+,-./:=_".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logged_command_can_be_pasted_into_a_shell() {
        let args = ["-std=gnu++20", "a b.c", "", "it's", "$HOME"];
        let line = Launch::new("/bin/cc").args(args).env("TMPDIR", "/my tmp").to_string();
        assert_eq!(line, r"TMPDIR='/my tmp' /bin/cc -std=gnu++20 'a b.c' '' 'it'\''s' '$HOME'");
    }
}
