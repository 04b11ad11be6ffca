//! The runtime: the code that runs inside a user's program to make it a fork or snapshot server.
//!
//! It is written in C and Python, and is embedded here as text, to be compiled on the user's
//! machine with the user's compiler. Start reading at `runtime.c`.

pub struct RuntimeFile {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(RuntimeFile { name: $name, text: include_str!($name) }),*]
    };
}

pub const FILES: &[RuntimeFile] = embed![
    "arguments.c",
    "channel.c",
    "files.c",
    "filling.c",
    "fork_server.c",
    "fork_server.py",
    "iostream.cpp",
    "pages.c",
    "runtime.c",
    "snapshot.c",
    "state.c",
    "syscalls.c",
    "x86_64.c",
];

/// `std::ios_base::sync_with_stdio`, which `iostream.cpp` replaces through the linker's `--wrap`.
pub const WRAPPED_IOSTREAM_FUNCTION: &str = "_ZNSt8ios_base15sync_with_stdioEb";

/// The functions of libc that `syscalls.c` replaces through the linker's `--wrap`.
pub fn wrapped_libc_functions() -> impl Iterator<Item = &'static str> {
    let wraps = include_str!("syscalls.c").lines().filter_map(|line| line.strip_prefix("WRAP("));
    wraps.filter_map(|rest| rest.split(',').next())
}
