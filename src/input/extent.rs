//! How large an input is, in a few numbers.

use super::record::Site;

/// How demanding an input is, for guessing whether a slow reference can answer it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub largest_count: u64,
    /// The largest count of any other name.
    pub second_count: u64,
    /// Where the largest count comes from.
    pub largest_site: Site,
    /// The largest absolute value of any number that is not a count.
    pub magnitude: u64,
}

impl Extent {
    /// The largest absolute value of any number, whether or not it is a count.
    pub fn largest_number(self) -> u64 {
        self.largest_count.max(self.magnitude)
    }

    /// Whether one of its two largest counts is smaller than `other`'s, and neither is larger.
    pub fn has_smaller_counts_than(self, other: Extent) -> bool {
        let largest = self.largest_count.cmp(&other.largest_count);
        let second = self.second_count.cmp(&other.second_count);
        largest.is_le() && second.is_le() && (largest.is_lt() || second.is_lt())
    }

    #[inline]
    pub(super) fn add_number(&mut self, magnitude: u64) {
        self.magnitude = self.magnitude.max(magnitude);
    }

    pub(super) fn add_count(&mut self, site: Site, count: u64) {
        if site != self.largest_site {
            self.second_count = self.second_count.max(count.min(self.largest_count));
        }
        if count > self.largest_count {
            self.largest_count = count;
            self.largest_site = site;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::input::spec::Spec;
    use crate::input::{normalize, sizes};

    fn spec(text: &str) -> Spec {
        Spec::new("test.spec", text.as_bytes()).unwrap()
    }

    #[test]
    fn a_count_with_steps_or_alternatives_is_measured_by_its_value() {
        for domain in ["2..100 step 2", "1 | 6 | 40..50", "3 | 6"] {
            let format = spec(&format!("n: {domain}\na[n]: 0..9"));
            let text = b"6\n0 0 0 0 0 0\n";
            assert_eq!(normalize(&format, text).unwrap().extent.largest_count, 6, "{domain}");
            assert_eq!(sizes(&format, text), [("n".to_owned(), 6)], "{domain}");
        }
    }

    #[test]
    fn a_count_in_a_branch_that_did_not_fit_is_no_size() {
        let format = spec("choose {\nn: 1..9, a[n]: 0..9\nx: 1..9\n}");
        assert_eq!(sizes(&format, b"7\n"), []);
    }

    #[test]
    fn a_number_is_measured_as_it_is_written() {
        for (domain, text, magnitude) in [
            ("-1000..1000 step 100", "-900", 900),
            ("5 | 1e9", "1000000000", 1_000_000_000),
            ("real(-9, 9, 6)", "-2.5", 3),
            ("real(0, 9, 6)", "2", 2),
            ("\"a\" | \"b\" | \"c\"", "c", 0),
        ] {
            let input = normalize(&spec(&format!("x: {domain}")), text.as_bytes()).unwrap();
            assert_eq!(input.extent.magnitude, magnitude, "{domain}");
        }
    }
}
