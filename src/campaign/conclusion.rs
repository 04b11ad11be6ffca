//! What it means that a solution did not fail: a pass, with how far the search got, or an error if
//! too little was tested to call it one.

use super::error::CampaignError;
use super::inputs::Generated;
use super::problem::PreparedProblem;
use crate::input;
use crate::input::sampler_v1::CaseId;
use crate::results::{Conclusion, Coverage, InputSize, LongestInput, SolutionResult};
use crate::warning::Warning;

// These numbers are tuned by hand and not critical.

/// A search is void if it discarded this many times as many cases as it ran, and at least this many.
const MAX_DISCARDS_PER_CASE: u64 = 50;
const MIN_DISCARDS_TO_JUDGE_BY: u64 = 20;
/// About as many cases as it takes to try each size once.
const FEW_CASES: u64 = 50;
/// A generator repeats itself if, after this many cases, it has made each input this many times on
/// average, and fewer than this many in all.
const MIN_CASES_TO_SEE_REPEATS: u64 = 8;
const MIN_REPEATS: u64 = 4;
const FEW_DISTINCT_INPUTS: u64 = 100;

/// Why a solution with no failure has still not passed. If `expects_answers`, it was run on tests,
/// which say nothing unless some answer is judged.
pub(super) fn shortfall(
    problem: &str,
    result: &SolutionResult,
    expects_answers: bool,
) -> Option<CampaignError> {
    let SolutionResult { given, generated, .. } = result;
    let discarded = generated.discards.cases;
    let sampled = generated.cases - generated.exhaustive;
    let is_significant = discarded >= MIN_DISCARDS_TO_JUDGE_BY || generated.cases == 0;
    if is_significant && discarded > sampled * MAX_DISCARDS_PER_CASE {
        let reason = generated.discards.reason.clone().unwrap_or_default();
        let attempted = sampled + discarded;
        return Some(CampaignError::NearlyAllDiscarded { discarded, attempted, reason });
    }
    let problem = problem.to_owned();
    if given.cases + generated.cases == 0 {
        Some(CampaignError::NoCaseRan(problem))
    } else if given.compared + generated.compared > 0 {
        None
    } else if result.has_judge {
        Some(CampaignError::ReferenceNeverAnswered(problem))
    } else if expects_answers {
        Some(CampaignError::NoStoredAnswers(problem))
    } else {
        None
    }
}

pub(super) fn has_repeats(generated: &Coverage) -> bool {
    let distinct = generated.distinct();
    generated.cases >= MIN_CASES_TO_SEE_REPEATS
        && distinct * MIN_REPEATS <= generated.cases
        && distinct < FEW_DISTINCT_INPUTS
}

/// Warnings for solutions that passed only a few cases while another of their problem ran many.
pub(super) fn thin_passes(searched: &[SolutionResult]) -> Vec<Warning> {
    let furthest = searched.iter().map(|result| result.generated.cases).max().unwrap_or(0);
    let mut warnings = Vec::new();
    for result in searched {
        let cases = result.generated.cases;
        if matches!(result.conclusion, Conclusion::Passed(_)) && cases < FEW_CASES.min(furthest / 2)
        {
            warnings.push(Warning::FewCases { solution: result.name.clone(), cases });
        }
    }
    warnings
}

/// Finds the sizes of one problem's generated cases by making them again. Its solutions mostly have
/// the same largest case, which is costly to make, so sizes are remembered.
pub(super) struct SizeFinder<'a> {
    problem: &'a PreparedProblem,
    seed: u64,
    known: Vec<(CaseId, InputSize)>,
}

impl<'a> SizeFinder<'a> {
    pub fn new(problem: &'a PreparedProblem, seed: u64) -> Self {
        Self { problem, seed, known: Vec::new() }
    }

    pub fn size_of(&mut self, input: LongestInput) -> InputSize {
        if let Some((_, size)) = self.known.iter().find(|(id, _)| *id == input.id) {
            return size.clone();
        }
        let counts = self.counts_of(input.id);
        let size = if counts.is_empty() {
            InputSize::Bytes(input.bytes as u64)
        } else {
            InputSize::Counts(counts)
        };
        self.known.push((input.id, size.clone()));
        size
    }

    fn counts_of(&self, id: CaseId) -> Vec<(String, u64)> {
        let inputs = &self.problem.inputs;
        let Some(format) = &inputs.format else { return Vec::new() };
        match inputs.generate_one(self.seed, id) {
            Ok(Generated::Legal(case)) => input::sizes(&**format, case.text()),
            Ok(Generated::Discarded(_)) | Err(_) => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_on_a_handful_of_cases_is_pointed_out() {
        let results = [("a", 2), ("b", 160), ("c", 2000)].map(|(name, cases)| {
            let mut result = SolutionResult { name: name.to_owned(), ..SolutionResult::default() };
            result.generated.cases = cases;
            result
        });
        let warnings: Vec<_> = thin_passes(&results).iter().map(Warning::to_string).collect();
        assert_eq!(warnings, ["a ran only 2 cases: give a longer --time, or --cases"]);
    }
}
