//! Testing one input for a fuzzer, which learns of a failure from a panic.
//!
//! The code runs on the calling thread, since that is the one that the fuzzer watches for coverage,
//! panics and hangs.

use crate::evaluation::Failure;
use crate::input::{self, Format, Invalid};
use crate::report::{Evidence, Palette};
use crate::subject::rust::{AnyProblem, Problem, ReadInput, panics, show_value};
use crate::text::{excerpt, printable};

const SHRINK_ADVICE: &str = "To shrink it, give the fuzzer's bytes to `Campaign::shrink_artifact`.";

/// The body of a bolero property, or of a target for any fuzzer: makes an input of `bytes` and tests
/// it. Returns whether an answer was judged.
///
/// For cargo-fuzz, [`fuzz_target!`](crate::fuzz_target) searches far better.
///
/// # Panics
///
/// With the input as text, if the answer is wrong or the code panics.
#[track_caller]
pub fn fuzz(problem: &impl Problem, bytes: &[u8]) -> bool {
    fuzz_all(problem, [(problem.name(), problem as &dyn AnyProblem)], bytes)
}

/// [`fuzz`] for several named solvers of one format.
#[track_caller]
pub(crate) fn fuzz_all<'p>(
    format: &dyn Format,
    solvers: impl IntoIterator<Item = (&'p str, &'p dyn AnyProblem)>,
    bytes: &[u8],
) -> bool {
    let text = match input::from_bytes(format, bytes) {
        Ok(input) => input.text,
        Err(invalid) if invalid.is_mistake() => panic!("{invalid}"),
        Err(_) => return false,
    };
    let mut is_judged = false;
    for (name, problem) in solvers {
        let input =
            problem.read_ahead(&text).unwrap_or_else(|invalid| fail_to_read(name, &text, &invalid));
        is_judged |= test(name, problem, &text, &input, SHRINK_ADVICE);
    }
    is_judged
}

/// Solves and judges `input`, which was read from `text`. Returns whether the answer was judged.
#[track_caller]
pub(super) fn test(
    name: &str,
    problem: &dyn AnyProblem,
    text: &[u8],
    input: &ReadInput<'_>,
    advice: &str,
) -> bool {
    let outcome =
        panics::catch_with_backtrace(input).unwrap_or_else(|panic| Failure::from(panic).into());
    let is_judged = outcome.is_right();
    let Some(mut failure) = outcome.into_failure() else { return is_judged };
    show_value(problem, text, &mut failure);
    let message = printable(format!("{name}: {}", failure.message).as_bytes());
    let evidence = Evidence { failure: &failure, palette: Palette::default() };
    panic!("{message}\non this input:\n{}{evidence}{advice}", excerpt::first_lines(text));
}

pub(super) fn fail_to_read(name: &str, text: &[u8], invalid: &Invalid) -> ! {
    let message =
        printable(format!("{name}: the format does not read what it wrote: {invalid}").as_bytes());
    panic!("{message}\non this input:\n{}", excerpt::first_lines(text));
}
