//! Patterns, integers beyond 64 bits, and comparisons of strings.

use num_bigint::BigInt;

use super::Compiler;
use super::domains::number_alphabet;
use crate::input::compound::{Alphabet, StringRule};
use crate::input::request::{INTEGERS, Interval};
use crate::input::spec::expr::{Expr, Slot};
use crate::input::spec::lexer::{LONG_INTEGER_HINT, MAX_LONG_DIGITS};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::pattern::TokenPattern;
use crate::input::spec::plan::Domain;
use crate::input::spec::restrictions::StringForm;
use crate::input::spec::symbol::Symbol;
use crate::input::spec::syntax::{Form, Term};
use crate::input::spec::texts::{TextComparison, TextExpr};

/// For a pattern that has no longest match and no length of its own: how long a match may be, and
/// by how much a generated one is longer than the shortest.
const MAX_UNBOUNDED_LENGTH: usize = 10_000_000;
const UNBOUNDED_GROWTH: usize = 100;
/// A digit takes fewer than 10/3 bits.
const MAX_LONG_BITS: u64 = MAX_LONG_DIGITS as u64 * 10 / 3;

/// The domain of a string that must spell something.
pub(super) struct FormedString {
    pub domain: Domain,
    pub interval: Interval,
    pub form: StringForm,
    pub longest_drawn: i128,
}

impl Compiler<'_> {
    /// `None` if `term` describes no such string.
    pub(super) fn formed_string(&mut self, term: &Term) -> Checked<Option<FormedString>> {
        match &term.form {
            Form::Pattern(written) => self.matching_string(written, term.span, None).map(Some),
            Form::Call(name, arguments) if name.text == "string" => match &arguments[..] {
                [length, Term { form: Form::Pattern(written), span }] => {
                    self.matching_string(written, *span, Some(length)).map(Some)
                }
                _ => Ok(None),
            },
            Form::Binary(Symbol::Range, lo, hi) if self.is_long(lo) || self.is_long(hi) => {
                self.long_integer(lo, hi).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn matching_string(
        &mut self,
        written: &str,
        span: Span,
        length: Option<&Term>,
    ) -> Checked<FormedString> {
        let hint = "write one like /[+-][a-z]{1,8}/; a long one takes a length: `string(1..1e5, /[a-z]+/)`";
        let pattern = TokenPattern::new(written).or_else(|fault| mistake(span, fault, hint))?;
        let (shortest, longest) = pattern.lengths();
        let number = |length: usize| Expr::Number(length as i128);
        let mut longest_drawn = i128::MAX;
        let (lo, hi) = match (length, longest) {
            (Some(length), _) => self.length_range(length)?,
            (None, Some(longest)) => (number(shortest), number(longest)),
            (None, None) => {
                longest_drawn = (shortest + UNBOUNDED_GROWTH) as i128;
                (number(shortest), number(MAX_UNBOUNDED_LENGTH))
            }
        };
        let message = "no match has such a length";
        let hint = format!("the shortest has {shortest} letters");
        self.demand(number(shortest).at_most(hi.clone()), span, message, &hint)?;
        if let Some(longest) = longest {
            let hint = format!("the longest has {longest} letters");
            self.demand(lo.clone().at_most(number(longest)), span, message, &hint)?;
        }
        let alphabet =
            Alphabet::of_letters(format!("the letters of /{written}/"), pattern.letters.clone());
        Ok(FormedString {
            interval: self.between(&lo, &hi),
            domain: Domain::Letters { lo, hi, alphabet },
            form: StringForm::Pattern(pattern),
            longest_drawn,
        })
    }

    /// Whether it is a constant beyond 64 bits, or the name of an integer that may be.
    fn is_long(&self, term: &Term) -> bool {
        let is_long_constant =
            |value: BigInt| value < INTEGERS.0.into() || value > INTEGERS.1.into();
        let is_long_field = |slot: Slot| {
            matches!(
                self.plan.fields[slot].restrictions.string_form,
                Some(StringForm::Integer { .. })
            )
        };
        constant(term).is_some_and(is_long_constant)
            || self.text_field(term).is_some_and(is_long_field)
    }

    fn long_integer(&mut self, lo: &Term, hi: &Term) -> Checked<FormedString> {
        if constant(lo).zip(constant(hi)).is_some_and(|(lo, hi)| lo > hi) {
            return mistake(
                lo.span.to(hi.span),
                "this range is empty",
                "the lower bound comes first",
            );
        }
        let (lo, lo_digits) = self.long_bound(lo)?;
        let (hi, hi_digits) = self.long_bound(hi)?;
        let interval = (1, lo_digits.max(hi_digits));
        Ok(FormedString {
            domain: Domain::Letters {
                lo: Expr::Number(1),
                hi: Expr::Number(interval.1),
                alphabet: number_alphabet(),
            },
            interval,
            form: StringForm::Integer { lo, hi },
            longest_drawn: i128::MAX,
        })
    }

    /// A bound, with the most digits that it can have.
    fn long_bound(&mut self, term: &Term) -> Checked<(TextExpr, i128)> {
        match self.integer_text(term) {
            Some(TextExpr::Latest(slot)) => {
                Ok((TextExpr::Latest(slot), self.plan.fields[slot].interval.1))
            }
            Some(TextExpr::Literal(digits)) => {
                let count = digits.trim_start_matches('-').len() as i128;
                Ok((TextExpr::Literal(digits), count))
            }
            None => {
                let message =
                    "beyond 64 bits, a bound is a constant or the name of another such integer";
                mistake(term.span, message, LONG_INTEGER_HINT)
            }
        }
    }

    /// The string or token that `term` names, if it names a single one.
    fn text_field(&self, term: &Term) -> Option<Slot> {
        let Form::Name(name) = &term.form else { return None };
        let slot = self.find(name, term.span).ok()?;
        (self.plan.fields[slot].domain.is_text() && self.names_one_value(slot)).then_some(slot)
    }

    /// A quoted text, or the name of a string or a token.
    pub(super) fn text_expr(&mut self, term: &Term) -> Option<TextExpr> {
        if let Form::Text(text) = &term.form {
            return Some(TextExpr::Literal(text.clone()));
        }
        let slot = self.text_field(term)?;
        self.plan.fields[slot].keeps_text = true;
        Some(TextExpr::Latest(slot))
    }

    fn spells_integer(&self, term: &Term) -> bool {
        self.text_field(term).is_some_and(|slot| {
            matches!(&self.plan.fields[slot].domain, Domain::Letters { alphabet, .. } if alphabet.rule == StringRule::Number)
        })
    }

    /// A constant, or the name of a string that spells an integer.
    fn integer_text(&mut self, term: &Term) -> Option<TextExpr> {
        if self.spells_integer(term) {
            return self.text_expr(term);
        }
        constant(term).map(|value| TextExpr::Literal(value.to_string()))
    }

    /// How the two compare, if both are texts.
    pub(super) fn text_comparison(&mut self, left: &Term, right: &Term) -> Option<Expr> {
        let is_integer = |term| self.spells_integer(term) || constant(term).is_some();
        let is_text =
            |term: &Term| matches!(term.form, Form::Text(_)) || self.text_field(term).is_some();
        let is_numeric = (self.spells_integer(left) || self.spells_integer(right))
            && is_integer(left)
            && is_integer(right);
        let (left, right) = if is_numeric {
            (self.integer_text(left)?, self.integer_text(right)?)
        } else if is_text(left) && is_text(right) {
            (self.text_expr(left)?, self.text_expr(right)?)
        } else {
            return None;
        };
        Some(Expr::CompareTexts(Box::new(TextComparison { left, right, is_numeric })))
    }
}

/// The value of an integer expression without names, unless it has too many digits.
fn constant(term: &Term) -> Option<BigInt> {
    let value = match &term.form {
        Form::Number { digits, scale: 0 } => BigInt::from(*digits),
        Form::Long(digits) => digits.parse().ok()?,
        Form::Binary(Symbol::Plus, left, right) => constant(left)? + constant(right)?,
        Form::Binary(Symbol::Minus, left, right) => constant(left)? - constant(right)?,
        Form::Binary(Symbol::Times, left, right) => constant(left)? * constant(right)?,
        Form::Binary(Symbol::Power, base, exponent) => {
            let base = constant(base)?;
            let exponent = u32::try_from(constant(exponent)?).ok()?;
            let least_bits = base.bits().saturating_sub(1) * u64::from(exponent);
            (least_bits <= MAX_LONG_BITS).then(|| base.pow(exponent))?
        }
        _ => return None,
    };
    (value.bits() <= MAX_LONG_BITS).then_some(value)
}
