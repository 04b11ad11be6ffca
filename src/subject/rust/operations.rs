//! Testing a data structure against a model, by a list of operations.

use std::fmt::{Debug, Write};
use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};

use super::panics;
use super::problem::Problem;
use crate::evaluation::Outcome;
use crate::input::{Invalid, Source};
use crate::text::excerpt;

/// The most characters of an operation that the message of a failure holds.
const MAX_NAMED_CHARS: usize = 80;

/// The problem of getting through any list of operations without a panic.
///
/// `read` describes one operation. For each list, `start` makes a state, such as a data structure
/// with its model, and `step` applies each operation to it and asserts what should hold. A failure
/// names the step.
///
/// ```
/// use duipai::{Campaign, Source, operations};
/// use std::collections::{BTreeSet, HashSet};
///
/// let read = |source: &mut Source| Ok((source.bool("insert")?, source.int("key", 0..=99)?));
/// let start = || (HashSet::new(), BTreeSet::new());
/// let problem = operations("set", 0..=200, read, start, |(set, model), &(insert, key)| match insert {
///     true => assert_eq!(set.insert(key), model.insert(key)),
///     false => assert_eq!(set.remove(&key), model.remove(&key)),
/// });
/// Campaign::new(problem).cases(1000).assert();
/// ```
pub fn operations<O, S, R, N, A>(
    name: &str,
    length: RangeInclusive<usize>,
    read: R,
    start: N,
    step: A,
) -> impl Problem<Input = Vec<O>, Output = ()> + use<O, S, R, N, A>
where
    O: Debug,
    R: Fn(&mut Source<'_>) -> Result<O, Invalid> + Send + Sync + 'static,
    N: Fn() -> S + Send + Sync + 'static,
    A: Fn(&mut S, &O) + Send + Sync + 'static,
{
    OperationList { name: name.to_owned(), length, read, start, step }
}

struct OperationList<R, N, A> {
    name: String,
    length: RangeInclusive<usize>,
    read: R,
    start: N,
    step: A,
}

impl<O, S, R, N, A> Problem for OperationList<R, N, A>
where
    O: Debug,
    R: Fn(&mut Source<'_>) -> Result<O, Invalid> + Send + Sync + 'static,
    N: Fn() -> S + Send + Sync + 'static,
    A: Fn(&mut S, &O) + Send + Sync + 'static,
{
    type Input = Vec<O>;
    type Output = ();

    fn name(&self) -> &str {
        &self.name
    }

    fn read(&self, source: &mut Source<'_>) -> Result<Vec<O>, Invalid> {
        let count = source.count("steps", self.length.clone())?;
        source.end_line()?;
        source.repeat(count, |source| {
            let operation = (self.read)(source)?;
            source.end_line()?;
            Ok(operation)
        })
    }

    fn solve(&self, operations: &Vec<O>) {
        let mut state = (self.start)();
        for (number, operation) in (1..).zip(operations) {
            let step = AssertUnwindSafe(|| (self.step)(&mut state, operation));
            if let Err(payload) = panic::catch_unwind(step) {
                let shown = excerpt::clipped(format!("{operation:?}").as_bytes(), MAX_NAMED_CHARS);
                panics::name_step(&format!("step {number} of {}, {shown},", operations.len()));
                panic::resume_unwind(payload);
            }
        }
    }

    fn judge(&self, _: &Vec<O>, (): &()) -> Outcome {
        Outcome::pass()
    }

    fn always_judges(&self) -> bool {
        true
    }

    fn describe(&self, operations: &Vec<O>) -> Option<String> {
        let mut text = String::new();
        for (number, operation) in (1..).zip(operations) {
            let _ = writeln!(text, "{number}. {operation:?}");
        }
        Some(text)
    }
}
