//! Leaves the input behind when code under test ends the whole process: by an abort, a stack
//! overflow, a bad memory access or a call of `exit`.
//!
//! Only a signal handler still runs then, so this works on Unix alone.

use std::path::PathBuf;

/// What to do on a crash. It is made ahead, since a signal handler cannot allocate.
#[cfg_attr(not(unix), expect(dead_code))]
pub(crate) struct CrashNote {
    /// Printed before the input.
    pub heading: String,
    /// Where the input is saved. No file of that name may exist.
    pub file: PathBuf,
    /// Printed after the input, if it was saved.
    pub advice: String,
}

pub(super) use system::CrashWatch;
pub(super) use system::disable_core_dumps;

#[cfg(unix)]
mod system {
    use std::cell::Cell;
    use std::ffi::{CString, c_int};
    use std::marker::PhantomData;
    use std::os::unix::ffi::OsStrExt;
    use std::sync::{Arc, OnceLock};
    use std::{mem, ptr};

    use super::CrashNote;
    use crate::subject::rust::panics;

    const SIGNALS: [c_int; 5] =
        [libc::SIGABRT, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];
    /// After a stack overflow, two handlers run inside each other, and Rust's own stack for
    /// handlers has room for one.
    const HANDLER_STACK_BYTES: usize = 128 << 10;
    const FAILED_TEST_STATUS: c_int = 101;
    const MAX_PRINTED_BYTES: usize = 2000;

    /// What was set for each of the signals before.
    static PREVIOUS_ACTIONS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

    thread_local! {
        /// Set only while [`CrashWatch::during`] borrows what these point to.
        static RUNNING: Cell<Option<(*const CrashWatch, *const [u8])>> = const { Cell::new(None) };
    }

    /// Watches the thread that made it.
    pub struct CrashWatch {
        note: Arc<CrashNote>,
        file: CString,
        previous_stack: libc::stack_t,
        _handler_stack: Vec<u8>,
        _stays_on_its_thread: PhantomData<*const ()>,
    }

    impl CrashWatch {
        pub fn new(note: Arc<CrashNote>) -> Self {
            PREVIOUS_ACTIONS.get_or_init(|| {
                // SAFETY: the function lives as long as the program, and does not call `exit`.
                unsafe { libc::atexit(fail_on_exit) };
                SIGNALS.map(install_handler)
            });
            // This makes the thread's list of panics, which the handler reads.
            let _ = panics::catch(|| ());
            let mut handler_stack = vec![0u8; HANDLER_STACK_BYTES];
            let stack = libc::stack_t {
                ss_sp: handler_stack.as_mut_ptr().cast(),
                ss_size: handler_stack.len(),
                ss_flags: 0,
            };
            let mut previous_stack = libc::stack_t { ss_flags: libc::SS_DISABLE, ..stack };
            // SAFETY: the new stack lives until `drop`, on this thread, has put the old one back.
            unsafe { libc::sigaltstack(&raw const stack, &raw mut previous_stack) };
            Self {
                file: CString::new(note.file.as_os_str().as_bytes()).unwrap_or_default(),
                note,
                previous_stack,
                _handler_stack: handler_stack,
                _stays_on_its_thread: PhantomData,
            }
        }

        /// Runs `code`, and leaves `input` behind if that ends the process.
        #[inline]
        pub fn during<T>(&self, input: &[u8], code: impl FnOnce() -> T) -> T {
            struct Reset;
            impl Drop for Reset {
                fn drop(&mut self) {
                    RUNNING.set(None);
                }
            }
            RUNNING.set(Some((self, input)));
            let _reset = Reset;
            code()
        }

        fn leave_note(&self, input: &[u8]) {
            panics::for_each_recent(|panic| {
                for part in ["\npanicked at ", &panic.place, ": ", &panic.message, "\n"] {
                    write(libc::STDERR_FILENO, part.as_bytes());
                }
            });
            write(libc::STDERR_FILENO, self.note.heading.as_bytes());
            write(libc::STDERR_FILENO, &input[..input.len().min(MAX_PRINTED_BYTES)]);
            if input.len() > MAX_PRINTED_BYTES {
                write(libc::STDERR_FILENO, b" ...\n");
            }
            let flags = libc::O_WRONLY | libc::O_CREAT | libc::O_EXCL;
            // SAFETY: the path is a C string that outlives the call.
            let file = unsafe { libc::open(self.file.as_ptr(), flags, 0o600) };
            if file >= 0 && write(file, input) {
                write(libc::STDERR_FILENO, self.note.advice.as_bytes());
            }
        }
    }

    impl Drop for CrashWatch {
        fn drop(&mut self) {
            // SAFETY: this is the thread's earlier stack, which Rust frees only as the thread ends.
            unsafe { libc::sigaltstack(&raw const self.previous_stack, ptr::null_mut()) };
        }
    }

    /// Returns the action that it replaces.
    fn install_handler(signal: c_int) -> libc::sigaction {
        // SAFETY: all zeros is a valid `sigaction`, the pointers are to live locals, and the
        // handler calls only functions that are safe in one.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            let mut previous: libc::sigaction = mem::zeroed();
            action.sa_sigaction = handle as extern "C" fn(c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &raw const action, &raw mut previous);
            previous
        }
    }

    /// Returns whether this thread was running code under test.
    fn leave_note_if_running() -> bool {
        let Some((watch, input)) = RUNNING.take() else { return false };
        // SAFETY: both were set, so `during` is still under way on this thread and borrows them.
        unsafe { (*watch).leave_note(&*input) };
        true
    }

    /// `exit(0)` in the code under test would otherwise make every test of the executable pass.
    extern "C" fn fail_on_exit() {
        if leave_note_if_running() {
            // SAFETY: this ends the process at once, and may be called while it is exiting.
            unsafe { libc::_exit(FAILED_TEST_STATUS) };
        }
    }

    /// Leaves the note, and then lets the signal take the course that it would have taken.
    extern "C" fn handle(signal: c_int) {
        leave_note_if_running();
        let index = SIGNALS.iter().position(|&handled| handled == signal);
        let previous = PREVIOUS_ACTIONS.get().zip(index).map(|(actions, index)| &actions[index]);
        // SAFETY: the action is one that the system returned. These calls are safe in a handler.
        unsafe {
            match previous {
                Some(previous) => _ = libc::sigaction(signal, previous, ptr::null_mut()),
                None => _ = libc::signal(signal, libc::SIG_DFL),
            }
            // The other signals come from an instruction, which runs again after this returns.
            if signal == libc::SIGABRT {
                libc::raise(signal);
            }
        }
    }

    /// Returns whether all was written.
    fn write(file: c_int, mut bytes: &[u8]) -> bool {
        while !bytes.is_empty() {
            // SAFETY: the pointer and the length are those of a slice.
            let written = unsafe { libc::write(file, bytes.as_ptr().cast(), bytes.len()) };
            if written <= 0 {
                return false;
            }
            bytes = &bytes[written as usize..];
        }
        true
    }

    /// Shrinking a crash causes hundreds more, and each could write a large file.
    pub fn disable_core_dumps() {
        let none = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live local.
        unsafe { libc::setrlimit(libc::RLIMIT_CORE, &raw const none) };
    }
}

#[cfg(not(unix))]
mod system {
    pub struct CrashWatch;

    impl CrashWatch {
        pub fn new(_: std::sync::Arc<super::CrashNote>) -> Self {
            Self
        }

        pub fn during<T>(&self, _: &[u8], code: impl FnOnce() -> T) -> T {
            code()
        }
    }

    pub fn disable_core_dumps() {}
}
