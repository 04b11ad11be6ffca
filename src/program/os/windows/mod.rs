//! Windows: a job object for each child, and pipes to a server. The twins in `unix` document each item.

mod child;
mod owner;
mod registry;
mod servers;
mod streams;
mod sys;

use std::path::{Component, Path, PathBuf};

pub use super::copied_alias::alias;
pub use child::Child;
pub use owner::is_owned_by_user;
pub use registry::ChildRegistry;
pub use servers::{DialogueSocket, ServerSocket, SharedFile, ending_of_wait_status};
pub use streams::{StderrPipe, reset_stream_flags, stream_file};
pub use sys::size_of_stream;

pub fn can_fork() -> bool {
    false
}

/// Windows allows millions of handles, but each server also takes a thread of ours.
pub fn descriptor_limit() -> u64 {
    4096
}

/// GCC gets its arguments in the system's code page, which may lack the letters of a name. So each such
/// name is replaced by its short one, if the disk keeps those.
pub fn path_for_compiler(path: &Path, folder: &Path) -> PathBuf {
    if path.as_os_str().is_ascii() {
        return path.to_owned();
    }
    let mut short = PathBuf::new();
    for part in path.components() {
        short.push(part);
        if matches!(part, Component::Normal(name) if !name.is_ascii())
            && let Some(name) =
                sys::short_path(&folder.join(&short)).as_deref().and_then(Path::file_name)
        {
            short.set_file_name(name);
        }
    }
    short
}
