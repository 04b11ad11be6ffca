//! Linux, macOS and the like: process groups, resource limits and sockets. All of it is POSIX, except
//! for what is in `kernel`.

mod child;
mod kernel;
mod registry;
mod servers;
mod streams;
mod sys;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub use child::Child;
pub use kernel::{alias, lists_children as can_fork};
pub use registry::ChildRegistry;
pub use servers::{DialogueSocket, ServerSocket, SharedFile, ending_of_wait_status};
pub use streams::{StderrPipe, reset_stream_flags, size_of_stream, stream_file};
pub use sys::descriptor_limit;

/// A name for `path`, as seen from `folder`, that a C compiler can take. Here any will do.
pub fn path_for_compiler(path: &Path, _folder: &Path) -> PathBuf {
    path.to_owned()
}

/// For a link, both it and its target must be the user's.
pub fn is_owned_by_user(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    [path.symlink_metadata(), path.metadata()]
        .into_iter()
        .all(|file| file.is_ok_and(|file| file.uid() == user))
}
