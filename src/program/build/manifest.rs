//! The file by which a cache entry is known to be whole.
//!
//! It holds a checksum, and then the paths that the checksum covers, each after a zero byte. Files
//! that appear later, such as a script's `__pycache__`, are not covered.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::program::os;

const MANIFEST: &str = ".manifest";

/// Records all that is in `folder`, which is about to become the entry called `entry_name`.
pub fn write(folder: &Path, entry_name: &OsStr) -> io::Result<()> {
    let mut paths = Vec::new();
    list(folder, Path::new(""), &mut paths)?;
    let mut manifest = checksum(folder, entry_name, &paths)?.into_bytes();
    for path in &paths {
        manifest.push(0);
        manifest.extend(path.as_os_str().as_encoded_bytes());
    }
    fs::write(folder.join(MANIFEST), manifest)
}

/// Whether the entry exists, and is as it was when it was made.
pub fn is_intact(entry: &Path) -> bool {
    let Ok(manifest) = fs::read(entry.join(MANIFEST)) else { return false };
    let mut parts = manifest.split(|&byte| byte == 0);
    let recorded = parts.next().unwrap_or_default();
    let paths: Vec<_> = parts.map(os::path_from_bytes).collect();
    let entry_name = entry.file_name().unwrap_or_default();
    checksum(entry, entry_name, &paths).is_ok_and(|actual| actual.as_bytes() == recorded)
}

fn list(folder: &Path, relative: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for item in fs::read_dir(folder.join(relative))? {
        let item = item?;
        let path = relative.join(item.file_name());
        if item.file_type()?.is_dir() {
            list(folder, &path, paths)?;
        }
        paths.push(path);
    }
    Ok(())
}

fn checksum(folder: &Path, entry_name: &OsStr, paths: &[PathBuf]) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(entry_name.as_encoded_bytes());
    for path in paths {
        hasher.update(format!("{path:?} {}\n", describe(&folder.join(path))?).as_bytes());
    }
    Ok(hasher.finalize().to_hex().to_string())
}

/// A text that changes when the item does.
fn describe(path: &Path) -> io::Result<String> {
    let kind = path.symlink_metadata()?.file_type();
    if kind.is_symlink() {
        return Ok(format!("link to {:?}", path.read_link()?));
    }
    if !kind.is_file() {
        return Ok(format!("folder: {}", kind.is_dir()));
    }
    let contents = blake3::Hasher::new().update_reader(File::open(path)?)?.finalize();
    Ok(format!("file {contents}, executable: {}", os::is_executable(path)))
}
