//! These tests build and run real programs, most of them from `tests/programs`.

mod audits;
mod building;
mod conversing;
mod lifetime;
mod running;
mod tiers;

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::bytes::MIB;
use super::*;

/// The input on which the misbehaving programs misbehave.
const TRIGGER: &str = "1\n13\n";
const BEST: Tier = if cfg!(target_arch = "x86_64") { Tier::Snapshot } else { Tier::Fork };
const TIERS: [Tier; 3] = [Tier::Snapshot, Tier::Fork, Tier::Fresh];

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

fn build(path: &Path, role: ProgramRole, executor: Option<Tier>) -> Arc<Program> {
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

/// `count` numbers, none of whose sums is the trigger, and the right output.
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

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn time_limit(milliseconds: u64) -> Limits {
    Limits { time: Duration::from_millis(milliseconds), ..Limits::default() }
}

fn signalled(name: &str) -> Ending {
    Ending::Signalled(name.to_owned())
}

fn in_parallel<T: Sync>(items: &[T], each: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for part in items.chunks(items.len().div_ceil(3)) {
            scope.spawn(|| part.iter().for_each(&each));
        }
    });
}
