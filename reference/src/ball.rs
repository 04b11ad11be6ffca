//! The ball game: a move-by-move validator and an exact search.
//!
//! An input lists its full poles, each from the bottom up. One more pole starts empty.

use std::collections::HashSet;
use std::fmt;

/// The most moves that an answer may have.
pub const MAX_MOVES: usize = 820_000;

/// [`optimum`] refuses inputs with more balls than this.
const MAX_SEARCH_BALLS: usize = 20;
/// [`optimum`] gives up after meeting this many states.
const MAX_SEARCH_STATES: usize = 1_000_000;

/// Why an answer is wrong. Its text counts moves, poles and colours from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Every pole, the spare one included, when the answer went wrong.
    pub poles: Vec<Vec<u8>>,
    reason: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Fault {}

/// Plays `moves`, whose poles count from 1, and checks that they sort the balls.
///
/// # Errors
///
/// Too many moves, the first illegal move, or the first pole that ends unsorted.
pub fn replay(poles: &[Vec<u8>], moves: &[(i64, i64)]) -> Result<(), Fault> {
    let (mut poles, capacity) = with_spare_pole(poles);
    play(&mut poles, capacity, moves).map_err(|reason| Fault { poles, reason })
}

fn with_spare_pole(poles: &[Vec<u8>]) -> (Vec<Vec<u8>>, usize) {
    let capacity = poles.first().map_or(0, Vec::len);
    (poles.iter().cloned().chain([Vec::with_capacity(capacity)]).collect(), capacity)
}

fn play(poles: &mut [Vec<u8>], capacity: usize, moves: &[(i64, i64)]) -> Result<(), String> {
    if moves.len() > MAX_MOVES {
        return Err(format!("{} moves are more than the {MAX_MOVES} allowed", moves.len()));
    }
    for (number, &(from, to)) in (1..).zip(moves) {
        move_ball(poles, capacity, from, to).map_err(|why| format!("move {number} {why}"))?;
    }
    for (number, pole) in (1..).zip(poles.iter()) {
        if let Some(&other) = pole.iter().find(|&&ball| ball != pole[0]) {
            let a = u32::from(pole[0]) + 1;
            let b = u32::from(other) + 1;
            return Err(format!("at the end, pole {number} mixes colours {a} and {b}"));
        }
        if !pole.is_empty() && pole.len() != capacity {
            let held = pole.len();
            return Err(format!("at the end, pole {number} holds {held} of {capacity} balls"));
        }
    }
    Ok(())
}

fn move_ball(poles: &mut [Vec<u8>], capacity: usize, from: i64, to: i64) -> Result<(), String> {
    let count = poles.len();
    let index = |pole: i64| match usize::try_from(pole) {
        Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
        _ => Err(format!("names pole {pole}, but the poles are 1 to {count}")),
    };
    let source = index(from)?;
    let target = index(to)?;
    if source == target {
        return Err(format!("goes from pole {from} to itself"));
    }
    let Some(&ball) = poles[source].last() else {
        return Err(format!("takes from pole {from}, which is empty"));
    };
    if poles[target].len() >= capacity {
        return Err(format!("puts a ball on pole {to}, which is full"));
    }
    poles[source].pop();
    poles[target].push(ball);
    Ok(())
}

/// The fewest moves that sort the balls, by breadth-first search.
///
/// `None` if there are more than 20 balls, if the search meets a million states, or if no moves
/// sort them.
pub fn optimum(poles: &[Vec<u8>]) -> Option<usize> {
    if poles.iter().map(Vec::len).sum::<usize>() > MAX_SEARCH_BALLS {
        return None;
    }
    // The poles are interchangeable, so a state keeps them in sorted order.
    let (mut start, capacity) = with_spare_pole(poles);
    start.sort();
    let mut seen = HashSet::from([start.clone()]);
    let mut frontier = vec![start];
    let mut distance = 0;
    while !frontier.is_empty() {
        if frontier.iter().any(|state| is_sorted(state, capacity)) {
            return Some(distance);
        }
        let mut next = Vec::new();
        for state in &frontier {
            next.extend(successors(state, capacity).into_iter().filter(|s| seen.insert(s.clone())));
            if seen.len() > MAX_SEARCH_STATES {
                return None;
            }
        }
        frontier = next;
        distance += 1;
    }
    None
}

fn is_sorted(poles: &[Vec<u8>], capacity: usize) -> bool {
    poles.iter().all(|pole| pole.iter().all(|&ball| ball == pole[0] && pole.len() == capacity))
}

fn successors(poles: &[Vec<u8>], capacity: usize) -> Vec<Vec<Vec<u8>>> {
    let mut states = Vec::new();
    for from in 0..poles.len() {
        for to in (0..poles.len()).filter(|&to| to != from && poles[to].len() < capacity) {
            let mut state = poles.to_vec();
            if let Some(ball) = state[from].pop() {
                state[to].push(ball);
                state.sort();
                states.push(state);
            }
        }
    }
    states
}
