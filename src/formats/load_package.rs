//! Makes the models of a package's problems. Any other problem is left to `load`.

use std::path::{Path, PathBuf};

use super::error::LoadError;
use super::load::{LoadedProblem, unchecked_draft};
use super::package::Package;
use super::package_format::PackageFormat;
use super::problem_files::ProblemFiles;
use super::{kattis, solutions};
use crate::error::Error;
use crate::model::{JudgingRules, ProblemModel, ProgramSource, SolutionProgram};
use crate::{corpus, files};

impl ProblemFiles {
    /// Loads all that it takes to test solutions. `stored` are the input files to run first. Only a
    /// contest has more than one problem.
    pub fn load_all(self, stored: Vec<PathBuf>) -> Result<Vec<LoadedProblem>, Error> {
        let Some((root, format)) = self.package() else {
            return Ok(vec![self.load_without_suite(stored)?]);
        };
        // What the loader puts in temporary folders lasts as long as any toolchain does.
        let reader = self.model_without_solutions();
        if format == PackageFormat::Kattis {
            if reader.rules != JudgingRules::default() || self.options.cross_check {
                return Err(LoadError::PackageTakesNoJudge.into());
            }
            if is_inside(&reader.corpus, &root.join(kattis::DATA_FOLDER)) {
                return Err(LoadError::CorpusInsideData.into());
            }
        }
        let mut problems = Vec::new();
        for package in format.read(root, &self.options.solutions, reader.builder.toolchain()?)? {
            let model = ProblemModel { stored: stored.clone(), ..self.model_of_package(package)? };
            problems.push(LoadedProblem { files: self.clone(), model });
        }
        if problems.len() > 1 && self.can_generate() {
            return Err(LoadError::SeveralTasks.into());
        }
        Ok(problems)
    }

    /// For a command on one problem.
    pub fn load(self, stored: Vec<PathBuf>) -> Result<LoadedProblem, Error> {
        let only: Result<[_; 1], _> = self.load_all(stored)?.try_into();
        only.map(|[problem]| problem).map_err(|_| LoadError::SeveralTasks.into())
    }

    /// For making tests, which needs no solution.
    pub fn load_for_test_set(self) -> Result<LoadedProblem, Error> {
        let stored = self.stored_inputs()?;
        if self.is_package() || !self.options.solutions.is_empty() {
            return self.load(stored);
        }
        let mut model = ProblemModel { stored, ..self.model_without_solutions() };
        model.warnings.extend(self.options.spec.as_deref().and_then(unchecked_draft));
        Ok(LoadedProblem { files: self, model })
    }

    fn model_of_package(&self, package: Package) -> Result<ProblemModel, Error> {
        let Package { task, mut suite, mut submissions, limits, includes } = package;
        let mut model = self.model_without_solutions();
        match task {
            Some(task) => {
                model.corpus = corpus::folder_for(self.corpus_root(), &task);
                model.name = task;
            }
            None if self.options.solutions.is_empty() => {}
            None => {
                let named = self.programs_named_in_package(&submissions, &mut model)?;
                for submission in &mut submissions {
                    submission.is_under_test = false;
                }
                submissions.extend(named);
                suite.has_accepted_solution = true;
            }
        }
        self.expect_scores(&mut submissions)?;
        let toolchain = model.builder.toolchain()?;
        let sources = submissions.iter_mut().map(|submission| &mut submission.source);
        for source in sources.chain(&mut model.reference) {
            includes.apply(source, toolchain)?;
        }
        for test in &mut suite.tests {
            test.time_limit = test.time_limit.filter(|_| self.options.time_limit.is_none());
            test.memory_limit = test.memory_limit.filter(|_| self.options.memory_limit.is_none());
            test.rules = self.rules_over(&model.rules, std::mem::take(&mut test.rules));
        }
        suite.time_policy.derives_limit &= self.options.time_limit.is_none();
        suite.has_other_tests = !self.options.tests.is_empty();
        model.rules = suite.tests.last().map(|test| test.rules.clone()).unwrap_or_default();
        model.limits = self.options.limits_over(limits);
        model.programs = submissions;
        model.suite = Some(suite);
        Ok(model)
    }

    /// The user's `own` ways to validate and to judge each take the place of the package's.
    fn rules_over(&self, own: &JudgingRules, of_package: JudgingRules) -> JudgingRules {
        let names_judge = own.judging_programs().next().is_some()
            || self.options.compare_mode().is_some()
            || own.comparison != JudgingRules::default().comparison;
        let validators =
            if own.validators.is_empty() { &of_package.validators } else { &own.validators };
        let checker_trust =
            if self.options.trust_checker { own.checker_trust } else { of_package.checker_trust };
        let judging = if names_judge { own } else { &of_package };
        JudgingRules { validators: validators.clone(), checker_trust, ..judging.clone() }
    }

    /// What `-s` names. A folder means all below it, unless it is one of the package's submissions,
    /// which is then expected to pass, whatever it claims.
    fn programs_named_in_package(
        &self,
        submissions: &[SolutionProgram],
        model: &mut ProblemModel,
    ) -> Result<Vec<SolutionProgram>, Error> {
        let mut sources: Vec<ProgramSource> = Vec::new();
        for path in &self.options.solutions {
            let real = path.canonicalize().map_err(files::cannot("read", path))?;
            let is_it = |source: &&ProgramSource| {
                Path::new(&source.name).canonicalize().is_ok_and(|other| other == real)
            };
            match submissions.iter().map(|submission| &submission.source).find(is_it) {
                Some(known) => sources
                    .push(ProgramSource { name: path.display().to_string(), ..known.clone() }),
                None => {
                    for found in solutions::find(std::slice::from_ref(path), &[], model)? {
                        sources.push(kattis::source_at(&found, model.builder.toolchain()?)?);
                    }
                }
            }
        }
        let mut seen = foldhash::HashSet::default();
        sources.retain(|source| seen.insert(source.name.clone()));
        Ok(sources.into_iter().map(SolutionProgram::of_user).collect())
    }
}

/// Whether `path`, which need not exist yet, would be in `folder`.
fn is_inside(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let existing_part = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
    match (existing_part, folder.canonicalize()) {
        (Some(path), Ok(folder)) => path.starts_with(folder),
        _ => false,
    }
}
