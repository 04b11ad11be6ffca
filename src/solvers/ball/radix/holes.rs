//! Decides which batch is dealt into which hole, and how deep each hole must be.

use std::cmp::Reverse;

use super::class::BallClass;
use crate::solvers::ball::rack::Pole;

/// Digging a ball out of a base costs this many moves more than digging it out of a cushion.
/// Tuned on random inputs.
const BASE_DIGGING_COST: i32 = 2;

/// The source's balls of one class.
#[derive(Clone, Copy)]
pub(super) struct BallBatch {
    pub class: BallClass,
    pub size: usize,
}

/// The top of a pole that may take a batch.
pub(super) struct Hole {
    pub pole: Pole,
    pub room: usize,
    /// How much deeper it can be dug without making new filler.
    pub slack: usize,
}

/// What a hole is to take. The rest of its room is padded first.
#[derive(Clone, Copy)]
pub(super) struct HoleShare {
    pub pole: Pole,
    /// `None` for a hole that is only padded.
    pub class: Option<BallClass>,
    pub balls: usize,
}

/// A share for each hole, such that every batch fits exactly and little digging is needed.
///
/// There must be at least as many holes as batches.
pub(super) fn assign(
    mut holes: Vec<Hole>,
    mut batches: Vec<BallBatch>,
    capacity: usize,
) -> Vec<HoleShare> {
    holes.sort_by_key(|hole| Reverse(hole.room));
    batches.sort_by_key(|batch| Reverse(batch.size));
    let fits = batches.iter().zip(&holes).map(|(batch, hole)| BatchFit::new(batch).with(hole, 1));
    let owners = (0..holes.len()).map(|hole| (hole < batches.len()).then_some(hole)).collect();
    let mut assignment = Assignment { fits: fits.collect(), holes, owners };
    while assignment.improve() {}
    assignment.share_out(batches, capacity)
}

/// How well one batch is served by its holes.
#[derive(Clone, Copy)]
struct BatchFit {
    holes: i32,
    /// How many of its balls do not fit in their room. Negative if there is room to spare.
    shortfall: i32,
    slack: i32,
}

impl BatchFit {
    fn new(batch: &BallBatch) -> Self {
        Self { holes: 0, shortfall: batch.size as i32, slack: 0 }
    }

    /// The fit with a hole added (`count` 1) or taken away (-1).
    fn with(self, hole: &Hole, count: i32) -> Self {
        Self {
            holes: self.holes + count,
            shortfall: self.shortfall - count * hole.room as i32,
            slack: self.slack + count * hole.slack as i32,
        }
    }

    fn cost(self) -> i32 {
        self.shortfall.max(0) + BASE_DIGGING_COST * (self.shortfall - self.slack).max(0)
    }
}

struct Assignment {
    holes: Vec<Hole>,
    /// For each hole, the index of its batch.
    owners: Vec<Option<usize>>,
    /// For each batch.
    fits: Vec<BatchFit>,
}

impl Assignment {
    /// Tries each hole with each batch that is short, and each exchange of two holes.
    fn improve(&mut self) -> bool {
        let mut improved = false;
        for hole in 0..self.holes.len() {
            for batch in 0..self.fits.len() {
                improved |= self.try_giving(hole, batch, None);
            }
            for other in 0..self.holes.len() {
                if let Some(batch) = self.owners[other] {
                    improved |= self.try_giving(hole, batch, Some(other));
                }
            }
        }
        improved
    }

    /// Gives `hole` to the batch `taker`, perhaps in return for another, if that lowers the cost.
    #[inline]
    fn try_giving(&mut self, hole: usize, taker: usize, returned: Option<usize>) -> bool {
        let giver = self.owners[hole];
        if giver == Some(taker) || self.fits[taker].shortfall <= 0 {
            return false;
        }
        let traded = |batch: usize, count: i32| {
            let fit = self.fits[batch].with(&self.holes[hole], count);
            (batch, returned.map_or(fit, |returned| fit.with(&self.holes[returned], -count)))
        };
        let changes = [Some(traded(taker, 1)), giver.map(|giver| traded(giver, -1))];
        let mut saving = 0;
        for &(batch, fit) in changes.iter().flatten() {
            if fit.holes == 0 {
                return false;
            }
            saving += self.fits[batch].cost() - fit.cost();
        }
        if saving <= 0 {
            return false;
        }
        for (batch, fit) in changes.into_iter().flatten() {
            self.fits[batch] = fit;
        }
        self.owners[hole] = Some(taker);
        if let Some(returned) = returned {
            self.owners[returned] = giver;
        }
        true
    }

    /// Spreads each batch over its holes: into their room, then their slack, then their bases.
    fn share_out(self, mut batches: Vec<BallBatch>, capacity: usize) -> Vec<HoleShare> {
        let holes = || self.holes.iter().zip(&self.owners);
        let empty_share = |(hole, owner): (&Hole, &Option<usize>)| HoleShare {
            pole: hole.pole,
            class: owner.map(|batch| batches[batch].class),
            balls: 0,
        };
        let mut shares: Vec<HoleShare> = holes().map(empty_share).collect();
        for step in 0..3 {
            for ((hole, owner), share) in holes().zip(&mut shares) {
                let Some(batch) = *owner else { continue };
                let depth = [hole.room, hole.room + hole.slack, capacity][step];
                let more = batches[batch].size.min(depth - share.balls);
                share.balls += more;
                batches[batch].size -= more;
            }
        }
        shares
    }
}
