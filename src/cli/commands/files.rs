//! `gen`, `validate`, `solve` and `judge`: one input at a time.

use duipai_reference::ball::MAX_MOVES;
use serde_json::json;

use super::read_text;
use crate::campaign::subjects::reference::Effort;
use crate::campaign::{CaseId, Settings};
use crate::cli::args::{Generate, Judge, Solve, Validate};
use crate::cli::assemble::{Needs, build};
use crate::cli::options::Options;
use crate::cli::output;
use crate::cli::setup::Setup;
use crate::input::sampler_v1::{Class, Magnitude};
use crate::judge::Judged;
use crate::problems::sliding::Shape;
use crate::report::json::Status;
use crate::report::{Evidence, Palette};
use crate::solvers::sliding::MAX_SOLVE_CELLS;
use crate::text::printable;
use crate::tool::{TOOL_LIMITS, on_stdin};
use crate::{Error, Outcome, corpus};

/// How many cases `gen` goes through in search of a legal one.
const TRIES: u64 = 200;

pub(in crate::cli) fn generate(generate: &Generate) -> Result<Status, Error> {
    let (setup, usual) =
        (Setup::new(generate.problem.as_deref(), &generate.options)?, Settings::default());
    let inputs = build(&setup, Needs { generator: true, ..Needs::VALIDATOR }, usual.jobs)?.inputs;
    let seed = generate.seed.unwrap_or_else(|| {
        output::remark("seed", &usual.seed.to_string());
        usual.seed
    });
    let class = if inputs.generator.is_some() {
        Class::Generator
    } else {
        Class::Sampled(generate.size, Magnitude::Full)
    };
    let mut reason = String::new();
    for index in (generate.index.into()..).take(TRIES as usize) {
        match inputs.make_one(seed, CaseId { class, index })? {
            Ok(case) => return output::print_bytes(&case.text).map(|()| Status::Passed),
            Err(broken) => reason = broken,
        }
    }
    Err(Error::new(format!("all of {TRIES} generated inputs were thrown away: {reason}")))
}

pub(in crate::cli) fn validate(validate: &Validate) -> Result<Status, Error> {
    let setup = Setup::new(Some(&validate.problem), &validate.options)?;
    if setup.format.is_none() && setup.options.validator.is_none() {
        return Err(Error::new(format!(
            "{} has no spec or validator to validate with",
            setup.name
        )));
    }
    let (name, text) = read_text(validate.file.as_deref())?;
    let (status, message) = match build(&setup, Needs::VALIDATOR, 1)?.inputs.admit(&name, &text)? {
        Ok(_) => (Status::Passed, format!("{name}: legal")),
        Err(why) => (Status::Failed, why),
    };
    conclude(validate.json, status, &message)
}

fn conclude(as_json: bool, status: Status, message: &str) -> Result<Status, Error> {
    match as_json {
        true => output::print_json(&json!({"status": status, "message": message}))?,
        false => output::print(format!("{}\n", printable(message.as_bytes())))?,
    }
    Ok(status)
}

fn sliding_shape(setup: &Setup) -> Result<Shape, Error> {
    match setup.builtin.as_ref().map(|builtin| builtin.name) {
        Some("sliding") => Ok(Shape::FourByFour),
        Some("sliding-grid") => Ok(Shape::Any),
        _ => Err(Error::new("--moves is for sliding and sliding-grid")),
    }
}

pub(in crate::cli) fn solve(solve: &Solve) -> Result<Status, Error> {
    let setup = Setup::new(Some(&solve.problem), &solve.options)?;
    let shape = solve.moves.then(|| sliding_shape(&setup)).transpose()?;
    let (name, text) = read_text(solve.file.as_deref())?;
    let illegal = |invalid: crate::Invalid| Error::new(invalid.in_file(&name));
    let answer =
        match (shape, setup.builtin.as_ref().filter(|_| solve.options.solutions.is_empty())) {
            (Some(shape), _) => shape.solve_with_moves(&text).map_err(illegal)?.map_err(|_| {
                Error::new(format!(
                    "{name}: --moves takes boards of at most {MAX_SOLVE_CELLS} cells"
                ))
            })?,
            (None, Some(builtin)) => builtin.statement.solve(&text).map_err(illegal)?,
            (None, None) => run_solution(setup, &name, &text)?,
        };
    output::print_bytes(&answer).map(|()| Status::Passed)
}

/// The answer of the problem's first solution, or else of its reference.
fn run_solution(setup: Setup, name: &str, text: &[u8]) -> Result<Vec<u8>, Error> {
    let program = setup.options.solutions.first().or(setup.options.reference.as_ref()).cloned();
    let setup = Setup {
        options: Options { solutions: program.into_iter().collect(), ..setup.options },
        ..setup
    };
    let built = build(&setup, Needs { solutions: true, ..Needs::VALIDATOR }, 2)?;
    let case = built.inputs.admit(name, text)?.map_err(Error::new)?;
    let missing =
        || Error::new(format!("{} has no solver of its own: name a program with -s", setup.name));
    let solution = built.solutions.into_iter().next().ok_or_else(missing)?.1?;
    let run = solution.run_plain(&on_stdin(&case.text), TOOL_LIMITS)?;
    if run.ending.is_success() {
        Ok(run.stdout)
    } else {
        Err(solution.broken("program", &run, TOOL_LIMITS))
    }
}

fn outcome_of(judge: &Judge, setup: &Setup) -> Result<Outcome, Error> {
    let built = build(setup, Needs { jury: true, ..Needs::VALIDATOR }, 2)?;
    let ((name, input), (_, answer)) =
        (read_text(Some(&judge.input))?, read_text(Some(&judge.output))?);
    let mut case = built.inputs.admit(&name, &input)?.map_err(Error::new)?;
    if judge.moves {
        return sliding_shape(setup)?
            .judge_moves(&case.text, &answer)
            .map_err(|invalid| Error::new(invalid.in_file(&name)));
    }
    if built.jury.interactor.is_some() {
        return Err(Error::new(
            "an interactive problem has no answer file to judge; use `duipai check`",
        ));
    }
    // `NAME.out` beside the input is very likely the file being judged, so only `NAME.ans` counts.
    let stored = judge.input.with_extension("ans");
    if corpus::is_input(&judge.input)
        && stored.is_file()
        && stored.canonicalize().ok() != judge.output.canonicalize().ok()
    {
        case.answer = Some(read_text(Some(&stored))?.1);
    }
    if !built.jury.can_judge() && case.answer.is_none() {
        return Err(Error::new(
            "there is nothing to judge with: name a reference with -r, or a --checker",
        ));
    }
    Ok(built
        .jury
        .judge(&[case], &[&answer], Effort::Thorough)?
        .pop()
        .unwrap_or_else(Outcome::undecided))
}

pub(in crate::cli) fn judge(judge: &Judge) -> Result<Status, Error> {
    match outcome_of(judge, &Setup::new(Some(&judge.problem), &judge.options)?)?.0 {
        Judged::Right(None) => conclude(judge.json, Status::Passed, "accepted"),
        Judged::Right(Some(moves)) => conclude(
            judge.json,
            Status::Passed,
            &format!("accepted: {moves} moves (the limit is {MAX_MOVES})"),
        ),
        Judged::Undecided => Err(Error::new("the reference cannot decide an input this large")),
        Judged::Wrong(failure) => {
            let (verdict, message) = (failure.verdict.to_string(), &failure.message);
            if judge.json {
                let status = Status::Failed;
                output::print_json(
                    &json!({"status": status, "verdict": verdict, "message": message}),
                )?;
            } else {
                output::print(format!("{verdict}: {}\n", printable(message.as_bytes())))?;
                output::print(Evidence { failure: &failure, palette: Palette::COLOURED })?;
            }
            Ok(Status::Failed)
        }
    }
}
