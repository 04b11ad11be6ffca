//! A report as the result of a test.

use super::console;
use crate::results::{Report, Status};
use crate::warning::Warning;

impl Report {
    /// Makes the report the result of a test. Any warning is printed on standard error.
    ///
    /// # Panics
    ///
    /// With the report, if it has a finding or an error, or if the corpus holds an input that is no
    /// longer legal.
    #[track_caller]
    pub fn assert(&self) {
        // A regression test that no longer runs must not go on passing.
        let is_skipped_input = |warning| matches!(warning, &Warning::IllegalStoredInput(_));
        let has_skipped_input = self.warnings.as_slice().iter().any(is_skipped_input);
        assert!(self.status() == Status::Passed, "\n{self}");
        assert!(
            !has_skipped_input,
            "the corpus has a file that was not run; mend or delete it\n{self}"
        );
        self.warnings().for_each(console::warn);
    }
}
