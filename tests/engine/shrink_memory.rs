//! How much memory shrinking a large input takes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use duipai::internals::{AnyFormat, TokenInputs};

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

/// Counts the bytes that each thread holds.
struct CountingAllocator;

fn count(bytes: isize) {
    HELD.set(HELD.get() + bytes);
    PEAK.set(PEAK.get().max(HELD.get()));
}

// SAFETY: every call is passed on to the system's allocator unchanged, and counting allocates
// nothing.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's guarantees are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size as isize - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.realloc(pointer, layout, new_size) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// It counts the room that vectors keep for growing, which is never resident.
const MAX_TIMES_THE_TEXT: isize = 8;
const EVALUATIONS: usize = 12;

#[test]
fn shrinking_takes_a_small_multiple_of_the_input() {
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
        let before = HELD.get();
        PEAK.set(before);
        let evaluations = Cell::new(0);
        // After a few evaluations everything fails, which ends the shrinking soon.
        format.shrink(&text, |candidate| {
            evaluations.set(evaluations.get() + 1);
            evaluations.get() > EVALUATIONS || candidate.len() > text.len() * 9 / 10
        });
        let times = (PEAK.get() - before) / text.len() as isize;
        assert!(times < MAX_TIMES_THE_TEXT, "{times} times the text, for {spec}");
    }
}
