//! Scoring problems, included files, and the other ways in which submissions differ.

use serde_json::Value;

use crate::{CURRENT, DOUBLE, LEGACY, Outcome, Package};

/// With the tests 2 and 3 in `secret/a`, and 4 and 5 in `secret/b`.
fn with_groups(problem_yaml: &str) -> Package {
    let package = Package::new(&format!("{problem_yaml}type: scoring\n"));
    std::fs::remove_dir_all(package.path("data/secret")).unwrap();
    for (name, number) in [("a/1", 2), ("a/2", 3), ("b/1", 4), ("b/2", 5)] {
        package.test(
            &format!("secret/{name}"),
            &format!("{number}\n"),
            &format!("{}\n", 2 * number),
        );
    }
    package
}

fn legacy_groups(problem_yaml: &str) -> Package {
    let package = with_groups(problem_yaml);
    package.file(
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
    );
    package.file("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    for (group, points) in [("a", 30), ("b", 70)] {
        let settings = format!(
            "on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n"
        );
        package.file(&format!("data/secret/{group}/testdata.yaml"), settings);
    }
    package
}

fn score_of(outcome: &Outcome, name: &str) -> Value {
    let solutions = outcome.json()["solutions"].take();
    let is_it = |it: &&Value| it["solution"].as_str().unwrap().ends_with(name);
    solutions.as_array().unwrap().iter().find(is_it).unwrap()["score"].clone()
}

#[test]
fn a_legacy_folder_claims_the_verdict_of_the_whole() {
    let package = legacy_groups(LEGACY);
    package.faulty("partially_accepted/small", &[(1, "echo 0"), (4, "exit 1")]);
    package.faulty("wrong_answer/all", &[(3, "echo 0"), (4, "exit 1")]);
    let outcome = package.check(0);
    assert_eq!(["ok", "small", "/all"].map(|name| score_of(&outcome, name)), [100.0, 30.0, 0.0]);
    let rows = outcome.json()["tests"].take();
    assert!(
        !rows
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row["name"] == "secret/b/2" && row["score"] == 0.0)
    );

    package.faulty("partially_accepted/full", &[]).faulty("wrong_answer/some", &[(5, "echo 0")]);
    assert_eq!(package.check(1).unmet(), ["partially_accepted/full", "wrong_answer/some"]);
}

#[test]
fn a_validators_score_and_a_custom_grader_count() {
    let package = legacy_groups(&format!("{LEGACY}validation: custom score\n"));
    let validator = "read answer < $2; read output; [ \"$output\" = $answer ] || exit 43; echo $answer > $3/score.txt; exit 42";
    package.script("output_validators/score", validator);
    let outcome = package.check(0).says("accepted, but scores only 12 of 100");
    assert_eq!(score_of(&outcome, "ok"), 12.0);
    package
        .duipai("check double -s double/submissions/accepted/ok")
        .exits(1)
        .says("it scores 12 of 100");

    package.file("data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 96\n");
    package.script("graders/last", "echo AC $1");
    assert_eq!(score_of(&package.check(0), "ok"), 100.0);
    package.script("graders/last", "echo JE").check(2).says("not a verdict and a score");
}

#[test]
fn the_current_format_has_dependencies_and_expected_scores() {
    let package = with_groups(CURRENT);
    package.file("data/secret/a/test_group.yaml", "max_score: 30\n");
    package.file(
        "data/secret/b/test_group.yaml",
        "max_score: 70\nscore_aggregation: sum\nrequire_pass: sample\n",
    );
    package.faulty("other/half", &[(4, "echo 0")]).faulty("other/sample", &[(1, "echo 0")]);
    let claims =
        "other/half:\n  score: 65\n  secret/b:\n    score: [30, 40]\nother/sample:\n  score: 30\n";
    package.file("submissions/submissions.yaml", claims).check(0);
    package.file("submissions/submissions.yaml", claims.replace("40", "34"));
    assert_eq!(package.check(1).row("other/half")["unmet"], "it scores 35 of 70 in secret/b");
}

#[test]
fn included_files_are_added_to_each_submission() {
    let package = Package::new(LEGACY);
    package
        .file("include/python3/main.py", "from twice import twice\nprint(twice(int(input())))\n");
    package.file("submissions/accepted/twice.py", "def twice(n): return 2 * n\n");
    package.file("submissions/wrong_answer/twice.py", "def twice(n): return n * n\n");
    package.file("include/c/main.c", "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }");
    package.file("submissions/accepted/a.c", "int twice(int n) { return n + n; }");
    package.check(0);
}

#[test]
fn a_source_may_claim_its_verdicts_and_may_need_cpp23() {
    let package = Package::new(LEGACY);
    let claims = |verdicts: &str| format!("# @EXPECTED_RESULTS@: {verdicts}\necho 0");
    package.script("submissions/mixed/a", &claims("WRONG-ANSWER, RUN-ERROR"));
    package.script("submissions/mixed/b", &claims("TIMELIMIT"));
    let cpp23 = "#include <cstdio>\n#include <string>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n << std::string(\"a\").contains('a')); }";
    package.file("submissions/accepted/new.cpp", cpp23);
    assert_eq!(package.check(1).unmet(), ["mixed/b"]);
}

#[test]
fn the_fastest_accepted_submission_is_the_reference() {
    let package = Package::new(LEGACY);
    let busy = "i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done";
    package
        .script("submissions/accepted/a_slow", &format!("{busy}; {DOUBLE}"))
        .file("a.spec", "n: 1..9\n");
    let outcome = package.duipai("run double --cases 2 --time-limit 5s --json").exits(0);
    assert_eq!(outcome.json()["package"]["reference"], "double/submissions/accepted/ok");
}

#[test]
fn a_checktestdata_script_validates_the_inputs() {
    let package = Package::new(LEGACY);
    package.file("input_validators/a.ctd", "INT(1, 3) NEWLINE\n").check(0);
    package.test("secret/3", "4\n", "8\n").check(2).says("a.ctd rejects it");
}
