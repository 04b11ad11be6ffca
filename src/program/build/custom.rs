//! Programs whose commands the user supplies: in a language from `duipai.toml`, or as scripts.
//!
//! Both are built in a copy of their folder, as compilers like to write beside the source.

use std::ffi::OsString;
use std::path::Path;

use super::cache::CacheKey;
use super::context::{BuildContext, find_on_path};
use super::language::Language;
use super::sources::Sources;
use crate::program::error::{IoContext, ProgramError};
use crate::program::launch::Launch;
use crate::program::os;

/// Builds a program in one of the user's own languages.
pub fn build(
    context: &BuildContext,
    language: &Language,
    sources: &Sources,
) -> Result<Launch, ProgramError> {
    let main = &sources.main()?.name;
    if language.compiler.is_empty() {
        return expand_command(&language.interpreter, language, &sources.folder, main);
    }
    let compiler = context.find_tool(&language.compiler, language)?;
    let key = sources.add_to(compiler.cache_key("custom"));
    let entry = context.cache.find_or_make(&key, |folder| {
        sources.copy_to(folder)?;
        let step = expand_command(&language.compiler, language, folder, main)?;
        context.compile(step, folder, &sources.path)
    })?;
    expand_command(&language.interpreter, language, &entry, main)
}

/// Builds a folder that brings its own `run` script, or a `build` script that makes one.
pub fn build_with_scripts(
    context: &BuildContext,
    sources: &Sources,
) -> Result<Launch, ProgramError> {
    let entry =
        context.cache.find_or_make(&sources.add_to(CacheKey::new("scripts")), |folder| {
            sources.copy_to(folder)?;
            // Archives lose the permission to execute, so it cannot be copied from the originals.
            for file in &sources.files {
                os::make_executable(&folder.join(&file.name)).path_context("write to", folder)?;
            }
            if sources.has("build") {
                context.compile(Launch::new(folder.join("build")), folder, &sources.path)?;
            }
            os::make_executable(&folder.join("run"))
                .map_err(|_| sources.not_a_program("its build script made no `run`".into()))
        })?;
    Ok(Launch::new(entry.join("run")))
}

/// The command for a program whose files are in `folder`. `template` is never empty.
fn expand_command(
    template: &[String],
    language: &Language,
    folder: &Path,
    main: &Path,
) -> Result<Launch, ProgramError> {
    let executable = if template[0].contains('{') {
        expand_word(&template[0], folder, main).into()
    } else {
        find_on_path(&template[0], language)?
    };
    let args = template[1..].iter().map(|word| expand_word(word, folder, main));
    Ok(Launch::new(executable).args(args))
}

/// Replaces the placeholders that stand for paths. `{memory}` is left for `Launch`.
fn expand_word(word: &str, folder: &Path, main: &Path) -> OsString {
    let paths = [
        ("{source}", folder.join(main)),
        ("{executable}", folder.join(os::EXECUTABLE_NAME)),
        ("{folder}", folder.to_owned()),
    ];
    let mut expanded = OsString::new();
    let mut rest = word;
    while let Some(next) = rest.chars().next() {
        match paths.iter().find(|(placeholder, _)| rest.starts_with(placeholder)) {
            Some((placeholder, path)) => {
                expanded.push(path);
                rest = &rest[placeholder.len()..];
            }
            None => {
                expanded.push(&rest[..next.len_utf8()]);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    expanded
}
