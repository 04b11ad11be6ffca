//! Trusted Rust code that judges a program's output on a built-in problem.

use crate::evaluation::Outcome;
use crate::input::Invalid;

pub(crate) trait Oracle: Send + Sync {
    /// Fails if the input is not legal.
    fn judge(&self, input: &[u8], output: &[u8]) -> Result<Outcome, Invalid>;

    /// The right answer, where there is only one and the oracle can find it.
    fn expected(&self, input: &[u8]) -> Option<Vec<u8>>;
}
