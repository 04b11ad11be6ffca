//! Running totals: which fields add to one, and where it starts anew.

use super::Compiler;
use crate::input::spec::expr::{Expr, Fold, Slot, TotalId};
use crate::input::spec::mistake::{Checked, Span, mistake};

/// One `sum(...)`, `count(...)`, `max(a)` or `min(a)`.
#[derive(Clone)]
pub(super) struct Total {
    /// Each field that adds to it, with what it adds.
    pub terms: Vec<(Slot, Expr)>,
    /// How many blocks are open where it starts anew.
    pub depth: usize,
    pub fold: Fold,
}

impl Compiler<'_> {
    /// Starts a running total of `term`. It is added to whenever the term's last field is read.
    pub(super) fn total(&mut self, term: Expr, fold: Fold, span: Span) -> Checked<Expr> {
        let fields = &self.plan.fields;
        let slots = term.slots();
        let is_in_input = |slot: Slot| fields[slot].domain.is_in_input();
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
            let hint = "name one list, and only single values that come before it; \
                        add two up as `sum(a) + sum(b)`";
            return mistake(span, "these values are not read together", hint);
        }
        let is_visible = self.visible.contains(&last);
        let depth = if is_visible && field.axes.is_empty() {
            // Inside its own repeat, a name is added up over all the input so far.
            1
        } else {
            self.shared_depth(last)
        };
        let terms: Vec<_> = if term == Expr::Value(last) && !is_visible {
            // A name that several branches define is added up over all of them.
            self.namesakes(last, depth).into_iter().map(|slot| (slot, Expr::Value(slot))).collect()
        } else {
            if fold != Fold::Sum {
                self.refuse_other_branches(last, depth, span)?;
            }
            vec![(last, term)]
        };
        let total = self.start_total(Total { terms, depth, fold }, span)?;
        self.add_terms(total);
        Ok(Expr::Total(total))
    }

    /// How many of the open blocks are around a field too.
    pub(super) fn shared_depth(&self, slot: Slot) -> usize {
        self.path.iter().zip(&self.plan.fields[slot].path).take_while(|(a, b)| a == b).count()
    }

    /// The field, and the earlier ones with its name in the same block inside the first `depth`.
    fn namesakes(&self, slot: Slot, depth: usize) -> Vec<Slot> {
        let field = &self.plan.fields[slot];
        let shared_path = &field.path[..(depth + 1).min(field.path.len())];
        let has_same_name = |&other: &Slot| {
            let other = &self.plan.fields[other];
            other.name == field.name
                && other.domain.is_in_input()
                && other.path.starts_with(shared_path)
        };
        (0..=slot).filter(has_same_name).collect()
    }

    /// For a total that would take in only the last of the branches that define a name.
    pub(super) fn refuse_other_branches(
        &self,
        slot: Slot,
        depth: usize,
        span: Span,
    ) -> Checked<()> {
        if self.visible.contains(&slot) || self.namesakes(slot, depth).len() == 1 {
            return Ok(());
        }
        let message = format!("several branches define `{}`", self.plan.fields[slot].name);
        mistake(span, message, "give it another name in each, or count with `let` and `then`")
    }

    pub(super) fn start_total(&mut self, total: Total, span: Span) -> Checked<TotalId> {
        let is_ambiguous = |slot: Slot| {
            self.plan.fields[slot].path.iter().any(|block| self.ambiguous.contains(block))
        };
        if total.terms.iter().any(|(slot, _)| is_ambiguous(*slot)) {
            let hint = "start each branch of its `choose` with a fixed token of its own";
            return mistake(span, "a line does not show whether it adds to this sum", hint);
        }
        let id = self.totals.len();
        self.plan.blocks[self.path[total.depth - 1]].totals.push(id);
        self.totals.push(total);
        Ok(id)
    }

    /// Makes each field of a total add its term whenever it is read.
    pub(super) fn add_terms(&mut self, total: TotalId) {
        for (slot, term) in &self.totals[total].terms {
            self.plan.fields[*slot].adds.push((total, term.clone()));
        }
    }
}
