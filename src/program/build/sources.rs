//! The source files of one program.

use std::fs;
use std::path::{Path, PathBuf};

use super::cache::Key;
use crate::program::error::{Context, ProgramError};

/// A folder past these bounds is not one program.
const MAX_FILES: usize = 10_000;
const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub struct Source {
    /// Relative to `Sources::folder`.
    pub name: PathBuf,
    pub text: Vec<u8>,
}

impl Source {
    /// The name as a compiler's argument, which must not look like an option.
    pub fn argument(&self) -> PathBuf {
        let is_odd = matches!(self.name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        if is_odd { Path::new(".").join(&self.name) } else { self.name.clone() }
    }
}

#[derive(Clone)]
pub struct Sources {
    /// The file or folder as the user named it.
    pub path: PathBuf,
    /// Absolute.
    pub folder: PathBuf,
    pub files: Vec<Source>,
}

impl Sources {
    pub fn file(path: &Path) -> Result<Sources, ProgramError> {
        let text = fs::read(path).at("read", path)?;
        let mut folder = std::path::absolute(path).at("read", path)?;
        let name = folder.file_name().unwrap_or_default().into();
        folder.pop();
        Ok(Sources { path: path.to_owned(), folder, files: vec![Source { name, text }] })
    }

    /// Every file under a folder, except hidden ones.
    pub fn folder(path: &Path) -> Result<Sources, ProgramError> {
        let folder = std::path::absolute(path).at("read", path)?;
        let mut sources = Sources { path: path.to_owned(), folder, files: Vec::new() };
        sources.gather(Path::new(""))?;
        sources.files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(sources)
    }

    fn gather(&mut self, relative: &Path) -> Result<(), ProgramError> {
        let folder = self.folder.join(relative);
        for entry in fs::read_dir(&folder).at("read", &folder)? {
            let entry = entry.at("read", &folder)?;
            let (path, name) = (entry.path(), relative.join(entry.file_name()));
            if self.files.len() >= MAX_FILES || name.components().count() > MAX_DEPTH {
                let why = format!("it has over {MAX_FILES} files or {MAX_DEPTH} levels");
                return Err(self.not_a_program(why));
            } else if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if path.is_dir() {
                self.gather(&name)?;
            } else if path.is_file() {
                self.files.push(Source { name, text: fs::read(&path).at("read", &path)? });
            }
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == Path::new(name))
    }

    /// The only file, or else the one called `main`.
    pub fn main(&self) -> Result<&Source, ProgramError> {
        let is_main = |file: &&Source| {
            let stem = file.name.file_stem().unwrap_or_default();
            stem.eq_ignore_ascii_case("main") || stem == "__main__"
        };
        match self.files.as_slice() {
            [only] => Ok(only),
            files => files.iter().find(is_main).ok_or_else(|| {
                self.not_a_program("it has several source files, and none is called main".into())
            }),
        }
    }

    pub fn add_to(&self, key: Key) -> Key {
        self.files.iter().fold(key, |key, file| key.words([&file.name]).bytes(&file.text))
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), ProgramError> {
        for Source { name, text } in &self.files {
            let path = folder.join(name);
            let made = fs::create_dir_all(path.parent().unwrap_or(folder));
            made.and_then(|()| fs::write(&path, text)).at("write", &path)?;
        }
        Ok(())
    }

    pub fn not_a_program(&self, why: String) -> ProgramError {
        ProgramError::NotAProgram { path: self.path.clone(), why }
    }
}
