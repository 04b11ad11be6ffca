//! The runtime: the code that runs inside a user's program to make it a fork or snapshot server.
//!
//! It is written in C, Python and Java, and is embedded here as text, to be compiled on the user's
//! machine with the user's compiler. Start reading at `runtime.c`.

pub mod protocol;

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
    "JvmServer.java",
    "ProgramClasses.java",
    "arguments.c",
    "cases.c",
    "channel.c",
    "common.c",
    "dialogue.c",
    "files.c",
    "filling.c",
    "fork_server.c",
    "interpreter.c",
    "iostream.cpp",
    "leftovers.c",
    "pages.c",
    "heap.c",
    "prefix.c",
    "protocol.h",
    "python_server.py",
    "reload_program.c",
    "reload_server.c",
    "runtime.c",
    "snapshot.c",
    "state.c",
    "syscalls.c",
    "trace.c",
    "wrappers.c",
    "x86_64.c",
];

/// `std::ios_base::sync_with_stdio`, which `iostream.cpp` replaces through the linker's `--wrap`.
pub const WRAPPED_IOSTREAM_FUNCTION: &str = "_ZNSt8ios_base15sync_with_stdioEb";

/// The functions of libc that `wrappers.c` replaces through the linker's `--wrap`.
pub const WRAPPED_LIBC_FUNCTIONS: &[&str] = &[
    "read",
    "__read",
    "__libc_read",
    "write",
    "__write",
    "__libc_write",
    "writev",
    "lseek64",
    "__lseek64",
    "__fstat64",
    "__open",
    "__libc_open",
    "__close_nocancel",
    "__close",
    "__dup3",
    "_exit",
    "clock",
    "clock_gettime",
    "gettimeofday",
    "time",
];

/// Those that it replaces for Rust as well.
pub const WRAPPED_RUST_FUNCTIONS: &[&str] = &["poll", "pthread_getattr_np", "sigaction"];

/// Those that `reload_program.c` replaces.
pub const WRAPPED_RELOAD_FUNCTIONS: &[&str] =
    &["exit", "clock", "fclose", "freopen", "setvbuf", "setbuf"];

#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests {
    use std::collections::BTreeSet;
    use std::process::Command;

    use super::*;

    /// A function that the linker is not told to wrap would still work, only slowly and unnoticed.
    #[test]
    fn the_linker_is_told_of_every_function_that_the_runtime_wraps() {
        let folder = tempfile::tempdir().unwrap();
        for file in FILES {
            std::fs::write(folder.path().join(file.name), file.text).unwrap();
        }
        let script = "cc -DSNAPSHOT -DRUST -c runtime.c && c++ -c iostream.cpp && nm *.o";
        let mut command = Command::new("sh");
        let output = command.args(["-c", script]).current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let symbols = String::from_utf8(output.stdout).unwrap();
        let defined: BTreeSet<_> =
            symbols.split_whitespace().filter_map(|word| word.strip_prefix("__wrap_")).collect();
        let mut listed = BTreeSet::from(["main", WRAPPED_IOSTREAM_FUNCTION]);
        listed.extend(WRAPPED_LIBC_FUNCTIONS.iter().chain(WRAPPED_RUST_FUNCTIONS));
        assert_eq!(defined, listed);
    }
}
