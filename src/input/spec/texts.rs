//! Strings and tokens in expressions.

use std::cmp::Ordering;

use super::expr::{Environment, Slot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TextExpr {
    Literal(String),
    /// The text of a field's latest value.
    Latest(Slot),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TextComparison {
    pub left: TextExpr,
    pub right: TextExpr,
    /// Whether both spell integers, and are ordered as those. Other texts are in dictionary order.
    pub is_numeric: bool,
}

impl TextExpr {
    pub fn eval<'e>(&'e self, values: &'e Environment) -> &'e str {
        match self {
            TextExpr::Literal(text) => text,
            TextExpr::Latest(slot) => &values.texts[*slot],
        }
    }

    pub fn slot(&self) -> Option<Slot> {
        match self {
            TextExpr::Literal(_) => None,
            TextExpr::Latest(slot) => Some(*slot),
        }
    }
}

impl TextComparison {
    pub fn eval(&self, values: &Environment) -> Ordering {
        let left = self.left.eval(values);
        let right = self.right.eval(values);
        if self.is_numeric { compare_integers(left, right) } else { left.cmp(right) }
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.left.slot().into_iter().chain(self.right.slot())
    }
}

/// Compares two integers of any size that are written without leading zeros.
pub(crate) fn compare_integers(left: &str, right: &str) -> Ordering {
    let by_magnitude = (left.len(), left).cmp(&(right.len(), right));
    match (left.starts_with('-'), right.starts_with('-')) {
        (false, false) => by_magnitude,
        (true, true) => by_magnitude.reverse(),
        (true, false) => Ordering::Less,
        (false, true) => Ordering::Greater,
    }
}
