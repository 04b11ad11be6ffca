//! Terms as expressions: names resolved, and decimals scaled to integers.

use super::Compiler;
use crate::input::spec::expr::{CONSTANT_LIMIT, Expr, Operator, Slot};
use crate::input::spec::lexer::MAX_DECIMALS;
use crate::input::spec::mistake::{Checked, Span, mistake, suggestion};
use crate::input::spec::plan::Domain;
use crate::input::spec::symbol::{Comparator, Symbol};
use crate::input::spec::syntax::{Form, Term, Word};

pub(super) const FUNCTIONS: [&str; 5] = ["min", "max", "abs", "len", "sum"];
/// The product of two numbers with the most decimals.
const MAX_SCALE: u32 = 2 * MAX_DECIMALS;

/// An expression whose value is to be divided by `10^scale`.
pub(super) struct Scaled {
    pub expr: Expr,
    pub scale: u32,
}

impl Scaled {
    fn whole(expr: Expr) -> Self {
        Self { expr, scale: 0 }
    }

    /// The same number as a multiple of `10^-scale`, which is at least as fine as its own.
    pub fn at_scale(self, scale: u32) -> Expr {
        self.expr.join(Operator::Multiply, Expr::Number(10i128.pow(scale - self.scale)))
    }

    fn join(self, operator: Operator, other: Scaled) -> Scaled {
        let scale = self.scale.max(other.scale);
        Scaled { expr: self.at_scale(scale).join(operator, other.at_scale(scale)), scale }
    }
}

impl Compiler<'_> {
    pub(super) fn integer(&mut self, term: &Term) -> Checked<Expr> {
        match self.number(term)? {
            Scaled { expr, scale: 0 } => Ok(expr),
            _ => mistake(
                term.span,
                "this is not an integer",
                "decimals are written `x: real(0, 1, 6)`",
            ),
        }
    }

    pub(super) fn constant(&mut self, term: &Term, lo: i128, hi: i128) -> Checked<i128> {
        match self.integer(term)? {
            Expr::Number(number) if (lo..=hi).contains(&number) => Ok(number),
            _ => mistake(
                term.span,
                "this value is not possible here",
                format!("write a number in {lo}..{hi}"),
            ),
        }
    }

    /// An integer that must not be negative.
    pub(super) fn length(&mut self, term: &Term) -> Checked<Expr> {
        let length = self.integer(term)?;
        let is_length = Expr::Number(0).at_most(length.clone());
        let hint = "check the ranges of the names in it";
        self.demand(is_length, term.span, "this length is always negative", hint)?;
        Ok(length)
    }

    /// `lo..hi`, or one length for both.
    pub(super) fn length_range(&mut self, term: &Term) -> Checked<(Expr, Expr)> {
        let Some((lo, hi)) = term.as_range() else {
            let length = self.length(term)?;
            self.mark_counts(&length);
            return Ok((length.clone(), length));
        };
        let lo = self.length(lo)?;
        let hi = self.integer(hi)?;
        self.demand_range(&lo, &hi, term.span)?;
        self.mark_counts(&lo);
        Ok((lo, hi))
    }

    pub(super) fn number(&mut self, term: &Term) -> Checked<Scaled> {
        let scaled = match &term.form {
            &Form::Number { digits, scale } => Scaled { expr: Expr::Number(digits), scale },
            Form::Name(name) => self.value(name, term.span)?,
            Form::Element(array, index) => self.element(array, index)?,
            Form::Call(function, arguments) => self.call(function, arguments, term.span)?,
            Form::Binary(Symbol::Plus, left, right) => {
                self.number(left)?.join(Operator::Add, self.number(right)?)
            }
            Form::Binary(Symbol::Minus, left, right) => {
                self.number(left)?.join(Operator::Subtract, self.number(right)?)
            }
            Form::Binary(Symbol::Times, left, right) => {
                let left = self.number(left)?;
                let right = self.number(right)?;
                let scale = left.scale + right.scale;
                Scaled { expr: left.expr.join(Operator::Multiply, right.expr), scale }
            }
            Form::Binary(Symbol::Divide, left, right) => {
                self.of_integers(Operator::Divide, left, right)?
            }
            Form::Binary(Symbol::Remainder, left, right) => {
                self.of_integers(Operator::Remainder, left, right)?
            }
            Form::Binary(Symbol::Power, left, right) => {
                self.of_integers(Operator::Power, left, right)?
            }
            _ => {
                return mistake(
                    term.span,
                    "expected a number here",
                    "use numbers, earlier names and + - * / % ^",
                );
            }
        };
        // `join` leaves two constants unjoined only if their result is undefined or too large.
        let is_undefined = match &scaled.expr {
            Expr::Binary(_, left, right) => {
                matches!((&**left, &**right), (Expr::Number(_), Expr::Number(_)))
            }
            Expr::Number(number) => number.unsigned_abs() >= CONSTANT_LIMIT as u128,
            _ => false,
        };
        if is_undefined || scaled.scale > MAX_SCALE {
            let hint =
                "it overflows or divides by zero; for very long integers use `digits(1..1000)`";
            return mistake(term.span, "this cannot be worked out", hint);
        }
        Ok(scaled)
    }

    /// An operation that is only defined on integers.
    fn of_integers(&mut self, operator: Operator, left: &Term, right: &Term) -> Checked<Scaled> {
        Ok(Scaled::whole(self.integer(left)?.join(operator, self.integer(right)?)))
    }

    /// The field that a name means here.
    fn find(&self, name: &str, span: Span) -> Checked<Slot> {
        let fields = &self.plan.fields;
        let visible = self.visible.iter().copied().rfind(|&slot| fields[slot].name == name);
        let closed = fields.iter().rposition(|field| field.name == name);
        if let Some(slot) = visible {
            return Ok(slot);
        }
        if self.is_in_sum
            && let Some(slot) = closed
        {
            return Ok(slot);
        }
        let known = || self.visible.iter().map(|&slot| fields[slot].name.as_str());
        let hint = match (closed, suggestion(name, known())) {
            (Some(_), _) => format!("`{name}` ended with its block; `sum({name})` adds it up"),
            (None, Some(suggestion)) => suggestion,
            (None, None) if self.visible.is_empty() => {
                "a name must be defined before it is used".into()
            }
            (None, None) => {
                format!("the names defined so far are: {}", known().collect::<Vec<_>>().join(", "))
            }
        };
        mistake(span, format!("unknown name `{name}`"), hint)
    }

    /// How many decimals a field has, if it can be used as a number.
    fn scale_of(&self, slot: Slot, span: Span) -> Checked<u32> {
        let name = &self.plan.fields[slot].name;
        match &self.plan.fields[slot].domain {
            Domain::Real { notation, .. } => Ok(notation.digits),
            Domain::Words(words) => {
                let hint = format!("compare it with a token: `{name} == {:?}`", words[0]);
                mistake(span, format!("`{name}` is a token, not a number"), hint)
            }
            Domain::Grid { .. } => {
                mistake(span, format!("`{name}` is a grid, not a number"), "use its sizes")
            }
            _ => Ok(0),
        }
    }

    fn value(&self, name: &str, span: Span) -> Checked<Scaled> {
        let slot = self.find(name, span)?;
        let field = &self.plan.fields[slot];
        if !self.is_in_sum && !field.axes.is_empty() {
            return mistake(
                span,
                format!("`{name}` is an array"),
                format!("write `sum({name})` or `{name}[1]`"),
            );
        }
        if !self.is_in_sum && matches!(field.domain, Domain::Letters { .. }) {
            return mistake(
                span,
                format!("`{name}` is a string"),
                format!("its length is `len({name})`"),
            );
        }
        Ok(Scaled { expr: Expr::Value(slot), scale: self.scale_of(slot, span)? })
    }

    fn element(&mut self, array: &Word, index: &Term) -> Checked<Scaled> {
        let slot = self.find(&array.text, array.span)?;
        let field = &self.plan.fields[slot];
        let first = match &field.axes[..] {
            [axis] if !matches!(field.domain, Domain::Letters { .. }) => {
                axis.index.as_ref().map_or(Expr::Number(1), |index| index.first.clone())
            }
            _ => {
                return mistake(
                    array.span,
                    "only a line of numbers can be indexed",
                    "use a validator program",
                );
            }
        };
        self.plan.fields[slot].is_indexed = true;
        let offset = self.integer(index)?.join(Operator::Subtract, first);
        Ok(Scaled {
            expr: Expr::Element(slot, Box::new(offset)),
            scale: self.scale_of(slot, array.span)?,
        })
    }

    fn call(&mut self, function: &Word, arguments: &[Term], span: Span) -> Checked<Scaled> {
        match (function.text.as_str(), arguments) {
            (name @ ("min" | "max"), [first, rest @ ..]) if !rest.is_empty() => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                let first = self.number(first)?;
                rest.iter().try_fold(first, |all, next| Ok(all.join(operator, self.number(next)?)))
            }
            ("abs", [inner]) => {
                let Scaled { expr, scale } = self.number(inner)?;
                Ok(Scaled { expr: Expr::Number(0).join(Operator::Distance, expr), scale })
            }
            ("len", [Term { form: Form::Name(name), span }]) => {
                let slot = self.find(name, *span)?;
                let field = &self.plan.fields[slot];
                match (&field.domain, &field.axes[..]) {
                    (Domain::Letters { .. }, axes) if axes.is_empty() || self.is_in_sum => {
                        Ok(Scaled::whole(Expr::Value(slot)))
                    }
                    _ => mistake(
                        *span,
                        format!("`{name}` is not a string"),
                        "`len` is the length of a string",
                    ),
                }
            }
            ("sum", [inner]) if !self.is_in_sum => {
                self.is_in_sum = true;
                let Scaled { expr, scale } = self.number(inner)?;
                self.is_in_sum = false;
                Ok(Scaled { expr: self.total(expr, span)?, scale })
            }
            (name, _) if FUNCTIONS.contains(&name) => {
                let hint = "write min(a, b), max(a, b), abs(a), len(s) or sum(a)";
                mistake(span, format!("`{name}` cannot take these arguments"), hint)
            }
            (name, _) => {
                let all = || format!("the functions are: {}", FUNCTIONS.join(", "));
                let hint = suggestion(name, FUNCTIONS.into_iter()).unwrap_or_else(all);
                mistake(function.span, format!("unknown function `{name}`"), hint)
            }
        }
    }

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
            _ => mistake(
                term.span,
                "this is not a condition",
                "compare two values with < <= > >= == or !=",
            ),
        }
    }

    fn comparison(&mut self, comparator: Comparator, left: &Term, right: &Term) -> Checked<Expr> {
        let (left, right) = match (&left.form, &right.form) {
            (Form::Name(name), Form::Text(word))
                if matches!(comparator, Comparator::Equal | Comparator::Unequal) =>
            {
                let slot = self.find(name, left.span)?;
                let field = &self.plan.fields[slot];
                let index = match &field.domain {
                    Domain::Words(words) if field.axes.is_empty() => {
                        words.iter().position(|w| w == word)
                    }
                    _ => None,
                };
                let Some(index) = index else {
                    let hint = format!(
                        "`{name}` must be defined as one of some quoted tokens, this among them"
                    );
                    return mistake(right.span, format!("`{name}` is never this token"), hint);
                };
                (Expr::Value(slot), Expr::Number(index as i128))
            }
            _ => {
                let left = self.number(left)?;
                let right = self.number(right)?;
                let scale = left.scale.max(right.scale);
                (left.at_scale(scale), right.at_scale(scale))
            }
        };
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
