//! What a format can ask a [`Source`] for. This file has counts, lists, nodes and lines; each other
//! kind of value has a file of its own.

mod choices;
mod floats;
mod foreign;
mod graphs;
mod integers;
mod ordered;
mod strings;

use std::ops::RangeInclusive;

use super::notation::{Decimal, Notation};
use super::record::{ListKind, Role};
use super::request::ValueRequest;
use super::{Invalid, Source};

pub use floats::Float;
pub use graphs::GraphOptions;
pub use integers::Integer;

/// A count in a file is only a claim, so no more than this many items are reserved for it.
const MAX_RESERVED_ITEMS: usize = 1 << 20;
/// How deep [`Source::node`] may nest.
const MAX_DEPTH: u32 = 200;

impl Source<'_> {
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
    pub(in crate::input) fn group<T>(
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
    pub(in crate::input) fn fixed(
        &mut self,
        name: &str,
        word: &impl Notation,
    ) -> Result<(), Invalid> {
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
        self.open_ended = None;
        Ok(())
    }

    /// Makes the input illegal unless `holds`. Generated inputs that break `rule` are thrown
    /// away, so narrow a range instead where you can.
    #[inline]
    pub fn require(&mut self, holds: bool, rule: &str) -> Result<(), Invalid> {
        if holds { Ok(()) } else { Err(self.invalid(rule.to_owned())) }
    }
}
