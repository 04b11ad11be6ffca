//! Solves a board by bringing its top row or left column home, again and again.

use std::collections::VecDeque;

use super::Slide;

/// The board must be solvable.
pub(super) fn solve(rows: usize, cols: usize, tiles: &[u32]) -> Vec<Slide> {
    let mut board = BorderedBoard::new(rows, cols, tiles);
    let mut height = rows;
    let mut width = cols;
    let down = board.stride;
    let right = 1;
    while height.min(width) > 1 && height.max(width) > 2 {
        let corner = board.cell(rows - height, cols - width);
        if height >= width {
            board.solve_line(corner, width, right, down);
            height -= 1;
        } else {
            board.solve_line(corner, height, down, right);
            width -= 1;
        }
    }
    // On a 2x2 board, one tile and the blank decide where the other two tiles are.
    let last = board.cell(rows - 1, cols - 1);
    if height.min(width) > 1 {
        let corner = last - down - right;
        board.carry(corner, corner);
        board.locked[corner] = true;
    }
    board.route_blank(last);
    board.moves
}

/// Cells are numbered within a locked border, so every free cell has four neighbours. A tile goes
/// by the number of its home cell.
struct BorderedBoard {
    stride: usize,
    blank: usize,
    tile_at: Vec<usize>,
    cell_of: Vec<usize>,
    locked: Vec<bool>,
    /// Each cell's row and column, to save dividing.
    coordinates: Vec<(usize, usize)>,
    router: Router,
    moves: Vec<Slide>,
}

/// Buffers that [`BorderedBoard::route_blank`] reuses.
#[derive(Default)]
struct Router {
    /// The next cell on the way to the target, for cells that the search has reached.
    onward: Vec<Option<usize>>,
    reached: Vec<usize>,
    /// Cells to reach, each with its onward cell.
    frontier: VecDeque<(usize, usize)>,
}

impl BorderedBoard {
    fn new(rows: usize, cols: usize, tiles: &[u32]) -> Self {
        let stride = cols + 2;
        let size = (rows + 2) * stride;
        let mut board = Self {
            stride,
            blank: 0,
            tile_at: vec![0; size],
            cell_of: vec![0; size],
            locked: vec![true; size],
            coordinates: (0..size).map(|cell| (cell / stride, cell % stride)).collect(),
            router: Router { onward: vec![None; size], ..Router::default() },
            moves: Vec::new(),
        };
        for (index, &tile) in tiles.iter().enumerate() {
            let cell = board.cell(index / cols, index % cols);
            board.locked[cell] = false;
            match (tile as usize).checked_sub(1) {
                Some(home) => board.put(board.cell(home / cols, home % cols), cell),
                None => board.blank = cell,
            }
        }
        board
    }

    fn cell(&self, row: usize, col: usize) -> usize {
        (row + 1) * self.stride + col + 1
    }

    fn put(&mut self, tile: usize, cell: usize) {
        self.tile_at[cell] = tile;
        self.cell_of[tile] = cell;
    }

    fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - self.stride, cell + self.stride, cell - 1, cell + 1]
    }

    fn distance(&self, a: usize, b: usize) -> usize {
        let (a_row, a_col) = self.coordinates[a];
        let (b_row, b_col) = self.coordinates[b];
        a_row.abs_diff(b_row) + a_col.abs_diff(b_col)
    }

    /// Solves and locks `length` cells from `first`, `along` apart. The free cells lie `inward`.
    fn solve_line(&mut self, first: usize, length: usize, along: usize, inward: usize) {
        let last = first + (length - 1) * along;
        for home in (first..last).step_by(along) {
            self.carry(home, home);
            self.locked[home] = true;
        }
        if self.blank == last {
            self.slide_to(last + inward);
        }
        if self.cell_of[last] != last {
            self.turn_in_last_tile(last, along, inward);
        }
        self.locked[last] = true;
    }

    /// The last cell is a dead end. Its neighbour steps into it, its own tile lines up behind, and
    /// both turn into place.
    fn turn_in_last_tile(&mut self, last: usize, along: usize, inward: usize) {
        let outer = [last, last + inward, last + 2 * inward];
        let inner = outer.map(|cell| cell - along);
        self.carry(last, outer[2]);
        self.route_blank_around(outer[2], outer[1]);
        let step_in = [outer[0], inner[0], inner[1]];
        let line_up = [outer[1], outer[2], inner[2], inner[1]];
        let turn = [inner[0], outer[0], outer[1]];
        for cell in step_in.into_iter().chain(line_up).chain(turn) {
            self.slide_to(cell);
        }
    }

    /// Takes a tile to `target`. Stepping to the side nearer the blank makes it zigzag, at 3 moves
    /// a step instead of 5.
    fn carry(&mut self, tile: usize, target: usize) {
        loop {
            let cell = self.cell_of[tile];
            let ahead = (self.neighbours(cell).into_iter())
                .filter(|&next| !self.locked[next])
                .filter(|&next| self.distance(next, target) < self.distance(cell, target))
                .min_by_key(|&next| self.distance(next, self.blank));
            let Some(ahead) = ahead else { return };
            self.route_blank_around(cell, ahead);
            self.slide_to(cell);
        }
    }

    fn route_blank_around(&mut self, obstacle: usize, target: usize) {
        self.locked[obstacle] = true;
        self.route_blank(target);
        self.locked[obstacle] = false;
    }

    /// Takes the blank to `target` by a shortest way over free cells.
    ///
    /// The search runs from the target and tries steps towards the blank first, so on open ground
    /// it visits only the route itself.
    fn route_blank(&mut self, target: usize) {
        self.router.frontier.push_back((target, target));
        while let Some((cell, onward)) = self.router.frontier.pop_front() {
            if self.locked[cell] || self.router.onward[cell].is_some() {
                continue;
            }
            self.router.onward[cell] = Some(onward);
            self.router.reached.push(cell);
            if cell == self.blank {
                break;
            }
            for next in self.neighbours(cell) {
                if self.distance(next, self.blank) < self.distance(cell, self.blank) {
                    self.router.frontier.push_front((next, cell));
                } else {
                    self.router.frontier.push_back((next, cell));
                }
            }
        }
        while self.blank != target {
            self.slide_to(self.router.onward[self.blank].expect("the free cells are connected"));
        }
        self.router.frontier.clear();
        for cell in self.router.reached.drain(..) {
            self.router.onward[cell] = None;
        }
    }

    fn slide_to(&mut self, cell: usize) {
        self.moves.push(match cell as isize - self.blank as isize {
            -1 => Slide::Left,
            1 => Slide::Right,
            ..=0 => Slide::Up,
            _ => Slide::Down,
        });
        self.put(self.tile_at[cell], self.blank);
        self.blank = cell;
    }
}
