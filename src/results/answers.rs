//! How often each answer came up, in a fixed amount of memory.

use crate::evaluation::BriefAnswer;

/// This many different answers are counted. An answer that dominates is always among them.
const MAX_COUNTED: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct AnswerCounts {
    counts: Vec<(BriefAnswer, u64)>,
    /// All answers, whether or not they are among the counted ones.
    total: u64,
}

impl AnswerCounts {
    #[inline]
    pub fn add(&mut self, answer: BriefAnswer) {
        self.total += 1;
        let has_room = self.counts.len() < MAX_COUNTED;
        match self.counts.iter_mut().find(|(known, _)| known.is_same(&answer)) {
            Some((_, count)) => *count += 1,
            None if has_room => self.counts.push((answer, 1)),
            None => {}
        }
    }

    pub fn merge(&mut self, other: &AnswerCounts) {
        self.total += other.total;
        for &(answer, more) in &other.counts {
            match self.counts.iter_mut().find(|(known, _)| known.is_same(&answer)) {
                Some((_, count)) => *count += more,
                None => self.counts.push((answer, more)),
            }
        }
        self.counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        self.counts.truncate(MAX_COUNTED);
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// The commonest first. Unless [`Self::is_exact`], a count may be too low.
    pub fn commonest(&self) -> Vec<(BriefAnswer, u64)> {
        let mut counts = self.counts.clone();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    pub fn is_exact(&self) -> bool {
        self.counts.iter().map(|(_, count)| count).sum::<u64>() == self.total
    }

    /// Whether there were answers, and all were blank.
    pub fn are_all_blank(&self) -> bool {
        matches!(&self.counts[..], [(answer, _)] if answer.is_blank())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts_of(numbers: impl Iterator<Item = u32>) -> AnswerCounts {
        let mut counts = AnswerCounts::default();
        for number in numbers {
            counts.add(BriefAnswer::of_output(format!("{number}\n").as_bytes()));
        }
        counts
    }

    #[test]
    fn an_answer_that_dominates_late_is_still_counted() {
        let mut counts = counts_of(1..100);
        counts.merge(&counts_of([0; 500].into_iter()));
        let (answer, count) = counts.commonest()[0];
        assert_eq!((answer.text(), count, counts.total()), (Some(&b"0"[..]), 500, 599));
        assert!(!counts.is_exact() && counts_of(0..5).is_exact());
    }
}
