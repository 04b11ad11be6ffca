//! Works out which problems and which inputs `duipai check` is about.

use std::path::{Path, PathBuf};

use super::error::LoadError;
use super::load::{LoadedProblem, unchecked_draft};
use super::options::{CONFIG_FILE, Options};
use super::problem_files::{DEFAULT_CORPUS, ProblemFiles, is_builtin, is_problem_here};
use crate::error::Error;
use crate::warning::Warning;
use crate::{corpus, files};

/// Where online-judge-tools keeps its tests.
const OJ_TESTS: &str = "test";

/// With no `problem`, it is the problem here, or else every problem that has a folder in the corpus.
pub(crate) fn problems_to_check(
    problem: Option<&Path>,
    flags: &Options,
) -> Result<Vec<LoadedProblem>, Error> {
    if problem.is_some() || flags.generator.is_some() {
        load(ProblemFiles::locate(problem, flags)?)
    } else if is_problem_here()? {
        problem_here(flags)
    } else if !flags.tests.is_empty() {
        load(ProblemFiles::locate(None, flags)?)
    } else {
        whole_corpus(flags)
    }
}

fn load(mut files: ProblemFiles) -> Result<Vec<LoadedProblem>, Error> {
    // A draft may refuse a test only because it has guessed too narrow a bound.
    if files.options.spec.as_deref().and_then(unchecked_draft).is_some() {
        files.format = None;
    }
    // A package's corpus holds proposed tests. Only its data decides whether it is right.
    let mut stored = Vec::new();
    if !files.is_package() {
        stored = files.stored_inputs()?;
        if stored.is_empty() {
            return Err(LoadError::EmptyCorpus(files.corpus_folder()).into());
        }
    }
    files.load_all(stored)
}

/// Inputs in the folder's own corpus must not be passed over in silence, as they would be after the
/// problem folder was renamed.
fn problem_here(flags: &Options) -> Result<Vec<LoadedProblem>, Error> {
    let files = ProblemFiles::locate(None, flags)?;
    let own_folders = files.corpus_folders();
    let mut warnings = Vec::new();
    if !files.is_package() && files.corpus_root() == Path::new(DEFAULT_CORPUS) {
        for folder in files::list(files.corpus_root())? {
            if folder.is_dir()
                && !own_folders.contains(&folder)
                && !corpus::inputs(&folder)?.is_empty()
            {
                let problem = problem_named_like(&folder, Some(files.corpus_folder()))?;
                warnings.push(Warning::OtherProblemsCorpus { folder, problem });
            }
        }
    }
    let mut loaded = load(files)?;
    loaded[0].model.warnings.extend(warnings);
    Ok(loaded)
}

fn whole_corpus(flags: &Options) -> Result<Vec<LoadedProblem>, Error> {
    let root = flags.corpus.as_deref().unwrap_or(Path::new(DEFAULT_CORPUS));
    let entries = files::list(root)?;
    let has_programs = !flags.solutions.is_empty();
    let as_folder_of_tests = |folder| load(ProblemFiles::locate(Some(folder), flags)?);
    if let Some(loose) = entries.iter().find(|entry| corpus::is_input(entry)) {
        if !has_programs {
            return Err(LoadError::LooseInput(loose.clone()).into());
        }
        return as_folder_of_tests(root);
    }
    if has_programs && flags.corpus.is_none() && entries.is_empty() && Path::new(OJ_TESTS).is_dir()
    {
        return as_folder_of_tests(Path::new(OJ_TESTS));
    }

    let flags = Options { corpus: Some(root.to_owned()), ..flags.clone() };
    let mut problems = Vec::new();
    for folder in entries.iter().filter(|entry| entry.is_dir()) {
        let problem = problem_named_like(folder, None)?;
        let stored = corpus::inputs(folder)?;
        if !stored.is_empty() {
            problems
                .push(ProblemFiles::locate(Some(&problem), &flags)?.load_without_suite(stored)?);
        }
    }
    if problems.is_empty() {
        Err(LoadError::EmptyCorpus(root.to_owned()).into())
    } else {
        Ok(problems)
    }
}

/// The problem that a folder of the corpus is named after. `own_folder` is that of the problem here.
fn problem_named_like(folder: &Path, own_folder: Option<PathBuf>) -> Result<PathBuf, Error> {
    let name = files::name_of(folder);
    let as_folder = PathBuf::from(&name);
    if is_builtin(&as_folder) || as_folder.join(CONFIG_FILE).is_file() {
        return Ok(as_folder);
    }
    let as_spec = PathBuf::from(format!("{name}.spec"));
    if as_spec.is_file() {
        return Ok(as_spec);
    }
    Err(LoadError::UnmatchedCorpusFolder { folder: folder.to_owned(), name, own_folder }.into())
}
