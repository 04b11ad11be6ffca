//! The one setting that says how carefully to run and judge a case.

use std::time::Duration;

use super::trace::Tracing;

/// Whatever the mode, a program's failure is only reported once a fresh process has shown it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunMode {
    /// Use the fastest executor. The reference gets at most `reference_time` for a case, and is
    /// not asked about cases that seem too large for it.
    Search { reference_time: Duration, wanted: Wanted },
    /// Use the fastest executor, and ask the reference about every case.
    Quick,
    /// The same as `Quick`, but only a crash is looked for, so answers are not judged.
    CrashOnly,
    /// Use fresh processes only, as a judge would, and give the reference extra time.
    Careful,
    /// Use a fresh process with this time limit, and do not judge the answer.
    LimitsOnly { time_limit: Duration },
}

/// What a search wants to know about a case, beside its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wanted {
    pub judgement: bool,
    pub tracing: Tracing,
}

impl Wanted {
    pub const JUDGEMENT: Self =
        Self { judgement: true, tracing: Tracing { solution: false, reference: false } };
}

impl RunMode {
    pub fn judges_answers(self) -> bool {
        match self {
            RunMode::Search { wanted, .. } => wanted.judgement,
            RunMode::Quick | RunMode::Careful => true,
            RunMode::CrashOnly | RunMode::LimitsOnly { .. } => false,
        }
    }

    /// The time limit of a solution whose own limit is `usual`.
    pub fn time_limit(self, usual: Duration) -> Duration {
        match self {
            RunMode::LimitsOnly { time_limit } => time_limit,
            _ => usual,
        }
    }
}
