//! Conditions, and how they steer: each is attached to the field that decides it, so that
//! generation meets it instead of throwing inputs away.
//!
//! Sampler 1's inputs depend on what is attached where, so that must not change for it.

use super::{Compiler, ConditionalTotals};
use crate::input::spec::expr::{Expr, Operator, Slot, TotalId};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::{BoundKind, Domain, Field, Step, TotalBound};
use crate::input::spec::syntax::Term;

/// One `sum(...)`.
#[derive(Clone)]
pub(super) struct Total {
    /// Each field that adds to it, with what it adds.
    terms: Vec<(Slot, Expr)>,
    /// How many blocks are open where it starts from zero.
    depth: usize,
}

/// How a condition can change as one of its fields goes from low to high.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Monotonicity {
    /// At most once, so the change can be found by bisection.
    Monotone,
    Unknown,
}

impl Compiler<'_> {
    pub(super) fn require(&mut self, term: &Term) -> Checked<Step> {
        let condition = self.condition(term)?;
        let hint = "check it against the ranges of its names";
        self.demand(condition.clone(), term.span, "this can never hold", hint)?;
        let rule = format!("the input must satisfy `{}`", self.quote(term.span));
        Ok(Step::Require { condition, rule })
    }

    pub(super) fn demand_range(&mut self, lo: &Expr, hi: &Expr, span: Span) -> Checked<()> {
        let (least, most) = self.between(lo, hi);
        let hint = format!(
            "it starts at {least} or later and ends at {most} or earlier; the lower bound comes first"
        );
        self.demand(lo.clone().at_most(hi.clone()), span, "this range is empty", &hint)
    }

    /// Notes that every legal input satisfies `condition` here. If none can, that is a mistake
    /// with this message and hint.
    pub(super) fn demand(
        &mut self,
        condition: Expr,
        span: Span,
        message: &str,
        hint: &str,
    ) -> Checked<()> {
        let (least, most) = self.interval(&condition);
        if most == 0 {
            return mistake(span, message, hint);
        }
        if least == 0 && self.may_steer {
            self.steer(condition);
        }
        Ok(())
    }

    fn steer(&mut self, condition: Expr) {
        let is_monotone =
            !condition.uses(Operator::Remainder) && !condition.uses(Operator::Distance);
        match condition {
            Expr::Binary(Operator::And, left, right) => {
                self.steer(*left);
                self.steer(*right);
            }
            Expr::Binary(Operator::Equal, left, right) if is_monotone => {
                self.steer(left.clone().at_most(*right.clone()));
                self.steer(right.at_most(*left));
            }
            Expr::Binary(Operator::AtMost, ref left, ref right) => match (&**left, &**right) {
                (&Expr::Total(total), limit) if self.is_known_before(limit, total) => {
                    self.bound_total(total, limit, BoundKind::Upper)
                }
                (limit, &Expr::Total(total)) if self.is_known_before(limit, total) => {
                    self.bound_total(total, limit, BoundKind::Lower)
                }
                _ if is_monotone => self.attach(condition, Monotonicity::Monotone),
                _ => self.attach(condition, Monotonicity::Unknown),
            },
            _ => self.attach(condition, Monotonicity::Unknown),
        }
    }

    /// The last field that `expr` depends on, through totals too.
    fn last_slot(&self, expr: &Expr) -> Option<Slot> {
        let slot = |part: &Expr| match part {
            Expr::Value(slot) | Expr::Element(slot, _) => Some(*slot),
            Expr::Total(total) => self.totals[*total].terms.last().map(|(slot, _)| *slot),
            _ => None,
        };
        expr.parts().into_iter().filter_map(slot).max()
    }

    /// Whether all the fields of `limit` are read before any that the total adds up.
    fn is_known_before(&self, limit: &Expr, total: TotalId) -> bool {
        let first = self.totals[total].terms.iter().flat_map(|(_, term)| term.slots()).min();
        self.last_slot(limit) < first
    }

    /// Attaches a condition to the last field that it depends on, if that one can decide it.
    fn attach(&mut self, condition: Expr, monotonicity: Monotonicity) {
        let Some(slot) = self.last_slot(&condition) else { return };
        let field = &mut self.plan.fields[slot];
        let is_direct = condition.parts().contains(&&Expr::Value(slot));
        let is_single_value = field.axes.is_empty() && !matches!(field.domain, Domain::Index);
        // From another block, the condition might not be reached at all.
        let is_in_this_block = field.path == self.path;
        if !(is_direct && is_single_value && is_in_this_block) {
            return;
        }
        let is_ordered = !matches!(field.domain, Domain::Words(_));
        if monotonicity == Monotonicity::Monotone && is_ordered {
            field.bounds.push(condition);
        } else {
            field.filters.push(condition);
        }
    }

    /// Attaches a bound on a total to the fields that add to it, and to the count of its terms.
    fn bound_total(&mut self, total: TotalId, limit: &Expr, kind: BoundKind) {
        let Total { terms, depth } = self.totals[total].clone();
        let outer_loops =
            self.path[..depth].iter().filter(|&&block| self.repeats[block].is_some()).count();
        for (last, term) in terms {
            let term_range = self.interval(&term);
            let path = self.plan.fields[last].path.clone();
            if !path.starts_with(&self.path) {
                self.plan.has_conditional_total = true;
                if self.conditional_totals == ConditionalTotals::OnlyCheck {
                    continue;
                }
            }
            // The fields that are drawn afresh for each term.
            let mut slots = term.slots();
            let is_array = !self.plan.fields[last].axes.is_empty();
            slots
                .retain(|&slot| slot == last || (!is_array && self.plan.fields[slot].path == path));
            for (at, &slot) in slots.iter().enumerate() {
                self.plan.fields[slot].total_bounds.push(TotalBound {
                    total,
                    term: term.clone(),
                    term_range,
                    later: slots[at + 1..].to_vec(),
                    limit: limit.clone(),
                    kind,
                    outer_loops,
                });
            }

            // The lengths of the loops that the total runs over, outermost first.
            let repeats = path[depth..].iter().filter_map(|&block| self.repeats[block].clone());
            let axes = self.plan.fields[last].axes.iter().map(|axis| axis.length.clone());
            let lengths: Vec<_> = repeats.chain(axes).collect();
            let Some(parts) = lengths.first() else { continue };
            let is_size =
                |field: &Field| field.is_count || matches!(field.domain, Domain::Letters { .. });
            let adds_sizes = slots.iter().any(|&slot| is_size(&self.plan.fields[slot]));
            if kind == BoundKind::Upper && adds_sizes {
                for slot in parts.slots() {
                    self.plan.fields[slot].splits_total = true;
                }
            }
            // Where each part adds exactly one term, the bound limits the number of parts too.
            if lengths.len() == 1 && path.len() <= depth + 1 {
                let easiest_term = Expr::Number(kind.easiest(term_range));
                let easiest_total = parts.clone().join(Operator::Multiply, easiest_term);
                let condition = match kind {
                    BoundKind::Upper => easiest_total.at_most(limit.clone()),
                    BoundKind::Lower => limit.clone().at_most(easiest_total),
                };
                self.attach(condition, Monotonicity::Monotone);
            }
        }
    }

    /// Starts a running total of `term`. It is added to whenever the term's last field is read.
    pub(super) fn total(&mut self, term: Expr, span: Span) -> Checked<Expr> {
        let fields = &self.plan.fields;
        let slots = term.slots();
        let is_in_input = |slot: Slot| !matches!(fields[slot].domain, Domain::Index);
        let (last, earlier) = match slots.split_last() {
            Some((&last, earlier)) if is_in_input(last) => (last, earlier),
            _ => {
                let hint = "name an array, or a value inside a `repeat`";
                return mistake(span, "there is nothing to add up", hint);
            }
        };
        let field = &fields[last];
        let is_current = |&slot: &Slot| {
            fields[slot].axes.is_empty() && field.path.starts_with(&fields[slot].path)
        };
        if !earlier.iter().all(is_current) {
            let hint = "add them up one by one: `sum(a) + sum(b)`";
            return mistake(span, "these values are not read together", hint);
        }
        let is_visible = self.visible.contains(&last);
        let depth = if is_visible && field.axes.is_empty() {
            // Inside its own repeat, a name is added up over all the input so far.
            1
        } else {
            self.path.iter().zip(&field.path).take_while(|(a, b)| a == b).count()
        };
        let terms: Vec<_> = if term == Expr::Value(last) && !is_visible {
            // A name that several branches define is added up over all of them.
            let shared_path = &field.path[..(depth + 1).min(field.path.len())];
            let has_same_name = |&slot: &Slot| {
                let other = &fields[slot];
                other.name == field.name && is_in_input(slot) && other.path.starts_with(shared_path)
            };
            (0..=last).filter(has_same_name).map(|slot| (slot, Expr::Value(slot))).collect()
        } else {
            vec![(last, term)]
        };
        let is_ambiguous =
            |slot: Slot| fields[slot].path.iter().any(|block| self.ambiguous.contains(block));
        if terms.iter().any(|(slot, _)| is_ambiguous(*slot)) {
            let hint = "start each branch of its `choose` with a fixed token of its own";
            return mistake(span, "a line does not show whether it adds to this sum", hint);
        }
        let total = self.totals.len();
        for (slot, term) in &terms {
            self.plan.fields[*slot].adds.push((total, term.clone()));
        }
        self.plan.blocks[self.path[depth - 1]].totals.push(total);
        self.totals.push(Total { terms, depth });
        Ok(Expr::Total(total))
    }
}
