//! What POSIX has no call for: looking at a running process, and a few things that only save time.
//!
//! Linux tells through `/proc`, and macOS through `libproc`. Any other system is not looked at, so there a
//! program's limits are applied when it ends, with the kernel's limit on CPU time as a backstop.

#[cfg(target_os = "macos")]
mod libproc;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod posix;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod unobserved;

#[cfg(target_os = "macos")]
pub use libproc::{children, kill_tree, lists_children, usage};
#[cfg(target_os = "linux")]
pub use linux::{alias, exit_event, memory_file};
#[cfg(not(target_os = "linux"))]
pub use posix::{alias, exit_event, is_reading_stdin, memory_file};
#[cfg(target_os = "linux")]
pub use procfs::{children, is_reading_stdin, kill_tree, lists_children, usage};
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub use unobserved::{children, kill_tree, lists_children, usage};
