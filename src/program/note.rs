//! What the user should hear about how a program is run.

use std::fmt;

use super::executor::Executor;

/// A program is not being run in the way that the user would expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// Something went wrong on an executor, so a slower one took over.
    SteppedDown {
        from: Executor,
        to: Executor,
        reason: StepDownReason,
    },
    /// The program cannot have the executor that the user chose.
    ExecutorUnavailable {
        chosen: Executor,
        used: Executor,
        reason: StepDownReason,
    },
    /// The search uses the plain build, and so may miss reads of uninitialised memory.
    MemoryNotFilled(SearchBuildProblem),
    SanitizersNotUsed(SearchBuildProblem),
    CoverageNotUsed(SearchBuildProblem),
}

/// Why a program moves to a slower executor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepDownReason {
    /// Its language, its build or the system has no faster executor.
    NothingFaster,
    /// The snapshot needs a static executable, or a library for Python, and building that failed.
    NoSnapshotBuild,
    /// Compiling or linking the C runtime failed.
    NoRuntimeLink,
    /// The snapshot server could run none of the first few cases.
    SnapshotDeclinesCases,
    ServerDoesNotStart(String),
    ServerFailed(String),
    /// A run that was audited came out differently in a fresh process.
    AuditDisagreed,
    /// A failure that was seen on this executor did not happen in a fresh process.
    FailureNotConfirmed(Executor),
    /// The program judges answers, and gave another verdict in a fresh process.
    VerdictChanged,
}

/// Why a build other than the plain one is not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SearchBuildProblem {
    /// It cannot be built. This is the first line of the error.
    BuildFailed(String),
    /// The user hears of this only once for each compiler.
    CompilerLacks(&'static str),
    /// Filling memory touches pages that the program never uses, and they exceed the limit.
    OverMemoryLimit,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Note::SteppedDown {
                to,
                reason: reason @ StepDownReason::FailureNotConfirmed(_),
                ..
            } => {
                write!(
                    f,
                    "{reason}, so it does not count. If the program uses random numbers or the \
                     clock, it may still fail now and then. It stepped down to the {to} executor"
                )
            }
            Note::SteppedDown { from, to, reason } => {
                write!(
                    f,
                    "it is now run in a slower way, which changes no verdict. It stepped down from \
                     the {from} executor to {to}: {reason}"
                )
            }
            Note::ExecutorUnavailable { chosen, used, reason } => {
                write!(f, "cannot use the {chosen} executor, and uses {used}: {reason}")
            }
            Note::MemoryNotFilled(why) => write!(f, "uninitialised memory is not filled: {why}"),
            Note::SanitizersNotUsed(why) => write!(f, "the sanitizers are not used: {why}"),
            Note::CoverageNotUsed(why) => write!(f, "coverage does not guide the search: {why}"),
        }
    }
}

impl fmt::Display for StepDownReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NothingFaster => f.write_str("this language, build or system has nothing faster"),
            Self::NoSnapshotBuild => {
                f.write_str("that needs a C compiler, and for a native program a static libc")
            }
            Self::NoRuntimeLink => f.write_str("it cannot be linked with the runtime"),
            Self::SnapshotDeclinesCases => {
                f.write_str("it does something that a snapshot cannot undo")
            }
            Self::ServerDoesNotStart(why) => write!(f, "its server does not start here ({why})"),
            Self::ServerFailed(why) => write!(f, "its server failed ({why})"),
            Self::AuditDisagreed => {
                f.write_str("a fresh process gave a different result on the same input")
            }
            Self::FailureNotConfirmed(executor) => {
                write!(f, "a failure on the {executor} executor did not happen in a fresh process")
            }
            Self::VerdictChanged => f.write_str("the checker's verdict changed in a fresh process"),
        }
    }
}

impl fmt::Display for SearchBuildProblem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuildFailed(message) => f.write_str(message),
            Self::CompilerLacks(reason) => write!(f, "{reason}. This is said only once for it"),
            Self::OverMemoryLimit => f.write_str("that takes it past the memory limit"),
        }
    }
}
