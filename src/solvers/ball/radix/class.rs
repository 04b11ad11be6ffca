//! The three levels to which balls can be sorted.

use crate::solvers::ball::rack::{Colour, Colours, MAX_COLOURS, Rack};

pub(super) type Group = u8;

/// What a run of balls has in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BallClass {
    Any,
    Group(Group),
    Colour(Colour),
}

impl BallClass {
    /// The passes that balls of this class still need.
    pub fn passes_left(self) -> usize {
        match self {
            Self::Any => 2,
            Self::Group(_) => 1,
            Self::Colour(_) => 0,
        }
    }
}

/// A partition of the colours into groups. Colours that start sorted are in group 0.
pub(super) struct Grouping {
    group_of: [Group; MAX_COLOURS],
    members: Vec<Colours>,
}

impl Grouping {
    /// Spreads the n unsorted colours over a little more than √n groups: with √n, the second pass
    /// would need a top for a block on every pole.
    pub fn new(rack: &Rack) -> Self {
        let unsorted = rack.unsorted_colours();
        let groups = (unsorted.len().isqrt() + 1).min(unsorted.len() / 2);
        let mut group_of = [0; MAX_COLOURS];
        let mut members = vec![Colours::default(); groups.max(1)];
        for (place, &colour) in unsorted.iter().enumerate() {
            group_of[usize::from(colour)] = (place * groups / unsorted.len()) as Group;
        }
        for (colour, &group) in (0..).zip(&group_of) {
            members[usize::from(group)].insert(colour);
        }
        Self { group_of, members }
    }

    pub fn groups(&self) -> impl Iterator<Item = BallClass> + use<> {
        (0..self.members.len() as Group).map(BallClass::Group)
    }

    pub fn group_of(&self, colour: Colour) -> Group {
        self.group_of[usize::from(colour)]
    }

    pub fn colours(&self, class: BallClass) -> Colours {
        match class {
            BallClass::Any => Colours::ALL,
            BallClass::Group(group) => self.members[usize::from(group)],
            BallClass::Colour(colour) => Colours::only(colour),
        }
    }

    /// The class, one level finer than `class`, that the ball is dealt into.
    pub fn refine(&self, class: BallClass, ball: Colour) -> BallClass {
        match class {
            BallClass::Any => BallClass::Group(self.group_of(ball)),
            _ => BallClass::Colour(ball),
        }
    }
}
