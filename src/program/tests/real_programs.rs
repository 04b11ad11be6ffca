//! The fast executors against fresh processes, on the submissions of Kattis packages.

use std::sync::Mutex;

use super::*;
use crate::program::audit::agree;
use crate::sync::{lock, parallel_map};

/// Names a folder that has packages in it, at any depth.
const PACKAGES_VARIABLE: &str = "DUIPAI_PACKAGES";
const MAX_INPUTS: usize = 25;
const MAX_INPUT_BYTES: u64 = 64 << 10;
/// How often a fresh process is run again to see whether it disagrees with itself.
const RERUNS: usize = 5;

#[test]
#[ignore = "needs contest packages; `make test-agreement` runs it"]
fn real_submissions_end_alike_on_servers_and_in_fresh_processes() {
    let root = std::env::var_os(PACKAGES_VARIABLE).expect("DUIPAI_PACKAGES must name a folder");
    let submissions = submissions_with_inputs(Path::new(&root));
    assert!(!submissions.is_empty());
    let counts = Mutex::new(BTreeMap::<String, usize>::new());
    let count = |what: String| *lock(&counts).entry(what).or_default() += 1;
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    let differing = parallel_map(jobs, &submissions, |(path, inputs)| {
        let toolchain = toolchain("", BuildOptions::default());
        let Ok(program) = toolchain.build(path, ProgramRole::Reference) else {
            count("files that do not build".to_owned());
            return None;
        };
        let language = path.extension().unwrap_or_default().to_string_lossy();
        count(format!("programs in .{language}"));
        first_difference(&program, inputs, count).map(|input| (path.clone(), input.clone()))
    });
    println!("{:#?}", lock(&counts));
    let differing: Vec<_> = differing.into_iter().flatten().collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

/// No audit is made, since that would hide a difference.
fn first_difference<'a>(
    program: &Program,
    inputs: &'a [PathBuf],
    count: impl Fn(String),
) -> Option<&'a PathBuf> {
    let limits = time_limit(1000);
    let mut runner = FlavorRunner::new(program, program.plan(), limits);
    for input in inputs {
        let request = Request { stdin: &fs::read(input).unwrap(), ..Request::default() };
        let run_fresh = || run_fresh(program, Build::Plain, &request, limits).unwrap();
        let fresh = run_fresh();
        if fresh.ending.is_limit() || fresh.cpu > limits.time / 2 {
            count("programs stopped at a slow input".to_owned());
            return None;
        }
        let executor = runner.run_first(program.executor(), &[request]).unwrap();
        if agree(&runner.latest.run, &fresh) {
            count(format!("runs that agree on {executor}"));
        } else if (0..RERUNS).any(|_| !agree(&run_fresh(), &fresh)) {
            count("runs that vary in fresh processes too".to_owned());
        } else {
            return Some(input);
        }
    }
    None
}

fn submissions_with_inputs(root: &Path) -> Vec<(PathBuf, Vec<PathBuf>)> {
    let mut submissions = Vec::new();
    for config in files_in(root).iter().filter(|path| path.ends_with("problem.yaml")) {
        if is_interactive(&text(&fs::read(config).unwrap())) {
            continue;
        }
        // The other folders hold illegal inputs, on which a program may read what was never set.
        let folders = ["data/sample", "data/secret"].map(|name| config.with_file_name(name));
        let mut inputs: Vec<_> = folders.iter().flat_map(|folder| files_in(folder)).collect();
        inputs.retain(|path| path.extension().is_some_and(|it| it == "in"));
        inputs.retain(|path| path.metadata().unwrap().len() <= MAX_INPUT_BYTES);
        inputs.truncate(MAX_INPUTS);
        for path in files_in(&config.with_file_name("submissions")) {
            if path.extension().is_some() {
                submissions.push((path, inputs.clone()));
            }
        }
    }
    submissions
}

/// Many a `problem.yaml` has the word in a comment.
fn is_interactive(config: &str) -> bool {
    config.lines().filter_map(|line| line.split('#').next()).any(|it| it.contains("interactive"))
}

/// Those at any depth, sorted.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_file() {
            files.push(path);
        } else {
            files.extend(files_in(&path));
        }
    }
    files.sort();
    files
}
