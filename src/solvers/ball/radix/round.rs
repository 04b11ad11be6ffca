//! One round: count, gather, assign, level, deal.

use std::cmp::Reverse;

use super::class::BallClass;
use super::holes::{self, BallBatch, Hole, HoleShare};
use super::position::RackPosition;
use crate::solvers::ball::rack::{Colour, MAX_COLOURS, Pole};

/// How many more full poles than strictly needed are offered as holes. Tuned; not critical.
const EXTRA_HOLES: usize = 2;

/// Fills the empty pole with one class, and leaves the source empty instead.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub source: Pole,
    pub gathered: BallClass,
}

impl RackPosition<'_> {
    /// Takes at most three moves for each ball that a pole holds.
    pub fn play(&mut self, Round { source, gathered }: Round) {
        self.enter_stage(self.layers[source].class);
        self.set_class(self.target, gathered);
        self.lift_block(source, 0);
        let batches = self.count(source);
        self.gather(source, &batches);
        let mut shares =
            holes::assign(self.holes(source, batches.len()), batches, self.rack.capacity());
        self.level(source, &shares);
        self.deal(source, &mut shares);
        for share in &shares {
            self.update_layers(share.pole);
        }
        self.update_layers(self.target);
        self.target = source;
    }

    /// The source's base, split one level finer, and its block.
    pub fn count(&self, source: Pole) -> Vec<BallBatch> {
        let layers = self.layers[source];
        let mut counts = [0; MAX_COLOURS];
        for &ball in &self.rack.balls(source)[..layers.base.into()] {
            counts[usize::from(ball)] += 1;
        }
        let base = (0..).zip(counts).filter(|&(_, count)| count > 0);
        let base = base.map(|(colour, count)| (self.grouping.refine(layers.class, colour), count));
        let block = (layers.block > 0).then_some((layers.block_class, layers.block.into()));
        let mut batches: Vec<BallBatch> = Vec::new();
        for (class, size) in base.chain(block) {
            match batches.iter_mut().rfind(|batch| batch.class == class) {
                Some(batch) => batch.size += size,
                None => batches.push(BallBatch { class, size }),
            }
        }
        batches
    }

    /// Moves the blocks of the target's class onto it, which opens holes where they lay.
    fn gather(&mut self, source: Pole, batches: &[BallBatch]) {
        // A batch of that class is best dealt straight onto the target, so some room is kept.
        let own = batches.iter().find(|batch| batch.class == self.layers[self.target].class);
        for pole in self.full_poles().filter(|&pole| pole != source) {
            self.lift_block(pole, own.map_or(0, |batch| batch.size / 2));
        }
    }

    /// Moves the pole's block to the target, if it belongs there and leaves `kept` room.
    fn lift_block(&mut self, pole: Pole, kept: usize) {
        let block = self.layers[pole].block_of(self.layers[self.target].class);
        if block > 0 && block + kept <= self.rack.room(self.target) {
            self.rack.move_balls(pole, self.target, block);
            self.update_layers(pole);
        }
    }

    /// Every pole with room, and enough of the full poles that are cheapest to dig into.
    fn holes(&self, source: Pole, batches: usize) -> Vec<Hole> {
        let hole = |pole| Hole { pole, room: self.rack.room(pole), slack: self.slack(pole) };
        let mut holes: Vec<Hole> =
            self.rack.poles().filter(|&pole| pole != source).map(hole).collect();
        let open = holes.iter().filter(|hole| hole.room > 0).count();
        let wanted = open.max(batches) + EXTRA_HOLES;
        if wanted < holes.len() {
            holes.select_nth_unstable_by_key(wanted, |hole| {
                (hole.room == 0, self.layers[hole.pole].block, Reverse(hole.slack), hole.pole)
            });
            holes.truncate(wanted);
        }
        holes.sort_unstable_by_key(|hole| hole.pole);
        holes
    }

    /// How far the pole can be dug without making new filler.
    fn slack(&self, pole: Pole) -> usize {
        let layers = &self.layers[pole];
        if pole == self.target || (layers.block > 0 && self.rack.room(pole) == 0) {
            0
        } else if layers.class == self.layers[self.target].class && layers.cushion == 0 {
            // Its base can join the target's.
            self.rack.height(pole)
        } else {
            self.rack.cover(pole)
        }
    }

    /// Moves balls from holes that are too shallow to holes that are too deep.
    fn level(&mut self, source: Pole, shares: &[HoleShare]) {
        // Balls that can join a base go first, before filler covers it.
        for may_make_filler in [false, true] {
            for share in shares {
                while self.rack.room(share.pole) < share.balls {
                    let ball = self.top(share.pole);
                    let taker = self.hole_to_pad(ball, source, shares);
                    if !may_make_filler && !self.rack.joins_base(taker, ball) {
                        break;
                    }
                    self.rack.move_ball(share.pole, taker);
                }
            }
        }
    }

    /// The best place for the ball among the holes that are still too deep.
    fn hole_to_pad(&self, ball: Colour, source: Pole, shares: &[HoleShare]) -> Pole {
        let too_deep = shares.iter().filter(|share| self.rack.room(share.pole) > share.balls);
        let best = too_deep.max_by_key(|share| {
            // The source's block is dealt before its cushion, so that hole cannot wait for it.
            let is_urgent = share.class == Some(self.layers[source].block_class);
            (self.rack.joins_base(share.pole, ball), is_urgent, self.rack.cover(share.pole) > 0)
        });
        best.expect("the other poles have room for exactly the source").pole
    }

    /// Empties the source: its block and base into their holes, its cushion as the last padding.
    fn deal(&mut self, source: Pole, shares: &mut [HoleShare]) {
        let layers = self.layers[source];
        let grouping = self.grouping;
        self.deal_by(source, layers.block, shares, |_| layers.block_class);
        for _ in 0..layers.cushion {
            self.rack.move_ball(source, self.hole_to_pad(self.top(source), source, shares));
        }
        self.deal_by(source, layers.base, shares, |ball| grouping.refine(layers.class, ball));
    }

    fn deal_by(
        &mut self,
        source: Pole,
        balls: u16,
        shares: &mut [HoleShare],
        class_of: impl Fn(Colour) -> BallClass,
    ) {
        // The share that each colour went to last, to save looking for it.
        let mut latest = [usize::MAX; MAX_COLOURS];
        for _ in 0..balls {
            let ball = self.top(source);
            let index = &mut latest[usize::from(ball)];
            if shares.get(*index).is_none_or(|share| share.balls == 0) {
                let takes =
                    |share: &HoleShare| share.balls > 0 && share.class == Some(class_of(ball));
                *index = shares.iter().position(takes).expect("each batch has shares of its size");
            }
            shares[*index].balls -= 1;
            self.rack.move_ball(source, shares[*index].pole);
        }
    }

    fn top(&self, pole: Pole) -> Colour {
        self.rack.top(pole).expect("the pole's balls were counted")
    }
}
