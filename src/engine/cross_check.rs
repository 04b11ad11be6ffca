//! Compares the solutions of a problem with each other, when it has no judge.
//!
//! A first campaign has run each of them alone, so a crash or a hang is already blamed on the right
//! one. In a second, each has its neighbour for a reference. If all the pairs of that ring agree,
//! then all the solutions do. Where a pair differs, every solution is run on the shrunk input, to show
//! who disagrees with whom.

use std::cmp::Reverse;

use super::prepare;
use crate::campaign::{self, Action, AnswerSaving, PreparedProblem, PreparedSolution, Settings};
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::{Failure, RunMode, Verdict};
use crate::input::Input;
use crate::model::{ProblemModel, ProgramSource};
use crate::program::ProgramRole;
use crate::results::{
    AnswerGroup, Conclusion, CrossCheck, Disagreement, Finding, Report, SolutionResult,
};
use crate::text::listed;
use crate::warning::Warning;
use crate::{corpus, subject};

const MAX_NAMES_IN_MESSAGE: usize = 5;

/// Indices of solutions.
struct Pair {
    subject: usize,
    reference: usize,
}

pub(super) struct CrossChecker<'a> {
    pub model: &'a ProblemModel,
    /// As the first campaign ran it.
    pub alone: &'a PreparedProblem,
    pub action: &'a Action,
    pub settings: &'a Settings,
}

impl CrossChecker<'_> {
    /// `report` is the first campaign's, on this one problem.
    pub fn add_to(&self, report: &mut Report) -> Result<(), Error> {
        let pairs = pairs_among(&report.problems[0].solutions);
        let paired = self.prepare(&pairs)?;
        if pairs.is_empty() || (matches!(self.action, Action::Check) && paired.stored.is_empty()) {
            return Ok(());
        }
        let mut second = campaign::run(&[paired], self.action, self.settings)?;
        report.search_time += second.search_time;
        report.interrupted |= second.interrupted;
        report.errors.append(&mut second.errors);
        if self.model.is_disagreement_a_failure {
            let warnings = second.warnings.as_slice().iter().cloned();
            let is_about_judge = |it: &Warning| matches!(it, Warning::AllAgainstTheJudge { .. });
            report.warnings.extend(warnings.filter(|it| !is_about_judge(it)));
        }

        let results = second.problems.remove(0).solutions;
        let compared = results.iter().map(|it| it.given.compared + it.generated.compared);
        let mut cross_check =
            CrossCheck { inputs: compared.min().unwrap_or(0), disagreements: Vec::new() };
        for (pair, result) in pairs.iter().zip(results) {
            let own = &mut report.problems[0].solutions[pair.subject].conclusion;
            match result.conclusion {
                Conclusion::Passed(_) => {}
                Conclusion::Failed(finding) if finding.verdict() == Verdict::WrongAnswer => {
                    add_unless_known(&mut cross_check, self.disagreement(pair, *finding));
                }
                Conclusion::Errored(error) if !self.model.is_disagreement_a_failure => {
                    report.warnings.push(Warning::NotCrossChecked(error));
                }
                other if matches!(own, Conclusion::Passed(_)) => *own = other,
                _ => {}
            }
        }
        if self.model.is_disagreement_a_failure {
            blame_suspects(&cross_check, &mut report.problems[0].solutions);
        }
        report.problems[0].cross_check = Some(cross_check);
        Ok(())
    }

    fn name(&self, solution: usize) -> &String {
        &self.alone.solutions[solution].result.name
    }

    fn source(&self, solution: usize) -> &ProgramSource {
        let mut sources = self.model.programs.iter().map(|program| &program.source);
        let source = sources.find(|source| source.name == *self.name(solution));
        source.expect("each prepared solution is one of the model's programs")
    }

    fn prepare(&self, pairs: &[Pair]) -> Result<PreparedProblem, Error> {
        let model = self.model;
        let mut problem = prepare::without_solutions(model);
        problem.answer_saving = AnswerSaving::Never;
        problem.inputs = prepare::inputs(model, prepare::generator_for(model, self.action))?;
        // A test with an answer has been judged, and is now only something to mutate.
        let has_answer = |input: &_| corpus::load_answer(input).is_ok_and(|it| it.is_some());
        (problem.suite_inputs, problem.stored) =
            model.stored.iter().cloned().partition(|input| has_answer(input));
        for pair in pairs {
            let judge = prepare::judge(model, Some(self.source(pair.reference)), model.limits, 1)?;
            let source = self.source(pair.subject);
            let program = model.builder.build(source, ProgramRole::Solution)?;
            let subject = subject::of_program(program, judge, model.limits);
            let path = Some(source.path.clone());
            problem.solutions.push(PreparedSolution::new(source.name.clone(), path, subject));
        }
        Ok(problem)
    }

    /// `finding` is a wrong answer of the pair's subject, by the measure of its reference.
    fn disagreement(&self, pair: &Pair, mut finding: Finding) -> Disagreement {
        let Failure { expected, actual, flaky, .. } = finding.failure;
        let group_of = |output: Option<_>| AnswerGroup {
            solutions: Vec::new(),
            output: output.unwrap_or_default(),
        };
        let mut groups = vec![group_of(expected), group_of(actual)];
        let comparison = self.model.rules.comparison;
        for solution in 0..self.alone.solutions.len() {
            let at = if solution == pair.reference {
                0
            } else if solution == pair.subject {
                1
            } else {
                let Some(output) = self.output_of(solution, &finding.input) else { continue };
                let same = groups.iter().position(|it| comparison.accepts(&it.output, &output));
                same.unwrap_or_else(|| {
                    groups.push(group_of(Some(output)));
                    groups.len() - 1
                })
            };
            groups[at].solutions.push(self.name(solution).clone());
        }
        groups.sort_by_key(|group| (Reverse(group.solutions.len()), group.solutions[0].clone()));
        let sides: Vec<_> =
            groups.iter().map(|it| listed(&it.solutions, MAX_NAMES_IN_MESSAGE)).collect();
        finding.failure =
            Failure { flaky, ..Failure::new(Verdict::Disagreement, sides.join(" against ")) };
        Disagreement { finding, groups }
    }

    /// `None` if it does not end normally.
    fn output_of(&self, solution: usize, input: &[u8]) -> Option<Vec<u8>> {
        let subject = self.alone.solutions[solution].subject.as_ref()?;
        let case = Case::new(Input { text: input.to_vec(), ..Input::default() }, Origin::Shrunk);
        let mode = RunMode::LimitsOnly { time_limit: self.model.limits.time };
        let evaluation = subject.evaluate_one(&case, mode).ok()?;
        (!evaluation.is_failure()).then_some(evaluation.output)
    }
}

/// The ring is of those that have passed alone. One that is only too slow is likely a brute force, and
/// so is a reference too.
fn pairs_among(results: &[SolutionResult]) -> Vec<Pair> {
    let indices = |is_wanted: fn(&SolutionResult) -> bool| -> Vec<usize> {
        (0..results.len()).filter(|&at| is_wanted(&results[at])).collect()
    };
    let ring = indices(|result| matches!(result.conclusion, Conclusion::Passed(_)));
    let slow = indices(|result| result.finding().is_some_and(|it| it.verdict().is_limit()));
    let Some(&first) = ring.first() else { return Vec::new() };
    let mut pairs: Vec<_> =
        ring.windows(2).map(|two| Pair { subject: two[1], reference: two[0] }).collect();
    if let [_, _, .., last] = ring[..] {
        pairs.push(Pair { subject: first, reference: last });
    }
    pairs.extend(slow.into_iter().map(|reference| Pair { subject: first, reference }));
    pairs
}

/// Of two that split the solutions alike, the one with the shorter input is kept.
fn add_unless_known(cross_check: &mut CrossCheck, new: Disagreement) {
    match cross_check.disagreements.iter_mut().find(|known| known.splits_like(&new)) {
        Some(known) if new.finding.input.len() < known.finding.input.len() => *known = new,
        Some(_) => {}
        None => cross_check.disagreements.push(new),
    }
}

fn blame_suspects(cross_check: &CrossCheck, results: &mut [SolutionResult]) {
    for disagreement in &cross_check.disagreements {
        for result in results.iter_mut() {
            let is_suspect = disagreement.suspects().any(|name| *name == result.name);
            if is_suspect && result.finding().is_none() {
                result.conclusion = Conclusion::Failed(Box::new(disagreement.finding.clone()));
            }
        }
    }
}
