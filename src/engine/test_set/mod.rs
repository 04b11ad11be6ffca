//! Chooses the tests of a problem, for a setter to hand to a judge.
//!
//! For each subtask, or else for the whole problem:
//!
//! 1. A search on the reference gives candidates, and the most varied of them make a short list.
//! 2. The wrong solutions are run on that list.
//! 3. Those that it hardly catches get a search of their own, whose findings join the list.
//! 4. The tests are chosen from the list.

mod candidates;
mod error;
mod pool;
mod programs;
mod remake;
mod scope;
mod selection;

use std::sync::Arc;

use super::error::EngineError;
use super::prepare;
use crate::campaign::{Generated, Settings};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::{RunMode, Verdict};
use crate::input::fingerprint;
use crate::model::{ChosenTest, ProblemModel, TestSet};
use crate::program::{self, Limits};
use crate::results::{BranchCoverage, TestReason};
use crate::subject;
use crate::sync::parallel_map;
use crate::user_program::UserProgram;
use crate::warning::Warning;
use candidates::CandidateFinder;
use error::TestSetError;
use programs::SetPrograms;
use scope::TestScope;
use selection::{Candidate, FeatureKind, select};

pub(crate) use programs::is_to_be_caught;
pub(crate) use remake::remake;

// These numbers are tuned by hand and not critical.

/// The short list is this many times as long as the set.
const SHORT_LIST_FACTOR: usize = 2;
/// The share of the time for the search on the reference, if there are wrong solutions too.
const REFERENCE_TIME_SHARE: f64 = 0.5;
/// A solution that fewer tests of the short list catch gets a search of its own.
const SAFE_CATCHES: usize = 3;
/// Each run that ends at the time limit is slow, so a solution is left alone after this many.
const MAX_TIMEOUTS: usize = 3;
/// A build that counts branches is not optimized.
const COVERAGE_TIME_FACTOR: u32 = 10;

/// At most `count` tests. What there is to say of them is added to `warnings`.
pub(crate) fn choose(
    model: &ProblemModel,
    count: usize,
    settings: &Settings,
    warnings: &mut Vec<Warning>,
) -> Result<TestSet, Error> {
    if !model.can_generate() {
        return Err(TestSetError::NothingToMakeWith(model.name.clone()).into());
    }
    let scopes = TestScope::all_of(model);
    if count < scopes.len() {
        return Err(TestSetError::FewerThanSubtasks(scopes.len()).into());
    }
    let programs = SetPrograms::build(model, settings.jobs)?;
    let wrong = programs.wrong_solutions(settings.jobs);
    let time = settings.time.map(|time| time / scopes.len() as u32);
    let settings = &Settings { time, ..settings.clone() };
    let mut tests = Vec::new();
    for (at, scope) in scopes.iter().enumerate() {
        // A subtask with few inputs leaves its share to the later ones.
        let share = (count - tests.len()) / (scopes.len() - at);
        let mut chooser = Chooser { programs: &programs, wrong: &wrong, scope, settings, warnings };
        tests.extend(chooser.choose(share)?);
    }
    if tests.len() < count {
        warnings.push(Warning::FewerTests { found: tests.len() as u64 });
    }
    Ok(TestSet { tests, reference: programs.reference_source, limits: programs.limits })
}

/// Which of the reference's branches the tests take.
pub(crate) fn branch_coverage(
    model: &ProblemModel,
    set: &TestSet,
) -> Result<BranchCoverage, Warning> {
    let measure = || {
        if model.rules.interactor.is_some() {
            return Err("the problem is interactive".to_owned());
        }
        let toolchain = model.builder.toolchain().map_err(|error| error.headline())?;
        let inputs: Vec<_> = set.tests.iter().map(|test| &test.input[..]).collect();
        let limits = Limits { time: set.limits.time * COVERAGE_TIME_FACTOR, ..set.limits };
        program::branches_taken(toolchain, &set.reference.path, &inputs, limits)
    };
    let branches = measure().map_err(Warning::BranchesNotMeasured)?;
    let missed_lines = branches.missed_lines.into_iter().collect();
    Ok(BranchCoverage { taken: branches.taken, total: branches.total, missed_lines })
}

struct Chooser<'a> {
    programs: &'a SetPrograms<'a>,
    wrong: &'a [UserProgram],
    scope: &'a TestScope,
    settings: &'a Settings,
    warnings: &'a mut Vec<Warning>,
}

impl Chooser<'_> {
    fn choose(&mut self, count: usize) -> Result<Vec<ChosenTest>, Error> {
        let Self { programs, scope, settings, wrong, .. } = *self;
        let finder = CandidateFinder { programs, scope, settings };
        let time_share = if wrong.is_empty() { 1.0 } else { REFERENCE_TIME_SHARE };
        let short_list = select(finder.by_reference(time_share)?, count * SHORT_LIST_FACTOR);
        let mut list = self.with_answers_and_catches(short_list)?;

        let catches =
            |at: u64| list.iter().flat_map(Candidate::catches).filter(|&it| it == at).count();
        let elusive: Vec<_> = (0..)
            .zip(wrong)
            .filter(|&(at, _)| catches(at) < SAFE_CATCHES)
            .map(|(_, it)| it)
            .collect();
        if !elusive.is_empty() {
            let mut found = finder.by_failures(&elusive, 1.0 - time_share)?;
            let mut seen: foldhash::HashSet<_> =
                list.iter().map(|it| fingerprint(it.case.text())).collect();
            found.retain(|candidate| seen.insert(fingerprint(candidate.case.text())));
            list.extend(self.with_answers_and_catches(found)?);
        }

        let mut chosen = select(list, count);
        if chosen.is_empty() {
            return Err(match scope.name() {
                Some(name) => EngineError::EmptySubtask(name.to_owned()).into(),
                None => TestSetError::NoInput.into(),
            });
        }
        chosen.sort_by_key(|it| (it.reason != TestReason::Sample, it.case.text().len()));
        self.as_tests(chosen)
    }

    /// Leaves out those on which the reference is too slow.
    fn with_answers_and_catches(
        &mut self,
        candidates: Vec<Candidate>,
    ) -> Result<Vec<Candidate>, Error> {
        let programs = self.programs;
        let answers = parallel_map(self.settings.jobs, &candidates, |it| programs.answer(&it.case));
        let mut answered = Vec::new();
        for (candidate, evaluation) in candidates.into_iter().zip(answers) {
            let evaluation = evaluation?;
            if evaluation.cost.time > programs.limits.time {
                let reference = programs.reference.name.clone();
                self.warnings
                    .push(Warning::ReferenceOverLimit { reference, limit: programs.limits.time });
                continue;
            }
            let case =
                Case { answer: Some(evaluation.output), ..Arc::unwrap_or_clone(candidate.case) };
            answered.push(Candidate { case: Arc::new(case), ..candidate });
        }
        let caught =
            parallel_map(self.settings.jobs, self.wrong, |it| self.catching(it, &answered));
        for (solution, indices) in (0..).zip(caught) {
            for at in indices? {
                answered[at].features.push((FeatureKind::Catch, solution));
            }
        }
        Ok(answered)
    }

    /// The indices of the candidates that `solution` fails.
    fn catching(
        &self,
        solution: &UserProgram,
        candidates: &[Candidate],
    ) -> Result<Vec<usize>, Error> {
        let SetPrograms { model, limits, .. } = *self.programs;
        let subject =
            subject::of_program(solution.clone(), prepare::judge(model, None, limits, 1)?, limits);
        let mut failed = Vec::new();
        let mut timeouts = 0;
        for (at, candidate) in candidates.iter().enumerate() {
            let evaluation = subject.evaluate_one(&candidate.case, RunMode::Careful);
            let evaluation = evaluation.map_err(|error| error.at(&solution.name))?;
            let Some(failure) = evaluation.outcome.into_failure() else { continue };
            failed.push(at);
            timeouts += usize::from(failure.verdict == Verdict::TimeLimit);
            if timeouts >= MAX_TIMEOUTS {
                break;
            }
        }
        Ok(failed)
    }

    fn as_tests(&self, chosen: Vec<Candidate>) -> Result<Vec<ChosenTest>, Error> {
        let inputs = self.scope.inputs(self.programs.model)?;
        let seed = self.settings.seed;
        let mut tests = Vec::new();
        for Candidate { case, reason, .. } in chosen {
            let Case { input, origin, answer, .. } = Arc::unwrap_or_clone(case);
            // A generator that is seeded by the clock does not make the same input again.
            let is_repeatable = |&id: &_| matches!(inputs.generate_one(seed, id), Ok(Generated::Legal(again)) if again.text() == input.text);
            let token = origin.case_id().filter(is_repeatable).map(|id| inputs.token(seed, id));
            let answer = answer.unwrap_or_default();
            tests.push(ChosenTest {
                input: input.text,
                answer,
                subtask: self.scope.subtask,
                reason,
                token,
            });
        }
        Ok(tests)
    }
}
