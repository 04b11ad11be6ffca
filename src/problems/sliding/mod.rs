//! The sliding puzzle: whether a board can be solved, and how.

mod format;
mod sampler_v1;

use std::sync::Arc;

use duipai_reference::sliding as oracle;

use super::{Builtin, Statement, Unsolved, read_leniently, solver};
use crate::evaluation::Failure;
use crate::evaluation::compare::{Comparison, Tokens};
use crate::input;
use crate::judge::Oracle;
use crate::solvers::sliding::{self as fast, Slide, SolveError};
use crate::subject::rust::from_closures;
use crate::{Invalid, Outcome, Problem, Source};
use format::{Board, MAX_SIDE};

pub(crate) use format::Shape;

/// The oracle is not asked about a larger area of disorder, as it would give up after a second.
const MAX_DISORDER: usize = 12_000;

/// `sliding`, with `solver` under test. It gets the tiles row by row, with 0 for the blank.
pub fn sliding(solver: impl Fn(&[u8; 16]) -> bool + Send + Sync + 'static) -> impl Problem {
    solvability(Shape::FourByFour, move |board| {
        solver(&std::array::from_fn(|at| board.tiles[at] as u8))
    })
}

/// `sliding-grid`, with `solver` under test. It gets the rows, the columns and the tiles.
pub fn sliding_grid(
    solver: impl Fn(usize, usize, &[u32]) -> bool + Send + Sync + 'static,
) -> impl Problem {
    solvability(Shape::Any, move |board| solver(board.rows, board.cols, &board.tiles))
}

fn solvability(
    shape: Shape,
    solver: impl Fn(&Board) -> bool + Send + Sync + 'static,
) -> impl Problem {
    from_closures(
        shape.name(),
        move |source| shape.read(source),
        solver,
        |board, &said| board.judge(yes_or_no(said)),
    )
}

/// `sliding-grid` with the built-in solver, on boards of at most this side.
pub(crate) fn small_grid(side: usize) -> impl Problem {
    let read = move |source: &mut Source<'_>| Shape::Any.read_up_to(side, source);
    from_closures("sliding-grid", read, Board::is_solvable, |board, &said| {
        board.judge(yes_or_no(said))
    })
}

/// The problem of finding the moves on any board, with `solver` under test.
pub fn sliding_moves(
    solver: impl Fn(usize, usize, &[u32]) -> Result<Vec<Slide>, SolveError> + Send + Sync + 'static,
) -> impl Problem {
    solution(Shape::Any, move |board| solver(board.rows, board.cols, &board.tiles))
}

/// The problem of finding the moves, with `solver` under test.
fn solution(
    shape: Shape,
    solver: impl Fn(&Board) -> Result<Vec<Slide>, SolveError> + Send + Sync + 'static,
) -> impl Problem {
    let judge = |board: &Board, solved: &Result<Vec<Slide>, SolveError>| match solved {
        Ok(slides) if board.rows == board.cols && slides.len() > 5 * board.rows.pow(3) => {
            Outcome::fail(format!("{} moves are more than 5n^3", slides.len()))
        }
        Ok(slides) => board.replay(&letters(slides)),
        Err(SolveError::Unsolvable) => board.judge(yes_or_no(false)),
        Err(SolveError::TooLarge) if board.tiles.len() > fast::MAX_SOLVE_CELLS => {
            Outcome::undecided()
        }
        Err(error) => Outcome::fail(format!("a legal board was refused: {error}")),
    };
    from_closures(shape.name(), move |source| shape.read(source), solver, judge)
}

pub(super) fn builtin(shape: Shape) -> Builtin {
    let (about, mut solvers) = match shape {
        Shape::FourByFour => (
            "say whether a 15-puzzle can be solved",
            vec![
                solver("", sliding(fast::is_solvable_4x4)),
                solver("portable", sliding(fast::is_solvable_4x4_portable)),
            ],
        ),
        Shape::Any => (
            "the same on any board up to 1000x1000",
            vec![solver("", solvability(shape, Board::is_solvable))],
        ),
    };
    solvers.push(solver("moves", solution(shape, Board::solve)));
    Builtin {
        name: shape.name(),
        about,
        statement: Arc::new(shape),
        with_steps: Some(Arc::new(WithMoves(shape))),
        time_limit: None,
        solvers,
    }
}

fn yes_or_no(solvable: bool) -> &'static [u8] {
    if solvable { b"YES\n" } else { b"NO\n" }
}

fn letters(slides: &[Slide]) -> String {
    let letter = |slide: &Slide| match slide {
        Slide::Up => 'U',
        Slide::Down => 'D',
        Slide::Left => 'L',
        Slide::Right => 'R',
    };
    slides.iter().map(letter).collect()
}

impl Shape {
    fn name(self) -> &'static str {
        if self == Shape::Any { "sliding-grid" } else { "sliding" }
    }

    fn read(self, source: &mut Source<'_>) -> Result<Board, Invalid> {
        self.read_up_to(MAX_SIDE, source)
    }

    fn read_up_to(self, side: usize, source: &mut Source<'_>) -> Result<Board, Invalid> {
        input::sampler_v1::propose(source, |proposer| sampler_v1::propose(proposer, self, side));
        format::read(source, self, side)
    }
}

impl Board {
    fn is_solvable(&self) -> bool {
        fast::is_solvable(self.rows, self.cols, &self.tiles) == Some(true)
    }

    fn solve(&self) -> Result<Vec<Slide>, SolveError> {
        fast::solve(self.rows, self.cols, &self.tiles)
    }

    fn replay(&self, moves: &str) -> Outcome {
        match oracle::replay(self.rows, self.cols, &self.tiles, moves) {
            Ok(()) => Outcome::pass(),
            Err(fault) => {
                Failure { actual: Some(moves.into()), ..Failure::wrong_answer(fault.to_string()) }
                    .into()
            }
        }
    }

    /// The cells from the first row and column with a misplaced tile to the far corner.
    fn disorder(&self) -> usize {
        let misplaced = (0..self.tiles.len()).filter(|&at| self.tiles[at] as usize != at + 1);
        let corner = misplaced.fold((self.rows, self.cols), |(row, col), at| {
            (row.min(at / self.cols), col.min(at % self.cols))
        });
        (self.rows - corner.0) * (self.cols - corner.1)
    }

    fn expected(&self) -> Option<bool> {
        if let Some(known) = sampler_v1::known_answer(self) {
            return Some(known);
        }
        let is_too_hard = self.tiles.len() > MAX_DISORDER && self.disorder() > MAX_DISORDER;
        if is_too_hard { None } else { oracle::solvable(self.rows, self.cols, &self.tiles) }
    }

    fn judge(&self, output: &[u8]) -> Outcome {
        let says =
            |solvable| Outcome::unless(Comparison::default().mismatch(yes_or_no(solvable), output));
        match self.expected() {
            Some(solvable) => says(solvable),
            None if says(true).is_failure() && says(false).is_failure() => Failure {
                actual: Some(output.to_vec()),
                ..Failure::wrong_answer("expected YES or NO")
            }
            .into(),
            None => Outcome::undecided(),
        }
    }
}

impl Statement for Shape {
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>, Unsolved> {
        let board = read_leniently(input, |source| self.read(source))?;
        let solvable = match self {
            Shape::FourByFour => {
                fast::is_solvable_4x4(&std::array::from_fn(|at| board.tiles[at] as u8))
            }
            Shape::Any => board.is_solvable(),
        };
        Ok(yes_or_no(solvable).to_vec())
    }
}

impl Oracle for Shape {
    fn judge(&self, input: &[u8], output: &[u8]) -> Result<Outcome, Invalid> {
        Ok(input::read(input, |source| self.read(source))?.judge(output))
    }

    fn expected(&self, input: &[u8]) -> Option<Vec<u8>> {
        Some(yes_or_no(input::read(input, |source| self.read(source)).ok()?.expected()?).to_vec())
    }
}

/// The problem whose answer is `NO`, or `YES` with the number of moves and the way that the blank
/// goes in each.
struct WithMoves(Shape);

impl Statement for WithMoves {
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>, Unsolved> {
        match read_leniently(input, |source| self.0.read(source))?.solve() {
            Ok(slides) => Ok(format!("YES\n{}\n{}\n", slides.len(), letters(&slides)).into_bytes()),
            Err(SolveError::Unsolvable) => Ok(yes_or_no(false).to_vec()),
            // The format has accepted the board, so only its size is left to object to.
            Err(_) => Err(Unsolved::TooManyCells(fast::MAX_SOLVE_CELLS)),
        }
    }
}

impl Oracle for WithMoves {
    fn judge(&self, input: &[u8], output: &[u8]) -> Result<Outcome, Invalid> {
        let board = input::read(input, |source| self.0.read(source))?;
        let tokens: Vec<_> = Tokens::new(output).take(4).map(String::from_utf8_lossy).collect();
        Ok(match &tokens[..] {
            [no] if no == "NO" => board.judge(output),
            [yes, count, moves @ ..]
                if yes == "YES" && moves.len() < 2 && count.parse() == Ok(moves.concat().len()) =>
            {
                board.replay(&moves.concat())
            }
            _ => Outcome::fail(
                "expected NO, or YES, the number of moves, and that many letters as one word",
            ),
        })
    }

    fn expected(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }
}
