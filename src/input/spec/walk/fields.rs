//! The values of one line, and each single value.

use super::quotas::LetterCounter;
use super::{SpecWalker, WalkResult};
use crate::input::Source;
use crate::input::compound::GridShape;
use crate::input::notation::{Decimal, Notation, Ranges, WordList};
use crate::input::provider::{Provider, Retries, RetryScope};
use crate::input::record::Role;
use crate::input::request::{INTEGERS, Interval, ValueRequest};
use crate::input::spec::expr::{Expr, REALS, Slot};
use crate::input::spec::plan::{Domain, LineItem};
use crate::input::spec::steer::Steering;

const STRING_LENGTHS: Interval = (0, INTEGERS.1);

impl<'p> SpecWalker<'p> {
    pub(super) fn line(&mut self, items: &[LineItem], source: &mut Source<'_>) -> WalkResult {
        for item in items {
            let field = &self.plan.fields[item.slot];
            if let Domain::Grid { rows, columns, alphabet, marks } = &field.domain {
                let rows = self.length(rows, source)?;
                let columns = self.length(columns, source)?;
                let shape = GridShape { rows, columns, marks: *marks };
                let unmarked_cells = rows.saturating_mul(columns).saturating_sub(*marks);
                let letters = alphabet.len() - marks;
                let mut counter =
                    LetterCounter::new(self, item.slot, unmarked_cells, letters, source);
                return source.marked_grid(&field.name, shape, alphabet, &mut counter);
            }
            if item.joins_previous || item.joins_next {
                self.joined_value(item, source)?;
            } else if item.axes.is_empty() {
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
    pub(super) fn range(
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

    /// The values of a field, if they are not all those between two bounds.
    pub(super) fn ranges(&self, slot: Slot, source: &Source<'_>) -> WalkResult<Option<Ranges>> {
        let Domain::Ranges { ranges, step, width } = &self.plan.fields[slot].domain else {
            return Ok(None);
        };
        let ranges = ranges.iter().map(|(lo, hi)| self.range(lo, hi, INTEGERS, source));
        Ok(Some(Ranges { ranges: ranges.collect::<WalkResult<_>>()?, step: *step, width: *width }))
    }

    /// The request for a field's next value, before any steering. For a string it is the length.
    #[inline]
    pub(super) fn request(&self, slot: Slot, source: &Source<'_>) -> WalkResult<ValueRequest<'p>> {
        let field = &self.plan.fields[slot];
        let (role, (lo, hi)) = match &field.domain {
            Domain::Integer { lo, hi } => (Role::Number, self.range(lo, hi, INTEGERS, source)?),
            Domain::Real { lo, hi, .. } => (Role::Number, self.range(lo, hi, REALS, source)?),
            Domain::Letters { lo, hi, .. } => {
                (Role::Count, self.range(lo, hi, STRING_LENGTHS, source)?)
            }
            Domain::Ranges { ranges, .. } => {
                let are_single_values = ranges.iter().all(|(lo, hi)| lo == hi);
                let role = if are_single_values { Role::Choice } else { Role::Number };
                (role, (0, self.ranges(slot, source)?.map_or(0, |it| it.len()) - 1))
            }
            _ => (Role::Choice, field.interval),
        };
        let factor = |&count: &Slot| u64::try_from(self.values.latest[count]).unwrap_or(1).max(1);
        Ok(ValueRequest {
            name: &field.name,
            site: field.site,
            role: if field.is_count { Role::Count } else { role },
            lo,
            hi,
            preferred: (lo, hi.min(field.longest_drawn.max(lo))),
            multiplier: field.multiplied_with.iter().map(factor).fold(1, u64::saturating_mul),
            splits_total: field.splits_total,
            is_encoded: matches!(field.domain, Domain::Real { .. } | Domain::Ranges { .. }),
        })
    }

    /// Reads the next value of a field. A provider may redraw one that fails the field's filters;
    /// if the last one does too, the rule that the filter came from rejects it later.
    #[inline]
    pub(super) fn filtered_value(&mut self, slot: Slot, source: &mut Source<'_>) -> WalkResult {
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
    pub(super) fn steer(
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
                is_sampler_1: provider.is_sampler_1(),
                share_of_total: |spare, later_terms| provider.share_of_total(spare, later_terms),
            };
            request.preferred = steering.narrow(slot, request.preferred, value_of);
        }
    }

    /// Reads one value of a field, and makes it the latest.
    #[inline]
    pub(super) fn value(
        &mut self,
        slot: Slot,
        mut request: ValueRequest,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> WalkResult {
        let field = &self.plan.fields[slot];
        if let Some(ranges) = self.ranges(slot, source)? {
            self.steer(slot, &mut request, |rank| ranges.value(rank), source);
            self.values.latest[slot] = if field.is_restricted() {
                self.restricted_number(slot, request, &ranges, Some(&ranges), planned, source)?
            } else {
                ranges.value(source.planned_value(&request, &ranges, planned)?)
            };
            self.add_to_item_hash(self.values.latest[slot]);
            return Ok(());
        }
        self.steer(slot, &mut request, |value| value, source);
        self.values.latest[slot] = match &field.domain {
            Domain::Real { notation, .. } => {
                source.note_decimals(request.site, notation.digits);
                self.number(slot, &request, notation, planned, source)?
            }
            Domain::Words(words) if field.is_restricted() => {
                self.restricted_word(slot, &request, words, planned, source)?
            }
            Domain::Letters { alphabet, .. } if field.is_restricted() => {
                self.restricted_string(slot, request, alphabet, source)?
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
            _ => self.number(slot, &request, &Decimal, planned, source)?,
        };
        Ok(())
    }

    #[inline]
    fn number(
        &mut self,
        slot: Slot,
        request: &ValueRequest,
        notation: &impl Notation,
        planned: Option<i128>,
        source: &mut Source<'_>,
    ) -> WalkResult<i128> {
        let value = if self.plan.fields[slot].is_restricted() {
            self.restricted_number(slot, *request, notation, None, planned, source)?
        } else {
            source.planned_value(request, notation, planned)?
        };
        self.add_to_item_hash(value);
        Ok(value)
    }

    /// Adds the latest value of a field to its totals, its array and its earlier values.
    #[inline]
    pub(super) fn keep_latest(&mut self, slot: Slot, source: &Source<'_>) -> WalkResult {
        let field = &self.plan.fields[slot];
        for (total, term) in &field.adds {
            let term = self.eval(term, source)?;
            self.values.totals[*total] =
                self.plan.totals[*total].add(self.values.totals[*total], term);
        }
        if field.is_indexed {
            self.values.arrays[slot].push(self.values.latest[slot]);
            self.values.current = None;
            if field.keeps_text {
                self.values.element_texts[slot].push(self.values.texts[slot].clone());
            }
        }
        if let Some(unique) = &field.restrictions.unique {
            let key = unique.key(self.latest_member(slot), &mut self.values);
            self.insert(unique.set, key);
        }
        Ok(())
    }
}
