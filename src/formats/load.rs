//! Makes the model of a problem from its files and options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::LoadError;
use super::options::Options;
use super::problem_files::ProblemFiles;
use super::tool_command::ToolCommand;
use super::{package_format, solutions, test_folders};
use crate::error::Error;
use crate::judge::{CheckerTrust, Protocol};
use crate::model::{
    Builder, Expectation, ExpectedScore, GeneratorCall, JudgingRules, ProblemModel, ProgramSource,
    RustSolver, SolutionProgram, ToolCall,
};
use crate::program::Limits;
use crate::warning::{GUESS_MARK, Warning};

/// When a built-in solver counts as hanging. An unoptimized build is slow, so it gets longer.
const BUILTIN_SOLVER_TIME_LIMIT: Duration =
    Duration::from_secs(if cfg!(debug_assertions) { 60 } else { 10 });

/// A problem that is ready to be tested, with the files that it came from.
pub(crate) struct LoadedProblem {
    pub files: ProblemFiles,
    pub model: ProblemModel,
}

impl ProblemFiles {
    /// The model for a job on one input. It has no solutions, no stored inputs and no suite.
    pub fn model_without_solutions(&self) -> ProblemModel {
        let options = &self.options;
        let mut limits = Limits::default();
        if let Some(time) = self.builtin.as_ref().and_then(|builtin| builtin.time_limit) {
            limits.time = time;
        }
        let usual = options.build_options();
        let build_options = self.package().map_or(usual, |(_, format)| format.build_options(usual));
        ProblemModel {
            name: self.name.clone(),
            id: self.id.clone(),
            format: self.format.clone(),
            whole_format: self.whole_format.clone(),
            subtasks: self.subtasks.clone(),
            generator: self.generator.as_ref().map(|command| GeneratorCall {
                program: ProgramSource::at(&command.path),
                arguments: command.arguments.clone(),
            }),
            rules: rules_of(options),
            oracle: self.builtin.as_ref().map(|builtin| builtin.statement.clone() as _),
            reference: options.reference.as_deref().map(ProgramSource::at),
            compare_up_to: options.compare_up_to,
            is_disagreement_a_failure: options.cross_check,
            limits: options.limits_over(limits),
            programs: Vec::new(),
            rust_solvers: Vec::new(),
            stored: Vec::new(),
            tests: Vec::new(),
            corpus: self.corpus_folder(),
            suite: None,
            builder: Builder::new(options.languages.clone(), build_options),
            warnings: self.warnings.clone(),
        }
    }

    /// The same, with the programs that the options name as solutions.
    pub fn model_with_programs(&self) -> Result<ProblemModel, Error> {
        let mut model = self.model_without_solutions();
        let tools = self.tools();
        let tools: Vec<_> = tools.iter().map(PathBuf::as_path).collect();
        let paths = solutions::find(&self.options.solutions, &tools, &mut model)?;
        model.programs =
            paths.iter().map(|path| SolutionProgram::of_user(ProgramSource::at(path))).collect();
        self.expect_scores(&mut model.programs)?;
        if let Some(reference) = &self.options.reference {
            for path in paths.iter().filter(|path| is_same_program(path, reference)) {
                model
                    .warnings
                    .push(Warning::SolutionIsReference { solution: path.display().to_string() });
            }
        }
        Ok(model)
    }

    /// Loads all that it takes to test solutions on `stored` and on new inputs. A package is taken for
    /// a plain problem folder.
    pub(super) fn load_without_suite(self, stored: Vec<PathBuf>) -> Result<LoadedProblem, Error> {
        let mut model = if self.options.solutions.is_empty() {
            self.model_with_builtin_solvers()?
        } else {
            self.model_with_programs()?
        };
        model.stored = stored;
        for tests in &self.options.tests {
            model.tests.extend(test_folders::inputs_of(tests)?);
        }
        model.warnings.extend(test_folders::warnings(&self.options)?);
        let own_folder = self.given.iter().filter(|_| !self.is_package() && self.builtin.is_none());
        let folders = own_folder.chain(&self.options.tests).filter(|path| path.is_dir());
        model.warnings.extend(
            folders.filter_map(|it| package_format::unread_configuration(it)).map(Warning::Skipped),
        );
        model.warnings.extend(self.options.spec.as_deref().and_then(unchecked_draft));
        if self.options.cross_check && !model.compares_solutions() {
            return Err(LoadError::NothingToCrossCheck.into());
        }
        Ok(LoadedProblem { files: self, model })
    }

    fn model_with_builtin_solvers(&self) -> Result<ProblemModel, Error> {
        // A built-in solver has its own judge, so whoever names another has forgotten a program.
        let names_a_judge = self.options.reference.is_some()
            || self.options.checker.is_some()
            || self.options.interactor.is_some();
        let builtin = match &self.builtin {
            Some(builtin) if !names_a_judge => builtin,
            _ => return Err(LoadError::NothingToTest(self.name.clone()).into()),
        };
        let time_limit = self.options.time_limit.unwrap_or(BUILTIN_SOLVER_TIME_LIMIT);
        let mut model = self.model_without_solutions();
        for (name, problem) in builtin.solvers.iter().cloned() {
            model.rust_solvers.push(RustSolver { name, problem, time_limit });
        }
        Ok(model)
    }

    /// `--expect-score` is for the user's own programs, and `expected-scores` for any.
    pub(super) fn expect_scores(&self, programs: &mut [SolutionProgram]) -> Result<(), Error> {
        let mut listed = Vec::new();
        for (path, &score) in &self.options.expected_scores {
            listed.push((
                path.canonicalize().map_err(|_| LoadError::ScoreOfNoFile(path.clone()))?,
                score,
            ));
        }
        for program in programs {
            let real = Path::new(&program.source.name).canonicalize().ok();
            let own = listed.iter().find(|(path, _)| Some(path) == real.as_ref());
            let of_flag = self.options.expect_score.filter(|_| !program.is_from_suite);
            if let Some(score) = of_flag.or(own.map(|&(_, score)| score)) {
                program.expectation = Expectation::of_score(ExpectedScore::exactly(score));
            }
        }
        Ok(())
    }

    /// The problem's programs that are no solutions.
    pub(super) fn tools(&self) -> Vec<PathBuf> {
        let Options { reference, checker, interactor, validator, .. } = &self.options;
        let commands = [checker, interactor, validator].into_iter().flatten();
        let mut paths: Vec<_> = commands.map(|command| command_here(command).path).collect();
        paths.extend(reference.clone());
        paths.extend(self.generator.as_ref().map(|generator| generator.path.clone()));
        paths
    }
}

/// A draft's guesses may allow illegal inputs, and mostly keep the search to the samples' sizes.
pub(super) fn unchecked_draft(spec: &Path) -> Option<Warning> {
    let text = crate::files::read_text(spec, crate::files::MAX_FILE_BYTES).ok()?;
    let lines = String::from_utf8_lossy(&text).matches(GUESS_MARK).count() as u64;
    (lines > 0).then(|| Warning::UncheckedDraft { spec: spec.to_owned(), lines })
}

pub(super) fn command_here(command: &Path) -> ToolCommand {
    ToolCommand::parse_or_keep(command, Path::new("."))
}

fn rules_of(options: &Options) -> JudgingRules {
    let call = |command: &Option<PathBuf>, protocol| {
        let ToolCommand { path, arguments } = command_here(command.as_ref()?);
        Some(ToolCall { program: ProgramSource::at(&path), protocol, arguments })
    };
    let checker_trust =
        if options.trust_checker { CheckerTrust::ByUser } else { CheckerTrust::AfterProbing };
    JudgingRules {
        validators: Vec::from_iter(call(&options.validator, Protocol::TESTLIB)),
        checkers: Vec::from_iter(call(&options.checker, options.checker_protocol())),
        checker_trust,
        interactor: call(&options.interactor, options.interactor_protocol()),
        comparison: options.comparison(),
    }
}

/// Whether the two are one file or folder, or files with the same content.
fn is_same_program(one: &Path, other: &Path) -> bool {
    let (Ok(one), Ok(other)) = (one.canonicalize(), other.canonicalize()) else { return false };
    let content = |path| crate::files::read_bytes(path, crate::files::MAX_FILE_BYTES).ok();
    one == other || content(&one).is_some_and(|text| Some(text) == content(&other))
}
