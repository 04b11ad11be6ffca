//! `suite`: writing test data.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, text};
use crate::subtasks::SPEC;

const SUITE: &str = "suite sum.spec -r ok.c --seed 1 --cases 60";

fn with_wrong_solutions() -> Sandbox {
    let sandbox = Sandbox::sum();
    sandbox
        .program("wrong/overflow.c", "sum = (int)sum;")
        .program("wrong/single.c", "sum += n == 1;");
    sandbox.program("wrong/crash.c", "if (n == 3 && a[0] == a[2]) abort();");
    sandbox
}

fn scores(report: &Value) -> Vec<f64> {
    report["solutions"].as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap()).collect()
}

#[test]
fn the_set_is_legal_has_the_bounds_and_fails_every_wrong_solution() {
    let sandbox = with_wrong_solutions();
    sandbox.write("samples/1.in", "2\n3 4\n").write("samples/1.ans", "7\n");
    let report =
        sandbox.report(&format!("{SUITE} -s wrong --tests samples --count 12 --out data"), 0);
    assert_eq!(sandbox.list("data").len(), 2 * 12 + 1);
    assert_eq!([sandbox.read("data/01.in"), sandbox.read("data/01.out")], ["2\n3 4\n", "7\n"]);
    let inputs: Vec<_> =
        (1..=12).map(|number| sandbox.read(&format!("data/{number:02}.in"))).collect();
    assert!(inputs.iter().any(|it| it.starts_with("1\n")));
    assert!(inputs.iter().any(|it| it.starts_with("1000\n1000000000 1000000000")));

    let checked = sandbox.report("check sum.spec --tests data -s wrong -s ok.c", 1);
    assert_eq!(
        (checked["findings"].as_array().unwrap().len(), &checked["warnings"]),
        (3, &json!([]))
    );
    for test in report["suite"]["tests"].as_array().unwrap() {
        let rows = checked["tests"].as_array().unwrap().iter();
        let failing = rows.filter(|row| {
            text(&row["name"]).ends_with(text(&test["name"])) && row["verdict"] != "passed"
        });
        assert_eq!(test["catches"], Value::from_iter(failing.map(|row| row["solution"].clone())));
    }
}

#[test]
fn a_survivor_is_named_and_a_failing_reference_writes_nothing() {
    let sandbox = Sandbox::sum();
    sandbox.program("right.c", "sum += 0;");
    let ran =
        sandbox.duipai(&format!("{SUITE} -s right.c -s wrong.c --count 3 --out data")).exits(1);
    ran.prints("right.c  survives").prints("1 wrong solution not caught");
    sandbox.program("ok.c", "if (n > 500) abort();");
    sandbox
        .duipai(&format!("{SUITE} --out none"))
        .exits(2)
        .complains("the reference ok.c gets runtime-error");
    assert!(sandbox.list("none").is_empty());
}

#[test]
fn nothing_is_overwritten_unasked_and_the_manifest_makes_the_same_files() {
    let sandbox = with_wrong_solutions();
    sandbox.duipai(&format!("{SUITE} -s wrong --count 8 --out data")).exits(0);
    sandbox.duipai("suite sum.spec -r ok.c --from data --out again").exits(0);
    sandbox.sh("diff -r data again").exits(0);

    sandbox.write("data/notes.txt", "mine");
    sandbox.duipai(&format!("{SUITE} --count 1 --out data")).exits(2).complains("--force");
    sandbox.duipai(&format!("{SUITE} --count 1 --out data --force")).exits(0);
    assert_eq!(sandbox.list("data"), ["01.in", "01.out", "duipai-suite.json", "notes.txt"]);
    for own in ["data/02.in", "data/01.out"] {
        sandbox.write(own, "mine");
        sandbox.duipai(&format!("{SUITE} --count 2 --out data --force")).exits(2).complains(own);
        assert_eq!(sandbox.read(own), "mine");
    }

    sandbox
        .duipai("suite sum.spec -r wrong.c --from again --out fixed")
        .exits(0)
        .complains("other answers");
    sandbox.write("sum.spec", "n: 1..999\na[n]: -1e9..1e9\n");
    sandbox.duipai("suite sum.spec -r ok.c --from again --out none").exits(2);
}

#[test]
fn without_wrong_solutions_the_references_branches_are_counted() {
    let sandbox = Sandbox::sum();
    let c = "#include <stdio.h>\nint main(void) {\n  int n; scanf(\"%d\", &n);\n  if (n == 1) puts(\"one\");\n  \
             if (n > 1000) puts(\"never\");\n  puts(\"end\");\n}\n";
    let python = "n = int(input())\n\nif n == 1:\n    print('one')\nif n > 1000:\n    print('never')\nprint('end')\n";
    for (name, source) in [("std.c", c), ("std.py", python)] {
        let suite = format!("suite sum.spec -r {name} --cases 20 --count 5 --out for-{name}");
        let ran = sandbox.write(name, source).duipai(&suite).exits(0);
        ran.prints("take 3 of the reference's 4 branches (75%); the others are on line 5");
    }
}

#[test]
fn each_format_reads_back_with_the_same_scores() {
    let sandbox = Sandbox::sum();
    sandbox.write("sum.spec", SPEC).program("wrong/large.c", "sum += n > 10;");
    sandbox.program("wrong/single.c", "sum += n == 1;");
    let made = sandbox.report(&format!("{SUITE} -s wrong --count 9 --out plain"), 0);
    assert_eq!(scores(&made), [100.0, 30.0, 20.0]);
    let subtasks = made["suite"]["tests"].as_array().unwrap().iter().map(|it| text(&it["subtask"]));
    assert_eq!(Vec::from_iter(subtasks), [["small"; 3], ["binary"; 3], ["3"; 3]].concat());

    for format in ["kattis", "hydro", "luogu", "lemon"] {
        sandbox
            .duipai(&format!(
                "suite sum.spec -r ok.c --from plain --format {format} --out {format}"
            ))
            .exits(0);
        let checked = sandbox
            .report(&format!("check {format} -s ok.c -s wrong/large.c -s wrong/single.c"), 1);
        // Luogu's file holds neither dependencies nor the rules of subtasks.
        if format == "luogu" {
            assert_eq!(checked["findings"].as_array().unwrap().len(), 2);
        } else {
            assert_eq!(scores(&checked), scores(&made), "{format}");
        }
    }
    let unordered = format!("{SUITE} --compare unordered-lines --format hydro --out none");
    sandbox.duipai(&unordered).exits(2).complains("cannot express");
}

#[test]
fn an_interactive_problem_and_one_with_a_generator_get_tests_too() {
    let sandbox = Sandbox::empty();
    for (folder, with) in [("guess", "interactor"), ("own", "checker,generator")] {
        sandbox.duipai(&format!("init {folder} --with {with}")).exits(0);
        let right = sandbox.read(&format!("{folder}/solution.cpp"));
        sandbox
            .write("wrong.cpp", right.replace("<< low", "<< 1").replace("<< best", "<< int(best)"));
        let suite = format!(
            "suite {folder} -r {folder}/solution.cpp -s wrong.cpp --seed 1 --cases 30 --count 4"
        );
        sandbox.duipai(&format!("{suite} --format hydro --out {folder}-data")).exits(0);
        sandbox.duipai(&format!("check {folder}-data -s {folder}/solution.cpp")).exits(0);
        sandbox.duipai(&format!("check {folder}-data -s wrong.cpp")).exits(1);
    }
}
