//! A second name for a nameless file, on the systems that cannot link to one.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

/// Gives `path` the contents that `file` has now.
pub fn alias(mut file: &File, path: &Path) -> io::Result<()> {
    file.rewind()?;
    io::copy(&mut file, &mut File::create(path)?)?;
    file.rewind()
}
