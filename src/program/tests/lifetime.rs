//! Processes, descriptors and temporary files: few at a time, and none afterwards.

use std::process::{Child, Command, Stdio};
use std::time::Instant;

use super::*;

const FOLDER: &str = "DUIPAI_TEST_FOLDER";

/// Runs a test again in a process of its own, where `own_folder` is `folder`.
fn rerun(test: &str, folder: &Path) -> Child {
    fs::create_dir(folder.join("tmp")).unwrap();
    Command::new("sh")
        .args(["-c", "ulimit -n 1024 && exec \"$0\" --exact \"$1\" --nocapture"])
        .arg(std::env::current_exe().unwrap())
        .arg(format!("program::tests::lifetime::{test}"))
        .env(FOLDER, folder)
        .env("TMPDIR", folder.join("tmp"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

fn own_folder() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(PathBuf::from)
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "never true: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Runs a program that lists its three processes in `folder`, and then sleeps.
fn run_family(folder: &Path, tier: Tier, limits: Limits) -> Result<(), ProgramError> {
    let list = folder.join("family");
    let program = build(&fixture("special/family.c"), ProgramRole::Solution, Some(tier));
    runner::run_batch(&program, &[stdin(list.to_str().unwrap())], limits, &mut |_| {
        ControlFlow::Continue(())
    })
}

fn family(folder: &Path) -> Vec<String> {
    let list = fs::read_to_string(folder.join("family")).unwrap_or_default();
    list.lines().map(str::to_owned).collect()
}

fn assert_gone(processes: &[String]) {
    let is_gone = |pid| {
        fs::read_to_string(format!("/proc/{pid}/stat")).ok().is_none_or(|it| it.contains(") Z "))
    };
    eventually("the processes are gone", || processes.iter().all(is_gone));
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

#[test]
fn children_are_gone_after_a_limit() {
    in_parallel(&TIERS, |&tier| {
        let folder = tempfile::tempdir().unwrap();
        run_family(folder.path(), tier, time_limit(50)).unwrap();
        assert_eq!(family(folder.path()).len(), 3);
        assert_gone(&family(folder.path()));
    });
}

#[test]
fn an_interrupt_ends_everything() {
    if let Some(folder) = own_folder() {
        return std::thread::scope(|scope| {
            let run = |tier| run_family(&folder, tier, time_limit(60_000));
            let workers = TIERS.map(|tier| scope.spawn(move || run(tier)));
            eventually("all have started", || family(&folder).len() == 9);
            crate::interrupt::request();
            kill_all();
            for worker in workers {
                assert!(matches!(worker.join().unwrap(), Err(ProgramError::Interrupted)));
            }
            let later = toolchain("", BuildOptions::default()).build(&folder, ProgramRole::Tool);
            assert!(matches!(later, Err(ProgramError::Interrupted)));
        });
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(rerun("an_interrupt_ends_everything", folder.path()).wait().unwrap().success());
    assert_eq!(family(folder.path()).len(), 9);
    assert_gone(&family(folder.path()));
    assert!(is_empty(&folder.path().join("tmp")));
}

#[test]
fn a_kill_leaves_nothing_behind() {
    if let Some(folder) = own_folder() {
        return in_parallel(&TIERS, |&tier| drop(run_family(&folder, tier, time_limit(60_000))));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut harness = rerun("a_kill_leaves_nothing_behind", folder.path());
    eventually("all have started", || family(folder.path()).len() == 9);
    harness.kill().unwrap();
    harness.wait().unwrap();
    // A process in a session of its own is out of reach by now.
    let is_leader = |pid: &String| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        stat.split(' ').nth(5) == Some(pid)
    };
    let (escaped, others): (Vec<_>, Vec<_>) =
        family(folder.path()).into_iter().partition(is_leader);
    for pid in escaped {
        Command::new("sh").args(["-c", "kill -9 \"$0\"", &pid]).status().unwrap();
    }
    assert_gone(&others);
    eventually("the temporary folder is gone", || is_empty(&folder.path().join("tmp")));
}

#[test]
fn hundreds_of_programs_and_many_cases_hold_little() {
    let Some(folder) = own_folder() else {
        let folder = tempfile::tempdir().unwrap();
        let mut harness = rerun("hundreds_of_programs_and_many_cases_hold_little", folder.path());
        assert!(harness.wait().unwrap().success());
        return assert!(
            folder.path().join("done").exists() && is_empty(&folder.path().join("tmp"))
        );
    };
    let descriptors = || fs::read_dir("/proc/self/fd").unwrap().count();
    let at_first = descriptors();
    let programs: Vec<_> = (0..200).map(|_| solution("misbehaving/assertion.c")).collect();
    // The crash makes each program need both kinds of server.
    let requests = ["1 1", TRIGGER].map(stdin);
    in_parallel(&programs, |program| {
        assert_eq!(run_batch(program, &requests, Limits::default()).len(), 2)
    });
    assert!(programs.iter().all(|it| it.tier() == BEST) && descriptors() < 600);

    let repeat = || run_batch(&programs[0], &[requests[0]; 1000], Limits::default());
    repeat();
    let before = descriptors();
    (0..if BEST == Tier::Snapshot { 100 } else { 2 }).for_each(|_| drop(repeat()));
    assert_eq!(descriptors(), before);
    drop(programs);
    assert_eq!(descriptors(), at_first);
    write(&folder, "done", "");
}
