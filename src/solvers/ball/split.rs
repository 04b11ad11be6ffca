//! Divide and conquer: part the low colours from the high ones, then sort each half.
//!
//! Parting k poles takes at most k - 1 steps of at most 4.5m moves. That makes 237 steps for 50
//! colours, and so at most 426,600 moves.

use super::rack::{Colour, Pole, Rack};

/// Sorts the rack from any position.
pub(super) fn sort(rack: &mut Rack) {
    // The lowest pole is emptied onto the others, which fills them.
    let spare = rack.poles().min_by_key(|&pole| rack.height(pole)).expect("a rack has poles");
    for pole in rack.poles().filter(|&pole| pole != spare) {
        rack.move_balls(spare, pole, rack.room(pole));
    }
    let mut poles: Vec<_> = rack.mixed_poles().collect();
    let colours = rack.unsorted_colours();
    Splitter { rack, spare }.sort(&mut poles, &colours);
}

struct Splitter<'a> {
    rack: &'a mut Rack,
    spare: Pole,
}

impl Splitter<'_> {
    /// Sorts full poles that hold exactly the balls of `colours`, which ascend.
    fn sort(&mut self, poles: &mut [Pole], colours: &[Colour]) {
        if colours.len() < 2 {
            return;
        }
        let (low, high) = colours.split_at(colours.len() / 2);
        let pivot = high[0];
        // At most one of the poles so far still has colours from both sides of the pivot.
        let mut mixed = None;
        for next in 0..poles.len() {
            if self.minority(poles[next], pivot) == 0 {
                continue;
            }
            if let Some(earlier) = mixed {
                [poles[earlier], poles[next]] = self.part([poles[earlier], poles[next]], pivot);
            }
            mixed = (self.minority(poles[next], pivot) > 0).then_some(next);
        }
        poles.sort_unstable_by_key(|&pole| self.rack.top(pole));
        let (low_poles, high_poles) = poles.split_at_mut(low.len());
        self.sort(low_poles, low);
        self.sort(high_poles, high);
    }

    fn lows(&self, pole: Pole, pivot: Colour) -> usize {
        self.rack.balls(pole).iter().filter(|&&ball| ball < pivot).count()
    }

    /// How many of the pole's balls are on its rarer side of the pivot.
    fn minority(&self, pole: Pole, pivot: Colour) -> usize {
        let lows = self.lows(pole, pivot);
        lows.min(self.rack.capacity() - lows)
    }

    /// Turns two mixed poles into one that is all on one side of the pivot, and one with the rest.
    fn part(&mut self, mut pair: [Pole; 2], pivot: Colour) -> [Pole; 2] {
        pair.sort_by_key(|&pole| self.minority(pole, pivot));
        let [first, second] = pair;
        let spare = self.spare;
        let capacity = self.rack.capacity();
        let few = self.minority(first, pivot);
        let few_are_low = self.lows(first, pivot) == few;
        let lows_fill_a_pole = self.lows(first, pivot) + self.lows(second, pivot) >= capacity;
        let rack = &mut *self.rack;

        // Leave the first pole's majority on it and its minority on the spare: 2m + 3 * few moves.
        rack.move_balls(second, spare, few);
        while let Some(ball) = rack.top(first) {
            rack.move_ball(first, if (ball < pivot) == few_are_low { second } else { spare });
        }
        rack.move_balls(spare, first, capacity - few);
        rack.move_balls(second, first, few);
        rack.move_balls(spare, second, few);
        rack.move_balls(first, spare, few);

        // Deal the second pole onto those two: m moves.
        let (low, high) = if few_are_low { (spare, first) } else { (first, spare) };
        while let Some(ball) = rack.top(second) {
            let (own, other) = if ball < pivot { (low, high) } else { (high, low) };
            rack.move_ball(second, if rack.room(own) > 0 { own } else { other });
        }
        self.spare = second;
        if lows_fill_a_pole { [low, high] } else { [high, low] }
    }
}
