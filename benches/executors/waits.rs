//! How long a contestant waits for a report.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::workbench::Workbench;

const PRAGMAS: &str = "#pragma GCC optimize(\"O3,unroll-loops\")\n#pragma GCC target(\"avx2\")\n";
const SHALLOW_BUG: &str = "if (n > 2) sum -= a[0];";
const HANG: &str = "for (volatile bool is_stuck = n > 2 && a[0] == a[1]; is_stuck;) {}";
const TIME_LIMIT_SECONDS: f64 = 2.0;
/// By then the cache has every precompiled header.
const WARMING_EDITS: usize = 3;

pub fn print_table(bench: &Workbench) {
    println!(
        "\n| Wait | To the finding, s | To the end | Beside | Ratio, to the finding |\n|---|--:|--:|---|--:|"
    );
    let compile = |file: &str| {
        let started = Instant::now();
        bench.bash(&format!("c++ -O2 -o plain {file}"));
        started.elapsed().as_secs_f64()
    };
    let print_row = |name: &str, (finding, end): (f64, f64), baseline: f64, what: &str| {
        println!(
            "| {name} | {finding:.1} | {end:.1} | {what}, {baseline:.1} s | {:.2} |",
            finding / baseline
        );
    };
    edit(bench, "", SHALLOW_BUG);
    let compiles = compile("edited.cpp") + compile("contest.cpp");
    print_row("the very first run", wait(bench, "wrong-answer"), compiles, "compiling both");
    for (name, start) in
        [("after an edit", ""), ("the same, with two `#pragma GCC` lines", PRAGMAS)]
    {
        let mut waited = (0.0, 0.0);
        for _ in 0..=WARMING_EDITS {
            edit(bench, start, SHALLOW_BUG);
            waited = wait(bench, "wrong-answer");
        }
        print_row(name, waited, compile("edited.cpp"), "one `g++ -O2`");
    }
    edit(bench, "", HANG);
    wait(bench, "time-limit");
    print_row("a hang, built already", wait(bench, "time-limit"), TIME_LIMIT_SECONDS, "the limit");
}

/// Each call writes a source that the cache has not seen.
fn edit(bench: &Workbench, start: &str, bug: &str) {
    let source = fs::read_to_string(bench.path("contest.cpp")).expect("it was copied");
    let edited = format!("{start}{}// {:?}\n", source.replace("// BUG", bug), Instant::now());
    fs::write(bench.path("edited.cpp"), edited).expect("the folder can be written");
}

/// The seconds until a finding with this verdict is printed, and until duipai ends.
fn wait(bench: &Workbench, verdict: &str) -> (f64, f64) {
    bench.bash("rm -rf corpus");
    let started = Instant::now();
    let mut command = bench.duipai("run contest.spec -s edited.cpp -r contest.cpp --seed 1");
    command.env("DUIPAI_CACHE", bench.path("cache")).stdout(Stdio::piped());
    let mut campaign = command.spawn().expect("duipai runs");
    let mut lines =
        BufReader::new(campaign.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
    let first_line = lines.next().unwrap_or_default();
    let to_finding = started.elapsed().as_secs_f64();
    assert!(first_line.starts_with(verdict), "{first_line}");
    lines.for_each(drop);
    assert_eq!(campaign.wait().expect("it was started").code(), Some(1));
    (to_finding, started.elapsed().as_secs_f64())
}
