//! Mutants of the problem's examples, and of the inputs that have shown something rare.

use std::sync::Arc;

use super::answer_kind::AnswerKinds;
use super::boundaries::Boundaries;
use super::parents::{FeatureTable, TraceFeatures};
use super::{CaseRequest, CaseSource, Timing};
use crate::campaign::examples::MAX_PARENT_BYTES;
use crate::campaign::inputs::{Derivation, Mutation, Parent};
use crate::campaign::problem::Target;
use crate::case::Case;
use crate::evaluation::{Evaluation, Trace, Tracing, Wanted};
use crate::input::sampler_v1::Rng;
use crate::input::{Class, Dictionary, Magnitude, Size};

// These numbers are tuned on the bug zoo, and none is critical.

/// One case in this many is sampled anew, to bring in what no edit of a parent would.
const SAMPLE_ONE_IN: u64 = 10;
const BISECTION_ONE_IN: u64 = 5;
const SAMPLED_SIZES: [(u64, Size); 3] = [(3, Size::Tiny), (6, Size::Small), (1, Size::Modest)];
/// Examples are the main parents for this many cases, and less often after that.
const EARLY_CASES: u64 = 2000;
/// A program is no longer traced once this many of its traces, and most, were of no use.
const MIN_USELESS_TRACES: u64 = 16;

pub(in crate::campaign) struct MutationSource {
    rng: Rng,
    dictionary: Arc<Dictionary>,
    largest_size: Size,
    max_count: u64,
    /// Whether an input that the judge did not decide is useless as a parent.
    needs_judgement: bool,
    cases: u64,
    examples: Vec<Arc<Parent>>,
    answer_kinds: AnswerKinds,
    answers: FeatureTable,
    traced: TraceFeatures,
    boundaries: Boundaries,
    may_trace: bool,
    /// For the solution and the reference.
    tallies: [TraceTally; 2],
}

/// A trace is of no use if it is missing, or is cut short and so shows only the program's start.
#[derive(Default)]
struct TraceTally {
    whole: u64,
    useless: u64,
}

impl TraceTally {
    fn is_worth_tracing(&self) -> bool {
        self.useless < MIN_USELESS_TRACES.max(self.whole)
    }
}

#[derive(Clone, Copy)]
enum ParentSort {
    Example,
    Answer,
    Edge,
    Comparison,
}

impl MutationSource {
    pub fn new(
        target: Target,
        dictionary: Arc<Dictionary>,
        rng: Rng,
        largest_size: Size,
        max_count: u64,
        timing: Timing,
    ) -> Self {
        let as_parent = |text: &Arc<[u8]>| {
            Arc::new(Parent { text: text.clone(), operands: Vec::new(), answer: None })
        };
        Self {
            rng,
            dictionary,
            largest_size,
            max_count,
            needs_judgement: timing == Timing::Steers && target.subject.traits().judges_new_inputs,
            cases: 0,
            examples: target.examples.inputs.iter().map(as_parent).collect(),
            answer_kinds: AnswerKinds::default(),
            answers: FeatureTable::default(),
            traced: TraceFeatures::default(),
            boundaries: Boundaries::default(),
            may_trace: false,
            tallies: Default::default(),
        }
    }

    fn any_parent(&mut self) -> Option<Arc<Parent>> {
        let example_weight = if self.cases < EARLY_CASES { 8 } else { 1 };
        let weight_unless = |is_empty: bool, weight: u64| if is_empty { 0 } else { weight };
        let sorts = [
            (weight_unless(self.examples.is_empty(), example_weight), ParentSort::Example),
            (weight_unless(self.answers.is_empty(), 4), ParentSort::Answer),
            (weight_unless(self.traced.edges.is_empty(), 5), ParentSort::Edge),
            (weight_unless(self.traced.comparisons.is_empty(), 2), ParentSort::Comparison),
        ];
        if sorts.iter().all(|&(weight, _)| weight == 0) {
            return None;
        }
        let rng = &mut self.rng;
        Some(match rng.weighted(&sorts) {
            ParentSort::Example => self.examples[rng.index(self.examples.len())].clone(),
            ParentSort::Answer => self.answers.choose(rng),
            ParentSort::Edge => self.traced.edges.choose(rng),
            ParentSort::Comparison => self.traced.comparisons.choose(rng),
        })
    }

    fn any_mutation(&mut self, seed: u64) -> Option<Mutation> {
        let parent = self.any_parent()?;
        let donor = self.any_parent()?;
        let dictionary = self.dictionary.clone();
        Some(Mutation { seed, parent, donor, dictionary, max_count: self.max_count })
    }

    fn any_class(&mut self) -> Class {
        let size = self.rng.weighted(&SAMPLED_SIZES).min(self.largest_size);
        Class::Sampled(size, self.rng.choose(&[Magnitude::Low, Magnitude::Middle, Magnitude::Full]))
    }

    fn next_derivation(&mut self) -> Derivation {
        if self.rng.one_in(BISECTION_ONE_IN)
            && let Some(text) = self.bisection_step()
        {
            return Derivation::Proposed(text);
        }
        let seed = self.rng.below(u64::MAX);
        let mutation = if self.rng.one_in(SAMPLE_ONE_IN) { None } else { self.any_mutation(seed) };
        match mutation {
            Some(mutation) => Derivation::Mutate(mutation),
            None => Derivation::Sample { seed, class: self.any_class() },
        }
    }

    fn bisection_step(&mut self) -> Option<Vec<u8>> {
        self.boundaries.next_step().or_else(|| {
            let parent = self.any_parent()?;
            self.boundaries.begin(&parent, &mut self.rng);
            self.boundaries.next_step()
        })
    }

    fn learn_from(&mut self, case: &Case, evaluation: &Evaluation) {
        let traces = [&evaluation.traces.solution, &evaluation.traces.reference];
        let traces: [Option<&Trace>; 2] = traces.map(Option::as_deref);
        let tried = [evaluation.traces.tried.solution, evaluation.traces.tried.reference];
        for program in (0..traces.len()).filter(|&program| tried[program]) {
            if traces[program].is_some_and(|trace| !trace.is_cut_short) {
                self.tallies[program].whole += 1;
            } else {
                self.tallies[program].useless += 1;
            }
        }
        let answer = evaluation.outcome.answer.map(|answer| answer.hash());
        if let Some(answer) = answer {
            self.boundaries.observe(case.text(), answer);
        }
        let is_too_costly = case.text().len() > MAX_PARENT_BYTES
            || traces.into_iter().flatten().any(|trace| trace.is_cut_short)
            || (self.needs_judgement && evaluation.outcome.is_undecided());
        if is_too_costly {
            return;
        }
        let comparisons = traces.into_iter().flatten().flat_map(|trace| &trace.comparisons);
        // Most comparisons are of a loop's counter with its bound, and those end a step apart.
        let operands =
            comparisons.map(|&(_, pair)| pair).filter(|(left, right)| left.abs_diff(*right) > 1);
        let parent =
            Arc::new(Parent { text: case.text().into(), operands: operands.collect(), answer });
        for feature in self.answer_kinds.of(evaluation).features {
            self.answers.add(feature, 0, &parent);
        }
        for (program, trace) in (0..).zip(traces) {
            if let Some(trace) = trace {
                self.traced.add(program, trace, &parent);
            }
        }
    }
}

impl CaseSource for MutationSource {
    fn next(&mut self) -> Option<CaseRequest> {
        self.cases += 1;
        let derivation = self.next_derivation();
        let [solution, reference] =
            self.tallies.each_ref().map(|tally| self.may_trace && tally.is_worth_tracing());
        let wanted = Wanted { judgement: true, tracing: Tracing { solution, reference } };
        Some(CaseRequest::Derive(Box::new(derivation), wanted))
    }

    fn allow_tracing(&mut self, is_allowed: bool) {
        self.may_trace = is_allowed;
    }

    fn observe(&mut self, cases: &[Case], evaluations: &[Evaluation]) {
        for (case, evaluation) in cases.iter().zip(evaluations) {
            self.learn_from(case, evaluation);
        }
    }
}
