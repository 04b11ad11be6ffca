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
//! let report = Campaign::with_debug(problem).seed(1).run()?;
//! assert_eq!(report.findings().next().unwrap().input(), "1 -1\n");
//! # Ok::<(), duipai::Error>(())
//! ```
//!
//! | To get | Write |
//! |---|---|
//! | a `#[test]` | `Campaign::with_debug(problem).assert()` |
//! | a regression corpus | add `.corpus("corpus")` |
//! | a format for your own type | `#[derive(`[`FromSource`]`)]`, or [`Source::arbitrary`] |
//! | a cargo-fuzz target | [`duipai::fuzz_target!(problem())`](fuzz_target) |
//! | a bolero property | `bolero::check!().for_each(\|bytes\| { duipai::fuzz(&problem, bytes); })` |
//!
//! [`differential`], [`property`] and [`operations`] make a [`Problem`] from closures; implement the
//! trait where many answers are right.
//!
//! The default features are `derive`, `spec` for spec files, and `cli`, the command line, which a
//! library user can turn off.

// Some of the engine is only reached from the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
#![warn(missing_docs)]

// The modules stand on floors, and each uses only its own floor and those below it.
// `docs/architecture.md` describes them.

// Floor 0
mod error;
mod files;
mod hang;
mod interrupt;
mod sync;
mod text;

// Floor 1
mod input;
#[cfg(feature = "cli")]
mod program;
pub mod solvers;

// Floor 2
mod case;
mod corpus;
mod evaluation;
mod judge;
mod shrink;
mod subject;
mod token;
#[cfg(feature = "cli")]
mod user_program;
mod warning;

// Floor 3
mod campaign;
#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
mod model;
mod results;
#[cfg(feature = "cli")]
mod suite;

// Floor 4
#[cfg(feature = "cli")]
mod formats;
#[cfg(feature = "cli")]
mod infer;
pub mod problems;

// Floor 5
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internals;
mod library;
#[doc(hidden)]
pub mod macro_support;
mod report;

#[cfg(all(doctest, feature = "derive", feature = "spec"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;

#[cfg(feature = "derive")]
pub use duipai_derive::FromSource;
pub use error::Error;
pub use evaluation::{Outcome, Verdict};
pub use input::{Float, FromSource, GraphOptions, Integer, Invalid, Size, Source};
#[cfg(feature = "spec")]
pub use library::SpecFormat;
pub use library::{Campaign, fuzz};
pub use results::{Finding, Report};
pub use subject::rust::{Problem, differential, operations, property};
