//! Games that random play does not reach: ones that end just before, on or just after a full
//! board, and ones that last long enough for the largest tiles.

use super::long_game::long_game;
use super::{DIRECTIONS, Followed, Follower, LETTERS, MAX_MOVES};
use crate::input::Size;
use crate::input::sampler_v1::{Rng, Sampler};
use crate::solvers::game2048::Move;

/// More than any game lasts.
const FOR_EVER: usize = 140_000;

pub(super) fn propose(sampler: &mut Sampler) -> Option<Vec<u8>> {
    let (size, index, rng) = (sampler.size(), sampler.index, &mut sampler.rng);
    let cooperative = match size {
        Size::Tiny | Size::Small => return None,
        Size::Modest if rng.one_in(2) => 0,
        Size::Medium if rng.one_in(2) => rng.index(2) * rng.index(130),
        Size::Large if !rng.one_in(4) => rng.index(2500),
        Size::Huge if !rng.one_in(4) => 1 + rng.index(FOR_EVER) / rng.choose(&[1, 2]),
        Size::Max if index % 3 == 0 => FOR_EVER,
        _ => return None,
    };
    let mut moves = if cooperative == 0 {
        Vec::new()
    } else {
        long_game(cooperative, &mut |bound| rng.below(bound))
    };
    if cooperative == 0 || size == Size::Max || rng.one_in(3) {
        fill_the_board(rng, &mut moves);
        let length = moves.len();
        let length = if size == Size::Max {
            MAX_MOVES
        } else {
            rng.choose(&[length - 1, length, length, length + 1, length + 3])
        };
        moves.resize_with(length, || {
            let cell = rng.below(16) as u8;
            move_at(rng, cell)
        });
    }
    let mut text = format!("{}\n", moves.len()).into_bytes();
    for step in moves {
        let letter = DIRECTIONS
            .iter()
            .position(|&direction| direction == step.direction)
            .map_or("", |at| LETTERS[at]);
        text.extend([b'1' + step.row, b' ', b'1' + step.col, b' ', b'0' + step.tile, b' ']);
        text.extend(letter.bytes().chain([b'\n']));
    }
    Some(text)
}

fn move_at(rng: &mut Rng, cell: u8) -> Move {
    Move {
        row: cell / 4,
        col: cell % 4,
        tile: rng.choose(&[2, 4]),
        direction: rng.choose(&DIRECTIONS),
    }
}

/// Plays on until the board is full, preferring moves that merge nothing.
fn fill_the_board(rng: &mut Rng, moves: &mut Vec<Move>) {
    let free = |game: &Followed| {
        (0..16)
            .filter(|&cell| game.board[usize::from(cell / 4)][usize::from(cell % 4)] == 0)
            .collect::<Vec<u8>>()
    };
    let mut game = Followed::default();
    moves.iter().for_each(|&step| game.follow(step));
    let tries = rng.choose(&[2, 6, 60, 60]);
    while !game.is_over {
        let cells = free(&game);
        for tried in 1..=tries {
            let cell = rng.choose(&cells);
            let (step, mut after) =
                (move_at(rng, cell), Followed { board: game.board, is_over: false });
            after.follow(step);
            if tried == tries
                || after.board.as_flattened().iter().filter(|&&tile| tile == 0).count()
                    < cells.len()
            {
                moves.push(step);
                game = after;
                break;
            }
        }
    }
}
