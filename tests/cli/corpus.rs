//! Saving findings, and `check`.

use std::os::unix::process::ExitStatusExt;

use crate::sandbox::{QUICK, Ran, Sandbox, text, wait_until};

#[test]
fn a_finding_is_saved_with_its_answer_and_tried_first_next_time() {
    let sandbox = Sandbox::sum();
    let command = format!("run sum.spec -s wrong.c -r ok.c {QUICK}");
    let finding = sandbox.finding(&command);
    let file = text(&finding["file"]);
    assert_eq!([sandbox.read(file), sandbox.read(&file.replace(".in", ".ans"))], ["1\n7\n", "7\n"]);
    assert_eq!(sandbox.list(""), ["corpus", "ok.c", "sum.spec", "wrong.c"]);

    let again = sandbox.report(&command, 1);
    assert!(again["replayed"] == 1 && again["cases"] == 0 && again["findings"][0]["file"] == file);
    sandbox.sh(text(&again["findings"][0]["reproduce"])).exits(1);
    assert_eq!(sandbox.list("corpus/sum").len(), 2);
    sandbox.report("check -s wrong.c", 1);
    assert_eq!(sandbox.report("check -s ok.c", 0)["cases"], 1);
}

#[test]
fn check_matches_each_folder_to_a_problem() {
    let sandbox = Sandbox::empty();
    sandbox.duipai("check").exits(2).complains("the corpus is empty");
    sandbox.write("corpus/ball/a.in", "2 2\n1 2\n2 1\n").write("corpus/2048/a.in", "0\n");
    assert_eq!(sandbox.report("check", 0)["cases"], 2);
    assert_eq!(sandbox.report("check ball", 0)["cases"], 1);
    sandbox.duipai("check sliding").exits(2).complains("the corpus is empty");
    sandbox.write("corpus/bal/a.in", "").duipai("check").exits(2).complains("corpus/bal to a");
}

#[test]
fn a_file_that_no_longer_parses_fails_the_check_but_not_the_run() {
    let sandbox = Sandbox::sum();
    sandbox.write("kept/sum/good.in", "1\n1\n").write("kept/sum/old.in", "2\n1 x\n");
    let options = "sum.spec -s ok.c -r ok.c --corpus kept";
    sandbox.duipai(&format!("check {options}")).exits(2).complains("kept/sum/old.in:2:3");
    sandbox.duipai(&format!("run {options} {QUICK}")).exits(0).complains("kept/sum/old.in:2:3");
}

#[test]
fn test_folders_of_other_tools_are_read() {
    for (input, answer) in [("a.in", "a.out"), ("x/a.in", "x/a.ans"), ("A.IN", "A.OUT")] {
        let sandbox = Sandbox::sum();
        sandbox.write(&format!("test/{input}"), "1\r\n9\r\n").write(&format!("test/{answer}"), "9");
        sandbox.write("test/unanswered.in", "1\n8\n");
        sandbox.duipai("check test -s ok.c").exits(0).prints("1 input with no stored answer");
        let finding = sandbox.finding("check -s wrong.c");
        assert_eq!(finding["file"], format!("test/{input}"));
        sandbox.sh(text(&finding["reproduce"])).exits(1);
        assert!(sandbox.list("corpus").is_empty());
    }
}

#[test]
fn a_reference_may_overrule_a_saved_answer_but_not_a_sample() {
    let sandbox = Sandbox::sum();
    sandbox.finding(&format!("run sum.spec -s ok.c -r wrong.c {QUICK}"));
    sandbox.duipai("check sum.spec -s ok.c -r ok.c").exits(0).complains("out of date");
    sandbox.write("test/sample.in", "1\n9\n").write("test/sample.out", "9\n");
    let both_wrong = sandbox.duipai("check test -s wrong.c -r wrong.c").exits(2);
    both_wrong.complains("test/sample.in: the reference wrong.c disagrees with the stored answer");
}

#[test]
fn an_unwritable_corpus_is_an_error_that_still_shows_the_finding() {
    let sandbox = Sandbox::sum();
    // Permissions would not stop root.
    std::os::unix::fs::symlink("nowhere/at/all", sandbox.path("corpus")).unwrap();
    let report = sandbox.report(&format!("run sum.spec -s wrong.c -r ok.c {QUICK}"), 2);
    assert!(report["findings"][0]["input"] == "1\n7\n" && report["findings"][0]["file"].is_null());
    assert!(text(&report["errors"][0]["message"]).contains("cannot write corpus/sum/"));
}

#[test]
fn a_kill_during_shrinking_leaves_the_unshrunk_input() {
    let sandbox = Sandbox::sum();
    sandbox.program("slow.c", "if (n < 1000) sleep(1000); sum++;");
    let mut child = sandbox.start("run sum.spec -s slow.c -r ok.c --seed 1 --size max --cases 1");
    let saved = || sandbox.list("corpus/sum").into_iter().find(|name| name.ends_with(".in"));
    wait_until("the input is saved", || saved().is_some());
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(9));
    assert!(sandbox.read(&format!("corpus/sum/{}", saved().unwrap())).starts_with("1000\n"));
    sandbox.duipai("check sum.spec -s slow.c -r ok.c").exits(1).prints("wrong-answer");
}

#[test]
fn runs_share_a_corpus_and_a_cold_cache() {
    let sandbox = Sandbox::sum();
    // The folder's name makes it a program that the cache has not seen.
    sandbox.program("new.c", &format!("sum += n > 1; // {}", sandbox.path("").display()));
    let start = |_| sandbox.start(&format!("run sum.spec -s new.c -r ok.c {QUICK} --json"));
    for child in [1, 2, 3].map(start) {
        let report = Ran::from(child.wait_with_output().unwrap()).exits(1).json();
        assert_eq!(report["findings"][0]["input"], "2\n0 0\n");
    }
    assert_eq!(sandbox.list("corpus/sum").len(), 2);
}

#[test]
fn tests_without_answers_are_no_pass_but_saved_crashes_are() {
    let sandbox = Sandbox::sum();
    sandbox.write("test/1.in", "1\n7\n").program("crash.c", "if (n == 2) abort();");
    sandbox.duipai("check test -s wrong.c").exits(2).complains("no NAME.in has a NAME.ans");

    sandbox.duipai("run sum.spec -s crash.c --seed 1 --cases 50").exits(1);
    sandbox.duipai("check sum.spec -s crash.c").exits(1);
    sandbox.duipai("check sum.spec -s ok.c").exits(0).prints("only crashes and limits");
}

#[test]
fn a_stored_input_keeps_its_tokens_as_they_were_written() {
    let sandbox = Sandbox::empty();
    sandbox.write("real.spec", "x: real(0, 1, 2)\n").write("corpus/real/a.in", "0.50\n");
    sandbox.write("corpus/real/a.ans", "4\n").write("length.py", "print(len(input()))\n");
    sandbox.duipai("check real.spec -s length.py").exits(0);
    sandbox.write("corpus/real/a.ans", "3\n").duipai("check real.spec -s length.py").exits(1);
}

#[test]
fn a_solution_that_only_fails_on_a_files_stray_spacing_is_pointed_out() {
    let sandbox = Sandbox::sum();
    sandbox.write("corpus/sum/a.in", "2\n\n1  2\n").write("corpus/sum/a.ans", "3\n");
    sandbox.write("lines.py", "input()\nprint(sum(map(int, input().split())))\n");
    sandbox.duipai("check sum.spec -s lines.py").exits(0).complains("not as the file is spaced");
    assert_eq!(sandbox.duipai("check sum.spec -s ok.c").exits(0).stderr, "");
}
