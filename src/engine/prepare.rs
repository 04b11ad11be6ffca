//! Builds the programs of a problem, and joins each solution to its judge.

use crate::campaign::{
    Action, AnswerSaving, GeneratorProgram, Inputs, PreparedProblem, PreparedSolution,
};
use crate::error::Error;
use crate::input::sampler_v1::Class;
use crate::judge::{AnswerKey, FormatValidator, Judge, Reference};
use crate::model::{GeneratorCall, ProblemModel, ProgramSource};
use crate::program::{Limits, ProgramRole};
use crate::results::{Conclusion, SolutionResult};
use crate::subject::{
    self,
    rust::{RunPlace, RustCode},
};

/// Prepares a problem that has no suite. A solution that does not build does not stop the others.
pub(super) fn problem(
    model: &ProblemModel,
    action: &Action,
    jobs: usize,
) -> Result<PreparedProblem, Error> {
    let generator = generator_for(model, action);
    let sources: Vec<_> = model.programs.iter().map(|program| &program.source).collect();
    build_in_parallel(model, generator, model.reference.as_ref(), &sources, jobs);
    let judge = judge(model, model.reference.as_ref(), model.limits, sources.len())?;
    let inputs = inputs(model, generator)?;

    let mut solutions = Vec::new();
    for solver in &model.rust_solvers {
        let subject = RustCode::new(solver.problem.clone(), solver.time_limit, RunPlace::default());
        solutions.push(PreparedSolution::new(solver.name.clone(), None, Box::new(subject)));
    }
    let mut unbuilt = Vec::new();
    for source in sources {
        let name = source.name.clone();
        match model.builder.build(source, ProgramRole::Solution) {
            Ok(program) => {
                let subject = subject::of_program(program, judge.clone(), model.limits);
                solutions.push(PreparedSolution::new(name, Some(source.path.clone()), subject));
            }
            Err(error) => {
                let conclusion = Conclusion::Errored(error);
                let result = SolutionResult { name, conclusion, ..SolutionResult::default() };
                unbuilt.push(PreparedSolution { result, subject: None });
            }
        }
    }
    solutions.append(&mut unbuilt);
    Ok(PreparedProblem { inputs, solutions, ..without_solutions(model) })
}

pub(super) fn without_solutions(model: &ProblemModel) -> PreparedProblem {
    let tests = model.suite.iter().flat_map(|suite| &suite.tests);
    PreparedProblem {
        name: model.name.clone(),
        inputs: Inputs::default(),
        stored: model.stored.clone(),
        suite_inputs: tests.map(|test| test.input.clone()).collect(),
        corpus: Some(model.corpus.clone()),
        // Inputs that are saved for a suite are meant to join its tests, which all have answers.
        answer_saving: match model.suite {
            Some(_) => AnswerSaving::Always,
            None => AnswerSaving::WhereKnown,
        },
        is_cross_checked: model.is_disagreement_a_failure,
        solutions: Vec::new(),
        suite: None,
    }
}

/// The problem's generator, if `action` uses it.
pub(super) fn generator_for<'a>(
    model: &'a ProblemModel,
    action: &Action,
) -> Option<&'a GeneratorCall> {
    match action {
        Action::Search => model.generator.as_ref(),
        Action::Replay(id) if id.class == Class::Generator => model.generator.as_ref(),
        Action::Replay(_) | Action::Check | Action::Shrink(_) => None,
    }
}

/// Builds all that a campaign runs, so that the later steps find each program ready.
pub(super) fn build_in_parallel(
    model: &ProblemModel,
    generator: Option<&GeneratorCall>,
    reference: Option<&ProgramSource>,
    solutions: &[&ProgramSource],
    jobs: usize,
) {
    let tools = model.rules.judging_programs().chain(model.rules.validating_programs());
    let tools = tools.chain(generator.map(|generator| &generator.program));
    let mut wanted = Vec::from_iter(reference.map(|source| (source, ProgramRole::Reference)));
    wanted.extend(tools.map(|source| (source, ProgramRole::Tool)));
    wanted.extend(solutions.iter().map(|&source| (source, ProgramRole::Solution)));
    model.builder.prepare_all(&wanted, jobs);
}

pub(super) fn inputs(
    model: &ProblemModel,
    generator: Option<&GeneratorCall>,
) -> Result<Inputs, Error> {
    let mut inputs = Inputs::new(model.id.clone(), model.format.clone());
    if let Some(whole) = &model.whole_format {
        inputs.add_validator(FormatValidator(whole.clone()));
    }
    if !model.rules.validators.is_empty() {
        inputs.add_validator(model.rules.build_validators(&model.builder)?);
    }
    if let Some(GeneratorCall { program, arguments }) = generator {
        let program = model.builder.build(program, ProgramRole::Tool)?;
        inputs.generator =
            Some(Box::new(GeneratorProgram { program, arguments: arguments.clone() }));
    }
    Ok(inputs)
}

/// The judge of new inputs, for this many solutions with these limits.
pub(super) fn judge(
    model: &ProblemModel,
    reference: Option<&ProgramSource>,
    limits: Limits,
    solution_count: usize,
) -> Result<Judge, Error> {
    let key = match (reference, &model.oracle) {
        (Some(source), _) => {
            let program = model.builder.build(source, ProgramRole::Reference)?;
            let reference = Reference::new(program, limits, solution_count, model.compare_up_to);
            AnswerKey::Reference(Box::new(reference))
        }
        (None, Some(oracle)) => AnswerKey::Oracle(oracle.clone()),
        (None, None) => AnswerKey::StoredOnly,
    };
    model.rules.build_judge(&model.builder, key)
}
