//! Members of sets in expressions.

use super::expr::{ANYTHING, Environment, Expr, Slot};
use super::sets::{Member, SetId};
use super::texts::TextExpr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum MemberExpr {
    Number(Expr),
    Text(TextExpr),
}

/// The condition `x in live`, or `x not in live`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct MemberTest {
    pub member: MemberExpr,
    pub set: SetId,
    pub is_member: bool,
}

impl MemberExpr {
    pub fn eval(&self, values: &Environment) -> Option<Member> {
        Some(match self {
            // Beyond this no field has a value, and the neighbours of a member cannot overflow.
            Self::Number(number) => {
                Member::Number(number.eval(values)?.clamp(ANYTHING.0, ANYTHING.1))
            }
            Self::Text(text) => Member::Text(text.eval(values).to_owned()),
        })
    }

    /// The field whose latest value this is, if it is no more than that.
    pub fn field(&self) -> Option<Slot> {
        match self {
            Self::Number(Expr::Value(slot)) => Some(*slot),
            Self::Number(_) => None,
            Self::Text(text) => text.slot(),
        }
    }
}

impl MemberTest {
    pub fn eval(&self, values: &Environment) -> Option<bool> {
        Some(values.sets.get(self.set)?.contains(&self.member.eval(values)?) == self.is_member)
    }

    pub fn number(&self) -> Option<&Expr> {
        match &self.member {
            MemberExpr::Number(number) => Some(number),
            MemberExpr::Text(_) => None,
        }
    }
}

impl From<MemberTest> for Expr {
    fn from(test: MemberTest) -> Self {
        Expr::MemberTest(Box::new(test))
    }
}
