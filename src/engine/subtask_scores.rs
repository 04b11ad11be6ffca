//! Scores a check of a problem whose spec has subtasks. Each test belongs to the first subtask whose
//! bounds it keeps. Saved findings are worth nothing.

use super::error::EngineError;
use crate::error::Error;
use crate::input::spec::Subtask;
use crate::model::{ProblemModel, Scoring};
use crate::results::{Conclusion, ProblemResult, RowVerdict};
use crate::{corpus, suite};

pub(super) fn add_to(model: &ProblemModel, problem: &mut ProblemResult) -> Result<(), Error> {
    let expects_points = model.programs.iter().any(|it| it.expectation.names_points());
    let scoring = match scoring_of(model) {
        Ok(scoring) => scoring,
        // The samples alone leave most subtasks empty, and are checked all the same.
        Err(_) if !expects_points => return Ok(()),
        Err(error) => return Err(error),
    };
    for result in &mut problem.solutions {
        let Some(program) = model.programs.iter().find(|it| it.source.name == result.name) else {
            continue;
        };
        let is_judged = |name: &str| {
            let verdict = result.tests.iter().find(|row| row.name == name).map(|row| row.verdict);
            matches!(verdict, Some(RowVerdict::Passed | RowVerdict::Failed(_)))
        };
        if !scoring.root.all_groups().iter().flat_map(|group| group.tests()).all(is_judged) {
            if program.expectation.names_points() && result.error().is_none() {
                result.conclusion =
                    Conclusion::Errored(EngineError::NotAllJudged(result.name.clone()).into());
            }
            continue;
        }
        let mut score = suite::score(&scoring, &result.tests, &model.builder)?;
        if program.expectation.names_points() {
            let is_met = program.expectation.unmet_by(&[], Some(&score)).is_none();
            score.unmet = (!is_met).then(|| program.expectation.to_string());
            if is_met && result.finding().is_some() {
                result.conclusion = Conclusion::default();
            }
        }
        result.score = Some(score);
    }
    Ok(())
}

fn scoring_of(model: &ProblemModel) -> Result<Scoring, Error> {
    if model.subtasks.is_empty() {
        return Err(EngineError::NothingToScore(model.name.clone()).into());
    }
    let mut tests = vec![Vec::new(); model.subtasks.len()];
    for test in &model.tests {
        if let Some(at) = Subtask::position_for(&model.subtasks, &corpus::load_input(test)?) {
            tests[at].push(corpus::test_name(test));
        }
    }
    match tests.iter().position(Vec::is_empty) {
        Some(at) => Err(EngineError::EmptySubtask(model.subtasks[at].heading.name.clone()).into()),
        None => Ok(Scoring::of_spec(&model.subtasks, &tests)),
    }
}
