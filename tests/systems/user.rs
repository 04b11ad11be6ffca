//! What a user meets first: the README's example, names in Chinese, and tokens from another system.

use crate::sandbox::{Sandbox, is_windows, mentions, text};

#[test]
fn the_readmes_example_finds_its_bug_and_its_token_replays() {
    let sandbox = Sandbox::empty();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/divisible-sums");
    for name in ["divisible-sums.spec", "fast.cpp", "brute.cpp"] {
        sandbox.write(name, std::fs::read(format!("{example}/{name}")).unwrap());
    }
    let readme = include_str!("../../README.md");
    let command = |start| readme.lines().find_map(|line| line.strip_prefix(start)).unwrap();
    let found = sandbox.finding(&format!("{} --cases 5000", command("$ duipai ")));
    assert!(text(&found["input"]).starts_with("2 2\n"), "{found}");
    sandbox.duipai(command("  reproduce duipai ")).exits(1).prints("wrong-answer");
}

#[test]
fn a_seed_gives_the_same_input_on_every_system() {
    let sandbox = Sandbox::empty();
    let spec = "n: 2..50\na[n]: -1e18..1e18\ntree(n), w: real(0, 1, 9)\ns: string(n, \"a-z\")\n";
    sandbox.write("a.spec", spec);
    let mut inputs = String::new();
    for problem in ["a.spec", "2048", "sliding", "ball"] {
        for size in ["small", "medium"] {
            inputs +=
                &sandbox.duipai(&format!("gen {problem} --seed 7 --size {size}")).exits(0).stdout;
        }
    }
    assert_eq!(&blake3::hash(inputs.as_bytes()).to_hex()[..16], "6e27e4b447f92259");
}

#[test]
fn the_built_in_solvers_agree_with_their_oracles() {
    Sandbox::empty().duipai("run --seed 1 --cases 60 --size tiny,small,modest").exits(0);
}

#[test]
fn chinese_names_and_spaces_work_and_the_reproduce_line_does() {
    let sandbox = Sandbox::sum();
    sandbox.write("第 1 题/求和.spec", sandbox.read("sum.spec")).program("第 1 题/暴力.c", "");
    sandbox.program("第 1 题/正解.c", "sum += n == 2;").write("第 1 题/错.c", "int main() { x }");
    let run = "run '第 1 题/求和.spec' -r '第 1 题/暴力.c' --seed 1 --cases 100 --size tiny";
    let finding = sandbox.finding(&format!("{run} -s '第 1 题/正解.c'"));
    let reproduce = text(&finding["reproduce"]);
    assert!(!is_windows() || !reproduce.contains(['%', '\'']), "{reproduce}");
    sandbox.sh(reproduce).exits(1).prints("wrong-answer");
    sandbox.duipai(&format!("{run} -s '第 1 题/错.c'")).exits(2).complains("错.c:1:");
}

#[test]
fn a_pause_is_harmless_or_gets_a_hint() {
    let sandbox = Sandbox::sum();
    sandbox.write("t/1.in", "1\n5\n").write("t/1.ans", "5\n").program("a.c", "system(\"pause\");");
    if is_windows() {
        mentions(&sandbox.finding("check t -s a.c")["message"], "take it out");
    } else {
        sandbox.duipai("check t -s a.c").exits(0);
    }
}

#[test]
fn an_executable_is_found_without_its_ending() {
    let sandbox = Sandbox::sum();
    sandbox.write("t/1.in", "1\n5\n").write("t/1.ans", "5\n");
    sandbox.sh("${DUIPAI_TEST_CC:-gcc} ok.c -o a").exits(0);
    sandbox.duipai("check t -s a").exits(0);
}
