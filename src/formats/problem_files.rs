//! Works out what the PROBLEM argument means, and gathers its options. Nothing is built here.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::LoadError;
use super::options::Options;
use super::package;
use super::package_format::PackageFormat;
use super::settings_files::SettingsFiles;
use super::test_folders;
use super::tool_command::ToolCommand;
use crate::corpus;
use crate::error::Error;
use crate::files::{self, MAX_FILE_BYTES};
use crate::input::spec::{Spec, Subtask};
use crate::input::{self, Format};
use crate::problems::{Builtin, NAMES};
use crate::program::Languages;
use crate::text::listed;
use crate::token::{HashedPath, ProblemId};
use crate::warning::Warning;

const HERE: &str = ".";
pub(super) const DEFAULT_CORPUS: &str = "corpus";

#[derive(Clone)]
pub(crate) struct ProblemFiles {
    /// Names it in reports, and its folder in the corpus.
    pub name: String,
    /// PROBLEM as it was given, if it was.
    pub given: Option<PathBuf>,
    pub builtin: Option<Builtin>,
    pub format: Option<Arc<dyn Format>>,
    /// The spec's, unless the format is that of one of them.
    pub(super) subtasks: Vec<Subtask>,
    /// If the format is a subtask's, that of the whole problem.
    pub(super) whole_format: Option<Arc<dyn Format>>,
    package_format: Option<PackageFormat>,
    pub(super) id: ProblemId,
    pub(super) generator: Option<ToolCommand>,
    /// The flags, over what the problem's own files say.
    pub(super) options: Options,
    pub(super) warnings: Vec<Warning>,
}

/// Whether the current directory is a problem folder or a package.
pub(crate) fn is_problem_here() -> Result<bool, Error> {
    let here = Path::new(HERE);
    Ok(PackageFormat::of(here).is_some()
        || Options::from_folder(here)?.is_some_and(|options| options.names_a_problem()))
}

/// Fails if the `duipai.toml` here was meant for a problem and names none. Whoever runs a bare
/// command beside it does not mean the built-in problems. One that sets languages or templates
/// is for any problem.
pub(crate) fn refuse_unfinished_config() -> Result<(), Error> {
    match Options::from_folder(Path::new(HERE))? {
        Some(options) if options.languages.is_empty() && options.templates.is_empty() => {
            Err(LoadError::ConfigNamesNoProblem.into())
        }
        _ => Ok(()),
    }
}

impl ProblemFiles {
    /// With no `problem`, it is the problem here, or else just the generator or the tests that
    /// `flags` name.
    pub fn locate(problem: Option<&Path>, flags: &Options) -> Result<Self, Error> {
        let problem = match problem {
            None if is_problem_here()? => Some(Path::new(HERE)),
            given => given,
        };
        let mut options = flags.over(problem.map(options_of).transpose()?.unwrap_or_default());
        for program in options.solutions.iter_mut().chain(&mut options.reference) {
            *program = super::tool_command::with_executable_ending(program.clone());
        }
        let settings = SettingsFiles::find(problem.filter(|path| !is_builtin(path)))?;
        options.languages = settings.languages();
        test_folders::add_saved_limits(&mut options)?;
        options.check_combination()?;
        let builtin = options.problem.as_deref().map(builtin_named).transpose()?;
        let spec = options.spec.as_deref().map(Spec::load).transpose()?;
        let generator = options.generator_in(Path::new(HERE))?;
        let name = match (problem, &generator) {
            (Some(path), _) if is_builtin(path) => path.display().to_string(),
            (Some(path), _) if corpus::cph::is_file_of_tests(path) => name_after(Path::new(HERE)),
            (Some(path), _) => name_after(path),
            (None, Some(generator)) => name_after(&generator.path),
            (None, None) if !options.tests.is_empty() => name_after(Path::new(HERE)),
            (None, None) => return Err(LoadError::NoProblem.into()),
        };
        let mut spec = spec.map(Arc::new);
        let mut whole_format = None;
        if let Some(wanted) = &options.subtask {
            let narrow = subtask_named(wanted, spec.as_deref(), &name)?;
            whole_format = spec.replace(narrow).map(|whole| whole as Arc<dyn Format>);
        }
        let subtasks = spec.as_ref().map(|spec| spec.subtasks.clone()).unwrap_or_default();
        let path = problem.unwrap_or(Path::new(""));
        let (source, format) = match (spec, &builtin) {
            (Some(_), Some(_)) => return Err(LoadError::BothProblemAndSpec.into()),
            (Some(spec), None) => {
                (HashedPath::new(path, spec.digest), Some(spec as Arc<dyn Format>))
            }
            (None, builtin) => {
                (HashedPath::without_hash(path), builtin.as_ref().map(Builtin::format))
            }
        };
        let id =
            ProblemId { source, generator: generator.as_ref().map(hashed_command).transpose()? };
        Ok(Self {
            name,
            given: problem.map(Path::to_owned),
            builtin,
            format,
            subtasks,
            whole_format,
            package_format: problem.filter(|path| !is_builtin(path)).and_then(PackageFormat::of),
            id,
            generator,
            options,
            warnings: settings.warnings,
        })
    }

    pub fn can_generate(&self) -> bool {
        self.format.is_some() || self.generator.is_some()
    }

    pub fn is_package(&self) -> bool {
        self.package_format.is_some()
    }

    /// Its folder and its format, if it is a package.
    pub(super) fn package(&self) -> Option<(&Path, PackageFormat)> {
        self.given.as_deref().zip(self.package_format)
    }

    /// For a command that needs one judge for all inputs. A package has one for each test.
    pub fn refuse_package(self) -> Result<Self, Error> {
        if self.is_package() { Err(LoadError::PackageNotTaken.into()) } else { Ok(self) }
    }

    pub(super) fn corpus_root(&self) -> &Path {
        self.options.corpus.as_deref().unwrap_or(Path::new(DEFAULT_CORPUS))
    }

    /// The folder that its findings are saved in.
    pub fn corpus_folder(&self) -> PathBuf {
        self.corpus_root().join(&self.name)
    }

    /// Its folders in the corpus. A problem folder's spec or generator can also be run by itself,
    /// and its findings are then saved under its own name.
    pub(super) fn corpus_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.corpus_folder()];
        let Some(given) = self.given.as_deref() else { return folders };
        // In a corpus that is shared with other problems, a name like `input` is not its alone.
        let has_own_corpus = self.builtin.is_none()
            && given.is_dir()
            && self.corpus_root() == files::join(given, DEFAULT_CORPUS);
        let generator = self.generator.as_ref().map(|generator| &generator.path);
        if has_own_corpus && let Some(part) = self.options.spec.as_ref().or(generator) {
            folders.push(self.corpus_root().join(name_after(part)));
        }
        folders
    }

    /// The inputs in its folders of the corpus, loose ones at the top of it, and its tests.
    pub fn stored_inputs(&self) -> Result<Vec<PathBuf>, Error> {
        let mut inputs = files::list(self.corpus_root())?;
        inputs.retain(|path| corpus::is_input(path));
        for folder in self.corpus_folders() {
            inputs.extend(corpus::inputs(&folder)?);
        }
        for tests in &self.options.tests {
            inputs.extend(test_folders::inputs_of(tests)?);
        }
        inputs.sort();
        inputs.dedup();
        if let (Some(whole), Some(narrow)) = (&self.whole_format, &self.format) {
            // An input that is illegal in the whole problem stays, to be reported.
            inputs.retain(|path| {
                let Ok(text) = corpus::load_input(path) else { return true };
                input::normalize(&**narrow, &text).is_ok()
                    || input::normalize(&**whole, &text).is_err()
            });
        }
        Ok(inputs)
    }
}

/// A folder's real name, or a file's name without its extension.
pub(super) fn name_after(path: &Path) -> String {
    let real_folder = if path.is_dir() { path.canonicalize().ok() } else { None };
    let name = real_folder.as_deref().map_or(path.file_stem(), Path::file_name);
    name.map_or_else(|| "problem".to_owned(), |name| name.to_string_lossy().into_owned())
}

/// A built-in name comes before a file or folder of that name, which `./NAME` still reaches.
pub(crate) fn is_builtin(problem: &Path) -> bool {
    problem.to_str().is_some_and(|name| NAMES.contains(&name))
}

pub(crate) fn is_source_file(path: &Path) -> bool {
    Languages::new(&Default::default()).is_ok_and(|languages| languages.is_source(path))
}

/// Whether it is a source file or an executable.
pub(crate) fn is_program_file(path: &Path) -> bool {
    Languages::new(&Default::default()).is_ok_and(|languages| languages.is_program_file(path))
}

/// What the problem itself says.
pub(super) fn options_of(problem: &Path) -> Result<Options, Error> {
    let name = problem.display().to_string();
    let is_archive = ["kpp", "zip"].iter().any(|ending| files::has_extension(problem, ending));
    if is_builtin(problem) {
        Ok(Options { problem: Some(name), ..Options::default() })
    } else if problem.is_dir() {
        options_of_folder(problem)
    } else if corpus::cph::is_file_of_tests(problem) {
        Ok(Options { tests: vec![problem.to_owned()], ..Options::default() })
    } else if is_archive && problem.is_file() {
        Err(LoadError::Archive(problem.to_owned()).into())
    } else if is_source_file(problem) {
        Err(LoadError::ProgramAsProblem(name).into())
    } else if problem.is_file() && corpus::is_input(problem) {
        Err(LoadError::InputAsProblem(name).into())
    } else if problem.exists() || problem.extension().is_some() {
        Ok(Options { spec: Some(problem.to_owned()), ..Options::default() })
    } else {
        Err(LoadError::UnknownProblem(name).into())
    }
}

fn options_of_folder(folder: &Path) -> Result<Options, Error> {
    let format = PackageFormat::of(folder);
    let is_package = format.is_some();
    let mut options = match Options::from_folder(folder)? {
        Some(options) => options,
        None if is_package => Options::default(),
        None => {
            package::refuse_unsupported_layout(folder)?;
            if corpus::inputs(folder)?.is_empty() {
                return Err(LoadError::NoConfig(folder.to_owned()).into());
            }
            return Ok(Options { tests: vec![folder.to_owned()], ..Options::default() });
        }
    };
    // A folder of data is uploaded as it is, so nothing is saved in it.
    if !format.is_some_and(PackageFormat::is_only_data) {
        options.corpus.get_or_insert_with(|| files::join(folder, DEFAULT_CORPUS));
    }
    // A package need not name its one spec.
    if is_package && options.spec.is_none() && options.problem.is_none() {
        let mut specs = files::list(folder)?;
        specs.retain(|path| files::has_extension(path, "spec"));
        if specs.len() > 1 {
            return Err(LoadError::SeveralSpecs(folder.to_owned()).into());
        }
        options.spec = specs.pop();
    }
    Ok(options)
}

fn subtask_named(name: &str, spec: Option<&Spec>, problem: &str) -> Result<Arc<Spec>, Error> {
    let subtasks = spec.map_or(&[][..], |spec| &spec.subtasks);
    if let Some(subtask) = subtasks.iter().find(|it| it.heading.name == name) {
        return Ok(subtask.spec.clone());
    }
    let names: Vec<_> = subtasks.iter().map(|it| it.heading.name.clone()).collect();
    let known = match &names[..] {
        [] => "subtasks are declared in a spec".to_owned(),
        _ => format!("it has {}", listed(&names, names.len())),
    };
    Err(LoadError::UnknownSubtask { problem: problem.to_owned(), name: name.to_owned(), known }
        .into())
}

fn builtin_named(name: &str) -> Result<Builtin, Error> {
    Builtin::named(name).ok_or_else(|| LoadError::UnknownProblem(name.to_owned()).into())
}

/// A generator's command, with a hash of its text and its arguments. Tokens hold this hash, so it
/// must never change, and line endings do not change it.
fn hashed_command(generator: &ToolCommand) -> Result<HashedPath, Error> {
    let ToolCommand { path, arguments } = generator;
    let sources = if path.is_dir() { files::list(path)? } else { vec![path.clone()] };
    let mut hasher = blake3::Hasher::new();
    for source in sources.iter().filter(|source| !source.is_dir()) {
        hasher.update(&files::read_text_as("read the generator", source, MAX_FILE_BYTES)?);
    }
    if arguments.is_empty() {
        return Ok(HashedPath::new(path.display().to_string(), hasher.finalize()));
    }
    hasher.update(&[0]).update(arguments.join("\0").as_bytes());
    Ok(HashedPath::new(generator.to_shell(), hasher.finalize()))
}
