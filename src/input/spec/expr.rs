//! Integer expressions over earlier values. Conditions are 0 or 1.

use super::elements::Elements;
use crate::input::request::Interval;

/// The range of a real in an input, as a multiple of its last digit.
pub(super) const REALS: Interval = (-(10i128.pow(27)), 10i128.pow(27));
/// Constants stay below this, which leaves room to compute with them in 128 bits.
pub(super) const CONSTANT_LIMIT: i128 = 1 << 120;
/// The interval of an expression about which nothing is known.
const ANYTHING: Interval = (-CONSTANT_LIMIT, CONSTANT_LIMIT);

/// Names a field: its place in the plan, which is also the order fields are read in.
pub(super) type Slot = usize;
/// Names the running total of one `sum(...)`.
pub(super) type TotalId = usize;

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
    Total(TotalId),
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
            Expr::Element(slot, offset) => {
                let offset = usize::try_from(offset.eval(values)?).ok()?;
                values.arrays.get(*slot)?.get(offset)
            }
            Expr::Total(total) => values.totals.get(*total).copied(),
            Expr::Binary(operator, left, right) => match (operator, left.eval(values)?) {
                (Operator::And, 0) => Some(0),
                (Operator::Or, 1) => Some(1),
                (_, left) => operator.apply(left, right.eval(values)?),
            },
            Expr::Number(_) | Expr::Value(_) => self.eval(values),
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
            Expr::Value(slot) | Expr::Element(slot, _) => of_slot(*slot),
            Expr::Total(_) => ANYTHING,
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
                Expr::Binary(_, left, right) => parts.extend([&**left, &**right]),
                _ => {}
            }
        }
        parts
    }

    /// The fields it reads, in ascending order.
    pub fn slots(&self) -> Vec<Slot> {
        let slot = |part: &Expr| match part {
            Expr::Value(slot) | Expr::Element(slot, _) => Some(*slot),
            _ => None,
        };
        let mut slots: Vec<_> = self.parts().into_iter().filter_map(slot).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub fn uses(&self, wanted: Operator) -> bool {
        self.parts().iter().any(|part| matches!(part, Expr::Binary(found, ..) if *found == wanted))
    }
}
