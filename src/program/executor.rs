//! The executors: the ways to run a program. `docs/executors.md` explains each.

use std::fmt;

/// An executor. They are ordered from the fastest to the slowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Executor {
    /// One process runs case after case, and its memory is restored in between.
    Snapshot,
    /// A process that has already started is forked for each case.
    Fork,
    /// One JVM runs case after case, and loads the program's classes anew for each.
    Jvm,
    /// On Windows, one process loads the program anew for each case, as a library.
    Reload,
    /// A new process is started for each case, as on a judge.
    Fresh,
}

impl fmt::Display for Executor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Executor::Snapshot => "snapshot",
            Executor::Fork => "fork",
            Executor::Jvm => "jvm",
            Executor::Reload => "reload",
            Executor::Fresh => "fresh",
        })
    }
}
