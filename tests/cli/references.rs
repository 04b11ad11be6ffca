//! References that are broken, slow or missing, and the ways of comparing answers.

use serde_json::Value;

use crate::sandbox::{QUICK, Sandbox, mentions};

fn coverage(report: &Value) -> Value {
    report["solutions"][0]["coverage"].to_string().into()
}

#[test]
fn a_broken_reference_is_blamed_with_its_input() {
    let sandbox = Sandbox::sum();
    sandbox.program("crash.c", "if (n == 2) abort();").program("broken.c", "undeclared++;");
    let report = sandbox.report(&format!("run sum.spec -s ok.c -r crash.c {QUICK}"), 2);
    mentions(&report["errors"][0]["message"], "the reference crash.c was killed by SIGABRT");
    mentions(&report["errors"][0]["input"], "2\n");
    assert!(report["findings"][0].is_null() && sandbox.list("corpus").is_empty());
    sandbox.duipai("run sum.spec -s ok.c -r broken.c").exits(2).complains("does not compile");
}

#[test]
fn past_a_slow_reference_cases_are_run_but_not_compared() {
    let sandbox = Sandbox::sum();
    sandbox.write("sum.spec", "n: 1..1000\na[n]: 0..9\n");
    sandbox.program("brute.c", "while (n > 500);").program("late.c", "if (n == 1000) abort();");
    let options = "sum.spec -r brute.c --seed 1 --cases 60 --size small,max -j 1 --shrink-time 0s";
    let report = sandbox.report(&format!("run {options} -s ok.c -s late.c"), 1);
    let right = &report["solutions"][0];
    assert!(right["status"] == "passed" && right["compared"].as_u64() < right["cases"].as_u64());
    mentions(&coverage(&report), "the largest has n = 1,000");
    mentions(&coverage(&report), "answers compared up to n = 10;");
    assert_eq!(report["findings"][0]["verdict"], "runtime-error");
}

#[test]
fn a_reference_that_gives_out_on_large_values_still_gets_long_inputs() {
    let sandbox = Sandbox::sum();
    let brute = "input()\na = list(map(int, input().split()))\nprint(sum(a))\n\
        def count(x: int) -> int:\n    return x and count(x - 1) + 1\ncount(max(map(abs, a)))\n";
    sandbox.write("brute.py", brute).program("long.c", "sum += n > 20;");
    let options = "sum.spec -r brute.py --seed 1 --cases 100 --jobs 1 --shrink-time 0s";
    mentions(&coverage(&sandbox.report(&format!("run {options} -s ok.c"), 0)), "values up to");
    assert_eq!(sandbox.finding(&format!("run {options} -s long.c"))["verdict"], "wrong-answer");
}

#[test]
fn a_reference_can_be_kept_from_large_inputs() {
    let sandbox = Sandbox::sum();
    sandbox.program("small.c", "if (n > 500) abort();");
    let command = "run sum.spec -s ok.c -r small.c --seed 1 --cases 100";
    sandbox.duipai(command).exits(2).complains("--compare-up-to");
    sandbox.duipai(&format!("{command} --compare-up-to 500")).exits(0).prints("not compared");
    let nothing = sandbox.duipai(&format!("{command} --compare-up-to 500 --size max"));
    nothing.exits(2).complains("no answer could be judged");
}

#[test]
fn without_a_reference_only_crashes_are_looked_for() {
    let sandbox = Sandbox::sum();
    sandbox.program("crash.c", "if (n == 2) abort();").program("mute.c", "return 0;");
    let blind = sandbox.duipai(&format!("run sum.spec -s wrong.c {QUICK} --json")).exits(0);
    assert_eq!(blind.complains("only crashes and limits").json()["compared"], 0);
    let mute = sandbox.duipai(&format!("run sum.spec -s mute.c -r mute.c {QUICK}"));
    mute.complains("printed nothing on any input");
    assert_eq!(sandbox.finding(&format!("run sum.spec -s crash.c {QUICK}"))["input"], "2\n0 0\n");
}

#[test]
fn each_comparison_option_takes_effect() {
    let sandbox = Sandbox::sum();
    sandbox.write("a.in", "1\n1\n").write("a.ans", "YES 1000.0\n");
    let judgements = [
        ("YES  1000.0", "", 0),
        ("YES  1000.0", "--exact", 1),
        ("yes 1000.0", "", 1),
        ("yes 1000.0", "--ignore-case", 0),
        ("YES 1000.01", "", 1),
        ("YES 1000.01", "--tolerance 1e-4", 0),
        ("YES 1000.01", "--rel-tolerance 1e-4", 0),
        ("YES 1000.01", "--abs-tolerance 1e-4", 1),
        ("YES nan", "--tolerance 1", 1),
    ];
    for (output, option, code) in judgements {
        sandbox.write("output", output);
        sandbox.duipai(&format!("judge sum.spec a.in output {option}")).exits(code);
    }
    sandbox.program("near.c", "printf(\"%lld.001\", sum); return 0;");
    let command = format!("run sum.spec -s near.c -r ok.c {QUICK}");
    sandbox.duipai(&format!("{command} --abs-tolerance 0.01")).exits(0);
    sandbox.duipai(&format!("{command} --abs-tolerance 0.0001")).exits(1);
}

#[test]
fn a_reference_that_all_solutions_contradict_alike_is_doubted() {
    let sandbox = Sandbox::sum();
    sandbox.program("wrong.c", "sum += n == 2;").program("other.c", "sum -= n == 2;");
    sandbox.program("b.c", "/* The second. */").program("c.c", "/* The third. */");
    let warnings = |third: &str| {
        let command = format!("run sum.spec -r wrong.c -s ok.c -s b.c -s {third} {QUICK}");
        sandbox.report(&command, 1)["warnings"].to_string()
    };
    assert!(warnings("c.c").contains("all 3 solutions of sum give the same answer"));
    assert!(!warnings("other.c").contains("the same answer"));
}
