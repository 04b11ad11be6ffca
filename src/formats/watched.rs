//! The files whose changes call for a new run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::load::command_here;
use super::options::Options;
use super::problem_files::{DEFAULT_CORPUS, is_builtin, options_of};
use super::samples::find_samples;
use super::settings_files::SettingsFiles;
use crate::corpus::cph;
use crate::files;
use crate::program::Languages;

/// Beside sources, these matter in a problem's folder.
const OTHER_EXTENSIONS: [&str; 4] = ["h", "hpp", "spec", "toml"];

/// The size and the time of the last change of each file.
pub(crate) type FileStamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub(crate) struct WatchedFiles {
    /// Files, and folders with all that is below them.
    named: Vec<PathBuf>,
    /// Folders in which sources, headers, specs, settings and samples may come and go.
    folders: Vec<PathBuf>,
    /// A run writes there itself.
    corpus: PathBuf,
    languages: Option<Languages>,
}

impl WatchedFiles {
    /// It cannot fail, since a broken file is the very one to wait for.
    pub fn of(problem: Option<&Path>, flags: &Options) -> Self {
        let here = Path::new(".");
        let problem = problem.filter(|path| !is_builtin(path)).unwrap_or(here);
        let stored = Some(problem)
            .filter(|&path| path != here || path.join(super::options::CONFIG_FILE).is_file())
            .and_then(|path| options_of(path).ok());
        let options = flags.over(stored.unwrap_or_default());
        let settings = SettingsFiles::find(Some(problem)).unwrap_or_default();

        let generator = options.generator.as_ref().map(PathBuf::from);
        let tools = [&options.checker, &options.interactor, &options.validator, &generator];
        let mut named: Vec<_> =
            tools.into_iter().flatten().map(|it| command_here(it).path).collect();
        named.extend(options.solutions.iter().chain(&options.reference).cloned());
        let mut folders: Vec<_> = named.iter().map(|path| files::folder_of(path).into()).collect();
        folders.push(if problem.is_dir() { problem } else { files::folder_of(problem) }.to_owned());
        folders.sort();
        folders.dedup();
        named.extend(options.tests.iter().chain(&options.spec).cloned());
        named.extend(settings.files.iter().map(|file| file.path.clone()));
        let corpus = options.corpus.unwrap_or_else(|| DEFAULT_CORPUS.into());
        Self { named, folders, corpus, languages: Languages::new(&settings.languages()).ok() }
    }

    pub fn stamps(&self) -> FileStamps {
        let mut paths = self.named.clone();
        for folder in &self.folders {
            let beside = files::list(folder).unwrap_or_default();
            for path in beside.into_iter().filter(|path| self.matters(path)) {
                paths.extend(cph::file_for(&path));
                paths.push(path);
            }
            for input in find_samples(folder).unwrap_or_default().files {
                paths.extend(crate::corpus::answer_file(&input));
                paths.push(input);
            }
        }
        let corpus = std::path::absolute(&self.corpus).unwrap_or_default();
        let is_in_corpus =
            |it: &Path| std::path::absolute(it).is_ok_and(|it| it.starts_with(&corpus));
        let mut stamps = FileStamps::new();
        for path in paths {
            let below = if path.is_dir() { files::list_recursively(&path) } else { Ok(vec![path]) };
            for file in below.into_iter().flatten().filter(|file| !is_in_corpus(file)) {
                if let Ok(metadata) = file.metadata() {
                    stamps.insert(file, (metadata.len(), metadata.modified().ok()));
                }
            }
        }
        stamps
    }

    fn matters(&self, path: &Path) -> bool {
        let is_source = self.languages.as_ref().is_some_and(|known| known.is_source(path));
        let is_other = OTHER_EXTENSIONS.iter().any(|ending| files::has_extension(path, ending));
        (is_source || is_other) && path.is_file()
    }
}
