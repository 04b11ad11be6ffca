//! What one run tells its caller.

use super::*;
use crate::program::os::ResourceUsage;
use crate::program::watch::{LimitWatch, StopReason};

#[test]
fn a_mistyped_output_name_is_pointed_out() {
    let runs = run_batch(&solution("special/mistyped.c"), &[stdin("1 1"); 5], Limits::default());
    assert_eq!(runs.len(), 5);
    for run in runs {
        let hint = run.hint.unwrap();
        assert!(run.stdout.is_empty() && hint.contains("\"bal.out\"") && hint.contains("ball.out"));
    }
}

#[test]
fn a_crash_comes_with_the_end_of_stderr() {
    let run = run_plain(&solution("misbehaving/assertion.c"), TRIGGER, Limits::default());
    assert!(text(&run.stderr).contains("sum < 0"));
    let runs =
        run_batch(&solution("misbehaving/raises.py"), &[stdin(TRIGGER); 5], Limits::default());
    assert_eq!(text(&runs[4].stderr), text(&runs[0].stderr));
    assert!(text(&runs[4].stderr).ends_with("ValueError: 13\n"));
}

#[test]
fn the_limit_is_on_cpu_time_and_sleep_is_bounded_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "nap.c", "#include <unistd.h>\nint main() { usleep(800000); }");
    let limits = time_limit(BRIEF_MILLISECONDS);
    let nap = run_plain(&build(&path, ProgramRole::Solution, None), "", limits);
    assert!(nap.ending.is_success() && nap.cpu < limits.time);
    let sleep = run_plain(&solution("misbehaving/sleep.c"), TRIGGER, time_limit(50));
    assert!(sleep.ending == Ending::TimeLimit && sleep.hint.unwrap().contains("sleeping"));
}

#[test]
fn waiting_for_a_processor_is_not_a_stall() {
    let mut starved = LimitWatch::new(time_limit(1));
    let mut asleep = LimitWatch::new(time_limit(1));
    let runnable = ResourceUsage { is_runnable: true, ..ResourceUsage::default() };
    let stop_reason = loop {
        std::thread::sleep(Duration::from_millis(50));
        assert_eq!(starved.check(runnable, 0), None);
        if let Some(reason) = asleep.check(ResourceUsage::default(), 0) {
            break reason;
        }
    };
    assert_eq!(stop_reason, StopReason::Stalled);
}

#[test]
fn odd_paths_gbk_and_ignored_input_just_work() {
    let folder = tempfile::tempdir().unwrap();
    let source =
        b"#include <cstdio>\r\n// \xcc\xe2\r\nint main() { for (int i = 0; i < 25e5; i++) \
                   std::fputs(\"\xcc\xe2\", stdout); }";
    let program =
        build(&write(folder.path(), "a $b/-题 1.cpp", source), ProgramRole::Solution, None);
    let input = "ignored ".repeat(100_000);
    let runs = run_batch(&program, &[stdin(&input); 4], Limits::default());
    assert_eq!(runs.len(), 4);
    for run in runs {
        assert!(run.ending.is_success() && run.stdout == b"\xcc\xe2".repeat(2_500_000));
    }
    assert_eq!(fs::read_dir(folder.path().join("a $b")).unwrap().count(), 1);
}

#[test]
fn files_cannot_be_made_outside_the_working_folder() {
    let request = Request { files: &[("../escaped", b"")], ..Request::default() };
    let program = solution("ordinary/stdio.c");
    let error = run_fresh(&program, Build::Plain, &request, Limits::default()).unwrap_err();
    assert!(error.to_string().contains("outside the working folder"));
}

#[test]
fn named_files_work_in_parallel() {
    let program = solution("ordinary/freopen.c");
    in_parallel(&[1, 2, 3], |&count| {
        let (input, sum) = case(count);
        for _ in 0..10 {
            assert_eq!(text(&run_plain(&program, &input, Limits::default()).stdout), sum);
            let runs = run_batch(&program, &[stdin(&input); 50], Limits::default());
            assert_eq!(outputs(&runs), [sum.as_str(); 50]);
        }
    });
}

#[test]
fn both_ends_of_stderr_are_kept_on_every_executor() {
    // The first three runs are audited, so their results come from a fresh process.
    let counts = [1, 1, 1, 30_000, 0, 3, 500];
    let inputs = counts.map(|count| count.to_string());
    let requests = inputs.each_ref().map(|input| stdin(input));
    for executor in TIERS {
        let program = build(&fixture("special/long_stderr.c"), ProgramRole::Tool, Some(executor));
        let runs = run_batch(&program, &requests, Limits::default());
        assert_eq!(runs.len(), counts.len());
        for (run, count) in runs.iter().zip(counts) {
            let whole: String = (0..count).map(|number| format!("{number:9}\n")).collect();
            assert_eq!(text(&run.stderr_start), whole[..whole.len().min(256)], "{executor}");
            assert_eq!(text(&run.stderr), whole[whole.len().saturating_sub(4096)..], "{executor}");
        }
    }
}

#[test]
fn a_run_tells_its_peak_memory() {
    let limits = Limits { memory: 32 * MIB, ..Limits::default() };
    for executor in [Executor::Fork, Executor::Fresh] {
        let program = build(&fixture("misbehaving/hog.c"), ProgramRole::Tool, Some(executor));
        let run = &run_batch(&program, &[stdin(TRIGGER)], limits)[0];
        assert!(run.memory > limits.memory && run.ran_out_of_memory_or_stack(), "{run:?}");
    }
}

#[test]
fn a_program_is_not_started_if_its_limits_cannot_be_set() {
    if let Some(folder) = rerun_folder() {
        let program = build(Path::new("/bin/true"), ProgramRole::Tool, None);
        let result = run_fresh(&program, Build::Plain, &stdin(""), Limits::default());
        write(&folder, "error", result.err().map(|error| error.to_string()).unwrap_or_default());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("library.so");
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC"]).arg(fixture("special/failing_setrlimit.c"));
    assert!(compile.arg("-o").arg(&library).status().unwrap().success());

    let test = "running::a_program_is_not_started_if_its_limits_cannot_be_set";
    assert!(rerun(test, folder.path()).env("LD_PRELOAD", &library).status().unwrap().success());
    let error = fs::read_to_string(folder.path().join("error")).unwrap();
    let expected = "cannot start /bin/true: its resource limits cannot be set: Operation not";
    assert!(error.starts_with(expected), "{error:?}");
}
