//! Cases that are known in advance: stored inputs, or the one input that a command names.

use super::{CaseRequest, CaseSource};

pub(in crate::campaign) struct ListedSource<'a>(std::slice::Iter<'a, CaseRequest>);

impl<'a> ListedSource<'a> {
    pub fn new(requests: &'a [CaseRequest]) -> Self {
        Self(requests.iter())
    }
}

impl CaseSource for ListedSource<'_> {
    fn next(&mut self) -> Option<CaseRequest> {
        self.0.next().cloned()
    }
}
