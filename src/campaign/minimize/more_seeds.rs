//! Without a format an input cannot be edited, but the user's generator may make a smaller one
//! that fails too.

use super::Minimizer;
use crate::campaign::inputs::Generated;
use crate::input::sampler_v1::CaseId;

// These numbers are tuned by hand and not critical.

/// How many more seeds are tried, if runs are cheap and if they are not.
const SEEDS_IF_CHEAP: u64 = 600;
const SEEDS_IF_COSTLY: u64 = 150;
/// Each failure at a limit costs that limit, so only so many are waited for.
const MAX_STEPS_AT_A_LIMIT: usize = 2;
/// A slow generator gets only this part of the time for shrinking.
const SHRINK_TIME_PART: u32 = 3;

impl Minimizer<'_> {
    pub(super) fn try_more_seeds(&mut self) {
        let Some(first) = self.best.case.origin.case_id() else { return };
        let is_cheap = self.target.subject.traits().is_cheap_to_run;
        let seeds = if is_cheap { SEEDS_IF_CHEAP } else { SEEDS_IF_COSTLY };
        let mode = self.quickest_mode();
        let is_limit = self.best.failure.verdict.is_limit();
        let mut steps_left = if is_limit { MAX_STEPS_AT_A_LIMIT } else { usize::MAX };
        for index in first.index + 1..=first.index + seeds {
            let is_late = self.started.elapsed() > self.settings.shrink_time / SHRINK_TIME_PART;
            if steps_left == 0 || is_late || self.is_out_of_time() {
                return;
            }
            let id = CaseId { index, ..first };
            let case = match self.target.problem.inputs.generate_one(self.settings.seed, id) {
                Ok(Generated::Legal(case)) => case,
                Ok(Generated::Discarded(_)) => continue,
                Err(error) => {
                    self.note_error(error);
                    continue;
                }
            };
            if case.text().len() < self.best.case.text().len()
                && let Some(failure) = self.like_failure_on(&case, mode)
            {
                self.best.case = case.into();
                self.best.failure = failure;
                steps_left -= 1;
            }
        }
    }
}
