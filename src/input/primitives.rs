//! What a format can ask a [`Source`] for.

use std::ops::RangeInclusive;

use super::compound::{Alphabet, Shuffle};
use super::graph::GraphRules;
use super::notation::{Decimal, Notation, WordList};
use super::record::{ListKind, Role};
use super::request::ValueRequest;
use super::{Invalid, Source};

/// A count in a file is only a claim, so no more than this many items are reserved for it.
const MAX_RESERVED_ITEMS: usize = 1 << 20;
/// How deep [`Source::node`] may nest.
const MAX_DEPTH: u32 = 200;

/// The integer types of up to 64 bits.
pub trait Integer: sealed::Widen {}

mod sealed {
    pub trait Widen: Copy {
        fn widen(self) -> i128;
        fn narrow(wide: i128) -> Self;
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {}
        impl sealed::Widen for $type {
            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }
            #[inline]
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Source<'_> {
    /// An integer. It shrinks towards zero.
    #[inline]
    pub fn int<T: Integer>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T, Invalid> {
        let request =
            ValueRequest::new(name, Role::Number, range.start().widen(), range.end().widen());
        self.value(&request, &Decimal).map(T::narrow)
    }

    /// An integer that decides how long later lists are. Campaigns vary it from tiny to its upper
    /// bound, and the shrinker lowers it while deleting from those lists.
    #[inline]
    pub fn count(&mut self, name: &str, range: RangeInclusive<usize>) -> Result<usize, Invalid> {
        self.count_multiplied_by(name, range, 1)
    }

    /// A count that will be multiplied by an earlier one, as a grid's columns are by its rows.
    #[inline]
    pub(crate) fn count_multiplied_by(
        &mut self,
        name: &str,
        range: RangeInclusive<usize>,
        multiplier: usize,
    ) -> Result<usize, Invalid> {
        let mut request =
            ValueRequest::new(name, Role::Count, *range.start() as i128, *range.end() as i128);
        request.multiplier = multiplier as u64;
        self.value(&request, &Decimal).map(|count| count as usize)
    }

    /// One of some words without spaces; returns its index. It shrinks towards the first.
    #[inline]
    pub fn token(&mut self, name: &str, words: &[&str]) -> Result<usize, Invalid> {
        let request = ValueRequest::new(name, Role::Choice, 0, words.len() as i128 - 1);
        self.value(&request, &WordList(words)).map(|index| index as usize)
    }

    /// A string of the characters in `alphabet`, where `a-z` stands for a range. One that may be
    /// empty or hold spaces must be the last value on its line.
    pub fn string(
        &mut self,
        name: &str,
        length: RangeInclusive<usize>,
        alphabet: &str,
    ) -> Result<String, Invalid> {
        let alphabet = Alphabet::new(alphabet).map_err(|rule| self.invalid(rule))?;
        let request =
            ValueRequest::new(name, Role::Count, *length.start() as i128, *length.end() as i128);
        let mut string = String::new();
        self.letters(&request, &alphabet, |letter| string.push(alphabet.letter(letter)))?;
        Ok(string)
    }

    /// `length` items, each read by `item`.
    #[inline]
    pub fn repeat<T>(
        &mut self,
        length: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Invalid>,
    ) -> Result<Vec<T>, Invalid> {
        let outer = self.open(ListKind::Counted, length)?;
        let mut items = Vec::with_capacity(length.min(MAX_RESERVED_ITEMS));
        for index in 0..length {
            self.item(index as u64)?;
            items.push(item(self)?);
        }
        self.close(outer);
        Ok(items)
    }

    /// A [`count`](Self::count) followed by that many items.
    pub fn list<T>(
        &mut self,
        name: &str,
        length: RangeInclusive<usize>,
        item: impl FnMut(&mut Self) -> Result<T, Invalid>,
    ) -> Result<Vec<T>, Invalid> {
        let length = self.count(name, length)?;
        self.repeat(length, item)
    }

    /// A permutation of `1..=length`.
    pub fn permutation(&mut self, name: &str, length: usize) -> Result<Vec<usize>, Invalid> {
        let mut shuffle = Shuffle::new(self, name, 1, length, 1)?;
        self.repeat(length, |source| shuffle.next(source).map(|value| value as usize))
    }

    /// The edges of a tree on `1..=vertices`, a line each.
    pub fn tree(&mut self, vertices: usize) -> Result<Vec<(usize, usize)>, Invalid> {
        let mut edges = Vec::new();
        self.edges(GraphRules::TREE, vertices, vertices.saturating_sub(1), |source, (u, v)| {
            edges.push((u as usize, v as usize));
            source.end_line()
        })?;
        Ok(edges)
    }

    /// One node of a recursive structure. The shrinker tries each node in place of its ancestors.
    /// Start a node with a [`token`](Self::token) whose first word makes it a leaf: that is how
    /// generation ends. Nodes nest at most 200 deep.
    pub fn node<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        if self.position.depth == MAX_DEPTH {
            return Err(self.invalid(format!("nodes nest more than {MAX_DEPTH} deep")));
        }
        self.group(|source| {
            source.position.depth += 1;
            read(source)
        })
    }

    /// Keeps the values that `read` asks for together, so that when an edit changes how many
    /// there are, later values stay in place.
    pub(super) fn group<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        let outer = self.open(ListKind::Group, 1)?;
        self.item(outer.index)?;
        let value = read(self)?;
        self.close(outer);
        Ok(value)
    }

    /// A token that is always the same: value 0 of `word`. There is nothing to decide or record.
    pub(super) fn fixed(&mut self, name: &str, word: &impl Notation) -> Result<(), Invalid> {
        if self.reader().is_some() {
            self.read_token(&ValueRequest::new(name, Role::Choice, 0, 0), word)?;
        }
        if let Some(out) = self.begin_token() {
            word.write(0, out);
        }
        Ok(())
    }

    /// Ends a line of the input.
    #[inline]
    pub fn end_line(&mut self) -> Result<(), Invalid> {
        if self.reader().is_some_and(|reader| !reader.end_line()) {
            return Err(self.expected_end("the line"));
        }
        if let Some(out) = &mut self.out {
            out.push(b'\n');
        }
        Ok(())
    }

    /// Makes the input illegal unless `holds`. Generated inputs that break `rule` are thrown
    /// away, so narrow a range instead where you can.
    #[inline]
    pub fn require(&mut self, holds: bool, rule: &str) -> Result<(), Invalid> {
        if holds { Ok(()) } else { Err(self.invalid(rule.to_owned())) }
    }
}
