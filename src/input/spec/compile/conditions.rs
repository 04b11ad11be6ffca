//! Terms as conditions: comparisons of numbers, tokens and strings.

use super::Compiler;
use crate::input::spec::expr::{Expr, Operator, Slot};
use crate::input::spec::members::MemberTest;
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::Domain;
use crate::input::spec::symbol::{Comparator, Symbol};
use crate::input::spec::syntax::{Form, Term};

impl Compiler<'_> {
    pub(super) fn condition(&mut self, term: &Term) -> Checked<Expr> {
        match &term.form {
            Form::Binary(Symbol::And, left, right) => {
                Ok(self.condition(left)?.join(Operator::And, self.condition(right)?))
            }
            Form::Binary(Symbol::Or, left, right) => {
                Ok(self.condition(left)?.join(Operator::Or, self.condition(right)?))
            }
            Form::Binary(Symbol::Compare(comparator), left, right) => match &left.form {
                // `a < b < c` is `a < b and b < c`.
                Form::Binary(Symbol::Compare(_), _, middle) => {
                    let earlier = self.condition(left)?;
                    Ok(earlier.join(Operator::And, self.comparison(*comparator, middle, right)?))
                }
                _ => self.comparison(*comparator, left, right),
            },
            Form::Membership { member, set, is_member } => {
                let set = self.set_named(&set.text, set.span)?;
                let member = self.member(set, member)?;
                Ok(MemberTest { member, set, is_member: *is_member }.into())
            }
            _ => mistake(
                term.span,
                "this is not a condition",
                "compare two values with < <= > >= == or !=",
            ),
        }
    }

    /// The index of the token that `term` names, with the field whose tokens it is among.
    fn token_index(&mut self, term: &Term) -> Option<(Slot, Expr)> {
        let (name, span) = match &term.form {
            Form::Name(name) => (name, term.span),
            Form::Element(array, _) | Form::Cell(array, ..) => (&array.text, array.span),
            _ => return None,
        };
        let slot = self.find(name, span).ok()?;
        if !matches!(self.plan.fields[slot].domain, Domain::Words(_)) {
            return None;
        }
        let index = match &term.form {
            Form::Element(array, index) => self.element(array, index).ok()?,
            Form::Cell(array, row, column) => self.cell(array, row, column).ok()?,
            _ => self.names_one_value(slot).then_some(Expr::Value(slot))?,
        };
        Some((slot, index))
    }

    /// Two sides that are equal just if these tokens are.
    fn token_operands(&mut self, left: &Term, right: &Term) -> Checked<Option<(Expr, Expr)>> {
        let Some((slot, index)) = self.token_index(left) else { return Ok(None) };
        let Form::Text(word) = &right.form else {
            let other = self.token_index(right).filter(|(other, _)| *other == slot);
            return Ok(other.map(|(_, other)| (index, other)));
        };
        let field = &self.plan.fields[slot];
        if let Domain::Words(words) = &field.domain
            && let Some(wanted) = words.iter().position(|known| known == word)
        {
            return Ok(Some((index, Expr::Number(wanted as i128))));
        }
        never_this_token(&field.name, right.span)
    }

    fn operands(
        &mut self,
        comparator: Comparator,
        left: &Term,
        right: &Term,
    ) -> Checked<(Expr, Expr)> {
        let is_equality = matches!(comparator, Comparator::Equal | Comparator::Unequal);
        if is_equality && let Some(operands) = self.token_operands(left, right)? {
            return Ok(operands);
        }
        if let Some(order) = self.text_comparison(left, right) {
            return Ok((order, Expr::Number(0)));
        }
        if let (Form::Name(name), Form::Text(_), true) = (&left.form, &right.form, is_equality) {
            self.find(name, left.span)?;
            return never_this_token(name, right.span);
        }
        let left = self.number(left)?;
        let right = self.number(right)?;
        let scale = left.scale.max(right.scale);
        Ok((left.at_scale(scale), right.at_scale(scale)))
    }

    pub(super) fn comparison(
        &mut self,
        comparator: Comparator,
        left: &Term,
        right: &Term,
    ) -> Checked<Expr> {
        let (left, right) = self.operands(comparator, left, right)?;
        // `a < b` is `a + 1 <= b`. A total must stand alone to be steered, so then `b` moves.
        let less = |a: Expr, b: Expr| match a {
            Expr::Total(_) => a.at_most(b.plus(-1)),
            _ => a.plus(1).at_most(b),
        };
        Ok(match comparator {
            Comparator::Less => less(left, right),
            Comparator::Greater => less(right, left),
            Comparator::AtMost => left.at_most(right),
            Comparator::AtLeast => right.at_most(left),
            Comparator::Equal => left.join(Operator::Equal, right),
            Comparator::Unequal => left.join(Operator::Unequal, right),
        })
    }
}

fn never_this_token<T>(name: &str, span: Span) -> Checked<T> {
    let hint = format!("`{name}` must be defined as one of some quoted tokens, this among them");
    mistake(span, format!("`{name}` is never this token"), hint)
}
