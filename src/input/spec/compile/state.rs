//! `let`, and the changes that follow `then`.

use super::Compiler;
use crate::input::spec::expr::{ANYTHING, Expr, Operator};
use crate::input::spec::members::MemberExpr;
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::{Domain, Members, Step, Update};
use crate::input::spec::sets::SetId;
use crate::input::spec::syntax::{AssignOperator, Form, StateAssignment, Term};

/// A longer expression is worked out where it is defined. Definitions that use each other could
/// otherwise double in size with each line.
const MAX_DEFINITION_PARTS: usize = 50;
pub(super) const SET_HINT: &str =
    "start one with `let live = {}`, and fill it with `then live += x`";

impl Compiler<'_> {
    pub(super) fn definition(&mut self, assignment: &StateAssignment) -> Checked<()> {
        let StateAssignment { target, operator, value } = assignment;
        if *operator != AssignOperator::Set {
            return mistake(
                target.span,
                "`let` needs a first value",
                "write `let size = 0` or `let live = {}`",
            );
        }
        let Some(value) = value else {
            let set = self.new_set(self.path.len());
            let slot = self.add_field(target, Domain::Set(set), (0, 0))?;
            self.visible.push(slot);
            return Ok(());
        };
        let value = self.integer(value)?;
        let is_fixed = !self.assigned.contains(target.text.as_str())
            && !self.uses_state(&value)
            && !value.has_part(&|part| matches!(part, Expr::Total(_)))
            && value.parts().len() <= MAX_DEFINITION_PARTS;
        if is_fixed {
            let interval = self.interval(&value);
            let slot = self.add_field(target, Domain::Definition(value), interval)?;
            self.visible.push(slot);
            return Ok(());
        }
        let slot = self.add_field(target, Domain::Variable, ANYTHING)?;
        self.visible.push(slot);
        self.variable_sources.insert(slot, value.slots());
        self.fields_at_last_update = self.plan.fields.len();
        self.innermost_block().steps.push(Step::Update(Update::Assign(slot, value)));
        Ok(())
    }

    /// A set that is emptied whenever the last of the first `depth` open blocks starts.
    pub(super) fn new_set(&mut self, depth: usize) -> SetId {
        let set = self.set_holds_texts.len();
        self.set_holds_texts.push(None);
        self.plan.blocks[self.path[depth - 1]].sets.push(set);
        set
    }

    /// Whether its value can change while no field is read.
    pub(super) fn uses_state(&self, expr: &Expr) -> bool {
        expr.has_part(&|part| match part {
            Expr::Value(slot) => matches!(self.plan.fields[*slot].domain, Domain::Variable),
            other => matches!(other, Expr::SetSize(_) | Expr::MemberTest(_)),
        })
    }

    pub(super) fn update(&mut self, assignment: &StateAssignment) -> Checked<Step> {
        let StateAssignment { target, operator, value } = assignment;
        let slot = self.find(&target.text, target.span)?;
        let name = &target.text;
        let update = match (&self.plan.fields[slot].domain, operator, value) {
            (Domain::Variable, _, Some(value)) => {
                let value = self.integer(value)?;
                self.variable_sources.entry(slot).or_default().extend(value.slots());
                Update::Assign(
                    slot,
                    match operator {
                        AssignOperator::Set => value,
                        AssignOperator::Add => Expr::Value(slot).join(Operator::Add, value),
                        AssignOperator::Subtract => {
                            Expr::Value(slot).join(Operator::Subtract, value)
                        }
                    },
                )
            }
            (&Domain::Set(set), AssignOperator::Set, None) => Update::Clear(set),
            (&Domain::Set(set), AssignOperator::Add, Some(value)) => {
                Update::Insert(set, self.members(set, value)?)
            }
            (&Domain::Set(set), AssignOperator::Subtract, Some(value)) => {
                Update::Remove(set, self.members(set, value)?)
            }
            (Domain::Set(_), ..) => {
                let hint = format!("write `{name} += x`, `{name} -= x` or `{name} = {{}}`");
                return mistake(target.span, format!("`{name}` is a set"), hint);
            }
            (Domain::Variable, _, None) => {
                let hint = format!("a set starts as `let {name} = {{}}`");
                return mistake(target.span, format!("`{name}` is a number, not a set"), hint);
            }
            _ => {
                let hint = "only a name from `let` changes; a rule starts with `require`";
                return mistake(target.span, format!("`{name}` cannot be changed"), hint);
            }
        };
        self.fields_at_last_update = self.plan.fields.len();
        Ok(Step::Update(update))
    }

    pub(super) fn set_named(&self, name: &str, span: Span) -> Checked<SetId> {
        match self.plan.fields[self.find(name, span)?].domain {
            Domain::Set(set) => Ok(set),
            _ => mistake(span, format!("`{name}` is not a set"), SET_HINT),
        }
    }

    fn members(&mut self, set: SetId, term: &Term) -> Checked<Members> {
        if let Form::Name(name) = &term.form
            && let Ok(slot) = self.find(name, term.span)
            && let field = &mut self.plan.fields[slot]
            && !field.axes.is_empty()
            && !matches!(field.domain, Domain::Real { .. })
        {
            let is_text = field.domain.is_text();
            field.is_indexed = true;
            field.keeps_text |= is_text;
            self.use_set(set, is_text, term.span)?;
            return Ok(Members::Elements(slot));
        }
        self.member(set, term).map(Members::One)
    }

    pub(super) fn member(&mut self, set: SetId, term: &Term) -> Checked<MemberExpr> {
        let member = match self.text_expr(term) {
            Some(text) => MemberExpr::Text(text),
            None => MemberExpr::Number(self.integer(term)?),
        };
        self.use_set(set, matches!(member, MemberExpr::Text(_)), term.span)?;
        Ok(member)
    }

    /// Checks that a set is used for numbers alone, or for texts alone.
    pub(super) fn use_set(&mut self, set: SetId, is_text: bool, span: Span) -> Checked<()> {
        if *self.set_holds_texts[set].get_or_insert(is_text) == is_text {
            return Ok(());
        }
        let message = if is_text {
            "this set holds numbers, not strings"
        } else {
            "this set holds strings, not numbers"
        };
        mistake(span, message, "use a set for each kind")
    }
}
