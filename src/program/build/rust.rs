//! Rust. One executable serves every executor, as the C runtime in it acts only on request.

use std::ffi::OsString;

use tracing::debug;

use super::context::{BuildContext, InstalledTool};
use super::dependencies::read_dependencies;
use super::language::{Language, LanguageKind};
use super::server::{ServerBuild, ServerKind, runtime_link_args};
use super::sources::Sources;
use crate::program::error::ProgramError;
use crate::program::launch::Launch;
use crate::program::os;

pub const DEFAULT_FLAGS: &[&str] = &["-O", "--edition=2021"];
/// 512 MiB, as in [`os::STACK_FLAGS`].
const MSVC_STACK_FLAGS: &[&str] = &["/STACK:536870912"];
const STATIC_FLAGS: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

/// Returns the plain build, and a server if the compiler of `c` could add one.
pub fn build(
    context: &BuildContext,
    rust: &Language,
    c: Option<&Language>,
    sources: &Sources,
) -> Result<(Launch, Option<ServerBuild>), ProgramError> {
    if let Some(c) = c
        && os::can_fork()
    {
        let kinds = [ServerKind::Snapshot, ServerKind::Fork];
        for kind in kinds.into_iter().filter(|&kind| os::CAN_SNAPSHOT || kind == ServerKind::Fork) {
            match compile_with_runtime(context, rust, c, kind, sources) {
                Ok(launch) => return Ok((launch.clone(), Some(ServerBuild::native(launch, kind)))),
                // Only the link can fail for the runtime's sake.
                Err(error @ ProgramError::Compile { .. })
                    if error.to_string().contains("error[E") =>
                {
                    return Err(error);
                }
                Err(error) => debug!(?kind, "the build with the runtime failed: {error}"),
            }
        }
    }
    Ok((compile(context, rust, sources, &[])?, None))
}

fn compile_with_runtime(
    context: &BuildContext,
    rust: &Language,
    c: &Language,
    kind: ServerKind,
    sources: &Sources,
) -> Result<Launch, ProgramError> {
    let c_compiler = context.find_tool(&c.compiler, c)?;
    let link_args = runtime_link_args(context, &c_compiler, kind, LanguageKind::Rust)?;
    let mut flags = Vec::new();
    if kind == ServerKind::Snapshot {
        flags.extend(STATIC_FLAGS.map(OsString::from));
    }
    for link_arg in link_args {
        let mut option = OsString::from("-Clink-arg=");
        option.push(link_arg);
        flags.push(option);
    }
    compile(context, rust, sources, &flags)
}

fn compile(
    context: &BuildContext,
    rust: &Language,
    sources: &Sources,
    extra_flags: &[OsString],
) -> Result<Launch, ProgramError> {
    let compiler = context.find_tool(&rust.compiler, rust)?;
    let main = sources.main()?;
    let mut step = compiler.launch.clone().args(rust.flags_or(DEFAULT_FLAGS));
    step = step.args(["--cfg=ONLINE_JUDGE", "--crate-name=program", "-Awarnings"]);
    step = step.args(extra_flags).args(stack_flags(context, &compiler)?);
    let key = compiler.cache_key("rust").words(&step.args).words([&main.name]).bytes(&main.text);
    let entry = context.cache.find_or_make_tracked(&key, &sources.folder, |folder| {
        let step = step.args(["-Cstrip=debuginfo", "--emit=link,dep-info"]);
        let step = step.arg("--out-dir").arg(folder).arg(main.argument());
        context.compile(step, &sources.folder, &sources.path)?;
        Ok(read_dependencies(&folder.join("program.d")))
    })?;
    Ok(Launch::new(entry.join(os::EXECUTABLE_NAME)))
}

/// On Windows, rustc may use Microsoft's linker or MinGW's.
fn stack_flags(
    context: &BuildContext,
    compiler: &InstalledTool,
) -> Result<Vec<String>, ProgramError> {
    let is_msvc = os::IS_WINDOWS && context.stdout_of(&compiler.launch, &["-vV"])?.contains("msvc");
    let flags = if is_msvc { MSVC_STACK_FLAGS } else { os::STACK_FLAGS };
    Ok(flags.iter().map(|flag| format!("-Clink-arg={flag}")).collect())
}
