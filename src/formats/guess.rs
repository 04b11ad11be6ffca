//! Fills in the spec and the programs that a command leaves out, from the files of a folder.
//!
//! A command that names a problem and its solutions is never added to, so a script keeps its meaning
//! whatever else is in the folder.

use std::path::{Path, PathBuf};

use super::error::LoadError;
use super::folder_contents::{FolderContents, SourcePurpose, words_of};
use super::options::Options;
use super::package_format::PackageFormat;
use super::problem_files::{DEFAULT_CORPUS, is_builtin, is_problem_here, name_after, options_of};
use super::samples::find_samples;
use crate::corpus::{self, cph};
use crate::error::Error;
use crate::files;
use crate::text::{listed, shell};

const MAX_NAMED_CANDIDATES: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GuessFor {
    Search,
    /// Stored tests have their answers, so they need neither a reference nor a generator.
    Check,
}

/// The PROBLEM and the options of a command, once completed.
pub(crate) struct Invocation {
    pub problem: Option<PathBuf>,
    pub flags: Options,
    /// The arguments that were added, as a shell would take them.
    pub added: Vec<String>,
    /// A brute force that is at hand, although the command names no judge.
    pub unused_reference: Option<PathBuf>,
    /// Samples in a problem folder that its `tests` leave out.
    pub unused_samples: Vec<PathBuf>,
}

/// A file beside the problem's spec that is named like a validator, if no validator is in use.
pub(crate) fn unused_validator(problem: &Path, flags: &Options) -> Option<PathBuf> {
    let known = flags.over(options_of(problem).ok()?);
    if known.validator.is_some() || PackageFormat::of(problem).is_some() {
        return None;
    }
    let contents = FolderContents::of(files::folder_of(known.spec.as_deref()?)).ok()?;
    let mut validators = contents.with(SourcePurpose::Validator).into_iter();
    validators.find(|path| !known.solutions.contains(path))
}

impl Invocation {
    pub fn complete(
        problem: Option<&Path>,
        flags: &Options,
        goal: GuessFor,
    ) -> Result<Self, Error> {
        let mut invocation = Self {
            problem: problem.map(Path::to_owned),
            flags: flags.clone(),
            added: Vec::new(),
            unused_reference: None,
            unused_samples: Vec::new(),
        };
        match problem {
            Some(problem) => invocation.complete_problem(problem, goal)?,
            None if is_problem_here()? => invocation.complete_problem(Path::new("."), goal)?,
            None if goal == GuessFor::Search => invocation.complete_search_here()?,
            None => invocation.complete_check_here()?,
        }
        Ok(invocation)
    }

    fn complete_problem(&mut self, problem: &Path, goal: GuessFor) -> Result<(), Error> {
        let known = self.flags.over(options_of(problem)?);
        if known.problem.is_some() || !problem.exists() {
            return Ok(());
        }
        match PackageFormat::of(problem) {
            Some(format) if format.is_only_data() && known.solutions.is_empty() => {
                let candidates = FolderContents::of(Path::new("."))?.with(SourcePurpose::Solution);
                let solution = the_program(candidates, None, SourcePurpose::Solution)?;
                self.added.extend(solution.iter().map(|path| shell::flag("-s", path)));
                self.flags.solutions.extend(solution);
                return Ok(());
            }
            Some(_) => return Ok(()),
            None => {}
        }
        // The programs for a folder of tests are beside that folder, not in it.
        let is_only_tests =
            known.tests.iter().any(|tests| tests == problem) && known.written.is_empty();
        let folder = match problem {
            _ if is_only_tests => Path::new("."),
            _ if problem.is_dir() => problem,
            _ => files::folder_of(problem),
        };
        let contents = FolderContents::of(folder)?;
        if !known.written.is_empty() {
            self.unused_samples = find_samples(folder)?.as_tests;
            let is_in = |sample: &Path, tests: &PathBuf| {
                let (Ok(sample), Ok(tests)) = (sample.canonicalize(), tests.canonicalize()) else {
                    return false;
                };
                sample.starts_with(&tests) || tests.starts_with(&sample)
            };
            self.unused_samples.retain(|sample| !known.tests.iter().any(|it| is_in(sample, it)));
        }
        if known.solutions.is_empty() {
            return self.add_programs(&contents, &known, goal);
        }
        if known.reference.is_none() && known.checker.is_none() && known.interactor.is_none() {
            let mut references = contents.with(SourcePurpose::Reference).into_iter();
            self.unused_reference =
                references.find(|path| known.solutions != std::slice::from_ref(path));
        }
        Ok(())
    }

    fn complete_search_here(&mut self) -> Result<(), Error> {
        let contents = FolderContents::of(Path::new("."))?;
        let has_solution =
            !self.flags.solutions.is_empty() || !contents.with(SourcePurpose::Solution).is_empty();
        let is_complete = self.flags.generator.is_some() && !self.flags.solutions.is_empty();
        // Beside the user's own files, a pass of the built-in solvers would be taken for theirs.
        let has_builtin_corpus = files::list(Path::new(DEFAULT_CORPUS))?
            .iter()
            .any(|folder| is_builtin(Path::new(&files::name_of(folder))));
        let means_builtins =
            self.flags.solutions.is_empty() && (contents.is_empty() || has_builtin_corpus);
        if is_complete || (!has_solution && means_builtins) {
            return Ok(());
        }
        if !has_solution {
            return Err(LoadError::NoSolutionHere.into());
        }
        let names_inputs = self.flags.generator.is_some();
        let mut known = self.flags.clone();
        if !names_inputs {
            let like = self.flags.solutions.first().map(PathBuf::as_path);
            known.spec = the_one(contents.specs.clone(), like, "as the first argument")?;
            if let Some(spec) = &known.spec {
                self.add_problem(spec);
            } else if let Some(generator) = the_program(
                contents.with(SourcePurpose::Generator),
                like,
                SourcePurpose::Generator,
            )? {
                self.added.push(shell::flag("--gen", &generator));
                self.flags.generator = Some(generator.display().to_string());
            } else if !self.has_samples(&contents)? {
                return if means_builtins {
                    Ok(())
                } else {
                    Err(LoadError::ProgramsWithoutInputs.into())
                };
            }
        }
        self.add_programs(&contents, &known, GuessFor::Search)?;
        self.add_samples()
    }

    /// A corpus of other problems is still checked whole.
    fn complete_check_here(&mut self) -> Result<(), Error> {
        if self.flags.corpus.is_some() || self.flags.generator.is_some() {
            return Ok(());
        }
        let contents = FolderContents::of(Path::new("."))?;
        let mut known = self.flags.clone();
        let mut saved = files::list(Path::new(DEFAULT_CORPUS))?;
        saved.retain(|path| path.is_dir() || corpus::is_input(path));
        match &saved[..] {
            [] if self.has_samples(&contents)? => {}
            [only] if only.is_dir() && self.flags.tests.is_empty() => {
                let is_its_source = |path: &&PathBuf| name_after(path) == files::name_of(only);
                let generators = contents.with(SourcePurpose::Generator);
                if let Some(spec) = contents.specs.iter().find(is_its_source) {
                    self.add_problem(spec);
                    known.spec = Some(spec.clone());
                } else if let Some(generator) = generators.iter().find(is_its_source) {
                    self.added.push(shell::flag("--gen", generator));
                    self.flags.generator = Some(generator.display().to_string());
                } else {
                    return Ok(());
                }
            }
            _ => return Ok(()),
        }
        if self.flags.solutions.is_empty() {
            self.add_programs(&contents, &known, GuessFor::Check)?;
        }
        self.add_samples()
    }

    fn add_problem(&mut self, spec: &Path) {
        self.added.push(shell::positional(spec));
        self.problem = Some(spec.to_owned());
    }

    /// Adds each program that `known` lacks and the folder has.
    fn add_programs(
        &mut self,
        contents: &FolderContents,
        known: &Options,
        goal: GuessFor,
    ) -> Result<(), Error> {
        let named = [&known.reference, &known.checker, &known.interactor, &known.validator];
        let is_free = |path: &PathBuf| {
            !known.solutions.contains(path) && !named.iter().any(|it| it.as_ref() == Some(path))
        };
        let candidates =
            |purpose| Vec::from_iter(contents.with(purpose).into_iter().filter(is_free));
        let like = known.spec.as_ref().or(known.solutions.first()).map(PathBuf::as_path);
        if known.solutions.is_empty() {
            let solution =
                the_program(candidates(SourcePurpose::Solution), like, SourcePurpose::Solution)?;
            let Some(solution) = solution else { return Ok(()) };
            self.added.push(shell::flag("-s", &solution));
            self.flags.solutions.push(solution);
        }
        let mut purposes = vec![SourcePurpose::Checker, SourcePurpose::Interactor];
        if goal == GuessFor::Search && !known.cross_check {
            purposes.splice(..0, [SourcePurpose::Reference, SourcePurpose::Validator]);
        }
        let mut known = known.clone();
        for purpose in purposes {
            let is_open = purpose.option_in(&mut known).is_some_and(|named| named.is_none());
            if is_open && let Some(path) = the_program(candidates(purpose), like, purpose)? {
                self.added.push(shell::flag(purpose.flag(), &path));
                if let Some(option) = purpose.option_in(&mut self.flags) {
                    *option = Some(path);
                }
            }
        }
        Ok(())
    }

    fn has_samples(&self, contents: &FolderContents) -> Result<bool, Error> {
        let mut solutions = contents.with(SourcePurpose::Solution);
        solutions.extend_from_slice(&self.flags.solutions);
        Ok(!self.flags.tests.is_empty()
            || !find_samples(Path::new("."))?.files.is_empty()
            || solutions.iter().any(|solution| cph::file_for(solution).is_some()))
    }

    fn add_samples(&mut self) -> Result<(), Error> {
        if !self.flags.tests.is_empty() {
            return Ok(());
        }
        if let [solution] = &self.flags.solutions[..] {
            self.flags.tests.extend(cph::file_for(solution));
        }
        let mut samples = find_samples(Path::new("."))?.as_tests;
        // In a folder with `a.cpp` and `b.cpp`, `b1.in` is not for the first.
        let others = FolderContents::of(Path::new("."))?.with(SourcePurpose::Solution);
        let is_for =
            |sample: &Path, solution: &PathBuf| words_of(sample).starts_with(&words_of(solution));
        samples.retain(|sample| {
            sample.is_dir()
                || self.flags.solutions.iter().any(|own| is_for(sample, own))
                || !others.iter().any(|other| is_for(sample, other))
        });
        self.flags.tests.extend(samples);
        self.added.extend(self.flags.tests.iter().map(|tests| shell::flag("--tests", tests)));
        Ok(())
    }
}

fn the_program(
    candidates: Vec<PathBuf>,
    like: Option<&Path>,
    purpose: SourcePurpose,
) -> Result<Option<PathBuf>, Error> {
    the_one(candidates, like, &format!("with {}", purpose.flag()))
}

/// The only candidate, or the only one that is named after the file `like`, as `a_brute.cpp` is after
/// `a.spec`. `how` tells the user how to name one instead.
fn the_one(
    mut candidates: Vec<PathBuf>,
    like: Option<&Path>,
    how: &str,
) -> Result<Option<PathBuf>, Error> {
    if candidates.len() <= 1 {
        return Ok(candidates.pop());
    }
    let start = like.map(words_of).unwrap_or_default();
    let mut alike = candidates.iter().filter(|path| words_of(path).starts_with(&start));
    if let (Some(only), None) = (alike.next(), alike.next()) {
        return Ok(Some(only.clone()));
    }
    let names: Vec<_> = candidates.iter().map(|path| path.display().to_string()).collect();
    let candidates = listed(&names, MAX_NAMED_CANDIDATES);
    Err(LoadError::Ambiguous { candidates, how: how.to_owned() }.into())
}
