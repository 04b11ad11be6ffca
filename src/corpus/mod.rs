//! The regression corpus: `NAME.in` files of plain text, a folder a problem, each with its
//! expected answer in `NAME.ans` or `NAME.out` where there is one.
//!
//! A saved file is named after its content and appears whole or not at all. So two runs can share
//! a corpus, corpora merge by copying, and a kill or a full disk leaves nothing half written.

#[cfg(feature = "cli")]
pub(crate) mod cph;
mod names;
mod origin;

use std::path::{Component, Path, PathBuf};

use crate::error::Error;
use crate::files::{self, MAX_FILE_BYTES};
use crate::token::ProblemId;

pub(crate) use names::{answer_file, is_input};
pub(crate) use origin::{Caveat, OriginRecord};

/// How many hexadecimal digits of an input's hash make its name.
const NAME_DIGITS: usize = 12;
const UNSHRUNK_SUFFIX: &str = ".unshrunk";

/// The folder in `root` for a problem whose name may be any text.
pub(crate) fn folder_for(root: &Path, name: &str) -> PathBuf {
    let is_dots = name.chars().all(|letter| letter == '.');
    let mut encoded = String::new();
    for letter in name.chars() {
        if is_dots || letter.is_ascii_control() || r#"/\:*?"<>|"#.contains(letter) {
            encoded.push_str(&format!("%{:02X}", u32::from(letter)));
        } else {
            encoded.push(letter);
        }
    }
    root.join(encoded)
}

/// The input files in `root` of a problem whose name may be any text.
pub(crate) fn inputs_for(root: &Path, name: &str) -> Result<Vec<PathBuf>, Error> {
    let folder = folder_for(root, name);
    let mut paths = inputs(&folder)?;
    // Release 1 took the name as it is, and what it saved there must still be run.
    let unencoded = root.join(name);
    if unencoded == folder || !unencoded.is_dir() {
        return Ok(paths);
    }
    if matches!(Path::new(name).components().next_back(), Some(Component::Normal(_))) {
        paths.extend(inputs(&unencoded)?);
    } else {
        // A name such as `..` leads to a folder whose subfolders belong to other problems.
        paths.extend(files::list(&unencoded)?.into_iter().filter(|path| is_input(path)));
    }
    Ok(paths)
}

/// The input files in a folder and the folders below it.
pub(crate) fn inputs(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = files::list_recursively(folder)?;
    paths.retain(|path| is_input(path));
    Ok(paths)
}

pub(crate) fn load_input(path: &Path) -> Result<Vec<u8>, Error> {
    #[cfg(feature = "cli")]
    if let Some(test) = cph::test_at(path)? {
        return Ok(test.input);
    }
    files::read_text(path, MAX_FILE_BYTES)
}

/// The answer that is stored beside an input file, if there is one.
pub(crate) fn load_answer(input: &Path) -> Result<Option<Vec<u8>>, Error> {
    #[cfg(feature = "cli")]
    if let Some(test) = cph::test_at(input)? {
        return Ok(test.answer);
    }
    answer_file(input).map(|path| files::read_text(&path, MAX_FILE_BYTES)).transpose()
}

/// Whether a stored input is gone, as when another run that shares the corpus has replaced it by its
/// shrunk form.
pub(crate) fn has_vanished(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
}

/// What a report's row calls the test whose input is at `path`.
pub(crate) fn test_name(path: &Path) -> String {
    #[cfg(feature = "cli")]
    if let Some((_, number)) = cph::split(path) {
        return format!("CPH test {number}");
    }
    path.display().to_string()
}

/// Saves a failing input, and returns its path.
pub(crate) fn save(
    folder: &Path,
    input: &[u8],
    answer: Option<&[u8]>,
    record: &OriginRecord,
) -> Result<PathBuf, Error> {
    let path = folder.join(format!("{}.in", name_for(input)));
    std::fs::create_dir_all(folder).map_err(files::cannot("write", &path))?;
    // The input goes last, so that it is never seen without the others.
    record.save_if_new(&path)?;
    if let Some(answer) = answer {
        files::write_atomically(&path.with_extension("ans"), answer)?;
    }
    files::write_atomically(&path, input)?;
    Ok(path)
}

/// Saves an input that is about to be shrunk, under a name that no finished finding can have.
pub(crate) fn save_unshrunk(
    folder: &Path,
    input: &[u8],
    record: &OriginRecord,
) -> Result<PathBuf, Error> {
    let path = folder.join(format!("{}{UNSHRUNK_SUFFIX}.in", name_for(input)));
    record.save_if_new(&path)?;
    files::write_atomically(&path, input)?;
    Ok(path)
}

pub(crate) fn is_unshrunk(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(UNSHRUNK_SUFFIX))
}

pub(crate) fn remove_unshrunk(path: &Path) {
    // Two solutions can fail on the same input, so the file may be gone already.
    let _ = std::fs::remove_file(path);
    origin::remove(path);
}

/// Why the input `text` in the file at `path` may not be a fair test of `problem`.
pub(crate) fn caveat(path: &Path, text: &[u8], problem: &ProblemId) -> Option<Caveat> {
    if is_saved_finding(path, text) { Caveat::of(path, problem) } else { None }
}

/// The name that an input is saved under, without its extension.
pub(crate) fn name_for(input: &[u8]) -> String {
    blake3::hash(input).to_hex()[..NAME_DIGITS].to_owned()
}

/// Whether this module saved `input` as `path`, rather than a person or another tool.
pub(crate) fn is_saved_finding(path: &Path, input: &[u8]) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(UNSHRUNK_SUFFIX).unwrap_or(&stem) == name_for(input)
}
