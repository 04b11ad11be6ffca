//! The rack between two rounds, seen as layers, and the work that it still needs.

use super::class::{BallClass, Group, Grouping};
use crate::solvers::ball::rack::{MAX_POLES, Pole, Rack};

/// Work is counted in tenths of a move.
pub(super) const MOVE: usize = 10;
/// A pass moves a ball twice: it is dealt, then gathered.
const PASS: usize = 2 * MOVE;
// The rest are tuned on random inputs.
/// A block still has to be gathered. One of a group is likelier to be moved again before that.
const GATHER_COLOUR: usize = 8;
const GATHER_GROUP: usize = 14;
/// Filler is carried from pole to pole until the sweep takes it home.
const FILLER: usize = 45;

/// A pole from the bottom up: a base, a cushion of filler, and perhaps a block.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    /// What the base holds. A pole whose class is a colour is that colour's home.
    pub class: BallClass,
    pub base: u16,
    pub cushion: u16,
    pub block: u16,
    pub block_class: BallClass,
}

impl Layers {
    const EMPTY: Self =
        Self { class: BallClass::Any, base: 0, cushion: 0, block: 0, block_class: BallClass::Any };

    fn work(&self) -> usize {
        let block_ball = match self.block_class {
            BallClass::Colour(_) => GATHER_COLOUR,
            _ => GATHER_GROUP + PASS,
        };
        usize::from(self.base) * PASS * self.class.passes_left()
            + usize::from(self.cushion) * FILLER
            + usize::from(self.block) * block_ball
    }

    /// How many balls of this class the block holds.
    pub fn block_of(&self, class: BallClass) -> usize {
        if self.block_class == class { self.block.into() } else { 0 }
    }
}

#[derive(Clone)]
pub(super) struct RackPosition<'a> {
    pub grouping: &'a Grouping,
    pub rack: Rack,
    pub layers: [Layers; MAX_POLES],
    /// The empty pole. All the others are full.
    pub target: Pole,
    /// The class of the last source.
    pub stage: BallClass,
    /// A bit for each group whose second pass has begun.
    started: u64,
}

impl<'a> RackPosition<'a> {
    /// The rack's last pole must be empty.
    pub fn new(rack: Rack, grouping: &'a Grouping) -> Self {
        let target = rack.colours();
        let layers = [Layers::EMPTY; MAX_POLES];
        let mut position =
            Self { grouping, rack, layers, target, stage: BallClass::Any, started: 0 };
        for pole in position.full_poles() {
            let balls = position.rack.balls(pole);
            let classes =
                [BallClass::Colour(balls[0]), BallClass::Group(grouping.group_of(balls[0]))];
            let fits = |&class: &BallClass| {
                balls.iter().all(|&ball| grouping.colours(class).contains(ball))
            };
            position.set_class(pole, classes.into_iter().find(fits).unwrap_or(BallClass::Any));
            position.update_layers(pole);
        }
        position
    }

    pub fn full_poles(&self) -> impl Iterator<Item = Pole> + use<> {
        let target = self.target;
        self.rack.poles().filter(move |&pole| pole != target)
    }

    pub fn set_class(&mut self, pole: Pole, class: BallClass) {
        self.layers[pole].class = class;
        self.rack.reserve(pole, self.grouping.colours(class));
    }

    pub fn is_started(&self, group: Group) -> bool {
        self.started >> group & 1 == 1
    }

    pub fn enter_stage(&mut self, class: BallClass) {
        self.stage = class;
        if let BallClass::Group(group) = class
            && !self.is_started(group)
        {
            self.started |= 1 << group;
            for pole in self.full_poles() {
                self.update_layers(pole);
            }
        }
    }

    /// Reads a pole's layers afresh. Its block is the top run that leaves the least work, if any.
    pub fn update_layers(&mut self, pole: Pole) {
        let mut best = self.layers_under(pole, BallClass::Any, 0);
        if let Some(top) = self.rack.top(pole) {
            let group = self.grouping.group_of(top);
            let mut try_block = |class| {
                let run = self.rack.top_run(pole, self.grouping.colours(class));
                best =
                    std::cmp::min_by_key(best, self.layers_under(pole, class, run), Layers::work);
            };
            try_block(BallClass::Group(group));
            if self.is_started(group) {
                try_block(BallClass::Colour(top));
            }
        }
        self.layers[pole] = best;
    }

    fn layers_under(&self, pole: Pole, block_class: BallClass, block: usize) -> Layers {
        let below = (self.rack.height(pole) - block) as u16;
        let base = below.min(self.rack.base(pole) as u16);
        let class = self.layers[pole].class;
        Layers { class, base, cushion: below - base, block: block as u16, block_class }
    }

    /// An estimate of the work that sorting the rack still takes.
    pub fn work_left(&self) -> usize {
        self.full_poles().map(|pole| self.layers[pole].work()).sum()
    }
}
