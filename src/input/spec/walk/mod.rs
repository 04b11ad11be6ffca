//! Walks a plan over a [`Source`]: the one function that makes a spec an input format.

mod fields;

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::expr::{Expr, Values};
use super::plan::{Axis, BlockId, Plan, Step, Times};
use crate::input::notation::Words;
use crate::input::record::{ListKind, Role};
use crate::input::{Invalid, Source, ValueRequest};

type Walked<T = ()> = Result<T, Invalid>;

/// How often the first item of a list may be redrawn, and what each good item adds to that.
const FIRST_RETRIES: u64 = 40;
const RETRIES_PER_ITEM: u64 = 24;

struct Walk<'p> {
    plan: &'p Plan,
    values: Values,
    /// The index and length of each open loop.
    loops: Vec<(u64, u64)>,
    /// A hash of the values read, while some enclosing list must have distinct items.
    digest: Option<u64>,
}

pub(super) fn walk(plan: &Plan, source: &mut Source<'_>) -> Walked {
    Walk { plan, values: plan.fresh_values(), loops: Vec::new(), digest: None }.block(0, source)
}

impl Walk<'_> {
    #[inline]
    fn eval(&self, expr: &Expr, source: &mut Source<'_>) -> Walked<i128> {
        let rule = "an expression of the spec overflows, divides by zero or indexes past an array";
        expr.eval(&self.values).ok_or_else(|| source.broken(rule.to_owned()))
    }

    fn length(&self, expr: &Expr, source: &mut Source<'_>) -> Walked<usize> {
        match self.eval(expr, source)? {
            length @ ..0 => Err(source.broken(format!("a length comes to {length}"))),
            length => Ok(usize::try_from(length).unwrap_or(usize::MAX)),
        }
    }

    #[inline]
    fn absorb(&mut self, value: impl Hash) {
        if let Some(digest) = &mut self.digest {
            *digest = FixedState::default().hash_one((*digest, value));
        }
    }

    fn block(&mut self, block: BlockId, source: &mut Source<'_>) -> Walked {
        let block = &self.plan.blocks[block];
        block.totals.iter().for_each(|&total| self.values.totals[total] = 0);
        block.steps.iter().try_for_each(|step| self.step(step, source))
    }

    fn step(&mut self, step: &Step, source: &mut Source<'_>) -> Walked {
        match step {
            Step::Line(items) => self.line(items, source),
            Step::Edges { rules, vertices, count, rest, .. } => {
                let (vertices, count) =
                    (self.length(vertices, source)?, self.length(count, source)?);
                self.loops.push((0, count as u64));
                source.edges(*rules, vertices, count, |source, edge| {
                    self.absorb(edge);
                    self.enter(source.position.index);
                    self.line(rest, source)
                })?;
                self.loops.pop();
                Ok(())
            }
            Step::Repeat { times, distinct, body, .. } => {
                self.repeat(times, *distinct, *body, source)
            }
            Step::Choose { name, branches } => self.choose(name, branches, source),
            Step::If(condition, then, otherwise) => {
                let block = if self.eval(condition, source)? == 1 { *then } else { *otherwise };
                source.group(|source| self.block(block, source))
            }
            Step::Require { condition, rule } => {
                source.require(condition.holds(&self.values), rule)
            }
        }
    }

    #[inline]
    fn enter(&mut self, index: u64) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.0 = index;
        }
    }

    /// Runs `item` along an axis.
    fn along(
        &mut self,
        axis: &Axis,
        source: &mut Source<'_>,
        mut item: impl FnMut(&mut Self, &mut Source<'_>) -> Walked,
    ) -> Walked {
        let length = self.length(&axis.length, source)?;
        let index = match &axis.index {
            Some((slot, first)) => Some((*slot, self.eval(first, source)?)),
            None => None,
        };
        let outer = source.open(ListKind::Counted, length)?;
        self.loops.push((0, length as u64));
        for at in 0..length as u64 {
            source.item(at)?;
            self.enter(at);
            if let Some((slot, first)) = index {
                self.values.latest[slot] = first.saturating_add(at.into());
            }
            item(self, source)?;
        }
        self.loops.pop();
        source.close(outer);
        Ok(())
    }

    /// Runs one item of a list. A sampler redraws an item that breaks a rule, while the list has
    /// `retries` left: starting the whole input again would never get through a long list.
    fn persist(
        &mut self,
        retries: &mut u64,
        source: &mut Source<'_>,
        mut item: impl FnMut(&mut Self, &mut Source<'_>) -> Walked,
    ) -> Walked {
        let Some(calm) = source.sampler().map(|sampler| sampler.retry_level) else {
            return item(self, source);
        };
        let (mark, totals, loops) = (source.mark(), self.values.totals.clone(), self.loops.len());
        let digest = self.digest;
        let mut result = item(self, source);
        let mut retry_level = calm;
        while result.is_err() && *retries > 0 && source.rewind(mark) {
            *retries -= 1;
            retry_level += 1;
            self.values.totals.clone_from(&totals);
            self.loops.truncate(loops);
            self.digest = digest;
            source.sampler().into_iter().for_each(|sampler| sampler.retry_level = retry_level);
            result = item(self, source);
        }
        source.sampler().into_iter().for_each(|sampler| sampler.retry_level = calm);
        *retries += RETRIES_PER_ITEM;
        result
    }

    /// Runs `item`, and returns a hash of the values it read.
    fn digested(&mut self, item: impl FnOnce(&mut Self) -> Walked) -> Walked<u64> {
        let outer = self.digest.replace(0);
        let result = item(self);
        let digest = std::mem::replace(&mut self.digest, outer).unwrap_or_default();
        self.absorb(digest);
        result.map(|()| digest)
    }

    fn repeat(
        &mut self,
        times: &Times,
        distinct: bool,
        body: BlockId,
        source: &mut Source<'_>,
    ) -> Walked {
        let (mut retries, mut seen) = (FIRST_RETRIES, HashSet::default());
        let closing = match times {
            Times::Until { closing, .. } => closing.as_deref(),
            Times::Counted(_) => None,
        };
        let round = |walk: &mut Self, source: &mut Source<'_>| {
            walk.persist(&mut retries, source, |walk, source| {
                let start = source.out.as_ref().map_or(0, Vec::len);
                if distinct {
                    let digest = walk.digested(|walk| walk.block(body, source))?;
                    source.require(
                        seen.insert(digest),
                        "this repeats an earlier item; they must be distinct",
                    )?;
                } else {
                    walk.block(body, source)?;
                }
                let (Times::Until { .. }, Some(out)) = (times, &source.out) else { return Ok(()) };
                let first_line =
                    out[start..].trim_ascii_start().split(|&byte| byte == b'\n').next();
                let first_line = first_line.unwrap_or_default();
                let is_clear = !first_line.is_empty()
                    && closing.is_none_or(|line| line.join(" ").as_bytes() != first_line);
                source.require(is_clear, "an item looks like the end of its list")
            })
        };
        match times {
            Times::Counted(axis) => self.along(axis, source, round),
            Times::Until { lo, hi, .. } => self.until((lo, hi), closing, source, round),
        }
    }

    fn until(
        &mut self,
        (lo, hi): (&Expr, &Expr),
        closing: Option<&[String]>,
        source: &mut Source<'_>,
        mut round: impl FnMut(&mut Self, &mut Source<'_>) -> Walked,
    ) -> Walked {
        let (lo, hi) = (self.length(lo, source)?, self.length(hi, source)?);
        let planned =
            source.free_length(&ValueRequest::new("items", Role::Count, lo as i128, hi as i128))?;
        let outer = source.open(ListKind::Free, planned.unwrap_or(0))?;
        self.loops.push((0, planned.unwrap_or(0) as u64));
        let mut done = 0;
        while match source.reader() {
            Some(reader) => {
                !reader.at_end() && !closing.is_some_and(|line| reader.next_line_is(line))
            }
            None => Some(done) < planned,
        } {
            if done == hi {
                return Err(source.surplus(&format!("after {hi} items, the list")));
            }
            source.item(done as u64)?;
            self.enter(done as u64);
            round(self, source)?;
            done += 1;
        }
        self.loops.pop();
        source.close(outer);
        source.note_length("items", done as u64);
        if done < lo {
            return Err(source.broken(format!("there must be at least {lo} items, not {done}")));
        }
        let Some(line) = closing else { return Ok(()) };
        for token in line {
            source.fixed("the closing line", &Words(std::slice::from_ref(token)))?;
        }
        source.end_line()
    }

    fn choose(&mut self, name: &str, branches: &[BlockId], source: &mut Source<'_>) -> Walked {
        let ask = ValueRequest::new(name, Role::Choice, 0, branches.len() as i128 - 1);
        let take = |walk: &mut Self, source: &mut Source<'_>, branch: Option<usize>| {
            source.group(|source| {
                let branch = branch.unwrap_or_else(|| source.decide(&ask) as usize);
                source.note(&ask, branch as i128);
                walk.block(branches[branch], source)
            })
        };
        if source.reader().is_none() {
            return take(self, source, None);
        }
        // Each branch is tried in turn. The one that gets furthest explains a failure best.
        let (mark, totals, loops, digest) =
            (source.mark(), self.values.totals.clone(), self.loops.len(), self.digest);
        let mut reached = Vec::new();
        for branch in 0..branches.len() {
            source.tentative = true;
            let result = take(self, source, Some(branch));
            source.tentative = false;
            let Err(invalid) = result else { return Ok(()) };
            reached.push((source.mark().cursor, invalid));
            source.rewind(mark);
            self.values.totals.clone_from(&totals);
            self.loops.truncate(loops);
            self.digest = digest;
        }
        let furthest =
            reached.iter().map(|(cursor, _)| *cursor).max_by_key(|cursor| cursor.progress());
        let furthest = furthest.unwrap_or_default();
        reached.retain(|(cursor, _)| cursor.progress() == furthest.progress());
        let rules: Vec<_> = reached.iter().map(|(_, invalid)| invalid.rule()).collect();
        source.reader().into_iter().for_each(|reader| reader.point_back(furthest));
        Err(source.broken(match rules[..] {
            [only] => only.to_owned(),
            _ => format!("no branch of `choose` fits this line: {}", rules.join("; or ")),
        }))
    }
}
