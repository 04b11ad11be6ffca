//! Whether the user has asked the process to stop, as with Ctrl-C.
//!
//! There is one flag for the whole process, and it is never cleared. Long loops check it and
//! return early, so that the job can still report what it has found.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks all running and future work to stop.
pub(crate) fn request() {
    IS_REQUESTED.store(true, Ordering::SeqCst);
}

pub(crate) fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::SeqCst)
}
