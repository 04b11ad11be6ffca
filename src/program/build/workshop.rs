//! Finds compilers and runs them.

use std::collections::HashMap;
use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::cache::{Cache, Key, stamp};
use super::language::{Kind, Language};
use crate::program::error::{Context, ProgramError};
use crate::program::fresh::{Launch, run_tool};
use crate::program::os;
use crate::program::run::Ending;
use crate::program::scratch::{Scratch, lock};

/// The first errors are the useful ones.
const MESSAGE_LINES: usize = 40;
const MESSAGE_BYTES: u64 = 8 << 10;

/// An installed compiler or interpreter.
#[derive(Clone)]
pub struct Tool {
    pub launch: Launch,
    /// Changes when the tool does.
    identity: String,
}

impl Tool {
    pub fn key(&self, kind: &str) -> Key {
        Key::new(kind).words([&self.identity])
    }

    pub fn is_clang(&self) -> bool {
        cfg!(target_os = "macos") || self.identity.contains("clang")
    }
}

/// What every build needs.
pub struct Workshop {
    pub cache: Cache,
    pub scratch: Arc<Scratch>,
    tools: Mutex<HashMap<Vec<String>, Tool>>,
}

impl Workshop {
    pub fn new(cache: Cache, scratch: Arc<Scratch>) -> Workshop {
        Workshop { cache, scratch, tools: Mutex::default() }
    }

    /// Finds the program that `command` starts with.
    pub fn tool(&self, command: &[String], language: &Language) -> Result<Tool, ProgramError> {
        let mut tools = lock(&self.tools);
        if let Some(tool) = tools.get(command) {
            return Ok(tool.clone());
        }
        let mut launch = Launch::new(locate(&command[0], language)?).args(&command[1..]);
        let real = launch.executable.canonicalize().at("read", &launch.executable)?;
        let mut identity = format!("{command:?} {real:?} {:?}", stamp(&real));
        // A wrapper stays the same when the tool behind it changes, so ask it.
        if is_wrapper(&real) && language.kind == Kind::Python {
            // Going round it also saves its start-up time on every run.
            let path = self.ask(&launch, &["-c", "import sys; print(sys.executable)"])?;
            if Path::new(&path).is_file() {
                identity += &format!("{path} {:?}", stamp(Path::new(&path)));
                launch.executable = path.into();
            }
        } else if is_wrapper(&real) && language.kind != Kind::Custom {
            identity += &self.ask(&launch, &["--version"])?;
        }
        let tool = Tool { launch, identity };
        tools.insert(command.to_vec(), tool.clone());
        Ok(tool)
    }

    /// Runs a build step in `folder`. A failure is reported as a compile error of `path`.
    pub fn compile(&self, launch: Launch, folder: &Path, path: &Path) -> Result<(), ProgramError> {
        let (ending, printed, errors) = self.run(launch, folder)?;
        let lines = errors.lines().chain(printed.lines()).take(MESSAGE_LINES);
        let mut message = lines.collect::<Vec<_>>().join("\n");
        let mut add = |line: String| message = format!("{message}\n{line}").trim().to_owned();
        match ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(_) if !errors.is_empty() || !printed.is_empty() => {}
            Ending::Exited(code) => add(format!("the build exited with code {code}")),
            Ending::Signalled(signal) => add(format!("the build was killed by {signal}")),
            _ => add("the build took too much time or space".to_owned()),
        }
        Err(ProgramError::Compile { path: path.to_owned(), message })
    }

    fn ask(&self, launch: &Launch, args: &[&str]) -> Result<String, ProgramError> {
        let (_, printed, _) = self.run(launch.clone().args(args), Path::new("."))?;
        Ok(printed.trim().to_owned())
    }

    /// Returns the ending, and the start of stdout and of stderr.
    fn run(&self, launch: Launch, folder: &Path) -> Result<(Ending, String, String), ProgramError> {
        let scratch = self.scratch.path();
        let mut file = os::stream_file(scratch).at("write to", scratch)?;
        // A compiler that is killed leaves its temporary files behind.
        let launch = launch.env("TMPDIR", scratch);
        let run = run_tool(&self.scratch, &launch, folder, file.try_clone().to("open a file")?)?;
        let mut errors = Vec::new();
        let read = file.rewind().and_then(|()| file.take(MESSAGE_BYTES).read_to_end(&mut errors));
        read.to("read the compiler's message")?;
        let printed = &run.stdout[..run.stdout.len().min(MESSAGE_BYTES as usize)];
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ok((run.ending, text(printed), text(&errors)))
    }
}

pub fn locate(command: &str, language: &Language) -> Result<PathBuf, ProgramError> {
    let path = which::which(command).ok().and_then(|path| std::path::absolute(path).ok());
    path.ok_or_else(|| ProgramError::MissingCompiler {
        command: command.to_owned(),
        language: language.name.clone(),
    })
}

fn is_wrapper(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    let name = path.file_stem().and_then(|it| it.to_str()).unwrap_or_default();
    (read.is_ok() && start == *b"#!") || ["rustup", "rustc", "ccache", "sccache"].contains(&name)
}

/// The prerequisites of the first rule in a Makefile that a compiler wrote.
pub fn read_dependencies(makefile: &Path) -> Vec<PathBuf> {
    let text = fs::read(makefile).unwrap_or_default();
    let start = text.windows(2).position(|pair| pair == b": ").map_or(text.len(), |at| at + 2);
    let mut rest = &text[start..];
    let mut words = vec![Vec::new()];
    loop {
        let (byte, after) = match rest {
            [] | [b'\n' | b'\r', ..] => break,
            [b'\\', b'\r', b'\n', after @ ..] | [b'\\', b'\n', after @ ..] => (None, after),
            [b'\\', byte @ (b' ' | b'#'), after @ ..] | [b'$', byte @ b'$', after @ ..] => {
                (Some(*byte), after)
            }
            [b' ', after @ ..] => (None, after),
            [byte, after @ ..] => (Some(*byte), after),
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
        rest = after;
    }
    words.iter().filter(|word| !word.is_empty()).map(|word| os::path_from_bytes(word)).collect()
}
