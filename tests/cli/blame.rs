//! A failure must be put on the program that is at fault.

use crate::sandbox::{QUICK, Sandbox, mentions, text};

/// Right for up to 12 values. With more, it writes past an array, and so changes its sum.
const SMALL_ARRAY: &str = "static struct { int seen[12]; int extra[1000]; } s;
    for (int i = 0; i < n; i++) s.seen[i] = 1; sum += *(volatile int *)s.extra;";

#[test]
fn a_reference_with_undefined_behaviour_is_blamed_and_no_answer_is_saved() {
    let sandbox = Sandbox::sum();
    sandbox.program("small.c", &SMALL_ARRAY.replace("s.seen[i]", "s.seen[*(volatile int *)&i]"));
    let report = sandbox.report("run sum.spec -s ok.c -r small.c --seed 1 --cases 20", 2);
    mentions(&report["errors"][0]["message"], "the reference small.c has a bug");
    assert!(report["findings"][0].is_null() && sandbox.list("corpus/sum").is_empty());
}

#[test]
fn shrinking_does_not_move_a_references_bug_to_where_the_sanitizers_miss_it() {
    let sandbox = Sandbox::sum();
    sandbox.write("long.spec", "n: 1..60\na[n]: 1..9\n");
    // From 32 values on it is wrong, but only from 33 on is its behaviour undefined.
    sandbox.program("shifts.c", "if ((int)(1u << (n - 1)) < 0 || n > 32) sum = 0;");
    sandbox.write("data/1.in", format!("60\n{}\n", ["1"; 60].join(" ")));
    let report = sandbox.report("shrink long.spec data/1.in -s ok.c -r shifts.c", 2);
    mentions(&report["errors"][0]["message"], "the reference shifts.c has a bug");
    assert!(report["findings"][0].is_null() && sandbox.list("corpus/long").is_empty());

    sandbox.program("off.c", "sum++;");
    let finding = sandbox.finding("shrink long.spec data/1.in -s off.c -r shifts.c");
    assert_eq!(finding["input"], "1\n1\n");
}

#[test]
fn a_reference_that_is_silent_above_some_size_is_blamed() {
    let sandbox = Sandbox::sum();
    sandbox.program("guard.c", "if (n > 12) return 0;");
    let ran = sandbox.duipai("run sum.spec -s ok.c -r guard.c --seed 1 --cases 20");
    ran.exits(2).complains("pass --compare-up-to 12");
}

#[test]
fn trouble_on_a_large_input_does_not_hide_a_failure_on_a_small_one() {
    let sandbox = Sandbox::sum();
    sandbox.program("pair.c", "sum += n == 2 && a[0] == 1 && a[1] == 1;");
    sandbox.program("crashes.c", "if (n > 500) abort();");
    let report = sandbox.report("run sum.spec -s pair.c -r crashes.c --seed 1 --cases 100", 1);
    assert_eq!(report["findings"][0]["input"], "2\n1 1\n");
    assert!(report["warnings"].to_string().contains("on a larger input, the reference crashes.c"));
}

#[test]
fn an_input_saved_from_another_generator_says_so() {
    let sandbox = Sandbox::sum();
    let run = "run --gen gen.py -s wrong.c -r ok.c --cases 3 --shrink-time 0s";
    let first = sandbox.write("gen.py", "print('1 8')").finding(run);
    assert!(!text(&sandbox.finding(run)["message"]).contains("generator"));
    sandbox.write("gen.py", "print('1 1')");
    let again = sandbox.finding(run);
    assert_eq!(again["file"], first["file"]);
    mentions(&again["message"], "saved from another generator");

    std::fs::remove_dir_all(sandbox.path("corpus/.origins")).unwrap();
    mentions(&sandbox.finding(run)["message"], "perhaps from another generator");
}

#[test]
fn an_input_saved_for_another_spec_says_so() {
    let sandbox = Sandbox::sum();
    sandbox.finding(&format!("run sum.spec -s wrong.c -r ok.c {QUICK}"));
    sandbox.write("sum.spec", "n: 1..5\na[n]: 0..9\n");
    mentions(&sandbox.finding("check sum.spec -s wrong.c")["message"], "saved for another spec");
}

#[test]
fn a_generators_own_input_is_kept_beside_the_shrunk_one() {
    let sandbox = Sandbox::sum();
    sandbox.write("gen.py", "print('2\\n100 400')");
    let run = "run sum.spec --gen gen.py -s wrong.c -r ok.c --cases 1";
    sandbox.duipai(&format!("{run} --corpus other")).exits(1).prints("100 400");
    let finding = sandbox.finding(run);
    assert_eq!(finding["input"], "1\n7\n");
    assert_eq!(finding["generated_input"], "2\n100 400\n");
    assert_eq!(sandbox.read(text(&finding["generated_file"])), "2\n100 400\n");
    mentions(&sandbox.finding("check sum.spec -s wrong.c")["message"], "may break a guarantee");
}

#[test]
fn shards_of_different_campaigns_are_not_merged() {
    let sandbox = Sandbox::sum();
    sandbox.write("other/sum.spec", "n: 1..9\na[n]: 0..9\n").program("other/ok.c", ";");
    let shard = |arguments: &str, number: u32| {
        let run = format!("run {arguments} --seed 1 --shard {number}/2 --json > {number}.json");
        sandbox.duipai(&run).exits(0);
    };
    shard("sum.spec -s ok.c --cases 20", 1);
    for (arguments, difference) in [
        ("other/sum.spec -s ok.c --cases 20", "spec, generator or tests"),
        ("sum.spec -s other/ok.c --cases 20", "programs"),
        ("sum.spec -s ok.c --cases 4", "options"),
        ("sum.spec -s ok.c --cases 20 --pypy", "options"),
    ] {
        shard(arguments, 2);
        sandbox.duipai("merge 1.json 2.json").exits(2).complains(difference);
    }
    shard("sum.spec -s ok.c --cases 20 -j 1", 2);
    sandbox.duipai("merge 1.json 2.json").exits(0);
}

#[test]
fn shards_that_share_a_folder_add_up() {
    let sandbox = Sandbox::sum();
    let run = format!("run sum.spec -s wrong.c -r ok.c {QUICK}");
    let whole = sandbox.finding(&format!("{run} --corpus apart"));
    for order in ["1 2 3", "3 2 1"] {
        let shard = format!("duipai {run} --shard $k/3 --json > $k.json");
        sandbox.sh(&format!("rm -rf corpus; for k in {order}; do {shard}; done"));
        let merged = sandbox.finding("merge 1.json 2.json 3.json");
        for field in ["position", "replay", "input"] {
            assert_eq!(merged[field], whole[field], "{field}");
        }
    }
}

#[test]
fn a_checker_that_rejects_the_expected_answer_itself_is_pointed_at() {
    let sandbox = Sandbox::sum();
    sandbox.program("ref.c", ";").write("no.c", "int main(void) { return 1; }");
    let finding = sandbox.finding(&format!("run sum.spec -s ok.c -r ref.c --checker no.c {QUICK}"));
    mentions(&finding["message"], "either it is wrong too, or the checker is");
}

#[test]
fn a_shard_that_is_run_again_tries_what_it_saved() {
    let sandbox = Sandbox::sum();
    let run = format!("run sum.spec -s wrong.c -r ok.c {QUICK} --shard 1/2");
    assert!(sandbox.finding(&run)["replay"].is_string());
    assert!(sandbox.finding(&run)["replay"].is_null());
}

#[test]
fn an_interpreter_behind_a_wrapper_with_arguments_is_started_through_it() {
    let sandbox = Sandbox::sum();
    sandbox.write("wrapper", "#!/bin/sh\nshift\nexec \"$@\"\n").sh("chmod +x wrapper").exits(0);
    let interpreter = format!("[{:?}, \"run\", \"python3\"]", sandbox.path("wrapper"));
    sandbox.write("duipai.toml", format!("[languages.python]\ninterpreter = {interpreter}\n"));
    sandbox.write("ok.py", "input()\nprint(sum(map(int, input().split())))\n");
    sandbox.duipai("run sum.spec -s ok.py -r ok.c --seed 1 --cases 5").exits(0);
}
