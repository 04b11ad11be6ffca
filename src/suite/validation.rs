//! Checks a suite's inputs with its validators, and its validators and checkers with the examples
//! that are meant for that.

use crate::case::Case;
use crate::error::{Cause, Error, Interrupted};
use crate::evaluation::RunMode;
use crate::files::{self, MAX_FILE_BYTES};
use crate::judge::{AnswerKey, Judge, PackageProbe, Rejection, Validator};
use crate::model::{Builder, OutputExample, Remarks, Suite, Test};
use crate::sync::parallel_map;
use crate::text::{counted, decode};
use crate::warning::Warning;

/// Past this many, faults are only counted.
const MAX_LISTED_FAULTS: usize = 10;

#[derive(Debug, thiserror::Error)]
enum DataFault {
    #[error("no input validator rejects it")]
    InvalidInputAccepted,
    #[error("it is valid, but is rejected: {0}")]
    ValidOutputRejected(String),
    #[error("it is invalid, but is accepted")]
    InvalidOutputAccepted,
    #[error("and {} in the data", counted(*.0, "more fault"))]
    More(u64),
}

impl Cause for DataFault {}

/// What is wrong with the suite's data or with its validators.
pub(crate) fn validate(
    suite: &Suite,
    builder: &Builder,
    jobs: usize,
    remarks: &mut Remarks,
) -> Vec<Error> {
    let mut faults = check_legal_inputs(suite, builder, jobs, remarks);
    for test in &suite.invalid_inputs {
        match test.load_raw().and_then(|case| rejection(test, &case, builder)) {
            Ok(Some(_)) => {}
            Ok(None) if suite.runs_every_validator => {
                faults.push(Error::from(DataFault::InvalidInputAccepted).at(test.input.display()));
            }
            Ok(None) => remarks.add_skipped(&test.input, "no validator that can be run rejects it"),
            Err(error) => faults.push(error),
        }
    }
    let (interactive, checkable): (Vec<_>, Vec<_>) =
        suite.output_examples.iter().partition(|example| example.test.rules.interactor.is_some());
    for example in interactive {
        remarks.add_skipped(&example.output, "an interactive validator cannot judge a file");
    }
    let results = parallel_map(jobs, &checkable, |example| check_example(example, builder));
    faults.extend(results.into_iter().filter_map(Result::err));
    if faults.is_empty() {
        match probe_checker(suite, builder) {
            Ok(warning) => remarks.warnings.extend(warning),
            Err(error) => faults.push(error),
        }
    }

    if faults.iter().any(Error::is_interruption) {
        return vec![Interrupted.into()];
    }
    if faults.len() > MAX_LISTED_FAULTS {
        let more = faults.split_off(MAX_LISTED_FAULTS).len();
        faults.push(DataFault::More(more as u64).into());
    }
    faults
}

fn check_legal_inputs(
    suite: &Suite,
    builder: &Builder,
    jobs: usize,
    remarks: &mut Remarks,
) -> Vec<Error> {
    let mut tests: Vec<_> = suite.tests.iter().collect();
    for example in &suite.output_examples {
        if !suite.tests.iter().any(|test| test.input == example.test.input) {
            tests.push(&example.test);
        }
    }
    let mut faults = Vec::new();
    let mut cleaned = Vec::new();
    for (test, result) in tests.iter().zip(parallel_map(jobs, &tests, |test| admit(test, builder)))
    {
        match result {
            Ok(Encoding::Clean) => {}
            Ok(Encoding::Cleaned) => cleaned.push(&test.input),
            Err(fault) => faults.push(fault),
        }
    }
    if let Some(&first) = cleaned.first() {
        let count = cleaned.len() as u64;
        remarks.warnings.push(Warning::CleanedInputs { count, first: first.clone() });
    }
    faults
}

enum Encoding {
    Clean,
    /// The file has CRLF, a BOM or UTF-16, which its validators did not see.
    Cleaned,
}

fn admit(test: &Test, builder: &Builder) -> Result<Encoding, Error> {
    let mut case = test.load_raw()?;
    let clean = decode::clean(case.text().to_vec());
    let encoding = if clean == case.text() { Encoding::Clean } else { Encoding::Cleaned };
    case.input.text = clean;
    match rejection(test, &case, builder)? {
        Some(rejection) => Err(Error::from(rejection).at(test.input.display())),
        None => Ok(encoding),
    }
}

fn rejection(test: &Test, case: &Case, builder: &Builder) -> Result<Option<Rejection>, Error> {
    let validators = test.rules.build_validators(builder)?;
    validators.validate_one(case, RunMode::Careful).map_err(|error| error.at(test.input.display()))
}

/// Of several checkers, each may look at one part of an output, so only a single one is probed.
fn probe_checker(suite: &Suite, builder: &Builder) -> Result<Option<Warning>, Error> {
    let mut probe = PackageProbe::default();
    for test in suite.tests.iter().take(PackageProbe::MAX_TESTS) {
        let [call] = &test.rules.checkers[..] else { break };
        probe.try_test(&call.build_checker(builder)?, &test.load()?)?;
        if probe.is_done() {
            break;
        }
    }
    Ok(probe.into_warning())
}

fn check_example(example: &OutputExample, builder: &Builder) -> Result<(), Error> {
    let Judge::Output(judge) = example.test.rules.build_judge(builder, AnswerKey::StoredOnly)?
    else {
        return Ok(());
    };
    let output = files::read_bytes(&example.output, MAX_FILE_BYTES)?;
    let outcome = judge.judge_one(&example.test.load()?, &output, RunMode::Careful)?;
    let fault = match outcome.into_failure() {
        Some(failure) if example.is_valid => DataFault::ValidOutputRejected(failure.message),
        None if !example.is_valid => DataFault::InvalidOutputAccepted,
        _ => return Ok(()),
    };
    Err(Error::from(fault).at(example.output.display()))
}
