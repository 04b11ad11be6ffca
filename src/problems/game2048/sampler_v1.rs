//! What sampler 1 proposes for 2048: games that random play does not reach. Some end just before,
//! on or just after a full board, and some last long enough for the largest tiles.
//!
//! **Frozen**, with its tuned numbers: replay tokens name these games.

use super::format::{DIRECTIONS, GameTracker, LETTERS, MAX_MOVES, OracleGame};
use super::long_game::long_game;
use crate::input::Size;
use crate::input::sampler_v1::{Proposer, Rng};
use crate::solvers::game2048::Move;

/// More moves than any game lasts.
const LONGEST_GAME: usize = 140_000;
/// The most moves of careful play at the sizes `medium` and `large`.
const MEDIUM_GAME: usize = 130;
const LARGE_GAME: usize = 2500;
/// How many random moves are tried for one that merges nothing.
const TRIES: [u32; 4] = [2, 6, 60, 60];

pub(super) fn propose(proposer: &mut Proposer<'_>) -> Option<Vec<u8>> {
    let size = proposer.size();
    let index = proposer.index();
    let rng = proposer.rng();
    // The game starts with this many moves that keep it alive.
    let careful_moves = match size {
        Size::Modest if rng.one_in(2) => 0,
        Size::Medium if rng.one_in(2) => rng.index(2) * rng.index(MEDIUM_GAME),
        Size::Large if !rng.one_in(4) => rng.index(LARGE_GAME),
        Size::Huge if !rng.one_in(4) => 1 + rng.index(LONGEST_GAME) / rng.choose(&[1, 2]),
        Size::Max if index.is_multiple_of(3) => LONGEST_GAME,
        _ => return None,
    };
    let mut moves = Vec::new();
    if careful_moves > 0 {
        moves = long_game(careful_moves, &mut |bound| rng.below(bound));
    }
    if careful_moves == 0 || size == Size::Max || rng.one_in(3) {
        fill_the_board(rng, &mut moves);
        let end = moves.len();
        let length = match size {
            Size::Max => MAX_MOVES,
            _ => rng.weighted(&[(1, end - 1), (2, end), (1, end + 1), (1, end + 3)]),
        };
        moves.resize_with(length, || {
            let cell = rng.below(16) as u8;
            random_move(rng, cell)
        });
    }
    Some(input_text(&moves))
}

fn random_move(rng: &mut Rng, cell: u8) -> Move {
    let tile = rng.choose(&[2, 4]);
    let direction = rng.choose(&DIRECTIONS);
    Move { row: cell / 4, col: cell % 4, tile, direction }
}

/// Plays on until the board is full, preferring moves that merge nothing.
fn fill_the_board(rng: &mut Rng, moves: &mut Vec<Move>) {
    let mut game = OracleGame::default();
    for &step in moves.iter() {
        game.play(step);
    }
    let tries = rng.choose(&TRIES);
    while !game.is_over() {
        let empty: Vec<_> = game.empty_cells().collect();
        for tried in 1..=tries {
            let cell = rng.choose(&empty);
            let step = random_move(rng, cell);
            let mut after = game;
            after.play(step);
            if tried == tries || after.empty_cells().count() < empty.len() {
                moves.push(step);
                game = after;
                break;
            }
        }
    }
}

fn input_text(moves: &[Move]) -> Vec<u8> {
    let mut text = format!("{}\n", moves.len()).into_bytes();
    for step in moves {
        text.extend([b'1' + step.row, b' ', b'1' + step.col, b' ', b'0' + step.tile, b' ']);
        text.extend(LETTERS[step.direction as usize].bytes());
        text.push(b'\n');
    }
    text
}
