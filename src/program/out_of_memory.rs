//! Recognises what the languages' runtimes print when they run out of memory or stack.

use super::bytes::contains;

#[derive(Clone, Copy, PartialEq, Eq)]
enum MemoryMessage {
    /// An allocation was refused, which counts as exceeding the memory limit.
    RefusedAllocation,
    /// A judge would report a runtime error, but the cause is still the size of the input.
    OutOfMemoryOrStack,
}

const MESSAGES: [(&str, MemoryMessage); 8] = [
    // C++
    ("std::bad_alloc", MemoryMessage::RefusedAllocation),
    // Python. Without the newline it also matches other exceptions, such as numpy's.
    ("\nMemoryError", MemoryMessage::RefusedAllocation),
    ("MemoryError", MemoryMessage::OutOfMemoryOrStack),
    ("RecursionError", MemoryMessage::OutOfMemoryOrStack),
    // Java
    ("java.lang.OutOfMemoryError", MemoryMessage::RefusedAllocation),
    ("StackOverflowError", MemoryMessage::OutOfMemoryOrStack),
    // Rust
    ("memory allocation of ", MemoryMessage::RefusedAllocation),
    ("has overflowed its stack", MemoryMessage::OutOfMemoryOrStack),
];

pub fn reports_refused_allocation(stderr: &[u8]) -> bool {
    MESSAGES.iter().any(|&(message, meaning)| {
        meaning == MemoryMessage::RefusedAllocation && contains(stderr, message.as_bytes())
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
    fn only_a_refused_allocation_exceeds_the_memory_limit() {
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
