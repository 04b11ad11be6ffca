//! Reading, listing and writing files, within limits and with errors that name the file.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Cause, Error};
use crate::text::decode;

/// The largest file that is read as an input or an answer.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// How deep folders of tests may nest, which also ends a cycle of links.
pub(crate) const MAX_FOLDER_DEPTH: usize = 16;
/// How many times a rename that was refused is tried again, and after how long.
const RENAME_RETRIES: u32 = if cfg!(windows) { 40 } else { 0 };
const RENAME_PAUSE: Duration = Duration::from_millis(50);
/// Windows' `ERROR_SHARING_VIOLATION`.
const FILE_IS_IN_USE: i32 = 32;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("cannot {verb} {}: {cause}", path.display())]
    Io { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("{}: folders nest more than {MAX_FOLDER_DEPTH} deep", .0.display())]
    TooDeep(PathBuf),
}

impl Cause for FileError {}

/// For `map_err`: gives the error "cannot `verb` `path`: cause".
pub(crate) fn cannot(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| FileError::Io { verb, path: path.to_owned(), cause }.into()
}

/// A file of at most `limit` bytes, exactly as it is.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_file(path, limit).map_err(cannot("read", path))
}

/// A file of at most `limit` bytes, without a byte-order mark and with `\n` for line ends.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_text_as("read", path, limit)
}

/// Like [`read_text`], with another verb for the error, such as "read the spec".
pub(crate) fn read_text_as(verb: &'static str, path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_file(path, limit).map(decode::clean).map_err(cannot(verb, path))
}

/// Like [`read_text`], for a stream such as standard input.
pub(crate) fn read_text_stream(stream: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    read_to_limit(stream, Vec::new(), limit).map(decode::clean)
}

fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large(limit));
    }
    read_to_limit(file, Vec::with_capacity(size as usize + 1), limit)
}

fn read_to_limit(stream: impl Read, mut buffer: Vec<u8>, limit: u64) -> io::Result<Vec<u8>> {
    stream.take(limit + 1).read_to_end(&mut buffer)?;
    if buffer.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(buffer)
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))
}

/// What a folder holds, in order, without hidden entries. A missing folder holds nothing.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => return Err(cannot("list", folder)(error)),
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(cannot("list", folder))?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The files in a folder and in the folders below it, in order.
pub(crate) fn list_recursively(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = pending.pop() {
        if depth > MAX_FOLDER_DEPTH {
            return Err(FileError::TooDeep(folder).into());
        }
        for path in list(&folder)? {
            if path.is_dir() {
                pending.push((path, depth + 1));
            } else {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Writes a file so that readers see the old content or the new, never a part.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        let draft = folder.join(random_name(".draft"));
        let mut file = File::create_new(&draft)?;
        let written = file.write_all(content).and_then(|()| file.sync_all());
        drop(file);
        written.and_then(|()| rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
    };
    write().map_err(cannot("write", path))
}

/// Windows refuses a rename while another thread, or a virus scanner, has one of the files open.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let may_pass = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(FILE_IS_IN_USE)
    };
    let mut retries = RENAME_RETRIES;
    loop {
        match fs::rename(from, to) {
            Err(error) if retries > 0 && may_pass(&error) => std::thread::sleep(RENAME_PAUSE),
            result => return result,
        }
        retries -= 1;
    }
}

/// A name that no other file has. The `tempfile` crate would add a tenth to the library's build.
pub(crate) fn random_name(prefix: &str) -> String {
    format!("{prefix}-{:016x}", random_number())
}

/// A number that differs from run to run.
pub(crate) fn random_number() -> u64 {
    // The standard library keys each `RandomState` from the system's entropy.
    RandomState::new().hash_one(())
}

/// `folder.join(path)`, without a needless `./` in front.
pub(crate) fn join(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    if folder == Path::new(".") { path.as_ref().to_owned() } else { folder.join(path) }
}

/// At most `count`. Empty if the file cannot be read.
pub(crate) fn first_bytes(path: &Path, count: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes));
    bytes
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The last part of a path, as text.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_is_refused() {
        let error = read_text_stream(io::repeat(b'1'), 1 << 20).unwrap_err();
        assert!(error.to_string().contains("1 MiB"));
    }
}
