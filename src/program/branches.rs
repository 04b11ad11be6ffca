//! Which branches of a program some inputs take. GCC's or Clang's `gcov` says that of C and C++, and
//! `runtime/branches.py` of Python. No verdict rests on it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::build::{Language, LanguageKind};
use super::built::{Build, ProgramRole};
use super::launch::Launch;
use super::os;
use super::run::{Limits, Request};
use super::runner::run_fresh;
use super::toolchain::Toolchain;
use crate::files;

const PYTHON_WRAPPER: &str = include_str!("runtime/branches.py");

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Branches {
    pub taken: u64,
    pub total: u64,
    /// Those that have a branch which was never taken.
    pub missed_lines: BTreeSet<u64>,
}

impl Branches {
    fn add(&mut self, line: u64, is_taken: bool) {
        self.total += 1;
        self.taken += u64::from(is_taken);
        if !is_taken {
            self.missed_lines.insert(line);
        }
    }
}

/// An error says why it cannot be measured. A run that ends at a limit may count for nothing.
pub fn branches_taken(
    toolchain: &Toolchain,
    source: &Path,
    inputs: &[&[u8]],
    limits: Limits,
) -> Result<Branches, String> {
    let source = std::path::absolute(source).map_err(|error| error.to_string())?;
    let folder = toolchain.temporary_folder().map_err(|error| error.to_string())?;
    let run_all = |path: &Path, args: &[String]| {
        let program = toolchain.build(path, ProgramRole::Reference)?;
        inputs.iter().try_for_each(|stdin| {
            let request = Request { stdin, args, ..Request::default() };
            run_fresh(&program, Build::Plain, &request, limits).map(drop)
        })
    };
    match toolchain.languages().of_file(&source) {
        Some(language) if matches!(language.kind, LanguageKind::C | LanguageKind::Cpp) => {
            let compiler = toolchain.compiler(language).map_err(|error| error.to_string())?;
            compile_with_counters(&compiler, language, &source, &folder)?;
            run_all(&folder.join(os::EXECUTABLE_NAME), &[]).map_err(|error| error.to_string())?;
            Ok(read_gcov(&run_gcov(&compiler.executable, &folder)?, &source))
        }
        Some(language) if language.kind == LanguageKind::Python => {
            let [wrapper, notes] = ["branches.py", "notes"].map(|name| folder.join(name));
            fs::write(&wrapper, PYTHON_WRAPPER).map_err(|error| error.to_string())?;
            let args = [&source, &notes].map(|path| path.display().to_string());
            run_all(&wrapper, &args).map_err(|error| error.to_string())?;
            Ok(read_notes(&fs::read_to_string(notes).unwrap_or_default()))
        }
        _ => Err("that is only done for one file of C, C++ or Python".to_owned()),
    }
}

/// With exceptions, every call is a branch, so they are left out unless the program needs them.
fn compile_with_counters(
    compiler: &Launch,
    language: &Language,
    source: &Path,
    folder: &Path,
) -> Result<(), String> {
    for exceptions in ["-fno-exceptions", "-fexceptions"] {
        let mut command = Command::new(&compiler.executable);
        command.args(&compiler.args).envs(compiler.env.iter().cloned());
        command.args(language.flags_or(&[])).args(&language.environment_flags);
        for include in &language.include {
            command.arg("-I").arg(include);
        }
        command.args(["-DONLINE_JUDGE", "-O0", "--coverage", exceptions]);
        command.args(os::STACK_FLAGS).args(os::LINK_FLAGS);
        let needs_cpp20 = language.kind == LanguageKind::Cpp && language.flags.is_none();
        let standards: &[&[&str]] = if needs_cpp20 { &[&[], &["-std=gnu++2a"]] } else { &[&[]] };
        command.arg(source).args(["-lm", "-o", os::EXECUTABLE_NAME]).current_dir(folder);
        for standard in standards {
            if command.args(*standard).output().is_ok_and(|output| output.status.success()) {
                return Ok(());
            }
        }
    }
    Err("it does not compile with --coverage".to_owned())
}

/// The listings of all source files, one after another.
fn run_gcov(compiler: &Path, folder: &Path) -> Result<String, String> {
    let name = files::name_of(compiler);
    let mut command = if name.contains("clang") {
        let mut command = Command::new("llvm-cov");
        command.arg("gcov");
        command
    } else {
        // `g++-13` has its own `gcov-13`.
        let own = compiler.with_file_name(name.replace("g++", "gcov").replace("gcc", "gcov"));
        Command::new(if own != compiler && own.is_file() { &own } else { Path::new("gcov") })
    };
    let files_with = |extension| {
        let mut paths = files::list(folder).unwrap_or_default();
        paths.retain(|path| files::has_extension(path, extension));
        paths
    };
    command.args(["-b", "-c"]).args(files_with("gcda")).current_dir(folder).env("LC_ALL", "C");
    if !command.output().is_ok_and(|output| output.status.success()) {
        return Err(format!("`{}` is missing or failed", command.get_program().display()));
    }
    let listings =
        files_with("gcov").into_iter().flat_map(|path| fs::read(path).unwrap_or_default());
    Ok(String::from_utf8_lossy(&Vec::from_iter(listings)).into_owned())
}

/// The listing has each line of each file as `COUNT:LINE:TEXT`, followed by its branches.
fn read_gcov(listing: &str, source: &Path) -> Branches {
    let mut branches = Branches::default();
    let mut is_own_file = false;
    let mut is_compilers_function = false;
    let mut line = 0;
    for entry in listing.lines() {
        if let Some(function) = entry.strip_prefix("function ") {
            is_compilers_function = function.contains("__static_initialization");
        } else if let Some(branch) = entry.strip_prefix("branch ") {
            let is_taken =
                branch.split_whitespace().nth(2).is_some_and(|it| it != "0" && it != "executed");
            if is_own_file && !is_compilers_function && !branch.contains("(throw)") {
                branches.add(line, is_taken);
            }
        } else if let [_, number, text] = entry.splitn(3, ':').collect::<Vec<_>>()[..] {
            line = number.trim().parse().unwrap_or(line);
            if let (0, Some(file)) = (line, text.strip_prefix("Source:")) {
                is_own_file = Path::new(file) == source;
            }
        }
    }
    branches
}

fn read_notes(notes: &str) -> Branches {
    // For each condition, by its number and its line: whether it has been false, and true.
    let mut outcomes = BTreeMap::<(u64, u64), [bool; 2]>::new();
    for note in notes.lines() {
        let words: Vec<u64> = note.split(' ').filter_map(|word| word.parse().ok()).collect();
        if let [number, line, outcome @ ..] = &words[..] {
            let seen = outcomes.entry((*number, *line)).or_default();
            outcome.iter().for_each(|&outcome| seen[usize::from(outcome != 0)] = true);
        }
    }
    let mut branches = Branches::default();
    for ((_, line), seen) in outcomes {
        seen.into_iter().for_each(|is_taken| branches.add(line, is_taken));
    }
    branches
}
