//! `count(...)`, `max(a)` and `min(a)`, and how conditions on them steer.
//!
//! All of them become bounds on single values or on counts: `max(a) <= 9` holds of each element, and
//! `max(a) >= 9` needs one element that is.

use super::Compiler;
use super::domains::alphabet;
use super::terms::Scaled;
use super::totals::Total;
use crate::input::spec::expr::{Expr, Fold, Operator, Slot, TotalId};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::{BoundKind, Domain};
use crate::input::spec::restrictions::{Counted, Quota};
use crate::input::spec::symbol::Comparator;
use crate::input::spec::syntax::{Form, Term};

impl Compiler<'_> {
    /// `sum(a)`, `max(a)` or `min(a)`.
    pub(super) fn folded(&mut self, fold: Fold, inner: &Term, span: Span) -> Checked<Scaled> {
        self.is_in_sum = true;
        let Scaled { expr, scale } = self.number(inner)?;
        self.is_in_sum = false;
        Ok(Scaled { expr: self.total(expr, fold, span)?, scale })
    }

    /// `count(s, "ab")`, `count(a, 0)` or `count(a > 0)`.
    pub(super) fn count(
        &mut self,
        counted: &Term,
        wanted: Option<&Term>,
        span: Span,
    ) -> Checked<Expr> {
        self.is_in_sum = true;
        let count = match (wanted, &counted.form) {
            (Some(letters), Form::Name(name))
                if let Ok(slot) = self.find(name, counted.span)
                    && matches!(
                        self.plan.fields[slot].domain,
                        Domain::Letters { .. } | Domain::Grid { .. }
                    ) =>
            {
                self.letter_count(slot, letters, span)?
            }
            (Some(wanted), _) => {
                let condition = self.comparison(Comparator::Equal, counted, wanted)?;
                self.total(condition, Fold::Count, span)?
            }
            (None, _) => {
                let condition = self.condition(counted)?;
                self.total(condition, Fold::Count, span)?
            }
        };
        self.is_in_sum = false;
        Ok(count)
    }

    fn letter_count(&mut self, slot: Slot, letters: &Term, span: Span) -> Checked<Expr> {
        let wanted = alphabet(letters, "")?;
        let field = &self.plan.fields[slot];
        let (Domain::Letters { alphabet, .. } | Domain::Grid { alphabet, .. }) = &field.domain
        else {
            return mistake(span, "only a string or a grid has letters", "name one");
        };
        let is_wanted = |index| wanted.index(alphabet.letter(index)).is_some();
        let counts: Vec<_> = (0..alphabet.len() as u32).map(is_wanted).collect();
        if !counts.contains(&true) {
            let hint = format!("its letters are {:?}", alphabet.written);
            return mistake(
                letters.span,
                format!("`{}` never has such a letter", field.name),
                hint,
            );
        }
        let depth = self.shared_depth(slot);
        self.refuse_other_branches(slot, depth, span)?;
        let terms = vec![(slot, Expr::Value(slot))];
        let total = self.start_total(Total { terms, depth, fold: Fold::Count }, span)?;
        self.plan.fields[slot].letter_counts.push((total, counts));
        Ok(Expr::Total(total))
    }

    pub(super) fn has_aggregate(&self, expr: &Expr) -> bool {
        expr.has_part(
            &|part| matches!(part, Expr::Total(total) if self.totals[*total].fold != Fold::Sum),
        )
    }

    /// Steers towards `left <= right`, where one of them has an aggregate.
    pub(super) fn steer_aggregate(&mut self, left: &Expr, right: &Expr) {
        if let Some((Expr::Total(total), limit)) = isolated(left, right.clone()) {
            self.bound_aggregate(total, limit, BoundKind::Upper);
        } else if let Some((Expr::Total(total), limit)) = isolated(right, left.clone()) {
            self.bound_aggregate(total, limit, BoundKind::Lower);
        } else if let Expr::Binary(Operator::Subtract, highest, lowest) = left
            && let (&Expr::Total(highest), &Expr::Total(lowest)) = (&**highest, &**lowest)
        {
            self.bound_spread(highest, lowest, right);
        }
    }

    /// Whether a bound on this total holds wherever its terms are, with a limit that is known there.
    fn can_steer(&self, total: TotalId, limit: &Expr) -> bool {
        let is_always_bounded =
            |(slot, _): &(Slot, Expr)| self.plan.fields[*slot].path.starts_with(&self.path);
        self.is_known_before(limit, total) && self.totals[total].terms.iter().all(is_always_bounded)
    }

    fn bound_aggregate(&mut self, total: TotalId, limit: Expr, kind: BoundKind) {
        if !self.can_steer(total, &limit) {
            return;
        }
        let Total { terms, depth, fold } = self.totals[total].clone();
        let within_bound = |term: &Expr| match kind {
            BoundKind::Upper => term.clone().at_most(limit.clone()),
            BoundKind::Lower => limit.clone().at_most(term.clone()),
        };
        match (fold, kind) {
            (Fold::Sum, _) => {}
            (Fold::Count, _) => self.add_quota(total, limit, kind),
            (Fold::Max, BoundKind::Upper) | (Fold::Min, BoundKind::Lower) => {
                for (slot, term) in terms {
                    self.plan.fields[slot].restrictions.steering.push(within_bound(&term));
                }
            }
            (Fold::Max, BoundKind::Lower) | (Fold::Min, BoundKind::Upper) => {
                let terms = terms.iter().map(|(slot, term)| (*slot, within_bound(term))).collect();
                if let Ok(count) =
                    self.start_total(Total { terms, depth, fold: Fold::Count }, Span::default())
                {
                    self.add_terms(count);
                    self.add_quota(count, Expr::Number(1), BoundKind::Lower);
                }
            }
        }
    }

    fn add_quota(&mut self, total: TotalId, limit: Expr, kind: BoundKind) {
        let Total { terms, depth, .. } = self.totals[total].clone();
        let outer_loops = self.loops_within(depth);
        for (slot, condition) in terms {
            let field = &mut self.plan.fields[slot];
            let counted = match field.letter_counts.iter().find(|(counted, _)| *counted == total) {
                Some((_, letters)) => Counted::Letters(letters.clone()),
                None => Counted::Values { negated: condition.negated(), condition },
            };
            field.restrictions.quotas.push(Quota {
                so_far: Expr::Total(total),
                kind,
                limit: limit.clone(),
                outer_loops,
                counted,
            });
        }
    }

    /// `max(a) - min(a) <= limit`: each element must be within that of both.
    fn bound_spread(&mut self, highest: TotalId, lowest: TotalId, limit: &Expr) {
        let folds = (self.totals[highest].fold, self.totals[lowest].fold);
        let terms = self.totals[highest].terms.clone();
        if folds != (Fold::Max, Fold::Min)
            || terms != self.totals[lowest].terms
            || !self.can_steer(highest, limit)
        {
            return;
        }
        for (slot, term) in terms {
            let below_highest = Expr::Total(highest).join(Operator::Subtract, term.clone());
            let above_lowest = term.join(Operator::Subtract, Expr::Total(lowest));
            let steering = &mut self.plan.fields[slot].restrictions.steering;
            steering.extend(
                [below_highest, above_lowest].map(|distance| distance.at_most(limit.clone())),
            );
        }
    }
}

/// If `side` is a total or the size of a set, plus or minus something else: that, and `other` less the
/// same.
pub(super) fn isolated(side: &Expr, other: Expr) -> Option<(Expr, Expr)> {
    match side {
        _ if other.has_part(&|part| matches!(part, Expr::Total(_))) => None,
        Expr::Total(_) | Expr::SetSize(_) => Some((side.clone(), other)),
        Expr::Binary(Operator::Add, inner, added) => {
            isolated(inner, other.join(Operator::Subtract, (**added).clone()))
        }
        Expr::Binary(Operator::Subtract, inner, taken) => {
            isolated(inner, other.join(Operator::Add, (**taken).clone()))
        }
        _ => None,
    }
}
