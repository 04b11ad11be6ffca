//! Boards made by legal moves from the goal, perhaps with two tiles then swapped.
//!
//! Small ones lie near the goal. Large ones, which the oracle cannot decide, have an answer known
//! by construction: the moves follow from the board's shape and where the blank ends, so they can
//! be played again from the text alone.

use super::{Board, MAX_SIDE, Shape};
use crate::input::Size;
use crate::input::sampler_v1::{Rng, Sampler};
use crate::problems::push_line;

/// Boards with more cells than this are scrambled all over.
const LARGE: usize = 2500;

struct Walk {
    board: Board,
    blank: (usize, usize),
}

impl Walk {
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
            self.board
                .tiles
                .swap(r * self.board.cols + c, self.blank.0 * self.board.cols + self.blank.1);
        }
        moves
    }

    fn wander(&mut self, rng: &mut Rng, moves: usize) {
        let mut made = 0;
        while made < moves {
            made += self.go_to((rng.index(self.board.rows), rng.index(self.board.cols))).max(1);
        }
    }
}

/// The one large scrambled board of this shape with its blank in this cell.
fn scrambled(rows: usize, cols: usize, blank: usize) -> Board {
    let mut walk = Walk::from_goal(rows, cols);
    walk.wander(&mut Rng::new(blank as u64, 0, (rows * MAX_SIDE + cols) as u64), 3 * rows * cols);
    walk.go_to((blank / cols, blank % cols));
    walk.board
}

/// Yes for a large [`scrambled`] board, and no for one with two of its tiles swapped.
pub(super) fn known_answer(board: &Board) -> Option<bool> {
    if board.tiles.len() <= LARGE {
        return None;
    }
    let made = scrambled(board.rows, board.cols, board.tiles.iter().position(|&tile| tile == 0)?);
    match made.tiles.iter().zip(&board.tiles).filter(|(a, b)| a != b).take(3).count() {
        0 => Some(true),
        2 => Some(false),
        _ => None,
    }
}

pub(super) fn propose(sampler: &mut Sampler, shape: Shape, side: usize) -> Option<Vec<u8>> {
    let is_wanted = match (shape, sampler.size()) {
        (Shape::Any, Size::Max) => !matches!(sampler.index % 8, 2 | 7),
        (Shape::Any, Size::Large | Size::Huge) => !sampler.rng.one_in(12),
        _ => sampler.rng.one_in(4),
    };
    if !is_wanted {
        return None;
    }
    let (mut text, mut rows, mut cols) = (Vec::new(), 4, 4);
    if shape == Shape::Any {
        rows = sampler.side(side, 1);
        cols = sampler.side(side, rows);
        push_line(&mut text, [rows as u32, cols as u32]);
    }
    let (rng, cells) = (&mut sampler.rng, rows * cols);
    let mut board = if cells > LARGE {
        scrambled(rows, cols, rng.index(cells))
    } else {
        let (mut walk, moves) = (Walk::from_goal(rows, cols), rng.any_scale(2 * cells as i128));
        walk.wander(rng, moves as usize);
        walk.board
    };
    let (a, b) = (rng.index(cells), rng.index(cells));
    if rng.one_in(2) && board.tiles[a] != 0 && board.tiles[b] != 0 {
        board.tiles.swap(a, b);
    }
    board.tiles.chunks(cols).for_each(|row| push_line(&mut text, row.iter().copied()));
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
