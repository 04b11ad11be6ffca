//! What one trial covered. Its size does not grow with the number of cases.

use std::collections::BTreeSet;

use super::CaseId;
use crate::input::Size;
use crate::input::sampler_v1::Class;
use crate::input::{Case, fingerprint};
use crate::judge::Judged;

/// Distinct inputs are counted exactly up to this many, and beyond it to within a few percent.
const EXACT_DISTINCT: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// Cases that the solution ran on, and those whose answer was then judged too.
    pub cases: u64,
    pub compared: u64,
    pub by_size: [u64; Size::ALL.len()],
    /// Drafts thrown away, cases given up on, and the rule that the last of those broke.
    pub rejected: u64,
    pub given_up: u64,
    pub reason: Option<String>,
    /// The longest input run, and the longest compared, with their lengths in bytes.
    pub largest: Option<(usize, CaseId)>,
    pub largest_compared: Option<(usize, CaseId)>,
    /// The largest absolute value in any input run, and in any compared.
    pub magnitude: u64,
    pub magnitude_compared: u64,
    /// Whether any input had a count, without which sizes mean nothing.
    pub has_counts: bool,
    pub most_moves: Option<u64>,
    /// Cases run from the list of tiny inputs, how many passed, and the highest index among them.
    pub tiny: u64,
    pub tiny_passed: u64,
    pub tiny_last: u64,
    /// The lowest fingerprints seen: how low they go shows how many there were.
    lowest: BTreeSet<u64>,
    /// Above this, a fingerprint is known not to be among the lowest.
    ceiling: Option<u64>,
}

fn longer(a: Option<(usize, CaseId)>, b: Option<(usize, CaseId)>) -> Option<(usize, CaseId)> {
    if a.map(|a| a.0) >= b.map(|b| b.0) { a } else { b }
}

impl Tally {
    /// An empty tally to be [`merge`](Self::merge)d into this one.
    pub fn child(&self) -> Self {
        Self { ceiling: self.ceiling, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, id: CaseId, case: &Case, judged: &Judged) {
        self.cases += 1;
        self.has_counts |= case.extent.largest_count > 0;
        self.by_size[id.class.size() as usize] += 1;
        self.largest = longer(self.largest, Some((case.text.len(), id)));
        self.magnitude = self.magnitude.max(case.extent.magnitude);
        if !matches!(judged, Judged::Undecided) {
            self.compared += 1;
            self.largest_compared = longer(self.largest_compared, Some((case.text.len(), id)));
            self.magnitude_compared = self.magnitude_compared.max(case.extent.magnitude);
        }
        if let Judged::Right(moves) = judged {
            self.most_moves = self.most_moves.max(*moves);
        }
        if id.class == Class::Exhaustive {
            self.tiny += 1;
            self.tiny_passed += u64::from(matches!(judged, Judged::Right(_)));
            self.tiny_last = self.tiny_last.max(id.index);
        }
        self.see(fingerprint(&case.text));
    }

    #[inline]
    fn see(&mut self, fingerprint: u64) {
        if self.ceiling.is_none_or(|ceiling| fingerprint < ceiling)
            && self.lowest.insert(fingerprint)
            && self.lowest.len() > EXACT_DISTINCT
        {
            self.ceiling = self.lowest.pop_last();
        }
    }

    pub fn merge(&mut self, other: Tally) {
        self.cases += other.cases;
        self.has_counts |= other.has_counts;
        self.compared += other.compared;
        self.by_size.iter_mut().zip(other.by_size).for_each(|(sum, more)| *sum += more);
        self.rejected += other.rejected;
        self.given_up += other.given_up;
        self.reason = other.reason.or(self.reason.take());
        self.largest = longer(self.largest, other.largest);
        self.largest_compared = longer(self.largest_compared, other.largest_compared);
        self.magnitude = self.magnitude.max(other.magnitude);
        self.magnitude_compared = self.magnitude_compared.max(other.magnitude_compared);
        self.most_moves = self.most_moves.max(other.most_moves);
        self.tiny += other.tiny;
        self.tiny_passed += other.tiny_passed;
        self.tiny_last = self.tiny_last.max(other.tiny_last);
        if other.ceiling.is_some_and(|theirs| self.ceiling.is_none_or(|ours| theirs < ours)) {
            self.ceiling = other.ceiling;
            self.lowest.retain(|&fingerprint| Some(fingerprint) < other.ceiling);
        }
        other.lowest.into_iter().for_each(|fingerprint| self.see(fingerprint));
    }

    /// How many distinct inputs were run, and whether that is exact.
    pub fn distinct(&self) -> (u64, bool) {
        let Some(ceiling) = self.ceiling else { return (self.lowest.len() as u64, true) };
        let estimate = ((EXACT_DISTINCT as u128) << 64) / u128::from(ceiling.max(1));
        (estimate.min(self.cases.into()) as u64, false)
    }

    /// How many tiny inputs, from the first on with none left out, are known to pass.
    pub fn tiny_covered(&self) -> u64 {
        if self.tiny_passed == self.tiny_last + 1 { self.tiny_passed } else { 0 }
    }
}
