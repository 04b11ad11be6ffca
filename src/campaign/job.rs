//! The steps of a campaign: run the given inputs, search, turn failures into findings, conclude.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::batch::{FailedCase, Stop};
use super::conclusion::{self, SizeFinder};
use super::error::CampaignError;
use super::given::GivenCases;
use super::problem::{PreparedProblem, Target};
use super::search::search;
use super::settings::{Action, Settings};
use crate::error::Error;
use crate::input::sampler_v1::Exhausted;
use crate::interrupt;
use crate::results::{Conclusion, JobKind, ProblemResult, Reach, Report, SolutionResult};
use crate::sync::parallel_map;
use crate::warning::Warning;

/// Carries out `action` on every solution of every problem. It only fails if the action names an
/// input that cannot be had; any other error is in the report, beside what was found.
pub(crate) fn run(
    problems: &[PreparedProblem],
    action: &Action,
    settings: &Settings,
) -> Result<Report, Error> {
    let given = problems.iter().map(|problem| GivenCases::of(problem, action, settings));
    let given = given.collect::<Result<Vec<_>, _>>()?;
    let mut job = Job::new(problems, &given, action, settings);
    job.run_given_inputs();
    if matches!(action, Action::Search) {
        job.search();
    }
    job.process_failures();
    Ok(job.finish())
}

struct Job<'a> {
    problems: &'a [PreparedProblem],
    /// For each problem.
    given: &'a [GivenCases],
    action: &'a Action,
    settings: &'a Settings,
    /// For each solution that runs, in the order of the problems and their solutions.
    states: Vec<SolutionState<'a>>,
    report: Report,
}

struct SolutionState<'a> {
    target: Target<'a>,
    problem_index: usize,
    /// Its conclusion is a pass until something says otherwise.
    result: SolutionResult,
    /// A failure that has yet to become a finding.
    failed: Option<FailedCase>,
    exhausted: Option<Exhausted>,
}

impl SolutionState<'_> {
    fn is_passing(&self) -> bool {
        self.failed.is_none() && matches!(self.result.conclusion, Conclusion::Passed(_))
    }

    fn record_stop(&mut self, stop: Stop, position: Option<u64>) {
        match stop {
            Stop::Failure(failed) => self.failed = Some(FailedCase { position, ..*failed }),
            // The report as a whole says that it was interrupted.
            Stop::Error(error) if error.is_interruption() => {}
            Stop::Error(error) => self.result.conclusion = Conclusion::Errored(error),
        }
    }
}

impl<'a> Job<'a> {
    fn new(
        problems: &'a [PreparedProblem],
        given: &'a [GivenCases],
        action: &'a Action,
        settings: &'a Settings,
    ) -> Self {
        let mut states = Vec::new();
        for (problem_index, problem) in problems.iter().enumerate() {
            for solution in &problem.solutions {
                let Some(subject) = solution.subject.as_deref() else { continue };
                states.push(SolutionState {
                    target: Target { problem, name: &solution.result.name, subject },
                    problem_index,
                    result: solution.result.clone(),
                    failed: None,
                    exhausted: None,
                });
            }
        }
        let seed = settings.seed;
        let job = match action {
            Action::Search => JobKind::Search { seed, shard: settings.shard },
            Action::Check => JobKind::Check,
            Action::Replay(_) => {
                let input = given.iter().find_map(GivenCases::single_input).unwrap_or_default();
                JobKind::Replay { seed, input: input.to_vec() }
            }
            Action::Shrink(_) => JobKind::Shrink,
        };
        Self {
            problems,
            given,
            action,
            settings,
            states,
            report: Report { job, ..Report::default() },
        }
    }

    fn is_check(&self) -> bool {
        matches!(self.action, Action::Check)
    }

    fn run_given_inputs(&mut self) {
        for illegal in self.given.iter().flat_map(|given| &given.illegal) {
            // A search is still worth running without that input, but a check is about nothing else.
            if self.is_check() {
                self.report.errors.push(illegal.clone());
            } else {
                self.report.warnings.push(Warning::IllegalStoredInput(illegal.clone()));
            }
        }
        let results = parallel_map(self.settings.jobs, &self.states, |state| {
            self.given[state.problem_index].run(state.target, self.settings.seed)
        });
        for (state, result) in self.states.iter_mut().zip(results) {
            state.result.given.merge(result.coverage);
            self.report.warnings.extend(result.warning);
            if let Some(stop) = result.stop {
                state.record_stop(stop, None);
            }
        }
    }

    fn search(&mut self) {
        let passing: Vec<_> = self.states.iter_mut().filter(|state| state.is_passing()).collect();
        let targets: Vec<_> = passing.iter().map(|state| state.target).collect();
        let started = Instant::now();
        let results = search(&targets, self.settings);
        self.report.search_time = started.elapsed();
        for (state, result) in passing.into_iter().zip(results) {
            state.result.generated = result.coverage;
            state.exhausted = result.exhausted;
            if let Some((position, stop)) = result.stop {
                state.record_stop(stop, Some(position));
            }
        }
    }

    fn process_failures(&mut self) {
        let is_check = self.is_check();
        let mut failures = Vec::new();
        let mut unshrunk_files = Vec::new();
        for (at, state) in self.states.iter_mut().enumerate() {
            let Some(failed) = state.failed.take() else { continue };
            if !is_check {
                unshrunk_files.extend(failed.save_unshrunk(state.target.problem));
            }
            failures.push((at, state.target, failed));
        }

        let settings = self.settings;
        settings.progress.shrinking.store(failures.len(), Ordering::Relaxed);
        let all_processed = parallel_map(settings.jobs, &failures, |(_, target, failed)| {
            let processed = if is_check {
                failed.explain_only(*target)
            } else {
                failed.shrink_and_save(*target, settings)
            };
            settings.progress.shrinking.fetch_sub(1, Ordering::Relaxed);
            processed
        });

        if all_processed.iter().all(|processed| processed.save_error.is_none()) {
            for file in unshrunk_files {
                // Two solutions can fail on the same input, so the file may be gone already.
                let _ = std::fs::remove_file(file);
            }
        }
        for (&(at, ..), processed) in failures.iter().zip(all_processed) {
            self.states[at].result.conclusion = Conclusion::Failed(Box::new(processed.finding));
            self.report.warnings.extend(processed.shrink_error.map(Warning::WhileShrinking));
            self.report.errors.extend(processed.save_error);
        }
    }

    fn finish(mut self) -> Report {
        self.report.interrupted = interrupt::is_requested();
        if self.report.interrupted && self.is_check() && !self.states.is_empty() {
            self.report.errors.push(CampaignError::CheckInterrupted.into());
        }
        let mut states = std::mem::take(&mut self.states).into_iter();
        for (problem, given) in self.problems.iter().zip(self.given) {
            let own_states = states.by_ref().take(problem.subjects().count());
            let mut sizes = SizeFinder::new(problem, self.settings.seed);
            let results: Vec<_> =
                own_states.map(|state| self.conclude(state, given, &mut sizes)).collect();
            self.report.warnings.extend(conclusion::thin_passes(&results));

            let mut results = results.into_iter();
            let mut solutions = Vec::new();
            for solution in &problem.solutions {
                let new_result = if solution.subject.is_some() { results.next() } else { None };
                solutions.push(new_result.unwrap_or_else(|| solution.result.clone()));
            }
            let suite = problem.suite.clone();
            self.report.problems.push(ProblemResult {
                name: problem.name.clone(),
                solutions,
                suite,
            });
        }
        self.report
    }

    fn conclude(
        &mut self,
        state: SolutionState,
        given: &GivenCases,
        sizes: &mut SizeFinder,
    ) -> SolutionResult {
        let Target { problem, subject, .. } = state.target;
        let is_passing = state.is_passing();
        let mut result = state.result;
        result.executor = subject.executor();
        self.report.warnings.extend(subject.warnings());
        if problem.inputs.generator.is_some() && conclusion::has_repeats(&result.generated) {
            self.report.warnings.push(Warning::GeneratorRepeats);
        }
        if !is_passing {
            return result;
        }
        if let Some(doubt) = subject.doubt() {
            result.conclusion = Conclusion::Errored(doubt);
            return result;
        }
        let expects_answers = self.is_check() && given.has_foreign_files;
        result.conclusion = match conclusion::shortfall(&problem.name, &result, expects_answers) {
            Some(shortfall) => Conclusion::Errored(shortfall.into()),
            None => Conclusion::Passed(Reach {
                largest: result.generated.longest.map(|input| sizes.size_of(input)),
                largest_compared: result
                    .generated
                    .longest_compared
                    .map(|input| sizes.size_of(input)),
                exhausted: state.exhausted,
            }),
        };
        result
    }
}
