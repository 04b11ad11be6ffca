//! Checkers of other judges, checkers that do not work, and checkers that give points.

use crate::sandbox::{Ran, Sandbox, mentions, text};

const RUN: &str = "run sum.spec --seed 1 --cases 40 --size tiny,small --jobs 1";

/// A C checker. `number(path)` is the first number in a file, or -99 if there is none.
fn checker(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
long long first(FILE *file) {{ long long x = -99; return fscanf(file, "%lld", &x) == 1 ? x : -99; }}
long long number(const char *path) {{ return first(fopen(path, "r")); }}
long long sum_of(FILE *input) {{
  long long sum = 0;
  for (long long n = first(input); n > 0; n--) sum += first(input);
  return sum;
}}
int main(int argc, char **argv) {{
  {body}
}}"#
    )
}

const TESTLIB: &str = "return number(argv[2]) != number(argv[3]);";
const KATTIS: &str = "return first(stdin) == number(argv[2]) ? 42 : 43;";
const LEMON: &str = r#"if (argc < 7) abort();
  int is_right = number(argv[2]) == number(argv[3]);
  fprintf(fopen(argv[5], "w"), "%d\n", is_right ? atoi(argv[4]) : 0);
  fputs(is_right ? "" : "another sum", fopen(argv[6], "w"));"#;
const SYZOJ: &str = r#"if (!fopen("input", "r") || !fopen("code", "r")) return 0;
  printf("%d", number("user_out") == number("answer") ? 100 : 0);"#;
const HUSTOJ: &str = r#"return 9 * (number(argv[3]) != sum_of(fopen(argv[1], "r")));"#;
const QDUOJ: &str = "return argc != 3 ? 255 : number(argv[2]) != sum_of(stdin);";

/// The sum problem, where `off.c` is wrong on every input.
fn with_checker(body: &str) -> Sandbox {
    let sandbox = Sandbox::sum();
    sandbox.write("check.c", checker(body)).program("off.c", "sum++;").program("same.c", ";");
    sandbox
}

fn run(sandbox: &Sandbox, solution: &str, flags: &str) -> Ran {
    sandbox.duipai(&format!("{RUN} -s {solution} --checker check.c {flags}"))
}

#[test]
fn each_style_accepts_a_right_program_and_catches_a_wrong_one() {
    for (style, body) in [
        ("testlib", TESTLIB),
        ("kattis", KATTIS),
        ("lemon", LEMON),
        ("syzoj", SYZOJ),
        ("hustoj", HUSTOJ),
        ("qduoj", QDUOJ),
    ] {
        let sandbox = with_checker(body);
        sandbox.program("legal.c", "");
        let flags =
            format!("-r ok.c --validator legal.c --checker check.c --checker-style {style}");
        let report = sandbox.report(&format!("{RUN} -s same.c {flags}"), 0);
        assert_eq!(report["compared"], 40, "{style}");
        let finding = sandbox.finding(&format!("{RUN} -s off.c {flags}"));
        let message = if style == "lemon" { "another sum" } else { "the checker rejects it" };
        assert_eq!(finding["message"], message, "{style}");
        sandbox.sh(text(&finding["reproduce"])).exits(1);
    }
}

#[test]
fn a_checker_that_is_run_in_the_wrong_style_is_told_which_fits() {
    let gives_up = r#"if (!fopen("user_out", "r")) return 1;"#;
    for (style, body) in [
        ("kattis", KATTIS),
        ("lemon", LEMON),
        ("syzoj", SYZOJ),
        ("syzoj", &format!("{gives_up} {SYZOJ}")),
        ("hustoj", HUSTOJ),
        ("qduoj", QDUOJ),
    ] {
        let refused = run(&with_checker(body), "same.c", "-r ok.c").exits(2);
        refused.complains(&format!("--checker-style {style}"));
    }
    let refused = run(&with_checker(TESTLIB), "same.c", "-r ok.c --checker-style lemon");
    refused.exits(2).complains("--checker-style testlib");
}

#[test]
fn a_style_that_would_have_no_effect_is_refused() {
    let sandbox = with_checker(KATTIS);
    let alone = sandbox.duipai(&format!("{RUN} -s same.c -r ok.c --checker-style lemon"));
    alone.exits(2).complains("no --checker");
    let both = run(&sandbox, "same.c", "--interactor check.c --checker-style kattis");
    both.exits(2).complains("would never be run");
}

#[test]
fn a_checker_that_accepts_everything_stops_any_job_unless_it_is_trusted() {
    let sandbox = with_checker("");
    sandbox.write("tests/1.in", "1\n5\n").write("tests/1.ans", "5\n").write("output", "6\n");
    let long_run = sandbox.duipai("run sum.spec -s off.c -r ok.c --checker check.c --time 1h");
    long_run.exits(2).complains("accepts wrong output").complains("--trust-checker");
    for job in ["check tests -s off.c", "judge sum.spec tests/1.in output -r ok.c"] {
        sandbox.duipai(&format!("{job} --checker check.c")).exits(2).complains("rejected none");
        sandbox.duipai(&format!("{job} --checker check.c --trust-checker")).exits(0);
    }
}

#[test]
fn a_checker_that_only_prints_its_verdict_is_found_out() {
    let prints = |words| format!("puts(number(argv[2]) == number(argv[3]) ? {words});");
    let on_junk = |action| format!("if (number(argv[2]) == -99) {action};");
    for body in [
        prints(r#""AC" : "WA""#),
        on_junk("abort()") + &prints(r#""yes" : "no""#),
        on_junk("return 1") + &prints(r#""Correct" : "Wrong!""#),
    ] {
        run(&with_checker(&body), "off.c", "-r ok.c").exits(2).complains("only prints its verdict");
    }
}

#[test]
fn a_checker_that_compares_as_far_as_both_files_go() {
    let sandbox = with_checker(
        "long long x = number(argv[2]), y = number(argv[3]); return x != -99 && y != -99 && x != y;",
    );
    run(&sandbox, "off.c", "").exits(2).complains("name a reference with -r");
    run(&sandbox, "same.c", "-r ok.c").exits(0).complains("accepts an empty output");
}

#[test]
fn a_checker_may_accept_anything_on_the_tiniest_inputs() {
    let sandbox = with_checker(&format!("if (number(argv[1]) == 1) return 0; {TESTLIB}"));
    let report = sandbox.report(&format!("{RUN} -s same.c -r ok.c --checker check.c"), 0);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 0, "{report:#}");
}

#[test]
fn a_checker_that_throws_is_shown_the_output_and_how_to_reject() {
    let sandbox = with_checker("");
    let asserts = "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()\n";
    sandbox.write("check.py", asserts).program("odd.c", "sum = 31337;");
    let run = |name| sandbox.duipai(&format!("{RUN} -s {name} -r ok.c --checker check.py"));
    run("same.c").exits(0);
    run("odd.c").exits(2).complains("AssertionError").complains("31337").complains("call sys.exit");
}

/// The answer gets 0.8 points, and each unit above or below it is worth 0.4.
const POINTS: &str = r#"double points = 0.8 + 0.4 * (number(argv[2]) - number(argv[3]));
  fprintf(stderr, "points %.1f done\n", points > 0 ? points : 0);
  return atoi(argv[4]);"#;

#[test]
fn points_are_full_if_the_reference_gets_no_more() {
    let sandbox = with_checker(POINTS);
    sandbox.program("less.c", "sum -= n > 1;").program("zero.c", "sum -= 5;");
    for exit_code in [0, 7] {
        let job = |name| format!("{RUN} -s {name} -r ok.c --checker 'check.c {exit_code}'");
        for right in ["same.c", "off.c"] {
            // Leaving the fast executors would give a warning.
            let report = sandbox.report(&job(right), 0);
            assert_eq!(report["warnings"].as_array().unwrap().len(), 0, "{report:#}");
        }
        let partial = sandbox.finding(&job("less.c"));
        mentions(&partial["message"], "it scores 0.4, but the jury's answer scores 0.8");
        mentions(&sandbox.finding(&job("zero.c"))["message"], "points 0.0");
    }
}

#[test]
fn points_with_no_answer_to_score_are_no_verdict() {
    let sandbox = with_checker(r#"fputs("partially correct (100)", stderr); return 100;"#);
    run(&sandbox, "same.c", "").exits(2).complains("a score of 100").complains("-r");
    let sandbox = with_checker(r#"fputs("points 0", stderr);"#);
    run(&sandbox, "same.c", "-r ok.c").exits(1);
}

/// Sends the input, and has read the reply when `verdict` runs.
fn interactor(verdict: &str) -> String {
    checker(&format!(
        r#"FILE *input = fopen(argv[1], "r");
  for (int c; (c = fgetc(input)) != EOF;) putchar(c);
  fflush(stdout);
  int is_right = first(stdin) == sum_of(fopen(argv[1], "r"));
  {verdict}"#
    ))
}

#[test]
fn an_interactor_may_follow_kattis_or_give_points() {
    let sandbox = with_checker("");
    sandbox.write("kattis.c", interactor("return is_right ? 42 : 43;"));
    let points = r#"fputs(is_right ? "points 1" : "points 0.5", stderr); return 7;"#;
    sandbox.write("points.c", interactor(points));
    let run = |flags: &str| {
        sandbox.duipai(&format!("{} {flags}", RUN.replace("--cases 40", "--cases 5")))
    };
    run("-s same.c --interactor kattis.c").exits(2).complains("--checker-style kattis");
    run("-s same.c --interactor points.c").exits(2).complains("name a reference with -r");
    for flags in ["kattis.c --checker-style kattis", "points.c -r ok.c"] {
        run(&format!("-s same.c --interactor {flags}")).exits(0);
        run(&format!("-s off.c --interactor {flags}")).exits(1);
    }
}

#[test]
fn a_problem_folder_names_its_checkers_style() {
    let sandbox = with_checker(LEMON);
    let config = "spec = 'sum.spec'\nreference = 'ok.c'\nchecker = 'check.c'\n\
                  checker-style = 'lemon'\ntrust-checker = false\n";
    sandbox.write("duipai.toml", config);
    sandbox.duipai("run -s off.c --cases 5").exits(1).prints("another sum");
}

/// The built-in solvers would pass, although the judge that was named never ran.
#[test]
fn a_judge_without_a_program_is_refused_on_a_builtin_problem() {
    let sandbox = with_checker("");
    for flag in ["--reference", "--checker", "--interactor"] {
        let ran = sandbox.duipai(&format!("run ball --cases 5 {flag} ok.c"));
        ran.exits(2).complains("name a program with -s");
    }
}
