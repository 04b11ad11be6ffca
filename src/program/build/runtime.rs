//! Builds the servers' side of the fast tiers, whose sources are in `../runtime`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::Key;
use super::workshop::{Tool, Workshop};
use crate::program::error::{Context, ProgramError};
use crate::program::fresh::Launch;
use crate::program::run::MIB;

/// The layout puts code and constants alone in a huge page; see `runtime/fork_server.c`.
const STATIC_FLAGS: [&str; 3] =
    ["-static", "-s", "-Wl,-z,max-page-size=0x200000,-z,noseparate-code"];

const SYSCALLS: &str = include_str!("../runtime/syscalls.c");
const FILES: [(&str, &str); 13] = [
    ("arguments.c", include_str!("../runtime/arguments.c")),
    ("channel.c", include_str!("../runtime/channel.c")),
    ("files.c", include_str!("../runtime/files.c")),
    ("filling.c", include_str!("../runtime/filling.c")),
    ("fork_server.c", include_str!("../runtime/fork_server.c")),
    ("iostream.cpp", include_str!("../runtime/iostream.cpp")),
    ("pages.c", include_str!("../runtime/pages.c")),
    ("runtime.c", include_str!("../runtime/runtime.c")),
    ("snapshot.c", include_str!("../runtime/snapshot.c")),
    ("state.c", include_str!("../runtime/state.c")),
    ("syscalls.c", SYSCALLS),
    ("x86_64.c", include_str!("../runtime/x86_64.c")),
    ("zygote.py", include_str!("../runtime/zygote.py")),
];

/// A program that serves many cases when `DUIPAI_SERVER` is set.
#[derive(Clone)]
pub struct ServerBuild {
    pub launch: Launch,
    pub has_snapshot: bool,
    /// Bounds on what a fresh process uses to start, and a served case does not.
    pub startup_time: Duration,
    pub startup_memory: u64,
}

impl ServerBuild {
    pub fn native(launch: Launch, has_snapshot: bool) -> ServerBuild {
        let size = launch.executable.metadata().map_or(0, |meta| meta.len());
        // Symbols are bound once rather than in each copy. With restartable sequences on, the
        // kernel would write to pages that the snapshot protects.
        let launch = launch.env("LD_BIND_NOW", "1").env("GLIBC_TUNABLES", "glibc.pthread.rseq=0");
        let startup_time = Duration::from_millis(10);
        ServerBuild { launch, has_snapshot, startup_time, startup_memory: 4 * MIB + size }
    }

    pub fn python(
        workshop: &Workshop,
        python: Launch,
        script: &Path,
    ) -> Result<Self, ProgramError> {
        let launch = python.args([&unpack(workshop)?.join("zygote.py"), script]);
        Ok(ServerBuild {
            launch: launch.env("LD_BIND_NOW", "1"),
            has_snapshot: false,
            startup_time: Duration::from_millis(100),
            startup_memory: 48 * MIB,
        })
    }
}

/// The compiled runtime.
pub struct Runtime {
    pub link_args: Vec<OsString>,
}

impl Runtime {
    pub const HAS_SNAPSHOT: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

    pub fn build(
        workshop: &Workshop,
        compiler: &Tool,
        has_snapshot: bool,
        has_iostream: bool,
    ) -> Result<Runtime, ProgramError> {
        let sources = unpack(workshop)?;
        let compile = |flags: &[&str], file: &str| {
            let compile = compiler.launch.clone().args(["-O2", "-fPIC", "-w", "-c"]).args(flags);
            let compile = compile.args([sources.join(file)]);
            let key = compiler.key("runtime").words(&compile.args);
            let entry = workshop.cache.entry(&key, |folder| {
                workshop.compile(compile.args(["-o", "runtime.o"]), folder, Path::new(file))
            })?;
            Ok::<_, ProgramError>(entry.join("runtime.o").into_os_string())
        };
        let mode = if has_snapshot { "-DSNAPSHOT" } else { "-USNAPSHOT" };
        let c_flags = ["-x", "c", "-std=gnu11", "-fno-stack-protector", "-U_FORTIFY_SOURCE", mode];
        let mut link_args = vec![compile(&c_flags, "runtime.c")?];
        let mut wrapped = vec!["main"];
        if has_snapshot {
            link_args.extend(STATIC_FLAGS.map(OsString::from));
            let wraps = SYSCALLS.lines().filter_map(|line| line.strip_prefix("WRAP("));
            wrapped.extend(wraps.filter_map(|rest| rest.split(',').next()));
        }
        if has_iostream {
            link_args.push(compile(&["-x", "c++"], "iostream.cpp")?);
            wrapped.push("_ZNSt8ios_base15sync_with_stdioEb");
        }
        link_args.extend(wrapped.iter().map(|name| format!("-Wl,--wrap={name}").into()));
        Ok(Runtime { link_args })
    }
}

/// The cache's folder with the sources of this version of the runtime.
fn unpack(workshop: &Workshop) -> Result<PathBuf, ProgramError> {
    let key = Key::new("runtime sources").words(FILES.map(|(_, text)| text));
    workshop.cache.entry(&key, |folder| {
        let write = |&(name, text)| fs::write(folder.join::<&str>(name), text);
        FILES.iter().try_for_each(write).at("write to", folder)
    })
}
