//! How a bound on `len(set)` steers the values that go into the set or out of it.
//!
//! It becomes a bound on a count: `len(seen) >= 5` needs five values that were not in `seen` when they
//! were drawn.

use super::Compiler;
use super::aggregates::isolated;
use crate::input::spec::expr::{Expr, Operator};
use crate::input::spec::members::{MemberExpr, MemberTest};
use crate::input::spec::plan::{BoundKind, Members, Step, Update};
use crate::input::spec::restrictions::{Counted, Quota};
use crate::input::spec::sets::SetId;

/// A value that is put into a set, or taken out, in the block in which it is read.
struct SetChange {
    member: MemberExpr,
    is_insertion: bool,
}

impl Compiler<'_> {
    /// Steers towards `left <= right`, if one of them is the size of a set.
    pub(super) fn steer_set_size(&mut self, left: &Expr, right: &Expr) {
        if let Some((Expr::SetSize(set), limit)) = isolated(left, right.clone()) {
            self.bound_set_size(set, limit, BoundKind::Upper);
        } else if let Some((Expr::SetSize(set), limit)) = isolated(right, left.clone()) {
            self.bound_set_size(set, limit, BoundKind::Lower);
        }
    }

    fn bound_set_size(&mut self, set: SetId, limit: Expr, kind: BoundKind) {
        let can_shrink = self.updates().any(
            |(_, update)| matches!(update, Update::Remove(it, _) | Update::Clear(it) if *it == set),
        );
        let negated = |expr: Expr| Expr::Number(0).join(Operator::Subtract, expr);
        for SetChange { member, is_insertion } in self.changes_of(set) {
            let Some(slot) = member.field() else { continue };
            if self.last_slot(&limit) >= Some(slot) || self.uses_state(&limit) {
                continue;
            }
            let size = Expr::SetSize(set);
            let (so_far, limit, kind) = match (is_insertion, kind) {
                (true, BoundKind::Upper) if can_shrink => continue,
                (true, _) => (size, limit.clone(), kind),
                (false, BoundKind::Upper) => {
                    (negated(size), negated(limit.clone()), BoundKind::Lower)
                }
                (false, BoundKind::Lower) => continue,
            };
            let condition = Expr::from(MemberTest { member, set, is_member: !is_insertion });
            let counted = Counted::Values { negated: condition.negated(), condition };
            let outer_loops = self.loops_within(self.path.len());
            let quota = Quota { so_far, kind, limit, outer_loops, counted };
            self.plan.fields[slot].restrictions.quotas.push(quota);
        }
    }

    /// Those so far, each with its block.
    fn updates(&self) -> impl Iterator<Item = (usize, &Update)> {
        self.plan.blocks.iter().enumerate().flat_map(|(id, block)| {
            block.steps.iter().filter_map(move |step| match step {
                Step::Update(update) => Some((id, update)),
                _ => None,
            })
        })
    }

    /// Those within the innermost open block.
    fn changes_of(&self, set: SetId) -> Vec<SetChange> {
        let mut changes = Vec::new();
        for (block, update) in self.updates() {
            if let Update::Insert(changed, Members::One(member))
            | Update::Remove(changed, Members::One(member)) = update
                && *changed == set
                && let Some(slot) = member.field()
                && let field = &self.plan.fields[slot]
                && field.domain.is_in_input()
                && field.path.last() == Some(&block)
                && field.path.starts_with(&self.path)
            {
                let is_insertion = matches!(update, Update::Insert(..));
                changes.push(SetChange { member: member.clone(), is_insertion });
            }
        }
        changes
    }
}
