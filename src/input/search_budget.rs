//! Bounds the search for values that keep a spec's rules, over one whole input.
//!
//! Each search is bounded by itself, but a long list makes one for every value. Without this, a rule
//! that few numbers keep could take hours over one input. Steps are counted, so the result is the same
//! on every machine.

// These numbers are tuned by hand and not critical.

/// How many steps a search may take on average, and how many more all of an input's may take together.
const STEPS_PER_SEARCH: i64 = 100;
const EXTRA_STEPS: i64 = 400_000;

#[derive(Clone, Copy, Default)]
pub(super) struct SearchBudget {
    /// The steps taken, less those allowed for each search. It is negative while searches are short.
    excess: i64,
    /// The field whose search spent the budget, once one has.
    spent_by: Option<usize>,
}

impl SearchBudget {
    pub fn add_search(&mut self, field: usize, steps: usize) {
        self.excess += steps as i64 - STEPS_PER_SEARCH;
        if self.excess >= EXTRA_STEPS {
            self.spent_by.get_or_insert(field);
        }
    }

    /// Whether there is room for a long search. The other half is kept for short ones, so that a small
    /// input can still be completed after some long searches have failed.
    pub fn is_half_left(self) -> bool {
        self.excess < EXTRA_STEPS / 2
    }

    pub fn spent_by(self) -> Option<usize> {
        self.spent_by
    }

    /// How many steps were taken beyond the usual. It is 0 for most inputs.
    pub fn extra_steps_taken(self) -> u64 {
        self.excess.max(0) as u64
    }
}
