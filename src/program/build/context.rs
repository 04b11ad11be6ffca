//! What every build needs: the cache, and a way to find compilers and run them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tracing::debug;

use super::cache::{BuildCache, CacheKey, size_and_time};
use super::language::{Language, LanguageKind};
use crate::program::bytes::MIB;
use crate::program::error::{IoContext, ProgramError};
use crate::program::file_names::InputNames;
use crate::program::fresh::{FreshProcess, Streams};
use crate::program::launch::Launch;
use crate::program::os;
use crate::program::run::{Ending, Limits, Request};
use crate::program::scratch::Scratch;
use crate::sync::lock;
use crate::text::code_page;

/// Far more than any contest program needs. They only stop a build that would never end.
const BUILD_LIMITS: Limits =
    Limits { time: Duration::from_secs(300), memory: 4096 * MIB, output: 4096 * MIB };

// Only the start of a compiler's message is kept, as the first errors are the useful ones.
const MESSAGE_LINES: usize = 40;
const MESSAGE_BYTES: u64 = 8 << 10;

/// Programs that stay the same when the compiler behind them changes. So does any script.
const WRAPPER_NAMES: [&str; 4] = ["rustup", "rustc", "ccache", "sccache"];

/// The program of each build step that is running, oldest first.
static BEING_BUILT: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn programs_being_built() -> Vec<PathBuf> {
    lock(&BEING_BUILT).clone()
}

/// An installed compiler or interpreter.
#[derive(Clone)]
pub struct InstalledTool {
    pub launch: Launch,
    /// A text that changes when the tool does.
    identity: String,
}

impl InstalledTool {
    /// A key for something that this tool makes.
    pub fn cache_key(&self, kind: &'static str) -> CacheKey {
        CacheKey::new(kind).words([&self.identity])
    }

    pub fn is_clang(&self) -> bool {
        os::GCC_IS_CLANG || self.identity.contains("clang")
    }
}

/// How a build step ended, and the start of what it printed.
struct StepOutput {
    ending: Ending,
    stdout: String,
    stderr: String,
}

pub struct BuildContext {
    pub cache: BuildCache,
    scratch: Arc<Scratch>,
    /// The tools that have been found so far, by their commands.
    tools: Mutex<HashMap<Vec<String>, InstalledTool>>,
}

impl BuildContext {
    pub fn new(cache: BuildCache, scratch: Arc<Scratch>) -> BuildContext {
        BuildContext { cache, scratch, tools: Mutex::default() }
    }

    /// Finds the program that `command` starts with.
    pub fn find_tool(
        &self,
        command: &[String],
        language: &Language,
    ) -> Result<InstalledTool, ProgramError> {
        let mut tools = lock(&self.tools);
        if let Some(tool) = tools.get(command) {
            return Ok(tool.clone());
        }
        let mut launch = Launch::new(find_on_path(&command[0], language)?).args(&command[1..]);
        if os::IS_WINDOWS && [LanguageKind::C, LanguageKind::Cpp].contains(&language.kind) {
            launch = for_mingw(launch);
        }
        let real = launch.executable.canonicalize().path_context("read", &launch.executable)?;
        let mut identity = format!("{command:?} {real:?} {:?}", size_and_time(&real));
        // A wrapper's own file does not identify the tool behind it, so the tool is asked.
        if is_wrapper(&real) && language.kind == LanguageKind::Python {
            let path = self.stdout_of(&launch, &["-c", "import sys; print(sys.executable)"])?;
            if Path::new(&path).is_file() {
                identity += &format!("{path} {:?}", size_and_time(Path::new(&path)));
                // Starting the interpreter directly saves the wrapper's time on every run.
                // Words other than flags may be the wrapper's own, as in `poetry run python`.
                if command[1..].iter().all(|word| word.starts_with('-')) {
                    launch.executable = path.into();
                }
            }
        } else if is_wrapper(&real)
            && ![LanguageKind::Custom, LanguageKind::Kotlin].contains(&language.kind)
        {
            // kotlinc is a script that comes with each release, and takes over a second to answer.
            identity += &self.stdout_of(&launch, &["--version"])?;
        }
        let tool = InstalledTool { launch, identity };
        tools.insert(command.to_vec(), tool.clone());
        Ok(tool)
    }

    /// Runs a build step in `folder`. A failure is reported as a compile error of `program`.
    pub fn compile(&self, step: Launch, folder: &Path, program: &Path) -> Result<(), ProgramError> {
        lock(&BEING_BUILT).push(program.to_owned());
        let output = self.run_step(step, folder);
        let mut being_built = lock(&BEING_BUILT);
        if let Some(at) = being_built.iter().position(|other| other == program) {
            being_built.remove(at);
        }
        drop(being_built);
        let output = output?;
        if output.ending.is_success() {
            return Ok(());
        }
        Err(ProgramError::Compile { path: program.to_owned(), message: output.failure_message() })
    }

    pub fn stdout_of(&self, tool: &Launch, args: &[&str]) -> Result<String, ProgramError> {
        let output = self.run_step(tool.clone().args(args), Path::new("."))?;
        Ok(output.stdout.trim().to_owned())
    }

    fn run_step(&self, step: Launch, folder: &Path) -> Result<StepOutput, ProgramError> {
        let scratch = self.scratch.path();
        let stderr_file = os::stream_file(scratch).path_context("write to", scratch)?;
        let streams =
            Streams::Compiler { folder, stderr: stderr_file.try_clone().context("open a file")? };
        // A compiler that is killed leaves its temporary files behind, so they go in our folder.
        let temporary = os::path_for_compiler(scratch, folder);
        let mut step = step.env("TMPDIR", &temporary).env("TMP", &temporary).env("TEMP", temporary);
        let renamed = shorten_paths(&mut step, folder);
        debug!("running in {}: {step}", folder.display());
        let no_input = Request::default();
        let no_names = InputNames::default();
        let process =
            FreshProcess::start(&self.scratch, &step, &no_input, &no_names, BUILD_LIMITS, streams)?;
        let mut run = process.run_to_end()?.run;
        debug!(ending = ?run.ending, cpu = ?run.cpu, "{} has ended", step.executable.display());
        run.stdout.truncate(MESSAGE_BYTES as usize);
        let mut stderr = read_message(stderr_file).context("read the compiler's message")?;
        for [short, long] in renamed {
            stderr = stderr.replace(&*short.to_string_lossy(), &long.to_string_lossy());
        }
        Ok(StepOutput {
            ending: run.ending,
            stdout: String::from_utf8_lossy(&run.stdout).into_owned(),
            stderr,
        })
    }
}

impl StepOutput {
    /// What the step printed, and how it ended unless that goes without saying.
    fn failure_message(&self) -> String {
        let lines: Vec<_> =
            self.stderr.lines().chain(self.stdout.lines()).take(MESSAGE_LINES).collect();
        let printed = lines.join("\n");
        let ending = match &self.ending {
            Ending::Exited(_) if !lines.is_empty() => return printed,
            Ending::Exited(code) => format!("the build exited with code {code}"),
            Ending::Signalled(signal) => format!("the build was killed by {signal}"),
            _ => "the build took too much time or space".to_owned(),
        };
        format!("{printed}\n{ending}").trim().to_owned()
    }
}

fn read_message(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MESSAGE_BYTES).read_to_end(&mut bytes)?;
    let in_code_page = |_| code_page::decode_double_byte(&bytes);
    let decoded = str::from_utf8(&bytes).err().and_then(in_code_page);
    Ok(decoded.unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned()))
}

/// Gives a compiler that needs them the short names of its paths. Returns each with the long one.
fn shorten_paths(step: &mut Launch, folder: &Path) -> Vec<[OsString; 2]> {
    let mut renamed = Vec::new();
    if step.needs_ascii_paths {
        for arg in &mut step.args {
            let short = os::path_for_compiler(arg.as_ref(), folder).into_os_string();
            if short != *arg {
                renamed.push([short.clone(), std::mem::replace(arg, short)]);
            }
        }
    }
    renamed
}

/// The programs that MinGW's compiler starts look for their libraries on the PATH.
fn for_mingw(compiler: Launch) -> Launch {
    let mut path = compiler.executable.parent().unwrap_or(Path::new("")).as_os_str().to_owned();
    path.push(";");
    path.push(std::env::var_os("PATH").unwrap_or_default());
    Launch { needs_ascii_paths: true, ..compiler.env("PATH", path) }
}

/// The absolute path of a command that `language` needs.
pub fn find_on_path(command: &str, language: &Language) -> Result<PathBuf, ProgramError> {
    let path = which::which(command).ok().and_then(|path| std::path::absolute(path).ok());
    path.ok_or_else(|| ProgramError::MissingCompiler {
        command: command.to_owned(),
        language: language.name.clone(),
    })
}

fn is_wrapper(path: &Path) -> bool {
    let mut start = [0; 2];
    let was_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    let is_script = was_read && start == *b"#!";
    let name = path.file_stem().unwrap_or_default();
    is_script || WRAPPER_NAMES.iter().any(|wrapper| name == *wrapper)
}
