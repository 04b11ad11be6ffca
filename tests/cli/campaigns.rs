//! Seeds, tokens, threads, shards and Ctrl-C.

use serde_json::Value;

use crate::sandbox::{QUICK, Ran, Sandbox, mentions, text, wait_until};

/// Fails on about one small input in fifty, in ways that shrink to different inputs.
const RARE: &str = "sum += n > 4 && (sum % 41 + 41) % 41 == 17;";

fn identity(finding: &Value) -> [&Value; 4] {
    ["replay", "position", "input", "message"].map(|field| &finding[field])
}

#[test]
fn with_no_arguments_every_built_in_solver_is_tested() {
    let report = Sandbox::empty().report("run --seed 1 --cases 40 --size tiny,small", 0);
    let solutions = report["solutions"].as_array().unwrap();
    for problem in ["2048", "2048-lenient", "sliding", "sliding-grid", "ball"] {
        assert!(solutions.iter().any(|it| it["problem"] == problem && it["compared"] == 40));
    }
}

#[test]
fn a_built_in_problem_judges_a_program_by_itself() {
    let sandbox = Sandbox::empty();
    sandbox.write("lazy.c", "#include <stdio.h>\nint main(void) { puts(\"0\"); }");
    let finding = sandbox.finding(&format!("run ball -s lazy.c {QUICK}"));
    assert_eq!(finding["input"], "2 2\n1 2\n1 2\n");
    sandbox.sh(text(&finding["reproduce"])).exits(1).prints("wrong-answer");
    let token = text(&finding["replay"]);
    sandbox.duipai(&format!("replay {token}")).exits(0).prints("generated input");
    sandbox.duipai(&format!("replay {token} sliding")).exits(2).complains("the token is for ball");
}

#[test]
fn the_reproduce_line_can_be_pasted_into_a_shell() {
    let sandbox = Sandbox::sum();
    sandbox
        .sh(r#"mv wrong.c '题 1.c'; mv ok.c "it's \$(ok).c"; mv sum.spec 'a:b c.spec'"#)
        .exits(0);
    let command = format!(r#"run 'a:b c.spec' -s '题 1.c' -r "it's \$(ok).c" {QUICK}"#);
    for _generated_then_stored in 0..2 {
        let shown = sandbox.duipai(&command).exits(1).stdout;
        let line = shown.lines().find_map(|line| line.strip_prefix("  reproduce ")).unwrap();
        let finding = &sandbox.sh(&format!("{line} --json")).exits(1).json()["findings"][0];
        assert!(finding["solution"] == "题 1.c" && finding["input"] == "1\n7\n", "{finding:#}");
    }
}

#[test]
fn a_token_follows_a_moved_spec_but_not_a_changed_one() {
    let sandbox = Sandbox::sum();
    let finding = sandbox.finding(&format!("run sum.spec -s wrong.c -r ok.c {QUICK}"));
    let replay = format!("replay {} moved.spec -r ok.c", text(&finding["replay"]));
    sandbox.sh("mv sum.spec moved.spec").exits(0);
    assert_eq!(sandbox.finding(&format!("{replay} -s wrong.c"))["input"], finding["input"]);
    assert_eq!(sandbox.report(&format!("{replay} -s ok.c"), 0)["cases"], 1);
    sandbox.write("moved.spec", "n: 1..999\na[n]: -1e9..1e9\n");
    sandbox.duipai(&format!("{replay} -s wrong.c")).exits(2).complains("has changed");
}

#[test]
fn a_users_input_is_shrunk_and_left_as_it_was() {
    let (sandbox, input) = (Sandbox::sum(), "5\r\n-4 1 900 2 33\r\n");
    sandbox.write("mine.in", input).sh("duipai solve sum.spec mine.in -s wrong.c > mine.out");
    let finding = sandbox.finding("shrink sum.spec mine.in -s wrong.c -r ok.c");
    assert_eq!([sandbox.read(text(&finding["file"])), sandbox.read("mine.in")], ["1\n7\n", input]);
    sandbox.duipai("shrink sum.spec - -s ok.c -r ok.c < mine.in").exits(0);
}

#[test]
fn findings_are_the_same_for_any_jobs_and_executor() {
    let sandbox = Sandbox::sum();
    sandbox.program("rare.c", RARE);
    let find = |(number, option)| {
        sandbox.finding(&format!(
            "run sum.spec -s rare.c -r ok.c --seed 5 --cases 5000 --corpus c{number} {option}"
        ))
    };
    let options = ["-j 1", "-j 2", "-j 7", "--executor fork"];
    let findings: Vec<_> = options.into_iter().enumerate().map(find).collect();
    assert!(findings.iter().all(|it| identity(it) == identity(&findings[0])), "{findings:#?}");
}

#[test]
fn shards_add_up_to_the_whole() {
    let sandbox = Sandbox::sum();
    sandbox.program("rare.c", RARE);
    let run = "run sum.spec -s rare.c -s ok.c -r ok.c --seed 5 --cases 900";
    let whole = sandbox.report(run, 1);
    for k in 1..=3 {
        sandbox.duipai(&format!("{run} --shard {k}/3 --corpus c{k} --json > {k}.json"));
    }
    let merged = sandbox.report("merge 3.json 1.json 2.json", 1);
    assert!(merged["cases"] == 900 && whole["cases"] == 900);
    assert_eq!(identity(&merged["findings"][0]), identity(&whole["findings"][0]));
    sandbox.duipai("merge 1.json 3.json").exits(2).complains("shard 2/3 is missing");
    sandbox.duipai("merge 1.json 1.json 2.json 3.json").exits(2).complains("more than once");
    sandbox.duipai("merge ok.c").exits(2).complains("not a duipai report");
    sandbox.write("cut.json", sandbox.read("3.json").replace("pted\": false", "pted\": true"));
    sandbox.duipai("merge 1.json 2.json cut.json").exits(2).complains("3/3 was interrupted");
}

#[test]
fn shards_run_under_gnu_parallel() {
    let sandbox = Sandbox::empty();
    let shard = "duipai run sliding --seed 1 --cases 200 --shard {}/4 --json > {}.json";
    sandbox.sh(&format!("PARALLEL_HOME=. parallel '{shard}' ::: 1 2 3 4")).exits(0);
    assert_eq!(sandbox.report("merge ?.json", 0)["cases"], 200);
}

#[test]
fn ctrl_c_ends_with_a_summary_and_no_process_left() {
    let sandbox = Sandbox::sum();
    let record = format!("FILE *f = fopen({:?}, \"a\");", sandbox.path("pids"));
    let linger = "fork(); fprintf(f, \"%d\\n\", getpid()); fclose(f); pause();";
    sandbox.program("stuck.c", &format!("if (n == 3) {{ {record} {linger} }}"));
    let child = sandbox.start("run sum.spec -s stuck.c -r ok.c --seed 1 -j 1 --time-limit 1h");
    let pids = || std::fs::read_to_string(sandbox.path("pids")).unwrap_or_default();
    wait_until("it hangs", || pids().lines().count() == 2);
    sandbox.sh(&format!("kill -INT {}", child.id())).exits(0);
    let summary = Ran::from(child.wait_with_output().unwrap()).exits(2).stdout;
    assert!(!summary.contains("passed"), "{summary}");
    mentions(&summary.into(), "seed 1, interrupted");
    let is_gone = |pid: &str| {
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"));
        stat.map_or(true, |stat| stat.contains(") Z "))
    };
    wait_until("its processes are gone", || pids().lines().all(is_gone));
}
