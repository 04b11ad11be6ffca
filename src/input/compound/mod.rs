//! Values that are only legal together. When they are generated or repaired, each kind is proposed
//! whole and then made legal. When they are read, they are checked piece by piece.

mod alphabet;
mod edges;
#[cfg(feature = "spec")]
mod joined;
mod letters;
mod ordered;
#[cfg(feature = "spec")]
mod pairs;
#[cfg(feature = "spec")]
mod parents;
mod shuffle;
#[cfg(feature = "spec")]
mod whole_strings;

use super::Source;

pub(super) use alphabet::{Alphabet, StringRule};
pub(super) use letters::{GridShape, LetterSink};
pub(super) use ordered::{ArrayOrder, PlannedValues, Sorted};
#[cfg(feature = "spec")]
pub(super) use pairs::{IntervalRules, PairShape};
#[cfg(feature = "spec")]
pub(super) use parents::Parents;
pub(crate) use shuffle::Shuffle;

impl Source<'_> {
    /// Decides the items of a list of this length, as if it were already open.
    fn decide_ahead<T>(&mut self, length: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let outer = self.position;
        self.position = outer.inside(length as u64);
        let mut items = Vec::with_capacity(length);
        for index in 0..length as u64 {
            self.position.index = index;
            items.push(item(self));
        }
        self.position = outer;
        items
    }
}
