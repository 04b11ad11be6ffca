//! Makes the inputs and the answers that a package leaves to its generators and its main solution.

use crate::error::{Cause, Error};
use crate::files;
use crate::judge::{AnswerKey, Judge, Reference};
use crate::model::{Builder, Suite, Test, TestGenerator};
use crate::program::{ProgramRole, Request};
use crate::sync::parallel_map;
use crate::text::decode;
use crate::user_program::{FailedRun, TOOL_LIMITS, UserProgram, stdin_only};

#[derive(Debug, thiserror::Error)]
enum MakingError {
    #[error("{0}")]
    Failed(FailedRun),
    #[error("the generator {0} wrote nothing")]
    NoInput(String),
}

impl Cause for MakingError {}

pub(crate) fn make_files(suite: &Suite, builder: &Builder, jobs: usize) -> Result<(), Error> {
    make_inputs(suite, builder, jobs)?;
    make_answers(suite, builder, jobs)
}

fn make_inputs(suite: &Suite, builder: &Builder, jobs: usize) -> Result<(), Error> {
    let mut generators = Vec::new();
    for generator in suite.tests.iter().filter_map(|test| test.generator.as_ref()) {
        if !generators.contains(&&generator.call.program) {
            generators.push(&generator.call.program);
        }
    }
    // An error is met again below.
    parallel_map(jobs, &generators, |source| builder.build(source, ProgramRole::Tool).is_ok());
    for_each_test(suite, jobs, |test| match &test.generator {
        Some(generator) => write(&test.input, &generate(generator, builder)?),
        None => Ok(()),
    })
}

fn make_answers(suite: &Suite, builder: &Builder, jobs: usize) -> Result<(), Error> {
    let Some(source) = &suite.answer_maker else { return Ok(()) };
    let maker = builder.build(source, ProgramRole::Reference)?;
    for_each_test(suite, jobs, |test| match &test.answer {
        Some(answer) if !answer.exists() => write(answer, &answer_of(&maker, test, builder)?),
        _ => Ok(()),
    })
}

fn for_each_test(
    suite: &Suite,
    jobs: usize,
    make: impl Fn(&Test) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let named = |test: &Test| make(test).map_err(|error| error.at(format!("making {}", test.name)));
    parallel_map(jobs, &suite.tests, named).into_iter().collect()
}

fn write(path: &std::path::Path, text: &[u8]) -> Result<(), Error> {
    std::fs::write(path, text).map_err(files::cannot("write", path))
}

/// Its arguments are all that decides the input, so no seed is added.
fn generate(generator: &TestGenerator, builder: &Builder) -> Result<Vec<u8>, Error> {
    let program = builder.build(&generator.call.program, ProgramRole::Tool)?;
    let collect = Vec::from_iter(generator.file.as_deref());
    let request =
        Request { args: &generator.call.arguments, collect: &collect, ..Request::default() };
    let mut run = program.run_fresh(&request, TOOL_LIMITS)?;
    if !run.ending.is_success() {
        return Err(MakingError::Failed(program.failed_run(&run, TOOL_LIMITS)).into());
    }
    let input = run.collected.pop().unwrap_or(run.stdout);
    if input.is_empty() {
        return Err(MakingError::NoInput(program.name).into());
    }
    Ok(decode::clean(input))
}

fn answer_of(maker: &UserProgram, test: &Test, builder: &Builder) -> Result<Vec<u8>, Error> {
    let case = Test { answer: None, ..test.clone() }.load()?;
    if test.rules.interactor.is_some() {
        let reference = Reference::new(maker.clone(), TOOL_LIMITS, 1, None);
        let key = AnswerKey::Reference(Box::new(reference));
        if let Judge::Dialogue(judge) = test.rules.build_judge(builder, key)? {
            return judge.expected(&case);
        }
    }
    let run = maker.run_fresh(&stdin_only(case.text()), TOOL_LIMITS)?;
    if !run.ending.is_success() {
        return Err(MakingError::Failed(maker.failed_run(&run, TOOL_LIMITS)).into());
    }
    Ok(run.stdout)
}
