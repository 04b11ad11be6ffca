//! Keeps its sum in a static, in a thread-local and in a map, recurses deeply, and exits early.
use std::cell::Cell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};

static SUM: AtomicI64 = AtomicI64::new(0);
thread_local!(static RUNS: Cell<i64> = const { Cell::new(0) });

fn depth(left: u32) -> u32 {
    if left == 0 { 0 } else { std::hint::black_box(depth(left - 1)) + 1 }
}

fn main() {
    let mut times = HashMap::new();
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    for word in text.split_whitespace().skip(1) {
        *times.entry(word.parse::<i64>().unwrap()).or_insert(0) += 1;
    }
    for (number, times) in times {
        SUM.fetch_add(number * times, Ordering::Relaxed);
    }
    let zero = RUNS.replace(1) + i64::from(depth(100_000)) - 100_000;
    println!("{}", SUM.load(Ordering::Relaxed) + zero);
    std::process::exit(0);
}
