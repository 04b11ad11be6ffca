//! Conditions, and how they steer: each is attached to the field that decides it, so that
//! generation meets it instead of throwing inputs away.
//!
//! Sampler 1's inputs depend on what is attached where, so that must not change for it.

use super::totals::Total;
use super::{Compiler, PlanKind};
use crate::input::spec::expr::{Expr, Fold, Operator, Slot, TotalId};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::{BoundKind, Domain, Field, Step, TotalBound};
use crate::input::spec::syntax::Term;

/// Whether release 1 steered by a bound, and so sampler 1 may.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoundOrigin {
    OneTotal,
    SumOfTotals,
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
            _ if condition.uses(Operator::Gcd)
                || condition
                    .has_part(&|it| matches!(it, Expr::CompareTexts(_) | Expr::MemberTest(_))) =>
            {
                if let Some(slot) = self.deciding_slot(&condition) {
                    self.plan.fields[slot].restrictions.steering.push(condition);
                }
            }
            Expr::Binary(Operator::Equal, left, right) if is_monotone => {
                self.steer(left.clone().at_most(*right.clone()));
                self.steer(right.at_most(*left));
            }
            Expr::Binary(Operator::AtMost, ref left, ref right) => {
                let monotonicity =
                    if is_monotone { Monotonicity::Monotone } else { Monotonicity::Unknown };
                self.steer_set_size(left, right);
                match (&**left, &**right) {
                    _ if self.has_aggregate(&condition) => self.steer_aggregate(left, right),
                    (&Expr::Total(total), limit) if self.is_known_before(limit, total) => {
                        return self.bound_total(
                            total,
                            limit,
                            BoundKind::Upper,
                            BoundOrigin::OneTotal,
                        );
                    }
                    (limit, &Expr::Total(total)) if self.is_known_before(limit, total) => {
                        return self.bound_total(
                            total,
                            limit,
                            BoundKind::Lower,
                            BoundOrigin::OneTotal,
                        );
                    }
                    (sum, limit) => self.bound_sum_of_totals(sum, limit),
                }
                self.attach(condition, monotonicity);
            }
            _ => self.attach(condition, Monotonicity::Unknown),
        }
    }

    /// The last field that `expr` depends on, through totals too.
    pub(super) fn last_slot(&self, expr: &Expr) -> Option<Slot> {
        let last_of_total = |part: &Expr| match part {
            Expr::Total(total) => self.totals[*total].terms.last().map(|(slot, _)| *slot),
            _ => None,
        };
        expr.parts().into_iter().filter_map(last_of_total).chain(expr.slots()).max()
    }

    /// Whether all the fields of `limit` are read before any that the total adds up.
    pub(super) fn is_known_before(&self, limit: &Expr, total: TotalId) -> bool {
        let terms = self.totals[total].terms.iter().flat_map(|(_, term)| term.slots());
        // What a term is compared with, as in `count(a > k)`, may come before the limit.
        let fields = self.totals[total].terms.iter().map(|(slot, _)| *slot);
        let first = if self.totals[total].fold == Fold::Sum { terms.min() } else { fields.min() };
        self.last_slot(limit) < first && !self.uses_state(limit)
    }

    /// The last field that a condition depends on, if the condition is settled once that is drawn.
    fn deciding_slot(&self, condition: &Expr) -> Option<Slot> {
        let slot = self.last_slot(condition)?;
        let field = &self.plan.fields[slot];
        let is_single_value = field.axes.is_empty() && field.domain.is_in_input();
        // From another block, the condition might not be reached at all.
        let is_in_this_block = field.path == self.path;
        let has_stale_state = self.uses_state(condition) && slot < self.fields_at_last_update;
        let is_direct = condition.slots().contains(&slot);
        (is_direct && is_single_value && is_in_this_block && !has_stale_state).then_some(slot)
    }

    /// Attaches a condition to the last field that it depends on, if that one can decide it.
    fn attach(&mut self, condition: Expr, monotonicity: Monotonicity) {
        let Some(slot) = self.deciding_slot(&condition) else { return };
        let field = &mut self.plan.fields[slot];
        let is_ordered = !matches!(field.domain, Domain::Words(_));
        if monotonicity == Monotonicity::Monotone && is_ordered {
            field.bounds.push(condition);
        } else {
            field.filters.push(condition);
        }
    }

    /// How many of the first `depth` open blocks are loops.
    pub(super) fn loops_within(&self, depth: usize) -> usize {
        self.path[..depth].iter().filter(|&&block| self.repeats[block].is_some()).count()
    }

    /// Steers towards `sum <= limit`, if `sum` is like `sum(a) + sum(b)`.
    fn bound_sum_of_totals(&mut self, sum: &Expr, limit: &Expr) {
        let Some(totals) = added_totals(sum).filter(|totals| totals.len() > 1) else { return };
        let mut terms = Vec::new();
        for &total in &totals {
            let [term] = &self.totals[total].terms[..] else { return };
            let is_like_first = self.totals[total].depth == self.totals[totals[0]].depth;
            if !is_like_first || !self.is_known_before(limit, total) {
                return;
            }
            terms.push(term.clone());
        }
        self.plan.needs_second_plan = true;
        let fields = &self.plan.fields;
        let is_beside_first = |(slot, _): &(Slot, Expr)| {
            fields[*slot].axes.is_empty() && fields[*slot].path == fields[terms[0].0].path
        };
        if terms.iter().all(is_beside_first) {
            // Values of the same rounds make up one term, as in `sum(n + m)`.
            let last = terms.iter().map(|(slot, _)| *slot).max().unwrap_or_default();
            let term = terms
                .into_iter()
                .fold(Expr::Number(0), |all, (_, term)| term.join(Operator::Add, all));
            let depth = self.totals[totals[0]].depth;
            let merged = Total { terms: vec![(last, term)], depth, fold: Fold::Sum };
            if let Ok(total) = self.start_total(merged, Span::default()) {
                self.add_terms(total);
                self.bound_total(total, limit, BoundKind::Upper, BoundOrigin::SumOfTotals);
            }
            return;
        }
        for (&total, (slot, _)) in totals.iter().zip(&terms) {
            let mut left = limit.clone();
            for (&other, other_term) in
                totals.iter().zip(&terms).filter(|(other, _)| **other != total)
            {
                left = left.join(Operator::Subtract, Expr::Total(other));
                if other_term.0 > *slot {
                    left = left.join(Operator::Subtract, self.least_to_come(other_term, *slot));
                }
            }
            self.bound_total(total, &left, BoundKind::Upper, BoundOrigin::SumOfTotals);
        }
    }

    /// The least that a later field will add to its total, as far as is known when `now` is read.
    fn least_to_come(&self, (slot, term): &(Slot, Expr), now: Slot) -> Expr {
        let field = &self.plan.fields[*slot];
        let own_blocks =
            field.path.iter().filter(|block| !self.plan.fields[now].path.contains(block));
        let repeats = own_blocks.filter_map(|&block| self.repeats[block].as_ref());
        let mut least = Expr::Number(self.interval(term).0.max(0));
        for length in repeats.chain(field.axes.iter().map(|axis| &axis.length)) {
            let is_known = self.last_slot(length) < Some(now);
            let length = if is_known {
                length.clone()
            } else {
                Expr::Number(self.interval(length).0.max(0))
            };
            least = length.join(Operator::Multiply, least);
        }
        least
    }

    /// Attaches a bound on a total to the fields that add to it, and to the count of its terms.
    fn bound_total(&mut self, total: TotalId, limit: &Expr, kind: BoundKind, origin: BoundOrigin) {
        let Total { terms, depth, .. } = self.totals[total].clone();
        let outer_loops = self.loops_within(depth);
        let steers_sampler_1 = origin == BoundOrigin::OneTotal || self.kind == PlanKind::Second;
        for (last, term) in terms {
            let term_range = self.interval(&term);
            let path = self.plan.fields[last].path.clone();
            if !path.starts_with(&self.path) {
                self.plan.needs_second_plan = true;
                if self.kind == PlanKind::Second || origin == BoundOrigin::SumOfTotals {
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
                    steers_sampler_1,
                });
            }
            if !steers_sampler_1 {
                continue;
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
            let is_fixed = !limit.has_part(&|part| matches!(part, Expr::Total(_)))
                || origin == BoundOrigin::OneTotal;
            if lengths.len() == 1 && path.len() <= depth + 1 && is_fixed {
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
}

/// The totals that `sum` adds up, if it has nothing else.
fn added_totals(sum: &Expr) -> Option<Vec<TotalId>> {
    match sum {
        Expr::Total(total) => Some(vec![*total]),
        Expr::Binary(Operator::Add, left, right) => {
            Some([added_totals(left)?, added_totals(right)?].concat())
        }
        _ => None,
    }
}
