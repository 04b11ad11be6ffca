//! What it means that a solution did not fail: a pass, with how far the search got, or an error if
//! too little was tested to call it one. Also the warnings that come from comparing solutions.

use super::error::CampaignError;
use super::gaps::gaps_of;
use super::given::GivenCases;
use super::inputs::Generated;
use super::problem::PreparedProblem;
use super::settings::{Action, GivenInput, Settings};
use super::state::SolutionState;
use crate::evaluation::Verdict;
use crate::evaluation::compare::Tokens;
use crate::input::{self, CaseId};
use crate::results::{Conclusion, Coverage, InputSize, LongestInput, Reach, SolutionResult};
use crate::subject::SubjectKind;
use crate::warning::{Gap, Warning};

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
/// Two solutions are often two versions of one program.
const MIN_UNANIMOUS_SOLUTIONS: usize = 3;

/// Concludes the solutions of one problem.
pub(super) struct Concluder<'a> {
    problem: &'a PreparedProblem,
    given: &'a GivenCases,
    action: &'a Action,
    settings: &'a Settings,
    sizes: SizeFinder<'a>,
    pub warnings: Vec<Warning>,
}

impl<'a> Concluder<'a> {
    pub fn new(
        problem: &'a PreparedProblem,
        given: &'a GivenCases,
        action: &'a Action,
        settings: &'a Settings,
    ) -> Self {
        let sizes = SizeFinder::new(problem, settings.seed);
        Self { problem, given, action, settings, sizes, warnings: Vec::new() }
    }

    pub fn conclude(&mut self, state: SolutionState) -> SolutionResult {
        let subject = state.target.subject;
        let is_passing = state.is_passing();
        let mut result = state.result;
        result.executor = subject.executor();
        self.warnings.extend(subject.warnings());
        if self.problem.inputs.generator.is_some() && has_repeats(&result.generated) {
            self.warnings.push(Warning::GeneratorRepeats);
        }
        if !is_passing {
            return result;
        }
        let generated = &result.generated;
        if subject.traits().kind == SubjectKind::RustCode {
            self.warnings.extend(heavy_discards(&self.problem.name, generated));
        }
        if let Action::Shrink(GivenInput { fault_as_text: Some(fault), .. }) = self.action {
            self.warnings.push(Warning::ArtifactReadAsBytes(fault.clone()));
        }
        let mut reach = Reach {
            largest: generated.longest.map(|input| self.sizes.size_of(input)),
            largest_compared: generated.longest_compared.map(|input| self.sizes.size_of(input)),
            exhausted: state.exhausted,
            gaps: Vec::new(),
        };
        result.conclusion = if state.is_interrupted {
            Conclusion::Interrupted(reach)
        } else if let Some(error) = subject.doubt().or(self.shortfall(&result).map(Into::into)) {
            Conclusion::Errored(error)
        } else {
            reach.gaps = gaps_of(self.problem, &result, self.settings);
            reach.gaps.iter().for_each(|gap| self.warn_of(gap, &result.name));
            Conclusion::Passed(reach)
        };
        result
    }

    /// The solutions of a problem share most gaps, so each kind is named for the first only.
    fn warn_of(&mut self, gap: &Gap, solution: &str) {
        let is_same_kind = |warning: &Warning| {
            matches!(warning, Warning::Untested { gap: known, .. }
                if std::mem::discriminant(known) == std::mem::discriminant(gap))
        };
        if !self.warnings.iter().any(is_same_kind) {
            let problem = self.problem.name.clone();
            self.warnings.push(Warning::Untested {
                solution: solution.to_owned(),
                problem,
                gap: gap.clone(),
            });
        }
    }

    /// Why a solution with no failure has still not passed.
    fn shortfall(&self, result: &SolutionResult) -> Option<CampaignError> {
        let SolutionResult { given, generated, .. } = result;
        let problem = self.problem.name.clone();
        if let Some(error) = nearly_all_discarded(generated) {
            Some(error)
        } else if given.cases + generated.cases == 0 {
            Some(CampaignError::NoCaseRan(problem))
        } else if given.compared + generated.compared > 0 {
            self.never_printed(result).then(|| CampaignError::NothingPrinted(result.name.clone()))
        } else if result.has_judge {
            Some(CampaignError::ReferenceNeverAnswered(problem))
        } else if matches!(self.action, Action::Check)
            && self.given.has_foreign_files
            && !self.problem.is_cross_checked
        {
            // Such files are meant as tests, which say nothing unless some answer is judged.
            Some(CampaignError::NoStoredAnswers(problem))
        } else {
            None
        }
    }

    /// The right answer to one input may well be blank, and so may a stored answer.
    fn never_printed(&self, result: &SolutionResult) -> bool {
        let mut answers = result.given.answers.clone();
        answers.merge(&result.generated.answers);
        let relies_on_reference = match self.action {
            Action::Search => result.generated.compared > 0,
            Action::Check => !self.given.has_answers,
            Action::Replay(_) | Action::Shrink(_) => false,
        };
        result.is_program() && relies_on_reference && answers.are_all_blank()
    }
}

fn nearly_all_discarded(generated: &Coverage) -> Option<CampaignError> {
    let discarded = generated.discards.cases;
    let sampled =
        generated.cases - generated.exhaustive - generated.derived - generated.from_recipes;
    let is_significant = discarded >= MIN_DISCARDS_TO_JUDGE_BY || generated.cases == 0;
    if is_significant && discarded > sampled * MAX_DISCARDS_PER_CASE {
        let reason = generated.discards.reason.clone().unwrap_or_default();
        let attempted = sampled + discarded;
        return Some(CampaignError::NearlyAllDiscarded { discarded, attempted, reason });
    }
    None
}

/// A rule that most inputs break may keep a whole kind of input from ever being run, as an empty
/// range in one variant of an enum does.
fn heavy_discards(problem: &str, generated: &Coverage) -> Option<Warning> {
    let discards = &generated.discards;
    (discards.attempts > generated.cases).then(|| Warning::HeavyDiscards {
        problem: problem.to_owned(),
        discarded: discards.attempts,
        rule: discards.reason.clone(),
    })
}

fn has_repeats(generated: &Coverage) -> bool {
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

/// A warning if the solutions of a problem all give one wrong answer to one input.
pub(super) fn unanimous_failure(problem: &str, searched: &[SolutionResult]) -> Option<Warning> {
    let answer = wrong_answer_of(searched.first()?)?;
    let agrees = |result| wrong_answer_of(result).as_ref() == Some(&answer);
    let solutions = searched.len();
    (solutions >= MIN_UNANIMOUS_SOLUTIONS && searched.iter().all(agrees))
        .then(|| Warning::AllAgainstTheJudge { problem: problem.to_owned(), solutions })
}

/// The input, and the tokens that the solution printed.
fn wrong_answer_of(result: &SolutionResult) -> Option<(&[u8], Vec<&[u8]>)> {
    let finding = result.finding().filter(|finding| finding.verdict() == Verdict::WrongAnswer)?;
    let output = finding.failure.actual.as_ref()?;
    Some((&finding.input, Tokens::new(output).collect()))
}

/// Finds the sizes of one problem's generated cases by making them again. Its solutions mostly have
/// the same largest case, which is costly to make, so sizes are remembered.
struct SizeFinder<'a> {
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
