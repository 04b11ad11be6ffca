//! Users' programs under duipai, beside a bash loop, oj or a plain compile doing the same work.
//!
//! Arguments choose parts: a word of a row's name, `waits` or `rest`. `--soak` runs a ten-minute
//! campaign instead, and prints what it holds on to. Linux only.

mod procfs;
mod throughput;
mod waits;
mod workbench;

use std::time::{Duration, Instant};

use workbench::Workbench;

const SECONDS: u32 = 4;

fn main() {
    let bench = Workbench::new();
    if std::env::args().any(|argument| argument == "--soak") {
        return soak(&bench);
    }
    let words: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    throughput::print_table(&bench, is_wanted);
    if is_wanted("waits") {
        waits::print_table(&bench);
    }
    if is_wanted("rest") {
        match bench.oj(150) {
            Some(rate) => println!("\noj on the C++ programs: {rate:.0} cases/s"),
            None => println!("\noj was not measured: pip install online-judge-tools"),
        }
        throughput::print_gain_of_two_jobs(&bench);
        own_share(&bench);
    }
}

/// The harness's CPU time over a stretch of a one-job campaign on 2e5-element inputs.
fn own_share(bench: &Workbench) {
    let mut campaign =
        bench.start("large.spec -s fast.cpp -r other.cpp --jobs 1 --size max", SECONDS + 3);
    std::thread::sleep(Duration::from_secs(2));
    let (started, before) = (Instant::now(), procfs::cpu_seconds(campaign.id()));
    std::thread::sleep(Duration::from_secs(SECONDS.into()));
    let share = (procfs::cpu_seconds(campaign.id()) - before) / started.elapsed().as_secs_f64();
    assert!(campaign.wait().expect("it was started").success());
    println!("On 2e5 elements, the harness's own work is {:.0}% of the time", share * 100.0);
}

fn soak(bench: &Workbench) {
    let campaign = bench.start("small.spec -s fast.cpp -s Run.java -s fast.py -r other.cpp", 610);
    println!(
        "| Minute | Harness, KiB | With its children, KiB | Descriptors | Processes |\n|---|---|---|---|---|"
    );
    for minute in 1..=10 {
        std::thread::sleep(Duration::from_secs(60));
        let family = procfs::family(campaign.id());
        let all: u64 = family.iter().map(|&id| procfs::resident_kib(id)).sum();
        let (own, descriptors) =
            (procfs::resident_kib(campaign.id()), procfs::descriptors(campaign.id()));
        println!("| {minute} | {own} | {all} | {descriptors} | {} |", family.len());
    }
    println!("\n{} cases", workbench::report(campaign)["cases"]);
}
