//! How the solutions of a problem compare with each other, where nothing else can judge them.

use super::finding::Finding;

#[derive(Clone, Default)]
pub(crate) struct CrossCheck {
    /// On how many inputs every pair that was formed was compared, at least.
    pub inputs: u64,
    /// No two of them split the solutions in the same way.
    pub disagreements: Vec<Disagreement>,
}

#[derive(Clone)]
pub(crate) struct Disagreement {
    /// The input, and how it was found.
    pub finding: Finding,
    /// Two or more, the largest first. A solution that gives no answer to the input is in none.
    pub groups: Vec<AnswerGroup>,
}

/// Solutions that give the same answer.
#[derive(Clone)]
pub(crate) struct AnswerGroup {
    pub solutions: Vec<String>,
    pub output: Vec<u8>,
}

impl Disagreement {
    /// The solutions outside the largest group, or all of them if no group is the largest.
    pub fn suspects(&self) -> impl Iterator<Item = &String> {
        let has_majority = self.groups[0].solutions.len() > self.groups[1].solutions.len();
        self.groups.iter().skip(has_majority.into()).flat_map(|group| &group.solutions)
    }

    pub fn splits_like(&self, other: &Self) -> bool {
        let is_in_other =
            |group: &AnswerGroup| other.groups.iter().any(|it| it.solutions == group.solutions);
        self.groups.len() == other.groups.len() && self.groups.iter().all(is_in_other)
    }
}
