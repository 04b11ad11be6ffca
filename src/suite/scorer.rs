//! Works out a solution's score from its results on tests.

use foldhash::HashMap;

use crate::error::{Cause, Error};
use crate::evaluation::Award;
use crate::model::{
    Builder, DependencyRule, GroupMember, ScoreGroup, ScoreRule, Scoring, ToolCall,
};
use crate::program::{ProgramRole, Request};
use crate::results::{Grade, GroupScore, Points, RowVerdict, Score, TestRow};
use crate::text::quoted;
use crate::user_program::{FailedRun, TOOL_LIMITS};

/// Keeps 0.29 of 100 points from being rounded down to 28.
const ROUNDING_SLACK: f64 = 1e-9;

#[derive(Debug, thiserror::Error)]
enum GraderError {
    #[error("the grader {0}")]
    Failed(FailedRun),
    #[error("the grader {grader} printed {output}, which is not a verdict and a score")]
    BadOutput { grader: String, output: String },
}

impl Cause for GraderError {}

/// The result of a test or of a group.
#[derive(Clone, Copy)]
struct MemberResult {
    grade: Grade,
    points: f64,
}

struct Scorer<'a> {
    scoring: &'a Scoring,
    builder: &'a Builder,
    rows: HashMap<&'a str, &'a TestRow>,
    finished: Vec<GroupScore>,
    tests: Vec<(String, Points)>,
}

/// A test without a row counts as wrong.
pub(crate) fn score(
    scoring: &Scoring,
    rows: &[TestRow],
    builder: &Builder,
) -> Result<Score, Error> {
    let rows = rows.iter().map(|row| (row.name.as_str(), row)).collect();
    let mut scorer = Scorer { scoring, builder, rows, finished: Vec::new(), tests: Vec::new() };
    let total = scorer.group(&scoring.root)?;
    Ok(Score { total, groups: scorer.finished, tests: scorer.tests, unmet: None })
}

/// Whether the later tests of a group that stops at a failure no longer count after this one.
pub(super) fn ends_its_group(row: &TestRow) -> bool {
    row.verdict != RowVerdict::Passed && row.award.is_none()
}

impl Scorer<'_> {
    fn group(&mut self, group: &ScoreGroup) -> Result<GroupScore, Error> {
        let results = self.members(group)?;
        let own = match &group.grader {
            Some(grader) if !results.is_empty() => self.ask_grader(grader, &results)?,
            _ => combine(group, &results),
        };
        let MemberResult { grade, points } = self.after_dependencies(group, own);
        Ok(GroupScore {
            name: group.name.clone(),
            points: Points(points),
            full: group.full_score.map(Points),
            grade,
            is_subtask: group.tests().count() == group.members.len(),
        })
    }

    fn members(&mut self, group: &ScoreGroup) -> Result<Vec<MemberResult>, Error> {
        let mut results = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let (result, is_failure) = match member {
                GroupMember::Test { name, points, points_if_rejected } => {
                    let row = self.rows.get(name.as_str()).copied();
                    let result = self.test(row, *points, *points_if_rejected);
                    self.tests.extend(row.map(|_| (name.clone(), Points(result.points))));
                    (result, row.is_none_or(ends_its_group))
                }
                GroupMember::Group(inner) => {
                    let score = self.group(inner)?;
                    let result = MemberResult { grade: score.grade, points: score.points.0 };
                    self.finished.push(score);
                    (result, result.grade != Grade::Accepted)
                }
            };
            if !has_stopped {
                results.push(result);
            }
            has_stopped |= is_failure && group.stops_at_failure;
        }
        Ok(results)
    }

    fn test(&self, row: Option<&TestRow>, worth: f64, points_if_rejected: f64) -> MemberResult {
        let grade = match row.map(|row| row.verdict) {
            Some(RowVerdict::Passed) => Grade::Accepted,
            Some(RowVerdict::Failed(verdict)) => Grade::of(Some(verdict)),
            Some(RowVerdict::NotCompared | RowVerdict::Error) | None => Grade::Wrong,
        };
        let points = match row.and_then(|row| row.award) {
            Some(Award::Points(points)) => points,
            Some(Award::Share(share)) => self.share_of(worth, share),
            None if grade == Grade::Accepted => worth,
            None => points_if_rejected,
        };
        MemberResult { grade, points }
    }

    fn share_of(&self, points: f64, share: f64) -> f64 {
        if self.scoring.rounds_down {
            (points * share + ROUNDING_SLACK).floor()
        } else {
            points * share
        }
    }

    fn after_dependencies(&self, group: &ScoreGroup, mut result: MemberResult) -> MemberResult {
        let needed = self.finished.iter().filter(|it| group.dependencies.contains(&it.name));
        for dependency in needed.filter(|it| it.grade != Grade::Accepted) {
            let share = match (self.scoring.dependency_rule, dependency.full) {
                (DependencyRule::CapsShare, Some(Points(full))) if full > 0.0 => {
                    dependency.points.0 / full
                }
                _ => 0.0,
            };
            result.points =
                result.points.min(self.share_of(group.full_score.unwrap_or(0.0), share));
            if result.grade == Grade::Accepted {
                result.grade = dependency.grade;
            }
        }
        result
    }

    /// A grader reads a verdict and a score for each member, and prints those of the group.
    fn ask_grader(&self, call: &ToolCall, results: &[MemberResult]) -> Result<MemberResult, Error> {
        let grader = self.builder.build(&call.program, ProgramRole::Tool)?;
        let lines: String =
            results.iter().map(|it| format!("{} {}\n", it.grade, it.points)).collect();
        let request =
            Request { stdin: lines.as_bytes(), args: &call.arguments, ..Request::default() };
        let run = grader.run_fresh(&request, TOOL_LIMITS)?;
        if !run.ending.is_success() {
            return Err(GraderError::Failed(grader.failed_run(&run, TOOL_LIMITS)).into());
        }
        let parsed = str::from_utf8(&run.stdout).ok().and_then(|printed| {
            let (code, points) = printed.trim().split_once(' ')?;
            let points = points.trim().parse().ok().filter(|points: &f64| points.is_finite())?;
            Some(MemberResult { grade: Grade::named(code)?, points })
        });
        parsed.ok_or_else(|| {
            GraderError::BadOutput { grader: grader.name, output: quoted(&run.stdout) }.into()
        })
    }
}

fn combine(group: &ScoreGroup, results: &[MemberResult]) -> MemberResult {
    let grades = || results.iter().map(|result| result.grade);
    let grade = if group.accepts_if_any_is && grades().any(|grade| grade == Grade::Accepted) {
        Grade::Accepted
    } else {
        group.grade_rule.apply(grades())
    };
    let scores = results.iter().map(|result| result.points);
    let full = group.full_score.unwrap_or(0.0);
    let points = match group.rule {
        _ if results.is_empty() => 0.0,
        ScoreRule::Sum => scores.sum(),
        ScoreRule::Min => scores.fold(f64::INFINITY, f64::min),
        ScoreRule::Max => scores.fold(f64::NEG_INFINITY, f64::max),
        ScoreRule::Average => scores.sum::<f64>() / results.len() as f64,
        ScoreRule::Product if full > 0.0 => {
            full * scores.map(|points| points / full).product::<f64>()
        }
        ScoreRule::PassFail if grade == Grade::Accepted => full,
        ScoreRule::Product | ScoreRule::PassFail => 0.0,
    };
    MemberResult { grade, points }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluation::Verdict;

    /// Test `a` gets half its points, `b` all, `c` a quarter and `d` none.
    fn total(scoring: &Scoring) -> f64 {
        let rows = [("a", 0.5), ("b", 1.0), ("c", 0.25), ("d", 0.0)].map(|(name, share)| TestRow {
            verdict: if share == 1.0 {
                RowVerdict::Passed
            } else {
                RowVerdict::Failed(Verdict::WrongAnswer)
            },
            award: Some(Award::Share(share)).filter(|_| 0.0 < share && share < 1.0),
            ..TestRow::of_error(name.to_owned())
        });
        let builder = Builder::new(Default::default(), Default::default());
        score(scoring, &rows, &builder).unwrap().total.points.0
    }

    fn subtask(name: &str, rule: ScoreRule, tests: &str) -> ScoreGroup {
        let tests: Vec<_> = tests.chars().map(String::from).collect();
        ScoreGroup::of_equal_tests(name, 24.0, rule, &tests)
    }

    #[test]
    fn each_rule_combines_partial_points() {
        use ScoreRule::{Average, Max, Min, PassFail, Product, Sum};
        let rules = [
            (Sum, 14.0),
            (Min, 6.0),
            (Max, 24.0),
            (Average, 14.0),
            (Product, 3.0),
            (PassFail, 0.0),
        ];
        for (rule, points) in rules {
            assert_eq!(total(&Scoring::new(subtask("1", rule, "abc"))), points, "{rule:?}");
        }
        assert_eq!(total(&Scoring::new(subtask("1", Min, "bda"))), 0.0);
    }

    #[test]
    fn a_dependency_counts_through_others_and_in_any_order() {
        let after = |dependency: &str, name| ScoreGroup {
            dependencies: vec![dependency.to_owned()],
            ..subtask(name, ScoreRule::Min, "b")
        };
        let subtasks = vec![after("2", "3"), subtask("1", ScoreRule::Min, "a"), after("1", "2")];
        let scoring = Scoring::of_subtasks(subtasks).unwrap();
        assert_eq!(total(&scoring), 12.0);
        assert_eq!(total(&Scoring { dependency_rule: DependencyRule::CapsShare, ..scoring }), 36.0);
        assert!(Scoring::of_subtasks(vec![after("2", "1"), after("1", "2")]).is_err());
    }
}
