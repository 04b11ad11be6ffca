//! How a solution's time grows with the size of its input.

use std::time::Duration;

/// The slowest run among the inputs of each length, where lengths go by powers of two.
#[derive(Clone, Default)]
pub(crate) struct TimesBySize {
    /// The bytes and the time of each of those runs. No bytes stand for no run.
    slowest: Vec<(u64, Duration)>,
}

impl TimesBySize {
    #[inline]
    pub fn add(&mut self, bytes: u64, time: Duration) {
        let Some(power) = bytes.checked_ilog2().map(|power| power as usize) else { return };
        if self.slowest.len() <= power {
            self.slowest.resize(power + 1, (0, Duration::ZERO));
        }
        if time >= self.slowest[power].1 {
            self.slowest[power] = (bytes, time);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.runs().for_each(|(bytes, time)| self.add(bytes, time));
    }

    /// The shortest input comes first.
    pub fn runs(&self) -> impl Iterator<Item = (u64, Duration)> {
        self.slowest.iter().copied().filter(|&(bytes, _)| bytes > 0)
    }
}
