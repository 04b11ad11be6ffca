//! What a spec asks of a value beyond its domain, such as `prime`, `in live` or `where x != y`.
//!
//! A value that is read is checked against these. One that is drawn or repaired is moved to a value
//! that keeps them.

use super::expr::{Environment, Expr, Operator};
use super::pattern::TokenPattern;
use super::plan::BoundKind;
use super::sets::{Member, SetId};
use super::texts::TextExpr;

/// The numbers of one group of a `unique per` lie this many bits above those of the one before.
const GROUP_SHIFT: u32 = 96;

#[derive(Default)]
pub(super) struct Restrictions {
    pub factors: Option<Factors>,
    pub memberships: Vec<Membership>,
    pub unique: Option<Unique>,
    /// Those of `where`.
    pub rules: Vec<ValueRule>,
    /// Conditions that a later `require` checks, and that a drawn value is made to keep.
    pub steering: Vec<Expr>,
    pub quotas: Vec<Quota>,
    pub string_form: Option<StringForm>,
    /// For a string: its length goes up from the least in steps of this.
    pub length_step: Option<i128>,
}

impl Restrictions {
    pub fn is_empty(&self) -> bool {
        self.factors.is_none()
            && self.memberships.is_empty()
            && self.unique.is_none()
            && self.rules.is_empty()
            && self.steering.is_empty()
            && self.quotas.is_empty()
            && self.string_form.is_none()
            && self.length_step.is_none()
    }

    /// A set that the value must be in.
    pub fn drawn_from(&self) -> Option<SetId> {
        self.memberships.iter().find(|it| it.is_member).map(|it| it.set)
    }
}

/// A number is a product of different primes with these exponents.
pub(super) struct Factors {
    /// Highest first.
    pub exponents: Vec<u32>,
    /// Completes "x must be ...".
    pub description: String,
}

/// `in live` or `not in live`.
pub(super) struct Membership {
    pub set: SetId,
    pub set_name: String,
    pub is_member: bool,
}

pub(super) struct Unique {
    /// The values so far.
    pub set: SetId,
    /// Only values for which this was the same must differ.
    pub per: Option<Expr>,
}

impl Unique {
    /// What is added to a number that is kept in the set.
    pub fn shift(&self, values: &mut Environment) -> i128 {
        let Some(per) = &self.per else { return 0 };
        let group = per.eval(values).unwrap_or_default();
        (values.sets[self.set].group_number(group) as i128) << GROUP_SHIFT
    }

    /// What stands for a value in the set.
    pub fn key(&self, value: Member, values: &mut Environment) -> Member {
        match (value, self.shift(values)) {
            (value, 0) => value,
            (Member::Number(number), shift) => Member::Number(number + shift),
            // No value holds a line break, so this is unlike any value of the first group.
            (Member::Text(text), shift) => Member::Text(format!("{shift}\n{text}")),
        }
    }
}

pub(super) struct ValueRule {
    pub condition: Expr,
    /// The message for a value that breaks it.
    pub rule: String,
    /// Whether it names elements of its own array. Some may not have been read when it is first
    /// checked, so it is checked again at the end of the array.
    pub names_own_elements: bool,
}

/// Whether the condition of a `where` holds. A comparison with an element that is not there does,
/// so that `a[i] != a[i-1]` needs no exception for the first.
pub(super) fn rule_holds(condition: &Expr, values: &Environment) -> bool {
    match condition {
        Expr::Binary(Operator::And, left, right) => {
            rule_holds(left, values) && rule_holds(right, values)
        }
        Expr::Binary(Operator::Or, left, right) => {
            rule_holds(left, values) || rule_holds(right, values)
        }
        _ => match condition.eval(values) {
            Some(result) => result == 1,
            None => condition.names_missing_element(values),
        },
    }
}

/// A bound on a `count(...)` or on the size of a set, which the field's values or letters add to.
pub(super) struct Quota {
    pub so_far: Expr,
    pub kind: BoundKind,
    pub limit: Expr,
    /// How many loops are open where the total starts.
    pub outer_loops: usize,
    pub counted: Counted,
}

pub(super) enum Counted {
    /// The values for which `condition` holds.
    Values { condition: Expr, negated: Expr },
    /// For each letter of the alphabet, whether it counts.
    Letters(Vec<bool>),
}

/// What a string must spell.
pub(super) enum StringForm {
    Pattern(TokenPattern),
    /// An integer between two bounds, which may need more than 64 bits.
    Integer {
        lo: TextExpr,
        hi: TextExpr,
    },
}
