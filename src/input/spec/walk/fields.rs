//! The values of one line: single fields and arrays.

use foldhash::HashSet;

use super::{FIRST_RETRIES, Walk, Walked};
use crate::input::compound::{Order, Shuffle, Sorted};
use crate::input::notation::{Decimal, Notation, Ranges, Words};
use crate::input::record::{ListKind, Role};
use crate::input::spec::expr::{Expr, Interval, Slot};
use crate::input::spec::plan::{Domain, Item};
use crate::input::spec::steer::Steering;
use crate::input::spec::{INTEGERS, REALS};
use crate::input::{Source, ValueRequest};

/// How often a value is redrawn for its filters before the rule itself rejects the item.
const REDRAWS: u32 = 12;

impl<'p> Walk<'p> {
    pub(super) fn line(&mut self, items: &[Item], source: &mut Source<'_>) -> Walked {
        for item in items {
            let field = &self.plan.fields[item.slot];
            if let Domain::Grid { rows, columns, alphabet, marks } = &field.domain {
                let size = (self.length(rows, source)?, self.length(columns, source)?);
                return source.grid(&field.name, size, alphabet, *marks, |row| self.absorb(row));
            }
            if item.axes.is_empty() {
                self.filtered(item.slot, source)?;
            } else {
                self.array(item, source)?;
            }
            if item.spans_lines() {
                return Ok(());
            }
        }
        source.end_line()
    }

    fn range(
        &self,
        (lo, hi): (&Expr, &Expr),
        widest: Interval,
        source: &mut Source<'_>,
    ) -> Walked<Interval> {
        let (lo, hi) = (self.eval(lo, source)?, self.eval(hi, source)?);
        Ok((lo.clamp(widest.0, widest.1 + 1), hi.clamp(widest.0 - 1, widest.1)))
    }

    fn ranges(
        &self,
        ranges: &[(Expr, Expr)],
        step: i128,
        source: &mut Source<'_>,
    ) -> Walked<Ranges> {
        let ranges = ranges.iter().map(|(lo, hi)| self.range((lo, hi), INTEGERS, source));
        Ok(Ranges { ranges: ranges.collect::<Walked<_>>()?, step })
    }

    /// The request for a field's next value, before any steering.
    #[inline]
    fn request(&self, slot: Slot, source: &mut Source<'_>) -> Walked<ValueRequest<'p>> {
        let field = &self.plan.fields[slot];
        let (role, (lo, hi)) = match &field.domain {
            Domain::Integer { lo, hi } => (Role::Number, self.range((lo, hi), INTEGERS, source)?),
            Domain::Real { lo, hi, .. } => (Role::Number, self.range((lo, hi), REALS, source)?),
            Domain::Letters { lo, hi, .. } => {
                (Role::Count, self.range((lo, hi), (0, INTEGERS.1), source)?)
            }
            Domain::Ranges { ranges, step } => {
                let role = if ranges.iter().all(|(lo, hi)| lo == hi) {
                    Role::Choice
                } else {
                    Role::Number
                };
                (role, (0, self.ranges(ranges, *step, source)?.len() - 1))
            }
            Domain::Words(_) | Domain::Grid { .. } | Domain::Shuffle { .. } | Domain::Index => {
                (Role::Choice, field.interval)
            }
        };
        let size = |&other: &Slot| u64::try_from(self.values.latest[other]).unwrap_or(1).max(1);
        Ok(ValueRequest {
            name: &field.name,
            site: field.site,
            role: if field.is_count { Role::Count } else { role },
            lo,
            hi,
            aim: (lo, hi),
            beside: field.beside.iter().map(size).fold(1, u64::saturating_mul),
            divides: field.divides,
            is_encoded: matches!(field.domain, Domain::Real { .. } | Domain::Ranges { .. }),
        })
    }

    #[inline]
    fn filtered(&mut self, slot: Slot, source: &mut Source<'_>) -> Walked {
        let (ask, filters) = (self.request(slot, source)?, &self.plan.fields[slot].filters);
        let Some(calm) =
            source.sampler().filter(|_| !filters.is_empty()).map(|sampler| sampler.retry_level)
        else {
            self.value(slot, ask, None, source)?;
            return self.settle(slot, source);
        };
        let (mark, digest) = (source.mark(), self.digest);
        for redraw in 1.. {
            self.value(slot, ask, None, source)?;
            if redraw > REDRAWS || filters.iter().all(|filter| filter.holds(&self.values)) {
                break;
            }
            source.rewind(mark);
            self.digest = digest;
            source.sampler().into_iter().for_each(|sampler| sampler.retry_level = calm + redraw);
        }
        source.sampler().into_iter().for_each(|sampler| sampler.retry_level = calm);
        self.settle(slot, source)
    }

    fn steer(
        &mut self,
        slot: Slot,
        ask: &mut ValueRequest,
        value_of: impl Fn(i128) -> i128,
        source: &mut Source<'_>,
    ) {
        let field = &self.plan.fields[slot];
        if source.is_steerable()
            && ask.lo <= ask.hi
            && !(field.bounds.is_empty() && field.shares.is_empty())
        {
            let (plan, values, loops) = (self.plan, &mut self.values, &self.loops[..]);
            ask.aim = Steering { plan, values, loops, sampler: source.sampler() }
                .aim(slot, ask.aim, value_of);
        }
    }

    /// Reads one value of a field, and makes it the latest.
    #[inline]
    fn value(
        &mut self,
        slot: Slot,
        mut ask: ValueRequest,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> Walked {
        let domain = &self.plan.fields[slot].domain;
        if !matches!(domain, Domain::Ranges { .. }) {
            self.steer(slot, &mut ask, |value| value, source);
        }
        self.values.latest[slot] = match domain {
            Domain::Real { notation, .. } => self.number(&ask, notation, planned, source)?,
            Domain::Ranges { ranges, step } => {
                let ranges = self.ranges(ranges, *step, source)?;
                self.steer(slot, &mut ask, |place| ranges.value(place), source);
                let value = ranges.value(source.ask_planned(&ask, &ranges, planned)?);
                self.absorb(value);
                value
            }
            Domain::Words(words) => {
                let index = match words.len() {
                    1 => source.fixed(ask.name, &Words(words)).map(|()| 0)?,
                    _ => source.ask_planned(&ask, &Words(words), planned)?,
                };
                self.absorb(&words[index as usize]);
                index
            }
            Domain::Letters { alphabet, .. } => {
                let letters = source.letters(&ask, alphabet)?;
                self.absorb(&letters);
                letters.len() as i128
            }
            _ => self.number(&ask, &Decimal, planned, source)?,
        };
        Ok(())
    }

    #[inline]
    fn number(
        &mut self,
        ask: &ValueRequest,
        notation: &impl Notation,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> Walked<i128> {
        let value = source.ask_planned(ask, notation, planned)?;
        self.absorb(value);
        Ok(value)
    }

    /// Adds the latest value of a field to its totals and its array.
    #[inline]
    fn settle(&mut self, slot: Slot, source: &mut Source<'_>) -> Walked {
        let field = &self.plan.fields[slot];
        for (total, term) in &field.adds {
            self.values.totals[*total] =
                self.values.totals[*total].saturating_add(self.eval(term, source)?);
        }
        if field.is_indexed {
            self.values.arrays[slot].push(self.values.latest[slot]);
        }
        Ok(())
    }

    fn array(&mut self, item: &Item, source: &mut Source<'_>) -> Walked {
        let (slot, field) = (item.slot, &self.plan.fields[item.slot]);
        if field.is_indexed {
            self.values.arrays[slot].clear();
        }
        if let Domain::Shuffle { first, kinds, each } = &field.domain {
            let (kinds, each) = (self.length(kinds, source)?, self.length(each, source)?);
            if kinds.checked_mul(each) != Some(self.cells(item, source)?) {
                return Err(source.broken(format!("the shuffle and {} differ in size", field.name)));
            }
            let first = self.eval(first, source)?.clamp(INTEGERS.0, INTEGERS.1);
            let mut shuffle = Shuffle::new(source, &field.name, first, kinds, each)?;
            return self.elements(item, source, |walk, source| {
                walk.values.latest[slot] = shuffle.next(source)?;
                walk.absorb(walk.values.latest[slot]);
                walk.settle(slot, source)
            });
        }
        if item.order != Order::default() {
            return self.ordered(item, source);
        }
        let is_simple =
            field.is_plain() && !item.varies && self.digest.is_none() && !item.spans_lines();
        if is_simple && matches!(field.domain, Domain::Integer { .. }) {
            // The common case, worth a loop with nothing else in it.
            let (ask, length) = (self.request(slot, source)?, self.cells(item, source)?);
            let outer = source.open(ListKind::Counted, length)?;
            for at in 0..length as u64 {
                source.item(at)?;
                source.ask(&ask, &Decimal)?;
            }
            source.close(outer);
            return Ok(());
        }
        self.elements(item, source, |walk, source| walk.filtered(slot, source))
    }

    fn cells(&self, item: &Item, source: &mut Source<'_>) -> Walked<usize> {
        item.axes.iter().try_fold(1usize, |cells, axis| {
            Ok(cells.saturating_mul(self.length(&axis.length, source)?))
        })
    }

    /// Runs `element` for each element of an array, and ends the lines that it spans.
    fn elements(
        &mut self,
        item: &Item,
        source: &mut Source<'_>,
        mut element: impl FnMut(&mut Self, &mut Source<'_>) -> Walked,
    ) -> Walked {
        self.along(&item.axes[0], source, |walk, source| {
            match item.axes.get(1) {
                Some(columns) => walk.along(columns, source, &mut element)?,
                None => element(walk, source)?,
            }
            if item.spans_lines() { source.end_line() } else { Ok(()) }
        })
    }

    fn ordered(&mut self, item: &Item, source: &mut Source<'_>) -> Walked {
        let (slot, field, order) = (item.slot, &self.plan.fields[item.slot], item.order);
        // Values from one range are planned together; others are redrawn until they fit.
        let mut planned = Vec::new().into_iter();
        if !item.varies && !matches!(field.domain, Domain::Letters { .. }) {
            let (mut ask, cells) = (self.request(slot, source)?, self.cells(item, source)?);
            source.make_room(cells)?;
            self.loops.push((0, cells as u64));
            if matches!(field.domain, Domain::Integer { .. }) {
                self.steer(slot, &mut ask, |value| value, source);
            }
            self.loops.pop();
            planned = source.plan_ordered(&ask, cells, order).into_iter();
        }
        let (mut retries, mut seen, mut previous) = (FIRST_RETRIES, HashSet::default(), None);
        self.elements(item, source, |walk, source| {
            let mut planned = planned.next();
            walk.persist(&mut retries, source, |walk, source| {
                let mut ask = walk.request(slot, source)?;
                if let (Some(previous), Domain::Integer { .. } | Domain::Real { .. }) =
                    (previous, &field.domain)
                {
                    ask.aim = after(previous, ask.aim, order);
                }
                let digest = walk.digested(|walk| walk.value(slot, ask, planned.take(), source))?;
                let value = walk.values.latest[slot];
                let fault = match (order.sorted, previous) {
                    (Some(Sorted::Ascending), Some(previous)) if value < previous => {
                        "sorted, but this value is lower than the last"
                    }
                    (Some(Sorted::Descending), Some(previous)) if value > previous => {
                        "descending, but this value is higher than the last"
                    }
                    _ if order.distinct && !seen.insert(digest) => {
                        "distinct, but this value repeats an earlier one"
                    }
                    _ => {
                        previous = Some(value);
                        return walk.settle(slot, source);
                    }
                };
                Err(source.broken(format!("{} must be {fault}", field.name)))
            })
        })
    }
}

/// The part of a range that keeps `order` after `previous`, or its nearest end.
fn after(previous: i128, (lo, hi): Interval, order: Order) -> Interval {
    let gap = i128::from(order.distinct);
    match order.sorted {
        Some(Sorted::Ascending) => (lo.max(previous + gap).min(hi), hi),
        Some(Sorted::Descending) => (lo, hi.min(previous - gap).max(lo)),
        None => (lo, hi),
    }
}
