//! Processes, descriptors and temporary files: few at a time, and none afterwards.

use std::time::Instant;

use super::*;

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "never true: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Runs a program that lists its three processes in `folder`, and then sleeps.
fn run_family(folder: &Path, executor: Executor, limits: Limits) -> Result<(), ProgramError> {
    let list = folder.join("family");
    let program = build(&fixture("special/family.c"), ProgramRole::Solution, Some(executor));
    runner::run_batch(&program, &[stdin(list.to_str().unwrap())], limits, &mut |_| {
        ControlFlow::Continue(())
    })
}

fn listed_processes(folder: &Path) -> Vec<String> {
    let list = fs::read_to_string(folder.join("family")).unwrap_or_default();
    list.lines().map(str::to_owned).collect()
}

/// A zombie counts as gone, as there may be nobody to reap it in a container.
fn assert_gone(processes: &[String]) {
    let is_gone = |pid| {
        fs::read_to_string(format!("/proc/{pid}/stat"))
            .ok()
            .is_none_or(|stat| stat.contains(") Z "))
    };
    eventually("the processes are gone", || processes.iter().all(is_gone));
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

#[test]
fn children_are_gone_after_a_limit() {
    in_parallel(&TIERS, |&executor| {
        let folder = tempfile::tempdir().unwrap();
        run_family(folder.path(), executor, time_limit(BRIEF_MILLISECONDS)).unwrap();
        // A run that a server has stopped is repeated in a fresh process.
        let runs = if executor == Executor::Fresh { 1 } else { 2 };
        assert_eq!(listed_processes(folder.path()).len(), 3 * runs);
        assert_gone(&listed_processes(folder.path()));
    });
}

#[test]
fn an_interrupt_ends_everything() {
    if let Some(folder) = rerun_folder() {
        return std::thread::scope(|scope| {
            let run = |executor| run_family(&folder, executor, time_limit(60_000));
            let workers = TIERS.map(|executor| scope.spawn(move || run(executor)));
            eventually("all have started", || listed_processes(&folder).len() == 9);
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
    let status = rerun("lifetime::an_interrupt_ends_everything", folder.path()).status().unwrap();
    assert!(status.success());
    assert_eq!(listed_processes(folder.path()).len(), 9);
    assert_gone(&listed_processes(folder.path()));
    assert!(is_empty(&folder.path().join("tmp")));
}

#[test]
fn a_kill_leaves_nothing_behind() {
    if let Some(folder) = rerun_folder() {
        return in_parallel(&TIERS, |&executor| {
            drop(run_family(&folder, executor, time_limit(60_000)))
        });
    }
    let folder = tempfile::tempdir().unwrap();
    let mut duipai =
        rerun("lifetime::a_kill_leaves_nothing_behind", folder.path()).spawn().unwrap();
    eventually("all have started", || listed_processes(folder.path()).len() == 9);
    duipai.kill().unwrap();
    duipai.wait().unwrap();
    // A process in a session of its own is out of reach by now.
    let leads_a_session = |pid: &String| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        let session = stat.split(' ').nth(5);
        session == Some(pid)
    };
    let (escaped, others): (Vec<_>, Vec<_>) =
        listed_processes(folder.path()).into_iter().partition(leads_a_session);
    for pid in escaped {
        Command::new("sh").args(["-c", "kill -9 \"$0\"", &pid]).status().unwrap();
    }
    assert_gone(&others);
    eventually("the temporary folder is gone", || is_empty(&folder.path().join("tmp")));
}

#[test]
fn hundreds_of_programs_and_many_cases_hold_few_descriptors() {
    if let Some(folder) = rerun_folder() {
        return count_descriptors_under_load(&folder);
    }
    let folder = tempfile::tempdir().unwrap();
    let test = "lifetime::hundreds_of_programs_and_many_cases_hold_few_descriptors";
    assert!(rerun(test, folder.path()).status().unwrap().success());
    assert!(folder.path().join("done").exists());
    assert!(is_empty(&folder.path().join("tmp")));
}

fn count_descriptors_under_load(folder: &Path) {
    let descriptors = || fs::read_dir("/proc/self/fd").unwrap().count();
    let at_first = descriptors();
    let programs: Vec<_> = (0..200).map(|_| solution("misbehaving/assertion.c")).collect();
    // The crash makes each program need both kinds of server.
    let requests = ["1 1", TRIGGER].map(stdin);
    in_parallel(&programs, |program| {
        assert_eq!(run_batch(program, &requests, Limits::default()).len(), 2)
    });
    assert!(programs.iter().all(|program| program.executor() == BEST));
    // Idle servers may take half of the 1024 that `rerun` allows.
    assert!(descriptors() < 600);

    let repeat = || run_batch(&programs[0], &[requests[0]; 1000], Limits::default());
    repeat();
    let before = descriptors();
    let rounds = if BEST == Executor::Snapshot { 100 } else { 2 };
    for _ in 0..rounds {
        assert_eq!(repeat().len(), 1000);
    }
    assert_eq!(descriptors(), before);
    drop(programs);
    assert_eq!(descriptors(), at_first);
    write(folder, "done", "");
}
