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
