//! A checked spec, ready to be walked.

use super::elements::Elements;
use super::expr::{Environment, Expr, Fold, Slot, TotalId};
use super::members::MemberExpr;
use super::mistake::Span;
use super::restrictions::Restrictions;
use super::sets::{SetId, ValueSet};
use crate::input::compound::{Alphabet, ArrayOrder, PairShape};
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
    /// The kind of each running total.
    pub totals: Vec<Fold>,
    /// How many sets there are.
    pub sets: usize,
    /// Whether sampler 1 steers in a way that keeps it from some legal inputs: by a bound on a total
    /// that only some inputs must keep, or not at all by one on the sum of two totals.
    pub needs_second_plan: bool,
}

impl SpecPlan {
    pub fn new_environment(&self) -> Environment {
        let slots_if = |is_needed: fn(&Field) -> bool| {
            if self.fields.iter().any(is_needed) { self.fields.len() } else { 0 }
        };
        let arrays = slots_if(|field| field.is_indexed);
        Environment {
            latest: vec![0; self.fields.len()],
            totals: vec![0; self.totals.len()],
            arrays: vec![Elements::default(); arrays],
            columns: vec![0; arrays],
            current: None,
            texts: vec![String::new(); slots_if(|field| field.keeps_text)],
            element_texts: vec![Vec::new(); arrays],
            sets: vec![ValueSet::default(); self.sets],
        }
    }
}

pub(super) type BlockId = usize;

#[derive(Default)]
pub(super) struct Block {
    pub steps: Vec<Step>,
    /// The totals that start anew each time the block does.
    pub totals: Vec<TotalId>,
    /// The same for sets.
    pub sets: Vec<SetId>,
}

/// One statement of a block.
pub(super) enum Step {
    Line(Vec<LineItem>),
    Edges {
        rules: GraphRules,
        vertices: Expr,
        count: Expr,
        max_degree: Option<Expr>,
        /// What follows the two ends on each edge's line.
        rest: Vec<LineItem>,
        span: Span,
    },
    /// Intervals, or the vertices of a polygon, with a line for each.
    Pairs {
        shape: PairShape,
        count: Expr,
        /// The bounds of the first number of each pair, and of the second.
        bounds: [(Expr, Expr); 2],
        rest: Vec<LineItem>,
        span: Span,
    },
    Repeat {
        times: Times,
        distinct: bool,
        body: BlockId,
        span: Span,
    },
    Choose {
        name: String,
        branches: Vec<ChooseBranch>,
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
    Update(Update),
}

pub(super) struct ChooseBranch {
    /// One line, and then any updates.
    pub block: BlockId,
    /// The condition after its `if`, with the message for a line that comes when that does not hold.
    pub guard: Option<(Expr, String)>,
    /// Its fields that the state may leave without a possible value, which closes the branch.
    pub may_run_out: Vec<Slot>,
}

/// A change to a variable or a set.
pub(super) enum Update {
    Assign(Slot, Expr),
    Clear(SetId),
    Insert(SetId, Members),
    Remove(SetId, Members),
}

pub(super) enum Members {
    One(MemberExpr),
    /// Every element of an array.
    Elements(Slot),
}

pub(super) enum Times {
    Counted(Axis),
    Until(Until),
}

/// From `lo` to `hi` items, with no count in the input.
pub(super) struct Until {
    pub lo: Expr,
    pub hi: Expr,
    /// Their number goes up from `lo` in steps of this.
    pub step: i128,
    /// The tokens of the line that ends them, or `None` if the end of the input does.
    pub closing: Option<Vec<String>>,
}

/// One dimension of an array, or the count of a repeat.
#[derive(Clone)]
pub(super) struct Axis {
    pub length: Expr,
    pub index: Option<AxisIndex>,
    /// Set if the end of the line shows the length, as for `a[1..5]`.
    pub uncounted: Option<UncountedLength>,
}

#[derive(Clone, Copy)]
pub(super) struct UncountedLength {
    /// A field that stands for the length, and is not in the input.
    pub slot: Slot,
    pub step: i128,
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
    /// An array with no spaces between its values.
    pub is_joined: bool,
    /// Whether it shares a token with the item before it, and with the one after it.
    pub joins_previous: bool,
    pub joins_next: bool,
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
        /// How many digits each is written with, if it has leading zeros.
        width: Option<usize>,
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
    /// The parent of each vertex of a tree whose vertices are numbered from `first`.
    Parents {
        first: i128,
        /// Whether the first vertex is the root, and has no element.
        skips_root: bool,
    },
    /// Counts along an axis. Like those below, it is not in the input.
    Index,
    /// A number of `let`.
    Variable,
    /// A `let` that never changes, and so is only a name for an expression.
    Definition(Expr),
    Set(SetId),
}

impl Domain {
    pub fn is_in_input(&self) -> bool {
        !matches!(self, Domain::Index | Domain::Variable | Domain::Definition(_) | Domain::Set(_))
    }

    /// Whether its values are strings or tokens.
    pub fn is_text(&self) -> bool {
        matches!(self, Domain::Words(_) | Domain::Letters { .. })
    }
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
    /// The totals that count its letters, each with whether each letter of its alphabet counts.
    pub letter_counts: Vec<(TotalId, Vec<bool>)>,
    /// Whether the text of its latest value is kept, for expressions and sets.
    pub keeps_text: bool,
    pub restrictions: Restrictions,
    /// No longer string is generated. It matters for a pattern that has no longest match.
    pub longest_drawn: i128,
}

impl Field {
    pub fn is_steered(&self) -> bool {
        !self.bounds.is_empty() || !self.total_bounds.is_empty()
    }

    /// Whether reading it involves nothing but its domain.
    pub fn is_plain(&self) -> bool {
        !self.is_steered()
            && self.filters.is_empty()
            && self.adds.is_empty()
            && !self.is_indexed
            && self.restrictions.is_empty()
    }

    /// How many digits each of its values has, if it is an integer and they all have as many.
    pub fn digit_count(&self) -> Option<usize> {
        let (lo, hi) = self.interval;
        let digits = |value: i128| value.checked_ilog10().unwrap_or(0) as usize + 1;
        match self.domain {
            Domain::Ranges { width: Some(width), .. } => Some(width),
            Domain::Real { .. } | Domain::Words(_) | Domain::Letters { .. } => None,
            _ => (lo >= 0 && digits(lo) == digits(hi)).then(|| digits(lo)),
        }
    }

    /// Whether its values are looked at before they are written.
    pub fn is_restricted(&self) -> bool {
        self.keeps_text || !self.letter_counts.is_empty() || !self.restrictions.is_empty()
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
    /// Whether sampler 1 heeds it. It must not heed one that release 1 did not have.
    pub steers_sampler_1: bool,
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
