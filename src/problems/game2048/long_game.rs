//! Legal games of 2048 that last for tens of thousands of moves.
//!
//! Random play dies within a few hundred. Here one player picks both the new tiles and the slides.
//! A board is *ordered* when its tiles descend strictly, with no gap, along a path that snakes out
//! from a corner: it then spells its total in binary. A *hop* is a few moves from one ordered board
//! to a later one, and the game is a chain of hops. Few need a search, as most repeat an earlier one.
//!
//! **Frozen**, with its tuned numbers: sampler 1 proposes these games, so replay tokens name them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use duipai_reference::game2048::{self as reference, Board};

use crate::solvers::game2048::{Direction, Move};

/// The beam widths to try in turn.
const WIDTHS: [usize; 4] = [3, 12, 48, 192];
/// The most moves in a hop.
const MAX_HOP: usize = 100;
/// The total of the last ordered board that has an empty cell: 131072, 65536, ..., 8.
const LAST_TOTAL: u32 = 2 * 131_072 - 8;
/// What the search holds against a board: each tile's value times its row, and each tile as such.
const ROW_PENALTY: u32 = 4;
const TILE_PENALTY: u32 = 8;
/// A hop starts with a 2 only on a board of at most this many tiles.
const MAX_TILES_FOR_A_TWO: usize = 9;

/// This file is also compiled into the solvers' tests and benchmarks, so it has its own table.
const DIRECTIONS: [(Direction, reference::Direction); 4] = [
    (Direction::Up, reference::Direction::Up),
    (Direction::Down, reference::Direction::Down),
    (Direction::Left, reference::Direction::Left),
    (Direction::Right, reference::Direction::Right),
];

/// The board's cells, as row and column, from the largest tile's corner on.
type Snake = [(usize, usize); 16];

/// A game that is still alive after `moves` moves, or the longest one found, of over 65,000.
///
/// `below(n)` is uniform in `0..n`.
pub(crate) fn long_game(moves: usize, below: &mut dyn FnMut(u64) -> u64) -> Vec<Move> {
    let snake = snake(below(8));
    let twos_in_eight = below(5);
    let mut known_hops: BTreeMap<_, Vec<Vec<Move>>> = BTreeMap::new();
    let mut board = Board::default();
    let mut game = Vec::new();
    while game.len() < moves && total(&board) < LAST_TOTAL {
        let tiles = along(&snake, &board).iter().filter(|&&tile| tile != 0).count();
        let wants_two = tiles <= MAX_TILES_FOR_A_TWO && below(8) < twos_in_eight;
        let first_tile = if wants_two { 2 } else { usual_tile(&board) };
        // A hop depends mostly on how many merges the new tile sets off: the carries of a binary addition.
        let carries = (total(&board) / u32::from(first_tile)).trailing_ones();
        let hops = known_hops.entry((tiles, first_tile, carries)).or_default();
        if let Some((hop, after)) =
            hops.iter().find_map(|hop| Some((hop, follow(&snake, board, hop)?)))
        {
            game.extend(hop);
            board = after;
        } else if let Some(hop) =
            WIDTHS.iter().find_map(|&width| search(&snake, board, first_tile, width))
        {
            hops.push(hop);
        } else {
            break;
        }
    }
    game.truncate(moves);
    game
}

/// One of the eight snakes: the bits of `symmetry` flip the rows, flip the columns and transpose.
fn snake(symmetry: u64) -> Snake {
    std::array::from_fn(|index| {
        let row = index / 4;
        let col = if row % 2 == 0 { index % 4 } else { 3 - index % 4 };
        let row = if symmetry & 1 == 0 { row } else { 3 - row };
        let col = if symmetry & 2 == 0 { col } else { 3 - col };
        if symmetry & 4 == 0 { (row, col) } else { (col, row) }
    })
}

fn along(snake: &Snake, board: &Board) -> [u32; 16] {
    snake.map(|(row, col)| board[row][col])
}

fn total(board: &Board) -> u32 {
    board.as_flattened().iter().sum()
}

/// A 4, unless the board has a lone 2, which would be trapped among larger tiles without another.
fn usual_tile(board: &Board) -> u8 {
    if total(board) % 4 == 2 { 2 } else { 4 }
}

/// The board after a move, if the move is legal and the game lives.
fn after(mut board: Board, step: Move) -> Option<Board> {
    let cell = &mut board[usize::from(step.row)][usize::from(step.col)];
    if *cell != 0 {
        return None;
    }
    *cell = u32::from(step.tile);
    let board = reference::slide(&board, DIRECTIONS[step.direction as usize].1);
    (!reference::is_full(&board)).then_some(board)
}

/// The ordered board that a hop leads to, if it works from here.
fn follow(snake: &Snake, board: Board, hop: &[Move]) -> Option<Board> {
    let board = hop.iter().try_fold(board, |board, &step| after(board, step))?;
    is_ordered(&along(snake, &board)).then_some(board)
}

/// A hop to any ordered board, by beam search. New tiles go on the snake's first two empty cells.
fn search(snake: &Snake, start: Board, first_tile: u8, width: usize) -> Option<Vec<Move>> {
    let mut beam = vec![(start, Vec::new())];
    for depth in 0..MAX_HOP {
        let mut next = Vec::new();
        for (before, hop) in &beam {
            let tile = if depth == 0 { first_tile } else { usual_tile(before) };
            let empty = snake.iter().filter(|&&(row, col)| before[row][col] == 0);
            for &(row, col) in empty.take(2) {
                for (direction, _) in DIRECTIONS {
                    let step = Move { row: row as u8, col: col as u8, tile, direction };
                    let Some(board) = after(*before, step) else { continue };
                    let tiles = along(snake, &board);
                    if is_ordered(&tiles) {
                        return Some([hop, &[step][..]].concat());
                    }
                    let rank = (disorder(&tiles), Reverse(tiles));
                    next.push((rank, board, hop, step));
                }
            }
        }
        next.sort_by_key(|&(rank, ..)| rank);
        next.dedup_by_key(|&mut (rank, ..)| rank);
        let best = next.into_iter().take(width);
        beam = best.map(|(_, board, hop, step)| (board, [hop, &[step][..]].concat())).collect();
    }
    None
}

fn is_ordered(tiles: &[u32; 16]) -> bool {
    tiles.is_sorted_by(|&tile, &next| tile > next || next == 0)
}

/// Low when the weight lies in the snake's first rows, in few tiles that descend.
fn disorder(tiles: &[u32; 16]) -> u32 {
    let mut disorder = 0;
    let mut previous = u32::MAX;
    for (place, &tile) in (0..).zip(tiles).filter(|&(_, &tile)| tile != 0) {
        let row = place / 4;
        let rise = tile.saturating_sub(previous);
        disorder += ROW_PENALTY * row * tile + rise + TILE_PENALTY;
        previous = tile;
    }
    disorder
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::solvers::game2048::{Outcome, Rules, play, play_portable};

    fn seeded(moves: usize, seed: u64) -> Vec<Move> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        long_game(moves, &mut |bound| random.next_u64() % bound)
    }

    #[test]
    fn games_have_the_length_asked_for_and_differ() {
        for moves in [0, 1, 17, 3000] {
            let game = seeded(moves, 1);
            assert_eq!(game.len(), moves);
            assert!(matches!(play(&game, Rules::Strict), Ok(Outcome::Board(_))));
        }
        assert_ne!(seeded(100, 1), seeded(100, 2));
    }

    #[test]
    fn the_longest_games_reach_the_largest_tile() {
        for seed in 0..3 {
            let game = seeded(1_000_000, seed);
            let plain = |step: &Move| reference::Move {
                row: step.row.into(),
                col: step.col.into(),
                tile: step.tile.into(),
                direction: DIRECTIONS[step.direction as usize].1,
            };
            let board = reference::play(&game.iter().map(plain).collect::<Vec<_>>(), true).unwrap();
            assert!(game.len() > 65_000 && board.as_flattened().contains(&131_072), "{board:?}");
            assert_eq!(play(&game, Rules::Strict), Ok(Outcome::Board(board)));
            assert_eq!(play_portable(&game, Rules::Strict), Ok(Outcome::Board(board)));
        }
    }
}
