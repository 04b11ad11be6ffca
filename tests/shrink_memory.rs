//! The shrinker's peak memory, as a multiple of the size of its input.
//!
//! This is a test program of its own, since it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Write;

use duipai::internals::{AnyFormat, TokenInputs};

/// Enough to outweigh the fixed costs. More would only make the test slow.
const VALUES: u64 = 20_000;
const MOST_TIMES_THE_INPUT: f64 = 10.0;

thread_local! {
    static BYTES_IN_USE: Cell<isize> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// Counts the bytes that each thread has allocated, so tests can run side by side.
struct CountingAllocator;

fn count(bytes: isize) {
    BYTES_IN_USE.set(BYTES_IN_USE.get() + bytes);
    PEAK_BYTES.set(PEAK_BYTES.get().max(BYTES_IN_USE.get()));
}

// SAFETY: every call goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, new_size) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// A number below `bound` that looks random.
fn scrambled(index: u64, bound: u64) -> u64 {
    let mixed = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 20) % bound
}

fn array(bound: u64) -> String {
    let values: Vec<_> = (0..VALUES).map(|index| scrambled(index, bound).to_string()).collect();
    format!("{VALUES}\n{}\n", values.join(" "))
}

/// Shrinks `text` under the hardest condition for memory: a few candidates of nearly its size
/// fail and no others do, so every pass runs on a large input.
fn assert_shrinks_within_the_limit(spec: &str, text: &str) {
    let format = AnyFormat::spec(spec.as_bytes()).unwrap();
    let failures = Cell::new(0);
    let fails = |candidate: &[u8]| {
        let fails = failures.get() < 3 && candidate.len() > text.len() / 10 * 9;
        failures.set(failures.get() + u32::from(fails));
        fails
    };
    let before = BYTES_IN_USE.get();
    PEAK_BYTES.set(before);
    let (shrunk, _) = format.shrink(text.as_bytes(), fails);
    let times = (PEAK_BYTES.get() - before) as f64 / text.len() as f64;
    println!("{times:.1} times the input");
    assert_ne!(shrunk, text.as_bytes());
    assert!(times <= MOST_TIMES_THE_INPUT, "it took {times:.1} times the input's size");
}

#[test]
fn an_array_of_large_numbers() {
    assert_shrinks_within_the_limit("n: 1..1e7\na[n]: 0..1e9", &array(1_000_000_000));
}

#[test]
fn an_array_of_digits() {
    assert_shrinks_within_the_limit("n: 1..1e7\na[n]: 0..9", &array(10));
}

#[test]
fn a_tree() {
    let vertices = VALUES / 2;
    let mut text = format!("{vertices}\n");
    for child in 2..=vertices {
        writeln!(text, "{child} {}", 1 + scrambled(child, child - 1)).unwrap();
    }
    assert_shrinks_within_the_limit("n: 1..1e7\ntree(n)", &text);
}

/// It counts the room that vectors keep for growing, which is never resident.
const MAX_TIMES_THE_TEXT: isize = 8;
const EVALUATIONS: usize = 12;

#[test]
fn the_first_steps_take_a_small_multiple_of_any_shape_of_input() {
    for spec in [
        "n: 1..3e4\na[n]: 1..1e9",
        "n: 1..3e4\np[n]: perm",
        "n: 1..3e4\na[n]: 1..1e9 distinct",
        "n: 1..3e4\na[n]: 0..9 sorted",
        "s: string(1..6e4, \"a-z\")",
        "n: 1..250, m: 1..250\ng: grid(n, m, \".#\", once \"S\")",
        "n: 2..2e4\ntree(n)",
    ] {
        let text = TokenInputs::of_spec(spec).of_token("p:v1:1:max-extreme:2").unwrap();
        let format = AnyFormat::spec(spec.as_bytes()).unwrap();
        let before = BYTES_IN_USE.get();
        PEAK_BYTES.set(before);
        let evaluations = Cell::new(0);
        // After a few evaluations everything fails, which ends the shrinking soon.
        format.shrink(&text, |candidate| {
            evaluations.set(evaluations.get() + 1);
            evaluations.get() > EVALUATIONS || candidate.len() > text.len() * 9 / 10
        });
        let times = (PEAK_BYTES.get() - before) / text.len() as isize;
        assert!(times < MAX_TIMES_THE_TEXT, "{times} times the text, for {spec}");
    }
}
