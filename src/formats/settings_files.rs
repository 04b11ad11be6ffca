//! The `duipai.toml` files that a problem takes its languages and templates from.
//!
//! The nearest comes first, and wins key by key: the problem folder's, the current folder's, those of
//! the folders above the two, and the user's own. Such a file names commands that will be run, and
//! anyone may leave one in a folder like `/tmp`. So one that is only found on the way up must belong to
//! the user.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::options::{CONFIG_FILE, Options, TemplateKind};
use crate::error::Error;
use crate::files;
use crate::program::{self, LanguageSettings};
use crate::warning::Warning;

/// Names another file for the user's own settings.
const USER_FILE_VARIABLE: &str = "DUIPAI_CONFIG";
const INHERITED_KEYS: [&str; 2] = ["languages", "templates"];

pub(crate) struct SettingsFile {
    pub path: PathBuf,
    pub options: Options,
}

#[derive(Default)]
pub(crate) struct SettingsFiles {
    pub files: Vec<SettingsFile>,
    pub warnings: Vec<Warning>,
}

/// It need not exist.
pub(crate) fn user_file() -> Option<PathBuf> {
    let named = std::env::var_os(USER_FILE_VARIABLE).filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("duipai").join(CONFIG_FILE)))
}

impl SettingsFiles {
    /// `problem` is a problem's folder or its spec.
    pub fn find(problem: Option<&Path>) -> Result<Self, Error> {
        let problem_folder = problem.filter(|path| path.is_dir());
        let mut found = Self::default();
        let mut seen = Vec::new();
        for (path, is_trusted) in candidates(problem) {
            let Ok(real) = path.canonicalize() else { continue };
            if !real.is_file() || seen.contains(&real) {
                continue;
            }
            seen.push(real);
            if !is_trusted && !is_users_own(&path) {
                found.warnings.push(Warning::SettingsOfOtherUser(path));
                continue;
            }
            let options = Options::from_file(&path)?;
            let is_problems_own =
                problem_folder.is_some_and(|it| files::join(it, CONFIG_FILE) == path);
            if !is_problems_own && !options.names_a_problem() {
                let mut keys: Vec<_> = options.written.keys().cloned().collect();
                keys.retain(|key| !INHERITED_KEYS.contains(&key.as_str()));
                if !keys.is_empty() {
                    found.warnings.push(Warning::KeysNotInherited { file: path.clone(), keys });
                }
            }
            found.files.push(SettingsFile { path, options });
        }
        Ok(found)
    }

    pub fn languages(&self) -> BTreeMap<String, LanguageSettings> {
        let mut languages = BTreeMap::<String, LanguageSettings>::new();
        for (name, settings) in self.files.iter().flat_map(|file| &file.options.languages) {
            match languages.get_mut(name) {
                Some(nearer) => nearer.inherit(settings),
                None => _ = languages.insert(name.clone(), settings.clone()),
            }
        }
        languages
    }

    /// The template's path, and the file that names it.
    pub fn template(&self, kind: TemplateKind) -> Option<(&Path, &Path)> {
        self.files.iter().find_map(|file| {
            Some((file.options.templates.get(&kind)?.as_path(), file.path.as_path()))
        })
    }
}

/// The paths where a file may be, each with whether it is read whoever owns it.
fn candidates(problem: Option<&Path>) -> Vec<(PathBuf, bool)> {
    let here = Path::new(".");
    let named = problem.filter(|path| path.is_dir()).into_iter().chain([here]);
    let mut paths: Vec<_> = named.map(|folder| (files::join(folder, CONFIG_FILE), true)).collect();

    // On Windows, `Path::canonicalize` would give paths that start with `\\?\`, which GCC cannot open.
    let starts =
        problem.into_iter().chain([here]).filter_map(|path| dunce::canonicalize(path).ok());
    let mut above: Vec<PathBuf> =
        starts.flat_map(|start| Vec::from_iter(start.ancestors().map(Path::to_owned))).collect();
    above.sort_by_key(|folder| Reverse(folder.components().count()));
    let user_file = user_file();
    let files_above = above.iter().map(|folder| folder.join(CONFIG_FILE));
    paths.extend(files_above.map(|path| (path, false)));
    paths.extend(user_file.map(|path| (path, true)));
    paths
}

fn is_users_own(file: &Path) -> bool {
    program::is_owned_by_user(file) && file.parent().is_some_and(program::is_owned_by_user)
}
