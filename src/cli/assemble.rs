//! Builds a problem's programs, in parallel, and joins them into trials.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::setup::Setup;
use crate::campaign::inputs::Inputs;
use crate::campaign::subjects::external::External;
use crate::campaign::subjects::jury::Jury;
use crate::campaign::subjects::native::Native;
use crate::campaign::subjects::reference::Reference;
use crate::campaign::tools::{GeneratorProgram, ValidatorProgram};
use crate::campaign::{Report, Settings, Standing, Trial};
use crate::judge::checker::{Checker, Convention};
use crate::program::{self, ProgramRole, Toolchain};
use crate::shrink::SearchDepth;
use crate::sync::parallel_map;
use crate::text::counted;
use crate::tool::Tool;
use crate::{Error, corpus};

/// When a built-in solver counts as hanging. Unoptimized builds are slow, so it is generous.
const BUILTIN_TIME_LIMIT: Duration =
    Duration::from_secs(if cfg!(debug_assertions) { 60 } else { 10 });
const MAX_FOLDER_DEPTH: usize = 8;
/// About as many cases as it takes to try each size once.
const FEW_CASES: u64 = 50;
/// Files among submissions that nobody expects to be run.
const NOT_PROGRAMS: [&str; 12] =
    ["h", "hpp", "in", "out", "ans", "txt", "md", "pdf", "toml", "spec", "json", "class"];

/// Which of a problem's programs a command needs.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub generator: bool,
    pub jury: bool,
    pub solutions: bool,
}

impl Needs {
    pub const EVERYTHING: Self = Self { generator: true, jury: true, solutions: true };
    pub const NO_GENERATOR: Self = Self { generator: false, ..Self::EVERYTHING };
    pub const VALIDATOR: Self = Self { generator: false, jury: false, solutions: false };
}

/// A problem with its programs built.
pub(super) struct Built {
    pub inputs: Inputs,
    pub jury: Jury,
    /// By name. One that does not build does not stop the others.
    pub solutions: Vec<(String, Result<Tool, Error>)>,
    pub warnings: Vec<String>,
}

pub(super) fn toolchain(options: &super::options::Options) -> Result<Toolchain, Error> {
    let chosen = program::BuildOptions {
        pypy: options.pypy,
        sanitize: options.sanitize,
        executor: options.tier(),
    };
    Ok(Toolchain::new(&options.languages, chosen)?)
}

pub(super) fn build(setup: &Setup, needs: Needs, jobs: usize) -> Result<Built, Error> {
    let options = &setup.options;
    let generator = setup.generator.as_ref().filter(|_| needs.generator);
    let of_jury = |path: &'_ Option<PathBuf>| path.clone().filter(|_| needs.jury);
    let parts = [
        (of_jury(&options.reference), ProgramRole::Reference),
        (of_jury(&options.checker), ProgramRole::Tool),
        (of_jury(&options.interactor), ProgramRole::Tool),
        (options.validator.clone(), ProgramRole::Tool),
        (generator.map(|(path, _)| path.clone()), ProgramRole::Tool),
    ];
    let (mut warnings, mut wanted, mut built) = (Vec::new(), parts.to_vec(), Vec::new());
    let given = if needs.solutions { &options.solutions[..] } else { &[] };
    if !given.is_empty() || parts.iter().any(|(path, _)| path.is_some()) {
        let toolchain = toolchain(options)?;
        let others: Vec<_> =
            parts.iter().filter_map(|(path, _)| path.as_ref()?.canonicalize().ok()).collect();
        let solutions = find_solutions(&toolchain, given, &others, &mut warnings)?;
        wanted.extend(solutions.into_iter().map(|path| (Some(path), ProgramRole::Solution)));
        built = parallel_map(jobs, &wanted, |(path, role)| {
            let tool = Tool::build(&toolchain, path.as_ref()?, *role);
            Some(tool.inspect(|tool| tool.program.prepare()))
        });
    }
    let mut built = built.into_iter();
    let mut next = || built.next().flatten().transpose();
    let (reference, checker, interactor, validator, generator_tool) =
        (next()?, next()?, next()?, next()?, next()?);
    let names = wanted[parts.len()..]
        .iter()
        .filter_map(|(path, _)| Some(path.as_ref()?.display().to_string()));
    let solutions: Vec<_> = names.zip(built.flatten()).collect();

    let (limits, convention) =
        (setup.limits(), Convention::Testlib { jury_fault_is_wrong: options.jury_fault_is_wrong });
    let judging = |tool| Checker { tool, convention: convention.clone() };
    let jury = Jury {
        oracle: setup
            .builtin
            .as_ref()
            .filter(|_| reference.is_none())
            .map(|builtin| builtin.statement.clone()),
        reference: reference.map(|tool| Reference::new(tool, limits, solutions.len() > 1)),
        checker: checker.map(judging),
        interactor: interactor.map(judging),
        comparison: options.comparison(),
        limits,
        ..Jury::default()
    };
    if let Some((reference, largest)) = jury.reference.as_ref().zip(options.compare_up_to) {
        reference.spare(largest);
    }
    let arguments = generator.map(|(_, arguments)| arguments.clone()).unwrap_or_default();
    let inputs = Inputs {
        name: setup.name.clone(),
        origin: setup.origin.clone(),
        format: setup.format.clone(),
        generator: generator_tool.map(|tool| Box::new(GeneratorProgram { tool, arguments }) as _),
        validator: validator.map(|tool| {
            Box::new(ValidatorProgram { tool, arguments: Vec::new(), accepting: 0 }) as _
        }),
        corpus: Some(setup.corpus_root().join(&setup.name)),
        ..Inputs::default()
    };
    Ok(Built { inputs, jury, solutions, warnings })
}

/// The programs that `given` names. A folder means all below it, except the problem's `others`.
pub(super) fn find_solutions(
    toolchain: &Toolchain,
    given: &[PathBuf],
    others: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for path in given {
        let before = found.len();
        let mut pending = vec![(path.clone(), 0)];
        while let Some((path, depth)) = pending.pop() {
            let is_data = path
                .extension()
                .is_some_and(|ending| NOT_PROGRAMS.iter().any(|known| ending == *known));
            if path.is_dir() && depth < MAX_FOLDER_DEPTH {
                pending.extend(
                    corpus::entries(&path)?.into_iter().rev().map(|inner| (inner, depth + 1)),
                );
            } else if depth == 0 {
                found.push(path);
            } else if is_data || path.canonicalize().is_ok_and(|real| others.contains(&real)) {
                continue;
            } else if toolchain.is_program(&path) {
                found.push(path);
            } else {
                warnings.push(format!(
                    "skipped {}: it is in no known language and not executable",
                    path.display()
                ));
            }
        }
        if found.len() == before {
            return Err(Error::new(format!("{} holds no program", path.display())));
        }
    }
    let mut seen = foldhash::HashSet::default();
    found.retain(|path| seen.insert(path.clone()));
    Ok(found)
}

/// Trials ready to run, with what went wrong on the way there.
#[derive(Default)]
pub(super) struct Assembly {
    pub trials: Vec<Trial>,
    unbuilt: Vec<Standing>,
    pub warnings: Vec<String>,
}

impl Assembly {
    /// Adds a trial for each of the problem's solutions, or for its built-in solvers if it has none.
    pub fn add(
        &mut self,
        setup: &Setup,
        needs: Needs,
        mut stored: Vec<PathBuf>,
        settings: &Settings,
    ) -> Result<(), Error> {
        let uses_builtin = setup.options.solutions.is_empty();
        if uses_builtin
            && (setup.builtin.is_none()
                || setup.options.reference.is_some()
                || setup.options.checker.is_some())
        {
            return Err(Error::new(format!(
                "there is nothing to test on {}: name a program with -s",
                setup.name
            )));
        }
        let Built { inputs, jury, solutions, warnings } = build(setup, needs, settings.jobs)?;
        // While the programs were built, another run may have finished with an unshrunk input.
        stored.retain(|path| path.symlink_metadata().is_ok());
        let names = stored.iter().filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        let jury = Arc::new(Jury { stored_names: names.collect(), ..jury });
        let inputs = Arc::new(Inputs { stored, ..inputs });
        self.warnings.extend(warnings);
        for (name, solver) in
            setup.builtin.iter().filter(|_| uses_builtin).flat_map(|builtin| &builtin.solvers)
        {
            let limit = setup.options.time_limit.unwrap_or(BUILTIN_TIME_LIMIT);
            let mut subject =
                Native::new(name.clone(), solver.clone(), limit, settings.progress.clone());
            subject.depth = SearchDepth::Deep;
            self.trials.push(Trial { inputs: inputs.clone(), subject: Box::new(subject) });
        }
        for (solution, tool) in solutions {
            match tool {
                Ok(tool) => {
                    let subject = External { tool, jury: jury.clone() };
                    self.trials.push(Trial { inputs: inputs.clone(), subject: Box::new(subject) });
                }
                Err(error) => self.unbuilt.push(Standing {
                    problem: setup.name.clone(),
                    solution,
                    error: Some(error),
                    ..Standing::default()
                }),
            }
        }
        Ok(())
    }

    /// Adds the solutions that did not build, and the warnings, to the report of the others.
    pub fn complete(self, mut report: Report) -> Report {
        for standing in self.unbuilt {
            let last_sibling =
                report.standings.iter().rposition(|other| other.problem == standing.problem);
            report
                .standings
                .insert(last_sibling.map_or(report.standings.len(), |at| at + 1), standing);
        }
        let thin = thin_passes(&report.standings);
        self.warnings.into_iter().chain(thin).for_each(|warning| report.warn(warning));
        report
    }
}

/// Warnings for solutions that passed only a few cases while another of their problem ran many.
fn thin_passes(standings: &[Standing]) -> Vec<String> {
    let mut warnings = Vec::new();
    for rivals in standings.chunk_by(|a, b| a.problem == b.problem) {
        let furthest = rivals.iter().map(|rival| rival.tally.cases).max().unwrap_or(0);
        let is_thin =
            |it: &&Standing| it.has_passed() && it.tally.cases < FEW_CASES.min(furthest / 2);
        warnings.extend(rivals.iter().filter(is_thin).map(|it| {
            let cases = counted(it.tally.cases, "case");
            format!("{} ran only {cases}: give a longer --time, or --cases", it.solution)
        }));
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_on_a_handful_of_cases_is_pointed_out() {
        let standings = [("a", 2), ("b", 160), ("c", 2000)].map(|(name, cases)| {
            let mut standing = Standing { solution: name.to_owned(), ..Standing::default() };
            standing.tally.cases = cases;
            standing
        });
        assert_eq!(
            thin_passes(&standings),
            ["a ran only 2 cases: give a longer --time, or --cases"]
        );
    }
}
