//! The body of a fuzz target.

use crate::input::{self, Format};
use crate::subject::rust::{AnyProblem, Problem};
use crate::text::{excerpt, printable};

/// The body of a cargo-fuzz target or a bolero property: makes an input of `bytes` and tests it.
/// Returns whether an answer was judged.
///
/// # Panics
///
/// With the input as text, if the answer is wrong. That is how a fuzzer learns of it.
#[track_caller]
pub fn fuzz(problem: &impl Problem, bytes: &[u8]) -> bool {
    fuzz_all(problem, [(problem.name(), problem as &dyn AnyProblem)], bytes)
}

/// [`fuzz`] for several named solvers of one format. They run on the calling thread, since the
/// fuzzer watches that thread for coverage, panics and hangs.
#[track_caller]
pub(crate) fn fuzz_all<'p>(
    format: &dyn Format,
    solvers: impl IntoIterator<Item = (&'p str, &'p dyn AnyProblem)>,
    bytes: &[u8],
) -> bool {
    let Ok(input) = input::from_bytes(format, bytes) else { return false };
    let mut is_judged = false;
    for (name, problem) in solvers {
        let fault = match problem.evaluate(&input.text, &|| true) {
            Ok(evaluation) => {
                is_judged |= evaluation.outcome.is_right();
                evaluation.outcome.into_failure().map(|failure| failure.message)
            }
            Err(invalid) => Some(format!("the format does not read what it wrote: {invalid}")),
        };
        if let Some(fault) = fault {
            let input = excerpt::first_lines(&input.text);
            panic!("{name}: {}\non this input:\n{input}", printable(fault.as_bytes()));
        }
    }
    is_judged
}
