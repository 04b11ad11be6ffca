//! The parts of 2048's input format: a number of moves, then each move's new tile and slide.

use std::ops::RangeInclusive;

use duipai_reference::game2048 as oracle;

use crate::input::OptionNotation;
use crate::solvers::game2048::{Direction, Game, Move};
use crate::{Invalid, Source};

pub(super) const MAX_MOVES: usize = 1_000_000;
/// Both are in the order in which [`Direction`] is declared.
pub(super) const LETTERS: [&str; 4] = ["U", "D", "L", "R"];
pub(super) const DIRECTIONS: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

#[inline]
pub(super) fn read(
    source: &mut Source<'_>,
    game: &mut impl GameTracker,
) -> Result<Vec<Move>, Invalid> {
    let count = source.count("N", 0..=MAX_MOVES)?;
    source.end_line()?;
    source.repeat(count, |source| {
        let cell = source.pick_available::<RowAndColumn>(|cell| game.is_free(cell))?;
        let tile = [2, 4][source.token("the tile", &["2", "4"])?];
        let direction = DIRECTIONS[source.token("the direction", &LETTERS)?];
        source.end_line()?;
        let step = Move { row: cell / 4, col: cell % 4, tile, direction };
        game.play(step);
        Ok(step)
    })
}

/// The cells `0..16`, row by row, each written as its row and column from 1.
struct RowAndColumn;

impl OptionNotation for RowAndColumn {
    const NAME: &str = "cell";
    const OPTIONS: u8 = 16;

    #[inline]
    fn read(
        mut integer: impl FnMut(&str, RangeInclusive<u8>) -> Result<u8, Invalid>,
    ) -> Result<u8, Invalid> {
        let row = integer("the row", 1..=4)?;
        let column = integer("the column", 1..=4)?;
        Ok((row - 1) * 4 + (column - 1))
    }

    #[inline]
    fn write(cell: u8, out: &mut Vec<u8>) {
        out.extend_from_slice(&[b'1' + cell / 4, b' ', b'1' + cell % 4]);
    }

    fn unavailable(cell: u8) -> String {
        let row = cell / 4 + 1;
        let column = cell % 4 + 1;
        format!("a tile must appear on an empty cell, but row {row}, column {column} is occupied")
    }
}

/// Plays a game as it is read, since where a tile may appear depends on the board.
pub(super) trait GameTracker {
    /// Whether a tile may appear on this cell. Once the game is over, any cell will do.
    fn is_free(&self, cell: u8) -> bool;
    fn play(&mut self, step: Move);
}

/// Plays with the oracle, so that a bug in the solver cannot hide the inputs that show it.
#[derive(Clone, Copy, Default)]
pub(super) struct OracleGame {
    board: oracle::Board,
    is_over: bool,
}

impl OracleGame {
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = u8> {
        (0..16).filter(|&cell| self.is_empty(cell))
    }

    fn is_empty(&self, cell: u8) -> bool {
        self.board[usize::from(cell / 4)][usize::from(cell % 4)] == 0
    }
}

impl GameTracker for OracleGame {
    fn is_free(&self, cell: u8) -> bool {
        self.is_over || self.is_empty(cell)
    }

    fn play(&mut self, step: Move) {
        if !self.is_over {
            let oracle::Move { row, col, tile, direction } = for_oracle(&step);
            self.board[row][col] = tile;
            self.board = oracle::slide(&self.board, direction);
            self.is_over = oracle::is_full(&self.board);
        }
    }
}

impl GameTracker for Game {
    #[inline]
    fn is_free(&self, cell: u8) -> bool {
        self.is_empty(cell / 4, cell % 4) || self.is_full()
    }

    #[inline]
    fn play(&mut self, step: Move) {
        self.step(step);
    }
}

pub(super) fn for_oracle(step: &Move) -> oracle::Move {
    let direction = match step.direction {
        Direction::Up => oracle::Direction::Up,
        Direction::Down => oracle::Direction::Down,
        Direction::Left => oracle::Direction::Left,
        Direction::Right => oracle::Direction::Right,
    };
    oracle::Move { row: step.row.into(), col: step.col.into(), tile: step.tile.into(), direction }
}
