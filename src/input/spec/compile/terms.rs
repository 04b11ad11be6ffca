//! Terms as expressions: names resolved, and decimals scaled to integers.

use super::Compiler;
use super::items::is_ragged;
use crate::input::MAX_VALUES;
use crate::input::spec::expr::{CONSTANT_LIMIT, Expr, Fold, Operator, Slot};
use crate::input::spec::lexer::{MAX_DECIMALS, out_of_reach};
use crate::input::spec::mistake::{Checked, Span, mistake, suggestion};
use crate::input::spec::plan::{Axis, Domain};
use crate::input::spec::symbol::Symbol;
use crate::input::spec::syntax::{Form, Term, Word};

pub(super) const FUNCTIONS: [&str; 7] = ["min", "max", "abs", "gcd", "len", "sum", "count"];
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

    /// A range of lengths without its `step`, and that step.
    pub(super) fn without_step<'t>(&mut self, term: &'t Term) -> Checked<(&'t Term, i128)> {
        match &term.form {
            Form::Stepped(range, step) if range.as_range().is_some() => {
                Ok((range, self.constant(step, 1, MAX_VALUES.into())?))
            }
            Form::Stepped(_, step) => {
                mistake(step.span, "`step` does not apply here", "it follows a range")
            }
            _ => Ok((term, 1)),
        }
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
            Form::Long(_) => return out_of_reach(term.span),
            Form::Element(array, index) => {
                Scaled { expr: self.element(array, index)?, scale: self.scale_of_array(array)? }
            }
            Form::Cell(array, row, column) => {
                Scaled { expr: self.cell(array, row, column)?, scale: self.scale_of_array(array)? }
            }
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
    pub(super) fn find(&self, name: &str, span: Span) -> Checked<Slot> {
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
            Domain::Set(_) => mistake(
                span,
                format!("`{name}` is a set, not a number"),
                format!("its size is `len({name})`"),
            ),
            _ => Ok(0),
        }
    }

    /// Whether the name of a field stands for one value here, even if it is an array's.
    pub(super) fn names_one_value(&self, slot: Slot) -> bool {
        self.plan.fields[slot].axes.is_empty() || self.is_in_sum || self.own_array == Some(slot)
    }

    fn value(&self, name: &str, span: Span) -> Checked<Scaled> {
        let slot = self.find(name, span)?;
        let field = &self.plan.fields[slot];
        if let Domain::Definition(expr) = &field.domain {
            return Ok(Scaled::whole(expr.clone()));
        }
        if !self.names_one_value(slot) {
            let hint = match field.domain {
                Domain::Letters { .. } => {
                    format!("`sum(len({name}))` is the length of all its strings")
                }
                _ => format!("write `sum({name})` or `{name}[1]`"),
            };
            return mistake(span, format!("`{name}` is an array"), hint);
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

    pub(super) fn element(&mut self, array: &Word, index: &Term) -> Checked<Expr> {
        let (slot, [first]) = self.indexed(array)?;
        let offset = self.integer(index)?.join(Operator::Subtract, first);
        Ok(Expr::Element(slot, Box::new(offset)))
    }

    pub(super) fn cell(&mut self, array: &Word, row: &Term, column: &Term) -> Checked<Expr> {
        let (slot, [first_row, first_column]) = self.indexed(array)?;
        let row = self.integer(row)?.join(Operator::Subtract, first_row);
        let column = self.integer(column)?.join(Operator::Subtract, first_column);
        Ok(Expr::Cell(slot, Box::new(row), Box::new(column)))
    }

    fn scale_of_array(&self, array: &Word) -> Checked<u32> {
        self.scale_of(self.find(&array.text, array.span)?, array.span)
    }

    /// An array with `N` axes whose elements are to be kept, and the first index of each axis.
    fn indexed<const N: usize>(&mut self, array: &Word) -> Checked<(Slot, [Expr; N])> {
        let slot = self.find(&array.text, array.span)?;
        let field = &mut self.plan.fields[slot];
        let axes = field.axes.as_array::<N>().filter(|axes| !is_ragged(&axes[..]));
        let Some(axes) = axes.filter(|_| !matches!(field.domain, Domain::Letters { .. })) else {
            let hint = "a line of numbers takes one index, and a rectangle of them two; \
                        for letters, write `g[n][m]: \".\" | \"#\" joined`";
            return mistake(
                array.span,
                format!("`{}` cannot be indexed like this", array.text),
                hint,
            );
        };
        let first =
            |axis: &Axis| axis.index.as_ref().map_or(Expr::Number(1), |index| index.first.clone());
        let firsts = axes.each_ref().map(first);
        field.is_indexed = true;
        Ok((slot, firsts))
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
            ("gcd", [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.integer(first)?;
                let all = rest
                    .iter()
                    .try_fold(first, |all, next| Ok(all.join(Operator::Gcd, self.integer(next)?)));
                all.map(Scaled::whole)
            }
            ("len", [Term { form: Form::Name(name), span }]) => {
                self.length_of(name, *span).map(Scaled::whole)
            }
            ("sum", [inner]) if !self.is_in_sum => self.folded(Fold::Sum, inner, span),
            ("max", [inner]) if !self.is_in_sum => self.folded(Fold::Max, inner, span),
            ("min", [inner]) if !self.is_in_sum => self.folded(Fold::Min, inner, span),
            ("count", [counted, wanted @ ..]) if !self.is_in_sum && wanted.len() < 2 => {
                self.count(counted, wanted.first(), span).map(Scaled::whole)
            }
            (name, _) if FUNCTIONS.contains(&name) => {
                let hint =
                    "write min(x, y), max(a), abs(x), gcd(x, y), len(s), sum(a) or count(s, \"a\")";
                mistake(span, format!("`{name}` cannot take these arguments"), hint)
            }
            (name, _) => {
                let all = || format!("the functions are: {}", FUNCTIONS.join(", "));
                let hint = suggestion(name, FUNCTIONS.into_iter()).unwrap_or_else(all);
                mistake(function.span, format!("unknown function `{name}`"), hint)
            }
        }
    }

    fn length_of(&self, name: &str, span: Span) -> Checked<Expr> {
        let slot = self.find(name, span)?;
        let field = &self.plan.fields[slot];
        match (&field.domain, &field.axes[..]) {
            (Domain::Letters { .. }, _) if self.names_one_value(slot) => Ok(Expr::Value(slot)),
            (Domain::Set(set), _) => Ok(Expr::SetSize(*set)),
            (_, [axis]) => Ok(axis.length.clone()),
            _ => {
                let hint = "`len` is the length of a string, of a line of values or of a set";
                mistake(span, format!("`{name}` is not a string"), hint)
            }
        }
    }
}
