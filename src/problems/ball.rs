//! The ball-moving game: sort coloured balls onto poles.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use duipai_reference::ball::{self as oracle, MAX_MOVES};

use super::{Builtin, Statement, Unsolved, push_line, read_leniently, solver};
use crate::evaluation::compare::Tokens;
use crate::evaluation::{ExhibitKind, Failure, Measure};
use crate::input::{self, Shuffle};
use crate::judge::Oracle;
use crate::solvers::ball::{self as fast, Move, Strategy};
use crate::subject::rust::from_closures;
use crate::text::quoted;
use crate::{Invalid, Outcome, Problem, Source};

/// The most poles, and the most balls at the top of each, that a picture shows.
const PICTURED: usize = 12;

/// `ball`, with `solver` under test. It gets the poles bottom to top, with colours from 0.
pub fn ball(solver: impl Fn(&[Vec<u8>]) -> Vec<Move> + Send + Sync + 'static) -> impl Problem {
    let judge = |poles: &Vec<Vec<u8>>, moves: &Vec<Move>| {
        let as_printed = |step: &Move| (i64::from(step.from) + 1, i64::from(step.to) + 1);
        match replay(poles, &moves.iter().map(as_printed).collect::<Vec<_>>()) {
            Ok(outcome) => outcome,
            Err(failure) => Failure { actual: Some(answer_text(moves)), ..*failure }.into(),
        }
    };
    from_closures("ball", read, move |poles| solver(poles), judge)
}

pub(super) fn builtin() -> Builtin {
    let mut solvers = vec![solver("", ball(|poles| fast::solve(poles).unwrap_or_default()))];
    for &strategy in Strategy::ALL {
        solvers.push(solver(
            strategy.name(),
            ball(move |poles| fast::solve_with(strategy, poles).unwrap_or_default()),
        ));
    }
    Builtin {
        name: "ball",
        about: "sort n colours of m balls onto poles within 820,000 moves",
        statement: Arc::new(Ball),
        with_steps: None,
        time_limit: Some(Duration::from_secs(1)),
        solvers,
    }
}

fn read(source: &mut Source<'_>) -> Result<Vec<Vec<u8>>, Invalid> {
    let colours = source.count("n", 2..=50)?;
    let height = source.count_multiplied_by("m", 2..=400, colours)?;
    source.end_line()?;
    let mut balls = Shuffle::new(source, "colour", 1, colours, height)?;
    source.repeat(colours, |source| {
        let pole = source.repeat(height, |source| Ok(balls.next(source)? as u8 - 1))?;
        source.end_line()?;
        Ok(pole)
    })
}

fn answer_text(moves: &[Move]) -> Vec<u8> {
    let mut text = format!("{}\n", moves.len()).into_bytes();
    for step in moves {
        push_line(&mut text, [step.from, step.to].map(|pole| u32::from(pole) + 1));
    }
    text
}

fn replay(poles: &[Vec<u8>], moves: &[(i64, i64)]) -> Result<Outcome, Box<Failure>> {
    match oracle::replay(poles, moves) {
        Ok(()) => {
            let value = moves.len() as u64;
            Ok(Outcome::pass_with(Measure { value, limit: MAX_MOVES as u64, unit: "moves" }))
        }
        Err(fault) => {
            let kind = ExhibitKind::Picture("poles at that point, bottom to top");
            let failure = Failure::wrong_answer(fault.to_string());
            Err(Box::new(failure.with_exhibit(kind, picture(&fault.poles))))
        }
    }
}

fn picture(poles: &[Vec<u8>]) -> String {
    let mut text = String::new();
    for (number, pole) in (1..).zip(poles) {
        let hidden = pole.len().saturating_sub(PICTURED);
        let _ = write!(text, "{number:>2} |");
        if hidden > 0 {
            let _ = write!(text, " ({hidden} more)");
        }
        text.extend(pole[hidden..].iter().map(|colour| format!(" {}", colour + 1)));
        text.push('\n');
    }
    text
}

/// The moves in an answer, or what is wrong with its form.
fn read_moves(output: &[u8]) -> Result<Vec<(i64, i64)>, String> {
    let mut tokens = Tokens::new(output);
    let mut integer = |what: &dyn Fn() -> String| {
        let token = tokens.next().ok_or_else(|| format!("the output ends before {}", what()))?;
        let number = str::from_utf8(token).ok().and_then(|token| token.parse::<i64>().ok());
        number.ok_or_else(|| format!("{} must be an integer, not {}", what(), quoted(token)))
    };
    let count = integer(&|| "the number of moves".to_owned())?;
    if !(0..=MAX_MOVES as i64).contains(&count) {
        return Err(format!("the number of moves must be in 0..{MAX_MOVES}, not {count}"));
    }
    let mut pole = |number: i64| integer(&|| format!("a pole of move {number} of {count}"));
    let moves = (1..=count)
        .map(|number| Ok((pole(number)?, pole(number)?)))
        .collect::<Result<_, String>>()?;
    match tokens.next() {
        Some(extra) => {
            Err(format!("the output goes on after its {count} moves, with {}", quoted(extra)))
        }
        None => Ok(moves),
    }
}

struct Ball;

impl Statement for Ball {
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>, Unsolved> {
        Ok(answer_text(&fast::solve(&read_leniently(input, read)?).unwrap_or_default()))
    }
}

impl Oracle for Ball {
    fn judge(&self, input: &[u8], output: &[u8]) -> Result<Outcome, Invalid> {
        let poles = input::read(input, read)?;
        let moves = read_moves(output).map_err(|fault| Box::new(Failure::wrong_answer(fault)));
        let judged = moves.and_then(|moves| replay(&poles, &moves));
        Ok(judged
            .unwrap_or_else(|failure| Failure { actual: Some(output.to_vec()), ..*failure }.into()))
    }

    fn expected(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }
}
