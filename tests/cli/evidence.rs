//! A report shows what it rests on.

use crate::sandbox::{QUICK, Sandbox, mentions, text};

#[test]
fn a_pass_gives_its_time_its_memory_and_its_answers() {
    let sandbox = Sandbox::sum();
    let hungry = "if (n == 1000) { static volatile char m[40 << 20]; \
                  for (int i = 0; i < sizeof m; i += 999) m[i] = 1; } sum = sum > 0;";
    sandbox.program("hungry.c", hungry).program("sign.c", "sum = sum > 0;");
    let run = "run sum.spec -s hungry.c -r sign.c --seed 1 --cases 30 --memory-limit 256M";
    let solution = sandbox.report(run, 0)["solutions"][0].take();
    assert!(
        (40 << 20..60 << 20).contains(&solution["peak_memory"].as_u64().unwrap()),
        "{solution}"
    );
    assert!(solution["slowest_seconds"].as_f64().unwrap() > 0.0);
    sandbox
        .duipai(run)
        .prints(" s of 2 s")
        .prints("MiB of 256 MiB")
        .prints("% \"0\"")
        .prints("% \"1\"");
}

#[test]
fn a_failure_shows_stderr_and_what_was_printed() {
    let sandbox = Sandbox::sum();
    sandbox.program("debug.c", "fputs(\"best=0\", stderr); sum++;");
    sandbox.program("dies.c", "puts(\"reached A\"); fflush(stdout); abort();");
    sandbox.duipai(&format!("run sum.spec -s debug.c -r ok.c {QUICK}")).exits(1).prints("best=0");
    sandbox.duipai(&format!("run sum.spec -s dies.c {QUICK}")).exits(1).prints("reached A");
}

#[test]
fn junit_has_the_reason_in_its_text_and_times() {
    let sandbox = Sandbox::sum();
    sandbox.program("dies.c", "fputs(\"last words\", stderr); return 7;");
    sandbox.duipai(&format!("run sum.spec -s dies.c {QUICK} --junit j.xml")).exits(1);
    let xml = sandbox.read("j.xml");
    assert!(
        xml.contains(">runtime-error: exited with code 7") && xml.contains("last words"),
        "{xml}"
    );
    for element in ["<testsuites ", "<testsuite ", "<testcase "] {
        let attributes = xml.split(element).nth(1).unwrap().split('>').next().unwrap();
        assert!(attributes.contains(" time="), "{xml}");
    }
}

#[test]
fn solve_keeps_to_a_limit_that_it_is_given() {
    let sandbox = Sandbox::sum();
    sandbox.program("spin.c", "for (volatile int spin = 1; spin;);").write("1.in", "1\n1\n");
    sandbox
        .duipai("solve sum.spec 1.in -s spin.c --time-limit 0.1s")
        .exits(1)
        .complains("time-limit");
}

#[test]
fn a_finding_is_reproduced_whatever_bytes_its_files_names_have() {
    let sandbox = Sandbox::sum();
    let names =
        "n=$(printf '\\304\\343\\033'); mv sum.spec $n.spec; mv wrong.c $n.c; mv ok.c r$n.c";
    let ran = sandbox.sh(&format!("{names}; duipai run $n.spec -s $n.c -r r$n.c {QUICK} --json"));
    let command = ran.exits(1).json()["findings"][0]["reproduce"].take();
    assert!(text(&command).bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{command}");
    mentions(&sandbox.sh(text(&command)).exits(1).stdout.into(), "wrong-answer");
}

#[test]
fn a_failing_tree_is_drawn_beside_its_text() {
    let sandbox = Sandbox::empty();
    sandbox.write("tree.spec", "n: 1..9\ntree(n)\n");
    sandbox.program("ok.c", "sum = 0;").program("wrong.c", "sum = n > 2;");
    let run = "run tree.spec -s wrong.c -r ok.c --seed 1 --cases 50";
    assert_eq!(sandbox.finding(run)["drawing"], "1\n|-- 2\n`-- 3\n");
    sandbox
        .duipai(run)
        .exits(1)
        .prints("    3          1\n    1 2        |-- 2\n    1 3        `-- 3\n");
}
