//! The values of one line: single fields and arrays.

use foldhash::HashSet;

use super::{SpecWalker, WalkResult};
use crate::input::Source;
use crate::input::compound::{ArrayOrder, GridShape, PlannedValues, Shuffle, Sorted};
use crate::input::notation::{Decimal, Notation, Ranges, WordList};
use crate::input::provider::{Provider, Retries, RetryScope};
use crate::input::record::{ListKind, Role};
use crate::input::request::{INTEGERS, Interval, ValueRequest};
use crate::input::spec::elements::Elements;
use crate::input::spec::expr::{Expr, REALS, Slot};
use crate::input::spec::plan::{Domain, LineItem};
use crate::input::spec::steer::{OpenLoop, Steering};

const STRING_LENGTHS: Interval = (0, INTEGERS.1);
/// A count in a file is only a claim, so room is reserved for no more distinct values than this.
const MAX_RESERVED_HASHES: usize = 1 << 22;

impl<'p> SpecWalker<'p> {
    pub(super) fn line(&mut self, items: &[LineItem], source: &mut Source<'_>) -> WalkResult {
        for item in items {
            let field = &self.plan.fields[item.slot];
            if let Domain::Grid { rows, columns, alphabet, marks } = &field.domain {
                let rows = self.length(rows, source)?;
                let columns = self.length(columns, source)?;
                let shape = GridShape { rows, columns, marks: *marks };
                return source.marked_grid(&field.name, shape, alphabet, |letter| {
                    self.add_to_item_hash(letter)
                });
            }
            if item.axes.is_empty() {
                self.filtered_value(item.slot, source)?;
            } else {
                self.array(item, source)?;
            }
            if item.spans_lines() {
                return Ok(());
            }
        }
        source.end_line()
    }

    /// The part of `lo..=hi` within `widest`. If there is none, the result is an empty range too.
    fn range(
        &self,
        lo: &Expr,
        hi: &Expr,
        widest: Interval,
        source: &Source<'_>,
    ) -> WalkResult<Interval> {
        let lo = self.eval(lo, source)?.clamp(widest.0, widest.1 + 1);
        let hi = self.eval(hi, source)?.clamp(widest.0 - 1, widest.1);
        Ok((lo, hi))
    }

    fn ranges(
        &self,
        ranges: &[(Expr, Expr)],
        step: i128,
        source: &Source<'_>,
    ) -> WalkResult<Ranges> {
        let ranges = ranges.iter().map(|(lo, hi)| self.range(lo, hi, INTEGERS, source));
        Ok(Ranges { ranges: ranges.collect::<WalkResult<_>>()?, step })
    }

    /// The request for a field's next value, before any steering. For a string it is the length.
    #[inline]
    fn request(&self, slot: Slot, source: &Source<'_>) -> WalkResult<ValueRequest<'p>> {
        let field = &self.plan.fields[slot];
        let (role, (lo, hi)) = match &field.domain {
            Domain::Integer { lo, hi } => (Role::Number, self.range(lo, hi, INTEGERS, source)?),
            Domain::Real { lo, hi, .. } => (Role::Number, self.range(lo, hi, REALS, source)?),
            Domain::Letters { lo, hi, .. } => {
                (Role::Count, self.range(lo, hi, STRING_LENGTHS, source)?)
            }
            Domain::Ranges { ranges, step } => {
                let are_single_values = ranges.iter().all(|(lo, hi)| lo == hi);
                let role = if are_single_values { Role::Choice } else { Role::Number };
                (role, (0, self.ranges(ranges, *step, source)?.len() - 1))
            }
            Domain::Words(_) | Domain::Grid { .. } | Domain::Shuffle { .. } | Domain::Index => {
                (Role::Choice, field.interval)
            }
        };
        let factor = |&count: &Slot| u64::try_from(self.values.latest[count]).unwrap_or(1).max(1);
        Ok(ValueRequest {
            name: &field.name,
            site: field.site,
            role: if field.is_count { Role::Count } else { role },
            lo,
            hi,
            preferred: (lo, hi),
            multiplier: field.multiplied_with.iter().map(factor).fold(1, u64::saturating_mul),
            splits_total: field.splits_total,
            is_encoded: matches!(field.domain, Domain::Real { .. } | Domain::Ranges { .. }),
        })
    }

    /// Reads the next value of a field. A provider may redraw one that fails the field's filters;
    /// if the last one does too, the rule that the filter came from rejects it later.
    #[inline]
    fn filtered_value(&mut self, slot: Slot, source: &mut Source<'_>) -> WalkResult {
        let request = self.request(slot, source)?;
        let filters = &self.plan.fields[slot].filters;
        if filters.is_empty() || !source.can_retry() {
            self.value(slot, request, None, source)?;
        } else {
            let item_hash = self.item_hash;
            let passes_filters = |source: &mut Source<'_>| -> WalkResult<bool> {
                self.item_hash = item_hash;
                self.value(slot, request, None, source)?;
                Ok(filters.iter().all(|filter| filter.holds(&self.values)))
            };
            let mut retries = Retries::new(RetryScope::Value);
            source.retry(&mut retries, passes_filters, |passes| matches!(passes, Ok(false)))?;
        }
        self.keep_latest(slot, source)
    }

    /// Narrows the request's preferred range. `value_of` turns what is drawn into what expressions
    /// see.
    fn steer(
        &mut self,
        slot: Slot,
        request: &mut ValueRequest,
        value_of: impl Fn(i128) -> i128,
        source: &mut Source<'_>,
    ) {
        if let Some(provider) = source.provider()
            && self.plan.fields[slot].is_steered()
            && provider.uses_preferred_ranges()
            && request.lo <= request.hi
        {
            let mut steering = Steering {
                plan: self.plan,
                values: &mut self.values,
                loops: &self.loops,
                share_of_total: |spare, later_terms| provider.share_of_total(spare, later_terms),
            };
            request.preferred = steering.narrow(slot, request.preferred, value_of);
        }
    }

    /// Reads one value of a field, and makes it the latest.
    #[inline]
    fn value(
        &mut self,
        slot: Slot,
        mut request: ValueRequest,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> WalkResult {
        let domain = &self.plan.fields[slot].domain;
        if !matches!(domain, Domain::Ranges { .. }) {
            self.steer(slot, &mut request, |value| value, source);
        }
        self.values.latest[slot] = match domain {
            Domain::Real { notation, .. } => {
                source.note_decimals(request.site, notation.digits);
                self.number(&request, notation, planned, source)?
            }
            Domain::Ranges { ranges, step } => {
                let ranges = self.ranges(ranges, *step, source)?;
                self.steer(slot, &mut request, |rank| ranges.value(rank), source);
                let value = ranges.value(source.planned_value(&request, &ranges, planned)?);
                self.add_to_item_hash(value);
                value
            }
            Domain::Words(words) => {
                let index = if words.len() == 1 {
                    source.fixed(request.name, &WordList(words))?;
                    0
                } else {
                    source.planned_value(&request, &WordList(words), planned)?
                };
                self.add_to_item_hash(&words[index as usize]);
                index
            }
            Domain::Letters { alphabet, .. } => {
                let length =
                    source.letters(&request, alphabet, |letter| self.add_to_item_hash(letter))?;
                // Without a mark at the end, "ab" and "c" would hash like "a" and "bc".
                self.add_to_item_hash(u32::MAX);
                length as i128
            }
            _ => self.number(&request, &Decimal, planned, source)?,
        };
        Ok(())
    }

    #[inline]
    fn number(
        &mut self,
        request: &ValueRequest,
        notation: &impl Notation,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> WalkResult<i128> {
        let value = source.planned_value(request, notation, planned)?;
        self.add_to_item_hash(value);
        Ok(value)
    }

    /// Adds the latest value of a field to its totals and its array.
    #[inline]
    fn keep_latest(&mut self, slot: Slot, source: &Source<'_>) -> WalkResult {
        let field = &self.plan.fields[slot];
        for (total, term) in &field.adds {
            let term = self.eval(term, source)?;
            self.values.totals[*total] = self.values.totals[*total].saturating_add(term);
        }
        if field.is_indexed {
            self.values.arrays[slot].push(self.values.latest[slot]);
        }
        Ok(())
    }

    fn array(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        let slot = item.slot;
        let field = &self.plan.fields[slot];
        if field.is_indexed {
            self.values.arrays[slot] = Elements::default();
        }
        if let Domain::Shuffle { first, kinds, each } = &field.domain {
            let kinds = self.length(kinds, source)?;
            let each = self.length(each, source)?;
            if kinds.checked_mul(each) != Some(self.cells(item, source)?) {
                return Err(
                    source.invalid(format!("the shuffle and {} differ in size", field.name))
                );
            }
            let first = self.eval(first, source)?.clamp(INTEGERS.0, INTEGERS.1);
            let mut shuffle = Shuffle::new(source, &field.name, first, kinds, each)?;
            return self.elements(item, source, |walker, source| {
                let value = shuffle.next(source)?;
                walker.values.latest[slot] = value;
                walker.add_to_item_hash(value);
                walker.keep_latest(slot, source)
            });
        }
        if item.order != ArrayOrder::default() {
            return self.ordered_array(item, source);
        }
        let is_simple =
            field.is_plain() && !item.varies && self.item_hash.is_none() && !item.spans_lines();
        if is_simple && matches!(field.domain, Domain::Integer { .. }) {
            // The common case, worth a loop with nothing else in it.
            let request = self.request(slot, source)?;
            let length = self.cells(item, source)?;
            let outer = source.open(ListKind::Counted, length)?;
            for at in 0..length as u64 {
                source.item(at)?;
                source.value(&request, &Decimal)?;
            }
            source.close(outer);
            return Ok(());
        }
        self.elements(item, source, |walker, source| walker.filtered_value(slot, source))
    }

    /// How many elements an array has.
    fn cells(&self, item: &LineItem, source: &Source<'_>) -> WalkResult<usize> {
        let mut cells = 1usize;
        for axis in &item.axes {
            cells = cells.saturating_mul(self.length(&axis.length, source)?);
        }
        Ok(cells)
    }

    /// Runs `element` for each element of an array, and ends the lines that it spans.
    fn elements(
        &mut self,
        item: &LineItem,
        source: &mut Source<'_>,
        mut element: impl FnMut(&mut Self, &mut Source<'_>) -> WalkResult,
    ) -> WalkResult {
        self.along(&item.axes[0], source, |walker, source| {
            match item.axes.get(1) {
                Some(columns) => walker.along(columns, source, &mut element)?,
                None => element(walker, source)?,
            }
            if item.spans_lines() { source.end_line() } else { Ok(()) }
        })
    }

    /// An array that is distinct, sorted or both. Values from one range are planned together;
    /// others are redrawn one by one until they fit.
    fn ordered_array(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        let LineItem { slot, order, .. } = *item;
        let field = &self.plan.fields[slot];
        let is_numeric = matches!(field.domain, Domain::Integer { .. } | Domain::Real { .. });
        let mut planned = self.plan_ordered(item, source)?;
        let mut retries = Retries::new(RetryScope::Item);
        // In a sorted array, only neighbours can be equal.
        let needs_set = order.distinct && order.sorted.is_none();
        let mut seen = HashSet::default();
        if needs_set && !item.varies {
            // A set that grows holds its old table and its new one at once.
            seen.reserve(self.cells(item, source)?.min(MAX_RESERVED_HASHES));
        }
        let mut previous = None;
        self.elements(item, source, |walker, source| {
            // A planned value is only good for the first attempt.
            let mut planned = planned.next();
            walker.retry_item(&mut retries, source, |walker, source| {
                let mut request = walker.request(slot, source)?;
                if is_numeric && let Some(previous) = previous {
                    request.preferred = range_after(previous, request.preferred, order);
                }
                let hash =
                    walker.hashed(|walker| walker.value(slot, request, planned.take(), source))?;
                let value = walker.values.latest[slot];
                let mut fault = previous.and_then(|previous| order.fault_between(previous, value));
                if needs_set && !seen.insert(hash) {
                    fault = Some(ArrayOrder::REPEAT);
                }
                if let Some(fault) = fault {
                    return Err(source.invalid(format!("{} must be {fault}", field.name)));
                }
                previous = Some(value);
                walker.keep_latest(slot, source)
            })
        })
    }

    /// All the values of an ordered array, or none if they cannot be decided ahead.
    fn plan_ordered(
        &mut self,
        item: &LineItem,
        source: &mut Source<'_>,
    ) -> WalkResult<PlannedValues> {
        let domain = &self.plan.fields[item.slot].domain;
        if item.varies || matches!(domain, Domain::Letters { .. }) {
            return Ok(Box::new(std::iter::empty()));
        }
        let mut request = self.request(item.slot, source)?;
        let cells = self.cells(item, source)?;
        source.check_room(cells)?;
        let is_short_of_values = item.order.distinct && request.hi - request.lo + 1 < cells as i128;
        if is_short_of_values && source.provider().is_some_and(|it| it.gives_up_early()) {
            let rule = format!("{} has too few values for {cells} distinct ones", request.name);
            return Err(source.invalid(rule));
        }
        if matches!(domain, Domain::Integer { .. }) {
            // Every element is steered as the first one would be.
            self.loops.push(OpenLoop::new(cells));
            self.steer(item.slot, &mut request, |value| value, source);
            self.loops.pop();
        }
        source.plan_ordered(&request, cells, item.order)
    }
}

/// The part of a range that keeps `order` after `previous`, or its nearest end.
fn range_after(previous: i128, (lo, hi): Interval, order: ArrayOrder) -> Interval {
    let gap = i128::from(order.distinct);
    match order.sorted {
        Some(Sorted::Ascending) => (lo.max(previous + gap).min(hi), hi),
        Some(Sorted::Descending) => (lo, hi.min(previous - gap).max(lo)),
        None => (lo, hi),
    }
}
