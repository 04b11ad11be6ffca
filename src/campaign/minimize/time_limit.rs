//! Shrinks an input on which a solution passes the time limit.
//!
//! Every candidate that still fails would cost the whole limit. So candidates get only a *brief*
//! limit, and those that outlast it are collected. Of these ever smaller inputs, the last that clearly
//! outlasts the real limit is kept, so that it also fails on the user's next run.

use std::time::{Duration, Instant};

use super::Minimizer;
use crate::case::Case;
use crate::evaluation::RunMode;
use crate::input::Format;
use crate::results::Shrinking;
use crate::shrink::{SearchDepth, Tried};
use crate::subject::SubjectKind;

// These numbers are tuned on the bug zoo, and none is critical.

/// The brief limit is this part of the real one, but at least this long.
const BRIEF_LIMIT_PART: u32 = 16;
const MIN_BRIEF_LIMIT: Duration = Duration::from_millis(120);
/// Once a candidate has passed, it shows how quick the program can be. A candidate then needs to outlast
/// only this multiple of that, with some time to spare and some for reading it.
const QUICKEST_RUN_FACTOR: u32 = 3;
const SPARE_TIME: Duration = Duration::from_millis(15);
const TIME_PER_BYTE: Duration = Duration::from_nanos(200);
/// A short input that breaks the limit nearly always does so by far, as a hang does. So it must take
/// only a quarter more than the limit, where a long one must take twice the limit.
const SHORT_INPUT_BYTES: usize = 200;
/// How many candidates may outlast the brief limit. Rust code gets fewer, because each leaves a
/// thread running.
const MAX_TIMEOUTS_OF_A_PROGRAM: usize = 30;
const MAX_TIMEOUTS_OF_RUST_CODE: usize = 12;
/// A solution that is slow, rather than stuck, has candidates that nearly outlast the brief limit.
/// They cost as much as those that do, so only so many are tried.
const NEAR_MISS: Duration = Duration::from_millis(80);
const MAX_NEAR_MISSES: usize = 24;

impl Minimizer<'_> {
    pub(super) fn shrink_time_limit_failure(&mut self, format: &dyn Format) {
        let traits = self.target.subject.traits();
        let brief_limit = (traits.time_limit / BRIEF_LIMIT_PART).max(MIN_BRIEF_LIMIT);
        let brief_limit = brief_limit.min(traits.time_limit);
        let mut quickest = Duration::MAX;
        let max_timeouts = match traits.kind {
            SubjectKind::RustCode => MAX_TIMEOUTS_OF_RUST_CODE,
            SubjectKind::BatchProgram | SubjectKind::InteractiveProgram => {
                MAX_TIMEOUTS_OF_A_PROGRAM
            }
        };
        let mut slow_cases = Vec::new();
        let mut near_misses = 0;
        self.run_shrinker(format, SearchDepth::Shallow, |this, case| {
            // Half the time is kept for running the slow cases again.
            let is_late = this.started.elapsed() >= this.settings.shrink_time / 2;
            if is_late || slow_cases.len() == max_timeouts || near_misses == MAX_NEAR_MISSES {
                return Tried::Stop;
            }
            let mut time_limit = brief_limit;
            if traits.kind != SubjectKind::RustCode {
                time_limit = time_limit.min(ample_time(quickest, &case));
            }
            let started = Instant::now();
            if this.like_failure_on(&case, RunMode::LimitsOnly { time_limit }).is_some() {
                slow_cases.push(case);
                return Tried::Fails;
            }
            quickest = quickest.min(started.elapsed());
            if started.elapsed() > NEAR_MISS {
                near_misses += 1;
            }
            Tried::Passes
        });
        let has_found_boundary = self.keep_last_clearly_slow(slow_cases);
        if let Shrinking::Shrunk { finished, .. } = &mut self.best.shrinking {
            *finished |= has_found_boundary;
        }
    }

    /// A binary search that starts with the last case, which settles a hang at once. Returns whether
    /// the case after the kept one proved too quick, so that more shrinking would not have helped.
    fn keep_last_clearly_slow(&mut self, mut cases: Vec<Case>) -> bool {
        let limit = self.target.subject.traits().time_limit;
        // Cases are numbered from 1 here. 0 stands for the original, which is known to be slow.
        let mut slow = 0;
        let mut too_quick = cases.len() + 1;
        let mut next = cases.len();
        while next > slow && !self.is_out_of_time() {
            let is_short = cases[next - 1].text().len() <= SHORT_INPUT_BYTES;
            let time_limit = limit.saturating_add(if is_short { limit / 4 } else { limit });
            if self.like_failure_on(&cases[next - 1], RunMode::LimitsOnly { time_limit }).is_some()
            {
                self.best.case = std::mem::take(&mut cases[next - 1]).into();
                slow = next;
            } else {
                too_quick = next;
            }
            next = slow.midpoint(too_quick);
        }
        too_quick == slow + 1 && too_quick <= cases.len()
    }
}

/// What is ample for a case that is not slow, if the quickest so far took this long.
fn ample_time(quickest: Duration, case: &Case) -> Duration {
    let reading = TIME_PER_BYTE.saturating_mul(case.text().len().try_into().unwrap_or(u32::MAX));
    quickest.saturating_mul(QUICKEST_RUN_FACTOR).saturating_add(SPARE_TIME + reading)
}
