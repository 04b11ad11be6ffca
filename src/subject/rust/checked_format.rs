//! Tells the faults of a user's `read` function from inputs that are merely illegal.

use std::sync::{Arc, OnceLock};

use super::panics::{self, Panic};
use crate::error::{Cause, Error};
use crate::input::{Format, Invalid, Source, Unsteered};

#[derive(Debug, thiserror::Error)]
enum FormatFault {
    #[error("the function that reads the input {0}")]
    Panicked(Panic),
    #[error("{0}")]
    Mistake(Invalid),
}

impl Cause for FormatFault {}

/// A format that remembers its first fault. To the engine, the input is then just illegal, so
/// whoever runs it must ask for the [`fault`](Self::fault) afterwards.
pub(crate) struct CheckedFormat {
    format: Arc<FaultWatch>,
    unsteered: Option<Unsteered>,
}

struct FaultWatch {
    format: Arc<dyn Format>,
    fault: OnceLock<Error>,
}

impl CheckedFormat {
    /// It tries the format on a few small cases, and fails if those show a fault.
    pub fn new(format: Arc<dyn Format>) -> Result<Self, Error> {
        let format = Arc::new(FaultWatch { format, fault: OnceLock::new() });
        let checked = Self { unsteered: Unsteered::if_different(format.clone()), format };
        checked.fault().map_or(Ok(checked), Err)
    }

    pub fn fault(&self) -> Option<Error> {
        self.format.fault.get().cloned()
    }
}

impl Format for CheckedFormat {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        self.format.walk(source)
    }

    fn alternate(&self) -> Option<&dyn Format> {
        Some(self.unsteered.as_ref()?)
    }
}

impl Format for FaultWatch {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        match panics::catch(|| self.format.walk(source)) {
            Ok(Err(invalid)) if invalid.is_mistake() => {
                self.fault.get_or_init(|| FormatFault::Mistake(invalid.clone()).into());
                Err(invalid)
            }
            Ok(result) => result,
            Err(panic) => {
                let invalid = Invalid::mistake(panic.to_string());
                self.fault.get_or_init(|| {
                    Error::on_input(FormatFault::Panicked(panic), source.text_so_far())
                });
                Err(invalid)
            }
        }
    }
}
