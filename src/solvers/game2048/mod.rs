//! 2048, exact up to the largest possible tile, 131072.
//!
//! ```
//! use duipai::solvers::game2048::{Direction, Move, Outcome, Rules, play};
//!
//! let two = Move { row: 0, col: 3, tile: 2, direction: Direction::Left };
//! let board = [[4, 0, 0, 0], [0; 4], [0; 4], [0; 4]];
//! assert_eq!(play(&[two, two], Rules::Strict), Ok(Outcome::Board(board)));
//! ```

mod portable;
#[cfg(target_arch = "x86_64")]
mod simd;

/// The side that the tiles slide towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Towards row 3.
    Down,
    /// Towards column 0.
    Left,
    /// Towards column 3.
    Right,
}

/// A tile appears on an empty cell, then the board slides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The new tile's row, 0 to 3.
    pub row: u8,
    /// The new tile's column, 0 to 3.
    pub col: u8,
    /// The new tile's value, 2 or 4.
    pub tile: u8,
    /// Where the board then slides.
    pub direction: Direction,
}

impl Move {
    fn is_well_formed(self) -> bool {
        self.row < 4 && self.col < 4 && matches!(self.tile, 2 | 4)
    }

    fn cell(self) -> usize {
        usize::from(self.row * 4 + self.col)
    }

    fn exponent(self) -> u8 {
        self.tile / 2
    }
}

/// When a board that is full after a slide ends the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Always.
    Strict,
    /// Only if another move follows.
    Lenient,
}

/// How a game stands after its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The tiles' values, row by row from the top. An empty cell holds 0.
    Board([[u32; 4]; 4]),
    /// The board filled up.
    GameOver,
}

/// A move with a field out of range, or whose tile lands on another while the game lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move at index {index} does not put a 2 or a 4 on an empty cell")]
pub struct IllegalMove {
    /// The move's place in the list.
    pub index: usize,
}

/// Plays a game from the empty board, with SIMD if the processor has it.
///
/// # Errors
///
/// The first illegal move. Moves after the end of the game need only have their fields in range.
pub fn play(moves: &[Move], rules: Rules) -> Result<Outcome, IllegalMove> {
    play_on(advance, moves, rules)
}

/// [`play`] without SIMD.
///
/// # Errors
///
/// As for [`play`].
pub fn play_portable(moves: &[Move], rules: Rules) -> Result<Outcome, IllegalMove> {
    play_on(portable::advance, moves, rules)
}

/// A game in progress, for callers that get their moves one at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    cells: Cells,
    moved_when_full: bool,
}

impl Game {
    /// An empty board.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the cell is on the board and holds no tile.
    #[inline]
    pub fn is_empty(&self, row: u8, col: u8) -> bool {
        row < 4 && col < 4 && self.cells[usize::from(row * 4 + col)] == 0
    }

    /// Whether no cell is empty, so that no later move changes the board.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.cells.iter().fold(true, |full, &cell| full & (cell != 0))
    }

    /// Plays a move. An illegal one, or one after the end of the game, leaves the board alone.
    #[inline]
    pub fn step(&mut self, step: Move) {
        if advance(&mut self.cells, &[step]) == 0 {
            self.moved_when_full = self.is_full();
        }
    }

    /// How the game stands if no more moves come.
    pub fn outcome(&self, rules: Rules) -> Outcome {
        let is_over = match rules {
            Rules::Strict => self.is_full(),
            Rules::Lenient => self.moved_when_full,
        };
        if is_over {
            return Outcome::GameOver;
        }
        let value = |exponent: u8| if exponent == 0 { 0 } else { 1 << exponent };
        let row = |row: usize| std::array::from_fn(|col| value(self.cells[row * 4 + col]));
        Outcome::Board(std::array::from_fn(row))
    }
}

/// Each tile's exponent, row by row; 0 for an empty cell.
type Cells = [u8; 16];

/// For each [`Direction`], the cells line by line, starting at the wall that they slide to.
const LINES: [[u8; 16]; 4] = [
    [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15],
    [15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0],
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0],
];

/// Plays moves until one is malformed or finds its cell taken, and returns how many it played.
///
/// On a full board every cell is taken, so this one check is also the game-over test.
#[inline]
fn advance(cells: &mut Cells, moves: &[Move]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(played) = simd::advance(cells, moves) {
        return played;
    }
    portable::advance(cells, moves)
}

fn play_on(
    advance: fn(&mut Cells, &[Move]) -> usize,
    moves: &[Move],
    rules: Rules,
) -> Result<Outcome, IllegalMove> {
    let mut game = Game::new();
    let played = advance(&mut game.cells, moves);
    let is_full = game.is_full();
    // A move that was not played is only legal if it is well-formed and the game was over.
    let is_illegal = |step: &Move| !is_full || !step.is_well_formed();
    if let Some(offset) = moves[played..].iter().position(is_illegal) {
        return Err(IllegalMove { index: played + offset });
    }
    game.moved_when_full = played < moves.len();
    Ok(game.outcome(rules))
}

#[cfg(test)]
mod tests {
    use duipai_reference::game2048 as reference;

    use super::*;

    #[test]
    fn every_line_slides_as_in_the_reference() {
        let directions = [
            (Direction::Up, reference::Direction::Up),
            (Direction::Down, reference::Direction::Down),
            (Direction::Left, reference::Direction::Left),
            (Direction::Right, reference::Direction::Right),
        ];
        let outcome = |cells| Game { cells, moved_when_full: false }.outcome(Rules::Lenient);
        for code in 0..18_usize.pow(4) {
            for (direction, plain) in directions {
                let is_row = matches!(direction, Direction::Left | Direction::Right);
                let cell = |line, at| if is_row { line % 4 * 4 + at } else { at * 4 + line % 4 };
                let mut cells = [0; 16];
                for at in 0..4 {
                    cells[cell(code, at)] = (code / 18_usize.pow(at as u32) % 18) as u8;
                }
                let row = cell(code + 1, 2) / 4;
                let col = cell(code + 1, 2) % 4;
                let Outcome::Board(mut board) = outcome(cells) else { unreachable!() };
                board[row][col] = 2;
                let expected = Outcome::Board(reference::slide(&board, plain));
                for engine in [advance, portable::advance] {
                    let step = Move { row: row as u8, col: col as u8, tile: 2, direction };
                    let mut cells = cells;
                    assert_eq!((engine(&mut cells, &[step]), outcome(cells)), (1, expected));
                }
            }
        }
    }
}
