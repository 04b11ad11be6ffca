//! The commands that take one file at a time, and those that take none.

use crate::sandbox::{Sandbox, mentions};

const GAME: &str = "8\n1 3 4 L\n2 3 2 U\n2 4 2 R\n4 1 2 L\n3 4 2 L\n3 2 2 D\n1 3 4 R\n1 3 2 U\n";
const SOLVABLE: &str = "1 2 3 4\n5 6 7 8\n9 10 11 0\n13 14 15 12\n";
const UNSOLVABLE: &str = "2 1 3 4\n5 6 7 8\n9 10 11 12\n0 13 14 15\n";
const BALLS: &str = "2 3\n1 1 2\n2 1 2\n";

#[test]
fn the_statements_samples_are_solved_and_judged() {
    let board = "0 0 2 8\n0 0 0 2\n0 0 0 8\n0 0 0 0\n";
    let samples = [
        ("2048", GAME, board, "Game over!"),
        ("2048-lenient", GAME, board, "0 0 2 8\n0 0 0 2\n0 0 0 8\n0 0 0 2"),
        ("sliding", SOLVABLE, "YES\n", "NO"),
        ("sliding", UNSOLVABLE, "NO\n", "no"),
        ("sliding-grid", "1 3\n2 0 1\n", "NO\n", "YES"),
    ];
    let sandbox = Sandbox::empty();
    for (problem, input, right, wrong) in samples {
        sandbox.write("input", input).write("right", right).write("wrong", wrong);
        assert_eq!(sandbox.duipai(&format!("solve {problem} < input")).exits(0).stdout, right);
        sandbox.duipai(&format!("judge {problem} input right")).exits(0).prints("accepted");
        sandbox.duipai(&format!("judge {problem} input wrong")).exits(1).prints("wrong-answer");
    }
}

#[test]
fn ball_moves_are_played_and_an_illegal_one_is_pictured() {
    let sandbox = Sandbox::empty();
    sandbox.write("input", BALLS).write("wrong", "2\n3 1\n1 3\n");
    sandbox.duipai("solve ball input | duipai judge ball input -").exits(0).prints("accepted");
    sandbox.duipai("judge ball input wrong").exits(1).prints("move 1").prints("2 | 2 1 2");
    let verdict = sandbox.report("judge ball input wrong", 1);
    assert_eq!(verdict["verdict"], "wrong-answer");
    mentions(&verdict["message"], "pole 3");
}

#[test]
fn sliding_moves_are_printed_and_judged() {
    let sandbox = Sandbox::empty();
    sandbox.write("input", SOLVABLE).write("wrong", "YES\n1\nU\n");
    assert_eq!(sandbox.duipai("solve sliding input --moves").exits(0).stdout, "YES\n1\nD\n");
    sandbox.duipai("solve sliding input --moves | duipai judge sliding input - --moves").exits(0);
    sandbox.duipai("judge sliding input wrong --moves").exits(1);
    sandbox.duipai("solve ball input --moves").exits(2).complains("--moves is for sliding");
}

#[test]
fn an_illegal_input_is_placed() {
    let sandbox = Sandbox::empty();
    sandbox.write("bad.in", "2 3\n1 1 2\n2 1 3\n");
    sandbox.duipai("validate ball bad.in").exits(1).prints("bad.in:3:5");
    mentions(&sandbox.report("validate ball < bad.in", 1)["message"], "<stdin>:3:5");
    for command in ["solve ball bad.in", "judge ball bad.in bad.in", "shrink ball bad.in"] {
        sandbox.duipai(command).exits(2).complains("bad.in:3:5");
    }
    sandbox.duipai("validate ball missing.in").exits(2).complains("missing.in");
}

#[test]
fn generated_inputs_are_legal_and_follow_the_seed() {
    let sandbox = Sandbox::sum();
    let listed = sandbox.duipai("list --json").exits(0).json();
    let builtin = listed["problems"].as_array().unwrap().iter().map(|it| it["name"].as_str());
    for problem in builtin.flatten().chain(["sum.spec"]) {
        let input = |seed| sandbox.duipai(&format!("gen {problem} --seed {seed}")).exits(0).stdout;
        assert_eq!(input(1), input(1));
        assert!((2..6).any(|seed| input(seed) != input(1)), "{problem}");
        sandbox.write("input", input(1)).duipai(&format!("validate {problem} input")).exits(0);
    }
    assert!(sandbox.duipai("gen ball --seed 1 --size max").stdout.starts_with("50 400\n"));
    sandbox.duipai("gen ball").exits(0).complains("seed");
}

#[test]
fn a_spec_is_solved_and_judged_by_its_programs() {
    let sandbox = Sandbox::sum();
    sandbox.write("input", "\u{feff}2\r\n3\t4\r\n\r\n").write("right", "7").write("wrong", "8");
    assert_eq!(sandbox.duipai("solve sum.spec input -s ok.c").exits(0).stdout, "7\n");
    sandbox.duipai("judge sum.spec input right -r ok.c").exits(0);
    sandbox.duipai("judge sum.spec input wrong -r ok.c").exits(1).prints("expected \"7\"");
    sandbox.duipai("judge sum.spec input wrong").exits(2).complains("nothing to judge with");
}

#[test]
fn mistakes_in_a_command_exit_with_2_and_say_why() {
    let sandbox = Sandbox::sum();
    sandbox.write("typo.spec", "n: 1..5\na[m]: 1..5\n");
    let mistakes = [
        ("run nope", "no problem `nope`"),
        ("run ok.c", "is a program, not a problem"),
        ("run sum.spec", "between ok.c and wrong.c: name one with -s"),
        ("run -s ok.c", "between sum.spec and typo.spec"),
        ("run typo.spec -s ok.c", "typo.spec:2:3"),
        ("run sum.spec -s nope.c -r ok.c", "nope.c"),
        ("run ball --cases 0", "no case was judged"),
        ("run ball --time soon", "not a time"),
        ("run ball --shard 3/2 --seed 1", "K/N"),
        ("run ball --shard 1/2", "--seed"),
        ("replay ball:7", "not a replay token"),
    ];
    for (command, reason) in mistakes {
        sandbox.duipai(command).exits(2).complains(reason);
        mentions(&sandbox.report(command, 2)["errors"][0]["message"], reason);
    }
}

#[test]
fn help_and_completions_cover_the_commands() {
    let sandbox = Sandbox::empty();
    sandbox.duipai("--help").exits(0).prints("Examples:");
    sandbox.duipai("list").exits(0).prints("sliding-grid");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.duipai(&format!("completions {shell}")).exits(0).prints("shrink-time");
    }
    sandbox.duipai("completions bash | bash -n").exits(0);
}
