//! Catches the panics of users' code, with where they happened.
//!
//! Shrinking a panic causes hundreds more, so they are recorded and not printed. A panic outside
//! [`catch`] goes to the hook that was there before.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, OnceLock};

use crate::evaluation::{Failure, Signature, Verdict};

/// A panic that ends the process can follow two that explain it.
const MAX_RECENT_PANICS: usize = 3;

#[derive(Debug, Default, thiserror::Error)]
#[error("{step}panicked at {place}: {message}")]
pub(crate) struct Panic {
    /// The start of the sentence, if the panic was in one of a list of operations.
    step: String,
    pub place: String,
    pub message: String,
}

impl From<Panic> for Failure {
    fn from(panic: Panic) -> Self {
        let message = panic.to_string();
        Self {
            signature: Signature::Panic(panic.place),
            ..Self::new(Verdict::RuntimeError, message)
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Catching {
    Nothing,
    Message,
    MessageAndBacktrace,
}

thread_local! {
    static CATCHING: Cell<Catching> = const { Cell::new(Catching::Nothing) };
    /// Those since [`catch`] began, oldest first.
    static RECENT_PANICS: RefCell<Vec<Panic>> = const { RefCell::new(Vec::new()) };
}

static PRINTER: OnceLock<fn(&Panic)> = OnceLock::new();

/// Has every caught panic printed at once. That is for a child process, whose parent learns the
/// reason for an abort from what was printed.
pub(super) fn print_with(printer: fn(&Panic)) {
    PRINTER.get_or_init(|| printer);
}

#[inline]
pub(crate) fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_as(Catching::Message, code)
}

/// The same, but the message has a backtrace if `RUST_BACKTRACE` asks for one. That is too slow
/// for shrinking.
pub(crate) fn catch_with_backtrace<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_as(Catching::MessageAndBacktrace, code)
}

#[inline]
fn catch_as<T>(catching: Catching, code: impl FnOnce() -> T) -> Result<T, Panic> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(install_hook);
    let outer = CATCHING.replace(catching);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    CATCHING.set(outer);
    let last = RECENT_PANICS.take().pop();
    // Nothing was recorded if the user's code has replaced the hook.
    result.map_err(|payload| last.unwrap_or_else(|| unplaced(&*payload)))
}

/// Says that the panic that is now unwinding happened in `step`.
pub(super) fn name_step(step: &str) {
    RECENT_PANICS.with_borrow_mut(|recent| {
        if let Some(panic) = recent.last_mut() {
            panic.step = format!("{step} ");
        }
    });
}

/// Visits the panics that this thread has recorded and not yet caught. Once [`catch`] has run on
/// the thread, this neither allocates nor locks, so a signal handler may call it.
#[cfg(unix)]
pub(super) fn for_each_recent(visit: impl FnMut(&Panic)) {
    let _ =
        RECENT_PANICS.try_with(|recent| recent.try_borrow().map(|it| it.iter().for_each(visit)));
}

fn install_hook() {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if CATCHING.get() == Catching::Nothing {
            return previous_hook(info);
        }
        record(info);
        if PRINTER.get().is_none() && will_abort(info) {
            previous_hook(info);
        }
    }));
}

/// Whether the panic cannot be caught, as when an unsafe function's precondition is broken. Stable
/// Rust tells that only in the `Debug` form.
fn will_abort(info: &panic::PanicHookInfo<'_>) -> bool {
    cfg!(panic = "abort") || format!("{info:?}").contains("can_unwind: false")
}

fn record(info: &panic::PanicHookInfo<'_>) {
    let place = info.location().map(ToString::to_string).unwrap_or_default();
    let mut message = info.payload_as_str().unwrap_or("no message").to_owned();
    if CATCHING.get() == Catching::MessageAndBacktrace {
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            message = format!("{message}\n{backtrace}");
        }
    }
    let panic = Panic { step: String::new(), place, message };
    if let Some(print) = PRINTER.get() {
        print(&panic);
    }
    RECENT_PANICS.with_borrow_mut(|recent| {
        if recent.len() == MAX_RECENT_PANICS {
            recent.remove(0);
        }
        recent.push(panic);
    });
}

fn unplaced(payload: &(dyn std::any::Any + Send)) -> Panic {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Panic { step: String::new(), place: "an unknown place".to_owned(), message: message.to_owned() }
}
