//! The grades that a solution should get on a suite's tests, and whether it gets them.
//!
//! An expectation is a list of rules, all of which must hold. A solution in `wrong_answer/` has one
//! rule: every test gives AC or WA (*permitted*), and some test gives WA (*required*).

use std::fmt;

use super::glob::Glob;
use crate::results::{Grade, GroupScore, Points, Score, TestResult, UnmetExpectation};

#[derive(Clone, Default)]
pub(crate) struct Expectation {
    pub rules: Vec<ExpectationRule>,
    /// Each must hold. They are ignored where tests are worth no points.
    pub scores: Vec<ExpectedScore>,
}

#[derive(Clone)]
pub(crate) enum ExpectedScore {
    Full,
    /// Accepted as a whole, with less than the full score.
    Partial,
    /// The grade of the whole, as the groups work it out.
    Grade(Grade),
    /// Of the groups that match, or of the whole.
    Between {
        groups: Option<Glob>,
        least: Points,
        most: Points,
    },
}

impl ExpectedScore {
    pub fn exactly(points: f64) -> Self {
        Self::Between { groups: None, least: Points(points), most: Points(points) }
    }

    fn unmet_by(&self, score: &Score) -> Option<String> {
        let total = &score.total;
        let is_met = match self {
            Self::Full => !total.is_below_full(),
            Self::Partial if total.grade == Grade::Accepted => {
                total.full.is_none() || total.is_below_full()
            }
            Self::Partial => return Some(format!("it gets {} as a whole", total.grade)),
            Self::Grade(grade) if total.grade == *grade => true,
            Self::Grade(_) => return Some(format!("it gets {} as a whole", total.grade)),
            Self::Between { groups: None, least, most } => is_within(total, *least, *most),
            Self::Between { groups: Some(glob), least, most } => {
                let named: Vec<_> =
                    score.groups.iter().filter(|it| glob.matches(&it.name)).collect();
                if named.is_empty() {
                    return Some(format!("there is no group {}", glob.text));
                }
                let outside = named.into_iter().find(|it| !is_within(it, *least, *most))?;
                return Some(format!("it scores {outside} in {}", outside.name));
            }
        };
        (!is_met).then(|| format!("it scores {total}"))
    }
}

fn is_within(group: &GroupScore, least: Points, most: Points) -> bool {
    !group.points.is_below(least) && !most.is_below(group.points)
}

impl fmt::Display for ExpectedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full => Grade::Accepted.fmt(f),
            Self::Partial => f.write_str("partial"),
            Self::Grade(grade) => grade.fmt(f),
            Self::Between { groups, least, most } => {
                least.fmt(f)?;
                if least != most {
                    write!(f, "..{most}")?;
                }
                groups.iter().try_for_each(|glob| write!(f, " in {}", glob.text))
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct ExpectationRule {
    /// The tests that it is about, by name. With none, it is about all.
    pub tests: Option<Glob>,
    /// Every test gets one of these.
    pub permitted: Vec<Grade>,
    /// Some test gets one of these.
    pub required: Vec<Grade>,
    /// Some test's judge message has this text in it.
    pub message: Option<String>,
    /// Whether a derived time limit must leave room for the runs that may not time out.
    pub sets_time_limit: bool,
}

/// A rule that always holds.
impl Default for ExpectationRule {
    fn default() -> Self {
        Self {
            tests: None,
            permitted: Grade::ALL.to_vec(),
            required: Grade::ALL.to_vec(),
            message: None,
            sets_time_limit: true,
        }
    }
}

impl ExpectationRule {
    fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|glob| glob.covers(test))
    }

    fn permits_all(&self) -> bool {
        Grade::ALL.iter().all(|grade| self.permitted.contains(grade))
    }

    fn requires_nothing(&self) -> bool {
        Grade::ALL.iter().all(|grade| self.required.contains(grade))
    }

    /// Such as " in secret/group1", or nothing if it is about all tests.
    fn place(&self) -> String {
        self.tests.as_ref().map_or_else(String::new, |glob| format!(" in {}", glob.text))
    }

    /// What it requires and none of `results` has.
    fn missing_from(&self, results: &[TestResult]) -> Option<String> {
        let covered = || results.iter().filter(|result| self.covers(&result.test));
        let has_required = covered().any(|result| self.required.contains(&result.grade));
        if !self.requires_nothing() && !has_required {
            return Some(format!(
                "no test{} gives {}",
                self.place(),
                listed(&self.required, " or ")
            ));
        }
        let text = self.message.as_ref()?;
        if covered().any(|result| result.judge_message.contains(text)) {
            return None;
        }
        Some(format!("no judge message{} has {text:?}", self.place()))
    }
}

impl Expectation {
    /// To pass every test, without a say in the time limit.
    pub fn accepted() -> Self {
        let permitted = vec![Grade::Accepted];
        let rule = ExpectationRule { permitted, sets_time_limit: false, ..Default::default() };
        Self { rules: vec![rule], scores: vec![ExpectedScore::Full] }
    }

    pub fn of_grades(permitted: &[Grade], required: &[Grade]) -> Self {
        let (permitted, required) = (permitted.to_vec(), required.to_vec());
        Self {
            rules: vec![ExpectationRule { permitted, required, ..Default::default() }],
            scores: Vec::new(),
        }
    }

    pub fn of_score(score: ExpectedScore) -> Self {
        Self { rules: Vec::new(), scores: vec![score] }
    }

    /// Whether it names a score, which says nothing where tests are worth no points.
    pub fn names_points(&self) -> bool {
        self.scores.iter().any(|score| matches!(score, ExpectedScore::Between { .. }))
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.scores.is_empty()
    }

    pub fn permits(&self, test: &str, grade: Grade) -> bool {
        self.rules.iter().all(|rule| !rule.covers(test) || rule.permitted.contains(&grade))
    }

    pub fn must_pass_all(&self) -> bool {
        self.rules.iter().any(|rule| rule.tests.is_none() && rule.permitted == [Grade::Accepted])
    }

    pub fn must_fail_some(&self) -> bool {
        let lacks_points = |score: &ExpectedScore| match score {
            ExpectedScore::Partial => true,
            ExpectedScore::Grade(grade) => *grade != Grade::Accepted,
            ExpectedScore::Full | ExpectedScore::Between { .. } => false,
        };
        self.rules.iter().any(|rule| !rule.required.contains(&Grade::Accepted))
            || self.scores.iter().any(lacks_points)
    }

    pub fn must_be_slow(&self) -> bool {
        self.rules.iter().any(|rule| rule.required == [Grade::Slow])
    }

    /// Whether the time limit has to leave room for the run on `test`.
    pub fn bounds_time_limit(&self, test: &str) -> bool {
        self.rules.iter().any(|rule| {
            rule.sets_time_limit && !rule.permitted.contains(&Grade::Slow) && rule.covers(test)
        })
    }

    /// Whether this one grade settles whether the expectation is met, so that no later test need run.
    pub fn is_settled_by(&self, test: &str, grade: Grade) -> bool {
        let holds_whatever_follows = |rule: &ExpectationRule| {
            let has_required =
                rule.requires_nothing() || (rule.covers(test) && rule.required.contains(&grade));
            rule.permits_all() && rule.message.is_none() && has_required
        };
        !self.permits(test, grade)
            || (grade != Grade::Accepted && self.rules.iter().all(holds_whatever_follows))
    }

    /// `results` are those of the first tests, up to one that settles the expectation.
    pub fn unmet_by(
        &self,
        results: &[TestResult],
        score: Option<&Score>,
    ) -> Option<UnmetExpectation> {
        if let Some(at) =
            results.iter().position(|result| !self.permits(&result.test, result.grade))
        {
            let reason = format!("{} on {} is not permitted", results[at].grade, results[at].test);
            return Some(UnmetExpectation { test: Some(at), reason });
        }
        let of_score = || self.scores.iter().find_map(|expected| expected.unmet_by(score?));
        let reason =
            self.rules.iter().find_map(|rule| rule.missing_from(results)).or_else(of_score)?;
        Some(UnmetExpectation { test: None, reason })
    }
}

fn listed(grades: &[Grade], separator: &str) -> String {
    grades.iter().map(Grade::to_string).collect::<Vec<_>>().join(separator)
}

/// In short, such as `WA` or `TLE/RTE`.
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.pad("?");
        }
        let mut parts = Vec::new();
        for rule in self.rules.iter().filter(|rule| !rule.permits_all() || !rule.requires_nothing())
        {
            let grades = if rule.requires_nothing() { &rule.permitted } else { &rule.required };
            let part = listed(grades, "/") + &rule.place();
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts.extend(self.scores.iter().map(ExpectedScore::to_string));
        parts.dedup();
        if parts.is_empty() { f.pad("any") } else { f.pad(&parts.join(", ")) }
    }
}
