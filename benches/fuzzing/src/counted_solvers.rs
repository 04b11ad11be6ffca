//! A second copy of the optimized solvers, with a function that takes every path through each.
//!
//! `count-edges` instruments this crate alone. So its edges are the solvers' own, and a campaign
//! around it runs at full speed.

#[path = "../../../src/solvers/mod.rs"]
pub mod solvers;

use std::hint::black_box;

use solvers::game2048::{Game, Move, Rules};
use solvers::{ball, game2048, sliding};

pub fn run_game2048(moves: &[Move], rules: Rules) {
    let _ = black_box(game2048::play(moves, rules));
    let _ = black_box(game2048::play_portable(moves, rules));
    let mut game = Game::new();
    for &step in moves {
        black_box(game.is_empty(step.row, step.col) || game.is_full());
        game.step(step);
    }
    black_box(game.outcome(rules));
}

pub fn run_sliding(tiles: &[u8; 16]) {
    black_box(sliding::is_solvable_4x4(tiles));
    black_box(sliding::is_solvable_4x4_portable(tiles));
    let _ = black_box(sliding::solve(4, 4, &tiles.map(u32::from)));
}

pub fn run_sliding_grid(rows: usize, cols: usize, tiles: &[u32]) {
    black_box(sliding::is_solvable(rows, cols, tiles));
    let _ = black_box(sliding::solve(rows, cols, tiles));
}

pub fn run_ball(poles: &[Vec<u8>]) {
    let _ = black_box(ball::solve(poles));
    for &strategy in ball::Strategy::ALL {
        let _ = black_box(ball::solve_with(strategy, poles));
    }
}
