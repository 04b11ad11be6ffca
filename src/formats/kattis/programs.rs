//! Tells which files of a package are programs, and which of those can be run.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files;
use crate::formats::includes::Includes;
use crate::model::{ProgramSource, Remarks};
use crate::program::Toolchain;

const ENDINGS_OF_OTHER_FILES: [&str; 9] =
    [".template", ".h", ".hpp", ".md", ".txt", ".class", ".disabled", "~", "__pycache__"];
pub(super) const IGNORED_NAME: &str = "judges ignore it, as its name is not of A-Z a-z 0-9 _ . -";
pub(super) const UNKNOWN_LANGUAGE: &str =
    "its language is not installed or not known; duipai.toml can add one";
/// At most this much of a file is read to find its `#!` line.
const FIRST_LINE_BYTES: u64 = 100;

/// Each file or folder in `folder` is a program, except for headers, notes, and those that are
/// named `-*` or `*.disabled`.
pub(super) fn programs_in(folder: &Path, remarks: &mut Remarks) -> Result<Vec<PathBuf>, Error> {
    let mut programs = Vec::new();
    for path in files::list(folder)? {
        let name = files::name_of(&path);
        let has_other_ending = ENDINGS_OF_OTHER_FILES.iter().any(|ending| name.ends_with(ending));
        if has_other_ending || name.starts_with('-') || name == "README" {
            remarks.add_skipped(&path, "it is not taken for a program");
        } else {
            programs.push(path);
        }
    }
    Ok(programs)
}

pub(super) fn is_ignored_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    name.starts_with('-') || !name.chars().all(is_allowed)
}

pub(super) fn is_runnable(path: &Path, toolchain: &Toolchain) -> bool {
    toolchain.is_program(path) && !is_python_2(path)
}

/// What a compiler has left beside its source is no submission. A script is one.
pub(super) fn is_built_file(path: &Path, toolchain: &Toolchain) -> bool {
    path.is_file() && !toolchain.languages().is_source(path) && !first_line(path).starts_with("#!")
}

/// The submission at `path`, which is marked as unsupported if it cannot be run.
pub(in crate::formats) fn source_at(
    path: &Path,
    toolchain: &Toolchain,
) -> Result<ProgramSource, Error> {
    let mut source = ProgramSource::at(path);
    let as_python_2 = Path::new("main.py2");
    if is_python_2(path) && toolchain.languages().name_of(as_python_2).is_some() {
        source.path = toolchain.temporary_folder()?.join(as_python_2);
        std::fs::copy(path, &source.path).map_err(files::cannot("copy", path))?;
    } else if path.exists() && !is_runnable(path, toolchain) {
        source.unsupported = Some(UNKNOWN_LANGUAGE.into());
    }
    Ok(source)
}

/// The files in `include/default/`, and then those in the folder of each language.
pub(super) fn includes(root: &Path) -> Result<Includes, Error> {
    let mut folders = files::list(&root.join("include"))?;
    folders.retain(|path| path.is_dir());
    folders.sort_by_key(|folder| !folder.ends_with("default"));
    let mut includes = Includes::default();
    for folder in folders {
        let code = files::name_of(&folder);
        let language = match code.as_str() {
            "default" => None,
            "python3" => Some("python"),
            same => Some(same),
        };
        for path in files::list_recursively(&folder)? {
            let name = path.strip_prefix(&folder).unwrap_or(&path).to_owned();
            includes.add(language, path, name);
        }
    }
    Ok(includes)
}

/// Python 2 shares its file ending with Python 3, and is told by its first line.
fn is_python_2(path: &Path) -> bool {
    let line = first_line(path);
    files::has_extension(path, "py") && line.starts_with("#!") && line.contains("python2")
}

/// Empty if it cannot be read.
fn first_line(path: &Path) -> String {
    let start = files::first_bytes(path, FIRST_LINE_BYTES);
    String::from_utf8_lossy(&start).lines().next().unwrap_or_default().to_owned()
}
