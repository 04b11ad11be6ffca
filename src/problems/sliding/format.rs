//! The input format of the sliding puzzle: the board's size if it can vary, then its rows.

use crate::input::{Decimal, Notation, Shuffle, push_integer};
use crate::{Invalid, Source};

pub(super) const MAX_SIDE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    FourByFour,
    Any,
}

pub(super) struct Board {
    pub rows: usize,
    pub cols: usize,
    /// Row by row, with 0 for the blank.
    pub tiles: Vec<u32>,
}

pub(super) fn read(
    source: &mut Source<'_>,
    shape: Shape,
    max_side: usize,
) -> Result<Board, Invalid> {
    let mut rows = 4;
    let mut cols = 4;
    if shape == Shape::Any {
        rows = source.count("rows", 1..=max_side)?;
        cols = source.count_multiplied_by("cols", 1..=max_side, rows)?;
        source.end_line()?;
    }
    let cells = rows * cols;
    let notation = BlankLast { cells: cells as i128 };
    let mut shuffle = Shuffle::new(source, "tile", 1, cells, 1)?;
    let mut tiles = Vec::with_capacity(cells);
    source.repeat(rows, |source| {
        source.repeat(cols, |source| {
            let value = shuffle.next_in(&notation, source)?;
            tiles.push(notation.tile(value) as u32);
            Ok(())
        })?;
        source.end_line()
    })?;
    Ok(Board { rows, cols, tiles })
}

/// Holds the tiles as `1..=cells`. The last is the blank, written 0, so that sorted means solved
/// and the shrinker moves towards the goal.
struct BlankLast {
    cells: i128,
}

impl BlankLast {
    #[inline]
    fn tile(&self, value: i128) -> i128 {
        if value == self.cells { 0 } else { value }
    }
}

impl Notation for BlankLast {
    #[inline]
    fn parse(&self, token: &[u8]) -> Option<i128> {
        match Decimal.parse(token)? {
            0 => Some(self.cells),
            tile if tile == self.cells => None,
            tile => Some(tile),
        }
    }

    #[inline]
    fn write(&self, value: i128, out: &mut Vec<u8>) {
        push_integer(out, self.tile(value));
    }

    fn describe(&self, _: i128, _: i128) -> String {
        Decimal.describe(0, self.cells - 1)
    }
}
