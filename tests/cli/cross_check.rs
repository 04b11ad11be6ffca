//! Several solutions and no judge.

use serde_json::json;

use crate::sandbox::{QUICK, Sandbox, text};

fn three_solutions() -> Sandbox {
    let sandbox = Sandbox::sum();
    sandbox.program("also.c", "sum += 0;");
    sandbox
}

#[test]
fn a_disagreement_is_shown_and_fails_only_a_cross_check() {
    let sandbox = three_solutions();
    let run = format!("run sum.spec -s wrong.c -s ok.c -s also.c {QUICK}");
    let report = sandbox.report(&run, 0);
    assert_eq!(report["disagreements"].as_array().unwrap().len(), 1);
    assert_eq!(report["disagreements"][0]["input"], "1\n7\n");
    let groups = json!([
        {"solutions": ["ok.c", "also.c"], "output": "7\n"},
        {"solutions": ["wrong.c"], "output": "8\n"},
    ]);
    assert_eq!(report["disagreements"][0]["groups"], groups);
    assert!(sandbox.list("corpus/sum").iter().all(|name| name.ends_with(".in")));
    sandbox.duipai(&run).exits(0).prints("ok.c and also.c\n    7").prints("passed: 1 disagreement");

    let finding = sandbox.finding(&format!("{run} --cross-check"));
    assert_eq!([&finding["solution"], &finding["verdict"]], ["wrong.c", "disagreement"]);
    sandbox.sh(text(&finding["reproduce"])).exits(1).prints("disagreement on sum");
    sandbox.duipai("check sum.spec -s wrong.c -s ok.c --cross-check").exits(1);
}

#[test]
fn without_a_majority_neither_passes() {
    let report =
        Sandbox::sum().report(&format!("run sum.spec -s ok.c -s wrong.c --cross-check {QUICK}"), 1);
    assert_eq!([0, 1].map(|at| text(&report["solutions"][at]["status"])), ["failed"; 2]);
}

#[test]
fn a_crash_is_its_own_and_the_others_are_still_compared() {
    let sandbox = three_solutions();
    sandbox.program("crash.c", "if (n == 2) abort();");
    let run = format!("run sum.spec -s crash.c -s ok.c -s also.c --cross-check {QUICK}");
    assert_eq!(sandbox.finding(&run)["solution"], "crash.c");
    sandbox.duipai(&run).exits(1).prints("no disagreement on");
}

#[test]
fn a_cross_check_that_compares_nothing_is_no_pass() {
    let sandbox = Sandbox::sum();
    for programs in ["-s ok.c", "-s ok.c -s wrong.c -r ok.c"] {
        sandbox
            .duipai(&format!("run sum.spec {programs} --cross-check"))
            .exits(2)
            .complains("two or more");
    }
    sandbox.program("mute.c", "return 0;").program("dumb.c", "exit(0);");
    sandbox.duipai(&format!("run sum.spec -s mute.c -s dumb.c --cross-check {QUICK}")).exits(2);
}
