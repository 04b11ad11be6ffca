//! `choose`, and whether a line shows which branch it belongs to.

use super::Compiler;
use crate::input::spec::expr::{Expr, Slot};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::{ChooseBranch, Domain, Field, LineItem, Step};
use crate::input::spec::syntax::SpecStatement;

impl Compiler<'_> {
    pub(super) fn choose(&mut self, span: Span, lines: &[SpecStatement]) -> Checked<Step> {
        let branches =
            lines.iter().map(|line| self.branch(span, line)).collect::<Checked<Vec<_>>>()?;
        if !self.differ_in_first_token(&branches) {
            self.ambiguous.extend(branches.iter().map(|branch| branch.block));
            self.refuse_ambiguous_updates(&branches)?;
        }
        Ok(Step::Choose { name: format!("choice {}", branches[0].block), branches })
    }

    fn branch(&mut self, keyword: Span, statement: &SpecStatement) -> Checked<ChooseBranch> {
        let not_one_line = || {
            let hint =
                "for longer branches, read a token and follow it with `if op == \"x\" { ... }`";
            mistake(keyword, "each branch of `choose` must be one line of input", hint)
        };
        let SpecStatement::Line(line) = statement else { return not_one_line() };
        let mut guard = None;
        if let Some(term) = &line.guard {
            guard = Some((
                self.condition(term)?,
                format!("this line needs `{}`", self.quote(term.span)),
            ));
        }
        let first_slot = self.plan.fields.len();
        let block = self.block_of(None, |compiler| compiler.line_with_updates(line))?;
        let items = match self.plan.blocks[block].steps.first() {
            Some(Step::Line(items)) if self.is_one_line(items) => items,
            _ => return not_one_line(),
        };
        if items.iter().all(|item| self.may_be_empty(item)) {
            let hint = "start it with a fixed token, or an empty line could not be told from a missing one";
            return mistake(
                self.plan.fields[items[0].slot].span,
                "this branch may be an empty line",
                hint,
            );
        }
        let single_values = items.iter().filter(|item| item.axes.is_empty()).map(|item| item.slot);
        let may_run_out =
            single_values.filter(|&slot| self.may_run_out(slot, first_slot)).collect();
        Ok(ChooseBranch { block, guard, may_run_out })
    }

    /// Whether the state may leave a field without a value, and that can be told before its line,
    /// whose fields start at `line_start`.
    fn may_run_out(&self, slot: Slot, line_start: Slot) -> bool {
        let Field { domain, restrictions, .. } = &self.plan.fields[slot];
        let mut exprs: Vec<&Expr> = match domain {
            Domain::Integer { lo, hi }
            | Domain::Real { lo, hi, .. }
            | Domain::Letters { lo, hi, .. } => vec![lo, hi],
            Domain::Ranges { ranges, .. } => ranges.iter().flat_map(|(lo, hi)| [lo, hi]).collect(),
            _ => Vec::new(),
        };
        let has_state = exprs.iter().any(|expr| self.uses_state(expr))
            || !restrictions.memberships.is_empty()
            || !restrictions.rules.is_empty()
            || restrictions.unique.is_some();
        exprs.extend(restrictions.rules.iter().map(|rule| &rule.condition));
        exprs.extend(restrictions.unique.iter().flat_map(|unique| &unique.per));
        let mut used = exprs.into_iter().flat_map(Expr::slots);
        has_state && used.all(|used| used < line_start || used == slot)
    }

    fn items_of(&self, branch: &ChooseBranch) -> &[LineItem] {
        match self.plan.blocks[branch.block].steps.first() {
            Some(Step::Line(items)) => items,
            _ => &[],
        }
    }

    /// Whether each branch starts with tokens of its own.
    fn differ_in_first_token(&self, branches: &[ChooseBranch]) -> bool {
        let mut first_tokens = foldhash::HashSet::default();
        branches.iter().all(|branch| {
            let tokens = self.items_of(branch).first().and_then(|item| self.spellings(item));
            tokens.is_some_and(|tokens| tokens.into_iter().all(|token| first_tokens.insert(token)))
        })
    }

    /// Every token that an item can be, if it is a fixed one or one of some words.
    fn spellings(&self, item: &LineItem) -> Option<Vec<String>> {
        if !item.axes.is_empty() || item.joins_next {
            return None;
        }
        let field = &self.plan.fields[item.slot];
        match (&field.domain, field.interval) {
            (Domain::Words(words), _) => Some(words.clone()),
            (Domain::Integer { .. }, (lo, hi)) if lo == hi => Some(vec![lo.to_string()]),
            _ => None,
        }
    }

    /// A line is read as the first branch that it fits. If it was made by a later one that changes the
    /// state in another way, the rest of the input would be judged by the wrong state.
    fn refuse_ambiguous_updates(&self, branches: &[ChooseBranch]) -> Checked<()> {
        let changes_state = |branch: &ChooseBranch| {
            let is_unique =
                |item: &LineItem| self.plan.fields[item.slot].restrictions.unique.is_some();
            self.plan.blocks[branch.block].steps.len() > 1
                || self.items_of(branch).iter().any(is_unique)
        };
        for (at, later) in branches.iter().enumerate() {
            for earlier in &branches[..at] {
                let are_guarded = earlier.guard.is_some() && later.guard.is_some();
                if (changes_state(earlier) || changes_state(later))
                    && !are_guarded
                    && !self.are_told_apart(self.items_of(earlier), self.items_of(later))
                {
                    let span = self.plan.fields[self.items_of(later)[0].slot].span;
                    let message = "a line may fit this branch and an earlier one, which change the state differently";
                    return mistake(span, message, "start each with a fixed token of its own");
                }
            }
        }
        Ok(())
    }

    /// Whether it is plain that no line fits both.
    fn are_told_apart(&self, one: &[LineItem], other: &[LineItem]) -> bool {
        let is_one_token = |item: &LineItem| {
            let has_spaces = matches!(&self.plan.fields[item.slot].domain, Domain::Letters { alphabet, .. } if alphabet.has_space());
            item.axes.is_empty() && !self.may_be_empty(item) && !has_spaces
        };
        for (a, b) in one.iter().zip(other) {
            if !is_one_token(a) || !is_one_token(b) || a.joins_next != b.joins_next {
                return false;
            }
            if have_no_common_value(&self.plan.fields[a.slot], &self.plan.fields[b.slot]) {
                return true;
            }
            if a.joins_next {
                return false;
            }
        }
        let extra = one.get(other.len()).or(other.get(one.len()));
        extra.is_some_and(|item| !self.may_be_empty(item))
    }
}

fn have_no_common_value(one: &Field, other: &Field) -> bool {
    let are_opposite_members = one.restrictions.memberships.iter().any(|a| {
        other.restrictions.memberships.iter().any(|b| a.set == b.set && a.is_member != b.is_member)
    });
    let is_integer =
        |field: &Field| matches!(field.domain, Domain::Integer { .. } | Domain::Ranges { .. });
    let takes_none_of = |field: &Field, words: &[String]| {
        let range = field.interval.0..=field.interval.1;
        let is_in_range = |word: &String| word.parse().is_ok_and(|number| range.contains(&number));
        is_integer(field) && !words.iter().any(is_in_range)
    };
    are_opposite_members
        || match (&one.domain, &other.domain) {
            (Domain::Words(a), Domain::Words(b)) => a.iter().all(|word| !b.contains(word)),
            (Domain::Words(words), _) => takes_none_of(other, words),
            (_, Domain::Words(words)) => takes_none_of(one, words),
            _ => {
                let are_apart =
                    one.interval.1 < other.interval.0 || other.interval.1 < one.interval.0;
                is_integer(one) && is_integer(other) && are_apart
            }
        }
}
