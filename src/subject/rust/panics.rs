//! Catches the panics of code under test, with where they happened.
//!
//! Shrinking a panic causes hundreds more, so they are recorded and not printed. A panic on any
//! other thread goes to the hook that was there before.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Debug, Default, thiserror::Error)]
#[error("panicked at {place}: {message}")]
pub(super) struct Panic {
    pub place: String,
    pub message: String,
}

thread_local! {
    static IS_UNDER_TEST: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Panic> = RefCell::default();
}

/// From now on, panics on the calling thread are recorded for [`catch`].
pub(super) fn record_on_this_thread() {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_UNDER_TEST.get() {
                return previous_hook(info);
            }
            LAST_PANIC.set(Panic {
                place: info.location().map(ToString::to_string).unwrap_or_default(),
                message: info.payload_as_str().unwrap_or("no message").to_owned(),
            });
        }));
    });
    IS_UNDER_TEST.set(true);
}

#[inline]
pub(super) fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
    panic::catch_unwind(AssertUnwindSafe(code)).map_err(|_| LAST_PANIC.take())
}
