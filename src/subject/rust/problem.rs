//! What a Rust user implements, or builds from closures.

use std::fmt::Debug;
use std::time::Instant;

use crate::evaluation::{Evaluation, Outcome, debug_text};
use crate::input::{self, Format, Invalid, Source};

/// An input format, the code under test, and a judge of its answers.
///
/// For the usual cases, [`differential`] and [`property`] make one from closures.
pub trait Problem: Send + Sync + 'static {
    /// One input, as the solver wants it.
    type Input;
    /// The solver's answer.
    type Output;

    /// Names the problem in reports and tokens, and its folder in a corpus.
    fn name(&self) -> &str;

    /// Asks `source` for one input. This is the generator, the parser and the validator at once.
    fn read(&self, source: &mut Source<'_>) -> Result<Self::Input, Invalid>;

    /// The code under test. If it panics or hangs, that is a finding.
    fn solve(&self, input: &Self::Input) -> Self::Output;

    /// The trusted side. If it panics, the campaign ends with an error. If it is too slow, the
    /// case counts as not compared; returning [`Outcome::undecided`] says so at less cost.
    fn judge(&self, input: &Self::Input, output: &Self::Output) -> Outcome;

    /// How a report shows a failing input, below its text. By default it shows only the text.
    /// [`Campaign::with_debug`](crate::Campaign::with_debug) shows the `Debug` form.
    fn describe(&self, _input: &Self::Input) -> Option<String> {
        None
    }

    /// Whether judging costs nothing, so that it is done even in a run that only measures.
    #[doc(hidden)]
    fn always_judges(&self) -> bool {
        false
    }
}

/// A problem that describes its inputs by `Debug`.
pub(crate) struct WithDebug<P>(pub P);

impl<P: Problem<Input: Debug>> Problem for WithDebug<P> {
    type Input = P::Input;
    type Output = P::Output;

    fn name(&self) -> &str {
        self.0.name()
    }

    fn read(&self, source: &mut Source<'_>) -> Result<P::Input, Invalid> {
        self.0.read(source)
    }

    fn solve(&self, input: &P::Input) -> P::Output {
        self.0.solve(input)
    }

    fn judge(&self, input: &P::Input, output: &P::Output) -> Outcome {
        self.0.judge(input, output)
    }

    fn describe(&self, input: &P::Input) -> Option<String> {
        self.0.describe(input).or_else(|| Some(debug_text(input)))
    }

    fn always_judges(&self) -> bool {
        self.0.always_judges()
    }
}

/// A problem made of three closures.
pub(crate) struct Closures<R, S, J> {
    name: String,
    read: R,
    solve: S,
    judge: J,
    always_judges: bool,
}

pub(crate) fn from_closures<I, O, R, S, J>(
    name: &str,
    read: R,
    solve: S,
    judge: J,
) -> Closures<R, S, J>
where
    R: Fn(&mut Source<'_>) -> Result<I, Invalid>,
    S: Fn(&I) -> O,
    J: Fn(&I, &O) -> Outcome,
{
    Closures { name: name.to_owned(), read, solve, judge, always_judges: false }
}

impl<I, O, R, S, J> Problem for Closures<R, S, J>
where
    R: Fn(&mut Source<'_>) -> Result<I, Invalid> + Send + Sync + 'static,
    S: Fn(&I) -> O + Send + Sync + 'static,
    J: Fn(&I, &O) -> Outcome + Send + Sync + 'static,
{
    type Input = I;
    type Output = O;

    fn name(&self) -> &str {
        &self.name
    }

    fn read(&self, source: &mut Source<'_>) -> Result<I, Invalid> {
        (self.read)(source)
    }

    fn solve(&self, input: &I) -> O {
        (self.solve)(input)
    }

    fn judge(&self, input: &I, output: &O) -> Outcome {
        (self.judge)(input, output)
    }

    fn always_judges(&self) -> bool {
        self.always_judges
    }
}

/// The problem of making `fast` agree with `slow` on every input that `read` describes.
pub fn differential<I, O, R, F, S>(
    name: &str,
    read: R,
    fast: F,
    slow: S,
) -> impl Problem<Input = I, Output = O> + use<I, O, R, F, S>
where
    O: PartialEq + Debug,
    R: Fn(&mut Source<'_>) -> Result<I, Invalid> + Send + Sync + 'static,
    F: Fn(&I) -> O + Send + Sync + 'static,
    S: Fn(&I) -> O + Send + Sync + 'static,
{
    from_closures(name, read, fast, move |input, output| Outcome::compare(&slow(input), output))
}

/// The problem of making `holds` true of every input that `read` describes.
pub fn property<I, R, H>(
    name: &str,
    read: R,
    holds: H,
) -> impl Problem<Input = I, Output = bool> + use<I, R, H>
where
    R: Fn(&mut Source<'_>) -> Result<I, Invalid> + Send + Sync + 'static,
    H: Fn(&I) -> bool + Send + Sync + 'static,
{
    let judge = |_: &I, &held: &bool| {
        if held { Outcome::pass() } else { Outcome::fail("the property does not hold") }
    };
    Closures { always_judges: true, ..from_closures(name, read, holds, judge) }
}

/// A [`Problem`] with its types hidden, which is how the engine sees it.
pub(crate) trait AnyProblem: Format {
    /// Reads, solves and judges an input on the calling thread. `should_judge` is called as soon as
    /// the solver has returned; if it says no, the outcome is undecided.
    fn evaluate(&self, text: &[u8], should_judge: &dyn Fn() -> bool)
    -> Result<Evaluation, Invalid>;

    /// Reads an input now, to be solved and judged later.
    fn read_ahead(&self, text: &[u8]) -> Result<ReadInput<'_>, Invalid>;

    /// See [`Problem::describe`].
    fn describe_input(&self, text: &[u8]) -> Option<String>;
}

/// Solves and judges an input that has been read.
pub(crate) type ReadInput<'p> = Box<dyn Fn() -> Outcome + 'p>;

impl<P: Problem> Format for P {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        self.read(source).map(drop)
    }
}

impl<P: Problem> AnyProblem for P {
    fn evaluate(
        &self,
        text: &[u8],
        should_judge: &dyn Fn() -> bool,
    ) -> Result<Evaluation, Invalid> {
        let input = input::read(text, |source| self.read(source))?;
        let started = Instant::now();
        let output = self.solve(&input);
        let time = started.elapsed();
        let outcome = if should_judge() || self.always_judges() {
            self.judge(&input, &output)
        } else {
            Outcome::undecided()
        };
        Ok(Evaluation::of_call(outcome, time))
    }

    fn read_ahead(&self, text: &[u8]) -> Result<ReadInput<'_>, Invalid> {
        let input = input::read(text, |source| self.read(source))?;
        Ok(Box::new(move || self.judge(&input, &self.solve(&input))))
    }

    fn describe_input(&self, text: &[u8]) -> Option<String> {
        self.describe(&input::read(text, |source| self.read(source)).ok()?)
    }
}
