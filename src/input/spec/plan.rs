//! A checked spec, ready to be walked.

use super::expr::{Expr, Interval, Slot, Values};
use super::mistake::Span;
use crate::input::compound::{Alphabet, GraphRules, Order};
use crate::input::notation::Fixed;
use crate::input::record::Site;

#[derive(Default)]
pub(super) struct Plan {
    pub fields: Vec<Field>,
    /// Block 0 is the whole spec.
    pub blocks: Vec<Block>,
    pub totals: usize,
}

impl Plan {
    pub fn fresh_values(&self) -> Values {
        let any_indexed = self.fields.iter().any(|field| field.is_indexed);
        Values {
            latest: vec![0; self.fields.len()],
            totals: vec![0; self.totals],
            arrays: vec![Vec::new(); if any_indexed { self.fields.len() } else { 0 }],
        }
    }
}

pub(super) type BlockId = usize;

#[derive(Default)]
pub(super) struct Block {
    pub steps: Vec<Step>,
    /// The totals that start from zero each time the block does.
    pub totals: Vec<usize>,
}

pub(super) enum Step {
    Line(Vec<Item>),
    Edges {
        rules: GraphRules,
        vertices: Expr,
        count: Expr,
        rest: Vec<Item>,
        span: Span,
    },
    Repeat {
        times: Times,
        distinct: bool,
        body: BlockId,
        span: Span,
    },
    /// Each branch is a block of one line.
    Choose {
        name: String,
        branches: Vec<BlockId>,
    },
    If(Expr, BlockId, BlockId),
    Require {
        condition: Expr,
        rule: String,
    },
}

pub(super) enum Times {
    Counted(Axis),
    /// Up to the end of the input, or a closing line of these tokens.
    Until {
        lo: Expr,
        hi: Expr,
        closing: Option<Vec<String>>,
    },
}

/// One dimension of an array, or the count of a repeat.
#[derive(Clone)]
pub(super) struct Axis {
    pub length: Expr,
    /// The field that counts along it, and its first value.
    pub index: Option<(Slot, Expr)>,
}

pub(super) struct Item {
    pub slot: Slot,
    /// No axis for a single value, one for a line of values, two for lines of them.
    pub axes: Vec<Axis>,
    pub order: Order,
    /// A one-axis array with a line for each value.
    pub own_lines: bool,
    /// Whether the domain can differ from one element to the next.
    pub varies: bool,
}

impl Item {
    pub fn spans_lines(&self) -> bool {
        self.axes.len() > 1 || self.own_lines
    }
}

pub(super) enum Domain {
    Integer {
        lo: Expr,
        hi: Expr,
    },
    Real {
        lo: Expr,
        hi: Expr,
        notation: Fixed,
    },
    /// Integers from any of these ranges, each a step apart.
    Ranges {
        ranges: Vec<(Expr, Expr)>,
        step: i128,
    },
    Words(Vec<String>),
    Letters {
        lo: Expr,
        hi: Expr,
        alphabet: Alphabet,
    },
    /// Rows of letters; the last `marks` letters of the alphabet appear once each.
    Grid {
        rows: Expr,
        columns: Expr,
        alphabet: Alphabet,
        marks: usize,
    },
    Shuffle {
        first: Expr,
        kinds: Expr,
        each: Expr,
    },
    /// Counts along an axis and is not in the input.
    Index,
}

pub(super) struct Field {
    pub name: String,
    pub span: Span,
    pub site: Site,
    pub domain: Domain,
    pub interval: Interval,
    /// The blocks around it, outermost first.
    pub path: Vec<BlockId>,
    pub axes: Vec<Axis>,
    pub is_count: bool,
    /// See [`ValueRequest::divides`](crate::input::ValueRequest::divides).
    pub divides: bool,
    /// Earlier counts that it is multiplied with.
    pub beside: Vec<Slot>,
    /// Whether its elements are kept for indexing.
    pub is_indexed: bool,
    /// Later conditions that hold on one side of some value of this field, found by bisection.
    pub bounds: Vec<Expr>,
    /// Other later conditions that this field decides; it is redrawn until they hold.
    pub filters: Vec<Expr>,
    pub shares: Vec<Share>,
    /// What it adds to which total, each time it is read.
    pub adds: Vec<(usize, Expr)>,
}

/// A bound on a total that a field contributes to.
#[derive(Clone)]
pub(super) struct Share {
    pub total: usize,
    pub term: Expr,
    pub term_interval: Interval,
    /// Fields of the term that are read after this one.
    pub later: Vec<Slot>,
    pub limit: Expr,
    pub is_upper: bool,
    /// How many loops are open where the total starts.
    pub outer_loops: usize,
}

impl Field {
    /// Whether reading it involves nothing but its domain.
    pub fn is_plain(&self) -> bool {
        let unsteered = self.bounds.is_empty() && self.filters.is_empty() && self.shares.is_empty();
        unsteered && self.adds.is_empty() && !self.is_indexed
    }
}
