//! Users' generators, validators and checkers.

use crate::sandbox::{QUICK, Sandbox, mentions, text};

/// A generator whose `main` has this body, with `seed` set from its last argument.
fn generator(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{\n\
         int seed = atoi(argv[argc - 1]);\n{body}\n}}\n"
    )
}

/// Up to 30 values below the first argument, or below 100.
const ARRAYS: &str = r#"srand(seed);
int n = rand() % 30 + 1, bound = argc > 2 ? atoi(argv[1]) : 100;
printf("%d\n", n);
while (n--) printf("%d ", rand() % bound);"#;

/// A checker that has read `output` and, if `has_answer`, `answer`.
fn checker(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {{
  long long n, output = 0, answer = 0;
  if (fscanf(fopen(argv[1], "r"), "%lld", &n) != 1) return 3;
  if (fscanf(fopen(argv[2], "r"), "%lld", &output) != 1) return 2;
  int has_answer = fscanf(fopen(argv[3], "r"), "%lld", &answer) == 1;
  {body}
}}"#
    )
}

const BOTH: &str = "-s wrong.c -r ok.c --seed 1 --cases 100";

#[test]
fn a_generator_alone_gives_the_smallest_failure_seen() {
    let sandbox = Sandbox::sum();
    sandbox.write("gen.c", generator(ARRAYS));
    let finding = sandbox.finding(&format!("run --gen gen.c {BOTH}"));
    assert!(text(&finding["input"]).starts_with("1\n"), "{finding:#}");
    assert!(text(&finding["file"]).starts_with("corpus/gen/"));
    sandbox.sh(text(&finding["reproduce"])).exits(1).prints("a spec would shrink it");
    sandbox.duipai("check --gen gen.c -s wrong.c").exits(1);
    sandbox.write("gen.c", generator(&ARRAYS.replace("30", "31")));
    sandbox.sh(text(&finding["reproduce"])).exits(2).complains("the generator (gen.c) has changed");
}

#[test]
fn beside_a_spec_a_generator_is_validated_and_shrunk() {
    let sandbox = Sandbox::sum();
    sandbox.write("gen.c", generator(ARRAYS)).write("bad.py", "print(2)\nprint(1)\n");
    sandbox.duipai(&format!("run sum.spec --gen 'gen.c 7' {BOTH}")).exits(0);
    let illegal = sandbox.duipai(&format!("run sum.spec --gen bad.py {BOTH}"));
    illegal.exits(2).complains("breaks the spec");
    let finding = sandbox.finding(&format!("run sum.spec --gen 'gen.c 50' {BOTH}"));
    assert_eq!(finding["input"], "1\n7\n");
    sandbox.sh(text(&finding["reproduce"])).exits(1).prints("generated input");
}

#[test]
fn a_faulty_generator_is_named() {
    let sandbox = Sandbox::sum();
    let run =
        |body| sandbox.write("gen.c", generator(body)).duipai(&format!("run --gen gen.c {BOTH}"));
    run(r#"puts("1\n5");"#).exits(0).complains("inputs repeat");
    run("abort();").exits(2).complains("the generator, given seed");
    run(r#"fputs("1\n9", fopen("data.in", "w"));"#).exits(2).complains("prints nothing");
}

#[test]
fn a_validator_binds_the_search_and_the_shrinking() {
    let sandbox = Sandbox::sum();
    sandbox.program("even.c", "if (n % 2) return fputs(\"n is odd\\n\", stderr), 3;");
    sandbox.program("never.c", "return fputs(\"always odd\\n\", stderr), 3;");
    let run = |solution, validator| {
        format!("run sum.spec -s {solution} -r ok.c --validator {validator} {QUICK}")
    };
    let report = sandbox.report(&run("ok.c", "even.c"), 0);
    assert!(report["discarded"].as_u64() > Some(50) && report["cases"].as_u64() > Some(50));
    sandbox
        .duipai(&run("ok.c", "never.c"))
        .exits(2)
        .complains("nearly all")
        .complains("always odd");
    assert_eq!(sandbox.finding(&run("wrong.c", "even.c"))["input"], "2\n0 7\n");
    let odd = sandbox.write("odd", "1\n1\n").duipai("validate sum.spec odd --validator even.c");
    odd.exits(1).prints("n is odd");
}

#[test]
fn a_checker_decides_in_place_of_the_comparison() {
    let sandbox = Sandbox::sum();
    let near = r#"if (llabs(output - answer) > 2) return fputs("too far", stderr), 1;"#;
    sandbox.write("check.c", checker(near)).program("near.c", "sum++;");
    let run = |solution| format!("run sum.spec -s {solution} -r ok.c --checker check.c {QUICK}");
    assert_eq!(sandbox.report(&run("near.c"), 0)["compared"], 300);
    let finding = sandbox.finding(&run("wrong.c"));
    assert_eq!((text(&finding["message"]), text(&finding["input"])), ("too far", "3\n7 7 7\n"));
}

#[test]
fn a_checkers_exit_code_says_whose_fault_it_is() {
    let sandbox = Sandbox::sum();
    let as_told = r#"if (output < 0) fputs("partially correct (0)", stderr); else return output;"#;
    sandbox.write("check.c", checker(as_told)).write("input", "1\n1\n");
    sandbox.write("crash.py", "raise ValueError\n");
    let judge = |output: i32, more: &str| {
        sandbox.write("output", output.to_string());
        sandbox.duipai(&format!("judge sum.spec input output -r ok.c --checker {more}"))
    };
    for (output, code) in [(0, 0), (1, 1), (2, 1), (7, 1), (-1, 1), (3, 2), (99, 2)] {
        judge(output, "check.c").exits(code);
    }
    judge(3, "check.c --jury-fault-is-wrong").exits(1);
    judge(0, "crash.py").exits(2).complains("ValueError");
}

#[test]
fn a_checker_needs_a_reference_only_if_it_reads_the_answer() {
    let sandbox = Sandbox::sum();
    sandbox.write("compares.c", checker("return !has_answer || output != answer;"));
    sandbox.write("alone.c", checker("return output > 100;"));
    let run = |checker| format!("run sum.spec -s ok.c --checker {checker} {QUICK}");
    sandbox.duipai(&run("compares.c")).exits(2).complains("name a reference with -r");
    mentions(&sandbox.finding(&run("alone.c"))["actual"], "101");
}

#[test]
fn the_seed_goes_where_its_placeholder_is() {
    let sandbox = Sandbox::sum();
    let seed_first = r#"if (argc != 3 || sscanf(argv[1], "seed=%d", &seed) != 1) return 1;
printf("1\n%d\n", seed % atoi(argv[2]));"#;
    sandbox.write("gen.c", generator(seed_first));
    sandbox.duipai(&format!("run --gen 'gen.c 50' {BOTH}")).exits(2).complains("with {seed}");
    let failed = sandbox.duipai(&format!("run --gen 'gen.c {{seed}}' {BOTH}")).exits(2);
    assert!(!failed.stderr.contains("last argument"), "{failed:?}");
    let finding = sandbox.finding(&format!("run --gen 'gen.c seed={{seed}} 50' {BOTH}"));
    sandbox.sh(text(&finding["reproduce"])).exits(1);
}

#[test]
fn a_validator_takes_arguments_and_its_path_may_hold_spaces() {
    let sandbox = Sandbox::sum();
    let at_least = r#"int n; return scanf("%d", &n) != 1 || n < (argc > 1 ? seed : 2);"#;
    sandbox.write("my problem/at least.c", generator(at_least));
    let input_of = |arguments: &str| {
        let finding = sandbox.finding(&format!("run {arguments} {BOTH}"));
        sandbox.sh(text(&finding["reproduce"])).exits(1);
        sandbox.sh("rm -rf corpus 'my problem/corpus'").exits(0);
        text(&finding["input"]).to_owned()
    };
    assert_eq!(input_of("sum.spec --validator 'my problem/at least.c'"), "2\n0 7\n");
    assert_eq!(input_of(r#"sum.spec --validator "'my problem/at least.c' 3""#), "3\n0 0 7\n");
    for (command, input) in [("at least.c", "2\n0 7\n"), ("'at least.c' 3", "3\n0 0 7\n")] {
        let config = format!("spec = '../sum.spec'\nvalidator = \"{command}\"\n");
        sandbox.write("my problem/duipai.toml", config);
        assert_eq!(input_of("'my problem'"), input);
    }
    let missing = sandbox.duipai(&format!("run sum.spec --validator 'no such.c' {BOTH}"));
    missing.exits(2).complains("no such.c");
}

#[test]
fn a_near_miss_names_the_option_that_accepts_it() {
    let sandbox = Sandbox::sum();
    sandbox.write("input", "1\n1\n").program("answer.c", r#"return puts("YES 0.5\n1 2"), 0;"#);
    let judge = |output: &str, flags: &str| {
        sandbox.write("output", output);
        sandbox.duipai(&format!("judge sum.spec input output -r answer.c {flags}"))
    };
    for (output, flag) in [("yes 0.5 1 2", "--ignore-case"), ("YES .50003 1 2", "--tolerance 1e-4")]
    {
        judge(output, "").exits(1).prints(&format!("{flag} would accept it"));
        judge(output, flag).exits(0);
    }
    judge("YES 0.5 2 1", "").exits(1).prints("--checker");
    judge("YES 0.5 1 2", "--lines").exits(1).prints("--compare tokens would accept it");
    judge("YES 0.5 \n1 2\n\n", "--lines").exits(0);
}
