//! Says whether inputs keep the guarantees that their format cannot state.

use crate::case::Case;
use crate::error::{Cause, Error};
use crate::evaluation::RunMode;

pub(crate) trait Validator: Send + Sync {
    /// For each of the first cases, at least one, why it is illegal, if it is. An error is only
    /// returned for the first case, so that it cannot hide a failure on an earlier one.
    fn validate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Option<Rejection>>, Error>;

    fn validate_one(&self, case: &Case, mode: RunMode) -> Result<Option<Rejection>, Error> {
        let mut results = self.validate(std::slice::from_ref(case), mode)?;
        Ok(results.pop().flatten())
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("the validator {validator} rejects it: {reason}")]
pub(crate) struct Rejection {
    pub validator: String,
    pub reason: String,
}

impl Cause for Rejection {}

impl Validator for Box<dyn Validator> {
    fn validate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Option<Rejection>>, Error> {
        (**self).validate(cases, mode)
    }
}

/// Several validators accept an input only if each does. With none, every input is legal.
impl<V: Validator> Validator for Vec<V> {
    fn validate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Option<Rejection>>, Error> {
        let mut rejections = vec![None; cases.len()];
        for validator in self {
            if rejections.iter().all(Option::is_some) {
                break;
            }
            let results = validator.validate(&cases[..rejections.len()], mode)?;
            rejections.truncate(results.len());
            for (earlier, result) in rejections.iter_mut().zip(results) {
                if earlier.is_none() {
                    *earlier = result;
                }
            }
        }
        Ok(rejections)
    }
}
