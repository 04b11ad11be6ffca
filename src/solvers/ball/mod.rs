//! The ball game: sort n colours of m balls onto poles of their own, with one spare pole.
//!
//! An input lists its n full poles, each from the bottom up, with colours in `0..n`. Pole n starts
//! empty. It is legal if 2 ≤ n ≤ 50, 2 ≤ m ≤ 400 and each colour has m balls.
//!
//! ```
//! use duipai::solvers::ball::solve;
//!
//! assert_eq!(solve(&[vec![1, 1], vec![0, 0]]), Some(vec![]));
//! assert_eq!(solve(&[vec![1, 1], vec![0, 1]]), None);
//! ```

mod rack;
mod radix;
mod split;
mod sweep;

use rack::Rack;

/// Takes the top ball of one pole to the top of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The pole that loses a ball.
    pub from: u8,
    /// The pole that gains it.
    pub to: u8,
}

/// A method that sorts any legal input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Halves the set of colours again and again. It never takes more than 426,600 moves.
    Split,
    /// Uncovers each colour's own pole in turn. It suits small or nearly sorted inputs, and hands
    /// others over to the split.
    Sweep,
    /// Sorts by group of colours, then by colour, at about four moves a ball, and ends with a sweep.
    Radix,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: &[Strategy] = &[Self::Split, Self::Sweep, Self::Radix];

    /// A short lower-case name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Split => "split",
            Self::Sweep => "sweep",
            Self::Radix => "radix",
        }
    }
}

// These three are tuned on random inputs, and are not critical.
/// Past this many changes of colour within the poles, the sweep is slow and the radix method wins.
const MAX_SWEEP_CHANGES: usize = 2000;
/// Below this many balls, the sweep wins.
const MIN_RADIX_BALLS: usize = 800;
/// At this many moves a ball, another strategy is not worth its time.
const GOOD_MOVES_PER_BALL: usize = 2;

/// Moves that sort the balls, or `None` for an illegal input.
///
/// This is the shortest answer of the strategies that suit the input, and never has more than
/// 426,600 moves. The same input always gives the same moves.
pub fn solve(poles: &[Vec<u8>]) -> Option<Vec<Move>> {
    let balls: usize = poles.iter().map(Vec::len).sum();
    let changes = poles.iter().flat_map(|pole| pole.windows(2)).filter(|pair| pair[0] != pair[1]);
    let mut suited = Vec::new();
    if changes.count() <= MAX_SWEEP_CHANGES {
        suited.push(Strategy::Sweep);
    }
    if balls >= MIN_RADIX_BALLS {
        suited.push(Strategy::Radix);
    }
    suited.push(Strategy::Split);
    let mut best = solve_with(suited[0], poles)?;
    for &strategy in &suited[1..] {
        if best.len() <= GOOD_MOVES_PER_BALL * balls {
            break;
        }
        best = std::cmp::min_by_key(best, solve_with(strategy, poles)?, Vec::len);
    }
    Some(best)
}

/// The moves of one strategy, or `None` for an illegal input. There are never more than 820,000.
pub fn solve_with(strategy: Strategy, poles: &[Vec<u8>]) -> Option<Vec<Move>> {
    let mut rack = Rack::new(poles)?;
    match strategy {
        Strategy::Split => split::sort(&mut rack),
        Strategy::Sweep => sweep::sort(&mut rack),
        Strategy::Radix => radix::sort(&mut rack),
    }
    Some(rack.take_moves())
}
