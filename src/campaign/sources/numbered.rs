//! The endless cases of one class of the sampler, or of the user's generator: 0, 1, 2 and so on.

use super::{CaseRequest, CaseSource};
use crate::input::sampler_v1::{CaseId, Class};

pub(in crate::campaign) struct NumberedSource {
    next: CaseId,
}

impl NumberedSource {
    pub fn new(class: Class) -> Self {
        Self { next: CaseId { class, index: 0 } }
    }
}

impl CaseSource for NumberedSource {
    fn next(&mut self) -> Option<CaseRequest> {
        let id = self.next;
        self.next.index += 1;
        Some(CaseRequest::Generate(id))
    }
}
