//! 2048: play a list of spawns and slides.

mod format;
mod long_game;
mod sampler_v1;

use std::sync::Arc;

use duipai_reference::game2048 as oracle;

use super::{Builtin, Statement, Unsolved, push_line, read_leniently, solver};
use crate::evaluation::compare::Comparison;
use crate::input;
use crate::judge::Oracle;
use crate::solvers::game2048::{self as fast, Game, IllegalMove, Move, Rules};
use crate::subject::rust::from_closures;
use crate::{Invalid, Outcome, Problem, Source};
use format::{GameTracker, OracleGame, for_oracle};

/// `2048` or `2048-lenient`, with `solver` under test.
pub fn game2048(
    rules: Rules,
    solver: impl Fn(&[Move]) -> Result<fast::Outcome, IllegalMove> + Send + Sync + 'static,
) -> impl Problem {
    let judge = move |moves: &Vec<Move>, played: &Result<fast::Outcome, IllegalMove>| {
        let (expected, actual) = match played {
            Ok(played) => (expected(moves, rules), board_of(played)),
            Err(illegal) => {
                return Outcome::fail(format!(
                    "move {} is legal, but was refused",
                    illegal.index + 1
                ));
            }
        };
        if expected == actual { Outcome::pass() } else { compare(expected, &answer_text(actual)) }
    };
    from_closures(name(rules), read_moves, move |moves| solver(moves), judge)
}

fn name(rules: Rules) -> &'static str {
    if matches!(rules, Rules::Strict) { "2048" } else { "2048-lenient" }
}

pub(super) fn builtin(rules: Rules) -> Builtin {
    let step_by_step = move |moves: &[Move]| {
        let mut game = Game::new();
        for (index, &step) in moves.iter().enumerate() {
            if !game.is_free(step.row * 4 + step.col) {
                return Err(IllegalMove { index });
            }
            game.step(step);
        }
        Ok(game.outcome(rules))
    };
    let solvers = vec![
        solver("", game2048(rules, move |moves| fast::play(moves, rules))),
        solver("portable", game2048(rules, move |moves| fast::play_portable(moves, rules))),
        solver("stepwise", game2048(rules, step_by_step)),
    ];
    let about = match rules {
        Rules::Strict => "play a game of 2048; a full board after any slide ends it",
        Rules::Lenient => "the same, but a full board after the last slide is printed",
    };
    Builtin {
        name: name(rules),
        about,
        statement: Arc::new(rules),
        with_steps: None,
        time_limit: None,
        solvers,
    }
}

fn read_moves(source: &mut Source<'_>) -> Result<Vec<Move>, Invalid> {
    input::sampler_v1::propose(source, sampler_v1::propose);
    format::read(source, &mut OracleGame::default())
}

fn expected(moves: &[Move], rules: Rules) -> Option<oracle::Board> {
    oracle::play(&moves.iter().map(for_oracle).collect::<Vec<_>>(), matches!(rules, Rules::Strict))
}

fn board_of(outcome: &fast::Outcome) -> Option<oracle::Board> {
    match outcome {
        fast::Outcome::Board(board) => Some(*board),
        fast::Outcome::GameOver => None,
    }
}

fn answer_text(board: Option<oracle::Board>) -> Vec<u8> {
    let Some(board) = board else { return b"Game over!\n".to_vec() };
    let mut text = Vec::new();
    for row in board {
        push_line(&mut text, row);
    }
    text
}

fn compare(expected: Option<oracle::Board>, output: &[u8]) -> Outcome {
    let Some(mut failure) = Comparison::default().mismatch(&answer_text(expected), output) else {
        return Outcome::pass();
    };
    match (expected, output.trim_ascii_start().first()) {
        (None, Some(b'0'..=b'9')) => {
            failure.message = "expected \"Game over!\", got a board".to_owned()
        }
        (Some(_), Some(b'G')) => {
            failure.message = "expected a board, got \"Game over!\"".to_owned()
        }
        _ => {}
    }
    failure.into()
}

impl Statement for Rules {
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>, Unsolved> {
        let game = read_leniently(input, |source| {
            let mut game = Game::new();
            format::read(source, &mut game)?;
            Ok(game)
        })?;
        Ok(answer_text(board_of(&game.outcome(*self))))
    }
}

impl Oracle for Rules {
    fn judge(&self, input: &[u8], output: &[u8]) -> Result<Outcome, Invalid> {
        Ok(compare(expected(&input::read(input, read_moves)?, *self), output))
    }

    fn expected(&self, input: &[u8]) -> Option<Vec<u8>> {
        Some(answer_text(expected(&input::read(input, read_moves).ok()?, *self)))
    }
}
