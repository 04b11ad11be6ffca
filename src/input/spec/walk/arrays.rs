//! Arrays: their lengths, and the kinds whose values are planned together.

use foldhash::HashSet;

use super::{SpecWalker, WalkResult, in_steps};
use crate::input::Source;
use crate::input::compound::{ArrayOrder, Parents, PlannedValues, Shuffle, Sorted};
use crate::input::drawing::ShapeKind;
use crate::input::drivers::TextReader;
use crate::input::notation::Decimal;
use crate::input::provider::{Provider, Retries, RetryScope};
use crate::input::record::ListKind;
use crate::input::request::{INTEGERS, Interval};
use crate::input::spec::elements::Elements;
use crate::input::spec::expr::Slot;
use crate::input::spec::plan::{Axis, Domain, LineItem, UncountedLength};
use crate::input::spec::restrictions::rule_holds;
use crate::input::spec::steer::OpenLoop;

/// A count in a file is only a claim, so room is reserved for no more distinct values than this.
const MAX_RESERVED_HASHES: usize = 1 << 22;
/// How many other places of a shuffle are tried for a value that breaks a rule in its own.
const MAX_SWAPS: usize = 64;

impl SpecWalker<'_> {
    pub(super) fn array(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        let slot = item.slot;
        let field = &self.plan.fields[slot];
        if let Some(length) = item.axes[0].uncounted {
            self.uncounted_length(length, source)?;
        }
        if field.is_indexed {
            self.values.arrays[slot] = Elements::default();
            self.values.element_texts[slot].clear();
            if let Some(columns) = item.axes.get(1) {
                self.values.columns[slot] = self.length(&columns.length, source).unwrap_or(0);
            }
        }
        let start = source.written();
        match field.domain {
            Domain::Shuffle { .. } => self.shuffled_array(item, source)?,
            Domain::Parents { first, skips_root } => {
                let length = self.cells(item, source)?;
                let mut parents = Parents::new(source, &field.name, first, skips_root, length)?;
                self.elements(item, source, |walker, source| {
                    let value = parents.next(source)?;
                    walker.keep_planned(slot, value, source)
                })?;
                let first_child = first + i128::from(skips_root);
                source.note_shape(ShapeKind::Parents { first, first_child }, start);
            }
            _ => self.array_of_values(item, source)?,
        }
        if item.axes.len() == 2 {
            let kind = if item.is_joined { ShapeKind::Letters } else { ShapeKind::Table };
            source.note_shape(kind, start);
        }
        self.check_whole_array(item, source)
    }

    /// Decides the length of an array that ends with its line, or counts its values.
    fn uncounted_length(&mut self, length: UncountedLength, source: &mut Source<'_>) -> WalkResult {
        let UncountedLength { slot, step } = length;
        let mut request = self.request(slot, source)?;
        self.steer(slot, &mut request, |length| length, source);
        let lo = request.lo.max(0) as usize;
        let length = match (source.free_length(&request)?, source.reader()) {
            (Some(decided), _) => in_steps(decided, lo, step),
            (None, Some(reader)) => {
                if lo == 0 {
                    // A blank line is then the empty array, and must not be skipped.
                    reader.stay_on_line();
                }
                reader.tokens_on_line()
            }
            (None, None) => lo,
        };
        if !(request.lo..=request.hi).contains(&(length as i128))
            || in_steps(length, lo, step) != length
        {
            // This makes the error point at the first value.
            source.reader().map(TextReader::token);
            let steps = if step > 1 { format!(" in steps of {step}") } else { String::new() };
            let rule =
                format!("{} must be {lo}..{}{steps}, not {length}", request.name, request.hi);
            return Err(source.invalid(rule));
        }
        source.note_count(request.name, length as u64);
        self.values.latest[slot] = length as i128;
        self.keep_latest(slot, source)
    }

    fn shuffled_array(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        let slot = item.slot;
        let field = &self.plan.fields[slot];
        let Domain::Shuffle { first, kinds, each } = &field.domain else { return Ok(()) };
        let kinds = self.length(kinds, source)?;
        let each = self.length(each, source)?;
        if kinds.checked_mul(each) != Some(self.cells(item, source)?) {
            return Err(source.invalid(format!("the shuffle and {} differ in size", field.name)));
        }
        let first = self.eval(first, source)?.clamp(INTEGERS.0, INTEGERS.1);
        let mut shuffle = Shuffle::new(source, &field.name, first, kinds, each)?;
        let has_rules = !field.restrictions.rules.is_empty();
        if has_rules {
            self.swap_into_legal_places(item, first, shuffle.pending());
        }
        self.elements(item, source, |walker, source| {
            if has_rules {
                walker.bring_legal_value_forward(slot, first, shuffle.pending());
            }
            let value = shuffle.next(source)?;
            walker.keep_planned(slot, value, source)
        })
    }

    /// Mends what the rules say of a value and its own place, as in `p[i] != i`. If that were left
    /// until each value's turn, the last one would have nothing to be swapped with.
    fn swap_into_legal_places(&mut self, item: &LineItem, first: i128, kinds: &mut [u32]) {
        let mut is_legal = |offset: usize, kind: u32| {
            self.move_to_element(item, offset, first + i128::from(kind));
            self.broken_restriction(item.slot).is_none()
        };
        for at in 0..kinds.len() {
            if is_legal(at, kinds[at]) {
                continue;
            }
            let mut others = (at + 1..kinds.len()).chain(0..at).take(MAX_SWAPS);
            if let Some(other) =
                others.find(|&it| is_legal(at, kinds[it]) && is_legal(it, kinds[at]))
            {
                kinds.swap(at, other);
            }
        }
    }

    /// Mends what the rules say of a value and those before it.
    fn bring_legal_value_forward(&mut self, slot: Slot, first: i128, pending: &mut [u32]) {
        self.start_element(slot);
        let is_legal = |&kind: &u32| {
            self.values.latest[slot] = first + i128::from(kind);
            self.broken_restriction(slot).is_none()
        };
        if let Some(legal) = pending.iter().take(MAX_SWAPS).position(is_legal) {
            pending.swap(0, legal);
        }
    }

    /// Takes a value that its array has planned, and has already written.
    fn keep_planned(&mut self, slot: Slot, value: i128, source: &mut Source<'_>) -> WalkResult {
        self.values.latest[slot] = value;
        if !self.plan.fields[slot].restrictions.rules.is_empty() {
            self.start_element(slot);
            self.check_restrictions(slot, source)?;
        }
        self.add_to_item_hash(value);
        self.keep_latest(slot, source)
    }

    /// Makes an element of a rectangular array the current one, with this value.
    fn move_to_element(&mut self, item: &LineItem, offset: usize, value: i128) {
        let length_of = |axis: &Axis| axis.length.eval(&self.values).unwrap_or(1).max(1);
        let offset_of_all = offset as i128;
        let offsets = match item.axes.get(1).map(length_of) {
            Some(columns) => [offset_of_all / columns, offset_of_all % columns],
            None => [offset_of_all, 0],
        };
        for (axis, offset) in item.axes.iter().zip(offsets) {
            if let Some(index) = &axis.index {
                let first = index.first.eval(&self.values).unwrap_or_default();
                self.values.latest[index.slot] = first.saturating_add(offset);
            }
        }
        self.values.latest[item.slot] = value;
        self.values.current = Some((item.slot, offset));
    }

    /// Checks the rules that may have named an element before it was read.
    fn check_whole_array(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        let field = &self.plan.fields[item.slot];
        for rule in field.restrictions.rules.iter().filter(|rule| rule.names_own_elements) {
            let mut offset = 0;
            while let Some(value) = self.values.arrays[item.slot].get(offset) {
                self.move_to_element(item, offset, value);
                offset += 1;
                if !rule_holds(&rule.condition, &self.values) {
                    return Err(source.invalid(format!(
                        "{}, which its value number {offset} does not",
                        rule.rule
                    )));
                }
            }
            self.values.current = None;
        }
        Ok(())
    }

    fn array_of_values(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        let slot = item.slot;
        let field = &self.plan.fields[slot];
        if item.order != ArrayOrder::default() {
            return self.ordered_array(item, source);
        }
        let is_plain_line =
            !item.spans_lines() && !item.is_joined && item.axes[0].uncounted.is_none();
        let is_simple =
            is_plain_line && field.is_plain() && !item.varies && self.item_hash.is_none();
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
        let mut element = |walker: &mut Self, source: &mut Source<'_>| {
            if item.is_joined {
                walker.start_joined_element(item.slot, source)?;
            }
            element(walker, source)
        };
        let end_token = |source: &mut Source<'_>| {
            if source.is_in_joined_token { source.end_joined_token() } else { Ok(()) }
        };
        self.along(&item.axes[0], source, |walker, source| {
            match item.axes.get(1) {
                Some(columns) => {
                    walker.along(columns, source, &mut element)?;
                    end_token(source)?;
                }
                None => element(walker, source)?,
            }
            if item.spans_lines() { source.end_line() } else { Ok(()) }
        })?;
        end_token(source)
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
        let planned = source.plan_ordered(&request, cells, item.order)?;
        let is_numeric = matches!(domain, Domain::Integer { .. } | Domain::Real { .. });
        if !is_numeric
            || !self.plan.fields[item.slot].is_restricted()
            || item.order.sorted.is_none()
        {
            return Ok(planned);
        }
        let mut values: Vec<_> = planned.collect();
        self.leave_room_in_sorted(item, &mut values, (request.lo, request.hi));
        Ok(Box::new(values.into_iter()))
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
