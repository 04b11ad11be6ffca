//! Values that are only legal together. When they are generated or repaired, each kind is proposed
//! whole and then made legal. When they are read, they are checked piece by piece.

mod alphabet;
mod edges;
mod joined;
mod letters;
mod ordered;
mod pairs;
mod parents;
mod shuffle;
mod whole_strings;

pub(super) use alphabet::{Alphabet, StringRule};
pub(super) use letters::{GridShape, LetterSink};
pub(super) use ordered::{ArrayOrder, PlannedValues, Sorted};
pub(super) use pairs::{IntervalRules, PairShape};
pub(super) use parents::Parents;
pub(crate) use shuffle::Shuffle;
