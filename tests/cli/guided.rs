//! The guided search finds what the sampler alone does not, and stays reproducible.

use serde_json::Value;

use crate::sandbox::{Sandbox, mentions, text};

/// Small inputs only, and enough of them for the traced builds to be used.
const SMALL: &str = "--seed 1 --cases 12000 --size tiny,small";

/// The finding of a guided `run`, after seeing that the blind one passes.
#[track_caller]
fn found_only_with_guidance(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.report(&format!("run {arguments} --sampler 1"), 0);
    let finding = sandbox.finding(&format!("run {arguments}"));
    assert!(finding["replay"].is_null(), "{finding:#}");
    finding
}

#[test]
fn a_keyword_of_the_source_is_tried_and_the_saved_file_reproduces_it() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("word.spec", "s: string(1..20, \"a-z\")\n")
        .write("ok.py", "print(len(input()))\n");
    sandbox.write("bad.py", "s = input()\nprint(0 if s == 'nothing' else len(s))\n");
    let finding =
        found_only_with_guidance(&sandbox, "word.spec -s bad.py -r ok.py --seed 1 --cases 500");
    assert_eq!(finding["input"], "nothing\n");
    mentions(&finding["reproduce"], text(&finding["file"]));
    sandbox.sh(text(&finding["reproduce"])).exits(1).prints("nothing");
}

#[test]
fn a_sample_is_run_and_then_mutated() {
    let sandbox = Sandbox::sum();
    sandbox
        .write("samples/1.in", "3\n5000003 7000003 9000003\n")
        .write("samples/1.ans", "21000009\n");
    sandbox.program("near.c", "sum += n == 3 && (a[0] ^ 9) % 999983 == 95 && (a[1] ^ 9) % 999983 == 129 && a[2] % 2 == 0;");
    let run = "sum.spec -s near.c -r ok.c --seed 1 --cases 1500 --size tiny,small";
    sandbox.report(&format!("run {run}"), 0);
    found_only_with_guidance(&sandbox, &format!("{run} --tests samples"));
    sandbox.duipai(&format!("run {run} --tests missing")).exits(2).complains("missing");
}

/// The number is in no source, so only a run can show it.
const HIDDEN_SUM: &str = "volatile int k = 7919; sum += n > 1 && sum == k * (k - 13);";

#[test]
fn a_comparison_is_met_whether_the_solution_or_the_reference_makes_it() {
    let sandbox = Sandbox::sum();
    sandbox.program("hidden.c", HIDDEN_SUM);
    for (number, programs) in ["-s hidden.c -r ok.c", "-s ok.c -r hidden.c"].iter().enumerate() {
        found_only_with_guidance(
            &sandbox,
            &format!("sum.spec {programs} {SMALL} --corpus c{number}"),
        );
    }
}

#[test]
fn a_guided_finding_is_the_same_for_any_jobs_and_shards() {
    let sandbox = Sandbox::sum();
    sandbox.program("hidden.c", HIDDEN_SUM);
    let run = format!("run sum.spec -s hidden.c -r ok.c {SMALL} --shrink-time 0s");
    let identity = |finding: Value| (finding["position"].clone(), finding["input"].clone());
    let first = identity(sandbox.finding(&format!("{run} -j 1 --corpus one")));
    assert_eq!(identity(sandbox.finding(&format!("{run} -j 5 --corpus five"))), first);
    sandbox.sh(&format!("for k in 1 2; do duipai {run} --shard $k/2 --json > $k.json; done"));
    assert_eq!(identity(sandbox.finding("merge 1.json 2.json")), first);
}

#[test]
fn a_recipe_finds_a_slow_input_and_is_shown_with_its_growth() {
    let sandbox = Sandbox::empty();
    sandbox.write("sets.spec", "n: 2..1e5, q: 1..1e5\nrepeat q { u: 1..n, v: 1..n }\n");
    let source = "#include <stdio.h>\nint up[100001], n, q, u, v;\n\
        int root(int x) { while (up[x]) x = up[x]; return x; }\n\
        int main(void) {\n  scanf(\"%d %d\", &n, &q);\n\
        while (q-- && scanf(\"%d %d\", &u, &v)) if (u + 1 == v) up[u] = v; else n += root(u) & 1;\n\
        printf(\"%d\\n\", n);\n}\n";
    sandbox.write("chain.c", source);
    let run = "run sets.spec -s chain.c --seed 1 --slowest --cases 6000 --time-limit 0.5s --shrink-time 0s";
    let finding = sandbox.finding(run);
    assert_eq!(finding["verdict"], "time-limit");
    mentions(&finding["recipe"]["lines"][0], "n = ");
    mentions(&finding["recipe"]["growth"], "about ");
}

#[test]
fn the_slowest_input_is_saved_even_within_the_limit() {
    let sandbox = Sandbox::sum();
    let report = sandbox.report("run sum.spec -s ok.c --seed 1 --slowest --cases 60", 0);
    let file = text(&report["solutions"][0]["slowest_file"]);
    sandbox.duipai(&format!("validate sum.spec {file}")).exits(0);
    assert_eq!(report["cases"], 60);
}

#[test]
fn one_solutions_failing_input_is_tried_on_the_others() {
    let sandbox = Sandbox::sum();
    // It fails on exactly the input that `wrong.c` shrinks to, which no early case is.
    sandbox.program("seven.c", "sum += n == 1 && sum * sum * sum == 343;");
    let run = "run sum.spec -r ok.c --seed 1 --cases 11 -s seven.c";
    sandbox.report(run, 0);
    let report = sandbox.report(&format!("{run} -s wrong.c"), 1);
    assert_eq!(report["findings"][0]["solution"], "seven.c");
    assert_eq!(report["findings"][0]["input"], "1\n7\n");
}

#[test]
fn an_input_that_the_validator_rejects_is_mended() {
    let sandbox = Sandbox::sum();
    sandbox.program(
        "odd.c",
        "for (int i = 0; i < n; i++) if (a[i] % 3 != (i + i / 2 + i / 7) % 3) return 1;",
    );
    sandbox.program("long.c", "sum += n > 12;");
    found_only_with_guidance(
        &sandbox,
        "sum.spec -s long.c -r ok.c --validator odd.c --seed 1 --cases 1900",
    );
}

#[test]
fn a_generators_guarantees_are_not_broken_by_mutation() {
    let sandbox = Sandbox::sum();
    sandbox.write(
        "gen.c",
        "#include <stdio.h>\nint main(int c, char **v) { printf(\"1\\n-%.8s\\n\", v[1]); }",
    );
    sandbox.report("run sum.spec --gen gen.c -s wrong.c -r ok.c --seed 1 --cases 600", 0);
}
