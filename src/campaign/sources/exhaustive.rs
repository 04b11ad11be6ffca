//! Every tiny input of a format, from the smallest up.

use super::{CaseRequest, CaseSource};
use crate::campaign::inputs::Inputs;
use crate::case::Case;
use crate::evaluation::Evaluation;
use crate::input::sampler_v1::{CaseId, Class, Exhausted};

pub(in crate::campaign) struct ExhaustiveSource<'a> {
    inputs: &'a Inputs,
    next_index: u64,
    /// How many got an answer that was judged right.
    passed: u64,
    highest_run: u64,
}

impl<'a> ExhaustiveSource<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Self { inputs, next_index: 0, passed: 0, highest_run: 0 }
    }
}

impl CaseSource for ExhaustiveSource<'_> {
    fn next(&mut self) -> Option<CaseRequest> {
        let index = self.next_index;
        if !self.inputs.has_tiny_input(index) {
            return None;
        }
        self.next_index += 1;
        Some(CaseRequest::Generate(CaseId { class: Class::Exhaustive, index }))
    }

    fn observe(&mut self, cases: &[Case], evaluations: &[Evaluation]) {
        for (case, evaluation) in cases.iter().zip(evaluations) {
            if let Some(CaseId { class: Class::Exhaustive, index }) = case.origin.case_id() {
                self.passed += u64::from(evaluation.outcome.is_right());
                self.highest_run = self.highest_run.max(index);
            }
        }
    }

    /// Nothing is claimed if an input was left out, as by a shard or a validator, or not judged.
    fn exhausted(&self) -> Option<Exhausted> {
        let has_no_gap = self.passed == self.highest_run + 1;
        if has_no_gap { self.inputs.exhausted_by(self.passed) } else { None }
    }
}
