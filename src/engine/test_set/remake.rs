//! Makes the tests that a manifest records, with no search.

use super::error::TestSetError;
use super::programs::SetPrograms;
use super::scope::TestScope;
use crate::campaign::{Generated, Inputs};
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::model::{ChosenTest, ProblemModel, RecordedInput, RecordedTest, TestSet};
use crate::sync::parallel_map;
use crate::warning::Warning;

/// An input must be the same as before. An answer may differ, as it does once the reference is corrected.
pub(crate) fn remake(
    model: &ProblemModel,
    recorded: &[RecordedTest],
    jobs: usize,
    warnings: &mut Vec<Warning>,
) -> Result<TestSet, Error> {
    let programs = SetPrograms::build(model, jobs)?;
    let mut scopes = Vec::new();
    for scope in TestScope::all_of(model) {
        scopes.push((scope.inputs(model)?, scope));
    }
    let remake_one = |test: &RecordedTest| {
        let own = scopes.iter().find(|(_, scope)| scope.name() == test.subtask.as_deref());
        let (inputs, scope) = own.ok_or(TestSetError::InputChanged)?;
        let case = input_of(test, inputs)?;
        if RecordedTest::hash_of(case.text()) != test.input_hash || !scope.holds(case.text()) {
            return Err(Error::from(TestSetError::InputChanged));
        }
        Ok(ChosenTest {
            answer: programs.answer(&case)?.output,
            input: case.input.text,
            subtask: scope.subtask,
            reason: test.reason,
            token: match &test.input {
                RecordedInput::Token(token) => Some(token.clone()),
                RecordedInput::Text(_) => None,
            },
        })
    };
    let tests =
        parallel_map(jobs, recorded, |test| remake_one(test).map_err(|error| error.at(&test.name)));
    let tests = tests.into_iter().collect::<Result<Vec<_>, _>>()?;
    let changed = recorded
        .iter()
        .zip(&tests)
        .filter(|(old, new)| RecordedTest::hash_of(&new.answer) != old.answer_hash);
    let changed: Vec<_> = changed.map(|(old, _)| old.name.clone()).collect();
    warnings.extend((!changed.is_empty()).then_some(Warning::AnswersChanged(changed)));
    Ok(TestSet { tests, reference: programs.reference_source, limits: programs.limits })
}

fn input_of(test: &RecordedTest, inputs: &Inputs) -> Result<Case, Error> {
    match &test.input {
        RecordedInput::Text(text) => {
            inputs.admit("its text", text.as_bytes(), Origin::Given)?.into_case()
        }
        RecordedInput::Token(token) => match inputs.generate_one(token.seed, token.case)? {
            Generated::Legal(case) => Ok(case),
            Generated::Discarded(_) => Err(TestSetError::InputChanged.into()),
        },
    }
}
