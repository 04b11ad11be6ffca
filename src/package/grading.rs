//! Runs submissions on the data: derives the time limit if need be, and holds each to its claim.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::Remarks;
use super::claims::{Breach, Grade};
use super::config::Version;
use super::court::Court;
use super::submissions::Submission;
use crate::Error;
use crate::campaign::{Finding, Shrinking};
use crate::judge::{Failure, Verdict};
use crate::program::{Limits, ProgramRole};
use crate::sync::{lock, parallel_map};
use crate::tool::Tool;

/// How long a run may take while the time limit is still being derived.
const LONGEST_MEASURED: Duration = Duration::from_secs(10);
/// The format's typical memory limit.
const USUAL_MEMORY: u64 = 2048 << 20;

/// One submission's result on one test.
#[derive(Clone)]
pub(crate) struct Mark {
    pub verdict: Option<Verdict>,
    pub cpu: Duration,
    pub(super) message: String,
    /// Outputs can be large, so this is kept only where it breaks the claim.
    failure: Option<Box<Failure>>,
}

impl Mark {
    pub fn grade(&self) -> Grade {
        Grade::of(self.verdict)
    }
}

/// How one submission did on the data.
pub(crate) struct Graded {
    pub submission: Submission,
    /// For the first tests, up to one that decides the claim.
    pub marks: Vec<Mark>,
    pub breach: Option<Breach>,
    /// The test that breaks the claim, if one does.
    pub finding: Option<Finding>,
    pub error: Option<Error>,
}

impl Graded {
    pub fn first_failing(&self) -> Option<usize> {
        self.marks.iter().position(|mark| mark.verdict.is_some())
    }

    pub fn passes_data(&self) -> bool {
        self.error.is_none() && self.first_failing().is_none()
    }

    pub fn slowest(&self) -> Duration {
        self.marks.iter().map(|mark| mark.cpu).max().unwrap_or_default()
    }
}

/// Limits that override the package's.
#[derive(Clone, Copy)]
pub(crate) struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

/// A submission that is being judged.
struct Entrant {
    submission: Submission,
    program: Result<Tool, Error>,
    marks: Mutex<Vec<Option<Result<Mark, Error>>>>,
    /// The earliest test known to decide its claim.
    last_needed: AtomicUsize,
}

impl Court<'_> {
    /// Returns the limits that were used, and each submission's results.
    pub fn grade(
        &self,
        submissions: &[Submission],
        overrides: Overrides,
        remarks: &mut Remarks,
    ) -> (Limits, Vec<Graded>) {
        let (config, tests) = (&self.package.config, &self.package.data.tests);
        // A Kattis judge offers the input on stdin alone, as duipai does for its tools.
        let entrants = parallel_map(self.jobs, submissions, |submission| Entrant {
            submission: submission.clone(),
            program: submission.build(self.toolchain, ProgramRole::Tool),
            marks: Mutex::new(vec![None; tests.len()]),
            last_needed: AtomicUsize::new(usize::MAX),
        });
        let given = overrides.time.or(config.time_limit);
        let mut limits = Limits {
            time: given.unwrap_or(LONGEST_MEASURED),
            memory: overrides.memory.or(config.memory).unwrap_or(USUAL_MEMORY),
            output: overrides.output.or(config.output).unwrap_or(Limits::default().output),
        };
        if given.is_none() {
            limits.time = self.derive_time_limit(&entrants, limits, remarks);
        }
        self.fill(&entrants, |_, _| true, |entrant, at| self.mark(entrant, at, limits));
        let graded: Vec<_> = entrants.iter().map(|entrant| self.conclude(entrant)).collect();
        let both: Vec<_> = entrants.iter().zip(&graded).collect();
        let tight = parallel_map(self.jobs, &both, |(entrant, graded)| {
            self.tightness(entrant, graded, limits)
        });
        remarks.warnings.extend(tight.into_iter().flatten());
        (limits, graded)
    }

    fn mark(&self, entrant: &Entrant, at: usize, limits: Limits) -> Result<Mark, Error> {
        let test = &self.package.data.tests[at];
        let program = entrant.program.as_ref().map_err(Error::clone)?;
        let heard = self.hear(program, test, limits).map_err(|error| Error {
            message: format!("{} on {}: {}", program.name, test.name, error.message),
            ..error
        })?;
        let verdict = heard.failure.as_ref().map(|failure| failure.verdict);
        let is_breach = !entrant.submission.claim.permits(test, Grade::of(verdict));
        let failure = heard.failure.filter(|_| is_breach).map(Box::new);
        Ok(Mark { verdict, cpu: heard.cpu, message: heard.message, failure })
    }

    /// Gets the `wanted` marks that are missing and still matter.
    fn fill(
        &self,
        entrants: &[Entrant],
        wanted: impl Fn(&Entrant, usize) -> bool,
        mark: impl Fn(&Entrant, usize) -> Result<Mark, Error> + Sync,
    ) {
        let tests = &self.package.data.tests;
        let built = entrants.iter().filter(|entrant| entrant.program.is_ok());
        let pairs = built.flat_map(|entrant| (0..tests.len()).map(move |at| (entrant, at)));
        let pairs: Vec<_> = pairs.filter(|&(entrant, at)| wanted(entrant, at)).collect();
        parallel_map(self.jobs, &pairs, |&(entrant, at)| {
            if at > entrant.last_needed.load(Ordering::Relaxed)
                || lock(&entrant.marks)[at].is_some()
            {
                return;
            }
            let (mark, claim) = (mark(entrant, at), &entrant.submission.claim);
            if mark.as_ref().map_or(true, |mark| claim.is_decided_by(&tests[at], mark.grade())) {
                entrant.last_needed.fetch_min(at, Ordering::Relaxed);
            }
            lock(&entrant.marks)[at] = Some(mark);
        });
    }

    /// Makes the runs that must not time out, and returns the least limit that they allow.
    fn derive_time_limit(
        &self,
        entrants: &[Entrant],
        limits: Limits,
        remarks: &mut Remarks,
    ) -> Duration {
        let (config, tests) = (&self.package.config, &self.package.data.tests);
        let (slowest, endless) = (Mutex::new(None), Mutex::new(Vec::new()));
        let bounds =
            |entrant: &Entrant, at: usize| entrant.submission.claim.bounds_limit(&tests[at]);
        self.fill(entrants, bounds, |entrant, at| {
            // An interactive solution may run on after it is rejected, so patience comes second.
            let so_far = config.limit_for(lock(&slowest).unwrap_or_default());
            let first = if config.is_interactive { so_far } else { so_far.max(limits.time) };
            let mut mark = self.mark(entrant, at, Limits { time: first, ..limits })?;
            if mark.grade() == Grade::Slow && first < limits.time {
                mark = self.mark(entrant, at, limits)?;
            }
            if mark.grade() == Grade::Slow {
                lock(&endless).push(entrant.submission.name.clone());
            } else {
                let mut slowest = lock(&slowest);
                *slowest = slowest.max(Some(mark.cpu));
            }
            Ok(mark)
        });
        let mut endless = lock(&endless).clone();
        endless.sort();
        remarks.warnings.extend(endless.iter().map(|name| {
            format!("{name} was stopped while the time limit was being derived; if it needs over {LONGEST_MEASURED:?}, pass --time-limit")
        }));
        let (limit, how) = match *lock(&slowest) {
            Some(cpu) => (
                config.limit_for(cpu),
                format!("derived from the slowest run that must fit, {cpu:.2?}"),
            ),
            None => {
                (Limits::default().time, "the default, as no submission could set it".to_owned())
            }
        };
        remarks.warnings.push(format!("the package gives no time limit: {limit:?} is {how}"));
        limit
    }

    fn conclude(&self, entrant: &Entrant) -> Graded {
        let (tests, submission) = (&self.package.data.tests, entrant.submission.clone());
        let needed = entrant.last_needed.load(Ordering::Relaxed).saturating_add(1);
        let (mut marks, mut error) = (Vec::new(), entrant.program.as_ref().err().cloned());
        for mark in lock(&entrant.marks).drain(..).take(needed).flatten() {
            match mark {
                Ok(mark) => marks.push(mark),
                Err(broken) => error = Some(broken),
            }
        }
        let breach = submission.claim.breach(tests, &marks).filter(|_| error.is_none());
        let finding = breach.as_ref().and_then(|breach| {
            let (test, failure) = (&tests[breach.test?], marks[breach.test?].failure.take()?);
            let (input, file) = (test.input().ok()?, Some(test.path.clone()));
            Some(Finding {
                failure: *failure,
                original: input.clone(),
                input,
                shrinking: Shrinking::NotTried,
                token: None,
                position: None,
                source: file.clone(),
                file,
            })
        });
        Graded { submission, marks, breach, finding, error }
    }

    /// A warning if a verdict is within the safety margins, and so may change on another machine.
    fn tightness(&self, entrant: &Entrant, graded: &Graded, limits: Limits) -> Option<String> {
        let (config, tests) = (&self.package.config, &self.package.data.tests);
        let Submission { name, claim, .. } = &graded.submission;
        if graded.breach.is_some() || graded.error.is_some() {
            return None;
        }
        if claim.must_be_slow() {
            let wider = Limits { time: limits.time.mul_f64(config.margin), ..limits };
            let mut slow =
                (0..graded.marks.len()).filter(|&at| graded.marks[at].grade() == Grade::Slow);
            let ends =
                |at| self.mark(entrant, at, wider).is_ok_and(|mark| mark.grade() != Grade::Slow);
            return slow.all(ends).then(|| {
                format!(
                    "{name} is only just too slow: it ends within {:?}, the safety margin",
                    wider.time
                )
            });
        }
        let bounding = tests.iter().zip(&graded.marks).filter(|(test, _)| claim.bounds_limit(test));
        let cpu = bounding.map(|(_, mark)| mark.cpu).max()?;
        (config.version != Version::Legacy && cpu.mul_f64(config.multiplier) > limits.time).then(
            || {
                format!(
                    "{name} takes {cpu:.2?}, and the time limit should be {} times that",
                    config.multiplier
                )
            },
        )
    }
}
