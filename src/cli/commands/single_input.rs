//! The commands on one input: `gen`, `validate`, `solve` and `judge`.

use serde_json::json;

use super::{input_file, testing};
use crate::campaign::{Admission, Settings};
use crate::cli::args::{GenerateArgs, JudgeArgs, OutputStyle, SolveArgs, ValidateArgs};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::engine::{NamedLimits, Solved};
use crate::error::Error;
use crate::evaluation::{Failure, Judgement};
use crate::formats::ProblemFiles;
use crate::model::JudgingRules;
use crate::problems::Builtin;
use crate::report::{Evidence, Palette};
use crate::results::Status;
use crate::text::printable;
use crate::{corpus, engine};

pub(in crate::cli) fn generate(args: &GenerateArgs) -> Result<Status, Error> {
    let model =
        ProblemFiles::locate(args.problem.as_deref(), &args.options)?.model_without_solutions();
    let seed = args.seed.unwrap_or_else(|| {
        let random = Settings::default().seed;
        output::remark("seed", &random.to_string());
        random
    });
    output::print_bytes(engine::generate(&model, seed, args.size, args.index.into())?.text())?;
    Ok(Status::Passed)
}

pub(in crate::cli) fn validate(args: &ValidateArgs) -> Result<Status, Error> {
    let files = ProblemFiles::locate(Some(&args.problem), &args.options)?.refuse_package()?;
    testing::hint_at_unused_validator(&args.problem, &args.options);
    let input = input_file::read(args.file.as_deref())?;
    let style = args.json.into();
    match engine::admit(&files.model_without_solutions(), &input)? {
        Admission::Legal(_) => show(style, Status::Passed, &format!("{}: legal", input.name)),
        Admission::Illegal(why) => show(style, Status::Failed, &why.message()),
    }
}

pub(in crate::cli) fn solve(args: &SolveArgs) -> Result<Status, Error> {
    let files = ProblemFiles::locate(Some(&args.problem), &args.options)?.refuse_package()?;
    let statement = match &files.builtin {
        _ if args.with_steps => Some(Builtin::statement_with_steps(files.builtin.as_ref())?),
        Some(builtin) if args.options.solutions.is_empty() => Some(builtin.statement.clone()),
        _ => None,
    };
    let input = input_file::read(args.file.as_deref())?;
    let answer = match statement {
        Some(statement) => statement.solve(&input.text).map_err(|why| why.in_file(&input.name))?,
        None => {
            let flags = &args.options;
            let limits = NamedLimits {
                time: flags.time_limit,
                memory: flags.memory_limit,
                output: flags.output_limit,
            };
            match engine::solve(&files.model_with_programs()?, &input, limits)? {
                Solved::Answer(answer) => answer,
                Solved::OverLimit(failure) => {
                    // Standard output is for the answer alone.
                    output::remark(&failure.verdict.to_string(), &failure.message);
                    return Ok(Status::Failed);
                }
            }
        }
    };
    output::print_bytes(&answer)?;
    Ok(Status::Passed)
}

pub(in crate::cli) fn judge(args: &JudgeArgs) -> Result<Status, Error> {
    let files = ProblemFiles::locate(Some(&args.problem), &args.options)?.refuse_package()?;
    let mut model = files.model_without_solutions();
    let input = input_file::read(Some(&args.input))?;
    let output = input_file::read(Some(&args.output))?;
    let mut stored_answer = None;
    if args.with_steps {
        // Only the built-in oracle reads an answer in that form.
        model.oracle = Some(Builtin::statement_with_steps(files.builtin.as_ref())?);
        model.reference = None;
        model.rules =
            JudgingRules { validators: model.rules.validators, ..JudgingRules::default() };
    } else {
        stored_answer = answer_beside_input(args)?;
    }
    let style = args.json.into();
    match engine::judge(&model, &input, stored_answer, &output.text)?.judgement {
        Judgement::Wrong(failure) => show_failure(style, &failure),
        Judgement::Right(Some(measure)) => {
            let used = format!("{} {}", measure.value, measure.unit);
            show(
                style,
                Status::Passed,
                &format!("accepted: {used} (the limit is {})", measure.limit),
            )
        }
        Judgement::Right(None) => show(style, Status::Passed, "accepted"),
        Judgement::Undecided => Err(CliError::Undecided.into()),
    }
}

/// `NAME.out` beside the input is very likely the file being judged, so only `NAME.ans` counts.
fn answer_beside_input(args: &JudgeArgs) -> Result<Option<Vec<u8>>, Error> {
    let path = args.input.with_extension("ans");
    let is_being_judged = path.canonicalize().ok() == args.output.canonicalize().ok();
    if !corpus::is_input(&args.input) || !path.is_file() || is_being_judged {
        return Ok(None);
    }
    Ok(Some(input_file::read(Some(&path))?.text))
}

fn show(style: OutputStyle, status: Status, message: &str) -> Result<Status, Error> {
    match style {
        OutputStyle::Json => output::print_json(&json!({"status": status, "message": message}))?,
        OutputStyle::Text => output::print(format!("{}\n", printable(message.as_bytes())))?,
    }
    Ok(status)
}

fn show_failure(style: OutputStyle, failure: &Failure) -> Result<Status, Error> {
    let status = Status::Failed;
    let verdict = failure.verdict.to_string();
    let message = &failure.message;
    match style {
        OutputStyle::Json => {
            output::print_json(&json!({"status": status, "verdict": verdict, "message": message}))?;
        }
        OutputStyle::Text => {
            output::print(format!("{verdict}: {}\n", printable(message.as_bytes())))?;
            output::print(Evidence { failure, palette: Palette::COLOURED })?;
        }
    }
    Ok(status)
}
