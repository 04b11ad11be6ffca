//! Which branches of a program some inputs take. GCC's or Clang's `gcov` says that of C and C++, and
//! `runtime/branches.py` of Python. No verdict rests on it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::build::{Language, LanguageKind};
use super::built::{Build, ProgramRole};
use super::os;
use super::run::{Limits, Request};
use super::runner::run_fresh;
use super::toolchain::Toolchain;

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
            compile_with_counters(language, &source, &folder)?;
            run_all(&folder.join(os::EXECUTABLE_NAME), &[]).map_err(|error| error.to_string())?;
            Ok(read_gcov(&run_gcov(language, &folder)?, &source.display().to_string()))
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
fn compile_with_counters(language: &Language, source: &Path, folder: &Path) -> Result<(), String> {
    for exceptions in ["-fno-exceptions", "-fexceptions"] {
        let mut command = Command::new(&language.compiler[0]);
        command
            .args(&language.compiler[1..])
            .args(language.flags_or(&[]))
            .args(&language.environment_flags);
        for include in &language.include {
            command.arg("-I").arg(include);
        }
        command.args(["-DONLINE_JUDGE", "-O0", "--coverage", exceptions]).args(os::STACK_FLAGS);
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

fn run_gcov(language: &Language, folder: &Path) -> Result<String, String> {
    let compiler = &language.compiler[0];
    let words = match compiler.contains("clang") {
        true => vec!["llvm-cov".to_owned(), "gcov".to_owned()],
        // `g++-13` has its own `gcov-13`.
        false if compiler.contains("g++") || compiler.contains("gcc") => {
            vec![compiler.replace("g++", "gcov").replace("gcc", "gcov")]
        }
        false => vec!["gcov".to_owned()],
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let counters: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|it| it == "gcda")).collect();
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .args(["-b", "-c", "-t"])
        .args(counters)
        .current_dir(folder)
        .env("LC_ALL", "C");
    match command.output() {
        Ok(output) if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        }
        _ => Err(format!("`{}` is missing or failed", words.join(" "))),
    }
}

/// The listing has each line of each file as `COUNT:LINE:TEXT`, followed by its branches.
fn read_gcov(listing: &str, source: &str) -> Branches {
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
                is_own_file = file == source;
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
