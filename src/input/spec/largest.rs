//! Refuses a spec whose largest input is beyond the limit, without generating anything.

use super::expr::{Environment, Expr, REALS, Slot};
use super::mistake::{Checked, Span, mistake};
use super::plan::{Axis, BlockId, BoundKind, Domain, LineItem, SpecPlan, Step, Times, Update};
use super::steer::Steering;
use crate::input::MAX_VALUES;

/// Under `sum(n) <= 2e5`, one item of a list can have the whole total, but then no other can. So
/// the first item of each list is counted at its most, and the others at their least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoundedTerms {
    AtMost,
    AtLeast,
}

/// Walks the spec once, with every value as high as its rules allow. Each method returns how many
/// values its part of the input holds.
struct LargestInput<'p> {
    plan: &'p SpecPlan,
    values: Environment,
}

pub(super) fn check(plan: &SpecPlan) -> Checked<()> {
    LargestInput { plan, values: plan.new_environment() }.block(0, BoundedTerms::AtMost)?;
    Ok(())
}

fn within_limit(values: i128, span: Span) -> Checked<i128> {
    if values <= MAX_VALUES.into() {
        return Ok(values);
    }
    let message =
        format!("the largest input would hold {values} values; the limit is {MAX_VALUES}");
    let hint =
        "lower a bound, or add the statement's rule if it has one, such as `require sum(n) <= 2e5`";
    mistake(span, message, hint)
}

impl LargestInput<'_> {
    fn eval(&self, expr: &Expr) -> i128 {
        if expr.parts().iter().any(|part| matches!(part, Expr::Total(_))) {
            // What a total comes to is unknown here; generation refuses the input if need be.
            return 1;
        }
        let at_most = || expr.interval(&|slot| self.plan.fields[slot].interval).1;
        expr.eval(&self.values).unwrap_or_else(at_most)
    }

    fn block(&mut self, block: BlockId, terms: BoundedTerms) -> Checked<i128> {
        let mut held = 0i128;
        for step in &self.plan.blocks[block].steps {
            held = match step {
                Step::Line(items) => held + self.line(items, held, terms)?,
                Step::Edges { rules, vertices, count, rest, span, .. } => {
                    let table =
                        if rules.needs_table_of_vertices() { self.eval(vertices) } else { 0 };
                    let count = self.eval(count).max(0);
                    let edges = count.saturating_mul(2 + self.line(rest, 0, terms)?);
                    within_limit(held.saturating_add(edges.max(table)), *span)?
                }
                Step::Pairs { count, rest, span, .. } => {
                    let pairs =
                        self.eval(count).max(0).saturating_mul(2 + self.line(rest, 0, terms)?);
                    within_limit(held.saturating_add(pairs), *span)?
                }
                Step::Repeat { times, body, span, .. } => {
                    within_limit(held.saturating_add(self.repeat(times, *body, terms)?), *span)?
                }
                Step::Choose { branches, .. } => {
                    let blocks: Vec<_> = branches.iter().map(|branch| branch.block).collect();
                    held + self.largest_of(&blocks, terms)?
                }
                Step::If { then, otherwise, .. } => {
                    held + self.largest_of(&[*then, *otherwise], terms)?
                }
                Step::Update(Update::Assign(slot, value)) => {
                    self.values.latest[*slot] = self.eval(value);
                    held
                }
                Step::Require { .. } | Step::Update(_) => held,
            };
        }
        Ok(held)
    }

    fn largest_of(&mut self, blocks: &[BlockId], terms: BoundedTerms) -> Checked<i128> {
        blocks.iter().try_fold(0, |most, &block| Ok(most.max(self.block(block, terms)?)))
    }

    fn repeat(&mut self, times: &Times, body: BlockId, terms: BoundedTerms) -> Checked<i128> {
        let items = match times {
            Times::Counted(axis) => self.axis(axis),
            Times::Until(until) => self.eval(&until.hi).max(0),
        };
        let first = match terms {
            BoundedTerms::AtMost => self.block(body, terms)?,
            BoundedTerms::AtLeast => 0,
        };
        let each_other = self.block(body, BoundedTerms::AtLeast)?.max(1);
        let others = each_other.saturating_mul((items - 1).max(0));
        Ok(others.saturating_add(first.max(each_other)))
    }

    /// Sets the axis's index to its last value, and returns the axis's length.
    fn axis(&mut self, axis: &Axis) -> i128 {
        let length = self.eval(&axis.length).max(0);
        if let Some(index) = &axis.index {
            self.values.latest[index.slot] = self.eval(&index.first).saturating_add(length - 1);
        }
        length
    }

    /// The input has `before` values before this line.
    fn line(&mut self, items: &[LineItem], before: i128, terms: BoundedTerms) -> Checked<i128> {
        let mut held = 0i128;
        for item in items {
            let mut cells = 1i128;
            for axis in &item.axes {
                if let Some(length) = axis.uncounted {
                    self.field(length.slot, terms);
                }
                cells = cells.saturating_mul(self.axis(axis).max(1));
            }
            held = held.saturating_add(self.field(item.slot, terms));
            if cells > 1 {
                let each_other = self.field(item.slot, BoundedTerms::AtLeast);
                held = held.saturating_add(each_other.saturating_mul(cells - 1));
            }
            within_limit(held.saturating_add(before), self.plan.fields[item.slot].span)?;
        }
        Ok(held)
    }

    /// Also sets the field's value, for later expressions to use.
    fn field(&mut self, slot: Slot, terms: BoundedTerms) -> i128 {
        let field = &self.plan.fields[slot];
        let (lo, hi) = match &field.domain {
            Domain::Integer { lo, hi } | Domain::Letters { lo, hi, .. } => {
                (self.eval(lo), self.eval(hi))
            }
            Domain::Grid { rows, columns, .. } => {
                return self.eval(rows).saturating_mul(self.eval(columns)).max(0);
            }
            _ => field.interval,
        };
        // The widest range of any field, within which steering cannot overflow.
        let lo = lo.clamp(REALS.0, REALS.1);
        let hi = hi.clamp(lo, REALS.1).min(field.longest_drawn.max(lo));
        let mut steering = Steering {
            plan: self.plan,
            values: &mut self.values,
            loops: &[],
            share_of_total: |spare, _| Some(spare),
            is_sampler_1: false,
        };
        let (least, most) = steering.narrow(slot, (lo, hi), |value| value);
        let is_bounded = field.total_bounds.iter().any(|bound| bound.kind == BoundKind::Upper);
        let value = if is_bounded && terms == BoundedTerms::AtLeast { least } else { most };
        self.values.latest[slot] = value;
        if matches!(field.domain, Domain::Letters { .. }) { value.max(1) } else { 1 }
    }
}
