//! What a solution has earned on tests that are worth points.

use std::fmt;

use super::grading::Grade;

/// Scores that differ by less are equal, so that 33.33 stands for a third of 100.
const TOLERANCE: f64 = 0.006;

#[derive(Clone)]
pub(crate) struct Score {
    pub total: GroupScore,
    /// The groups below that, each after those that it holds.
    pub groups: Vec<GroupScore>,
    /// What each test that has run has earned, by its name.
    pub tests: Vec<(String, Points)>,
    /// Outside a suite: the score that was expected, if this is not it.
    pub unmet: Option<String>,
}

#[derive(Clone)]
pub(crate) struct GroupScore {
    pub name: String,
    pub points: Points,
    /// `None` if there is no bound.
    pub full: Option<Points>,
    pub grade: Grade,
    /// Whether it holds tests, and no other groups.
    pub is_subtask: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Points(pub f64);

impl Points {
    pub fn is_below(self, other: Points) -> bool {
        self.0 < other.0 - TOLERANCE
    }
}

/// With up to two decimals.
impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns the -0 of an empty sum into 0.
        f.pad(&((self.0 * 100.0).round() / 100.0 + 0.0).to_string())
    }
}

impl Score {
    pub fn subtasks(&self) -> impl Iterator<Item = &GroupScore> {
        self.groups.iter().filter(|group| group.is_subtask)
    }

    /// Such as "30+0+20".
    pub fn by_subtask(&self) -> String {
        self.subtasks().map(|subtask| subtask.points.to_string()).collect::<Vec<_>>().join("+")
    }
}

impl GroupScore {
    pub fn is_below_full(&self) -> bool {
        self.full.is_some_and(|full| self.points.is_below(full))
    }
}

/// Such as "30 of 100".
impl fmt::Display for GroupScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.full {
            Some(full) => write!(f, "{} of {full}", self.points),
            None => self.points.fmt(f),
        }
    }
}
