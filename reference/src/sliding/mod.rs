//! The sliding puzzle, decided by moving tiles and never by parity.
//!
//! A board lists its tiles row by row, with 0 for the blank. The goal is `1 2 ... 0`.

mod reduce;
mod table;

use std::fmt;

/// Whether legal moves can take the board to the goal.
///
/// Boards of up to 9 cells are looked up in a breadth-first search from the goal. On larger ones,
/// legal moves bring the top rows and left columns home until such a board is left.
///
/// `None` if the tiles are not a permutation of that shape, or if the reduction takes more than
/// about a second's work. That allows any board of 10,000 cells that is about square, any 2x1000
/// board, and a board of any size whose disorder is confined to such a bottom right corner.
pub fn solvable(rows: usize, cols: usize, tiles: &[u32]) -> Option<bool> {
    if !is_board(rows, cols, tiles) {
        None
    } else if tiles.len() <= table::MAX_CELLS {
        Some(table::reaches_goal(rows, cols, tiles))
    } else if rows == 1 || cols == 1 {
        // The only choice on a line is where the blank stops: slide it to the end.
        let mut line = tiles.to_vec();
        line[blank_cell(tiles)..].rotate_left(1);
        Some(first_misplaced(&line).is_none())
    } else {
        let (rows, cols, corner) = reduce::to_small_corner(rows, cols, tiles)?;
        Some(table::reaches_goal(rows, cols, &corner))
    }
}

/// Why a list of moves is not a solution. Its text counts from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(String);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}

/// Plays `moves`, one of `U D L R` for each step of the blank, and checks that they reach the goal.
///
/// # Errors
///
/// Tiles that are not a board, the first illegal move, or the first tile that ends misplaced.
pub fn replay(rows: usize, cols: usize, tiles: &[u32], moves: &str) -> Result<(), Fault> {
    if !is_board(rows, cols, tiles) {
        return Err(Fault(format!("the tiles are not a {rows}x{cols} board")));
    }
    let mut tiles = tiles.to_vec();
    let mut row = blank_cell(&tiles) / cols;
    let mut col = blank_cell(&tiles) % cols;
    for (number, letter) in (1_u64..).zip(moves.chars()) {
        let blank = row * cols + col;
        match letter {
            'U' if row > 0 => row -= 1,
            'D' if row + 1 < rows => row += 1,
            'L' if col > 0 => col -= 1,
            'R' if col + 1 < cols => col += 1,
            'U' | 'D' | 'L' | 'R' => {
                let place = format!("row {}, column {}", row + 1, col + 1);
                let why = format!("takes the blank off the board from {place}");
                return Err(Fault(format!("move {number} ({letter}) {why}")));
            }
            _ => return Err(Fault(format!("move {number} is {letter:?}, not U, D, L or R"))),
        }
        tiles.swap(blank, row * cols + col);
    }
    match first_misplaced(&tiles) {
        None => Ok(()),
        Some(cell) => Err(Fault(format!(
            "at the end, row {}, column {} holds {} instead of {}",
            cell / cols + 1,
            cell % cols + 1,
            tiles[cell],
            goal_tile(cell, tiles.len()),
        ))),
    }
}

fn is_board(rows: usize, cols: usize, tiles: &[u32]) -> bool {
    let mut sorted = tiles.to_vec();
    sorted.sort_unstable();
    rows.checked_mul(cols) == Some(tiles.len())
        && !tiles.is_empty()
        && sorted.into_iter().zip(0..).all(|(tile, expected)| tile == expected)
}

fn blank_cell(tiles: &[u32]) -> usize {
    tiles.iter().position(|&tile| tile == 0).expect("a board has a blank")
}

fn goal_tile(cell: usize, cells: usize) -> u32 {
    if cell + 1 == cells { 0 } else { cell as u32 + 1 }
}

fn first_misplaced(tiles: &[u32]) -> Option<usize> {
    (0..tiles.len()).find(|&cell| tiles[cell] != goal_tile(cell, tiles.len()))
}

/// A row and a column.
type Cell = (usize, usize);

fn neighbours((row, col): Cell, rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
    [(row + 1, col), (row, col + 1), (row.wrapping_sub(1), col), (row, col.wrapping_sub(1))]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
