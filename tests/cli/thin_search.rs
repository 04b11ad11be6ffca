//! A pass must rest on large and varied cases, and say where it does not.

use serde_json::Value;

use crate::sandbox::{QUICK, Sandbox, mentions, text};

#[track_caller]
fn warns(report: &Value, part: &str) {
    assert!(report["warnings"].to_string().contains(part), "no {part:?} in {report:#}");
    assert!(report["solutions"][0]["coverage"].to_string().contains(part), "{report:#}");
}

#[test]
fn an_overflow_and_a_crash_at_the_largest_size_show_within_ten_cases() {
    let sandbox = Sandbox::sum();
    sandbox.program("narrow.c", "sum = (int)sum;").program("short.c", "if (n == 1000) abort();");
    for solution in ["narrow.c", "short.c"] {
        for budget in ["--cases 10", "--time 0s"] {
            let options = format!("{budget} --shrink-time 0s --corpus '{solution}{budget}'");
            let finding = sandbox.finding(&format!("run sum.spec -s {solution} -r ok.c {options}"));
            assert!(finding["position"].as_u64().unwrap() <= 10, "{finding:#}");
        }
    }
}

#[test]
fn a_size_that_never_ran_is_named() {
    let report = Sandbox::sum().report("run sum.spec -s ok.c --seed 1 --cases 7", 0);
    warns(&report, "no input of size huge or max was run");
}

#[test]
fn comparing_only_trivial_inputs_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.program("ref.c", ";");
    let report =
        sandbox.report(&format!("run sum.spec -s ok.c -r ref.c {QUICK} --compare-up-to 2"), 0);
    warns(&report, "only on trivial inputs");
}

#[test]
fn an_answer_that_is_nearly_always_the_same_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.program("rare.c", "sum = sum == 123456789;").program("never.c", "sum = 0;");
    let report = sandbox.report(&format!("run sum.spec -s never.c -r rare.c {QUICK}"), 0);
    warns(&report, "for 100% of the inputs");
    sandbox.program("ref.c", ";");
    let varied = sandbox.report(&format!("run sum.spec -s ok.c -r ref.c {QUICK}"), 0);
    assert_eq!(varied["warnings"], serde_json::json!([]));
}

#[test]
fn one_answer_is_pointed_out_when_a_file_has_several_tests() {
    let sandbox = Sandbox::sum();
    let repeating = |answer| format!("while (n--) puts({answer}); return 0;");
    sandbox.program("never.c", &repeating(r#""NO""#));
    sandbox.program("ref.c", &repeating(r#"sum > 1e15 ? "YES" : "NO""#));
    let report = sandbox.report(&format!("run sum.spec -s never.c -r ref.c {QUICK}"), 0);
    warns(&report, "once or repeated, for 100% of the inputs");
}

#[test]
fn comparing_only_small_values_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.write("value.spec", "n: 1..1\na[n]: 0..1e9\n");
    sandbox.program("slow.c", "while (*(volatile int *)a > 1000);");
    sandbox.program("narrow.c", "sum = (short)sum;");
    let report = sandbox.report("run value.spec -s narrow.c -r slow.c --seed 1 --cases 11", 0);
    warns(&report, "although they reach 1,000,000,000");
}

#[test]
fn a_small_input_that_hangs_the_reference_is_shown_and_comparing_goes_on() {
    let sandbox = Sandbox::sum();
    sandbox.write("small.spec", "n: 1..40\na[n]: 4..5\n");
    sandbox.program("hangs.c", "while (n == 1 && *(volatile int *)a == 5);");
    sandbox.program("late.c", "sum += n == 3 && a[0] == 5 && a[1] == 4 && a[2] == 5;");
    let report = sandbox.report("run small.spec -s late.c -r hangs.c --seed 1 -j 1 --cases 40", 1);
    assert!(report["warnings"].to_string().contains("hangs.c did not finish on this small input"));
}

#[test]
fn programs_that_never_print_do_not_pass() {
    let sandbox = Sandbox::sum();
    sandbox.program("mute.c", "return 0;").program("dumb.c", "return 0; ;");
    let report = sandbox.report(&format!("run sum.spec -s mute.c -r dumb.c {QUICK}"), 2);
    mentions(&report["errors"][0]["message"], "mute.c printed nothing on any input");
    sandbox.write("test/1.in", "1\n1\n").duipai("check test -s mute.c -r dumb.c").exits(2);
    sandbox.write("test/1.ans", "").duipai("check test -s mute.c -r dumb.c").exits(0);
}

#[test]
fn a_program_that_is_its_own_reference_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.program("copy.c", "");
    for reference in ["./ok.c", "copy.c"] {
        let ran = sandbox.duipai(&format!("run sum.spec -s ok.c -r {reference} {QUICK}"));
        ran.exits(0).complains("ok.c is the same as the reference");
    }
}

#[test]
fn an_empty_config_does_not_stand_for_the_built_in_problems() {
    let sandbox = Sandbox::empty();
    sandbox.write("duipai.toml", "").duipai("run").exits(2).complains("names nothing to test");
}

#[test]
fn a_bound_on_a_total_in_one_branch_does_not_limit_the_other() {
    let sandbox = Sandbox::sum();
    sandbox.write("branch.spec", "n: 3..4\na[n]: 1..1000\nif n == 3 { require sum(a) <= 10 }\n");
    sandbox.program("small.c", "sum += sum > 1000;");
    let run = "branch.spec -s small.c -r ok.c";
    let finding = sandbox.finding(&format!("run {run} --seed 1 --cases 13"));
    mentions(&finding["replay"], "-alternate:");
    let replayed = sandbox.finding(&format!("replay {} {run}", text(&finding["replay"])));
    assert_eq!(replayed["input"], finding["input"]);
}

#[test]
fn comparing_only_a_sample_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.write("one.spec", "n: 1..1\nx: 1000..1e9\n").write("corpus/one/1.in", "1\n123456\n");
    sandbox.write(
        "ref.py",
        "input()\nx = int(input())\nif x != 123456:\n    raise MemoryError\nprint(x)\n",
    );
    let report = sandbox.report("run one.spec -s ok.c -r ref.py --seed 1 --cases 5", 0);
    warns(&report, "only on the stored tests");
}
