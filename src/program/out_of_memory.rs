//! Recognises what the languages' runtimes print when they run out of memory or stack.

use super::bytes::contains;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// An allocation was refused, which counts as passing the memory limit.
    RefusedAllocation,
    /// A judge would report a runtime error, but the cause is still the size of the input.
    OutOfMemoryOrStack,
}

const MESSAGES: [(&str, Meaning); 8] = [
    // C++
    ("std::bad_alloc", Meaning::RefusedAllocation),
    // Python. Without the newline it also matches other exceptions, such as numpy's.
    ("\nMemoryError", Meaning::RefusedAllocation),
    ("MemoryError", Meaning::OutOfMemoryOrStack),
    ("RecursionError", Meaning::OutOfMemoryOrStack),
    // Java
    ("java.lang.OutOfMemoryError", Meaning::RefusedAllocation),
    ("StackOverflowError", Meaning::OutOfMemoryOrStack),
    // Rust
    ("memory allocation of ", Meaning::RefusedAllocation),
    ("has overflowed its stack", Meaning::OutOfMemoryOrStack),
];

pub fn reports_refused_allocation(stderr: &[u8]) -> bool {
    MESSAGES.iter().any(|&(message, meaning)| {
        meaning == Meaning::RefusedAllocation && contains(stderr, message.as_bytes())
    })
}

/// This includes every refused allocation.
pub fn reports_out_of_memory_or_stack(stderr: &[u8]) -> bool {
    MESSAGES.iter().any(|(message, _)| contains(stderr, message.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refused_allocation_passes_the_memory_limit() {
        for (stderr, is_refused, is_out) in [
            ("terminate called after throwing an instance of 'std::bad_alloc'", true, true),
            ("Traceback:\nMemoryError\n", true, true),
            ("Exception in thread \"main\" java.lang.OutOfMemoryError", true, true),
            ("memory allocation of 8 bytes failed", true, true),
            ("Traceback:\nnumpy._ArrayMemoryError", false, true),
            ("Traceback:\nRecursionError: maximum recursion depth", false, true),
            ("java.lang.StackOverflowError", false, true),
            ("thread 'main' has overflowed its stack", false, true),
            ("Traceback:\nValueError", false, false),
        ] {
            assert_eq!(reports_refused_allocation(stderr.as_bytes()), is_refused, "{stderr}");
            assert_eq!(reports_out_of_memory_or_stack(stderr.as_bytes()), is_out, "{stderr}");
        }
    }
}
