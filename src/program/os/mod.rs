//! Processes and files, as far as they depend on the operating system.
//!
//! `linux` and `portable` each offer the items that are exported from `system` below, and one of
//! the two is compiled. `--cfg portable_os` chooses the portable one on Linux too, which is how
//! `make lint` checks that it still fits its callers.

mod captured_stderr;
mod conventions;
mod exit;
#[cfg(all(target_os = "linux", not(portable_os)))]
mod linux;
#[cfg(any(not(target_os = "linux"), portable_os))]
mod portable;

pub use captured_stderr::CapturedStderr;
pub use conventions::{
    CAN_SNAPSHOT, EXECUTABLE_NAME, GCC_IS_CLANG, PYTHON, STACK_FLAGS, is_executable,
    is_owned_by_user, is_system_file, make_executable, path_from_bytes,
};
pub use exit::{ProcessExit, ResourceUsage};
#[cfg(all(target_os = "linux", not(portable_os)))]
use linux as system;
#[cfg(any(not(target_os = "linux"), portable_os))]
use portable as system;
pub use system::{
    Child, ChildRegistry, DialogueSocket, ServerSocket, SharedFile, StderrPipe, alias,
    descriptor_limit, ending_of_wait_status, reset_stream_flags, stream_file, supports_servers,
};
