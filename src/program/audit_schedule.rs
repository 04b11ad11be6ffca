//! Chooses which ordinary runs to audit: to repeat with the plain build in a fresh process.
//!
//! The numbers are tuned by hand. They trade speed against how soon a difference is noticed.

use std::time::Duration;

/// So many runs are audited before any is trusted.
const FIRST_RUNS: u32 = 3;

/// An input is audited if it is over this many times the size of any audited before.
const GROWTH_FACTOR: usize = 4;
/// Inputs of fewer bytes count as this large, as their size says little.
const SMALL_INPUT_BYTES: usize = 64;

// An audit is due when the runs since the last one have taken some multiple of its time. The
// multiple rises by one with each audit, so audits take 2.5% of the time at first and 0.5% later.
const FIRST_TIME_MULTIPLE: u32 = 40;
const GREATEST_TIME_MULTIPLE: u32 = 200;

/// A program has one of these. Each batch splits off a copy, and merges it back when it ends.
#[derive(Clone, Copy, Default)]
pub struct AuditSchedule {
    audit_count: u32,
    largest_audited_input: usize,
    /// The CPU time of the runs since the last audit.
    unaudited_time: Duration,
    /// The CPU time of the last audit.
    audit_time: Duration,
}

impl AuditSchedule {
    /// The copy takes the unaudited time with it, so that only one thread acts on that.
    pub fn split_off(&mut self) -> AuditSchedule {
        let copy = *self;
        self.unaudited_time = Duration::ZERO;
        copy
    }

    pub fn merge(&mut self, copy: AuditSchedule) {
        self.unaudited_time += copy.unaudited_time;
        self.largest_audited_input = self.largest_audited_input.max(copy.largest_audited_input);
        if copy.audit_count > self.audit_count {
            self.audit_count = copy.audit_count;
            self.audit_time = copy.audit_time;
        }
    }

    /// Counts a run, and says whether to audit it. Slow runs are the likeliest to be chosen.
    pub fn add_run(&mut self, input_size: usize, cpu: Duration) -> bool {
        self.unaudited_time += cpu;
        let multiple =
            FIRST_TIME_MULTIPLE.saturating_add(self.audit_count).min(GREATEST_TIME_MULTIPLE);
        self.audit_count < FIRST_RUNS
            || input_size > GROWTH_FACTOR * self.largest_audited_input.max(SMALL_INPUT_BYTES)
            || self.unaudited_time > self.audit_time * multiple
    }

    pub fn add_audit(&mut self, input_size: usize, cpu: Duration) {
        self.audit_count = self.audit_count.saturating_add(1);
        self.largest_audited_input = self.largest_audited_input.max(input_size);
        self.unaudited_time = Duration::ZERO;
        self.audit_time = cpu;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// The positions of the runs that are audited, if every run and audit takes equally long.
    fn audited(input_sizes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut schedule = AuditSchedule::default();
        let mut positions = Vec::new();
        for (position, size) in input_sizes.into_iter().enumerate() {
            if schedule.add_run(size, MILLISECOND) {
                schedule.add_audit(size, MILLISECOND);
                positions.push(position);
            }
        }
        positions
    }

    #[test]
    fn the_first_runs_and_much_larger_inputs_are_audited() {
        assert_eq!(audited([1, 1, 1, 1, 256, 257, 1028, 1029, 5]), [0, 1, 2, 5, 7]);
    }

    #[test]
    fn the_sample_thins_from_one_run_in_44_to_one_in_201() {
        let positions = audited(vec![1; 30_000]);
        let gaps: Vec<_> = positions[2..].windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!((gaps.first(), gaps.last()), (Some(&44), Some(&201)));
        assert!(gaps.is_sorted());
    }
}
