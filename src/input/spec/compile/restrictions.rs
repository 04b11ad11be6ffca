//! The options that restrict a value: `prime`, `factors`, `in`, `not in`, `unique` and `where`.

use super::Compiler;
use super::options::OptionList;
use super::state::SET_HINT;
use crate::input::spec::expr::{Expr, Operator, Slot};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::{BlockId, Domain, LineItem, Step};
use crate::input::spec::restrictions::{Factors, Membership, Unique, ValueRule};
use crate::input::spec::symbol::Symbol;
use crate::input::spec::syntax::{Form, Term};

/// No integer of 64 bits is a product of more primes, or of more different ones.
const MAX_PRIMES: u32 = 63;
const MAX_DIFFERENT_PRIMES: usize = 15;

impl Compiler<'_> {
    /// The field must be visible, and the indices of its axes too.
    pub(super) fn restrict(&mut self, slot: Slot, options: &OptionList) -> Checked<()> {
        self.refuse_misplaced(slot, options)?;
        if options.has("prime") {
            let prime = Factors { exponents: vec![1], description: "prime".to_owned() };
            self.plan.fields[slot].restrictions.factors = Some(prime);
        }
        if let Some(product) = options.get("factors") {
            self.plan.fields[slot].restrictions.factors = Some(self.factors(product)?);
        }
        for (key, is_member) in [("in", true), ("not in", false)] {
            for set in options.all(key) {
                self.membership(slot, set, is_member)?;
            }
        }
        if let Some(unique) = options.get("unique") {
            self.unique(slot, unique.span, options.get("per"))?;
        } else if let Some(per) = options.get("per") {
            return mistake(per.span, "`per` does not apply here", "it follows `unique`");
        }
        for condition in options.all("where") {
            self.value_rule(slot, condition)?;
        }
        let field = &mut self.plan.fields[slot];
        let is_in_sets =
            field.restrictions.unique.is_some() || !field.restrictions.memberships.is_empty();
        field.keeps_text |= is_in_sets && field.domain.is_text();
        Ok(())
    }

    fn refuse_misplaced(&self, slot: Slot, options: &OptionList) -> Checked<()> {
        let (misplaced, kind): (&[&str], _) = match self.plan.fields[slot].domain {
            Domain::Integer { .. } | Domain::Ranges { .. } => return Ok(()),
            Domain::Real { .. } => (&["prime", "factors", "in", "not in"], "a decimal"),
            Domain::Words(_) | Domain::Letters { .. } => {
                (&["prime", "factors"], "a token, a string or an integer beyond 64 bits")
            }
            Domain::Shuffle { .. } => {
                (&["prime", "factors", "in", "not in", "unique"], "a shuffle")
            }
            _ => (&["prime", "factors", "in", "not in", "unique", "where"], "a grid or a tree"),
        };
        match misplaced.iter().find_map(|name| Some((name, options.get(name)?))) {
            Some((name, option)) => {
                mistake(option.span, format!("`{name}` does not apply to {kind}"), "remove it")
            }
            None => Ok(()),
        }
    }

    fn factors(&self, product: &Term) -> Checked<Factors> {
        let mut powers = Vec::new();
        add_powers(product, &mut powers)?;
        let mut exponents: Vec<_> = powers.into_iter().map(|(_, exponent)| exponent).collect();
        if exponents.len() > MAX_DIFFERENT_PRIMES || exponents.iter().sum::<u32>() > MAX_PRIMES {
            return mistake(product.span, "no integer of 64 bits has so many factors", "use fewer");
        }
        exponents.sort_unstable_by(|a, b| b.cmp(a));
        let description = format!("{} for different primes", self.quote(product.span));
        Ok(Factors { exponents, description })
    }

    fn membership(&mut self, slot: Slot, set: &Term, is_member: bool) -> Checked<()> {
        let Form::Name(name) = &set.form else {
            return mistake(set.span, "expected the name of a set", SET_HINT);
        };
        let id = self.set_named(name, set.span)?;
        self.use_set(id, self.plan.fields[slot].domain.is_text(), set.span)?;
        let membership = Membership { set: id, set_name: name.clone(), is_member };
        self.plan.fields[slot].restrictions.memberships.push(membership);
        Ok(())
    }

    fn unique(&mut self, slot: Slot, span: Span, per: Option<&Term>) -> Checked<()> {
        let is_array = !self.plan.fields[slot].axes.is_empty();
        let depth = match self.path.iter().rposition(|&block| self.repeats[block].is_some()) {
            Some(blocks_around_repeat) => blocks_around_repeat,
            None if is_array => self.path.len(),
            None => {
                return mistake(
                    span,
                    "there is only one such value",
                    "`unique` is for a value inside a `repeat`",
                );
            }
        };
        let per = per.map(|term| self.number(term)).transpose()?.map(|scaled| scaled.expr);
        if per.as_ref().is_some_and(|per| per.slots().contains(&slot)) {
            return mistake(span, "a value cannot be unique `per` itself", "name an earlier value");
        }
        let set = self.set_of_same_name(slot, depth).unwrap_or_else(|| self.new_set(depth));
        self.use_set(set, self.plan.fields[slot].domain.is_text(), span)?;
        self.plan.fields[slot].restrictions.unique = Some(Unique { set, per });
        Ok(())
    }

    /// A name that is unique in several branches of one repeat is so across all of them.
    fn set_of_same_name(&self, slot: Slot, depth: usize) -> Option<usize> {
        let field = &self.plan.fields[slot];
        let body = field.path.get(..=depth)?;
        let same = self.plan.fields[..slot]
            .iter()
            .filter(|it| it.name == field.name && it.path.starts_with(body));
        let sets = &self.plan.blocks[self.path[depth - 1]].sets;
        same.filter_map(|it| Some(it.restrictions.unique.as_ref()?.set))
            .find(|set| sets.contains(set))
    }

    /// Makes the values of a restricted array differ. Planning them together, as for other arrays
    /// that are `distinct`, would not survive their being moved to allowed ones.
    pub(super) fn make_unique_in_array(&mut self, slot: Slot, span: Span) -> Checked<()> {
        if self.plan.fields[slot].restrictions.unique.is_some() {
            return mistake(span, "`distinct` cannot be combined with `unique per`", "keep one");
        }
        let set = self.new_set(self.path.len());
        let field = &mut self.plan.fields[slot];
        field.keeps_text |= field.domain.is_text();
        field.restrictions.unique = Some(Unique { set, per: None });
        Ok(())
    }

    fn value_rule(&mut self, slot: Slot, term: &Term) -> Checked<()> {
        self.own_array = Some(slot);
        let condition = self.condition(term)?;
        self.own_array = None;
        let field = &self.plan.fields[slot];
        if !condition.slots().contains(&slot) {
            let hint = "a rule about other values is a line of its own, and starts with `require`";
            return mistake(term.span, format!("this says nothing about `{}`", field.name), hint);
        }
        if self.interval(&condition).1 == 0 && field.axes.is_empty() {
            return mistake(
                term.span,
                "this can never hold",
                "check it against the ranges of its names",
            );
        }
        let names_own_elements = condition.has_part(
            &|part| matches!(part, Expr::Element(it, _) | Expr::Cell(it, ..) if *it == slot),
        );
        // A total would have moved on by the time that such a rule is checked again.
        let names_own_elements =
            names_own_elements && !condition.has_part(&|it| matches!(it, Expr::Total(_)));
        let rule = format!("{} must satisfy `{}`", field.name, self.quote(term.span));
        self.plan.fields[slot].restrictions.rules.push(ValueRule {
            condition,
            rule,
            names_own_elements,
        });
        Ok(())
    }

    /// Demands that each field that is unique in every round of `body` has a value for each.
    pub(super) fn demand_enough_unique_values(
        &mut self,
        body: BlockId,
        rounds: &Expr,
    ) -> Checked<()> {
        let lines = self.plan.blocks[body].steps.iter().filter_map(|step| match step {
            Step::Line(items) => Some(items),
            _ => None,
        });
        let is_single = |item: &&LineItem| item.axes.is_empty();
        let slots: Vec<_> = lines.flatten().filter(is_single).map(|item| item.slot).collect();
        for slot in slots {
            let field = &self.plan.fields[slot];
            if let Some(Unique { per: None, .. }) = field.restrictions.unique
                && let Some(values) = value_count(&field.domain)
                && !self.uses_state(&values)
                && values.slots().iter().all(|it| self.visible.contains(it))
                && !values.has_part(&|part| matches!(part, Expr::Total(_)))
            {
                // With no round at all, even an empty range will do.
                let values = values.join(Operator::Max, Expr::Number(0));
                self.demand_enough_values(values, rounds.clone(), field.span)?;
            }
        }
        Ok(())
    }
}

/// How many values a domain has, if that is easy to say.
pub(super) fn value_count(domain: &Domain) -> Option<Expr> {
    match domain {
        Domain::Integer { lo, hi } | Domain::Real { lo, hi, .. } => Some(Expr::range_size(lo, hi)),
        Domain::Words(words) => Some(Expr::Number(words.len() as i128)),
        _ => None,
    }
}

/// Adds each letter of a product such as `p^2*q`, with its exponent.
fn add_powers<'t>(product: &'t Term, powers: &mut Vec<(&'t str, u32)>) -> Checked<()> {
    let (base, exponent) = match &product.form {
        Form::Binary(Symbol::Times, left, right) => {
            add_powers(left, powers)?;
            return add_powers(right, powers);
        }
        Form::Binary(Symbol::Power, base, exponent) => match exponent.form {
            Form::Number { digits: digits @ 1..=64, scale: 0 } => (&**base, digits as u32),
            _ => (&**exponent, 0),
        },
        _ => (product, 1),
    };
    let (Form::Name(name), 1..) = (&base.form, exponent) else {
        return mistake(
            base.span,
            "expected a product of letters",
            "write `p*p*q` or `p^2*q`; each letter is a prime",
        );
    };
    match powers.iter_mut().find(|(known, _)| known == name) {
        Some((_, total)) => *total += exponent,
        None => powers.push((name, exponent)),
    }
    Ok(())
}
