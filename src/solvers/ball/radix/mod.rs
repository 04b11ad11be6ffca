//! Two passes of dealing: by group of colours, then by colour.
//!
//! A beam search chooses the rounds, and a sweep takes home what they leave.
//! `docs/ball-method.md` explains the method. Its terms are:
//!
//! | Term | Meaning |
//! |---|---|
//! | class | what some balls have in common: nothing, a group of colours, or a colour |
//! | round | emptying one pole, the *source*, while filling the empty one, the *target* |
//! | batch | the source's balls of one class |
//! | hole | room at the top of a pole, into which a batch is dealt |
//! | base | the balls at the bottom of a pole that are of the pole's own class |
//! | block | a dealt batch at the top of a pole, waiting to be gathered onto a target |
//! | filler | balls that only pad holes to the right depth; a pole's filler is its *cushion* |

mod choice;
mod class;
mod holes;
mod position;
mod round;

use super::rack::Rack;
use super::sweep;
use class::Grouping;
use position::{MOVE, RackPosition};
use round::Round;

// These are tuned on random inputs.
/// The search follows one more plan for every so many balls.
const BALLS_PER_PLAN: usize = 2000;
/// How many rounds are played out from each position.
const ROUNDS_TRIED: usize = 8;
/// A plan ends after this many rounds in a row that bring no new low in the work left.
const MAX_ROUNDS_WITHOUT_PROGRESS: usize = 6;
/// Two rounds a pole are normal. The limit bounds the number of moves.
const MAX_ROUNDS_PER_POLE: usize = 3;
/// The last rounds are short of holes, so the sweep may do better by starting this much earlier.
const ROUNDS_DROPPED: [usize; 3] = [0, 2, 4];

/// Sorts a rack on which no move has been made.
pub(super) fn sort(rack: &mut Rack) {
    let grouping = Grouping::new(rack);
    let start = RackPosition::new(rack.clone(), &grouping);
    let rounds = search(&start);
    let finish = |dropped: usize| {
        let mut position = start.clone();
        for &round in &rounds[..rounds.len().saturating_sub(dropped)] {
            position.play(round);
        }
        sweep::sort(&mut position.rack);
        position.rack
    };
    let finished = ROUNDS_DROPPED.into_iter().map(finish);
    *rack = finished.min_by_key(Rack::moves_made).expect("there is an ending to try");
}

#[derive(Clone)]
struct RoundPlan {
    rounds: Vec<Round>,
    moves: usize,
    /// The work of those moves, and the work left after them.
    estimate: usize,
    /// The least work left so far, and how many rounds it took to get there.
    least_work: usize,
    useful_rounds: usize,
}

impl RoundPlan {
    fn then(&self, round: Round, moves: usize, work_left: usize) -> Self {
        let rounds = [&self.rounds[..], &[round]].concat();
        let moves = self.moves + moves;
        let (least_work, useful_rounds) =
            (self.least_work, self.useful_rounds).min((work_left, rounds.len()));
        Self { rounds, moves, estimate: MOVE * moves + work_left, least_work, useful_rounds }
    }

    fn may_go_on(&self, colours: usize) -> bool {
        self.rounds.len()
            < (self.useful_rounds + MAX_ROUNDS_WITHOUT_PROGRESS).min(MAX_ROUNDS_PER_POLE * colours)
    }
}

/// The useful rounds of the plan with the lowest estimate.
fn search(start: &RackPosition) -> Vec<Round> {
    let colours = start.rack.colours();
    let work = start.work_left();
    let width = 1 + colours * start.rack.capacity() / BALLS_PER_PLAN;
    let empty = RoundPlan {
        rounds: Vec::new(),
        moves: 0,
        estimate: work,
        least_work: work,
        useful_rounds: 0,
    };
    let mut beam = vec![(empty, start.clone())];
    let mut ended = Vec::new();
    while !beam.is_empty() {
        let mut next: Vec<(RoundPlan, RackPosition)> = Vec::new();
        for (plan, position) in beam {
            let rounds = position.promising_rounds(ROUNDS_TRIED);
            if rounds.is_empty() || !plan.may_go_on(colours) {
                ended.push(plan);
                continue;
            }
            for round in rounds {
                let mut after = position.clone();
                after.play(round);
                let plan = plan.then(round, after.rack.take_moves().len(), after.work_left());
                // An equal estimate nearly always means the same position, reached another way.
                if let Err(place) =
                    next.binary_search_by_key(&plan.estimate, |(kept, _)| kept.estimate)
                {
                    next.insert(place, (plan, after));
                    next.truncate(width);
                }
            }
        }
        beam = next;
    }
    let mut best = ended.into_iter().min_by_key(|plan| plan.estimate).expect("every plan ends");
    best.rounds.truncate(best.useful_rounds);
    best.rounds
}
