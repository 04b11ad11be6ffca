//! Rust, Python, the user's own languages, and folders with `build` and `run` scripts.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::cache::Key;
use super::language::Language;
use super::runtime::{Runtime, ServerBuild};
use super::sources::Sources;
use super::workshop::{Workshop, locate, read_dependencies};
use super::{EXECUTABLE, Recipe};
use crate::program::error::{Context, ProgramError};
use crate::program::fresh::Launch;
use crate::program::{fast, os};

const RUST_FLAGS: &[&str] = &["-O", "--edition=2021"];

const PYTHON_SYNTAX_CHECK: &str = "\
import sys, tokenize, traceback
try:
    compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error:
    sys.exit(''.join(traceback.format_exception_only(type(error), error)))";

/// One executable serves every tier, as the runtime does nothing unless it is asked to serve.
pub fn rust(
    workshop: &Workshop,
    (language, c): (&Language, Option<&Language>),
    sources: &Sources,
) -> Result<(Launch, Recipe), ProgramError> {
    let c_compiler = c.filter(|_| fast::is_available()).map(|c| workshop.tool(&c.compiler, c));
    let runtime = c_compiler.and_then(|it| Runtime::build(workshop, &it.ok()?, false, false).ok());
    let served = runtime.map(|runtime| rustc(workshop, language, sources, &runtime.link_args));
    match served {
        Some(Ok(launch)) => {
            Ok((launch.clone(), Recipe::Rust(Some(ServerBuild::native(launch, false)))))
        }
        _ => Ok((rustc(workshop, language, sources, &[])?, Recipe::Rust(None))),
    }
}

fn rustc(
    workshop: &Workshop,
    language: &Language,
    sources: &Sources,
    link_args: &[OsString],
) -> Result<Launch, ProgramError> {
    let compiler = workshop.tool(&language.compiler, language)?;
    let main = sources.main()?;
    let compile = compiler.launch.clone().args(language.flags_or(RUST_FLAGS));
    let compile = compile.args(["--cfg=ONLINE_JUDGE", "--crate-name=program", "-Awarnings"]);
    let compile = compile.args(
        link_args
            .iter()
            .map(|arg| [OsStr::new("-Clink-arg="), arg].into_iter().collect::<OsString>()),
    );
    let key = compiler.key("rust").words(&compile.args).words([&main.name]).bytes(&main.text);
    let entry = workshop.cache.tracked_entry(&key, &sources.folder, |folder| {
        let compile = compile.args(["-Cstrip=debuginfo", "--emit=link,dep-info", "--out-dir"]);
        let compile = compile.args([folder, &main.argument()]);
        workshop.compile(compile, &sources.folder, &sources.path)?;
        Ok(read_dependencies(&folder.join("program.d")))
    })?;
    Ok(Launch::new(entry.join(EXECUTABLE)))
}

/// The script runs where it is, so that it can import its neighbours.
pub fn python(
    workshop: &Workshop,
    language: &Language,
    sources: &Sources,
) -> Result<(Launch, Recipe), ProgramError> {
    let interpreter = workshop.tool(&language.interpreter, language)?;
    let main = sources.main()?;
    let script = sources.folder.join(&main.name);
    // `-B` keeps `__pycache__` out of the user's folder.
    let python = interpreter.launch.clone().args(language.flags_or(&[])).args(["-B"]);
    workshop.cache.entry(&interpreter.key("python").bytes(&main.text), |folder| {
        let check = python.clone().args(["-c", PYTHON_SYNTAX_CHECK]).args([&script]);
        workshop.compile(check, folder, &sources.path)
    })?;
    let server = ServerBuild::python(workshop, python.clone(), &script)?;
    Ok((python.args([script]), Recipe::Served(server)))
}

/// The build command works on a copy, as compilers like to write beside the source.
pub fn custom(
    workshop: &Workshop,
    language: &Language,
    sources: &Sources,
) -> Result<Launch, ProgramError> {
    let main = &sources.main()?.name;
    let command = |template: &[String], folder: &Path| {
        let mut words = template.iter().map(|word| substitute(word, folder, main));
        let first = words.next().unwrap_or_default();
        let is_built = template[0].contains('{');
        let program = if is_built { first.into() } else { locate(&template[0], language)? };
        Ok::<_, ProgramError>(Launch::new(program).args(words))
    };
    if language.compiler.is_empty() {
        return command(&language.interpreter, &sources.folder);
    }
    let key = sources.add_to(workshop.tool(&language.compiler, language)?.key("custom"));
    let entry = workshop.cache.entry(&key, |folder| {
        sources.copy_to(folder)?;
        workshop.compile(command(&language.compiler, folder)?, folder, &sources.path)
    })?;
    command(&language.interpreter, &entry)
}

fn substitute(mut word: &str, folder: &Path, main: &Path) -> OsString {
    let values = [
        ("{source}", folder.join(main)),
        ("{executable}", folder.join(EXECUTABLE)),
        ("{folder}", folder.to_owned()),
    ];
    let mut result = OsString::new();
    loop {
        let found = values.iter().filter_map(|(name, value)| Some((word.find(name)?, name, value)));
        let Some((at, name, value)) = found.min() else { break };
        result.push(&word[..at]);
        result.push(value);
        word = &word[at + name.len()..];
    }
    result.push(word);
    result
}

/// A folder that brings its own `run` script, or a `build` script that makes one.
pub fn scripted(workshop: &Workshop, sources: &Sources) -> Result<Launch, ProgramError> {
    let entry = workshop.cache.entry(&sources.add_to(Key::new("scripts")), |folder| {
        sources.copy_to(folder)?;
        // Archives lose the permission to execute.
        for file in &sources.files {
            os::grant_all(&folder.join(&file.name)).at("write to", folder)?;
        }
        if sources.has("build") {
            workshop.compile(Launch::new(folder.join("build")), folder, &sources.path)?;
        }
        os::grant_all(&folder.join("run"))
            .map_err(|_| sources.not_a_program("its build script made no `run`".into()))
    })?;
    Ok(Launch::new(entry.join("run")))
}
