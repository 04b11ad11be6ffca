//! The built-in problems, ready to take a solver of your own.
//!
//! Each joins a problem's input format to its oracle. `docs/problems.md` has the rules.

pub(crate) mod ball;
pub(crate) mod game2048;
pub(crate) mod sliding;

use std::sync::Arc;
use std::time::Duration;

use crate::error::{Cause, Error};
use crate::input::{self, Format, Invalid, Source};
use crate::judge::Oracle;
use crate::solvers::game2048::Rules;
use crate::subject::rust::AnyProblem;

pub use ball::ball;
pub use game2048::game2048;
pub use sliding::{sliding, sliding_grid, sliding_moves};

pub(crate) const NAMES: [&str; 5] = ["2048", "2048-lenient", "sliding", "sliding-grid", "ball"];

/// A built-in problem in terms of text, as users' programs meet it.
pub(crate) trait Statement: Oracle {
    /// The optimized solver's answer.
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>, Unsolved>;
}

/// Why a built-in solver gives no answer.
#[derive(Debug)]
pub(crate) enum Unsolved {
    Illegal(Invalid),
    /// It finds the moves only on boards with at most this many cells.
    TooManyCells(usize),
}

#[derive(Debug, thiserror::Error)]
enum BuiltinError {
    #[error("{}", invalid.in_file(file))]
    Illegal { file: String, invalid: Invalid },
    #[error("{file}: --moves takes boards of at most {most} cells")]
    TooManyCells { file: String, most: usize },
    #[error("--moves is for sliding and sliding-grid")]
    NoSteps,
}

impl Cause for BuiltinError {}

impl From<Invalid> for Unsolved {
    fn from(invalid: Invalid) -> Self {
        Unsolved::Illegal(invalid)
    }
}

impl Unsolved {
    pub fn in_file(self, file: &str) -> Error {
        let file = file.to_owned();
        Error::from(match self {
            Unsolved::Illegal(invalid) => BuiltinError::Illegal { file, invalid },
            Unsolved::TooManyCells(most) => BuiltinError::TooManyCells { file, most },
        })
    }
}

#[derive(Clone)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub about: &'static str,
    pub statement: Arc<dyn Statement>,
    /// The same problem, where an answer must also give the steps that prove it.
    with_steps: Option<Arc<dyn Statement>>,
    /// The statement's own limit for users' programs, if it has one.
    pub time_limit: Option<Duration>,
    /// Every path through the optimized solver, by name, each with the oracle. There is at least one.
    pub solvers: Vec<(String, Arc<dyn AnyProblem>)>,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "2048" => game2048::builtin(Rules::Strict),
            "2048-lenient" => game2048::builtin(Rules::Lenient),
            "sliding" => sliding::builtin(sliding::Shape::FourByFour),
            "sliding-grid" => sliding::builtin(sliding::Shape::Any),
            "ball" => ball::builtin(),
            _ => return None,
        })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().filter_map(Self::named)
    }

    pub fn format(&self) -> Arc<dyn Format> {
        self.solvers[0].1.clone()
    }

    /// Fails unless `problem` is a built-in one whose answers can come with steps.
    pub fn statement_with_steps(problem: Option<&Builtin>) -> Result<Arc<dyn Statement>, Error> {
        let statement = problem.and_then(|builtin| builtin.with_steps.clone());
        statement.ok_or_else(|| BuiltinError::NoSteps.into())
    }
}

fn solver(path: &str, problem: impl AnyProblem + 'static) -> (String, Arc<dyn AnyProblem>) {
    (format!("built-in{}{path}", if path.is_empty() { "" } else { ":" }), Arc::new(problem))
}

/// Reads an input for `solve`, which like any contest program does not mind where lines break.
fn read_leniently<T>(
    text: &[u8],
    read: impl Fn(&mut Source<'_>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    input::read(text, &read)
        .or_else(|invalid| input::read_any_layout(text, &read).map_err(|_| invalid))
}

/// Appends numbers as one line.
fn push_line<N: Into<i128>>(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = N>) {
    for number in numbers {
        input::push_integer(out, number.into());
        out.push(b' ');
    }
    out.pop();
    out.push(b'\n');
}
