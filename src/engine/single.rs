//! The jobs on one input: make it, validate it, solve it, judge an answer to it.

use std::time::Duration;

use super::error::EngineError;
use super::prepare;
use crate::campaign::{Admission, Generated, GivenInput, Inputs};
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::{Failure, Outcome, RunMode, Verdict};
use crate::input::{CaseId, Class, Format, Input, Magnitude, Size, sampler_v1};
use crate::judge::{AnswerKey, Judge};
use crate::model::{JudgingRules, ProblemModel};
use crate::program::{Limits, ProgramRole};
use crate::subject;
use crate::text::printable;
use crate::user_program::TOOL_LIMITS;

/// How many cases are made in search of a legal one.
const MAX_ATTEMPTS: u64 = 200;
/// How many items sampler 1 may throw away and still count as quick. Tuned; not critical.
const QUICK_WASTE: u64 = 1_000_000;
/// One input needs at most a few programs.
const BUILD_JOBS: usize = 2;

/// The first legal case of this size from `first_index` on. A generator takes no notice of the size.
pub(crate) fn generate(
    model: &ProblemModel,
    seed: u64,
    size: Size,
    first_index: u64,
) -> Result<Case, Error> {
    let inputs = prepare::inputs(model, model.generator.as_ref())?;
    if model.generator.is_some() {
        return first_legal(&inputs, seed, Class::Generator, first_index);
    }
    match &inputs.format {
        Some(format) if size == Size::Max => largest(&inputs, &**format, seed, first_index),
        _ => first_legal(&inputs, seed, Class::Sampled(size, Magnitude::Full), first_index),
    }
}

/// Sampler 1's case of the class `max`, so that a seed keeps its input. Where sampler 1 is slow to
/// find one or falls short of the largest counts, an extreme case with the same kind of values.
fn largest(
    inputs: &Inputs,
    format: &dyn Format,
    seed: u64,
    first_index: u64,
) -> Result<Case, Error> {
    let class = Class::Sampled(Size::Max, Magnitude::Full);
    // Sampler 1 starts with uniform, highest and lowest values.
    let extreme_index = match first_index {
        0 => 2,
        1 | 2 => first_index - 1,
        _ => first_index,
    };
    let extreme = || first_legal(inputs, seed, Class::Extreme(Size::Max), extreme_index);
    let id = CaseId { class, index: first_index };
    let is_sampled_within = |max_waste| {
        sampler_v1::generate_within(format, seed, id, max_waste, &mut Input::default()).is_ok()
    };
    if is_sampled_within(0) || !inputs.counts_limit_each_other() {
        return first_legal(inputs, seed, class, first_index).or_else(|_| extreme());
    }
    let extreme = extreme()?;
    if is_sampled_within(QUICK_WASTE)
        && let Generated::Legal(sampled) = inputs.generate_one(seed, id)?
        && !sampled.input.extent.has_smaller_counts_than(extreme.input.extent)
    {
        return Ok(sampled);
    }
    Ok(extreme)
}

fn first_legal(inputs: &Inputs, seed: u64, class: Class, first_index: u64) -> Result<Case, Error> {
    let mut reason = String::new();
    for index in (first_index..=u64::MAX).take(MAX_ATTEMPTS as usize) {
        match inputs.generate_one(seed, CaseId { class, index })? {
            Generated::Legal(case) => return Ok(case),
            Generated::Discarded(rule) => reason = rule,
        }
    }
    Err(EngineError::AllDiscarded { attempts: MAX_ATTEMPTS, reason }.into())
}

/// Whether an input is legal.
pub(crate) fn admit(model: &ProblemModel, input: &GivenInput) -> Result<Admission, Error> {
    if model.format.is_none() && model.rules.validators.is_empty() {
        return Err(EngineError::NothingToValidateWith(model.name.clone()).into());
    }
    prepare::inputs(model, None)?.admit(&input.name, &input.text, Origin::Given)
}

/// Limits that a command names for one run. A statement's own limits do not apply to `solve`, which
/// is often used to get a brute force's answer.
#[derive(Clone, Copy)]
pub(crate) struct NamedLimits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

pub(crate) enum Solved {
    Answer(Vec<u8>),
    /// It exceeded a limit that was named.
    OverLimit(Failure),
}

/// What the problem's first solution prints, or else its reference.
pub(crate) fn solve(
    model: &ProblemModel,
    input: &GivenInput,
    named: NamedLimits,
) -> Result<Solved, Error> {
    let case = legal_case(model, input)?;
    let first_solution = model.programs.first().map(|program| &program.source);
    let Some(source) = first_solution.or(model.reference.as_ref()) else {
        return Err(EngineError::NothingToSolveWith(model.name.clone()).into());
    };
    let program = model.builder.build(source, ProgramRole::Solution)?;
    let no_judge = JudgingRules::default().build_judge(&model.builder, AnswerKey::StoredOnly)?;
    let limits = Limits {
        time: named.time.unwrap_or(TOOL_LIMITS.time),
        memory: named.memory.unwrap_or(TOOL_LIMITS.memory),
        output: named.output.unwrap_or(TOOL_LIMITS.output),
    };
    let mode = RunMode::LimitsOnly { time_limit: limits.time };
    let evaluation = subject::of_program(program, no_judge, limits).evaluate_one(&case, mode)?;
    let is_named = |verdict| match verdict {
        Verdict::TimeLimit => named.time.is_some(),
        Verdict::MemoryLimit => named.memory.is_some(),
        Verdict::OutputLimit => named.output.is_some(),
        _ => false,
    };
    match evaluation.outcome.into_failure() {
        None => Ok(Solved::Answer(evaluation.output)),
        Some(failure) if is_named(failure.verdict) => Ok(Solved::OverLimit(failure)),
        Some(failure) => Err(Error::from(EngineError::SolverFailed {
            name: source.name.clone(),
            ending: failure.message,
            stderr: printable(&evaluation.stderr),
        })),
    }
}

/// Judges `output` as an answer to `input`.
pub(crate) fn judge(
    model: &ProblemModel,
    input: &GivenInput,
    stored_answer: Option<Vec<u8>>,
    output: &[u8],
) -> Result<Outcome, Error> {
    let reference = model.reference.as_ref();
    prepare::build_in_parallel(model, None, reference, &[], BUILD_JOBS);
    let judge = prepare::judge(model, reference, model.limits, 1)?;
    let case = Case { answer: stored_answer, ..legal_case(model, input)? };
    let Judge::Output(judge) = judge else {
        return Err(EngineError::CannotJudgeInteractive.into());
    };
    if !judge.judges_new_inputs() && case.answer.is_none() {
        return Err(EngineError::NothingToJudgeWith.into());
    }
    let outcome = judge.judge_one(&case, output, RunMode::Careful)?;
    match judge.doubt() {
        Some(doubt) if outcome.is_right() => Err(doubt),
        _ => Ok(outcome),
    }
}

fn legal_case(model: &ProblemModel, input: &GivenInput) -> Result<Case, Error> {
    prepare::inputs(model, None)?.admit(&input.name, &input.text, Origin::Given)?.into_case()
}
