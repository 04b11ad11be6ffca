//! These tests build and run real programs, most of them from `tests/programs`. They need
//! `cc`, `g++`, `rustc`, `python3` with numpy, `pypy3` and `javac`, and fail if one is missing.

mod audits;
mod building;
mod conversing;
mod executors;
mod jvm;
mod lifetime;
mod real_programs;
mod running;
mod servers;

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::bytes::MIB;
use super::flavor::Flavor;
use super::flavor_runner::FlavorRunner;
use super::plan::RunPlan;
use super::*;

/// The input on which the misbehaving programs misbehave.
const TRIGGER: &str = "1\n13\n";
/// The least time limit for a run that must keep to it. When the host pauses a virtual machine, the
/// pause counts as CPU time of whatever was running. `slow.c` takes a little longer than this.
const BRIEF_MILLISECONDS: u64 = 500;
/// The fastest executor that a C program can have here.
const BEST: Executor = if os::CAN_SNAPSHOT { Executor::Snapshot } else { Executor::Fork };
const TIERS: [Executor; 3] = [Executor::Snapshot, Executor::Fork, Executor::Fresh];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(name)
}

/// Kept beside the test executable, so that a second run is quick.
fn shared_cache() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("program-test-cache")
}

fn toolchain(settings: &str, options: BuildOptions) -> Toolchain {
    let settings: BTreeMap<_, _> = toml::from_str(settings).unwrap();
    Toolchain::with_cache(&settings, options, Some(&shared_cache())).unwrap()
}

fn build(path: &Path, role: ProgramRole, executor: Option<Executor>) -> Arc<Program> {
    let built =
        toolchain("", BuildOptions { executor, ..BuildOptions::default() }).build(path, role);
    built.unwrap_or_else(|error| panic!("{error}"))
}

fn solution(name: &str) -> Arc<Program> {
    build(&fixture(name), ProgramRole::Solution, None)
}

fn write(folder: &Path, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

fn stdin(text: &str) -> Request<'_> {
    Request { stdin: text.as_bytes(), ..Request::default() }
}

/// An input of `count` numbers, and the right output. All are even, so the sum is never 13.
fn case(count: i64) -> (String, String) {
    let numbers = (0..count).map(|index| (index * 37 + count) % 101 * 2 - 90);
    let words: Vec<_> = numbers.clone().map(|number| number.to_string()).collect();
    (format!("{count}\n{}\n", words.join(" ")), format!("{}\n", numbers.sum::<i64>()))
}

fn run_plain(program: &Arc<Program>, input: &str, limits: Limits) -> Run {
    run_fresh(program, Build::Plain, &stdin(input), limits).unwrap()
}

/// The runs that one call of `run_batch` delivers.
fn run_batch(program: &Arc<Program>, requests: &[Request], limits: Limits) -> Vec<Run> {
    let mut runs = Vec::new();
    let result = super::run_batch(program, requests, limits, &mut |run| {
        runs.push(run.clone());
        ControlFlow::Continue(())
    });
    result.unwrap();
    runs
}

/// The runs of the plain build, which must all be on this executor.
fn run_unaudited(program: &Program, executor: Executor, requests: &[Request]) -> Vec<Run> {
    let plan = RunPlan { flavor: Flavor::Plain, ..program.plan() };
    let mut runner = FlavorRunner::new(program, plan, Limits::default());
    let run = |index| {
        assert_eq!(
            runner.run_first(executor, &requests[index..]).unwrap(),
            executor,
            "{program:?}"
        );
        runner.latest.run.clone()
    };
    (0..requests.len()).map(run).collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn outputs(runs: &[Run]) -> Vec<String> {
    runs.iter().map(|run| text(&run.stdout)).collect()
}

fn time_limit(milliseconds: u64) -> Limits {
    Limits { time: Duration::from_millis(milliseconds), ..Limits::default() }
}

fn signalled(name: &str) -> Ending {
    Ending::Signalled(name.to_owned())
}

/// Calls `each` with every item, on up to three threads.
fn in_parallel<T: Sync>(items: &[T], each: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for part in items.chunks(items.len().div_ceil(3)) {
            scope.spawn(|| part.iter().for_each(&each));
        }
    });
}

const RERUN_FOLDER: &str = "DUIPAI_TEST_FOLDER";

/// A command that runs one test again in a process of its own, for a test that affects the whole
/// process. There `rerun_folder` returns `folder`, and temporary files go in `folder/tmp`.
fn rerun(test: &str, folder: &Path) -> Command {
    fs::create_dir(folder.join("tmp")).unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", "ulimit -n 1024 && exec \"$0\" --exact \"$1\" --nocapture"])
        .arg(std::env::current_exe().unwrap())
        .arg(format!("program::tests::{test}"))
        .env(RERUN_FOLDER, folder)
        .env("TMPDIR", folder.join("tmp"))
        .stdout(Stdio::null());
    command
}

/// `None` unless this process was started by `rerun`.
fn rerun_folder() -> Option<PathBuf> {
    std::env::var_os(RERUN_FOLDER).map(PathBuf::from)
}

#[track_caller]
fn assert_noted(program: &Program, words: &str) {
    let notes = program.notes();
    assert!(notes.len() == 1 && notes[0].to_string().contains(words), "{notes:?}");
}
