//! The files that a judge adds to every submission, such as a header and a `main` that calls it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files;
use crate::model::ProgramSource;
use crate::program::Toolchain;

/// All the sources of a program in these are compiled together. In the others, one file is started.
const LINKED_LANGUAGES: [&str; 4] = ["c", "cpp", "java", "kotlin"];

#[derive(Clone, Default)]
pub(super) struct Includes(Vec<IncludedFile>);

#[derive(Clone)]
struct IncludedFile {
    /// `None` for any.
    language: Option<String>,
    path: PathBuf,
    /// Its name beside the submission.
    name: PathBuf,
}

impl Includes {
    pub fn add(&mut self, language: Option<&str>, path: PathBuf, name: PathBuf) {
        self.0.push(IncludedFile { language: language.map(str::to_owned), path, name });
    }

    /// Under its own name.
    pub fn add_file(&mut self, language: Option<&str>, path: PathBuf) {
        let name = files::name_of(&path).into();
        self.add(language, path, name);
    }

    /// Makes `source` a temporary copy of itself with the files for its language, if there are any.
    pub fn apply(&self, source: &mut ProgramSource, toolchain: &Toolchain) -> Result<(), Error> {
        if self.0.is_empty() || !source.path.exists() {
            return Ok(());
        }
        let path = &source.path;
        let (own_folder, own_files) = match path.is_dir() {
            true => (path.as_path(), files::list_recursively(path)?),
            false => (path.parent().unwrap_or(path), vec![path.clone()]),
        };
        let language = own_files.iter().find_map(|file| toolchain.languages().name_of(file));
        let is_for_it =
            |file: &&IncludedFile| file.language.is_none() || file.language.as_deref() == language;
        let included: Vec<_> = self.0.iter().filter(is_for_it).collect();
        if included.is_empty() {
            return Ok(());
        }
        let folder = toolchain.temporary_folder()?;
        for file in &own_files {
            copy(file, &folder.join(file.strip_prefix(own_folder).unwrap_or(file)))?;
        }
        for file in &included {
            copy(&file.path, &folder.join(&file.name))?;
        }
        let has_main =
            included.iter().any(|it| it.name.file_stem().is_some_and(|stem| stem == "main"));
        let is_linked = language.is_some_and(|name| LINKED_LANGUAGES.contains(&name));
        source.path = match path.file_name() {
            Some(name) if path.is_file() && !has_main && !is_linked => folder.join(name),
            _ => folder,
        };
        Ok(())
    }
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    fs::create_dir_all(files::folder_of(to)).map_err(files::cannot("write", to))?;
    fs::copy(from, to).map(drop).map_err(files::cannot("copy", from))
}
