//! What the user should know about a job, although it does not change the job's status.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::Error;
use crate::evaluation::BriefAnswer;
use crate::input::Size;
use crate::text::{counted, excerpt, grouped, listed, quoted};

pub(crate) const TEST_NAMES: &str = "a test is NAME.in with NAME.ans or NAME.out, in1.txt with \
    ans1.txt or out1.txt, input1.txt with output1.txt, or 01 with 01.a";
/// A spec that merely lies in a folder is not read when that folder is given as the problem.
pub(crate) const HOW_TO_NAME_A_SPEC: &str =
    "give a .spec file as the problem, or name it in duipai.toml";
/// Starts the comment on a line of a drafted spec that is only a guess.
pub(crate) const GUESS_MARK: &str = "# check:";
const MAX_NAMED_FILES: usize = 20;

#[derive(Clone, Debug)]
pub(crate) enum Warning {
    /// An executor or a build could not be used for a program.
    #[cfg(feature = "cli")]
    Program {
        program: String,
        note: crate::program::Note,
    },
    NotAProgram(PathBuf),
    /// Files in a folder of tests that are neither an input nor its answer.
    NotTests(Vec<PathBuf>),
    /// CPH's saved tests name this checker.
    CphCheckerNotRun(String),
    SettingsOfOtherUser(PathBuf),
    KeysNotInherited {
        file: PathBuf,
        keys: Vec<String>,
    },
    UncheckedDraft {
        spec: PathBuf,
        lines: u64,
    },
    /// A folder of the corpus here belongs to another problem.
    OtherProblemsCorpus {
        folder: PathBuf,
        problem: PathBuf,
    },

    SilentReference {
        reference: String,
    },
    /// A judge written in Rust was stopped at the time limit on this input.
    JudgeTimedOut {
        limit: Duration,
        input: Vec<u8>,
    },
    /// The reference did not finish on this input, although it answered larger ones.
    ReferenceHangs {
        reference: String,
        input: Vec<u8>,
    },
    SolutionIsReference {
        solution: String,
    },
    /// Every solution of a problem fails in the same way, which is more likely one fault than many.
    AllAgainstTheJudge {
        problem: String,
        solutions: usize,
    },
    /// The reference overruled an answer that duipai saved earlier.
    StaleAnswer {
        file: String,
        reference: String,
    },
    ToleratedIntegers {
        expected: Vec<u8>,
        actual: Vec<u8>,
    },
    /// Two solutions could not be compared with each other.
    NotCrossChecked(Error),
    UnjudgedInteractorOutput,
    CheckerAcceptsEmpty(String),
    CheckerRejectsNothing(String),

    IllegalStoredInput(Error),
    FailsOnSpacing {
        solution: String,
        file: PathBuf,
        reason: String,
    },
    GeneratorRepeats,
    Untested {
        solution: String,
        problem: String,
        gap: Gap,
    },
    /// An error on a larger input than the one that a failure was then found on.
    OnLargerInput(Error),
    FewCases {
        solution: String,
        cases: u64,
    },
    WhileShrinking(Error),
    /// More inputs of a Rust format were thrown away than were run.
    HeavyDiscards {
        problem: String,
        discarded: u64,
        rule: Option<String>,
    },
    /// An artifact that looks like text has this fault as text, and passed as bytes.
    ArtifactReadAsBytes(Error),
    /// `DUIPAI_REPLAY` took the place of a search.
    OnlyReplayed {
        problem: String,
    },
    /// `DUIPAI_REPLAY` holds a token of another problem.
    NotReplayed {
        problem: String,
    },

    /// A part of a package is not used, and no verdict depends on it.
    Skipped(PackagePart),
    NoInputValidator,
    NoSecretTest,
    CleanedInputs {
        count: u64,
        first: PathBuf,
    },
    StoppedWhileDerivingTimeLimit {
        solution: String,
        after: Duration,
    },
    /// `slowest` is the run that the limit follows from. With none, the limit is the default.
    DerivedTimeLimit {
        limit: Duration,
        slowest: Option<Duration>,
    },
    BarelyTooSlow {
        solution: String,
        ends_within: Duration,
    },
    BarelyFastEnough {
        solution: String,
        time: Duration,
        multiplier: f64,
    },
    AcceptedBelowFullScore {
        solution: String,
        score: String,
    },
    /// A package does not say something, and this is taken for granted.
    Assumed(PackagePart),
    TestFlagsDiffer {
        chosen: String,
    },
    FewerTests {
        found: u64,
    },
    ReferenceOverLimit {
        reference: String,
        limit: Duration,
    },
    BranchesNotMeasured(String),
    /// These tests were made again, and got other answers.
    AnswersChanged(Vec<String>),
    /// What a judge's layout cannot say, or what is left to do before it is uploaded.
    Export(String),
    NothingToStressWith,
    TestFoldersOnlyInStress,
    StressEndedEarly {
        solution: String,
        cause: Error,
    },
}

/// Something that a search which passed has left untested.
#[derive(Clone, Debug)]
pub(crate) enum Gap {
    /// With the rule that the last discarded input broke, if any was discarded.
    SizesNeverRun { sizes: Vec<Size>, broken_rule: Option<String> },
    /// No answer was judged on any generated input.
    OnlyStoredCompared,
    /// No answer was judged on an input with a larger count than this.
    OnlyTrivialCompared { count: u64 },
    /// The largest absolute value in any input that was judged, and in any at all.
    OnlySmallValuesCompared { compared: u64, largest: u64 },
    OneAnswer {
        answer: BriefAnswer,
        percent: u64,
        /// Whether an output counts that has it several times.
        is_repeated: bool,
    },
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Gap::SizesNeverRun { sizes, broken_rule } => {
                let names: Vec<_> = sizes.iter().map(|size| size.name()).collect();
                write!(f, "no input of size {} was run; ", names.join(" or "))?;
                match broken_rule {
                    Some(rule) => write!(f, "some were thrown away as illegal: {rule}"),
                    None => f.write_str("run more cases"),
                }
            }
            Gap::OnlyStoredCompared => f.write_str(
                "answers were compared only on the stored tests, since the reference answered no \
                 generated input; a wrong answer could easily hide",
            ),
            Gap::OnlyTrivialCompared { count } => write!(
                f,
                "answers were compared only on trivial inputs, of size {count} at most, since the \
                 reference answered no larger one; a wrong answer could easily hide"
            ),
            Gap::OnlySmallValuesCompared { compared, largest } => write!(
                f,
                "answers were compared only for values up to {}, although they reach {}, so an \
                 overflow could hide; try a faster reference, or --sanitize for C and C++",
                grouped(*compared),
                grouped(*largest)
            ),
            Gap::OneAnswer { answer, percent, is_repeated } => {
                let text = match answer.text() {
                    Some([]) => "blank".to_owned(),
                    Some(text) => quoted(text),
                    None => "the same".to_owned(),
                };
                let repeated = if *is_repeated { ", once or repeated," } else { "" };
                write!(
                    f,
                    "the right answer was {text}{repeated} for {percent}% of the inputs, so a program \
                     that always gives that answer would nearly pass; generate inputs with other answers"
                )
            }
        }
    }
}

/// A file or a submission of a package, with why it is not used.
#[derive(Clone, Debug)]
pub(crate) struct PackagePart {
    pub path: PathBuf,
    pub reason: String,
}

impl fmt::Display for PackagePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.reason)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "cli")]
            Warning::Program { program, note } => write!(f, "{program}: {note}"),
            Warning::NotAProgram(path) => write!(
                f,
                "skipped {}: it is in no known language and not executable",
                path.display()
            ),
            Warning::NotTests(files) => {
                let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
                write!(f, "skipped {}; {TEST_NAMES}", listed(&names, MAX_NAMED_FILES))
            }
            Warning::CphCheckerNotRun(checker) => {
                write!(
                    f,
                    "CPH's checker {checker} is not run; --checker takes one in testlib's style"
                )
            }
            Warning::SettingsOfOtherUser(file) => {
                write!(
                    f,
                    "skipped {}: it or its folder belongs to another user, or to none",
                    file.display()
                )
            }
            Warning::KeysNotInherited { file, keys } => write!(
                f,
                "{} sets {}, but only [languages] and [templates] apply outside a problem's own file",
                file.display(),
                listed(keys, MAX_NAMED_FILES)
            ),
            Warning::UncheckedDraft { spec, lines } => write!(
                f,
                "{} still has {} marked `{GUESS_MARK}`, so inputs may be illegal or too small; \
                 correct them from the statement, and remove the marks",
                spec.display(),
                counted(*lines, "line")
            ),
            Warning::NotCrossChecked(error) => f.write_str(&error.headline()),
            Warning::OtherProblemsCorpus { folder, problem } => write!(
                f,
                "{} is another problem's: `duipai check {}` runs it",
                folder.display(),
                problem.display()
            ),
            Warning::SilentReference { reference } => {
                write!(f, "the reference {reference} printed nothing on any input")
            }
            Warning::JudgeTimedOut { limit, input } => write!(
                f,
                "the reference did not finish within {limit:?} on this input, so answers on \
                 inputs as large were not compared:\n{}",
                excerpt::first_lines(input).trim_end()
            ),
            Warning::ReferenceHangs { reference, input } => write!(
                f,
                "{reference} did not finish on this small input, although it answered larger ones. \
                 Unless it is that slow, it has a bug. The input was left out:\n{}",
                excerpt::first_lines(input).trim_end()
            ),
            Warning::SolutionIsReference { solution } => write!(
                f,
                "{solution} is the same as the reference, so comparing their answers proves nothing"
            ),
            Warning::AllAgainstTheJudge { problem, solutions } => write!(
                f,
                "all {solutions} solutions of {problem} give the same answer to the same input: \
                 check that the input is legal and that the expected answer is right"
            ),
            Warning::Untested { solution, problem, gap } => {
                write!(f, "{solution} on {problem}: {gap}")
            }
            Warning::OnLargerInput(error) => write!(f, "on a larger input, {}", error.message()),
            Warning::StaleAnswer { file, reference } => {
                write!(f, "{file} is out of date: the answer of {reference} was used")
            }
            Warning::ToleratedIntegers { expected, actual } => write!(
                f,
                "the tolerance accepted the integer {} for {}; if integers must be exact, use \
                 --abs-tolerance below 1, or a --checker",
                quoted(actual),
                quoted(expected)
            ),
            Warning::UnjudgedInteractorOutput => f.write_str(
                "the interactor writes an output file, but there is no --checker to judge it",
            ),
            Warning::CheckerAcceptsEmpty(checker) => write!(
                f,
                "the checker {checker} accepts an empty output where an answer is expected, so a \
                 solution that prints too little may pass"
            ),
            Warning::CheckerRejectsNothing(checker) => write!(
                f,
                "the checker {checker} rejects none of the wrong outputs that it was tried on, so \
                 wrong solutions may pass"
            ),
            Warning::IllegalStoredInput(error) => write!(f, "skipped an illegal input: {error}"),
            Warning::FailsOnSpacing { solution, file, reason } => write!(
                f,
                "{solution} passes {} with single spaces and no blank lines, but not as the file \
                 is spaced: {reason}",
                file.display()
            ),
            Warning::GeneratorRepeats => f.write_str(
                "the generator's inputs repeat: it should take its seed from its last argument, \
                 as in srand(atoi(argv[argc - 1]))",
            ),
            Warning::FewCases { solution, cases } => write!(
                f,
                "{solution} ran only {}: give a longer --time, or --cases",
                counted(*cases, "case")
            ),
            Warning::WhileShrinking(error) => write!(f, "while shrinking, {error}"),
            Warning::HeavyDiscards { problem, discarded, rule } => write!(
                f,
                "{} of {problem} broke a rule or met an empty range, which is more than were run, so \
                 some kinds of input may be untested{}",
                counted(*discarded, "input"),
                rule.as_ref().map(|rule| format!("; the last: {rule}")).unwrap_or_default()
            ),
            Warning::ArtifactReadAsBytes(fault) => {
                write!(f, "{fault}; so it was read as the bytes of `duipai::fuzz`, not as text")
            }
            Warning::OnlyReplayed { problem } => {
                write!(f, "DUIPAI_REPLAY is set, so {problem} was run on that input alone")
            }
            Warning::NotReplayed { problem } => {
                write!(f, "DUIPAI_REPLAY names another problem, so {problem} was run as usual")
            }
            Warning::Skipped(part) => write!(f, "skipped {part}"),
            Warning::NoInputValidator => {
                f.write_str("no input validator can be run, so inputs are not validated")
            }
            Warning::NoSecretTest => f.write_str("the package has no secret test"),
            Warning::CleanedInputs { count, first } => write!(
                f,
                "CRLF, a BOM or UTF-16 was cleaned from {}, such as {}; a judge may not do that",
                counted(*count, "input"),
                first.display()
            ),
            Warning::StoppedWhileDerivingTimeLimit { solution, after } => write!(
                f,
                "{solution} was stopped while the time limit was being derived; if it needs over \
                 {after:?}, pass --time-limit"
            ),
            Warning::DerivedTimeLimit { limit, slowest } => {
                write!(f, "the package gives no time limit: {limit:?} is ")?;
                match slowest {
                    Some(time) => {
                        write!(f, "derived from the slowest run that must fit, {time:.2?}")
                    }
                    None => f.write_str("the default, as no submission could set it"),
                }
            }
            Warning::BarelyTooSlow { solution, ends_within } => write!(
                f,
                "{solution} is only just too slow: it ends within {ends_within:?}, the safety margin"
            ),
            Warning::BarelyFastEnough { solution, time, multiplier } => write!(
                f,
                "{solution} takes {time:.2?}, and the time limit should be {multiplier} times that"
            ),
            Warning::AcceptedBelowFullScore { solution, score } => {
                write!(f, "{solution} is accepted, but scores only {score}")
            }
            Warning::Assumed(part) => part.fmt(f),
            Warning::TestFlagsDiffer { chosen } => {
                write!(f, "the tests' flags differ; new inputs get those of {chosen}")
            }
            Warning::FewerTests { found } => {
                write!(
                    f,
                    "the search met too few different inputs, so there are only {}",
                    counted(*found, "test")
                )
            }
            Warning::ReferenceOverLimit { reference, limit } => write!(
                f,
                "{reference} takes over {limit:?} on some legal inputs, which are left out; `duipai run \
                 --slowest` shows one"
            ),
            Warning::BranchesNotMeasured(why) => {
                write!(f, "the reference's branches were not measured: {why}")
            }
            Warning::AnswersChanged(tests) => {
                write!(
                    f,
                    "the reference now gives other answers to {}",
                    listed(tests, MAX_NAMED_FILES)
                )
            }
            Warning::Export(advice) => f.write_str(advice),
            Warning::NothingToStressWith => {
                f.write_str("there is no spec or generator, so only the data is judged")
            }
            Warning::TestFoldersOnlyInStress => {
                f.write_str("the `tests` of duipai.toml run only in a stress test")
            }
            Warning::StressEndedEarly { solution, cause } => {
                write!(f, "stressing {solution} ended early: {}", cause.headline())
            }
        }
    }
}

/// Warnings in the order they arose. One that reads the same as an earlier one is dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings {
    list: Vec<Warning>,
    texts: foldhash::HashSet<String>,
}

impl Warnings {
    pub fn push(&mut self, warning: Warning) {
        if self.texts.insert(warning.to_string()) {
            self.list.push(warning);
        }
    }

    pub fn extend(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            self.push(warning);
        }
    }

    pub fn as_slice(&self) -> &[Warning] {
        &self.list
    }
}
