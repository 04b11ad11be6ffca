//! Rust. One executable serves every executor, as the C runtime in it acts only on request.

use std::ffi::OsString;

use tracing::debug;

use super::context::BuildContext;
use super::dependencies::read_dependencies;
use super::language::{Language, LanguageKind};
use super::server::{ServerBuild, ServerKind, runtime_link_args};
use super::sources::Sources;
use crate::program::error::ProgramError;
use crate::program::launch::Launch;
use crate::program::os;

const DEFAULT_FLAGS: &[&str] = &["-O", "--edition=2021"];

/// Returns the plain build, and the fork server if the compiler of `c` could add one.
pub fn build(
    context: &BuildContext,
    rust: &Language,
    c: Option<&Language>,
    sources: &Sources,
) -> Result<(Launch, Option<ServerBuild>), ProgramError> {
    if let Some(c) = c
        && os::supports_servers()
    {
        match compile_with_runtime(context, rust, c, sources) {
            Ok(launch) => {
                let server = ServerBuild::native(launch.clone(), ServerKind::Fork);
                return Ok((launch, Some(server)));
            }
            Err(error) => debug!("the build with the runtime failed: {error}"),
        }
    }
    Ok((compile(context, rust, sources, &[])?, None))
}

fn compile_with_runtime(
    context: &BuildContext,
    rust: &Language,
    c: &Language,
    sources: &Sources,
) -> Result<Launch, ProgramError> {
    let c_compiler = context.find_tool(&c.compiler, c)?;
    let link_args = runtime_link_args(context, &c_compiler, ServerKind::Fork, LanguageKind::Rust)?;
    compile(context, rust, sources, &link_args)
}

fn compile(
    context: &BuildContext,
    rust: &Language,
    sources: &Sources,
    link_args: &[OsString],
) -> Result<Launch, ProgramError> {
    let compiler = context.find_tool(&rust.compiler, rust)?;
    let main = sources.main()?;
    let mut step = compiler.launch.clone().args(rust.flags_or(DEFAULT_FLAGS));
    step = step.args(["--cfg=ONLINE_JUDGE", "--crate-name=program", "-Awarnings"]);
    for link_arg in link_args {
        let mut option = OsString::from("-Clink-arg=");
        option.push(link_arg);
        step = step.arg(option);
    }
    let key = compiler.cache_key("rust").words(&step.args).words([&main.name]).bytes(&main.text);
    let entry = context.cache.find_or_make_tracked(&key, &sources.folder, |folder| {
        let step = step.args(["-Cstrip=debuginfo", "--emit=link,dep-info"]);
        let step = step.arg("--out-dir").arg(folder).arg(main.argument());
        context.compile(step, &sources.folder, &sources.path)?;
        Ok(read_dependencies(&folder.join("program.d")))
    })?;
    Ok(Launch::new(entry.join(os::EXECUTABLE_NAME)))
}
