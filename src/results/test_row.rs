//! One solution's result on one stored test.

use std::fmt;

use super::Status;
use crate::evaluation::{Award, Cost, Evaluation, Judgement, Verdict};

#[derive(Clone)]
pub(crate) struct TestRow {
    pub name: String,
    pub verdict: RowVerdict,
    pub cost: Cost,
    pub input_bytes: u64,
    pub award: Option<Award>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowVerdict {
    Passed,
    /// It neither crashed nor broke a limit, and there was no answer to hold its own against.
    NotCompared,
    Failed(Verdict),
    /// It could not be judged.
    Error,
}

impl TestRow {
    pub fn new(name: String, input: &[u8], evaluation: &Evaluation) -> Self {
        let verdict = match &evaluation.outcome.judgement {
            Judgement::Right(_) => RowVerdict::Passed,
            Judgement::Undecided => RowVerdict::NotCompared,
            Judgement::Wrong(failure) => RowVerdict::Failed(failure.verdict),
        };
        let input_bytes = input.len() as u64;
        Self { name, verdict, cost: evaluation.cost, input_bytes, award: evaluation.outcome.award }
    }

    pub fn of_error(name: String) -> Self {
        Self {
            name,
            verdict: RowVerdict::Error,
            cost: Cost::default(),
            input_bytes: 0,
            award: None,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.verdict, RowVerdict::Failed(_))
    }

    /// For its colour.
    pub fn status(&self) -> Status {
        match self.verdict {
            RowVerdict::Passed => Status::Passed,
            RowVerdict::Failed(_) => Status::Failed,
            RowVerdict::NotCompared | RowVerdict::Error => Status::Error,
        }
    }
}

/// The name used in JSON.
impl fmt::Display for RowVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RowVerdict::Passed => f.pad("passed"),
            RowVerdict::NotCompared => f.pad("not-compared"),
            RowVerdict::Failed(verdict) => verdict.fmt(f),
            RowVerdict::Error => f.pad("error"),
        }
    }
}
