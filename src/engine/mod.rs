//! Carries out a command on the model of a problem. Whatever the problem was loaded from, it is
//! prepared here, and then run by [`campaign::run`].

mod campaign_id;
mod cross_check;
mod error;
mod prepare;
mod single;
mod stress;
mod subtask_scores;
pub(crate) mod test_set;

use crate::campaign::{self, Action, PreparedProblem, SearchKind, Settings};
use crate::error::Error;
use crate::evaluation::Verdict;
use crate::model::ProblemModel;
use crate::results::{Conclusion, ProblemResult, Report};
use crate::sync::parallel_map;
use cross_check::CrossChecker;
use error::EngineError;

pub(crate) use single::{NamedLimits, Solved, admit, generate, judge, solve};

/// Tests the solutions of some problems. `before_diagnosis` is given the report as soon as it lacks
/// nothing but what the sanitizers say.
pub(crate) fn run(
    models: &[&ProblemModel],
    mut action: Action,
    settings: &Settings,
    before_diagnosis: impl FnOnce(&Report),
) -> Result<Report, Error> {
    if matches!(action, Action::Search)
        && let Some(model) = models.iter().find(|model| !model.can_generate())
    {
        // A suite is worth grading even if no search can follow. Any other problem is then a task of
        // the same contest.
        if model.suite.is_none() {
            return Err(EngineError::NothingToSearchWith(model.name.clone()).into());
        }
        action = Action::Check;
    }

    let campaign = settings.shard.map(|_| campaign_id::campaign_id(models, settings));
    let is_cross_checked = settings.kind != SearchKind::Slowest
        && matches!(models, [model] if model.compares_solutions());
    // A cross-check is a second campaign, and the two share the time.
    let time = settings.time.map(|time| if is_cross_checked { time / 2 } else { time });
    let settings = &Settings { campaign, time, ..settings.clone() };
    let mut problems = Vec::new();
    let mut errors = Vec::new();
    let mut warnings = Vec::new();
    for model in models {
        warnings.extend(model.warnings.iter().cloned());
        match &model.suite {
            None => problems.push(prepare::problem(model, &action, settings.jobs)?),
            Some(suite) => {
                let graded = stress::grade_and_prepare(model, suite, &action, settings.jobs);
                problems.push(graded.problem);
                errors.extend(graded.errors);
                warnings.extend(graded.warnings);
            }
        }
    }

    let mut report = campaign::run(&problems, &action, settings)?;
    if is_cross_checked && !report.interrupted {
        let checker =
            CrossChecker { model: models[0], alone: &problems[0], action: &action, settings };
        errors.extend(checker.add_to(&mut report).err());
    }
    for (model, problem) in models.iter().zip(&mut report.problems) {
        if matches!(action, Action::Check) && model.suite.is_none() {
            errors.extend(subtask_scores::add_to(model, problem).err());
        }
    }
    report.errors.extend(errors);
    report.warnings.extend(warnings);
    for problem in &mut report.problems {
        report.warnings.extend(stress::put_blame_on_reference_where_due(problem));
    }
    before_diagnosis(&report);
    for (problem, result) in problems.iter().zip(&mut report.problems) {
        add_diagnoses(problem, result, settings.jobs);
    }
    Ok(report)
}

fn add_diagnoses(problem: &PreparedProblem, result: &mut ProblemResult, jobs: usize) {
    let solutions: Vec<_> = problem.solutions.iter().zip(&result.solutions).collect();
    let diagnoses = parallel_map(jobs, &solutions, |(prepared, result)| {
        let finding = result.finding().filter(|it| it.verdict() != Verdict::Disagreement)?;
        prepared.subject.as_ref()?.diagnose(&finding.input, finding.verdict())
    });
    for (result, diagnosis) in result.solutions.iter_mut().zip(diagnoses) {
        if let Conclusion::Failed(finding) = &mut result.conclusion {
            finding.failure.diagnosis = diagnosis;
        }
    }
}
