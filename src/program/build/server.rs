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
use crate::program::executor::Executor;
use crate::program::flavor::Flavor;
use crate::program::hash_seed::{HashSeed, with_hash_seed};
use crate::program::launch::Launch;
use crate::program::{os, runtime};

/// What the progress line and errors call our own files, whose names would mean nothing to a user.
pub const RUNTIME_NAME: &str = "duipai's runtime";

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

/// What a fresh process may use before it runs any of the user's code. Like the times below, these are
/// upper bounds, tuned by hand. Too high a figure only makes more cases be run again in a fresh process.
const NATIVE_STARTUP_MEMORY_BESIDE_EXECUTABLE: u64 = 4 * MIB;
const PYTHON_STARTUP_MEMORY: u64 = 48 * MIB;

/// How a language's served runs compare with its others.
#[derive(Clone, Copy)]
pub struct RunCosts {
    /// What a fresh process may need to start, beyond what its server has measured.
    pub startup: Duration,
    /// How many times slower a fresh process may be, as none of its code has been compiled yet.
    pub slowdown_when_cold: u32,
    /// About what a fork adds to a case.
    pub fork: Duration,
}

const NATIVE_COSTS: RunCosts = RunCosts {
    startup: Duration::from_millis(10),
    slowdown_when_cold: 1,
    fork: Duration::from_micros(200),
};
const PYTHON_COSTS: RunCosts = RunCosts {
    startup: Duration::from_millis(100),
    slowdown_when_cold: 1,
    fork: Duration::from_millis(3),
};
const RELOAD_COSTS: RunCosts =
    RunCosts { startup: Duration::from_millis(50), slowdown_when_cold: 1, fork: Duration::ZERO };
const JVM_COSTS: RunCosts =
    RunCosts { startup: Duration::from_millis(100), slowdown_when_cold: 4, fork: Duration::ZERO };

/// The fastest server that a build has in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerKind {
    /// It restores the program's memory between cases. It can also fork.
    Snapshot,
    Fork,
    Jvm,
    Reload,
}

impl ServerKind {
    pub fn executor(self) -> Executor {
        match self {
            Self::Snapshot => Executor::Snapshot,
            Self::Fork => Executor::Fork,
            Self::Jvm => Executor::Jvm,
            Self::Reload => Executor::Reload,
        }
    }

    /// The executor that it gives when it is not asked for a snapshot.
    pub fn executor_without_snapshot(self) -> Executor {
        match self {
            Self::Snapshot | Self::Fork => Executor::Fork,
            Self::Jvm => Executor::Jvm,
            Self::Reload => Executor::Reload,
        }
    }

    /// For a native program or Python. AddressSanitizer cannot be linked statically.
    pub fn best_for(flavor: Flavor) -> ServerKind {
        match flavor {
            _ if os::IS_WINDOWS => Self::Reload,
            Flavor::Plain | Flavor::Filled if os::CAN_SNAPSHOT => Self::Snapshot,
            _ => Self::Fork,
        }
    }
}

/// A program that serves many cases when it is started as a server.
#[derive(Clone)]
pub struct ServerBuild {
    pub launch: Launch,
    pub kind: ServerKind,
    pub costs: RunCosts,
    /// A bound on what a fresh process uses to start, and a served case does not.
    pub startup_memory: u64,
}

impl ServerBuild {
    /// `executable` was linked with `runtime_link_args` for this `kind`.
    pub(super) fn native(executable: Launch, kind: ServerKind) -> ServerBuild {
        let size = executable.executable.metadata().map_or(0, |metadata| metadata.len());
        ServerBuild {
            launch: for_copying(executable),
            kind,
            costs: NATIVE_COSTS,
            startup_memory: NATIVE_STARTUP_MEMORY_BESIDE_EXECUTABLE + size,
        }
    }

    /// `server` runs `python_server.py`. The snapshot needs the `library` of [`snapshot_library`].
    pub(super) fn python(server: Launch, library: Option<PathBuf>) -> ServerBuild {
        // Neither a fork nor a snapshot can have the threads that numpy would start.
        let mut launch = for_copying(server);
        for variable in ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"] {
            launch = launch.env(variable, "1");
        }
        let mut kind = ServerKind::Fork;
        if let Some(library) = library {
            launch = launch.env(runtime::protocol::LIBRARY_VARIABLE, library);
            kind = ServerKind::Snapshot;
        }
        ServerBuild { launch, kind, costs: PYTHON_COSTS, startup_memory: PYTHON_STARTUP_MEMORY }
    }

    /// `server` runs `JvmServer.java`.
    pub(super) fn jvm(server: Launch) -> ServerBuild {
        ServerBuild { launch: server, kind: ServerKind::Jvm, costs: JVM_COSTS, startup_memory: 0 }
    }

    /// `server` is that of [`reload_server`], and `library` was linked with [`reload_link_args`].
    pub(super) fn reload(server: PathBuf, library: PathBuf) -> ServerBuild {
        let launch = Launch::new(server).env(runtime::protocol::PROGRAM_VARIABLE, library);
        ServerBuild { launch, kind: ServerKind::Reload, costs: RELOAD_COSTS, startup_memory: 0 }
    }

    pub fn with_hash_seed(&self, seed: Option<HashSeed>) -> ServerBuild {
        ServerBuild { launch: with_hash_seed(&self.launch, seed), ..*self }
    }

    /// Has the server choose what uninitialised variables hold; see `runtime/leftovers.c`.
    pub fn with_chosen_leftovers(self) -> ServerBuild {
        ServerBuild { launch: self.launch.env(runtime::protocol::LEFTOVERS_VARIABLE, "1"), ..self }
    }

    pub fn has_snapshot(&self) -> bool {
        self.kind == ServerKind::Snapshot
    }
}

/// Has the dynamic linker find every symbol once in the server, rather than again for each case. With
/// restartable sequences on, the kernel would write to the snapshot's protected pages.
fn for_copying(launch: Launch) -> Launch {
    launch.env("LD_BIND_NOW", "1").env("GLIBC_TUNABLES", "glibc.pthread.rseq=0")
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

    let defines: &[_] = match (kind, language) {
        (ServerKind::Snapshot, LanguageKind::Rust) => &["-DSNAPSHOT", "-DRUST"],
        (ServerKind::Snapshot, _) => &["-DSNAPSHOT"],
        _ => &[],
    };
    let mut args = vec![compile(&[&C_FLAGS[..], defines].concat(), "runtime.c")?];
    if os::IS_MACOS {
        args.push("-Wl,-e,___wrap_main".into());
        return Ok(args);
    }
    let mut wrapped = vec!["main"];
    if kind == ServerKind::Snapshot {
        args.extend(STATIC_LINK_FLAGS.map(OsString::from));
        wrapped.extend(runtime::WRAPPED_LIBC_FUNCTIONS);
        if language == LanguageKind::Cpp {
            args.push(compile(&["-x", "c++"], "iostream.cpp")?);
            wrapped.push(runtime::WRAPPED_IOSTREAM_FUNCTION);
        } else if language == LanguageKind::Rust {
            // rustc has named its libraries before this object, and has gone back to shared ones.
            args.push("-l:libc.a".into());
            wrapped.extend(runtime::WRAPPED_RUST_FUNCTIONS);
        }
    }
    args.extend(wrapped.iter().map(|name| format!("-Wl,--wrap={name}").into()));
    Ok(args)
}

/// The arguments that make a program into a library for the reload server. With its sections at whole
/// pages of the file, it can be mapped rather than read.
pub fn reload_link_args(
    context: &BuildContext,
    compiler: &InstalledTool,
) -> Result<Vec<OsString>, ProgramError> {
    let folder = runtime_folder(context)?;
    let mut args = vec![compile_runtime(context, compiler, &C_FLAGS, &folder, "reload_program.c")?];
    args.extend(["-shared", "-s", "-Wl,--file-alignment=4096"].map(OsString::from));
    let wrapped = runtime::WRAPPED_RELOAD_FUNCTIONS.iter();
    args.extend(wrapped.map(|name| format!("-Wl,--wrap={name}").into()));
    Ok(args)
}

/// Builds the reload server, and returns its path. It must have the same C library as the program.
pub fn reload_server(
    context: &BuildContext,
    compiler: &InstalledTool,
) -> Result<PathBuf, ProgramError> {
    let folder = runtime_folder(context)?;
    let object = compile_runtime(context, compiler, &C_FLAGS, &folder, "reload_server.c")?;
    let step = compiler.launch.clone().arg(object).args(os::STACK_FLAGS).args(os::LINK_FLAGS);
    let key = compiler.cache_key("reload server").words(&step.args);
    let entry = context.cache.find_or_make(&key, |folder| {
        context.compile(step.args(["-lpsapi", "-o", "server.exe"]), folder, Path::new(RUNTIME_NAME))
    })?;
    Ok(entry.join("server.exe"))
}

/// Compiles what a traced build calls, and returns the path of the object file.
pub fn tracer_object(
    context: &BuildContext,
    compiler: &InstalledTool,
) -> Result<OsString, ProgramError> {
    compile_runtime(context, compiler, &C_FLAGS, &runtime_folder(context)?, "trace.c")
}

/// Compiles the snapshot server that an interpreter can load, and returns its path.
pub fn snapshot_library(
    context: &BuildContext,
    compiler: &InstalledTool,
) -> Result<PathBuf, ProgramError> {
    let object =
        compile_runtime(context, compiler, &C_FLAGS, &runtime_folder(context)?, "interpreter.c")?;
    let step = compiler.launch.clone().args(["-shared", "-Wl,-z,now"]).arg(object);
    let key = compiler.cache_key("library").words(&step.args);
    let entry = context.cache.find_or_make(&key, |folder| {
        context.compile(step.args(["-o", "snapshot.so"]), folder, Path::new(RUNTIME_NAME))
    })?;
    Ok(entry.join("snapshot.so"))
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
        context.compile(step.args(["-o", "runtime.o"]), folder, Path::new(RUNTIME_NAME))
    })?;
    Ok(entry.join("runtime.o").into_os_string())
}

/// The cache's folder with the sources of this version of the runtime.
pub fn runtime_folder(context: &BuildContext) -> Result<PathBuf, ProgramError> {
    let key = CacheKey::new("runtime sources").words(runtime::FILES.iter().map(|file| file.text));
    context.cache.find_or_make(&key, |folder| {
        for file in runtime::FILES {
            fs::write(folder.join(file.name), file.text).path_context("write to", folder)?;
        }
        Ok(())
    })
}
