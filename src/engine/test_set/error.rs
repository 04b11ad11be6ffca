//! Why no test set can be made.

use crate::error::Cause;
use crate::evaluation::Verdict;
use crate::warning::HOW_TO_NAME_A_SPEC;

#[derive(Debug, thiserror::Error)]
pub(super) enum TestSetError {
    #[error("name the solution that makes the answers with -r")]
    NoReference,
    #[error(
        "a built-in problem has no checker program for a judge to run; pass --checker, or write a spec"
    )]
    BuiltinProblem,
    #[error("{0} names no spec or generator to make tests with: {HOW_TO_NAME_A_SPEC}")]
    NothingToMakeWith(String),
    #[error("--count must be at least the number of subtasks, {0}")]
    FewerThanSubtasks(usize),
    #[error("the reference {reference} gets {verdict}: {message}")]
    ReferenceFails { reference: String, verdict: Verdict, message: String },
    #[error("no input was found that the reference answers within the limits")]
    NoInput,
    #[error("the spec or the generator no longer makes the same input")]
    InputChanged,
}

impl Cause for TestSetError {}
