//! A user's program that reads an input and prints an answer.
//!
//! Many cases are first *screened* on the fastest executor. A failure there is only a suspicion,
//! which the `confirm` module settles in fresh processes.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::confirm::{self, Confirmation, FreshRunner, Judged};
use super::{Subject, SubjectKind, Traits};
use crate::case::{Case, StreamFiles};
use crate::error::{Cause, Error};
use crate::evaluation::{BriefAnswer, Evaluation, Failure, Outcome, RunMode, Verdict};
use crate::judge::OutputJudge;
use crate::program::{self, Build, Limits, Request, Run, SanitizerBuild, StepDownReason};
use crate::user_program::{UserProgram, abnormal_ending, evaluation_of, stdin_only};
use crate::warning::Warning;

// These numbers are tuned by hand and not critical.

/// Screening returns early, so that the scheduler can choose again, once the program has printed
/// this much or run this long, or once running and judging together have taken this long.
const MAX_SCREENED_BYTES: usize = 32 << 20;
const MAX_RUNNING_TIME: Duration = Duration::from_millis(200);
const MAX_SCREENING_TIME: Duration = Duration::from_millis(800);
/// A run quicker than this is not worth a look at the clock.
const QUICK_RUN: Duration = Duration::from_micros(200);
/// How often, and for how long at most, a finding is run again to see whether it is flaky.
const FINAL_RERUNS: usize = 8;
const FINAL_RERUN_TIME: Duration = Duration::from_millis(190);
/// Of what a program printed before it crashed or broke a limit, this much of the end is kept.
const MAX_KEPT_OUTPUT_BYTES: usize = 16 << 10;
/// A longer input that breaks a limit is very likely too much for the reference too.
const MAX_BYTES_TO_ANSWER_AFTER_LIMIT: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error("the reference or checker gives different results each time it runs")]
struct JudgeVaries;

impl Cause for JudgeVaries {}

pub(super) struct BatchProgram {
    pub program: UserProgram,
    pub judge: Arc<OutputJudge>,
    pub limits: Limits,
    pub sanitizer_build: OnceLock<SanitizerBuild>,
}

struct Screened {
    evaluations: Vec<Evaluation>,
    /// Whether the last is at a limit in a fresh process already, which is not worth waiting for twice.
    is_confirmed: bool,
}

impl Subject for BatchProgram {
    fn traits(&self) -> Traits {
        let mut programs = self.judge.programs().chain([&self.program]);
        Traits {
            kind: SubjectKind::BatchProgram,
            time_limit: self.limits.time,
            memory_limit: Some(self.limits.memory),
            judges_new_inputs: self.judge.judges_new_inputs(),
            is_cheap_to_run: programs.all(|user| user.program.starts_quickly()),
        }
    }

    fn evaluate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Evaluation>, Error> {
        let runner = CaseRunner { subject: self, case: &cases[0], mode };
        let judged = match mode {
            RunMode::Search { .. } => {
                let mut evaluations = self.screen_and_confirm(cases, mode)?;
                // A failure ends the search, so nothing is left to learn.
                if !evaluations.last().is_some_and(Evaluation::is_failure) {
                    self.add_traces(&cases[..evaluations.len()], &mut evaluations, mode)?;
                }
                return Ok(evaluations);
            }
            RunMode::Quick | RunMode::CrashOnly => return self.screen_and_confirm(cases, mode),
            RunMode::Careful => confirm::verdict(&runner)?,
            RunMode::LimitsOnly { .. } => {
                let run = runner.run(Build::Plain)?;
                Judged { outcome: runner.judge(&run)?, run }
            }
        };
        Ok(vec![evaluation_of(&judged.run, judged.outcome)])
    }

    fn explain(&self, case: &Case, failure: &mut Failure) -> Result<(), Error> {
        let verdict = failure.verdict;
        if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) && !failure.flaky {
            failure.flaky = self.passes_on_a_rerun(case, failure);
        }
        if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && let Some(hint) = program::hash_seed_hint(
                &self.program.program,
                &stdin_only(case.text()),
                self.limits,
            )
        {
            failure.message = format!("{}; {hint}", failure.message);
        }
        let is_answerable =
            !verdict.is_limit() || case.text().len() < MAX_BYTES_TO_ANSWER_AFTER_LIMIT;
        if failure.expected.is_none() && is_answerable {
            failure.expected = self.judge.expected(case);
        }
        let reference_fault = self.check_reference(case, failure).err();
        // Only a checker can reject the very output that was expected.
        let is_as_expected = failure.expected.is_some() && failure.expected == failure.actual;
        if verdict == Verdict::WrongAnswer && is_as_expected {
            failure.message += "\nthe expected answer is the very same, so either it is wrong too, or the checker is";
        }
        match reference_fault {
            Some(fault)
                if matches!(verdict, Verdict::WrongAnswer | Verdict::UndefinedBehaviour) =>
            {
                return Err(fault);
            }
            // A crash is the solution's own, but the answer must not be shown or saved.
            Some(_) => failure.expected = None,
            None => {}
        }
        Ok(())
    }

    fn check_reference(&self, case: &Case, failure: &Failure) -> Result<(), Error> {
        let answered = self.judge.reference().zip(failure.expected.as_deref());
        let fault = answered.and_then(|(reference, answer)| reference.fault_on(case, answer));
        fault.map_or(Ok(()), Err)
    }

    fn prepare_diagnosis(&self) {
        self.sanitizer_build.get_or_init(|| SanitizerBuild::start(self.program.program.clone()));
    }

    fn diagnose(&self, input: &[u8], verdict: Verdict) -> Option<String> {
        // The sanitizers add a second to any limit, which is enough for a program that hangs.
        let time = if verdict == Verdict::TimeLimit { Duration::ZERO } else { self.limits.time };
        self.program.diagnose(input, Limits { time, ..self.limits })
    }

    fn expected_answer(&self, case: &Case) -> Option<Vec<u8>> {
        self.judge.expected(case)
    }

    fn sources(&self) -> Vec<&[u8]> {
        let reference = self.judge.reference().map(|reference| &reference.program);
        reference.into_iter().chain([&self.program]).map(|user| user.program.source()).collect()
    }

    fn executor(&self) -> Option<String> {
        Some(self.program.program.executor().to_string())
    }

    fn doubt(&self) -> Option<Error> {
        self.judge.doubt()
    }

    fn warnings(&self) -> Vec<Warning> {
        self.program.warnings().chain(self.judge.warnings()).collect()
    }
}

impl BatchProgram {
    fn screen_and_confirm(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Evaluation>, Error> {
        // The executor can change during the batch. The faster of the two is the one to doubt.
        let executor_before = self.program.program.executor();
        let Screened { mut evaluations, is_confirmed } = self.screen(cases, mode)?;
        let executor = executor_before.min(self.program.program.executor());
        let Some(suspect) = evaluations.pop_if(|last| last.is_failure() && !is_confirmed) else {
            return Ok(evaluations);
        };
        evaluations.push(self.settle(&cases[evaluations.len()], suspect, executor, mode)?);
        Ok(evaluations)
    }

    fn add_traces(
        &self,
        cases: &[Case],
        evaluations: &mut [Evaluation],
        mode: RunMode,
    ) -> Result<(), Error> {
        let RunMode::Search { wanted, reference_time } = mode else { return Ok(()) };
        if wanted.tracing.solution {
            let traces = self.program.traces(cases.iter(), self.limits)?;
            for (evaluation, trace) in evaluations.iter_mut().zip(traces) {
                evaluation.traces.tried.solution = true;
                evaluation.traces.solution = trace;
            }
        }
        let Some(reference) = self.judge.reference().filter(|_| wanted.tracing.reference) else {
            return Ok(());
        };
        // Which cases were too much for it depends on timing, and so counts only in a timed search.
        let is_timed = reference_time < Duration::MAX;
        let is_wanted = |&at: &usize| {
            reference.is_allowed(&cases[at])
                && !(is_timed && evaluations[at].outcome.is_undecided())
        };
        let to_trace: Vec<_> = (0..cases.len()).filter(is_wanted).collect();
        let traces = reference.traces(to_trace.iter().map(|&at| &cases[at]))?;
        for (at, trace) in to_trace.into_iter().zip(traces) {
            evaluations[at].traces.tried.reference = true;
            evaluations[at].traces.reference = trace;
        }
        Ok(())
    }

    /// The evaluation that replaces a `suspect` one.
    fn settle(
        &self,
        case: &Case,
        mut suspect: Evaluation,
        executor: program::Executor,
        mode: RunMode,
    ) -> Result<Evaluation, Error> {
        let runner = CaseRunner { subject: self, case, mode };
        let outcome = std::mem::replace(&mut suspect.outcome, Outcome::undecided());
        let Some(suspicion) = outcome.into_failure() else { return Ok(suspect) };
        let judged = if matches!(mode, RunMode::Search { .. }) {
            match confirm::confirm(&runner, suspicion, executor)? {
                Confirmation::Settled(judged) => judged,
                Confirmation::ExecutorWasWrong(judged) => {
                    self.program.program.step_down(StepDownReason::FailureNotConfirmed(executor));
                    judged
                }
                Confirmation::JudgeVaries => return Err(Error::on_input(JudgeVaries, case.text())),
            }
        } else if suspicion.verdict.is_limit() {
            // A limit is looked for in another mode, so it is not worth waiting for a second time.
            return Ok(suspect);
        } else {
            confirm::verdict(&runner)?
        };
        Ok(evaluation_of(&judged.run, judged.outcome))
    }

    /// Runs and judges the first of `cases`, at least one, on the fastest executor.
    fn screen(&self, cases: &[Case], mode: RunMode) -> Result<Screened, Error> {
        let started = Instant::now();
        let (mut evaluations, odd_run) = self.run_until_odd(cases, mode, started)?;
        let mut judged = if mode.judges_answers() { 0 } else { evaluations.len() };
        while judged < evaluations.len() {
            let outputs: Vec<_> = evaluations[judged..].iter().map(|it| &it.output[..]).collect();
            for outcome in self.judge.judge(&cases[judged..], &outputs, mode)? {
                let evaluation = &mut evaluations[judged];
                evaluation.outcome = with_answer(outcome, &evaluation.output);
                judged += 1;
            }
            // An odd run is never put off, since the search might end before it is made again.
            let is_late = odd_run.is_none() && started.elapsed() > MAX_SCREENING_TIME;
            if is_late || evaluations[judged - 1].is_failure() {
                evaluations.truncate(judged);
                return Ok(Screened { evaluations, is_confirmed: false });
            }
        }
        let is_confirmed =
            odd_run.as_ref().is_some_and(|run| run.is_as_on_a_judge && run.ending.is_limit());
        if let Some(run) = odd_run {
            let case = &cases[evaluations.len()];
            evaluations.push(self.screen_odd_run(case, run, mode)?);
        }
        Ok(Screened { evaluations, is_confirmed })
    }

    /// Runs cases without judging them. Stops at an *odd* run, which is returned apart: one that
    /// ends abnormally, or on which the two builds differ.
    fn run_until_odd(
        &self,
        cases: &[Case],
        mode: RunMode,
        started: Instant,
    ) -> Result<(Vec<Evaluation>, Option<Run>), Error> {
        let requests: Vec<_> = cases.iter().map(|case| stdin_only(case.text())).collect();
        let mut evaluations = Vec::with_capacity(cases.len());
        let mut odd_run = None;
        let mut printed_bytes = 0;
        let is_only_timed = matches!(mode, RunMode::Search { .. }) && !mode.judges_answers();
        let build = if is_only_timed { Build::Plain } else { Build::Search };
        program::run_batch_on(&self.program.program, build, &requests, self.limits, &mut |run| {
            if !run.ending.is_success() || run.search_build_run.is_some() {
                odd_run = Some(run.clone());
                return ControlFlow::Break(());
            }
            evaluations.push(evaluation_of(run, Outcome::undecided()));
            printed_bytes += run.stdout.len();
            let is_late = run.cpu > QUICK_RUN && started.elapsed() > MAX_RUNNING_TIME;
            if is_late || printed_bytes > MAX_SCREENED_BYTES {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        Ok((evaluations, odd_run))
    }

    /// If both builds ran and they differ, either may be the wrong one, so both are judged.
    fn screen_odd_run(&self, case: &Case, run: Run, mode: RunMode) -> Result<Evaluation, Error> {
        if let Some(search_build_run) = &run.search_build_run {
            let outcome = self.judge_run(case, search_build_run, self.limits, mode)?;
            if outcome.is_failure() {
                return Ok(evaluation_of(search_build_run, outcome));
            }
        }
        let outcome = self.judge_run(case, &run, self.limits, mode)?;
        Ok(evaluation_of(&run, outcome))
    }

    fn judge_run(
        &self,
        case: &Case,
        run: &Run,
        limits: Limits,
        mode: RunMode,
    ) -> Result<Outcome, Error> {
        if let Some(mut failure) = abnormal_ending(run, limits) {
            // How far it got is often the best clue.
            if !run.stdout.trim_ascii().is_empty() {
                let start = run.stdout.len().saturating_sub(MAX_KEPT_OUTPUT_BYTES);
                failure.actual = Some(run.stdout[start..].to_vec());
            }
            return Ok(failure.into());
        }
        if !mode.judges_answers() {
            return Ok(Outcome::undecided());
        }
        let mut outcome = self.judge.judge_one(case, &run.stdout, mode)?;
        if let Some(failure) = outcome.failure_mut() {
            failure.add_stderr(&run.stderr);
            if let Some(hint) = &run.hint {
                failure.message = format!("{}; {hint}", failure.message);
            }
        }
        Ok(with_answer(outcome, &run.stdout))
    }

    fn passes_on_a_rerun(&self, case: &Case, failure: &Failure) -> bool {
        let case = Case { answer: failure.expected.clone(), ..case.clone() };
        let runner = CaseRunner { subject: self, case: &case, mode: RunMode::Careful };
        let started = Instant::now();
        for _ in 0..FINAL_RERUNS {
            let Ok(run) = runner.run(Build::Plain) else { break };
            let is_same = run.ending.is_success() && Some(&run.stdout) == failure.actual.as_ref();
            if !is_same && runner.judge(&run).is_ok_and(|outcome| !outcome.is_failure()) {
                return true;
            }
            if started.elapsed() >= FINAL_RERUN_TIME {
                break;
            }
        }
        false
    }
}

fn with_answer(outcome: Outcome, output: &[u8]) -> Outcome {
    Outcome { answer: Some(BriefAnswer::of_output(output)), ..outcome }
}

/// Runs one case in fresh processes, and judges it with every care that `mode` has use for.
struct CaseRunner<'a> {
    subject: &'a BatchProgram,
    case: &'a Case,
    mode: RunMode,
}

impl CaseRunner<'_> {
    fn limits(&self) -> Limits {
        let usual = self.subject.limits;
        Limits { time: self.mode.time_limit(usual.time), ..usual }
    }
}

impl FreshRunner for CaseRunner<'_> {
    fn has_search_build(&self) -> bool {
        self.subject.program.program.has_search_build()
    }

    fn run(&self, build: Build) -> Result<Run, Error> {
        let StreamFiles { input, output } = self.case.streams().cloned().unwrap_or_default();
        let mut files = self.case.files();
        files.extend(input.as_deref().map(|name| (name, self.case.text())));
        let request = Request {
            stdin: if input.is_some() { &[] } else { self.case.text() },
            args: self.case.arguments(),
            files: &files,
            collect: &Vec::from_iter(output.as_deref()),
        };
        let mut run =
            program::run_fresh(&self.subject.program.program, build, &request, self.limits())?;
        if let Some(name) = output {
            run.stdout = run.collected.pop().unwrap_or_default();
            if run.stdout.is_empty() {
                run.hint.get_or_insert(format!("it must write its answer to {name}"));
            }
        }
        Ok(run)
    }

    fn judge(&self, run: &Run) -> Result<Outcome, Error> {
        let mode = if self.mode.judges_answers() { RunMode::Careful } else { self.mode };
        self.subject.judge_run(self.case, run, self.limits(), mode)
    }
}
