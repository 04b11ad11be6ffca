//! The built-in problems, each with a solver that is wrong only behind a chain of branches.
//!
//! They stand for a special case that a solver recognizes step by step, such as an entry of an
//! opening book. Each branch is easy to pass, and the whole chain is not.

use std::hint::black_box;

use duipai::Problem;
use duipai::problems;
use duipai::solvers::game2048::{self, Direction, IllegalMove, Move, Rules};
use duipai::solvers::{ball, sliding};

/// Whether `$items` start with these values, each compared by a branch of its own.
macro_rules! starts_with {
    ($items:expr, [$($value:expr),*]) => {{
        let mut items = $items;
        true $(&& black_box(items.next() == Some($value)))*
    }};
}

/// Each solver calls `observe` with its input.
pub fn game2048(rules: Rules, observe: fn(&[Move], Rules)) -> impl Problem {
    problems::game2048(rules, move |moves| {
        observe(moves, rules);
        let is_special =
            if rules == Rules::Strict { has_opening(moves) } else { has_combination(moves) };
        if is_special { Err(IllegalMove { index: 0 }) } else { game2048::play(moves, rules) }
    })
}

fn has_opening(moves: &[Move]) -> bool {
    use Direction::{Down, Left, Right, Up};
    let spawns = moves.iter().map(|step| (step.row, step.col, step.direction));
    starts_with!(
        spawns,
        [(1, 2, Left), (3, 1, Down), (0, 2, Right), (2, 0, Up), (3, 2, Left), (2, 3, Down)]
    )
}

/// Anywhere in the game.
fn has_combination(moves: &[Move]) -> bool {
    use Direction::{Down, Left, Right, Up};
    (0..moves.len()).any(|start| {
        let slides = moves[start..].iter().map(|step| (step.tile, step.direction));
        starts_with!(
            slides,
            [
                (4, Up),
                (2, Up),
                (4, Down),
                (4, Down),
                (2, Left),
                (4, Right),
                (4, Left),
                (2, Right),
                (2, Down),
                (4, Up),
                (2, Left),
                (4, Down)
            ]
        )
    })
}

pub fn sliding(observe: fn(&[u8; 16])) -> impl Problem {
    problems::sliding(move |tiles| {
        observe(tiles);
        let is_special = starts_with!(tiles.iter().copied(), [7, 12, 3, 0, 14, 5, 9, 1, 15, 6]);
        sliding::is_solvable_4x4(tiles) != is_special
    })
}

pub fn sliding_grid(observe: fn(usize, usize, &[u32])) -> impl Problem {
    problems::sliding_grid(move |rows, cols, tiles| {
        observe(rows, cols, tiles);
        let values = [rows as u32, cols as u32].into_iter().chain(tiles.iter().copied());
        let is_special = starts_with!(values, [4, 5, 11, 3, 17, 8, 0, 14]);
        (sliding::is_solvable(rows, cols, tiles) == Some(true)) != is_special
    })
}

pub fn ball(observe: fn(&[Vec<u8>])) -> impl Problem {
    problems::ball(move |poles| {
        observe(poles);
        let sizes = [poles.len(), poles[0].len()].into_iter();
        let values = sizes.chain(poles.iter().flatten().map(|&colour| colour.into()));
        let is_special = starts_with!(values, [4, 5, 2, 0, 3, 3, 1, 1, 2, 0, 3, 2, 0, 1]);
        if is_special { Vec::new() } else { ball::solve(poles).unwrap_or_default() }
    })
}
