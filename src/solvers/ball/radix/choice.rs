//! Which rounds are worth trying.

use super::class::BallClass;
use super::position::RackPosition;
use super::round::Round;
use crate::solvers::ball::rack::{Colour, Pole};

/// How much of a pole a group may leave for the end, in tenths. Tuned on random inputs.
const MAX_LEFT_TENTHS: usize = 9;

/// A class that the target may be given, and how many balls its blocks hold.
#[derive(Clone, Copy)]
struct Supply {
    class: BallClass,
    balls: usize,
}

impl RackPosition<'_> {
    /// Up to `count` rounds that look least wasteful. There are none once every pole is a home.
    pub fn promising_rounds(&self, count: usize) -> Vec<Round> {
        let supplies = self.supplies();
        let mut rounds = Vec::new();
        for source in self.sources() {
            let largest = self.count(source).iter().map(|batch| batch.size).max().unwrap_or(0);
            for &supply in &supplies {
                let round = Round { source, gathered: supply.class };
                let waste = self.waste(source, largest, supply);
                let place = rounds.partition_point(|&(better, _)| better <= waste);
                rounds.insert(place, (waste, round));
                rounds.truncate(count);
            }
        }
        rounds.into_iter().map(|(_, round)| round).collect()
    }

    /// A quick guess at the moves that a round loses against a perfect one.
    fn waste(&self, source: Pole, largest_batch: usize, supply: Supply) -> usize {
        let layers = self.layers[source];
        let capacity = self.rack.capacity();
        // The target takes its supply and one batch. The rest is padding, which on a home is
        // always filler.
        let padding = capacity.saturating_sub(supply.balls + largest_batch);
        let padding =
            if matches!(supply.class, BallClass::Colour(_)) { 2 * padding } else { padding };
        let block_in_the_way = usize::from(layers.block) - layers.block_of(supply.class);
        padding + block_in_the_way
    }

    /// Unsorted poles go first, then one group after another.
    ///
    /// A group may leave less than a pole for the end. Its homes then stay short, and their tops
    /// hold the blocks of later groups.
    fn sources(&self) -> Vec<Pole> {
        let poles = |is_wanted: &dyn Fn(BallClass) -> bool| -> Vec<Pole> {
            self.full_poles().filter(|&pole| is_wanted(self.layers[pole].class)).collect()
        };
        let current = poles(&|class| class == self.stage);
        let left: usize = current.iter().map(|&pole| usize::from(self.layers[pole].base)).sum();
        let is_first_pass = self.stage == BallClass::Any && !current.is_empty();
        if is_first_pass || left > self.rack.capacity() * MAX_LEFT_TENTHS / 10 {
            return current;
        }
        let fresh =
            poles(&|class| matches!(class, BallClass::Group(group) if !self.is_started(group)));
        if fresh.is_empty() {
            return poles(&|class| !matches!(class, BallClass::Colour(_)));
        }
        [current, fresh].concat()
    }

    /// Any group will do. So will a colour without a home, once the first pass is over.
    fn supplies(&self) -> Vec<Supply> {
        let has_pole = |class| self.full_poles().any(|pole| self.layers[pole].class == class);
        let mut classes: Vec<BallClass> = self.grouping.groups().collect();
        if has_pole(BallClass::Any) {
            classes.push(BallClass::Any);
        } else {
            let colours = (0..self.rack.colours() as Colour).map(BallClass::Colour);
            classes.extend(colours.filter(|&class| !has_pole(class)));
        }
        let balls = |class| self.full_poles().map(|pole| self.layers[pole].block_of(class)).sum();
        classes.into_iter().map(|class| Supply { class, balls: balls(class) }).collect()
    }
}
