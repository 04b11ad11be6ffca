//! A user's folder, and the binary run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// A seeded campaign that is over in a moment.
pub const QUICK: &str = "--seed 1 --cases 300 --size tiny,small";

/// Where the user's own settings are, in a sandbox.
pub const USER_SETTINGS: &str = ".config/duipai.toml";

/// Whether the binary under test is for Windows. Under Wine, these tests themselves are not.
pub fn is_windows() -> bool {
    cfg!(windows) || std::env::var_os("DUIPAI_TEST_IS_WINDOWS").is_some()
}

/// Windows prints a backslash in a path, where the tests expect a slash.
pub fn with_slashes(printed: String) -> String {
    if !is_windows() {
        return printed;
    }
    let backslash = if printed.starts_with('{') { r"\\" } else { r"\" };
    printed.replace(backslash, "/")
}

/// A C program for `sum.spec`, with `fault` run between reading the input and printing `sum`.
pub fn sum_with(fault: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int n, a[1000];
int main(void) {{
  long long sum = 0;
  if (scanf("%d", &n) != 1) return 9;
  for (int i = 0; i < n && scanf("%d", &a[i]) == 1; i++) sum += a[i];
  {fault}
  printf("%lld\n", sum);
}}
"#
    )
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `sum.spec`, a right `ok.c`, and `wrong.c`, which fails once a value is 7 or more.
    pub fn sum() -> Self {
        let sandbox = Self::empty();
        sandbox.write("sum.spec", "n: 1..1000\na[n]: -1e9..1e9\n").program("ok.c", "");
        sandbox.program("wrong.c", "for (int i = 0; i < n; i++) sum += a[i] >= 7;");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn program(&self, name: &str, fault: &str) -> &Self {
        self.write(name, sum_with(fault))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The sorted names in a folder; none if it is missing.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn shell(&self, script: &str) -> Command {
        let own = Path::new(env!("CARGO_BIN_EXE_duipai")).parent().unwrap();
        // tests/systems/run names a folder whose `duipai` starts the binary of another system.
        let binaries = std::env::var_os("DUIPAI_TEST_BINARIES").map_or(own.into(), PathBuf::from);
        let path = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([binaries].into_iter().chain(std::env::split_paths(&path)));
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.0.path());
        command.env("PATH", path.unwrap());
        command.env("DUIPAI_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli-cache"));
        command.env("DUIPAI_CONFIG", self.path(USER_SETTINGS));
        command.env_remove("CXXFLAGS").env_remove("CFLAGS");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a script with `duipai` on its path.
    pub fn sh(&self, script: &str) -> Ran {
        self.shell(script).output().unwrap().into()
    }

    pub fn duipai(&self, arguments: &str) -> Ran {
        self.sh(&format!("duipai {arguments}"))
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.shell(&format!("exec duipai {arguments}")).spawn().unwrap()
    }

    pub fn start_with_stdin(&self, script: &str) -> Child {
        self.shell(script).env("TERM", "xterm").stdin(Stdio::piped()).spawn().unwrap()
    }

    /// The JSON report of a command that must exit with `code`.
    #[track_caller]
    pub fn report(&self, arguments: &str, code: i32) -> Value {
        let report = self.duipai(&format!("{arguments} --json")).exits(code).json();
        assert_eq!(report["status"], ["passed", "failed", "error"][code as usize]);
        report
    }

    /// The one finding of a command.
    #[track_caller]
    pub fn finding(&self, arguments: &str) -> Value {
        let report = self.report(arguments, 1);
        assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report:#}");
        report["findings"][0].clone()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| with_slashes(String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, part: &str) -> Self {
        assert!(self.stdout.contains(part), "no {part:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "no {part:?} in\n{}{}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"))
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[track_caller]
pub fn mentions(value: &Value, part: &str) {
    assert!(text(value).contains(part), "no {part:?} in {value}");
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
