//! Values that are only legal together. When they are generated or repaired, each kind is proposed
//! whole and then made legal. When they are read, they are checked piece by piece.

mod alphabet;
mod edges;
mod letters;
mod ordered;
mod shuffle;

pub(super) use alphabet::{Alphabet, StringRule};
pub(super) use letters::GridShape;
pub(super) use ordered::{ArrayOrder, PlannedValues, Sorted};
pub(crate) use shuffle::Shuffle;
