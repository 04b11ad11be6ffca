//! Drafts of specs: `infer`, and `init` and `run` in a folder with samples.

use crate::sandbox::Sandbox;

/// The draft for these samples on one line, without its comments. It must accept them all.
fn draft(samples: &[&str], statement: Option<&str>) -> String {
    let sandbox = Sandbox::empty();
    for (number, sample) in samples.iter().enumerate() {
        sandbox.write(&format!("samples/{number}.in"), sample);
    }
    let option = statement.map_or("", |_| "--statement statement.md");
    sandbox.write("statement.md", statement.unwrap_or_default());
    sandbox.duipai(&format!("infer samples {option} > draft.spec")).exits(0);
    for number in 0..samples.len() {
        sandbox.duipai(&format!("validate draft.spec samples/{number}.in")).exits(0);
    }
    let text = sandbox.read("draft.spec");
    let lines = text.lines().skip(1).map(|line| line.split("# check").next().unwrap().trim());
    lines.collect::<Vec<_>>().join("; ")
}

#[test]
fn the_samples_alone_give_the_shape() {
    let shapes: [(&[&str], &str); 11] = [
        (&["3 7\n5 -1 9\n", "\u{feff}1\t8\r\n\r\n4\r\n"], "n: 1..3, x: 7..8; a[n]: -1..9"),
        (&["2 4\n#..#\n.#.#\n"], "n: 2..2, m: 4..4; s: grid(n, m, \"#.\")"),
        (&["2 3\n9 8 7\n6 5 4\n", "1 5\n9 9 9 9 9"], "n: 1..2, m: 3..5; a[n][m]: 4..9"),
        (&["2\n3\n7 8 9\n1\n7\n"], "t: 2..2; repeat t {; n: 1..3; a[n]: 7..9; }"),
        (&["4\n1 2 50\n3 1 60\n3 4 70\n"], "n: 4..4; tree(n), z: 50..70"),
        (&["3 4\n0 1\n1 2\n2 0\n1 0\n"], "n: 3..3, m: 4..4; graph(n, m, from 0)"),
        (&["5\n3 1 5 2 4\n"], "n: 5..5; a[n]: perm"),
        (
            &["4\nadd 10 20\nask 30\nadd 11 21\nask 31\n"],
            "n: 4..4; repeat n {; choose {; \"add\", x: 10..11, y: 20..21; \"ask\", z: 30..31; }; }",
        ),
        (&["6\n010011\n", "2\n11\n"], "n: 2..6; s: string(n, \"01\")"),
        (
            &["7 8\n9 9\n8 7\n0 0\n", "9 7\n0 0\n"],
            "repeat 0..3 until \"0 0\" {; x: 7..9, y: 7..9; }",
        ),
        (
            &["0.50 100000000000000000000000\n"],
            "n: real(0.50, 0.50, 2, fixed), x: 100000000000000000000000..100000000000000000000000",
        ),
    ];
    for (samples, expected) in shapes {
        assert_eq!(draft(samples, None), expected);
    }
}

#[test]
fn a_sample_of_the_largest_size_gives_the_shape_too() {
    let n = 100_000;
    let mut sample = format!("{n} 90000\n{}\n", "7000000 ".repeat(n));
    sample.extend((2..=n).map(|child| format!("{child} {}\n", child / 2)));
    sample += &"add 500000 5\nask 600000\n".repeat(45_000);
    let draft = draft(&[&sample], None);
    assert!(draft.contains("; tree(n); repeat ") && draft.contains("; choose {"), "{draft}");
}

#[test]
fn a_statement_gives_names_bounds_and_sums() {
    let samples = ["2\n3 2\n7 -8 9\n1 1\n7\n"];
    let expected = "T: 1..10^4; repeat T {; n: 1..2*10^5, k: 1..n; a[n]: -10^9..10^9; }; require sum(n) <= 2*10^5";
    for statement in [
        r"A story about $k \le 3$ friends.
          \section*{Input}
          The first line has $T$ ($1 \leq T \leq 10^4$). Each test has $n$ and $k$
          ($1 \le k \le n$, $1 \le n \le 2 \cdot 10^5$), and then $a_1, \ldots, a_n$ ($|a_i| \le 10^{9}$).
          The sum of $n$ over all tests does not exceed $2 \cdot 10^5$.
          \section*{Output}",
        "Input\nFirst comes T (1 <= T <= 10^4), then n and k (1 ≤ n ≤ 2×10⁵, 1 ≤ k ≤ n), then a line of\n\
         a[i] (-10^9 <= a[i] <= 10^9). The sum of n is at most 2*10^5.\nOutput\n",
        "## 输入格式\n第一行一个整数 $T$。每组数据第一行两个整数 $n,k$，第二行 $n$ 个整数 $a_i$。\n## 输出格式\n\
         ## 数据范围\n对于 $30\\%$ 的数据，$1\\le n\\le 10$。\n\n对于 $100\\%$ 的数据，$1\\le T\\le 10^4$，\
         $1\\le n\\le 2\\times 10^5$，$1\\le k\\le n$，$-10^9\\le a_i\\le 10^9$。$n$ 的总和不超过 $2\\times 10^5$。",
    ] {
        assert_eq!(draft(&samples, Some(statement)), expected, "{statement}");
    }
}

#[test]
fn counts_that_are_equal_in_the_samples_are_told_apart_by_the_statement_or_marked() {
    let statement =
        "Input\nn and q (1 <= n, q <= 100). Then n integers a_i, and q lines with x_i, y_i.";
    let samples = ["3 3\n7 8 9\n5 6\n6 7\n9 9\n"];
    assert!(draft(&samples, Some(statement)).contains("a[n]: 7..9; repeat q {"));
    let sandbox = Sandbox::empty();
    sandbox.write("1.in", "3 3\n7 8 9\n");
    sandbox.duipai("infer 1.in").exits(0).prints("the count, as n = x in every sample");
}

#[test]
fn every_guess_is_marked_and_a_lack_of_structure_is_said() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("1.in", "3\n7 8 9\n")
        .write("bounds.txt", "1 <= n <= 100")
        .write("wrong.txt", "5 <= n <= 6");
    let checked = "a[n]: 7..9                            # check: bounds of a as in the samples";
    sandbox.duipai("infer 1.in").exits(0).prints(checked).complains("guesses on 2 lines");
    sandbox
        .duipai("infer 1.in --statement bounds.txt")
        .exits(0)
        .prints("n: 1..100\n")
        .prints(checked);
    sandbox
        .duipai("infer 1.in --statement wrong.txt")
        .exits(0)
        .complains("no bounds in the statement");

    sandbox
        .write("a.in", "so much\ndepends upon a\nred wheel barrow glazed with\nrain\n")
        .write("b.in", "water\n");
    sandbox.duipai("infer a.in b.in").exits(0).complains("no structure was found");
    sandbox.write("empty.in", "\n").write("none/notes.txt", "");
    sandbox.duipai("infer empty.in").exits(2).complains("the samples are empty");
    sandbox.duipai("infer none").exits(2).complains("holds no sample");
    sandbox.duipai("infer missing.in").exits(2).complains("missing.in");
}

fn folder_with_samples() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .write("samples/1.in", "3\n7 8 9\n")
        .write("samples/1.ans", "24\n")
        .write("samples/2.in", "1\n5\n");
    sandbox.program("main.c", "if (n == 2) sum++;").program("brute.c", "");
    sandbox
}

#[test]
fn init_uses_the_samples_and_programs_that_are_there() {
    let sandbox = folder_with_samples();
    sandbox.duipai("init").exits(0).prints("input.spec is a draft");
    assert_eq!(sandbox.list("."), ["brute.c", "duipai.toml", "input.spec", "main.c", "samples"]);
    sandbox.duipai("check").exits(0);
    assert_eq!(sandbox.finding("run --seed 1 --cases 200")["input"], "2\n5 5\n");
}

#[test]
fn run_without_a_spec_runs_the_samples_and_is_no_pass() {
    let sandbox = folder_with_samples();
    sandbox.duipai("run -s main.c -r brute.c").exits(2).complains("input.spec is now a draft");
    let draft = sandbox.read("input.spec");
    sandbox.program("wrong.c", "sum++;");
    sandbox.duipai("run -s wrong.c -r brute.c").exits(1).complains("chose: input.spec");
    assert_eq!(sandbox.read("input.spec"), draft);
    sandbox.duipai("run input.spec -s main.c -r brute.c --seed 1 --cases 200").exits(1);
}
