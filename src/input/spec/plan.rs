//! A checked spec, ready to be walked.

use super::elements::Elements;
use super::expr::{Environment, Expr, Slot, TotalId};
use super::mistake::Span;
use crate::input::compound::{Alphabet, ArrayOrder};
use crate::input::graph::GraphRules;
use crate::input::notation::FixedPoint;
use crate::input::record::Site;
use crate::input::request::Interval;

#[derive(Default)]
pub(super) struct SpecPlan {
    /// By slot.
    pub fields: Vec<Field>,
    /// Block 0 is the whole spec.
    pub blocks: Vec<Block>,
    /// How many running totals there are: one for each `sum(...)`.
    pub totals: usize,
    /// Whether some bound on a total is in a block that its terms are not in, and so may be skipped.
    pub has_conditional_total: bool,
}

impl SpecPlan {
    pub fn new_environment(&self) -> Environment {
        let any_indexed = self.fields.iter().any(|field| field.is_indexed);
        Environment {
            latest: vec![0; self.fields.len()],
            totals: vec![0; self.totals],
            arrays: vec![Elements::default(); if any_indexed { self.fields.len() } else { 0 }],
        }
    }
}

pub(super) type BlockId = usize;

#[derive(Default)]
pub(super) struct Block {
    pub steps: Vec<Step>,
    /// The totals that start from zero each time the block does.
    pub totals: Vec<TotalId>,
}

/// One statement of a block.
pub(super) enum Step {
    Line(Vec<LineItem>),
    Edges {
        rules: GraphRules,
        vertices: Expr,
        count: Expr,
        /// What follows the two ends on each edge's line.
        rest: Vec<LineItem>,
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
    If {
        condition: Expr,
        then: BlockId,
        otherwise: BlockId,
    },
    Require {
        condition: Expr,
        /// The message for an input that breaks it.
        rule: String,
    },
}

pub(super) enum Times {
    Counted(Axis),
    Until(Until),
}

/// From `lo` to `hi` items, with no count in the input.
pub(super) struct Until {
    pub lo: Expr,
    pub hi: Expr,
    /// The tokens of the line that ends them, or `None` if the end of the input does.
    pub closing: Option<Vec<String>>,
}

/// One dimension of an array, or the count of a repeat.
#[derive(Clone)]
pub(super) struct Axis {
    pub length: Expr,
    pub index: Option<AxisIndex>,
}

/// The `i` of `i in 2..n`.
#[derive(Clone)]
pub(super) struct AxisIndex {
    pub slot: Slot,
    pub first: Expr,
}

/// A single value or an array, as one of the comma-separated parts of a line.
pub(super) struct LineItem {
    pub slot: Slot,
    /// No axis for a single value, one for a line of values, two for lines of them.
    pub axes: Vec<Axis>,
    pub order: ArrayOrder,
    /// A one-axis array with a line for each value.
    pub own_lines: bool,
    /// Whether the domain can differ from one element to the next.
    pub varies: bool,
}

impl LineItem {
    pub fn spans_lines(&self) -> bool {
        self.axes.len() > 1 || self.own_lines
    }
}

/// What the values of a field may be.
pub(super) enum Domain {
    Integer {
        lo: Expr,
        hi: Expr,
    },
    /// The bounds are multiples of the last digit.
    Real {
        lo: Expr,
        hi: Expr,
        notation: FixedPoint,
    },
    /// Integers from any of these ranges, each a step apart.
    Ranges {
        ranges: Vec<(Expr, Expr)>,
        step: i128,
    },
    Words(Vec<String>),
    /// A string of `lo` to `hi` letters.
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
    /// `kinds` consecutive integers from `first`, `each` times each.
    Shuffle {
        first: Expr,
        kinds: Expr,
        each: Expr,
    },
    /// Counts along an axis and is not in the input.
    Index,
}

/// One name of a spec.
pub(super) struct Field {
    pub name: String,
    pub span: Span,
    pub site: Site,
    pub domain: Domain,
    /// The least and the most that it can be in any input.
    pub interval: Interval,
    /// The blocks around it, outermost first.
    pub path: Vec<BlockId>,
    pub axes: Vec<Axis>,
    /// Whether the length of something later depends on it.
    pub is_count: bool,
    /// For a count: its items share a bounded total, so more of them makes each one smaller.
    pub splits_total: bool,
    /// For a count: the earlier counts that it is multiplied with.
    pub multiplied_with: Vec<Slot>,
    /// Whether its elements are kept for indexing.
    pub is_indexed: bool,
    /// Later conditions that hold on one side of some value of this field, found by bisection.
    pub bounds: Vec<Expr>,
    /// Other later conditions that this field decides; it is redrawn until they hold.
    pub filters: Vec<Expr>,
    pub total_bounds: Vec<TotalBound>,
    /// What it adds to which total, each time it is read.
    pub adds: Vec<(TotalId, Expr)>,
}

impl Field {
    pub fn is_steered(&self) -> bool {
        !self.bounds.is_empty() || !self.total_bounds.is_empty()
    }

    /// Whether reading it involves nothing but its domain.
    pub fn is_plain(&self) -> bool {
        !self.is_steered() && self.filters.is_empty() && self.adds.is_empty() && !self.is_indexed
    }
}

/// A bound on a total that a field contributes to, such as `sum(n*m) <= 1e6` for `n`.
#[derive(Clone)]
pub(super) struct TotalBound {
    pub total: TotalId,
    /// What is added up: `n*m`.
    pub term: Expr,
    pub term_range: Interval,
    /// The fields of the term that are read after this one: `m`.
    pub later: Vec<Slot>,
    pub limit: Expr,
    pub kind: BoundKind,
    /// How many loops are open where the total starts.
    pub outer_loops: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoundKind {
    Upper,
    Lower,
}

impl BoundKind {
    pub fn allows(self, value: i128, limit: i128) -> bool {
        match self {
            BoundKind::Upper => value <= limit,
            BoundKind::Lower => value >= limit,
        }
    }

    /// The end of a range that makes such a bound easiest to keep.
    pub fn easiest(self, (lo, hi): Interval) -> i128 {
        match self {
            BoundKind::Upper => lo,
            BoundKind::Lower => hi,
        }
    }
}
