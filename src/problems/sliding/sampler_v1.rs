//! What sampler 1 proposes for the sliding puzzle: boards made by legal moves from the goal,
//! perhaps with two tiles then swapped.
//!
//! Small ones lie near the goal. Large ones, which the oracle cannot decide, have an answer known
//! by construction: the moves follow from the board's shape and where the blank ends, so they can
//! be played again from the text alone.
//!
//! **Frozen**, with its tuned numbers: replay tokens name these boards, and stored ones are judged
//! by making them again.

use super::format::{Board, MAX_SIDE, Shape};
use crate::input::Size;
use crate::input::sampler_v1::{Proposer, Rng};
use crate::problems::push_line;

/// Boards with more cells than this are scrambled all over.
const MAX_SMALL_CELLS: usize = 2500;
const SCRAMBLING_MOVES_PER_CELL: usize = 3;

/// A board on which the blank moves about.
struct BlankWalk {
    board: Board,
    blank: (usize, usize),
}

impl BlankWalk {
    fn from_goal(rows: usize, cols: usize) -> Self {
        let tiles = (1..(rows * cols) as u32).chain([0]).collect();
        Self { board: Board { rows, cols, tiles }, blank: (rows - 1, cols - 1) }
    }

    /// Slides the blank along its row and then its column. Returns the number of moves.
    fn go_to(&mut self, (row, col): (usize, usize)) -> usize {
        let towards = |from: usize, to: usize| if from < to { from + 1 } else { from - 1 };
        let moves = self.blank.0.abs_diff(row) + self.blank.1.abs_diff(col);
        for _ in 0..moves {
            let (r, c) = self.blank;
            self.blank = if c == col { (towards(r, row), c) } else { (r, towards(c, col)) };
            let cols = self.board.cols;
            self.board.tiles.swap(r * cols + c, self.blank.0 * cols + self.blank.1);
        }
        moves
    }

    /// Goes from one random cell to the next until it has made at least `moves` moves.
    fn wander(&mut self, rng: &mut Rng, moves: usize) {
        let mut made = 0;
        while made < moves {
            made += self.go_to((rng.index(self.board.rows), rng.index(self.board.cols))).max(1);
        }
    }
}

/// The one large scrambled board of this shape with its blank in this cell.
fn scrambled(rows: usize, cols: usize, blank: usize) -> Board {
    let mut walk = BlankWalk::from_goal(rows, cols);
    let mut rng = Rng::new(blank as u64, 0, (rows * MAX_SIDE + cols) as u64);
    walk.wander(&mut rng, SCRAMBLING_MOVES_PER_CELL * rows * cols);
    walk.go_to((blank / cols, blank % cols));
    walk.board
}

/// Yes for a large [`scrambled`] board, and no for one with two of its tiles swapped.
pub(super) fn known_answer(board: &Board) -> Option<bool> {
    if board.tiles.len() <= MAX_SMALL_CELLS {
        return None;
    }
    let made = scrambled(board.rows, board.cols, board.tiles.iter().position(|&tile| tile == 0)?);
    match made.tiles.iter().zip(&board.tiles).filter(|(a, b)| a != b).take(3).count() {
        0 => Some(true),
        2 => Some(false),
        _ => None,
    }
}

pub(super) fn propose(
    proposer: &mut Proposer<'_>,
    shape: Shape,
    max_side: usize,
) -> Option<Vec<u8>> {
    // The other cases are shuffles, which the oracle often cannot decide on a large board.
    let is_wanted = match (shape, proposer.size()) {
        (Shape::Any, Size::Max) => !matches!(proposer.index() % 8, 2 | 7),
        (Shape::Any, Size::Large | Size::Huge) => !proposer.rng().one_in(12),
        _ => proposer.rng().one_in(4),
    };
    if !is_wanted {
        return None;
    }
    let mut text = Vec::new();
    let mut rows = 4;
    let mut cols = 4;
    if shape == Shape::Any {
        rows = proposer.count(max_side, 1);
        cols = proposer.count(max_side, rows);
        push_line(&mut text, [rows as u32, cols as u32]);
    }
    let rng = proposer.rng();
    let cells = rows * cols;
    let mut board = if cells > MAX_SMALL_CELLS {
        scrambled(rows, cols, rng.index(cells))
    } else {
        let mut walk = BlankWalk::from_goal(rows, cols);
        let moves = rng.any_scale(2 * cells as i128);
        walk.wander(rng, moves as usize);
        walk.board
    };
    let a = rng.index(cells);
    let b = rng.index(cells);
    if rng.one_in(2) && board.tiles[a] != 0 && board.tiles[b] != 0 {
        board.tiles.swap(a, b);
    }
    for row in board.tiles.chunks(cols) {
        push_line(&mut text, row.iter().copied());
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oracle_agrees_with_the_construction() {
        let mut board = scrambled(51, 50, 1234);
        for expected in [true, false] {
            assert_eq!(known_answer(&board), Some(expected));
            assert_eq!(duipai_reference::sliding::solvable(51, 50, &board.tiles), Some(expected));
            board.tiles.swap(usize::from(expected), 7);
        }
        assert_eq!(known_answer(&board), None);
    }
}
