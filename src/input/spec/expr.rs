//! Integer expressions over earlier values. Conditions are 0 or 1.

use std::cmp::Ordering;

use super::elements::Elements;
use super::members::MemberTest;
use super::sets::{SetId, ValueSet};
use super::texts::TextComparison;
use crate::input::MAX_VALUES;
use crate::input::number_theory::gcd;
use crate::input::request::Interval;

/// The range of a real in an input, as a multiple of its last digit.
pub(super) const REALS: Interval = (-(10i128.pow(27)), 10i128.pow(27));
/// Constants stay below this, which leaves room to compute with them in 128 bits.
pub(super) const CONSTANT_LIMIT: i128 = 1 << 120;
/// The interval of an expression about which nothing is known.
pub(super) const ANYTHING: Interval = (-CONSTANT_LIMIT, CONSTANT_LIMIT);

/// Names a field: its place in the plan, which is also the order fields are read in.
pub(super) type Slot = usize;
/// Names the running total of one `sum(...)`, `count(...)`, `max(a)` or `min(a)`.
pub(super) type TotalId = usize;

/// How a running total takes in a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    Sum,
    /// A sum of terms that are 0 or 1.
    Count,
    Max,
    Min,
}

impl Fold {
    /// The total of no terms. With these, any bound on all the terms holds of none.
    pub fn start(self) -> i128 {
        match self {
            Fold::Sum | Fold::Count => 0,
            Fold::Max => ANYTHING.0,
            Fold::Min => ANYTHING.1,
        }
    }

    #[inline]
    pub fn add(self, total: i128, term: i128) -> i128 {
        match self {
            Fold::Sum | Fold::Count => total.saturating_add(term),
            Fold::Max => total.max(term),
            Fold::Min => total.min(term),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The absolute difference.
    Distance,
    Gcd,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Expr {
    Number(i128),
    /// The latest value of a field; for a string, its length.
    Value(Slot),
    /// An element of an array, by its offset from the first.
    Element(Slot, Box<Expr>),
    /// The same in two dimensions, by its offsets from the first row and the first column.
    Cell(Slot, Box<Expr>, Box<Expr>),
    Total(TotalId),
    SetSize(SetId),
    MemberTest(Box<MemberTest>),
    /// -1, 0 or 1, as the first text is less than the second, equal to it or greater.
    CompareTexts(Box<TextComparison>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// What expressions are evaluated against.
#[derive(Default)]
pub(super) struct Environment {
    /// By slot.
    pub latest: Vec<i128>,
    pub totals: Vec<i128>,
    /// By slot, if any array is indexed.
    pub arrays: Vec<Elements>,
    /// By slot, if any array is indexed: the length of a row.
    pub columns: Vec<usize>,
    /// The element whose rules are being tested, by its slot and offset. Its value is the latest.
    pub current: Option<(Slot, usize)>,
    /// By slot, if any field's text is used: that of its latest value.
    pub texts: Vec<String>,
    /// By slot, if any array is indexed: the texts of its elements, if those are used.
    pub element_texts: Vec<Vec<String>>,
    pub sets: Vec<ValueSet>,
}

impl Environment {
    fn element(&self, slot: Slot, offset: usize) -> Option<i128> {
        if self.current == Some((slot, offset)) {
            return Some(self.latest[slot]);
        }
        self.arrays.get(slot)?.get(offset)
    }
}

impl Operator {
    #[inline]
    fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => a.checked_div(b),
            Operator::Remainder => a.checked_rem(b),
            Operator::Power => a.checked_pow(b.try_into().ok()?),
            Operator::Min | Operator::And => Some(a.min(b)),
            Operator::Max | Operator::Or => Some(a.max(b)),
            Operator::Distance => a.checked_sub(b)?.checked_abs(),
            Operator::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Operator::AtMost => Some((a <= b).into()),
            Operator::Equal => Some((a == b).into()),
            Operator::Unequal => Some((a != b).into()),
        }
    }

    /// An interval that holds the result for any operands within `a` and `b`.
    fn interval(self, a: Interval, b: Interval) -> Interval {
        // Most operators have their extremes where both operands have theirs.
        let corners = || {
            let mut corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].into_iter();
            corners.try_fold((i128::MAX, i128::MIN), |(lo, hi), (x, y)| {
                self.apply(x, y).map(|value| (lo.min(value), hi.max(value)))
            })
        };
        let found = match self {
            Operator::Divide if b.0 <= 0 && b.1 >= 0 => None,
            Operator::Power if a.0 < 0 => None,
            Operator::Remainder => {
                let most = b.0.abs().max(b.1.abs()) - 1;
                Some((if a.0 < 0 { -most } else { 0 }, most.max(0)))
            }
            Operator::Equal => {
                let overlap = a.0 <= b.1 && b.0 <= a.1;
                Some((0, overlap.into()))
            }
            Operator::Unequal => Some((0, 1)),
            Operator::Gcd => Some((0, a.0.abs().max(a.1.abs()).max(b.0.abs()).max(b.1.abs()))),
            Operator::Distance => corners().map(|(_, most)| (0, most)),
            _ => corners(),
        };
        found.filter(|&(lo, hi)| ANYTHING.0 <= lo && hi <= ANYTHING.1).unwrap_or(ANYTHING)
    }
}

impl Expr {
    /// Joins two expressions, working the result out if both are numbers.
    pub fn join(self, operator: Operator, other: Expr) -> Expr {
        if let (Expr::Number(a), Expr::Number(b)) = (&self, &other)
            && let Some(value) = operator.apply(*a, *b)
            && value.unsigned_abs() < CONSTANT_LIMIT as u128
        {
            return Expr::Number(value);
        }
        match (operator, &other) {
            (Operator::Multiply, Expr::Number(1)) | (Operator::Add, Expr::Number(0)) => self,
            _ => Expr::Binary(operator, Box::new(self), Box::new(other)),
        }
    }

    pub fn plus(self, number: i128) -> Expr {
        self.join(Operator::Add, Expr::Number(number))
    }

    pub fn at_most(self, other: Expr) -> Expr {
        self.join(Operator::AtMost, other)
    }

    /// How many integers lie from `lo` to `hi`.
    pub fn range_size(lo: &Expr, hi: &Expr) -> Expr {
        hi.clone().join(Operator::Subtract, lo.clone()).plus(1)
    }

    /// `None` on overflow, division by zero or an index out of range.
    #[inline]
    pub fn eval(&self, values: &Environment) -> Option<i128> {
        match self {
            Expr::Number(number) => Some(*number),
            Expr::Value(slot) => values.latest.get(*slot).copied(),
            _ => self.eval_compound(values),
        }
    }

    fn eval_compound(&self, values: &Environment) -> Option<i128> {
        match self {
            Expr::Element(slot, _) | Expr::Cell(slot, ..) => {
                values.element(*slot, self.offset(values)?)
            }
            Expr::SetSize(set) => Some(values.sets.get(*set)?.len() as i128),
            Expr::MemberTest(test) => test.eval(values).map(i128::from),
            Expr::CompareTexts(comparison) => Some(match comparison.eval(values) {
                Ordering::Less => -1,
                Ordering::Equal => 0,
                Ordering::Greater => 1,
            }),
            Expr::Total(total) => values.totals.get(*total).copied(),
            Expr::Binary(operator, left, right) => match (operator, left.eval(values)?) {
                (Operator::And, 0) => Some(0),
                (Operator::Or, 1) => Some(1),
                (_, left) => operator.apply(left, right.eval(values)?),
            },
            Expr::Number(_) | Expr::Value(_) => self.eval(values),
        }
    }

    /// Where the element that this names is in its array, if it names one that can be there.
    fn offset(&self, values: &Environment) -> Option<usize> {
        let index = |expr: &Expr| usize::try_from(expr.eval(values)?).ok();
        match self {
            Expr::Element(_, offset) => index(offset),
            Expr::Cell(slot, row, column) => {
                let columns = *values.columns.get(*slot)?;
                let column = index(column).filter(|&column| column < columns)?;
                index(row)?.checked_mul(columns)?.checked_add(column)
            }
            _ => None,
        }
    }

    /// Whether it names an element that its array does not have, or not yet.
    pub fn names_missing_element(&self, values: &Environment) -> bool {
        self.has_part(&|part| {
            matches!(part, Expr::Element(..) | Expr::Cell(..)) && part.eval(values).is_none()
        })
    }

    /// Whether its result may change with the latest value of `slot`.
    pub fn depends_on_latest(&self, slot: Slot, values: &Environment) -> bool {
        self.has_part(&|part| match part {
            Expr::Value(found) => *found == slot,
            Expr::Element(found, _) | Expr::Cell(found, ..) => {
                *found == slot && values.current == part.offset(values).map(|at| (slot, at))
            }
            _ => false,
        })
    }

    /// The condition that holds just when this one does not.
    pub fn negated(&self) -> Expr {
        if let Expr::MemberTest(test) = self {
            return MemberTest { is_member: !test.is_member, ..(**test).clone() }.into();
        }
        let Expr::Binary(operator, left, right) = self else {
            return self.clone().join(Operator::Equal, Expr::Number(0));
        };
        let left = &**left;
        let right = &**right;
        match operator {
            Operator::And => left.negated().join(Operator::Or, right.negated()),
            Operator::Or => left.negated().join(Operator::And, right.negated()),
            Operator::AtMost => right.clone().plus(1).at_most(left.clone()),
            Operator::Equal => left.clone().join(Operator::Unequal, right.clone()),
            Operator::Unequal => left.clone().join(Operator::Equal, right.clone()),
            _ => self.clone().join(Operator::Equal, Expr::Number(0)),
        }
    }

    #[inline]
    pub fn holds(&self, values: &Environment) -> bool {
        self.eval(values) == Some(1)
    }

    /// The least and the most that it can be, given the same for each field.
    pub fn interval(&self, of_slot: &impl Fn(Slot) -> Interval) -> Interval {
        match self {
            Expr::Number(number) => (*number, *number),
            Expr::Value(slot) | Expr::Element(slot, _) | Expr::Cell(slot, ..) => of_slot(*slot),
            Expr::Total(_) => ANYTHING,
            Expr::SetSize(_) => (0, MAX_VALUES.into()),
            Expr::MemberTest(_) => (0, 1),
            Expr::CompareTexts(_) => (-1, 1),
            Expr::Binary(operator, left, right) => {
                operator.interval(left.interval(of_slot), right.interval(of_slot))
            }
        }
    }

    /// This expression and all within it.
    pub fn parts(&self) -> Vec<&Expr> {
        let mut parts = vec![self];
        let mut visited = 0;
        while let Some(&part) = parts.get(visited) {
            visited += 1;
            match part {
                Expr::Element(_, offset) => parts.push(offset),
                Expr::MemberTest(test) => parts.extend(test.number()),
                Expr::Binary(_, left, right) | Expr::Cell(_, left, right) => {
                    parts.extend([&**left, &**right]);
                }
                _ => {}
            }
        }
        parts
    }

    pub fn has_part(&self, is_wanted: &impl Fn(&Expr) -> bool) -> bool {
        is_wanted(self)
            || match self {
                Expr::Element(_, offset) => offset.has_part(is_wanted),
                Expr::MemberTest(test) => test.number().is_some_and(|it| it.has_part(is_wanted)),
                Expr::Binary(_, left, right) | Expr::Cell(_, left, right) => {
                    left.has_part(is_wanted) || right.has_part(is_wanted)
                }
                _ => false,
            }
    }

    /// The fields it reads, in ascending order.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for part in self.parts() {
            match part {
                Expr::Value(slot) | Expr::Element(slot, _) | Expr::Cell(slot, ..) => {
                    slots.push(*slot);
                }
                Expr::CompareTexts(comparison) => slots.extend(comparison.slots()),
                Expr::MemberTest(test) => slots.extend(test.member.field()),
                _ => {}
            }
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub fn uses(&self, wanted: Operator) -> bool {
        self.has_part(&|part| matches!(part, Expr::Binary(found, ..) if *found == wanted))
    }
}
