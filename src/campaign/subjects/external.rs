//! A user's program under test.
//!
//! The search runs a build with uninitialised memory filled, on the fastest executor. That only
//! raises suspicions: a verdict comes from a plain build in a fresh process, as on a judge.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::jury::{Jury, until_wrong};
use super::reference::Effort;
use super::{Haste, Rigour, Subject, interactive};
use crate::input::Case;
use crate::judge::{Failure, Verdict};
use crate::program::{self, Build, Ending, Limits, Run, StepDownReason, Tier};
use crate::shrink::SearchDepth;
use crate::tool::{Tool, describe, on_stdin};
use crate::{Error, Outcome};

/// A batch ends early once it has printed this much, or taken this long.
const BATCH_BYTES: usize = 32 << 20;
const BATCH_TIME: Duration = Duration::from_millis(200);
/// How often, and for how long at most, an input is rerun to see whether its result varies.
const RERUNS: usize = 24;
const RERUN_TIME: Duration = Duration::from_millis(1500);
const FINAL_RERUNS: usize = 8;

pub(crate) struct External {
    pub tool: Tool,
    pub jury: Arc<Jury>,
}

/// The failure that a run is, whatever it printed.
pub(crate) fn abnormal(run: &Run, limits: Limits) -> Option<Failure> {
    let (verdict, kind) = match &run.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(code) => (Verdict::RuntimeError, code.to_string()),
        Ending::Signalled(signal) => (Verdict::RuntimeError, signal.clone()),
        Ending::TimeLimit => (Verdict::TimeLimit, String::new()),
        Ending::MemoryLimit => (Verdict::MemoryLimit, String::new()),
        Ending::OutputLimit => (Verdict::OutputLimit, String::new()),
    };
    Some(
        Failure { kind, ..Failure::new(verdict, describe(run, limits)) }
            .showing(Failure::STDERR, run.stderr.clone()),
    )
}

fn is_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
}

impl External {
    fn run_fresh(&self, build: Build, case: &Case, limits: Limits) -> Result<Run, Error> {
        Ok(program::run_fresh(&self.tool.program, build, &on_stdin(&case.text), limits)?)
    }

    fn judge_run(&self, case: &Case, run: &Run, limits: Limits) -> Result<Outcome, Error> {
        if let Some(failure) = abnormal(run, limits) {
            return Ok(failure.into());
        }
        let judged =
            self.jury.judge(std::slice::from_ref(case), &[&run.stdout], Effort::Thorough)?.pop();
        let outcome = judged.unwrap_or_else(Outcome::undecided);
        Ok(match (outcome.clone().into_failure(), &run.hint) {
            (Some(failure), Some(hint)) => {
                Failure { message: format!("{}; {hint}", failure.message), ..failure }.into()
            }
            _ => outcome,
        })
    }

    /// Whether `run` fails, without asking the jury again if it is just like one that was judged.
    fn failure_of(
        &self,
        case: &Case,
        run: &Run,
        judged: (&Run, Option<&Failure>),
    ) -> Result<Option<Failure>, Error> {
        if run.ending == judged.0.ending && run.stdout == judged.0.stdout {
            return Ok(judged.1.cloned());
        }
        Ok(self.judge_run(case, run, self.jury.limits)?.into_failure())
    }

    /// Runs and judges the fast way. A failure at the end is only a suspicion.
    fn screen(&self, cases: &[Case], effort: Effort) -> Result<Vec<Outcome>, Error> {
        let requests: Vec<_> = cases.iter().map(|case| on_stdin(&case.text)).collect();
        let (mut printed, mut ends, mut suspect, started) =
            (Vec::new(), vec![0], None, Instant::now());
        self.tool.run_batch(&requests, self.jury.limits, |run| {
            if !run.ending.is_success() || run.search_build_run.is_some() {
                suspect = Some(run.clone());
                return ControlFlow::Break(());
            }
            printed.extend_from_slice(&run.stdout);
            ends.push(printed.len());
            let is_late = run.cpu > Duration::from_micros(200) && started.elapsed() > BATCH_TIME;
            if is_late || printed.len() > BATCH_BYTES {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        let outputs: Vec<_> = ends.windows(2).map(|ends| &printed[ends[0]..ends[1]]).collect();
        let mut outcomes = Vec::with_capacity(outputs.len() + 1);
        while outcomes.len() < outputs.len() {
            let judged = outcomes.len();
            outcomes.append(&mut self.jury.judge(&cases[judged..], &outputs[judged..], effort)?);
            // A suspect is never put off: the search might end before it is run again.
            let is_late = suspect.is_none() && started.elapsed() > 4 * BATCH_TIME;
            if is_late || outcomes.last().is_some_and(Outcome::is_failure) {
                return Ok(outcomes);
            }
        }
        if let Some(run) = suspect {
            // Both builds ran and they differ, so either may be the wrong one.
            let case = std::slice::from_ref(&cases[outcomes.len()]);
            let judge = |run: &Run| match abnormal(run, self.jury.limits) {
                Some(failure) => Ok(failure.into()),
                None => Ok(self
                    .jury
                    .judge(case, &[&run.stdout], effort)?
                    .pop()
                    .unwrap_or_else(Outcome::undecided)),
            };
            outcomes.extend(
                until_wrong(run.search_build_run.as_deref().into_iter().chain([&run]).map(judge))?
                    .pop(),
            );
        }
        Ok(outcomes)
    }

    /// The verdict of fresh processes, with the plain run that it rests on.
    fn verdict(&self, case: &Case) -> Result<(Outcome, Run), Error> {
        let limits = self.jury.limits;
        let plain = self.run_fresh(Build::Plain, case, limits)?;
        let outcome = self.judge_run(case, &plain, limits)?;
        if outcome.is_failure() || !self.tool.program.has_search_build() {
            return Ok((outcome, plain));
        }
        let search = || {
            let failure = self.failure_of(
                case,
                &self.run_fresh(Build::Search, case, limits)?,
                (&plain, None),
            )?;
            Ok::<_, Error>(failure.filter(|failure| !is_limit(failure.verdict)))
        };
        let Some(failure) = search()? else { return Ok((outcome, plain)) };
        // Before blaming the build, see that it is not chance.
        if let Some(flaky) = self.rerun(case, &plain, 4)? {
            return Ok((flaky.into(), plain));
        }
        if search()?.is_none() || search()?.is_none() {
            return Ok((Failure { flaky: true, ..failure }.into(), plain));
        }
        let message = format!(
            "passes as a judge builds it, but not when checked for undefined behaviour: {}",
            failure.message
        );
        Ok((
            Failure {
                verdict: Verdict::UndefinedBehaviour,
                message,
                kind: String::new(),
                ..failure
            }
            .into(),
            plain,
        ))
    }

    /// Runs an input that passed again and again, and returns the first failure.
    fn rerun(&self, case: &Case, passed: &Run, times: usize) -> Result<Option<Failure>, Error> {
        let started = Instant::now();
        for _ in (0..times).take_while(|_| started.elapsed() < RERUN_TIME) {
            let run = self.run_fresh(Build::Plain, case, self.jury.limits)?;
            if let Some(failure) = self.failure_of(case, &run, (passed, None))? {
                return Ok(Some(Failure { flaky: true, ..failure }));
            }
        }
        Ok(None)
    }

    /// What becomes of a `suspicion` that was raised on `tier`.
    fn confirm(&self, case: &Case, suspicion: Failure, tier: Tier) -> Result<Outcome, Error> {
        let (outcome, plain) = self.verdict(case)?;
        // The search build is slower and larger, so its limits prove nothing.
        if outcome.is_failure() || is_limit(suspicion.verdict) {
            return Ok(outcome);
        }
        if let Some(flaky) = self.rerun(case, &plain, RERUNS)? {
            return Ok(flaky.into());
        }
        if tier != Tier::Fresh {
            self.tool.program.step_down(StepDownReason::FailureNotConfirmed(tier));
            return Ok(outcome);
        }
        // If the same output is now accepted, it was the reference that varied.
        if suspicion.actual.as_ref() == Some(&plain.stdout) {
            return Err(Error::on_input(
                "the reference or checker gives different results each time it runs",
                &case.text,
            ));
        }
        Ok(Failure { flaky: true, ..suspicion }.into())
    }
}

impl Subject for External {
    fn name(&self) -> &str {
        &self.tool.name
    }

    fn test(&self, cases: &[Case], haste: Haste) -> Result<Vec<Outcome>, Error> {
        if self.jury.interactor.is_some() {
            return Ok(vec![self.examine(&cases[0])?]);
        }
        let tier = self.tool.program.tier();
        let mut outcomes = self.screen(cases, Effort::Search(haste.patience))?;
        if let Some(suspicion) =
            outcomes.pop_if(|last| last.is_failure()).and_then(Outcome::into_failure)
        {
            let tier = tier.min(self.tool.program.tier());
            outcomes.push(self.confirm(&cases[outcomes.len()], suspicion, tier)?);
        }
        Ok(outcomes)
    }

    fn examine(&self, case: &Case) -> Result<Outcome, Error> {
        match &self.jury.interactor {
            Some(interactor) => {
                interactive::judge(&self.tool, interactor, &self.jury, case, self.jury.limits)
            }
            None => Ok(self.verdict(case)?.0),
        }
    }

    fn fails_like(
        &self,
        case: &Case,
        like: &Failure,
        rigour: Rigour,
    ) -> Result<Option<Failure>, Error> {
        let limits = Limits { time: rigour.time_limit(self.jury.limits.time), ..self.jury.limits };
        let failure = match &self.jury.interactor {
            Some(interactor) => {
                interactive::judge(&self.tool, interactor, &self.jury, case, limits)?.into_failure()
            }
            None if is_limit(like.verdict) => {
                abnormal(&self.run_fresh(Build::Plain, case, limits)?, limits)
            }
            None => {
                let screened = || {
                    Ok::<_, Error>(
                        self.screen(std::slice::from_ref(case), Effort::Shrink)?
                            .pop()
                            .and_then(Outcome::into_failure),
                    )
                };
                if rigour == Rigour::Quick
                    && screened()?.is_none_or(|suspicion| is_limit(suspicion.verdict))
                {
                    return Ok(None);
                }
                self.verdict(case)?.0.into_failure()
            }
        };
        Ok(failure.filter(|failure| failure.is_like(like)))
    }

    fn explain(&self, input: &[u8], failure: &mut Failure) {
        if self.jury.interactor.is_some() {
            return;
        }
        let (case, limits) = (
            Case { text: input.to_vec(), answer: failure.expected.clone(), ..Case::default() },
            self.jury.limits,
        );
        if matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) && !failure.flaky
        {
            let started = Instant::now();
            let passes = |run: Run| {
                let is_same =
                    run.ending.is_success() && Some(&run.stdout) == failure.actual.as_ref();
                !is_same
                    && self
                        .judge_run(&case, &run, limits)
                        .is_ok_and(|outcome| !outcome.is_failure())
            };
            let reruns = (0..FINAL_RERUNS).take_while(|_| started.elapsed() < RERUN_TIME / 8);
            failure.flaky =
                reruns.map_while(|_| self.run_fresh(Build::Plain, &case, limits).ok()).any(passes);
        }
        // A large input that breaks a limit is very likely too much for the reference too.
        if failure.expected.is_none() && (!is_limit(failure.verdict) || input.len() < 1000) {
            failure.expected = self.jury.expected(input);
        }
        let time = if failure.verdict == Verdict::TimeLimit { Duration::ZERO } else { limits.time };
        failure.diagnosis =
            program::diagnose(&self.tool.program, &on_stdin(input), Limits { time, ..limits });
        // The reference may be the one that overflows, or that is past the end of its arrays.
        if failure.verdict == Verdict::WrongAnswer && failure.diagnosis.is_none() {
            let fault = self.jury.reference_fault(input);
            failure.diagnosis = fault.map(|fault| format!("the reference may be wrong: {fault}"));
        }
    }

    fn has_judge(&self) -> bool {
        self.jury.can_judge()
    }

    fn has_one_rigour(&self) -> bool {
        self.jury.interactor.is_some()
    }

    fn max_timeouts(&self) -> usize {
        30
    }

    /// Languages decide this, not timings, so that a finding is the same on every run.
    fn depth(&self) -> SearchDepth {
        let mut programs = self.jury.tools().chain([&self.tool]);
        let is_quick =
            self.jury.interactor.is_none() && programs.all(|tool| tool.program.starts_quickly());
        if is_quick { SearchDepth::Deep } else { SearchDepth::Shallow }
    }

    fn executor(&self) -> Option<String> {
        Some(
            if self.jury.interactor.is_some() { Tier::Fresh } else { self.tool.program.tier() }
                .to_string(),
        )
    }

    fn notes(&self) -> Vec<String> {
        self.tool.notes().chain(self.jury.all_notes()).collect()
    }
}
