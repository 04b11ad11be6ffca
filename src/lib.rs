//! Differential testing and fuzzing that hands back the smallest failing input.
//!
//! Describe the input once, as a function over a [`Source`]. That one function is the generator,
//! the parser, the validator and the shrinker's repair step.
//!
//! ```
//! use duipai::{Campaign, differential};
//!
//! let problem = differential(
//!     "largest",
//!     |source| source.list("n", 1..=1000, |source| source.int("a", -1000..=1000)),
//!     |numbers| numbers.iter().fold(0, |best, &next| best.max(next)), // wrong if all are negative
//!     |numbers| *numbers.iter().max().unwrap(),
//! );
//! let report = Campaign::new(problem).seed(1).run()?;
//! assert_eq!(report.findings().next().unwrap().input(), "1 -1\n");
//! # Ok::<(), duipai::Error>(())
//! ```
//!
//! | To get | Write |
//! |---|---|
//! | a `#[test]` | `Campaign::new(problem).seed(1).assert()` |
//! | a regression corpus | add `.corpus("corpus")` |
//! | a cargo-fuzz target | `fuzz_target!(\|bytes: &[u8]\| { duipai::fuzz(&problem, bytes); })` |
//! | a bolero property | `bolero::check!().for_each(\|bytes\| { duipai::fuzz(&problem, bytes); })` |
//!
//! [`differential`] and [`property`] make a [`Problem`] from closures; implement the trait where
//! many answers are right. The command line is the default feature `cli`, which a library user
//! can turn off.

// Some of the engine is only reached from the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]
#![warn(missing_docs)]

mod campaign;
#[cfg(feature = "cli")]
mod cli;
mod corpus;
mod error;
mod hang;
mod input;
#[doc(hidden)]
pub mod internals;
mod interrupt;
mod judge;
#[cfg(feature = "cli")]
mod package;
mod problem;
pub mod problems;
#[cfg(feature = "cli")]
mod program;
mod report;
mod shrink;
pub mod solvers;
mod sync;
mod text;
#[cfg(feature = "cli")]
mod tool;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;

pub use campaign::{Campaign, Finding, Report, fuzz};
pub use error::Error;
pub use input::Size;
pub use input::{Integer, Invalid, Source};
pub use judge::{Outcome, Verdict};
pub use problem::{Problem, differential, property};
