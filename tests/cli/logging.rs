//! What `DUIPAI_LOG` shows of building and running programs.

use crate::sandbox::{Ran, Sandbox};

/// Tests `solution` against `ok.c`, with a build cache that starts empty in each sandbox.
fn run_with_log(sandbox: &Sandbox, setting: &str, solution: &str) -> Ran {
    sandbox.sh(&format!(
        "DUIPAI_LOG={setting} DUIPAI_CACHE=cache duipai run sum.spec -s {solution} -r ok.c \
         --seed 1 --cases 50 --size tiny --json"
    ))
}

#[track_caller]
fn assert_line_with(ran: &Ran, parts: &[&str]) {
    let has_all = |line: &str| parts.iter().all(|part| line.contains(part));
    assert!(ran.stderr.lines().any(has_all), "no line with {parts:?} in\n{}", ran.stderr);
}

#[test]
fn the_log_shows_compiler_commands_and_then_cache_hits() {
    let sandbox = Sandbox::sum();
    sandbox.program("mine.c", "");
    let first = run_with_log(&sandbox, "debug", "mine.c").exits(0);
    assert_line_with(&first, &["cache miss for object"]);
    assert_line_with(&first, &["running in", "-DONLINE_JUDGE -O2 -std=gnu17", "-c mine.c"]);
    // The log keeps to stderr.
    assert_eq!(first.json()["status"], "passed");

    let second = run_with_log(&sandbox, "debug", "mine.c").exits(0);
    assert_line_with(&second, &["cache hit for object"]);
    assert_line_with(&second, &["cache hit for link"]);
    assert!(!second.stderr.contains("cache miss"), "{}", second.stderr);
    assert!(!second.stderr.contains("-c mine.c"), "{}", second.stderr);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_log_shows_each_programs_executor() {
    let sandbox = Sandbox::sum();
    sandbox.write("sum.py", "input()\nprint(sum(map(int, input().split())))\n");
    let ran = run_with_log(&sandbox, "debug", "sum.py").exits(0);
    assert_line_with(&ran, &["sum.py: chose the snapshot executor, the fastest for it"]);
    assert_line_with(&ran, &["starting a snapshot server", "sum.py"]);

    sandbox.write("sum.py", "import resource\ninput()\nprint(sum(map(int, input().split())))\n");
    let ran = run_with_log(&sandbox, "debug", "sum.py --executor snapshot").exits(0);
    assert_line_with(&ran, &["sum.py: chose the snapshot executor, as asked"]);
    assert_line_with(&ran, &["sum.py: stepped down from snapshot to fork", "cannot undo"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_log_gives_the_reason_for_a_step_down_that_has_no_note() {
    let sandbox = Sandbox::sum();
    sandbox.program("pid.c", "getpid();");
    let ran = run_with_log(&sandbox, "debug", "pid.c").exits(0);
    assert_line_with(&ran, &["pid.c: chose the snapshot executor"]);
    assert_line_with(&ran, &["declined a case at system call number 39"]);
    assert_line_with(&ran, &["pid.c: stepped down from snapshot to fork", "cannot undo"]);
    assert!(!ran.stdout.contains("snapshot cannot undo"), "{}", ran.stdout);
}

#[test]
fn a_servers_reason_for_quitting_reaches_the_log_and_the_user() {
    let sandbox = Sandbox::sum();
    let failing_fork = "#include <errno.h>\nint fork(void) { errno = ENOMEM; return -1; }\n";
    sandbox.write("no_fork.c", crate::sandbox::sum_with("") + failing_fork);
    let reason = "its server failed (cannot fork: Cannot allocate memory";
    let ran = run_with_log(&sandbox, "debug", "no_fork.c --executor fork").exits(0).prints(reason);
    assert_line_with(&ran, &["no_fork.c: stepped down from fork to fresh", reason]);
}

#[test]
fn the_log_is_off_unless_asked_for_and_can_be_narrowed() {
    let sandbox = Sandbox::sum();
    sandbox.program("mine.c", ";");
    assert_eq!(run_with_log(&sandbox, "", "mine.c").exits(0).stderr, "");

    let ran = run_with_log(&sandbox, "duipai::program::build=debug", "mine.c").exits(0);
    assert_line_with(&ran, &["cache hit"]);
    assert!(!ran.stderr.contains("executor"), "{}", ran.stderr);

    run_with_log(&sandbox, "duipai=loud", "mine.c").exits(0).complains("DUIPAI_LOG is ignored");
}
