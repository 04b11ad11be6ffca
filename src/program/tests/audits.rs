//! Stepping down, and the audits that catch an executor or a build giving another result.

use super::*;

#[test]
fn the_first_large_input_is_audited() {
    for executor in [Executor::Snapshot, Executor::Fork] {
        let program = build(
            &fixture("special/wrong_when_served_if_long.c"),
            ProgramRole::Solution,
            Some(executor.max(BEST)),
        );
        let cases = [1, 2, 3, 4, 5, 1000, 1000].map(case);
        let requests = cases.each_ref().map(|(input, _)| stdin(input));
        let runs = run_batch(&program, &requests, Limits::default());
        assert_eq!(outputs(&runs), cases.each_ref().map(|(_, sum)| sum.as_str()));
        assert_eq!(program.executor(), Executor::Fresh);
        assert_noted(&program, "a fresh process gave a different result");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn writes_that_would_take_a_process_long_call_for_an_audit() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); \
                  while (n--) { putchar('.'); fflush(stdout); } }";
    let program = build(&write(folder.path(), "a.c", source), ProgramRole::Solution, None);
    let requests = ["000001", "000001", "000001", "000001", "200000"].map(stdin);
    assert!(run_batch(&program, &requests, time_limit(900))[4].is_as_on_a_judge);
}

#[test]
fn later_runs_are_sampled() {
    let program = solution("special/wrong_when_served_at_13.c");
    run_batch(&program, &[stdin("1\n1\n"); 10], Limits::default());
    assert_eq!(program.executor(), BEST);
    // Only an audited run gives the right sum.
    let has_right_sum = || {
        let runs = run_batch(&program, &[stdin(TRIGGER); 100], Limits::default());
        runs.iter().any(|run| run.stdout == b"13\n")
    };
    assert!((0..5000).any(|_| has_right_sum()));
    assert_noted(&program, "a fresh process gave a different result");
}

#[test]
fn an_executor_that_is_slower_is_left_silently() {
    let program = solution("special/scattered.c");
    let inputs: Vec<_> = (0..100).map(|number| format!("1 {number}")).collect();
    run_batch(
        &program,
        &inputs.iter().map(|input| stdin(input)).collect::<Vec<_>>(),
        Limits::default(),
    );
    assert_ne!(program.executor(), Executor::Snapshot);
    assert_eq!(program.notes(), []);
}

#[test]
fn the_caller_can_step_a_program_down() {
    let program = solution("special/wrong_when_served_at_13.c");
    run_batch(&program, &[stdin("1 1"); 5], Limits::default());
    program.step_down(StepDownReason::VerdictChanged);
    assert_eq!(run_batch(&program, &[stdin(TRIGGER)], Limits::default())[0].stdout, b"13\n");
    assert_noted(&program, "verdict changed");
}

#[test]
fn filling_shows_uninitialised_memory_and_does_not_blame_the_executor() {
    let program = solution("special/uninitialised.c");
    let pattern = format!("{}\n", 0x5a5a_5a5a_5a5a_5a5a_i64);
    let runs = run_batch(&program, &[stdin(""); 4], Limits::default());
    assert_eq!(text(&runs[0].stdout), "0\n");
    assert_eq!(text(&runs[0].search_build_run.as_ref().unwrap().stdout), pattern);
    assert_eq!(text(&runs[3].search_build_run.as_deref().unwrap_or(&runs[3]).stdout), pattern);
    assert_eq!((program.executor(), program.notes()), (BEST, vec![]));
}

#[test]
fn filling_cannot_break_the_memory_limit() {
    let program = solution("special/sparse_heap.c");
    let runs =
        run_batch(&program, &[stdin("1 5"); 6], Limits { memory: 32 * MIB, ..Limits::default() });
    assert!(runs.len() == 6 && runs.iter().all(|run| run.stdout == b"5\n"));
    assert_noted(&program, "not filled");
}

#[test]
fn the_sanitizers_name_the_fault_and_the_line() {
    let program = solution("special/undefined.cpp");
    let diagnoses = ["0", "1", "2", "3", "4", "5"]
        .map(|fault| diagnose(&program, &stdin(fault), Limits::default()));
    let expected = [
        None,
        Some("signed overflow at undefined.cpp:11"),
        Some("index out of bounds at undefined.cpp:12"),
        Some("index out of bounds at undefined.cpp:13"),
        Some("out-of-bounds access on the heap at undefined.cpp:14"),
        None,
    ];
    assert_eq!(diagnoses.each_ref().map(Option::as_deref), expected);
    for name in ["misbehaving/assertion.c", "misbehaving/refused.cpp", "misbehaving/raises.py"] {
        assert_eq!(diagnose(&solution(name), &stdin(TRIGGER), Limits::default()), None);
    }
}

#[test]
fn a_sanitized_search_fails_only_on_diagnostics() {
    let toolchain = toolchain("", BuildOptions { sanitize: true, ..BuildOptions::default() });
    let build = |name| toolchain.build(&fixture(name), ProgramRole::Solution).unwrap();
    let program = build("special/undefined.cpp");
    let runs = run_batch(&program, &["0", "1", "0"].map(stdin), Limits::default());
    assert_eq!(
        runs.iter().map(|run| run.ending.is_success()).collect::<Vec<_>>(),
        [true, false, true]
    );
    assert_eq!(runs[1].hint.as_deref(), Some("signed overflow at undefined.cpp:11"));
    assert_eq!(program.executor(), Executor::Fork);

    // Within the relaxed limit, but not the real one.
    let requests = ["1 1", "1 1", "1 1", "1 1", TRIGGER].map(stdin);
    let runs = run_batch(&build("misbehaving/slow.c"), &requests, time_limit(BRIEF_MILLISECONDS));
    assert_eq!(runs[4].ending, Ending::TimeLimit);
}

#[test]
fn every_case_is_run_with_the_plain_build_too() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int n; scanf(\"%d\", &n); \
                  volatile char *unset = malloc(2000); if (n % 7 == 3) abort(); \
                  printf(\"%d\", n % 5 == 4 && !unset[999] ? -1 : n); }";
    let path = write(folder.path(), "a.c", source);
    let inputs: Vec<_> = (0..40).map(|number| number.to_string()).collect();
    let requests: Vec<_> = inputs.iter().map(|input| stdin(input)).collect();
    for executor in TIERS.map(|executor| executor.max(BEST)) {
        let program = build(&path, ProgramRole::Solution, Some(executor));
        let expected = (0..40).map(|number| match number {
            _ if number % 7 == 3 => String::new(),
            _ if number % 5 == 4 => "-1".to_owned(),
            _ => number.to_string(),
        });
        let runs = run_batch(&program, &requests, Limits::default());
        assert_eq!(outputs(&runs), expected.collect::<Vec<_>>(), "{executor}");
        assert_eq!((program.executor(), program.notes()), (executor, vec![]));
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_plain_server_leaves_zeros_or_large_numbers_by_the_input() {
    let folder = tempfile::tempdir().unwrap();
    // It looks after its first read, and so after the snapshot.
    let source = r#"#include <stdio.h>
        int main() {
            volatile int slots[200];
            int held;
            __asm__ volatile("mov %%r15d, %0" : "=a"(held));
            getchar();
            printf("%x %x", held, slots[100]);
        }"#;
    let program = build(&write(folder.path(), "a.c", source), ProgramRole::Solution, None);
    let inputs: Vec<_> = (0..20).map(|number| format!("1\n{number}\n")).collect();
    let requests: Vec<_> = inputs.iter().map(|input| stdin(input)).collect();
    let [on_snapshot, on_fork] = [BEST, Executor::Fork]
        .map(|executor| outputs(&run_unaudited(&program, executor, &requests)));
    assert_eq!(on_snapshot, on_fork);
    let seen: std::collections::BTreeSet<_> = on_fork.iter().map(String::as_str).collect();
    assert_eq!(seen, ["0 0", "7e7e7e7e 7e7e7e7e"].into());
}
