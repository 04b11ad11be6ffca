//! Linux: process groups, resource limits, `/proc` and files in memory.

mod child;
mod procfs;
mod registry;
mod servers;
mod streams;
mod sys;

pub use child::Child;
pub use registry::ChildRegistry;
pub use servers::{
    DialogueSocket, ServerSocket, SharedFile, ending_of_wait_status, supports_servers,
};
pub use streams::{StderrPipe, alias, reset_stream_flags, stream_file};
pub use sys::descriptor_limit;
