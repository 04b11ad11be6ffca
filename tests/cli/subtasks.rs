//! Subtasks in a spec: their bounds, and the scores that they give.

use serde_json::json;

use crate::sandbox::{Sandbox, text};

pub const SPEC: &str = "n: 1..1000\na[n]: -1e9..1e9\n\n\
    subtask small, 30 points { n <= 10 }\n\
    subtask binary, 20 points, sum {\n  n > 20\n  a: 0..1\n}\n\
    subtask 3, 50 points, after small\n";

fn with_subtasks() -> Sandbox {
    let sandbox = Sandbox::sum();
    sandbox.write("sum.spec", SPEC);
    sandbox
}

#[test]
fn the_search_and_the_shrinker_stay_inside_a_subtask() {
    let sandbox = with_subtasks();
    let run = "run sum.spec -r ok.c --seed 1 --cases 100";
    sandbox.duipai(&format!("{run} -s wrong.c")).exits(1);
    let report = sandbox.report(&format!("{run} -s wrong.c --subtask binary"), 0);
    assert_eq!([&report["replayed"], &report["warnings"]], [&json!(0), &json!([])]);

    sandbox.program("odd.c", "sum += sum % 2;");
    let finding = sandbox.finding(&format!("{run} -s odd.c --subtask binary --corpus odd"));
    assert_eq!(finding["input"], format!("21\n{}1\n", "0 ".repeat(20)));
    sandbox.sh(text(&finding["reproduce"])).exits(1);
    sandbox.duipai(&format!("replay {} -s odd.c", text(&finding["replay"]))).exits(2);
    sandbox
        .duipai("run sum.spec -s ok.c --subtask 4")
        .exits(2)
        .complains("it has small, binary and 3");
}

#[test]
fn each_kind_of_narrowing_holds() {
    let sandbox = Sandbox::empty();
    let spec =
        "t: 1..3\nrepeat t {\n n: 1..9, k: 1..n, x: real(0, 9, 2)\n s: string(n, \"a-c\")\n}\n";
    let cases = [
        ("t = 2", "2\n1 1 0.00\na\n1 1 0.00\na\n", "1\n1 1 0.00\na\n"),
        ("2 <= n < 4", "1\n3 1 0.00\naaa\n", "1\n4 1 0.00\naaaa\n"),
        ("k <= 2", "1\n2 2 0.00\naa\n", "1\n1 2 0.00\na\n"),
        ("n == k", "1\n2 2 0.00\naa\n", "1\n2 1 0.00\naa\n"),
        ("n % 2 == 0", "1\n2 1 0.00\naa\n", "1\n1 1 0.00\na\n"),
        ("x <= 1", "1\n1 1 0.75\na\n", "1\n1 1 1.25\na\n"),
        ("sum(n) <= 2", "1\n2 1 0.00\naa\n", "1\n3 1 0.00\naaa\n"),
        ("s: string(n, \"az\")", "1\n1 1 0.00\na\n", "1\n1 1 0.00\nz\n"),
    ];
    for (narrowing, inside, outside) in cases {
        sandbox.write("a.spec", format!("{spec}subtask 1, 100 points {{ {narrowing} }}\n"));
        sandbox.write("inside", inside).duipai("validate a.spec inside --subtask 1").exits(0);
        sandbox.write("outside", outside).duipai("validate a.spec outside --subtask 1").exits(1);
        sandbox
            .sh("duipai gen a.spec --subtask 1 --seed 1 | duipai validate a.spec --subtask 1")
            .exits(0);
    }
}

#[test]
fn a_mistake_in_a_subtask_is_shown_at_its_place() {
    let sandbox = Sandbox::empty();
    let mistakes = [
        ("subtask a { n <= 5 }", "2:11", "expected `,`"),
        ("subtask a, 30 points, after b", "2:29", "no earlier subtask"),
        ("subtask a, 30 points { m: 1..2 }", "2:24", "no value of this name"),
        ("subtask a, 30 points { m <= 2 }", "2:24", "in subtask a"),
        ("subtask a, 30 points\nm: 1..2", "3:1", "subtasks come last"),
    ];
    for (line, place, reason) in mistakes {
        sandbox.write("a.spec", format!("n: 1..9\n{line}\n"));
        sandbox
            .duipai("gen a.spec")
            .exits(2)
            .complains(&format!("a.spec:{place}"))
            .complains(reason);
    }
}

#[test]
fn a_check_scores_each_test_in_its_first_subtask() {
    let sandbox = with_subtasks();
    for (name, n, value) in [("1", 1, 1), ("2", 21, 0), ("3", 22, 1), ("4", 11, 2)] {
        sandbox.write(&format!("t/{name}.in"), format!("{n}\n{}\n", format!("{value} ").repeat(n)));
        sandbox.write(&format!("t/{name}.ans"), (n * value).to_string());
    }
    sandbox.program("single.c", "sum += n == 1;").program("odd.c", "sum += n == 21;");
    let report = sandbox.report("check sum.spec --tests t -s ok.c -s single.c -s odd.c", 1);
    assert_eq!([0, 1, 2].map(|at| report["solutions"][at]["score"].clone()), [100.0, 20.0, 90.0]);

    sandbox
        .duipai("check sum.spec --tests t -s odd.c --expect-score 90")
        .exits(0)
        .prints("(30+10+50)");
    sandbox
        .duipai("check sum.spec --tests t -s ok.c --expect-score 90")
        .exits(1)
        .prints("90 is expected");
    sandbox
        .duipai("check sum.spec --tests t/1.in -s ok.c --expect-score 30")
        .exits(2)
        .complains("no test");
    let config = "spec = 'sum.spec'\ntests = 't'\nsolutions = ['ok.c', 'odd.c']\n[expected-scores]\n'odd.c' = 90\n";
    sandbox.write("duipai.toml", config).duipai("check").exits(0);
    sandbox.duipai("run --cases 20").exits(0).complains("odd.c has an expected score");
}
