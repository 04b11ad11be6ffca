//! The errors of loading a problem from its files and options.

use std::path::PathBuf;

use super::options::CONFIG_FILE;
use crate::error::Cause;
use crate::problems::NAMES;
use crate::warning::TEST_NAMES;

#[derive(Debug, thiserror::Error)]
pub(super) enum LoadError {
    #[error(
        "name a problem: a built-in one (duipai list), a .spec file or a folder; or pass --gen"
    )]
    NoProblem,
    #[error(
        "there is no problem `{0}`: name a .spec file, a folder, or one of {names}",
        names = NAMES.join(", ")
    )]
    UnknownProblem(String),
    #[error("{0} is a program, not a problem: write `-s {0}`")]
    ProgramAsProblem(String),
    #[error("{} is an archive; unpack it first", .0.display())]
    Archive(PathBuf),
    #[error("{} has no {CONFIG_FILE} and no test: `duipai init` writes the first, and {TEST_NAMES}", .0.display())]
    NoConfig(PathBuf),
    #[error(
        "the {CONFIG_FILE} here names nothing to test: give it `spec`, `solutions` and `reference`, \
         or name a problem in the command"
    )]
    ConfigNamesNoProblem,
    #[error("{CONFIG_FILE} has both `problem` and `spec`; keep one")]
    BothProblemAndSpec,
    #[error("{} has several specs; name one in {CONFIG_FILE}", .0.display())]
    SeveralSpecs(PathBuf),
    #[error("there is nothing to test on {0}: name a program with -s")]
    NothingToTest(String),
    #[error("{} holds no program", .0.display())]
    NoProgramIn(PathBuf),
    #[error(
        "--cross-check is for two or more solutions that have no reference, checker or interactor"
    )]
    NothingToCrossCheck,
    #[error("cannot choose between {candidates}: name one {how}")]
    Ambiguous { candidates: String, how: String },
    #[error(
        "there are programs here, but no spec, generator or samples to test them with: name a \
         problem or pass --gen; `duipai init` writes a spec to start from"
    )]
    ProgramsWithoutInputs,
    #[error("no file here is named like a solution in a known language: name one with -s")]
    NoSolutionHere,
    #[error("{0} is a test's input, not a problem: write `--tests {0}`, or name the problem first")]
    InputAsProblem(String),
    #[error("{problem} has no subtask `{name}`; {known}")]
    UnknownSubtask { problem: String, name: String, known: String },
    #[error("`expected-scores` names {}, which cannot be read", .0.display())]
    ScoreOfNoFile(PathBuf),

    #[error("this command does not take a package; try `duipai check`")]
    PackageNotTaken,
    #[error(
        "a package is judged by its own validators and flags, so it takes no checker, validator, \
         interactor, comparison option or --trust-checker"
    )]
    PackageTakesNoJudge,
    #[error("the contest has several tasks; name one by its folder in data/")]
    SeveralTasks,
    #[error("the corpus must not be inside the package's data/")]
    CorpusInsideData,

    #[error("the corpus is empty: there is no NAME.in file in {}, and no samples were found; name them with --tests", .0.display())]
    EmptyCorpus(PathBuf),
    #[error("{} is in no problem's folder; name the problem or a program", .0.display())]
    LooseInput(PathBuf),
    #[error(
        "cannot match {} to a problem: `{name}` is not built in, and there is no {name}.spec or \
         {name}/{CONFIG_FILE} here{}",
        folder.display(),
        own_folder.as_ref().map_or_else(String::new, |own| {
            format!("; if it belongs to the problem here, rename it {}", own.display())
        })
    )]
    UnmatchedCorpusFolder { folder: PathBuf, name: String, own_folder: Option<PathBuf> },
}

impl Cause for LoadError {}
