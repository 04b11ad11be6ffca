//! Walks a plan over a [`Source`]: the one function that makes a spec an input format.

mod fields;

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::expr::{Environment, Expr};
use super::plan::{Axis, BlockId, SpecPlan, Step, Times, Until};
use super::steer::OpenLoop;
use crate::input::drivers::{Driver, TextCursor};
use crate::input::notation::WordList;
use crate::input::provider::{Retries, RetryScope};
use crate::input::record::{ListKind, Role};
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

type WalkResult<T = ()> = Result<T, Invalid>;

/// What the length of a `repeat ... until` is called, as the spec gives it no name.
const UNCOUNTED_LENGTH: &str = "items";

struct SpecWalker<'p> {
    plan: &'p SpecPlan,
    values: Environment,
    /// Outermost first.
    loops: Vec<OpenLoop>,
    /// A hash of the current item's values, while some enclosing list must have distinct items.
    item_hash: Option<u64>,
}

/// What a walker must restore when its source is rewound. Fields' latest values need no restoring,
/// since they are read again before they are used.
struct WalkerState {
    totals: Vec<i128>,
    open_loops: usize,
    item_hash: Option<u64>,
}

pub(super) fn walk(plan: &SpecPlan, source: &mut Source<'_>) -> WalkResult {
    let values = plan.new_environment();
    SpecWalker { plan, values, loops: Vec::new(), item_hash: None }.block(0, source)
}

impl SpecWalker<'_> {
    #[inline]
    fn eval(&self, expr: &Expr, source: &Source<'_>) -> WalkResult<i128> {
        let rule = "an expression of the spec overflows, divides by zero or indexes past an array";
        expr.eval(&self.values).ok_or_else(|| source.invalid(rule.to_owned()))
    }

    fn length(&self, expr: &Expr, source: &Source<'_>) -> WalkResult<usize> {
        match self.eval(expr, source)? {
            length @ ..0 => Err(source.invalid(format!("a length comes to {length}"))),
            length => Ok(usize::try_from(length).unwrap_or(usize::MAX)),
        }
    }

    #[inline]
    fn add_to_item_hash(&mut self, value: impl Hash) {
        if let Some(hash) = &mut self.item_hash {
            *hash = FixedState::default().hash_one((*hash, value));
        }
    }

    /// Runs `item`, and returns a hash of the values it read.
    fn hashed(&mut self, item: impl FnOnce(&mut Self) -> WalkResult) -> WalkResult<u64> {
        let outer = self.item_hash.replace(0);
        let result = item(self);
        let hash = std::mem::replace(&mut self.item_hash, outer).unwrap_or_default();
        self.add_to_item_hash(hash);
        result.map(|()| hash)
    }

    fn save(&self) -> WalkerState {
        WalkerState {
            totals: self.values.totals.clone(),
            open_loops: self.loops.len(),
            item_hash: self.item_hash,
        }
    }

    fn restore(&mut self, state: &WalkerState) {
        self.values.totals.clone_from(&state.totals);
        self.loops.truncate(state.open_loops);
        self.item_hash = state.item_hash;
    }

    fn block(&mut self, block: BlockId, source: &mut Source<'_>) -> WalkResult {
        let block = &self.plan.blocks[block];
        for &total in &block.totals {
            self.values.totals[total] = 0;
        }
        block.steps.iter().try_for_each(|step| self.step(step, source))
    }

    fn step(&mut self, step: &Step, source: &mut Source<'_>) -> WalkResult {
        match step {
            Step::Line(items) => self.line(items, source),
            Step::Edges { rules, vertices, count, rest, .. } => {
                let vertices = self.length(vertices, source)?;
                let count = self.length(count, source)?;
                self.loops.push(OpenLoop::new(count));
                source.edges(*rules, vertices, count, |source, edge| {
                    self.add_to_item_hash(edge);
                    self.set_loop_index(source.position.index);
                    self.line(rest, source)
                })?;
                self.loops.pop();
                Ok(())
            }
            Step::Repeat { times, distinct, body, .. } => {
                let seen = distinct.then(HashSet::default);
                self.repeat(times, *body, seen, source)
            }
            Step::Choose { name, branches } => self.choose(name, branches, source),
            Step::If { condition, then, otherwise } => {
                let block = if self.eval(condition, source)? == 1 { *then } else { *otherwise };
                source.group(|source| self.block(block, source))
            }
            Step::Require { condition, rule } => {
                require(source, condition.holds(&self.values), rule)
            }
        }
    }

    #[inline]
    fn set_loop_index(&mut self, index: u64) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.index = index;
        }
    }

    /// Runs `item` once for each place along an axis.
    fn along(
        &mut self,
        axis: &Axis,
        source: &mut Source<'_>,
        mut item: impl FnMut(&mut Self, &mut Source<'_>) -> WalkResult,
    ) -> WalkResult {
        let length = self.length(&axis.length, source)?;
        let first = match &axis.index {
            Some(index) => self.eval(&index.first, source)?,
            None => 0,
        };
        let outer = source.open(ListKind::Counted, length)?;
        self.loops.push(OpenLoop::new(length));
        for at in 0..length as u64 {
            source.item(at)?;
            self.set_loop_index(at);
            if let Some(index) = &axis.index {
                self.values.latest[index.slot] = first.saturating_add(at.into());
            }
            item(self, source)?;
        }
        self.loops.pop();
        source.close(outer);
        Ok(())
    }

    /// Runs one item of a list, and again if it breaks a rule and the provider wants to redraw it.
    fn retry_item(
        &mut self,
        retries: &mut Retries,
        source: &mut Source<'_>,
        mut item: impl FnMut(&mut Self, &mut Source<'_>) -> WalkResult,
    ) -> WalkResult {
        if !source.can_retry() {
            return item(self, source);
        }
        let before = self.save();
        let attempt =
            |source: &mut Source<'_>| item(self, source).inspect_err(|_| self.restore(&before));
        source.retry(retries, attempt, Result::is_err)
    }

    /// `seen` collects the hashes of the items, if they must be distinct.
    fn repeat(
        &mut self,
        times: &Times,
        body: BlockId,
        mut seen: Option<HashSet<u64>>,
        source: &mut Source<'_>,
    ) -> WalkResult {
        let mut retries = Retries::new(RetryScope::Item);
        let item = |walker: &mut Self, source: &mut Source<'_>| {
            walker.retry_item(&mut retries, source, |walker, source| {
                let start = source.out.as_ref().map_or(0, Vec::len);
                if let Some(seen) = &mut seen {
                    let hash = walker.hashed(|walker| walker.block(body, source))?;
                    let rule = "this repeats an earlier item; they must be distinct";
                    require(source, seen.insert(hash), rule)?;
                } else {
                    walker.block(body, source)?;
                }
                if let Times::Until(until) = times
                    && let Some(out) = &source.out
                {
                    let is_clear = !looks_like_end(until, &out[start..]);
                    require(source, is_clear, "an item looks like the end of its list")?;
                }
                Ok(())
            })
        };
        match times {
            Times::Counted(axis) => self.along(axis, source, item),
            Times::Until(until) => self.until(until, source, item),
        }
    }

    fn until(
        &mut self,
        until: &Until,
        source: &mut Source<'_>,
        mut item: impl FnMut(&mut Self, &mut Source<'_>) -> WalkResult,
    ) -> WalkResult {
        let lo = self.length(&until.lo, source)?;
        let hi = self.length(&until.hi, source)?;
        let request = ValueRequest::new(UNCOUNTED_LENGTH, Role::Count, lo as i128, hi as i128);
        // While a text is read, its length is not known and not used.
        let planned = source.free_length(&request)?.unwrap_or(0);
        let has_more = |source: &mut Source<'_>, done: usize| match source.reader() {
            Some(reader) => {
                let is_closed = until.closing.as_ref().is_some_and(|it| reader.next_line_is(it));
                !reader.at_end() && !is_closed
            }
            None => done < planned,
        };
        let outer = source.open(ListKind::Free, planned)?;
        self.loops.push(OpenLoop::new(planned));
        let mut done = 0;
        while has_more(source, done) {
            if done == hi {
                return Err(source.expected_end(&format!("after {hi} items, the list")));
            }
            source.item(done as u64)?;
            self.set_loop_index(done as u64);
            item(self, source)?;
            done += 1;
        }
        self.loops.pop();
        source.close(outer);
        source.note_count(UNCOUNTED_LENGTH, done as u64);
        if done < lo {
            return Err(source.invalid(format!("there must be at least {lo} items, not {done}")));
        }
        let Some(closing) = &until.closing else { return Ok(()) };
        for token in closing {
            source.fixed("the closing line", &WordList(std::slice::from_ref(token)))?;
        }
        source.end_line()
    }

    fn choose(&mut self, name: &str, branches: &[BlockId], source: &mut Source<'_>) -> WalkResult {
        // The choice is recorded, but has no token of its own.
        let request = ValueRequest::new(name, Role::Choice, 0, branches.len() as i128 - 1);
        let take = |walker: &mut Self, source: &mut Source<'_>, branch: Option<usize>| {
            source.group(|source| {
                let branch = branch.unwrap_or_else(|| source.decide(&request) as usize);
                source.record_value(&request, branch as i128);
                walker.block(branches[branch], source)
            })
        };
        if source.reader().is_none() {
            return take(self, source, None);
        }
        let checkpoint = source.checkpoint();
        let before = self.save();
        let mut failures = Vec::new();
        for branch in 0..branches.len() {
            source.is_trying_branches = true;
            let result = take(self, source, Some(branch));
            source.is_trying_branches = false;
            let Err(invalid) = result else { return Ok(()) };
            failures.push((source.cursor(), invalid));
            source.rewind(&checkpoint);
            self.restore(&before);
        }
        Err(no_branch_fits(&failures, source))
    }
}

/// [`Source::require`], except while the shrinker only probes for the lists that depend on a count.
/// The probe then sees the lists after a broken rule too. Unlike a user's own format, the walker
/// does not rely on any rule having held.
#[inline]
fn require(source: &mut Source<'_>, holds: bool, rule: &str) -> WalkResult {
    let is_probing = matches!(&source.driver, Driver::Repair(replay) if replay.is_probing());
    source.require(holds || is_probing, rule)
}

/// Whether a reader would take the text of an item for the end of its list.
fn looks_like_end(until: &Until, item: &[u8]) -> bool {
    let mut lines = item.trim_ascii_start().split(|&byte| byte == b'\n');
    let first_line = lines.next().unwrap_or_default();
    let is_closing = |closing: &Vec<String>| closing.join(" ").as_bytes() == first_line;
    first_line.is_empty() || until.closing.as_ref().is_some_and(is_closing)
}

/// The error for a line that fits no branch. The branches that got furthest explain it best.
fn no_branch_fits(failures: &[(TextCursor, Invalid)], source: &mut Source<'_>) -> Invalid {
    let cursors = failures.iter().map(|(cursor, _)| *cursor);
    let furthest = cursors.max_by_key(|cursor| cursor.progress()).unwrap_or_default();
    let rules: Vec<_> = failures
        .iter()
        .filter(|(cursor, _)| cursor.progress() == furthest.progress())
        .map(|(_, invalid)| invalid.rule())
        .collect();
    if let Some(reader) = source.reader() {
        reader.point_back(furthest);
    }
    source.invalid(match rules[..] {
        [only] => only.to_owned(),
        _ => format!("no branch of `choose` fits this line: {}", rules.join("; or ")),
    })
}
