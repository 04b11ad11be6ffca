//! The source files of one program.

use std::fs;
use std::path::{Path, PathBuf};

use super::cache::CacheKey;
use crate::program::error::{IoContext, ProgramError};

/// A folder past these bounds is not one program.
const MAX_FILES: usize = 10_000;
const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub struct SourceFile {
    /// Relative to `Sources::folder`.
    pub name: PathBuf,
    pub text: Vec<u8>,
}

impl SourceFile {
    /// Whether it starts with UTF-16's byte-order mark, or with two ASCII characters in UTF-16.
    fn is_utf16(&self) -> bool {
        matches!(
            self.text[..],
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..]
        )
    }

    /// The name as a compiler's argument, which must not look like an option.
    pub fn argument(&self) -> PathBuf {
        let looks_like_option =
            matches!(self.name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        if looks_like_option { Path::new(".").join(&self.name) } else { self.name.clone() }
    }
}

#[derive(Clone)]
pub struct Sources {
    /// The file or folder as the user named it.
    pub path: PathBuf,
    /// The absolute path of that folder, or of the one that the file is in.
    pub folder: PathBuf,
    pub files: Vec<SourceFile>,
}

impl Sources {
    pub fn file(path: &Path) -> Result<Sources, ProgramError> {
        let text = fs::read(path).path_context("read", path)?;
        let mut folder = std::path::absolute(path).path_context("read", path)?;
        let name = folder.file_name().unwrap_or_default().into();
        folder.pop();
        Ok(Sources { path: path.to_owned(), folder, files: vec![SourceFile { name, text }] })
    }

    /// Every file under a folder, except hidden ones.
    pub fn folder(path: &Path) -> Result<Sources, ProgramError> {
        let folder = std::path::absolute(path).path_context("read", path)?;
        let mut sources = Sources { path: path.to_owned(), folder, files: Vec::new() };
        sources.read_folder(Path::new(""))?;
        sources.files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(sources)
    }

    fn read_folder(&mut self, relative: &Path) -> Result<(), ProgramError> {
        let folder = self.folder.join(relative);
        for entry in fs::read_dir(&folder).path_context("read", &folder)? {
            let entry = entry.path_context("read", &folder)?;
            let path = entry.path();
            let name = relative.join(entry.file_name());
            if self.files.len() >= MAX_FILES || name.components().count() > MAX_DEPTH {
                let why = format!("it has over {MAX_FILES} files or {MAX_DEPTH} levels");
                return Err(self.not_a_program(why));
            }
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if path.is_dir() {
                self.read_folder(&name)?;
            } else if path.is_file() {
                self.files
                    .push(SourceFile { name, text: fs::read(&path).path_context("read", &path)? });
            }
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == Path::new(name))
    }

    /// The only file, or else the one called `main`.
    pub fn main(&self) -> Result<&SourceFile, ProgramError> {
        let is_main = |file: &&SourceFile| {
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

    /// The text of all the files, one after another.
    pub fn text(&self) -> Vec<u8> {
        self.files.iter().flat_map(|file| &file.text).copied().collect()
    }

    /// Adds every file's name and text to the key.
    pub fn add_to(&self, key: CacheKey) -> CacheKey {
        self.files.iter().fold(key, |key, file| key.words([&file.name]).bytes(&file.text))
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), ProgramError> {
        for SourceFile { name, text } in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder)).path_context("write", &path)?;
            fs::write(&path, text).path_context("write", &path)?;
        }
        Ok(())
    }

    /// The error to give if the build fails, when a file is in UTF-16.
    pub fn utf16_error(&self) -> Option<ProgramError> {
        let name = self.files.iter().find(|file| file.is_utf16())?.name.display();
        Some(ProgramError::Compile {
            path: self.path.clone(),
            message: format!(
                "{name} is saved as UTF-16 (\"Unicode\" in Notepad): save it as UTF-8"
            ),
        })
    }

    pub fn not_a_program(&self, why: String) -> ProgramError {
        ProgramError::NotAProgram { path: self.path.clone(), why }
    }
}
