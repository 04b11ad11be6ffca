//! Processes and files, as far as they depend on the operating system.
//!
//! `unix` and `windows` each offer the items that are exported from `system` below, and one of the
//! two is compiled. Those in `unix` are documented.

mod captured_stderr;
mod conventions;
#[cfg(not(target_os = "linux"))]
mod copied_alias;
mod exit;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use captured_stderr::CapturedStderr;
pub use conventions::{
    CAN_SNAPSHOT, EXECUTABLE_NAME, GCC_IS_CLANG, HAS_JVM_SERVER, IS_MACOS, IS_WINDOWS, LINK_FLAGS,
    PYTHON, STACK_FLAGS, installed_compiler, is_executable, is_system_file, make_executable,
    path_from_bytes,
};
pub use exit::{ProcessExit, ResourceUsage};
pub use system::{
    Child, ChildRegistry, DialogueSocket, ServerSocket, SharedFile, StderrPipe, alias, can_fork,
    descriptor_limit, ending_of_wait_status, is_owned_by_user, path_for_compiler,
    reset_stream_flags, size_of_stream, stream_file,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;
