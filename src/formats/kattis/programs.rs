//! Tells which files of a package are programs, and which of those can be run.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files;
use crate::model::{ProgramSource, Remarks};
use crate::program::Toolchain;

const ENDINGS_OF_OTHER_FILES: [&str; 8] =
    [".h", ".hpp", ".md", ".txt", ".class", ".disabled", "~", "__pycache__"];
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

pub(super) fn is_runnable(path: &Path, toolchain: &Toolchain) -> bool {
    toolchain.is_program(path) && !is_python_2(path)
}

/// The submission at `path`, which is marked as unsupported if it cannot be run.
pub(in crate::formats) fn source_at(path: &Path, toolchain: &Toolchain) -> ProgramSource {
    let mut source = ProgramSource::at(path);
    if path.exists() && !is_runnable(path, toolchain) {
        source.unsupported = Some("its language is not supported; duipai.toml can add one".into());
    }
    source
}

/// Python 2 shares its file ending with Python 3, and is told by its first line.
fn is_python_2(path: &Path) -> bool {
    let mut start = Vec::new();
    let was_read = std::fs::File::open(path)
        .is_ok_and(|file| file.take(FIRST_LINE_BYTES).read_to_end(&mut start).is_ok());
    let start = String::from_utf8_lossy(&start);
    let first_line = start.lines().next().unwrap_or_default();
    was_read
        && files::has_extension(path, "py")
        && first_line.starts_with("#!")
        && first_line.contains("python2")
}
