//! A validator that holds inputs to a second format, as a subtask's inputs are held to the whole spec.

use std::sync::Arc;

use super::validator::{Rejection, Validator};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::RunMode;
use crate::input::{self, Format};

pub(crate) struct FormatValidator(pub Arc<dyn Format>);

impl Validator for FormatValidator {
    fn validate(&self, cases: &[Case], _: RunMode) -> Result<Vec<Option<Rejection>>, Error> {
        let rejection = |case: &Case| {
            let invalid = input::read(case.text(), |source| self.0.walk(source)).err()?;
            Some(Rejection {
                validator: "of the whole spec".to_owned(),
                reason: invalid.to_string(),
            })
        };
        Ok(cases.iter().map(rejection).collect())
    }
}
