//! Turns a suspicion into a verdict.
//!
//! A search runs a program on a fast executor, and for C and C++ it runs the *search build*, in
//! which uninitialised memory is filled. Neither is what a judge does, so a failure there is only a
//! suspicion. The verdict comes from fresh processes:
//!
//! | The plain build | The search build | Verdict |
//! |---|---|---|
//! | fails | | that failure |
//! | passes | fails every time | undefined behaviour |
//! | passes, but not every time | | that failure, marked as flaky |
//! | passes | passes | a pass; a fast executor that said otherwise is not used again |

use std::time::{Duration, Instant};

use crate::error::Error;
use crate::evaluation::{Failure, Outcome, Signature, Verdict};
use crate::program::{Build, Executor, Run};

// These numbers are tuned by hand and not critical.

/// How often a suspect input that passes is run again, to see whether its result varies.
const RERUNS_OF_SUSPECT: usize = 24;
/// The same if it failed on a fast executor. That is taken for the executor's fault unless a fresh
/// process fails too, and a program that is wrong only now and then must not pass so easily.
const RERUNS_OF_SERVED_SUSPECT: usize = 2000;
/// How often the plain build must pass again, and the search build fail again, before the
/// difference between them is taken for undefined behaviour and not for chance.
const RERUNS_OF_PLAIN_BUILD: usize = 4;
const RERUNS_OF_SEARCH_BUILD: usize = 2;
/// Reruns of a slow input end after this long.
const RERUN_TIME: Duration = Duration::from_millis(1500);

/// Runs one program on one case.
pub(super) trait FreshRunner {
    fn has_search_build(&self) -> bool;
    fn run(&self, build: Build) -> Result<Run, Error>;
    fn judge(&self, run: &Run) -> Result<Outcome, Error>;
}

/// An outcome, with the run of the plain build that it rests on.
pub(super) struct Judged {
    pub outcome: Outcome,
    pub run: Run,
}

pub(super) enum Confirmation {
    Settled(Judged),
    /// The case passes, so the fast executor was wrong about it.
    ExecutorWasWrong(Judged),
    /// The same output was rejected once and accepted once.
    JudgeVaries,
}

/// The verdict of fresh processes, for a case that is not under suspicion.
pub(super) fn verdict(runner: &impl FreshRunner) -> Result<Judged, Error> {
    let run = runner.run(Build::Plain)?;
    let mut outcome = runner.judge(&run)?;
    if !outcome.is_failure()
        && runner.has_search_build()
        && let Some(failure) = hidden_failure(runner, &run)?
    {
        outcome = failure.into();
    }
    Ok(Judged { outcome, run })
}

/// What becomes of a `suspicion` that was raised on the executor `executor`.
pub(super) fn confirm(
    runner: &impl FreshRunner,
    suspicion: Failure,
    executor: Executor,
) -> Result<Confirmation, Error> {
    let judged = verdict(runner)?;
    // The search build is slower and larger, so that it broke a limit proves nothing.
    if judged.outcome.is_failure() || suspicion.verdict.is_limit() {
        return Ok(Confirmation::Settled(judged));
    }
    let reruns =
        if executor == Executor::Fresh { RERUNS_OF_SUSPECT } else { RERUNS_OF_SERVED_SUSPECT };
    if let Some(failure) = flaky_failure(runner, &judged.run, reruns)? {
        return Ok(Confirmation::Settled(Judged { outcome: failure.into(), ..judged }));
    }
    if executor != Executor::Fresh {
        return Ok(Confirmation::ExecutorWasWrong(judged));
    }
    let is_same_output = suspicion.actual.as_ref() == Some(&judged.run.stdout);
    if suspicion.verdict == Verdict::WrongAnswer && is_same_output {
        return Ok(Confirmation::JudgeVaries);
    }
    // The suspicion came from a fresh process too, so the program did fail once.
    let failure = Failure { flaky: true, ..suspicion };
    Ok(Confirmation::Settled(Judged { outcome: failure.into(), ..judged }))
}

/// A failure that the search build shows although the plain build `passed`.
fn hidden_failure(runner: &impl FreshRunner, passed: &Run) -> Result<Option<Failure>, Error> {
    let Some(failure) = search_build_failure(runner, passed)? else { return Ok(None) };
    if let Some(flaky) = flaky_failure(runner, passed, RERUNS_OF_PLAIN_BUILD)? {
        return Ok(Some(flaky));
    }
    for _ in 0..RERUNS_OF_SEARCH_BUILD {
        if search_build_failure(runner, passed)?.is_none() {
            return Ok(Some(Failure { flaky: true, ..failure }));
        }
    }
    Ok(Some(Failure {
        verdict: Verdict::UndefinedBehaviour,
        signature: Signature::None,
        message: format!(
            "passes as a judge builds it, but not when checked for undefined behaviour: {}",
            failure.message
        ),
        ..failure
    }))
}

fn search_build_failure(runner: &impl FreshRunner, passed: &Run) -> Result<Option<Failure>, Error> {
    let failure = failure_of_new_run(runner, Build::Search, passed)?;
    Ok(failure.filter(|failure| !failure.verdict.is_limit()))
}

/// Runs the plain build up to `times` more times, and returns its first failure.
fn flaky_failure(
    runner: &impl FreshRunner,
    passed: &Run,
    times: usize,
) -> Result<Option<Failure>, Error> {
    let started = Instant::now();
    for _ in 0..times {
        if started.elapsed() >= RERUN_TIME {
            break;
        }
        if let Some(failure) = failure_of_new_run(runner, Build::Plain, passed)? {
            return Ok(Some(Failure { flaky: true, ..failure }));
        }
    }
    Ok(None)
}

/// A run that is just like the one that `passed` is not judged again.
fn failure_of_new_run(
    runner: &impl FreshRunner,
    build: Build,
    passed: &Run,
) -> Result<Option<Failure>, Error> {
    let run = runner.run(build)?;
    if run.ending == passed.ending && run.stdout == passed.stdout {
        return Ok(None);
    }
    Ok(runner.judge(&run)?.into_failure())
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// Each build prints the letters of its script in turn, and then repeats the last. `r` is the
    /// right answer, `w` is a wrong one, and `t` stands for a time limit.
    struct Scripted {
        plain: RefCell<&'static [u8]>,
        search: Option<RefCell<&'static [u8]>>,
    }

    fn scripted(plain: &'static str, search: Option<&'static str>) -> Scripted {
        let script = |text: &'static str| RefCell::new(text.as_bytes());
        Scripted { plain: script(plain), search: search.map(script) }
    }

    fn failure_for(letter: u8) -> Option<Failure> {
        let verdict = match letter {
            b'r' => return None,
            b't' => Verdict::TimeLimit,
            _ => Verdict::WrongAnswer,
        };
        Some(Failure { actual: Some(vec![letter]), ..Failure::new(verdict, "") })
    }

    impl FreshRunner for Scripted {
        fn has_search_build(&self) -> bool {
            self.search.is_some()
        }

        fn run(&self, build: Build) -> Result<Run, Error> {
            let mut script = match build {
                Build::Plain => self.plain.borrow_mut(),
                Build::Search => self.search.as_ref().unwrap().borrow_mut(),
            };
            let stdout = vec![script[0]];
            if script.len() > 1 {
                *script = &script[1..];
            }
            Ok(Run { stdout, ..Run::default() })
        }

        fn judge(&self, run: &Run) -> Result<Outcome, Error> {
            Ok(Outcome::unless(failure_for(run.stdout[0])))
        }
    }

    fn describe(outcome: &Outcome) -> String {
        match outcome.clone().into_failure() {
            Some(failure) if failure.flaky => format!("flaky {}", failure.verdict),
            Some(failure) => failure.verdict.to_string(),
            None => "passed".to_owned(),
        }
    }

    fn confirmed(runner: &Scripted, suspicion: Failure, executor: Executor) -> String {
        match confirm(runner, suspicion, executor).unwrap() {
            Confirmation::Settled(judged) => describe(&judged.outcome),
            Confirmation::ExecutorWasWrong(judged) => {
                format!("{}, executor was wrong", describe(&judged.outcome))
            }
            Confirmation::JudgeVaries => "judge varies".to_owned(),
        }
    }

    #[test]
    fn the_two_builds_decide_the_verdict() {
        for (plain, search, expected) in [
            ("r", None, "passed"),
            ("w", None, "wrong-answer"),
            ("w", Some("r"), "wrong-answer"),
            ("r", Some("r"), "passed"),
            ("r", Some("t"), "passed"),
            ("r", Some("w"), "undefined-behaviour"),
            ("rrw", Some("w"), "flaky wrong-answer"),
            ("r", Some("wwr"), "flaky wrong-answer"),
        ] {
            let judged = verdict(&scripted(plain, search)).unwrap();
            assert_eq!(describe(&judged.outcome), expected, "{plain} {search:?}");
        }
    }

    #[test]
    fn a_suspicion_stands_only_if_a_fresh_process_has_shown_it() {
        for (plain, suspicion, executor, expected) in [
            ("w", b'w', Executor::Snapshot, "wrong-answer"),
            ("rrrrrrrrw", b'w', Executor::Snapshot, "flaky wrong-answer"),
            ("r", b'w', Executor::Snapshot, "passed, executor was wrong"),
            ("r", b'w', Executor::Fresh, "flaky wrong-answer"),
            ("r", b't', Executor::Fork, "passed"),
            ("t", b't', Executor::Fork, "time-limit"),
        ] {
            let suspicion = failure_for(suspicion).unwrap();
            assert_eq!(confirmed(&scripted(plain, None), suspicion, executor), expected, "{plain}");
        }
    }

    #[test]
    fn a_rare_failure_is_not_blamed_on_the_executor() {
        let runner = scripted(format!("{}w", "r".repeat(500)).leak(), None);
        let suspicion = failure_for(b'w').unwrap();
        assert_eq!(confirmed(&runner, suspicion, Executor::Snapshot), "flaky wrong-answer");
    }

    #[test]
    fn an_output_that_is_rejected_and_then_accepted_is_the_judges_fault() {
        let suspicion = Failure { actual: Some(b"r".to_vec()), ..Failure::wrong_answer("") };
        assert_eq!(confirmed(&scripted("r", None), suspicion, Executor::Fresh), "judge varies");
    }
}
