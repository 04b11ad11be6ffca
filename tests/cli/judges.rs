//! The layouts of Polygon, Hydro, Luogu and Lemon.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, mentions, sum_with};

/// Gives half the points to an answer that is one too large.
const HALF_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
  long long output = 0, answer = 0;
  if (fscanf(fopen(argv[2], "r"), "%lld", &output) != 1 || fscanf(fopen(argv[3], "r"), "%lld", &answer) != 1) return 1;
  if (output == answer + 1) return fputs("points 0.5", stderr), 7;
  return output != answer;
}"#;

/// `names` get the inputs `1 1`, `1 2` and so on.
fn write_tests(sandbox: &Sandbox, folder: &str, names: &[&str]) {
    for (value, name) in (1..).zip(names) {
        sandbox.write(&format!("{folder}/{name}.in"), format!("1\n{value}\n"));
        sandbox.write(&format!("{folder}/{name}.out"), format!("{value}\n"));
    }
}

#[track_caller]
fn score(sandbox: &Sandbox, package: &str, fault: &str) -> Value {
    let ran = sandbox.program("try.c", fault).duipai(&format!("check {package} -s try.c --json"));
    let solution = ran.json()["solutions"][0].clone();
    assert_eq!(ran.code, Some((solution["score"] != solution["full_score"]).into()), "{ran:#?}");
    solution["score"].clone()
}

#[test]
fn hydro_scores_subtasks_with_dependencies_and_partial_points() {
    let sandbox = Sandbox::empty();
    write_tests(&sandbox, "p/testdata", &["a", "b", "c", "d"]);
    let cases = |names: &str| {
        Value::from_iter(
            names
                .chars()
                .map(|it| json!({"input": format!("{it}.in"), "output": format!("{it}.out")})),
        )
    };
    let config = json!({"checker_type": "testlib", "checker": {"file": "chk.c"}, "time": "1s", "subtasks": [
        {"id": 1, "score": 20, "cases": cases("ab")},
        {"id": 2, "type": "sum", "cases": cases("bcd")},
        {"id": 3, "type": "max", "if": [1], "cases": cases("cd")},
    ]});
    sandbox.write("p/problem.yaml", "pid: P1\n").write("p/testdata/chk.c", HALF_CHECKER);
    sandbox.write("p/testdata/config.yaml", config.to_string());
    assert_eq!(score(&sandbox, "p", ""), 100.0);
    assert_eq!(score(&sandbox, "p", "sum += sum == 1;"), 10.0 + 40.0);
    assert_eq!(score(&sandbox, "p/testdata", "sum += 2 * (sum == 4);"), 20.0 + 26.0 + 40.0);

    sandbox.write("p/testdata/config.yaml", "multi_pass: 2\n");
    sandbox.duipai("check p -s try.c").exits(2).complains("`multi_pass` is not supported");
}

#[test]
fn hydro_finds_subtasks_by_name_and_holds_a_solution_to_its_files() {
    let sandbox = Sandbox::empty();
    write_tests(&sandbox, "p", &["x1-1", "x1-2", "x2_1"]);
    sandbox.write("p/config.yaml", "time: 1000\n");
    assert_eq!(score(&sandbox, "p", "sum += sum == 2;"), 50.0);
    sandbox.write("p/config.yaml", "filename: sum\n");
    assert_eq!(score(&sandbox, "p", ""), 0.0);
    let with_files =
        "freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout); long long sum";
    sandbox.write("files.c", sum_with("").replace("long long sum", with_files));
    sandbox.duipai("check p -s files.c").exits(0).prints("100 of 100");
}

#[test]
fn luogu_has_limits_and_scores_for_each_test_and_compares_lines() {
    let sandbox = Sandbox::empty();
    write_tests(&sandbox, "p", &["t1", "t2", "t3"]);
    sandbox.write("p/config.yml", "t1.out:\n  score: 50\nt3.in:\n  timeLimit: 200\n");
    let takes_a_while = "#include <time.h>\nwhile (sum > 1 && clock() < CLOCKS_PER_SEC * 0.4) {}";
    assert_eq!(score(&sandbox, "p", &format!("\n{takes_a_while}")), 75.0);
    assert_eq!(score(&sandbox, "p", "puts(\"\");"), 0.0);
    sandbox.duipai("check p -s try.c --compare tokens").exits(0);
    sandbox.duipai("check --tests p -s try.c").exits(0).complains("configuration for Luogu");
    sandbox.write("p/config.yml", "t9.in:\n  score: 1\n");
    sandbox.duipai("check p -s try.c").exits(2).complains("t9.in: there is no such test");
}

pub fn lemon_contest() -> Sandbox {
    let sandbox = Sandbox::empty();
    write_tests(&sandbox, "c/data/sum", &["1", "2"]);
    write_tests(&sandbox, "c/data/again", &["1"]);
    let subtask = |score, inputs: Value, output: &str| json!({"fullScore": score, "timeLimit": 1000, "memoryLimit": 256, "inputFiles": inputs, "outputFiles": [output]});
    let sum = json!({
        "problemTitle": "sum", "sourceFileName": "sum", "standardInputCheck": true, "standardOutputCheck": true,
        "comparisonMode": 5, "specialJudge": "sum\\check.exe", "testCases": [
            subtask(40, json!(["sum\\1.in"]), "sum\\1.out"),
            subtask(60, json!(["sum/2.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"]), "sum/2.out"),
        ],
    });
    let again = json!({
        "problemTitle": "again", "sourceFileName": "again", "subFolderCheck": true, "standardInputCheck": true,
        "outputFileName": "again.out", "testCases": [subtask(100, json!(["again/1.in"]), "again/1.out")],
    });
    sandbox
        .write("c/c.cdf", json!({"tasks": [sum, again]}).to_string())
        .write("c/data/sum/check.cpp", HALF_CHECKER);
    let to_file = "\n#ifndef ONLINE_JUDGE\nfreopen(\"again.out\", \"w\", stdout);\n#endif\n";
    sandbox.program("c/source/amy/sum.c", "").program("c/source/amy/again/again.c", to_file);
    sandbox
        .program("c/source/bob/sum.c", "sum += sum == 1;")
        .program("c/source/bob/again/again.c", "");
    sandbox.program("c/source/=1+<b>\"/sum.c", "does not compile");
    sandbox
}

#[test]
fn lemon_names_the_files_that_it_does_not_judge() {
    let sandbox = lemon_contest();
    sandbox.program("c/source/loose.c", "").program("c/source/amy/sum/SUM.c", "");
    sandbox.duipai("check c").exits(1).complains("loose.c").complains("SUM.c");
    sandbox
        .duipai("check c -s c/source/amy/sum.c -s c/data/sum")
        .exits(2)
        .complains("no contestant");
}

#[test]
fn luogu_subtasks_are_taken_so_that_the_whole_is_worth_100() {
    let sandbox = Sandbox::sum();
    let mut config = String::new();
    for (name, score, subtask) in [(1, 40, 1), (2, 40, 1), (3, 30, 2), (4, 30, 2)] {
        sandbox.write(&format!("t/{name}.in"), format!("1\n{}\n", name * 2));
        sandbox.write(&format!("t/{name}.out"), (name * 2).to_string());
        config += &format!("{name}.in:\n  score: {score}\n  subtaskId: {subtask}\n");
    }
    sandbox.write("t/config.yml", config);
    sandbox.duipai("check t -s wrong.c").exits(1).prints("70 of 100").complains("least, sum");
}

#[test]
fn lemon_scores_every_contestant_on_every_task() {
    let sandbox = lemon_contest();
    let ran = sandbox.duipai("check c --csv scores.csv").exits(1);
    ran.prints("on sum: it does not compile")
        .prints("on again: there is no source file")
        .prints("write its answer to again.out");
    let expected = "\u{feff}rank,name,sum,again,total\n1,amy,100,100,200\n2,bob,50,0,50\n3,\"'=1+<b>\"\"\",0,0,0\n";
    assert_eq!(sandbox.read("scores.csv"), expected);
    sandbox.duipai("check c -s c/source/amy/sum.c").exits(0);
    assert_eq!(sandbox.report("check c/data/again", 1)["solutions"].as_array().unwrap().len(), 3);
    sandbox
        .sh("rm c/c.cdf; duipai check c/data/sum -s c/source")
        .exits(1)
        .complains("there is no .cdf");
}

fn polygon_package() -> Sandbox {
    let sandbox = Sandbox::empty();
    let xml = r#"<problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" group="0" points="10"/><test cmd="gen 7" group="1" points="30"/>
          <test cmd="gen 3 out" from-file="out" group="2" points="60"/></tests>
        <groups><group name="2" points-policy="complete-group"><dependencies><dependency group="0"/></dependencies></group></groups>
      </testset></judging>
      <files><executables><executable><source path="files/gen.py"/></executable></executables></files>
      <assets><checker><source path="files/check.c"/></checker>
        <validators><validator><source path="files/val.py"/></validator></validators>
        <solutions><solution tag="main"><source path="solutions/ok.c"/></solution>
          <solution tag="wrong-answer"><source path="solutions/wrong.c"/></solution></solutions></assets></problem>"#;
    let generator = "import sys\n_, value, *file = sys.argv\nprint(1, value, sep='\\n', file=open(file[0], 'w') if file else None)\n";
    let validator = "import sys\nassert sys.argv[1:4] == ['--testset', 'tests', '--group']\n\
                     assert sys.argv[4] == '1' or int(sys.stdin.read().split()[1]) < 5\n";
    sandbox
        .write("p/problem.xml", xml)
        .write("p/tests/01", "1\r\n1\r\n")
        .write("p/files/check.c", HALF_CHECKER);
    sandbox.write("p/files/gen.py", generator).write("p/files/val.py", validator);
    sandbox.program("p/solutions/ok.c", "").program("p/solutions/wrong.c", "sum += sum == 7;");
    sandbox
}

#[test]
fn polygon_makes_its_tests_and_holds_solutions_to_their_tags() {
    let sandbox = polygon_package();
    let report = sandbox.report("check p", 0);
    assert_eq!([0, 1].map(|at| report["solutions"][at]["score"].clone()), [100.0, 85.0]);
    assert_eq!(sandbox.list("p/tests"), ["01"]);
    assert_eq!(score(&sandbox, "p", "sum -= sum == 1;"), 30.0);

    sandbox
        .program("p/solutions/wrong.c", "")
        .duipai("check p")
        .exits(1)
        .prints("no test gives WA");
    sandbox.write("p/problem.xml", sandbox.read("p/problem.xml").replace("gen 3", "gen 5"));
    mentions(&sandbox.report("check p", 2)["errors"][0]["message"], "val.py rejects it");
    sandbox
        .write("p/problem.xml", "<problem>\n<judging>")
        .duipai("check p")
        .exits(2)
        .complains("problem.xml");
}

#[test]
fn a_layout_that_is_not_supported_is_named() {
    for (file, judge) in
        [("problem.conf", "UOJ"), ("data.yml", "LibreOJ"), ("domjudge-problem.ini", "DOMjudge")]
    {
        let sandbox = Sandbox::sum();
        write_tests(&sandbox, "p", &["1"]);
        sandbox.write(&format!("p/{file}"), "").duipai("check p -s ok.c").exits(2).complains(judge);
        sandbox.duipai("check --tests p -s ok.c").exits(0).complains(judge);
    }
}
