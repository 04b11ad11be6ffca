//! The real binary, on small Kattis packages that the tests write.

#![cfg(all(feature = "cli", unix))]

mod claims;
mod reading;
mod scoring;
mod stress;
mod validators;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const LEGACY: &str = "name: Double\n";
const CURRENT: &str = "problem_format_version: 2025-09\nname: Double\n";
const DOUBLE: &str = "read n; echo $((2 * n))";

/// A package, `double`, whose problem is to double a number.
struct Package(TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Package {
    fn new(problem_yaml: &str) -> Self {
        let package = Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        package.file("problem.yaml", problem_yaml).script("submissions/accepted/ok", DOUBLE);
        package.test("sample/1", "1\n", "2\n").test("secret/1", "2\n", "4\n");
        package.test("secret/2", "3\n", "6\n");
        package
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("double").join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Shell scripts need no building, and start quickly.
    fn script(&self, name: &str, body: &str) -> &Self {
        self.file(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// A submission that doubles, except that it does `instead` for each given number.
    fn faulty(&self, name: &str, faults: &[(u32, &str)]) -> &Self {
        let arms: String = faults.iter().map(|(n, instead)| format!("{n}) {instead};; ")).collect();
        let body = format!("read n; case $n in {arms}*) echo $((2 * n));; esac");
        self.script(&format!("submissions/{name}"), &body)
    }

    fn test(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.file(&format!("data/{name}.in"), input).file(&format!("data/{name}.ans"), answer)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duipai"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env("DUIPAI_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("package-cache"));
        command
    }

    fn duipai(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Judges the data, and expects exit code `code`.
    #[track_caller]
    fn check(&self, code: i32) -> Outcome {
        self.duipai("check double --json --time-limit 0.3s").exits(code)
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap();
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(text), "no {text:?} in\n{all}");
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    fn row(&self, name: &str) -> Value {
        let rows = self.json()["package"]["submissions"].take();
        rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
    }

    /// The submissions that are not as they claim.
    fn unmet(&self) -> Vec<String> {
        let rows = self.json()["package"]["submissions"].take();
        let unmet = rows.as_array().unwrap().iter().filter(|row| row["status"] != "passed");
        unmet.map(|row| row["name"].as_str().unwrap().to_owned()).collect()
    }
}
