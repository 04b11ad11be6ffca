//! `check` on the tests of other tools, and the ways to compare an output.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, text};

fn verdicts(report: &Value) -> Vec<(&str, &str)> {
    let rows = report["tests"].as_array().unwrap();
    rows.iter().map(|row| (text(&row["name"]), text(&row["verdict"]))).collect()
}

#[test]
fn every_test_gets_a_row_and_the_smallest_failure_is_shown() {
    let sandbox = Sandbox::sum();
    let tests = [("1", "2\n7 70\n", "77"), ("2", "1\n1\n", "1"), ("10", "1\n8\n", "8")];
    for (name, input, answer) in tests {
        sandbox.write(&format!("t/{name}.in"), input).write(&format!("t/{name}.out"), answer);
    }
    let report = sandbox.report("test t -s wrong.c", 1);
    let expected = [("t/1.in", "wrong-answer"), ("t/2.in", "passed"), ("t/10.in", "wrong-answer")];
    assert_eq!(verdicts(&report), expected);
    assert!(report["tests"][0]["seconds"].is_number() && report["tests"][0]["memory"].is_u64());
    assert_eq!(report["findings"][0]["file"], "t/10.in");
    sandbox
        .duipai("check t -s wrong.c")
        .exits(1)
        .prints("t/2.in   passed")
        .prints("2 of 3 tests fail");
}

#[test]
fn the_names_of_other_tools_are_read_and_other_files_are_named() {
    let sandbox = Sandbox::sum();
    let pairs = [
        ("01", "01.a"),
        ("in1.txt", "ans1.txt"),
        ("in2.txt", "out2.txt"),
        ("input0.txt", "output0.txt"),
    ];
    for (input, answer) in pairs {
        sandbox.write(&format!("t/{input}"), "1\r\n7\r\n").write(&format!("t/{answer}"), "7");
    }
    sandbox.write("t/in9.txt", "1\n1\n");
    let report = sandbox.report("check t -s wrong.c", 1);
    assert_eq!(verdicts(&report).iter().filter(|row| row.1 == "wrong-answer").count(), pairs.len());
    sandbox.duipai("check t -s ok.c").exits(0).complains("t/in9.txt");
}

#[test]
fn the_tests_that_cph_saved_for_a_solution_are_found() {
    let sandbox = Sandbox::empty();
    let tests = json!([{"input": "1\n1\n", "output": "1"}, {"input": "1\n7\n", "output": "7"}]);
    sandbox.program("a.c", "sum += sum == 7;");
    sandbox.write(
        ".cph/.a.c_0123456789abcdef0123456789abcdef.prob",
        json!({"tests": tests}).to_string(),
    );
    let report = sandbox.report("test", 1);
    assert_eq!(verdicts(&report), [("CPH test 1", "passed"), ("CPH test 2", "wrong-answer")]);
}

#[test]
fn each_comparison_accepts_what_it_says_and_no_more() {
    let sandbox = Sandbox::sum();
    sandbox.write("1.in", "1\n1\n").write("1.ans", "1 2\n3 3\n");
    let cases = [
        ("tokens", "1\n2 3 3", "2 1\n3 3\n"),
        ("lines", "1 2 \n3 3\n\n", "1 2 3 3\n"),
        ("exact", "1 2\r\n3 3\r\n", "1 2 \n3 3\n"),
        ("unordered-lines", "3 3\n1 2\n", "3 3\n2 1\n"),
        ("unordered-tokens", "3 2 3 1", "1 2 2 3"),
        ("first-line", "1 2\n4\n", "1\n2\n3 3\n"),
    ];
    for (mode, right, wrong) in cases {
        sandbox.write("right", right).write("wrong", wrong);
        sandbox.duipai(&format!("judge sum.spec 1.in right --compare {mode}")).exits(0);
        sandbox.duipai(&format!("judge sum.spec 1.in wrong --compare {mode}")).exits(1);
    }
}

#[test]
fn a_tolerance_that_accepts_another_integer_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.write("t/1.in", "1\n1000000000\n").write("t/1.ans", "1000000000\n");
    let ran = sandbox.duipai("check t -s wrong.c --tolerance 1e-6").exits(0);
    ran.complains("accepted the integer \"1000000001\"");
    assert_eq!(sandbox.duipai("check t -s ok.c --tolerance 1e-6").exits(0).stderr, "");
}
