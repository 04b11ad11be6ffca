//! The executors against each other, and against the right answers.

use super::*;
use crate::program::audit::SearchRun;

/// Runs a summing program on each executor. It must stay on any that is no faster than `best`.
fn check_sums(path: &Path, best: Executor) {
    // Large cases stand before small ones, so that anything left over shows.
    let cases = [300, 1, 5, 300, 2, 2, 0, 40, 3, 1].map(case);
    let requests: Vec<_> = cases.iter().map(|(input, _)| stdin(input)).collect();
    for executor in TIERS {
        let program = build(path, ProgramRole::Solution, Some(executor));
        let context = format!("{} on {executor}", path.display());
        let count = if executor == Executor::Fresh { 4 } else { requests.len() };
        let runs = run_batch(&program, &requests[..count], Limits::default());
        assert_eq!(runs.len(), count, "{context}: {:?}", runs.last());
        for (run, (_, sum)) in runs.iter().zip(&cases) {
            assert_eq!((&run.ending, &text(&run.stdout)), (&Ending::Exited(0), sum), "{context}");
            assert!(run.search_build_run.is_none(), "{context}");
        }
        assert_eq!(program.executor(), executor.max(best), "{context}: {:?}", program.notes());
        assert_eq!(program.notes().len(), usize::from(executor < best), "{context}");
        if program.executor() == Executor::Snapshot {
            // The first case may be how the name of the input file is learned.
            assert!(program.completed_snapshots() >= count as u64 - 1, "{context}");
        }
    }
}

fn check_folder(name: &str, best: Executor, at_least: usize) {
    let paths: Vec<_> =
        fs::read_dir(fixture(name)).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= at_least);
    in_parallel(&paths, |path| {
        let is_java = path.extension().is_some_and(|found| found == "java");
        check_sums(path, if is_java { Executor::Jvm } else { best.max(BEST) });
    });
}

#[test]
fn ordinary_programs_are_right_on_every_executor() {
    check_folder("ordinary", Executor::Snapshot, 25);
}

#[test]
fn no_state_leaks_between_cases() {
    check_folder("leaky", Executor::Snapshot, 10);
}

#[test]
fn what_a_snapshot_cannot_undo_runs_on_the_fork_server() {
    check_folder("beyond_snapshot", Executor::Fork, 5);
}

#[test]
fn misbehaving_programs_end_alike_on_every_executor() {
    let roomy = Limits { memory: 32 * MIB, output: MIB, ..Limits::default() };
    let brief = Limits { time: Duration::from_millis(BRIEF_MILLISECONDS), ..roomy };
    let expectations = [
        ("exit_code.c", roomy, Ending::Exited(3)),
        ("null_pointer.c", roomy, signalled("SIGSEGV")),
        ("freed_vector.cpp", roomy, signalled("SIGSEGV")),
        ("past_heap.c", roomy, signalled("SIGSEGV")),
        ("constant.c", roomy, signalled("SIGSEGV")),
        #[cfg(target_arch = "x86_64")]
        ("division.c", roomy, signalled("SIGFPE")),
        ("assertion.c", roomy, signalled("SIGABRT")),
        ("uncaught.cpp", roomy, signalled("SIGABRT")),
        ("spin.c", brief, Ending::TimeLimit),
        ("sleep.c", brief, Ending::TimeLimit),
        ("slow.c", brief, Ending::TimeLimit),
        ("stderr_flood.c", brief, Ending::TimeLimit),
        ("flood.c", roomy, Ending::OutputLimit),
        ("file_flood.c", roomy, Ending::OutputLimit),
        ("long_answer.c", roomy, Ending::OutputLimit),
        ("hog.c", roomy, Ending::MemoryLimit),
        ("endless_recursion.c", roomy, Ending::MemoryLimit),
        ("big_globals.c", roomy, Ending::MemoryLimit),
        ("refused.cpp", roomy, Ending::MemoryLimit),
        ("panics.rs", roomy, Ending::Exited(101)),
        ("raises.py", Limits::default(), Ending::Exited(1)),
        ("spin.py", time_limit(2 * BRIEF_MILLISECONDS), Ending::TimeLimit),
        ("flood.py", Limits { output: MIB, ..Limits::default() }, Ending::OutputLimit),
    ];
    in_parallel(&expectations, |(name, limits, ending)| {
        for executor in TIERS {
            check_misbehaviour(name, executor, *limits, ending);
        }
    });
}

fn check_misbehaviour(name: &str, executor: Executor, limits: Limits, ending: &Ending) {
    let program = build(&fixture("misbehaving").join(name), ProgramRole::Solution, Some(executor));
    let context = format!("{name} on {executor}");
    let first_executor = program.executor();
    let (input, sum) = case(3);
    // The trigger comes after the runs that are always audited.
    let requests = [&input, &input, &input, &input, TRIGGER, &input].map(stdin);
    let runs = run_batch(&program, &requests, limits);
    let expected_runs = if ending.is_limit() { 5 } else { 6 };
    assert_eq!(runs.len(), expected_runs, "{context}: {:?}", runs.last());
    assert_eq!(runs[4].ending, *ending, "{context}");
    assert!(runs[4].stderr.len() <= Run::STDERR_BYTES, "{context}");
    let after = run_batch(&program, &requests[..1], limits);
    assert_eq!(text(&after[0].stdout), sum, "{context}");
    assert_eq!(program.executor(), first_executor, "{context}: {:?}", program.notes());
}

#[test]
fn generators_get_their_arguments_on_every_executor() {
    let long = "x".repeat(20_000);
    let lists = [&["1"][..], &["a b", "题"], &["2"], &[], &["", "-n"], &[&long], &["3", "4"]];
    let lists = lists.map(|list| list.iter().map(|arg| arg.to_string()).collect::<Vec<_>>());
    let requests = lists.each_ref().map(|args| Request { args, ..Request::default() });
    for name in ["c", "rs", "py"] {
        for executor in TIERS {
            let program = build(
                &fixture(&format!("special/arguments.{name}")),
                ProgramRole::Tool,
                Some(executor),
            );
            let runs = run_batch(&program, &requests, Limits::default());
            assert_eq!(runs.len(), lists.len(), "{name} on {executor}");
            for (run, args) in runs.iter().zip(&lists) {
                let expected: String = args.iter().map(|arg| format!("[{arg}]")).collect();
                assert_eq!((&run.ending, text(&run.stdout)), (&Ending::Exited(0), expected));
            }
            assert_eq!(program.executor(), executor.max(BEST), "{name}: {:?}", program.notes());
        }
    }
}

#[test]
fn tools_get_their_files_on_every_executor() {
    let args = ["answer".to_owned(), "feedback/".to_owned()];
    let answers = ["1", "2", "1", "3", "4", "1"];
    let files = answers.map(|answer| [("answer", answer.as_bytes()), ("feedback/", b"")]);
    let collect = &["feedback/judgemessage.txt"];
    let requests =
        files.each_ref().map(|files| Request { stdin: b"1", args: &args, files, collect });
    for executor in TIERS {
        let program = build(&fixture("special/validator.c"), ProgramRole::Tool, Some(executor));
        let runs = run_batch(&program, &requests, Limits::default());
        assert_eq!(runs.len(), answers.len(), "{executor}");
        for (run, answer) in runs.iter().zip(answers) {
            let expected = match answer {
                "1" => (Ending::Exited(42), String::new()),
                _ => (Ending::Exited(43), format!("expected {answer}")),
            };
            assert_eq!((run.ending.clone(), text(&run.collected[0])), expected, "{executor}");
        }
        assert_eq!(program.executor(), executor.max(BEST));
        assert_eq!(
            program.completed_snapshots(),
            if program.executor() == Executor::Snapshot { 6 } else { 0 }
        );
    }
}

#[test]
fn a_batch_may_mix_sizes_and_stop_early() {
    let program = solution("ordinary/stdio.c");
    let counts = (0..1000).map(|index| match index {
        500 => 1_500_000,
        _ if index % 100 == 7 => 200_000,
        _ => index % 50,
    });
    let cases: Vec<_> = counts.map(case).collect();
    let requests: Vec<_> = cases.iter().map(|(input, _)| stdin(input)).collect();
    let mut delivered = 0;
    let mut stop_at_10 = |_: &Run| {
        delivered += 1;
        if delivered == 10 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    runner::run_batch(&program, &requests[20..], Limits::default(), &mut stop_at_10).unwrap();
    assert_eq!(delivered, 10);
    let sums = run_batch(&program, &requests, Limits::default()).into_iter().map(|run| run.stdout);
    assert!(sums.eq(cases.iter().map(|(_, sum)| sum.as_bytes())));
    assert_eq!((program.executor(), program.notes()), (BEST, vec![]));
}

#[test]
fn pypy_has_servers_too() {
    let options = BuildOptions { pypy: true, ..BuildOptions::default() };
    let folder = tempfile::tempdir().unwrap();
    // The loop is long enough to be compiled.
    let source = "import sys\nsys.runs = getattr(sys, 'runs', 0) + 1\n\
                  print(sys.implementation.name, sys.runs, sum(i for i in range(int(input()))))";
    let path = write(folder.path(), "a.py", source);
    let program = toolchain("", options).build(&path, ProgramRole::Reference).unwrap();
    let runs =
        run_batch(&program, &["1", "2", "3", "5000", "5000", "5"].map(stdin), Limits::default());
    assert_eq!(outputs(&runs[4..]), ["pypy 1 12497500\n", "pypy 1 10\n"]);
    assert_eq!(program.executor(), BEST);
}

#[test]
fn python_starts_and_ends_on_a_server_as_in_a_fresh_process() {
    let folder = tempfile::tempdir().unwrap();
    let unclosed = "out = open(1, 'w')\ndef main():\n    print(input(), file=out)\nmain()\n";
    for (name, source) in [
        ("collected.py", unclosed.to_owned()),
        ("uncollected.py", format!("import gc\ngc.disable()\n{unclosed}")),
        ("submodule.py", "import collections\nprint(hasattr(collections, 'abc'))".to_owned()),
    ] {
        let program = build(&write(folder.path(), name, source), ProgramRole::Tool, None);
        let fresh = run_plain(&program, "7\n", Limits::default());
        for executor in [BEST, Executor::Fork] {
            let served = &run_unaudited(&program, executor, &[stdin("7\n")])[0];
            assert_eq!(text(&served.stdout), text(&fresh.stdout), "{name} on {executor}");
        }
    }
}

#[test]
fn each_case_has_random_numbers_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let in_c = |seed: &str| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main() {{ struct timespec now; long seed = {seed}; \
             getchar(); printf(\"%ld\", seed); }}"
        )
    };
    let sources = [
        ("clock.c", in_c("(clock_gettime(CLOCK_REALTIME, &now), now.tv_nsec)")),
        #[cfg(target_arch = "x86_64")]
        ("cycles.c", in_c("__builtin_ia32_rdtsc()")),
        ("standard.py", "import random\nprint(random.random())".to_owned()),
        ("arrays.py", "import numpy as np\nprint(np.random.rand())".to_owned()),
    ];
    for (name, source) in sources {
        let program = build(&write(folder.path(), name, source), ProgramRole::Tool, None);
        for executor in [BEST, Executor::Fork] {
            let mut printed = outputs(&run_unaudited(&program, executor, &[stdin("1"); 4]));
            printed.dedup();
            assert_eq!(printed.len(), 4, "{name} on {executor}");
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn what_a_program_does_before_it_reads_is_done_once_and_still_counts_towards_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#include <stdio.h>\nint main() { volatile long n = 0; while (n < 30000000) n++; \
                  putchar(getchar()); }";
    let program = build(&write(folder.path(), "a.c", source), ProgramRole::Reference, None);
    let mut runner = FlavorRunner::new(&program, program.plan(), Limits::default());
    assert_eq!(runner.run_first(BEST, &[stdin("7")]).unwrap(), BEST);
    let served = &runner.latest;
    assert!(served.run.stdout == b"7" && served.skipped.cpu > Duration::from_millis(3));

    let is_near = |time| {
        let limits = Limits { time, ..Limits::default() };
        let request = &stdin("7");
        SearchRun { program: &program, flavor: Flavor::Plain, executor: BEST, request, limits }
            .is_near_limit(served)
    };
    assert!(is_near(served.skipped.cpu) && !is_near(Duration::from_secs(60)));
}
