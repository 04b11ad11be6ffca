//! Brings rows and columns home by legal moves.
//!
//! [`Puzzle::move_blank`] is the only code that changes the board, and [`Puzzle::fix`] checks each
//! tile that is left behind, so a flaw in the route-finding can panic but cannot mislead.

use std::collections::VecDeque;

use super::{Cell, neighbours, table};

/// Moves and searched cells allowed for one board: about a second's worth.
const WORK_BUDGET: usize = 50_000_000;

/// The shape and tiles of the bottom right corner, renumbered as a board of its own, once all
/// other tiles are home. Both sides must be 2 or more. `None` if the budget runs out.
pub(super) fn to_small_corner(
    rows: usize,
    cols: usize,
    tiles: &[u32],
) -> Option<(usize, usize, Vec<u32>)> {
    let mut puzzle = Puzzle::new(rows, cols, tiles);
    let mut top = 0;
    let mut left = 0;
    while (rows - top) * (cols - left) > table::MAX_CELLS {
        if rows - top >= cols - left {
            puzzle.bring_line_home(cols - left, |depth, along| (top + depth, left + along))?;
            top += 1;
        } else {
            puzzle.bring_line_home(rows - top, |depth, along| (top + along, left + depth))?;
            left += 1;
        }
    }
    let corner: Vec<usize> =
        (top..rows).flat_map(|row| (left..cols).map(move |col| row * cols + col)).collect();
    let renumber = |tile: u32| match corner.iter().position(|&home| home + 1 == tile as usize) {
        Some(home) => home as u32 + 1,
        None => 0,
    };
    let tiles = corner.iter().map(|&cell| renumber(puzzle.tiles[cell])).collect();
    Some((rows - top, cols - left, tiles))
}

struct Puzzle {
    rows: usize,
    cols: usize,
    tiles: Vec<u32>,
    /// Where each tile is, the blank first.
    places: Vec<Cell>,
    /// Cells that routes must avoid.
    fixed: Vec<bool>,
    /// For each cell, the last search that met it and its next step towards that search's target.
    next_steps: Vec<(usize, Cell)>,
    searches: usize,
    queue: VecDeque<Cell>,
    work: usize,
}

impl Puzzle {
    fn new(rows: usize, cols: usize, tiles: &[u32]) -> Self {
        let mut places = vec![(0, 0); tiles.len()];
        for (cell, &tile) in tiles.iter().enumerate() {
            places[tile as usize] = (cell / cols, cell % cols);
        }
        Self {
            rows,
            cols,
            tiles: tiles.to_vec(),
            places,
            fixed: vec![false; tiles.len()],
            next_steps: vec![(0, (0, 0)); tiles.len()],
            searches: 0,
            queue: VecDeque::with_capacity(16),
            work: 0,
        }
    }

    fn index(&self, (row, col): Cell) -> usize {
        row * self.cols + col
    }

    /// The tile whose home this is.
    fn owner(&self, home: Cell) -> usize {
        self.index(home) + 1
    }

    /// Solves the line of cells `at(0, 0..length)`. `at(1, _)` and `at(2, _)` lie behind it.
    fn bring_line_home(&mut self, length: usize, at: impl Fn(usize, usize) -> Cell) -> Option<()> {
        let last = length - 1;
        for along in 0..last {
            self.push_tile(self.owner(at(0, along)), at(0, along));
            self.fix(at(0, along));
            if self.work > WORK_BUDGET {
                return None;
            }
        }
        // The last cell is a dead end, so its tile is turned in together with its neighbour.
        let tile = self.owner(at(0, last));
        if self.places[0] == at(0, last) {
            self.move_blank(at(1, last));
        }
        if self.places[tile] != at(0, last) {
            self.push_tile(tile, at(2, last));
            self.walk_blank(at(1, last), at(2, last));
            // Each step is a depth behind the line, and a distance back from its last cell.
            let tour = [(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1), (0, 0)];
            for (depth, back) in tour {
                self.move_blank(at(depth, last - back));
            }
            self.move_blank(at(1, last));
        }
        self.fix(at(0, last - 1));
        self.fix(at(0, last));
        Some(())
    }

    fn fix(&mut self, home: Cell) {
        assert_eq!(self.places[self.owner(home)], home, "a tile was left away from home");
        let index = self.index(home);
        self.fixed[index] = true;
    }

    fn push_tile(&mut self, tile: usize, target: Cell) {
        while self.places[tile] != target {
            let place = self.places[tile];
            let ahead = self.step_towards(place, target, place).expect("a tile has a way home");
            self.walk_blank(ahead, place);
            self.move_blank(place);
        }
    }

    /// Takes the blank to `target`: straight while that is possible, then by a search.
    fn walk_blank(&mut self, target: Cell, avoid: Cell) {
        while let Some(next) = self.step_towards(self.places[0], target, avoid) {
            self.move_blank(next);
        }
        self.search_from(target, avoid);
        while self.places[0] != target {
            self.move_blank(self.next_steps[self.index(self.places[0])].1);
        }
    }

    fn step_towards(&self, from: Cell, target: Cell, avoid: Cell) -> Option<Cell> {
        neighbours(from, self.rows, self.cols).find(|&next| {
            distance(next, target) < distance(from, target) && self.is_open(next, avoid)
        })
    }

    fn is_open(&self, cell: Cell, avoid: Cell) -> bool {
        cell != avoid && !self.fixed[self.index(cell)]
    }

    /// Searches breadth-first from `target` until the blank is met.
    fn search_from(&mut self, target: Cell, avoid: Cell) {
        self.searches += 1;
        let start = self.index(target);
        let blank = self.index(self.places[0]);
        self.next_steps[start] = (self.searches, target);
        self.queue.clear();
        self.queue.push_back(target);
        while self.next_steps[blank].0 != self.searches {
            let cell = self.queue.pop_front().expect("the blank has a way round");
            self.work += 1;
            for next in neighbours(cell, self.rows, self.cols) {
                let index = self.index(next);
                if self.is_open(next, avoid) && self.next_steps[index].0 != self.searches {
                    self.next_steps[index] = (self.searches, cell);
                    self.queue.push_back(next);
                }
            }
        }
    }

    fn move_blank(&mut self, to: Cell) {
        assert_eq!(distance(self.places[0], to), 1, "the blank moves one cell at a time");
        let blank = self.index(self.places[0]);
        let next = self.index(to);
        self.places.swap(0, self.tiles[next] as usize);
        self.tiles.swap(blank, next);
        self.work += 1;
    }
}

fn distance(a: Cell, b: Cell) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}
