//! The sets that a spec keeps while it is walked: those of `let`, and the values that were `unique`.

use std::collections::BTreeMap;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

pub(super) type SetId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Member {
    Number(i128),
    Text(String),
}

/// The way in which a search for a value goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchDirection {
    Up,
    Down,
}

impl SearchDirection {
    pub fn step(self) -> i128 {
        match self {
            SearchDirection::Up => 1,
            SearchDirection::Down => -1,
        }
    }
}

/// Each operation takes at most logarithmic time.
#[derive(Clone, Default)]
pub(super) struct ValueSet {
    /// They are numbered, so that one can be drawn.
    members: IndexSet<Member, FixedState>,
    /// The first and the last of each run of consecutive numbers among them.
    runs: BTreeMap<i128, i128>,
    /// The values of the `per` of a `unique`, numbered as they came.
    groups: IndexSet<i128, FixedState>,
}

impl ValueSet {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn member_at(&self, index: usize) -> &Member {
        &self.members[index]
    }

    pub fn contains(&self, member: &Member) -> bool {
        self.members.contains(member)
    }

    /// A small number for one value of a `per`.
    pub fn group_number(&mut self, group: i128) -> usize {
        self.groups.insert_full(group).0
    }

    /// Returns whether it was new.
    pub fn insert(&mut self, member: Member) -> bool {
        if let Member::Number(number) = member
            && self.run_around(number).is_none()
        {
            let first = self.run_around(number - 1).map_or(number, |(first, _)| first);
            let last = self.runs.remove(&(number + 1)).unwrap_or(number);
            self.runs.insert(first, last);
        }
        self.members.insert(member)
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, member: &Member) -> bool {
        if let Member::Number(number) = *member
            && let Some((first, last)) = self.run_around(number)
        {
            self.runs.remove(&first);
            if first < number {
                self.runs.insert(first, number - 1);
            }
            if number < last {
                self.runs.insert(number + 1, last);
            }
        }
        self.members.swap_remove(member)
    }

    /// The first number from `from` on that is a member, or the first that is none.
    pub fn next(&self, from: i128, is_member: bool, direction: SearchDirection) -> Option<i128> {
        if is_member {
            self.next_member(from, direction)
        } else {
            Some(self.next_gap(from, direction))
        }
    }

    fn next_member(&self, from: i128, direction: SearchDirection) -> Option<i128> {
        if self.run_around(from).is_some() {
            return Some(from);
        }
        match direction {
            SearchDirection::Up => self.runs.range(from..).next().map(|(&first, _)| first),
            SearchDirection::Down => self.runs.range(..from).next_back().map(|(_, &last)| last),
        }
    }

    /// The first number from `from` on that is no member.
    pub fn next_gap(&self, from: i128, direction: SearchDirection) -> i128 {
        match (self.run_around(from), direction) {
            (None, _) => from,
            (Some((_, last)), SearchDirection::Up) => last + 1,
            (Some((first, _)), SearchDirection::Down) => first - 1,
        }
    }

    fn run_around(&self, number: i128) -> Option<(i128, i128)> {
        let (&first, &last) = self.runs.range(..=number).next_back()?;
        (number <= last).then_some((first, last))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::SearchDirection::{Down, Up};
    use super::*;
    use crate::input::sampler_v1::Rng;

    #[test]
    fn it_agrees_with_a_plain_set() {
        let mut rng = Rng::new(1, 0, 0);
        let mut set = ValueSet::default();
        let mut plain = BTreeSet::new();
        for _ in 0..3000 {
            let number = rng.between(-6, 6);
            if rng.one_in(2) {
                assert_eq!(set.insert(Member::Number(number)), plain.insert(number));
            } else {
                assert_eq!(set.remove(&Member::Number(number)), plain.remove(&number));
            }
            let from = rng.between(-7, 7);
            assert_eq!(set.next_member(from, Up), plain.range(from..).next().copied());
            assert_eq!(set.next_member(from, Down), plain.range(..=from).next_back().copied());
            assert_eq!(Some(set.next_gap(from, Up)), (from..).find(|it| !plain.contains(it)));
            let below = (-9..=from).rfind(|it| !plain.contains(it));
            assert_eq!(Some(set.next_gap(from, Down)), below);
        }
    }
}
