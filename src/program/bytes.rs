//! Small helpers for byte strings and sizes.

pub const MIB: u64 = 1 << 20;

/// Drops all but the last `count` bytes.
pub fn keep_last(bytes: &mut Vec<u8>, count: usize) {
    bytes.drain(..bytes.len().saturating_sub(count));
}

pub fn contains(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.windows(needle.len()).any(|window| window == needle)
}
