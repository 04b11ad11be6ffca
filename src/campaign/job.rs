//! The steps of a campaign: run the given inputs, search, turn failures into findings, conclude.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::conclusion::{self, Concluder};
use super::error::CampaignError;
use super::given::GivenCases;
use super::problem::{PreparedProblem, Target};
use super::search::search;
use super::second_look::take_second_look;
use super::settings::{Action, SearchKind, Settings};
use super::state::{EarlyStop, SolutionState};
use super::{shared_findings, usage};
use crate::error::Error;
use crate::input::Size;
use crate::results::{Conclusion, JobKind, ProblemResult, Report};
use crate::sync::parallel_map;
use crate::warning::Warning;
use crate::{corpus, interrupt};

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
    // A failure may just have turned out to be the reference's, which calls for a second look.
    job.process_failures();
    // Each shard has other findings, and sharing them would hide the earliest from a merge.
    if matches!(action, Action::Search)
        && settings.kind == SearchKind::Guided
        && settings.shard.is_none()
    {
        job.share_findings();
    }
    job.measure_usage();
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
                let target = Target {
                    problem,
                    examples: &given[problem_index].examples,
                    name: &solution.result.name,
                    subject,
                };
                states.push(SolutionState::new(target, problem_index, solution.result.clone()));
            }
        }
        let seed = settings.seed;
        let job = match action {
            Action::Search => {
                JobKind::Search { seed, shard: settings.shard, campaign: settings.campaign.clone() }
            }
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
            state.is_interrupted = result.is_interrupted;
            state.result.tests.extend(result.rows);
            self.report.warnings.extend(result.warnings);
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
            state.is_interrupted |= interrupt::is_requested();
            let Some(stop) = result.stop else { continue };
            if stop.is_in_opening
                && let Some(size) = stop.size.filter(|&size| size > Size::Small)
            {
                state.early_stop = Some(EarlyStop { position: stop.position, size });
            }
            state.record_stop(stop.cause, Some(stop.position));
        }
    }

    fn share_findings(&mut self) {
        for states in self.states.chunk_by_mut(|a, b| a.problem_index == b.problem_index) {
            shared_findings::try_on_passing_solutions(states, self.settings);
        }
    }

    fn measure_usage(&mut self) {
        let passing: Vec<_> = self.states.iter_mut().filter(|state| state.is_passing()).collect();
        let settings = self.settings;
        let measured =
            parallel_map(settings.jobs, &passing, |state| usage::measure(state, settings));
        for (state, measured) in passing.into_iter().zip(measured) {
            let measured = match measured {
                Ok(measured) => measured,
                Err(failed) => {
                    state.failed = Some(*failed);
                    continue;
                }
            };
            if settings.kind == SearchKind::Slowest
                && let Some(case) = measured.slowest
            {
                match usage::save_slowest(state.target, &case) {
                    Ok(slowest) => state.result.slowest_input = Some(slowest),
                    Err(stop) => {
                        state.record_stop(stop, None);
                        continue;
                    }
                }
            }
            state.result.usage = Some(measured.usage);
        }
    }

    fn process_failures(&mut self) {
        let is_check = self.is_check();
        let settings = self.settings;
        self.report.warnings.extend(take_second_look(&mut self.states, settings));
        let mut failures = Vec::new();
        let mut unshrunk_files = Vec::new();
        for (at, state) in self.states.iter_mut().enumerate() {
            let Some(failed) = state.failed.take() else { continue };
            if !is_check {
                unshrunk_files.extend(failed.save_unshrunk(state.target.problem, settings));
            }
            failures.push((at, state.target, failed));
        }

        // With more, the builds would take the processors from shrinking.
        if let [(_, target, _)] = &failures[..] {
            target.subject.prepare_diagnosis();
        }
        settings.progress.shrinking.store(failures.len(), Ordering::Relaxed);
        let all_processed = parallel_map(settings.jobs, &failures, |(_, target, failed)| {
            let processed = if is_check {
                failed.explain_only(*target)
            } else {
                let simpler = failed.with_simpler_recipe(*target, settings);
                simpler.as_ref().unwrap_or(failed).shrink_and_save(*target, settings)
            };
            settings.progress.shrinking.fetch_sub(1, Ordering::Relaxed);
            processed
        });

        if all_processed.iter().flatten().all(|processed| processed.save_error.is_none()) {
            unshrunk_files.iter().for_each(|file| corpus::remove_unshrunk(file));
        }
        for (&(at, ..), processed) in failures.iter().zip(all_processed) {
            match processed {
                Ok(processed) => {
                    self.states[at].result.conclusion =
                        Conclusion::Failed(Box::new(processed.finding));
                    self.report
                        .warnings
                        .extend(processed.shrink_error.map(Warning::WhileShrinking));
                    self.report.errors.extend(processed.save_error);
                }
                Err(error) => self.states[at].record_error(error),
            }
        }
    }

    fn finish(mut self) -> Report {
        let mut states = std::mem::take(&mut self.states).into_iter();
        for (problem, given) in self.problems.iter().zip(self.given) {
            let own_states = states.by_ref().take(problem.subjects().count());
            let mut concluder = Concluder::new(problem, given, self.action, self.settings);
            let results: Vec<_> = own_states.map(|state| concluder.conclude(state)).collect();
            self.report.warnings.extend(concluder.warnings);
            self.report.warnings.extend(conclusion::thin_passes(&results));
            self.report.warnings.extend(conclusion::unanimous_failure(&problem.name, &results));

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
                cross_check: None,
            });
        }

        self.report.interrupted = interrupt::is_requested();
        let is_cut_short = self.report.solutions().any(|solution| solution.is_interrupted());
        if is_cut_short && self.is_check() {
            self.report.errors.push(CampaignError::CheckInterrupted.into());
        } else if is_cut_short && self.report.findings().next().is_none() {
            // A search is often ended by hand once it has found something, and that is no error.
            self.report.errors.push(CampaignError::SearchInterrupted.into());
        }
        self.report
    }
}
