//! Builds that can serve many cases: a user's program joined with our runtime.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::CacheKey;
use super::context::{BuildContext, InstalledTool};
use super::language::LanguageKind;
use crate::program::bytes::MIB;
use crate::program::error::{IoContext, ProgramError};
use crate::program::flavor::Flavor;
use crate::program::launch::Launch;
use crate::program::{os, runtime};

/// With `-w`, no warning can fail a build, even if the user's `$CC` has `-Werror` in it.
/// `make lint-runtime` makes each compile in this file with warnings as errors; keep it in step.
const COMMON_FLAGS: [&str; 4] = ["-O2", "-fPIC", "-w", "-c"];
/// The runtime switches stacks and reaches far down them, which the stack protector and
/// `_FORTIFY_SOURCE` would take for faults.
const C_FLAGS: [&str; 5] = ["-x", "c", "-std=gnu11", "-fno-stack-protector", "-U_FORTIFY_SOURCE"];

/// Code and constants get a 2 MiB huge page to themselves, which a fork copies as one page-table
/// entry; see `runtime/fork_server.c`.
const STATIC_LINK_FLAGS: [&str; 3] =
    ["-static", "-s", "-Wl,-z,max-page-size=0x200000,-z,noseparate-code"];

// What a fresh process may use before it runs any of the user's code. These are upper bounds, tuned
// by hand. Too high a figure only makes more cases be run again in a fresh process.
const NATIVE_STARTUP_TIME: Duration = Duration::from_millis(10);
const NATIVE_STARTUP_MEMORY_BESIDE_EXECUTABLE: u64 = 4 * MIB;
const PYTHON_STARTUP_TIME: Duration = Duration::from_millis(100);
const PYTHON_STARTUP_MEMORY: u64 = 48 * MIB;

/// The fastest server that a build has in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerKind {
    /// It restores the program's memory between cases. It is linked statically, and can also fork.
    Snapshot,
    Fork,
}

impl ServerKind {
    /// For a C or C++ program. AddressSanitizer cannot be linked statically.
    pub fn best_for(flavor: Flavor) -> ServerKind {
        if os::CAN_SNAPSHOT && flavor != Flavor::Sanitized { Self::Snapshot } else { Self::Fork }
    }
}

/// A program that serves many cases when it is started as a server.
#[derive(Clone)]
pub struct ServerBuild {
    pub launch: Launch,
    kind: ServerKind,
    /// Bounds on what a fresh process uses to start, and a served case does not.
    pub startup_time: Duration,
    pub startup_memory: u64,
}

impl ServerBuild {
    /// `executable` was linked with `runtime_link_args` for this `kind`.
    pub(super) fn native(executable: Launch, kind: ServerKind) -> ServerBuild {
        let size = executable.executable.metadata().map_or(0, |metadata| metadata.len());
        // With restartable sequences on, the kernel would write to the snapshot's protected pages.
        let launch = bind_symbols_now(executable).env("GLIBC_TUNABLES", "glibc.pthread.rseq=0");
        ServerBuild {
            launch,
            kind,
            startup_time: NATIVE_STARTUP_TIME,
            startup_memory: NATIVE_STARTUP_MEMORY_BESIDE_EXECUTABLE + size,
        }
    }

    pub(super) fn python(
        context: &BuildContext,
        interpreter: Launch,
        script: &Path,
    ) -> Result<ServerBuild, ProgramError> {
        let server = runtime_folder(context)?.join("fork_server.py");
        Ok(ServerBuild {
            launch: bind_symbols_now(interpreter.arg(server).arg(script)),
            kind: ServerKind::Fork,
            startup_time: PYTHON_STARTUP_TIME,
            startup_memory: PYTHON_STARTUP_MEMORY,
        })
    }

    /// Has the server choose what uninitialised variables hold; see `runtime/leftovers.c`.
    pub fn with_chosen_leftovers(self) -> ServerBuild {
        ServerBuild { launch: self.launch.env(runtime::protocol::LEFTOVERS_VARIABLE, "1"), ..self }
    }

    pub fn has_snapshot(&self) -> bool {
        self.kind == ServerKind::Snapshot
    }
}

/// Has the dynamic linker find every symbol once in the server, rather than again in each fork.
fn bind_symbols_now(launch: Launch) -> Launch {
    launch.env("LD_BIND_NOW", "1")
}

/// Compiles the C runtime, and returns the arguments that link it into a program in `language`.
pub fn runtime_link_args(
    context: &BuildContext,
    compiler: &InstalledTool,
    kind: ServerKind,
    language: LanguageKind,
) -> Result<Vec<OsString>, ProgramError> {
    let folder = runtime_folder(context)?;
    let compile = |flags: &[&str], file| compile_runtime(context, compiler, flags, &folder, file);

    let define = match kind {
        ServerKind::Snapshot => "-DSNAPSHOT",
        ServerKind::Fork => "-USNAPSHOT",
    };
    let mut args = vec![compile(&[&C_FLAGS[..], &[define]].concat(), "runtime.c")?];
    let mut wrapped = vec!["main"];
    if kind == ServerKind::Snapshot {
        args.extend(STATIC_LINK_FLAGS.map(OsString::from));
        wrapped.extend(runtime::WRAPPED_LIBC_FUNCTIONS);
        if language == LanguageKind::Cpp {
            args.push(compile(&["-x", "c++"], "iostream.cpp")?);
            wrapped.push(runtime::WRAPPED_IOSTREAM_FUNCTION);
        }
    }
    args.extend(wrapped.iter().map(|name| format!("-Wl,--wrap={name}").into()));
    Ok(args)
}

/// Compiles what a traced build calls, and returns the path of the object file.
pub fn tracer_object(
    context: &BuildContext,
    compiler: &InstalledTool,
) -> Result<OsString, ProgramError> {
    compile_runtime(context, compiler, &C_FLAGS, &runtime_folder(context)?, "trace.c")
}

/// Returns the path of the object file.
fn compile_runtime(
    context: &BuildContext,
    compiler: &InstalledTool,
    flags: &[&str],
    source_folder: &Path,
    file: &str,
) -> Result<OsString, ProgramError> {
    let step = compiler.launch.clone().args(COMMON_FLAGS).args(flags).arg(source_folder.join(file));
    // The name of `source_folder` is a hash of the sources, so the arguments are key enough.
    let key = compiler.cache_key("runtime").words(&step.args);
    let entry = context.cache.find_or_make(&key, |folder| {
        context.compile(step.args(["-o", "runtime.o"]), folder, Path::new(file))
    })?;
    Ok(entry.join("runtime.o").into_os_string())
}

/// The cache's folder with the sources of this version of the runtime.
fn runtime_folder(context: &BuildContext) -> Result<PathBuf, ProgramError> {
    let key = CacheKey::new("runtime sources").words(runtime::FILES.iter().map(|file| file.text));
    context.cache.find_or_make(&key, |folder| {
        for file in runtime::FILES {
            fs::write(folder.join(file.name), file.text).path_context("write to", folder)?;
        }
        Ok(())
    })
}
