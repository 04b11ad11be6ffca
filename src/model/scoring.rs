//! How the results on tests add up to a score: a tree of groups, with tests as its leaves.

use super::rules::ToolCall;
use crate::input::spec::{Subtask, SubtaskRule};
use crate::results::Grade;

#[derive(Clone)]
pub(crate) struct Scoring {
    pub root: ScoreGroup,
    pub dependency_rule: DependencyRule,
    /// Whether a share of a test's points is rounded down to a whole number.
    pub rounds_down: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DependencyRule {
    /// A group scores nothing unless all that it depends on are accepted.
    MustPass,
    /// A group gets no larger share of its points than any that it depends on.
    CapsShare,
}

#[derive(Clone, Default)]
pub(crate) struct ScoreGroup {
    pub name: String,
    pub members: Vec<GroupMember>,
    pub rule: ScoreRule,
    /// `None` if there is no bound.
    pub full_score: Option<f64>,
    /// The names of groups that come before it.
    pub dependencies: Vec<String>,
    /// Whether the members after one that fails and earns nothing are left out.
    pub stops_at_failure: bool,
    pub grade_rule: GradeRule,
    /// Whether one accepted member makes it accepted, whatever `grade_rule` says.
    pub accepts_if_any_is: bool,
    /// A Kattis grader, which takes the place of both rules.
    pub grader: Option<ToolCall>,
}

#[derive(Clone)]
pub(crate) enum GroupMember {
    Test { name: String, points: f64, points_if_rejected: f64 },
    Group(ScoreGroup),
}

/// How a group's score follows from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScoreRule {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// The full score, times each member's share of that.
    Product,
    /// The full score if all are accepted, and otherwise nothing.
    PassFail,
}

/// How a group's grade follows from those of its members.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum GradeRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccepted,
}

impl GradeRule {
    pub fn apply(self, grades: impl Iterator<Item = Grade>) -> Grade {
        let failures: Vec<_> = grades.filter(|&grade| grade != Grade::Accepted).collect();
        let failure = match self {
            GradeRule::FirstFailure => failures.first().copied(),
            GradeRule::WorstFailure => [Grade::Crashed, Grade::Slow, Grade::Wrong]
                .into_iter()
                .find(|it| failures.contains(it)),
            GradeRule::AlwaysAccepted => None,
        };
        failure.unwrap_or(Grade::Accepted)
    }
}

impl GroupMember {
    pub fn test(name: &str, points: f64) -> Self {
        Self::Test { name: name.to_owned(), points, points_if_rejected: 0.0 }
    }
}

impl ScoreGroup {
    /// A subtask that is worth `points`. Its `members` are tests.
    pub fn subtask(name: &str, points: f64, rule: ScoreRule, members: Vec<GroupMember>) -> Self {
        Self {
            name: name.to_owned(),
            members,
            rule,
            full_score: Some(points),
            stops_at_failure: matches!(rule, ScoreRule::Min | ScoreRule::Product),
            ..Self::default()
        }
    }

    /// The same, with tests that are all worth the same.
    pub fn of_equal_tests(name: &str, points: f64, rule: ScoreRule, tests: &[String]) -> Self {
        let each = if rule == ScoreRule::Sum { points / tests.len() as f64 } else { points };
        Self::subtask(
            name,
            points,
            rule,
            tests.iter().map(|it| GroupMember::test(it, each)).collect(),
        )
    }

    /// Those directly in it.
    pub fn tests(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            GroupMember::Test { name, .. } => Some(name.as_str()),
            GroupMember::Group(_) => None,
        })
    }

    /// Itself, and all the groups below it.
    pub fn all_groups(&self) -> Vec<&ScoreGroup> {
        let mut groups = vec![self];
        for member in &self.members {
            if let GroupMember::Group(group) = member {
                groups.extend(group.all_groups());
            }
        }
        groups
    }
}

impl Scoring {
    pub fn new(root: ScoreGroup) -> Self {
        Self { root, dependency_rule: DependencyRule::MustPass, rounds_down: false }
    }

    /// `tests` has the names of the tests of each of a spec's subtasks.
    pub fn of_spec(subtasks: &[Subtask], tests: &[Vec<String>]) -> Self {
        let groups = subtasks.iter().zip(tests).map(|(Subtask { heading, .. }, tests)| {
            let rule = match heading.rule {
                SubtaskRule::Min => ScoreRule::Min,
                SubtaskRule::Sum => ScoreRule::Sum,
                SubtaskRule::Max => ScoreRule::Max,
                SubtaskRule::Product => ScoreRule::Product,
            };
            let group = ScoreGroup::of_equal_tests(&heading.name, heading.points, rule, tests);
            GroupMember::Group(ScoreGroup { dependencies: heading.after.clone(), ..group })
        });
        let full_score = Some(subtasks.iter().map(|subtask| subtask.heading.points).sum());
        Self::new(ScoreGroup { members: groups.collect(), full_score, ..ScoreGroup::default() })
    }

    /// The sum of some subtasks. Fails if their dependencies cannot be put in order.
    pub fn of_subtasks(mut waiting: Vec<ScoreGroup>) -> Result<Self, String> {
        let full_score = waiting.iter().map(|subtask| subtask.full_score).sum();
        let mut root = ScoreGroup { full_score, ..ScoreGroup::default() };
        let mut placed = foldhash::HashSet::default();
        while let Some(first) = waiting.first() {
            let is_ready =
                |subtask: &ScoreGroup| subtask.dependencies.iter().all(|it| placed.contains(it));
            let Some(ready) = waiting.iter().position(is_ready) else {
                return Err(format!(
                    "subtask {} depends on one that is missing, or on itself",
                    first.name
                ));
            };
            let subtask = waiting.remove(ready);
            if !placed.insert(subtask.name.clone()) {
                return Err(format!("there are two subtasks {}", subtask.name));
            }
            root.members.push(GroupMember::Group(subtask));
        }
        Ok(Self::new(root))
    }
}
