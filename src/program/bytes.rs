//! Small helpers for byte strings and sizes.

pub const MIB: u64 = 1 << 20;

/// Drops all but the last `count` bytes.
pub fn keep_last(bytes: &mut Vec<u8>, count: usize) {
    bytes.drain(..bytes.len().saturating_sub(count));
}

pub fn contains(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.windows(needle.len()).any(|window| window == needle)
}

/// Turns each CRLF into LF.
pub fn drop_carriage_returns(bytes: &mut Vec<u8>) {
    bytes.dedup_by(|byte, before| {
        let is_line_end = (*before, *byte) == (b'\r', b'\n');
        if is_line_end {
            *before = b'\n';
        }
        is_line_end
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_carriage_return_before_a_line_feed_is_dropped() {
        let mut bytes = b"a\r\n\r\n\nb\rc\r\r\n\r".to_vec();
        drop_carriage_returns(&mut bytes);
        assert_eq!(bytes, b"a\n\n\nb\rc\r\n\r");
    }
}
