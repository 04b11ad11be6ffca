//! What is kept of a program's stderr, however much it prints.

use crate::program::bytes::keep_last;
use crate::program::run::Run;

/// Enough for a sanitizer's whole report.
const END_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct CapturedStderr {
    pub start: Vec<u8>,
    /// At least the last `END_BYTES`, or all of it if it is shorter.
    pub end: Vec<u8>,
}

impl CapturedStderr {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        let room = Run::STDERR_START_BYTES - self.start.len();
        self.start.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.end.extend_from_slice(bytes);
        // Trimming only at twice the size keeps its cost in proportion to what is printed.
        if self.end.len() > 2 * END_BYTES {
            keep_last(&mut self.end, END_BYTES);
        }
    }
}
