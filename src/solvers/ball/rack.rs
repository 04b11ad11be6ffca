//! The poles, and the moves made on them so far.

use std::ops::Range;

use super::Move;

pub(super) const MAX_COLOURS: usize = 50;
pub(super) const MAX_POLES: usize = MAX_COLOURS + 1;
const MAX_CAPACITY: usize = 400;
/// Room for this many moves is reserved at the start. Tuned; not critical.
const EXPECTED_MOVES_PER_BALL: usize = 8;

pub(super) type Colour = u8;
pub(super) type Pole = usize;

/// A set of colours, a bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Colours(u64);

impl Colours {
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(colour: Colour) -> Self {
        Self(1 << colour)
    }

    pub fn contains(self, colour: Colour) -> bool {
        self.0 >> colour & 1 == 1
    }

    pub fn insert(&mut self, colour: Colour) {
        self.0 |= 1 << colour;
    }
}

/// A pole may be reserved for some colours. Its *base* is the run of those at its bottom.
#[derive(Clone)]
pub(super) struct Rack {
    colours: usize,
    capacity: usize,
    /// `capacity` cells for each pole, bottom first.
    cells: Vec<Colour>,
    heights: [u16; MAX_POLES],
    reserved: [Colours; MAX_POLES],
    bases: [u16; MAX_POLES],
    /// A bit for each pole that is not full.
    with_room: u64,
    moves: Vec<Move>,
}

impl Rack {
    /// `None` for an illegal input.
    pub fn new(poles: &[Vec<Colour>]) -> Option<Self> {
        let colours = poles.len();
        let capacity = poles.first()?.len();
        if !(2..=MAX_COLOURS).contains(&colours)
            || !(2..=MAX_CAPACITY).contains(&capacity)
            || poles.iter().any(|pole| pole.len() != capacity)
        {
            return None;
        }
        let mut cells = vec![0; (colours + 1) * capacity];
        let mut counts = [0; MAX_COLOURS];
        for (cell, &ball) in cells.iter_mut().zip(poles.iter().flatten()) {
            *counts.get_mut(usize::from(ball))? += 1;
            *cell = ball;
        }
        let mut heights = [0; MAX_POLES];
        heights[..colours].fill(capacity as u16);
        if counts[..colours].iter().any(|&count| count != capacity) {
            return None;
        }
        Some(Self {
            colours,
            capacity,
            heights,
            reserved: [Colours::default(); MAX_POLES],
            bases: [0; MAX_POLES],
            with_room: 1 << colours,
            moves: Vec::with_capacity(EXPECTED_MOVES_PER_BALL * cells.len()),
            cells,
        })
    }

    pub fn colours(&self) -> usize {
        self.colours
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn poles(&self) -> Range<Pole> {
        0..self.colours + 1
    }

    pub fn height(&self, pole: Pole) -> usize {
        usize::from(self.heights[pole])
    }

    pub fn room(&self, pole: Pole) -> usize {
        self.capacity - self.height(pole)
    }

    /// The pole's balls, bottom first.
    pub fn balls(&self, pole: Pole) -> &[Colour] {
        &self.cells[pole * self.capacity..][..self.height(pole)]
    }

    pub fn top(&self, pole: Pole) -> Option<Colour> {
        let top = self.height(pole).checked_sub(1)?;
        Some(self.cells[pole * self.capacity + top])
    }

    /// How many balls in a row, from the top down, have one of these colours.
    pub fn top_run(&self, pole: Pole, colours: Colours) -> usize {
        self.balls(pole).iter().rev().take_while(|&&ball| colours.contains(ball)).count()
    }

    /// How many balls in a row, from the bottom up, have one of these colours.
    pub fn bottom_run(&self, pole: Pole, colours: Colours) -> usize {
        self.balls(pole).iter().take_while(|&&ball| colours.contains(ball)).count()
    }

    /// The poles that hold more than one colour.
    pub fn mixed_poles(&self) -> impl Iterator<Item = Pole> {
        self.poles().filter(|&pole| self.balls(pole).windows(2).any(|pair| pair[0] != pair[1]))
    }

    /// The colours on those poles, in ascending order.
    pub fn unsorted_colours(&self) -> Vec<Colour> {
        let mut present = Colours::default();
        for &ball in self.mixed_poles().flat_map(|pole| self.balls(pole)) {
            present.insert(ball);
        }
        (0..self.colours as Colour).filter(|&colour| present.contains(colour)).collect()
    }

    pub fn reserve(&mut self, pole: Pole, colours: Colours) {
        self.reserved[pole] = colours;
        self.bases[pole] = self.bottom_run(pole, colours) as u16;
    }

    pub fn base(&self, pole: Pole) -> usize {
        usize::from(self.bases[pole])
    }

    /// How many balls lie above the base.
    pub fn cover(&self, pole: Pole) -> usize {
        self.height(pole) - self.base(pole)
    }

    /// Whether the ball would join the pole's base.
    pub fn joins_base(&self, pole: Pole, ball: Colour) -> bool {
        (self.cover(pole) == 0) & self.reserved[pole].contains(ball)
    }

    /// The poles that are not full.
    pub fn poles_with_room(&self) -> impl Iterator<Item = Pole> + use<> {
        let mut left = self.with_room;
        std::iter::from_fn(move || {
            let pole = left.trailing_zeros() as Pole;
            // Clears the lowest bit, or ends if there is none.
            left &= left.checked_sub(1)?;
            Some(pole)
        })
    }

    #[inline]
    pub fn move_ball(&mut self, from: Pole, to: Pole) {
        self.transfer(from, to);
        self.moves.push(Move { from: from as u8, to: to as u8 });
    }

    #[inline]
    pub fn move_balls(&mut self, from: Pole, to: Pole, count: usize) {
        for _ in 0..count {
            self.move_ball(from, to);
        }
    }

    /// Moves a ball without noting the move.
    #[inline]
    fn transfer(&mut self, from: Pole, to: Pole) {
        debug_assert!(from != to && self.height(from) > 0 && self.room(to) > 0);
        self.heights[from] -= 1;
        self.bases[from] = self.bases[from].min(self.heights[from]);
        let ball = self.cells[from * self.capacity + self.height(from)];
        let cell = to * self.capacity + self.height(to);
        self.cells[cell] = ball;
        self.bases[to] += u16::from(self.joins_base(to, ball));
        self.heights[to] += 1;
        // Without a branch, since this is the innermost step of every search.
        let filled = u64::from(self.room(to) == 0) << to;
        self.with_room = (self.with_room | 1 << from) & !filled;
    }

    pub fn moves_made(&self) -> usize {
        self.moves.len()
    }

    /// Takes moves back until only `kept` are left.
    pub fn rewind(&mut self, kept: usize) {
        for index in (kept..self.moves.len()).rev() {
            let Move { from, to } = self.moves[index];
            self.transfer(to.into(), from.into());
        }
        self.moves.truncate(kept);
    }

    /// Hands over the moves made so far, and starts a new list.
    pub fn take_moves(&mut self) -> Vec<Move> {
        std::mem::take(&mut self.moves)
    }
}
