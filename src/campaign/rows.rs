//! Collects a row for each stored input that a check runs.

use std::path::Path;

use super::batch::BatchObserver;
use crate::case::Case;
use crate::evaluation::Evaluation;
use crate::results::TestRow;
use crate::text::natural_order;
use crate::{corpus, interrupt};

#[derive(Default)]
pub(super) struct RowCollector {
    /// Those of files that a person or another tool wrote.
    tests: Vec<TestRow>,
    saved_findings: Vec<TestRow>,
}

impl RowCollector {
    pub fn add_error(&mut self, file: &Path) {
        self.tests.push(TestRow::of_error(corpus::test_name(file)));
    }

    /// The tests by their names, and then the saved findings. They are run in the order of their sizes.
    pub fn into_sorted(mut self) -> Vec<TestRow> {
        self.tests.sort_by_cached_key(|row| natural_order(&row.name));
        self.tests.extend(self.saved_findings);
        self.tests
    }
}

impl BatchObserver for RowCollector {
    fn observe(&mut self, cases: &[Case], evaluations: &[Evaluation]) {
        for (case, evaluation) in cases.iter().zip(evaluations) {
            let Some(file) = case.origin.file() else { continue };
            let row = TestRow::new(corpus::test_name(file), case.text(), evaluation);
            if corpus::is_saved_finding(file, case.text()) {
                self.saved_findings.push(row);
            } else {
                self.tests.push(row);
            }
        }
    }

    fn should_stop(&self) -> bool {
        interrupt::is_requested()
    }
}
