//! The grades that a solution should get on a suite's tests, and whether it gets them.
//!
//! An expectation is a list of rules, all of which must hold. A solution in `wrong_answer/` has one
//! rule: every test gives AC or WA (*permitted*), and some test gives WA (*required*).

use std::fmt;

use super::glob::Glob;
use crate::results::{Grade, TestResult, UnmetExpectation};

#[derive(Clone, Default)]
pub(crate) struct Expectation {
    pub rules: Vec<ExpectationRule>,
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
        Self { rules: vec![rule] }
    }

    pub fn permits(&self, test: &str, grade: Grade) -> bool {
        self.rules.iter().all(|rule| !rule.covers(test) || rule.permitted.contains(&grade))
    }

    pub fn must_pass_all(&self) -> bool {
        self.rules.iter().any(|rule| rule.tests.is_none() && rule.permitted == [Grade::Accepted])
    }

    pub fn must_fail_some(&self) -> bool {
        self.rules.iter().any(|rule| !rule.required.contains(&Grade::Accepted))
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
    pub fn unmet_by(&self, results: &[TestResult]) -> Option<UnmetExpectation> {
        if let Some(at) =
            results.iter().position(|result| !self.permits(&result.test, result.grade))
        {
            let reason = format!("{} on {} is not permitted", results[at].grade, results[at].test);
            return Some(UnmetExpectation { test: Some(at), reason });
        }
        let reason = self.rules.iter().find_map(|rule| rule.missing_from(results))?;
        Some(UnmetExpectation { test: None, reason })
    }
}

fn listed(grades: &[Grade], separator: &str) -> String {
    grades.iter().map(Grade::to_string).collect::<Vec<_>>().join(separator)
}

/// In short, such as `WA` or `TLE/RTE`.
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rules.is_empty() {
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
        if parts.is_empty() { f.pad("any") } else { f.pad(&parts.join(", ")) }
    }
}
