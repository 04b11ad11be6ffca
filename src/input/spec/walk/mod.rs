//! Walks a plan over a [`Source`]: the one function that makes a spec an input format.

mod arrays;
mod choose;
mod fields;
mod joined;
mod quotas;
mod restricted;
mod state;
mod string_shape;
mod strings;

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::expr::{Environment, Expr};
use super::plan::{Axis, BlockId, LineItem, SpecPlan, Step, Times, Until};
use super::steer::OpenLoop;
use crate::input::drivers::Driver;
use crate::input::notation::WordList;
use crate::input::provider::{Retries, RetryScope};
use crate::input::record::{ListKind, Role};
use crate::input::request::{INTEGERS, ValueRequest};
use crate::input::search_budget::SearchBudget;
use crate::input::{Invalid, Source};
use state::UndoLog;

type WalkResult<T = ()> = Result<T, Invalid>;

/// What the length of a `repeat ... until` is called, as the spec gives it no name.
const UNCOUNTED_LENGTH: &str = "items";
/// After this many failed searches in a row, a list has run out of values and is given up. Tuned by
/// hand and not critical.
const MAX_FAILED_SEARCHES: u32 = 100;

struct SpecWalker<'p> {
    plan: &'p SpecPlan,
    values: Environment,
    /// Outermost first.
    loops: Vec<OpenLoop>,
    /// A hash of the current item's values, while some enclosing list must have distinct items.
    item_hash: Option<u64>,
    undo: UndoLog,
    /// By slot, once any is known: the last number that a search for an allowed one found.
    last_allowed: Vec<i128>,
    /// How many searches for an allowed value have failed since an item was last finished.
    failed_searches: u32,
    /// The source's, which is written back when the walk ends.
    search_budget: SearchBudget,
    /// Whether tiny inputs are being listed. That takes thousands of walks, so searches are kept short.
    is_enumerating: bool,
}

pub(super) fn walk(plan: &SpecPlan, source: &mut Source<'_>) -> WalkResult {
    let mut walker = SpecWalker {
        plan,
        values: plan.new_environment(),
        loops: Vec::new(),
        item_hash: None,
        undo: UndoLog::default(),
        last_allowed: Vec::new(),
        failed_searches: 0,
        search_budget: source.search_budget,
        is_enumerating: source.provider().is_some() && !source.is_sampling(),
    };
    let result = walker.block(0, source);
    source.search_budget = walker.search_budget;
    result
}

impl SpecWalker<'_> {
    #[inline]
    fn eval(&self, expr: &Expr, source: &Source<'_>) -> WalkResult<i128> {
        expr.eval(&self.values).ok_or_else(|| undefined(source))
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

    fn block(&mut self, block: BlockId, source: &mut Source<'_>) -> WalkResult {
        let block = &self.plan.blocks[block];
        for &total in &block.totals {
            self.values.totals[total] = self.plan.totals[total].start();
        }
        for &set in &block.sets {
            self.clear_set(set);
        }
        block.steps.iter().try_for_each(|step| self.step(step, source))
    }

    fn step(&mut self, step: &Step, source: &mut Source<'_>) -> WalkResult {
        match step {
            Step::Line(items) => self.line(items, source),
            Step::Edges { rules, vertices, count, max_degree, rest, .. } => {
                let vertices = self.length(vertices, source)?;
                let count = self.length(count, source)?;
                let mut rules = *rules;
                if let Some(degree) = max_degree {
                    let degree = self.length(degree, source)?;
                    rules.limits.max_degree = Some(degree.try_into().unwrap_or(u32::MAX));
                }
                self.loops.push(OpenLoop::new(count));
                source.edges(rules, vertices, count, |source, edge| {
                    self.rest_of_line(edge, rest, source)
                })?;
                self.loops.pop();
                Ok(())
            }
            Step::Pairs { shape, count, bounds: [first, second], rest, .. } => {
                let count = self.length(count, source)?;
                let first = self.range(&first.0, &first.1, INTEGERS, source)?;
                let second = self.range(&second.0, &second.1, INTEGERS, source)?;
                self.loops.push(OpenLoop::new(count));
                source.pairs(*shape, count, [first, second], |source, pair| {
                    self.rest_of_line(pair, rest, source)
                })?;
                self.loops.pop();
                Ok(())
            }
            Step::Update(update) => self.update(update, source),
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

    /// What follows the ends of an edge, or another pair of numbers.
    fn rest_of_line(
        &mut self,
        pair: (i128, i128),
        rest: &[LineItem],
        source: &mut Source<'_>,
    ) -> WalkResult {
        self.add_to_item_hash(pair);
        self.set_loop_index(source.position.index);
        self.line(rest, source)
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
        let kind = if axis.uncounted.is_some() { ListKind::Free } else { ListKind::Counted };
        let outer = source.open(kind, length)?;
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
        let attempt = |source: &mut Source<'_>| {
            let result = item(self, source).inspect_err(|_| self.restore(&before));
            let can_search = self.search_budget.spent_by().is_none();
            (result, can_search && self.failed_searches < MAX_FAILED_SEARCHES)
        };
        let (result, _) =
            source.retry(retries, attempt, |(result, has_hope)| result.is_err() && *has_hope);
        self.discard(before);
        if result.is_ok() {
            self.failed_searches = 0;
        }
        result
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
        let planned = source.free_length(&request)?.map_or(0, |it| in_steps(it, lo, until.step));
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
        if in_steps(done, lo, until.step) != done {
            let step = until.step;
            return Err(source.invalid(format!(
                "there must be {lo}..{hi} items in steps of {step}, not {done}"
            )));
        }
        let Some(closing) = &until.closing else { return Ok(()) };
        for token in closing {
            source.fixed("the closing line", &WordList(std::slice::from_ref(token)))?;
        }
        source.end_line()
    }
}

#[cold]
fn undefined(source: &Source<'_>) -> Invalid {
    let rule = "an expression of the spec overflows, divides by zero or indexes past an array";
    source.invalid(rule.to_owned())
}

/// The greatest of `lo`, `lo + step`, `lo + 2 * step` ... that is at most `length`.
fn in_steps(length: usize, lo: usize, step: i128) -> usize {
    length - (length.saturating_sub(lo) as i128 % step) as usize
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
