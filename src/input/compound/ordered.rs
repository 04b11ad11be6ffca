//! Arrays whose values are distinct, sorted or both.

use crate::input::drivers::{Driver, Replay};
use crate::input::edit::{ShouldStop, sort_until_stopped, until_stopped};
use crate::input::record::simplest;
use crate::input::request::{Interval, ValueRequest};
use crate::input::{Invalid, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::input) struct ArrayOrder {
    pub distinct: bool,
    pub sorted: Option<Sorted>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::input) enum Sorted {
    Ascending,
    Descending,
}

/// The faults complete "a must be ...".
impl ArrayOrder {
    pub const REPEAT: &str = "distinct, but this value repeats an earlier one";

    /// Why `value` cannot follow `previous` in a sorted array.
    pub fn fault_between(self, previous: i128, value: i128) -> Option<&'static str> {
        match self.sorted? {
            _ if self.distinct && value == previous => Some(Self::REPEAT),
            Sorted::Ascending if value < previous => {
                Some("sorted, but this value is lower than the last")
            }
            Sorted::Descending if value > previous => {
                Some("descending, but this value is higher than the last")
            }
            _ => None,
        }
    }
}

/// The values that were decided ahead for a list.
pub(in crate::input) type PlannedValues = Box<dyn Iterator<Item = i128>>;

/// A value's distance from the lowest that a list can have. A long list is held in the narrowest
/// such type, so that it takes about as much memory as its text.
trait Offset: Copy + Ord + 'static {
    fn narrow(wide: i128) -> Self;
    fn widen(self) -> i128;
}

macro_rules! offsets {
    ($($type:ty)*) => {$(
        impl Offset for $type {
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}
offsets!(u8 u32 u64 u128);

/// A list whose values are to be decided.
#[derive(Clone, Copy)]
struct OrderedList<'r> {
    request: &'r ValueRequest<'r>,
    length: usize,
    order: ArrayOrder,
    /// The value whose offset is zero.
    base: i128,
}

impl Source<'_> {
    /// Values for the next list that keep `order` if the range allows; nothing if they are read.
    pub(in crate::input) fn plan_ordered(
        &mut self,
        request: &ValueRequest,
        length: usize,
        order: ArrayOrder,
    ) -> Result<PlannedValues, Invalid> {
        let ValueRequest { lo, hi, .. } = *request;
        let (least, most) = match &self.driver {
            Driver::Generate(_) if lo <= hi => (lo, hi),
            Driver::Repair(replay) if lo <= hi => {
                span_of(until_stopped(self.should_stop(), recorded(replay, request, length)), lo)
            }
            _ => return Ok(Box::new(std::iter::empty())),
        };
        self.check_stop()?;
        // Spreading ties moves a value by less than the length.
        let margin = if order.distinct { length as i128 } else { 0 };
        let list = OrderedList { request, length, order, base: lo.max(least - margin) };
        let planned = match most + margin - list.base {
            width if width <= u8::MAX.into() => self.plan_offsets::<u8>(list),
            width if width <= u32::MAX.into() => self.plan_offsets::<u32>(list),
            width if width <= u64::MAX.into() => self.plan_offsets::<u64>(list),
            _ => self.plan_offsets::<u128>(list),
        };
        self.check_stop()?;
        Ok(planned)
    }

    fn plan_offsets<T: Offset>(&mut self, list: OrderedList<'_>) -> PlannedValues {
        let OrderedList { request, length, order, base } = list;
        let should_stop = self.should_stop();
        let offset = |value: i128| T::narrow(value.clamp(request.lo, request.hi) - base);
        let mut offsets = if let Driver::Repair(replay) = &self.driver {
            let mut offsets = Vec::with_capacity(length);
            offsets
                .extend(until_stopped(should_stop, recorded(replay, request, length)).map(offset));
            offsets
        } else {
            self.decide_ahead(length, |source| offset(source.decide(request)))
        };
        let highest = request.hi - base;
        if order.sorted.is_some() {
            sort_until_stopped(should_stop, &mut offsets);
            if order.distinct {
                spread_ties(&mut offsets, |offset| offset, highest);
            }
        } else if order.distinct {
            spread_unsorted_ties(&mut offsets, highest, should_stop);
        }
        if order.sorted == Some(Sorted::Descending) {
            offsets.reverse();
        }
        Box::new(offsets.into_iter().map(move |offset| base + offset.widen()))
    }
}

/// Exactly `length` values within the request's range, from the record's next list.
fn recorded(
    replay: &Replay<'_>,
    request: &ValueRequest,
    length: usize,
) -> impl Iterator<Item = i128> {
    let ValueRequest { lo, hi, site, .. } = *request;
    let padded = replay.next_values(site).chain(std::iter::repeat(simplest(lo, hi)));
    padded.take(length).map(move |value| value.clamp(lo, hi))
}

/// The least and the greatest value, which are both `default` if there is none.
fn span_of(mut values: impl Iterator<Item = i128>, default: i128) -> Interval {
    let first = values.next().unwrap_or(default);
    values.fold((first, first), |(least, most), value| (least.min(value), most.max(value)))
}

/// [`spread_ties`] for offsets in any order. Of two equal ones, the earlier ends up lower.
fn spread_unsorted_ties<T: Offset>(offsets: &mut [T], highest: i128, should_stop: ShouldStop<'_>) {
    let mut ascending: Vec<_> = offsets.iter().copied().zip(0u32..).collect();
    sort_until_stopped(should_stop, &mut ascending);
    spread_ties(&mut ascending, |(offset, _)| offset, highest);
    for (offset, at) in until_stopped(should_stop, ascending) {
        offsets[at as usize] = offset;
    }
}

/// Moves equal offsets apart, keeping the order of all others: first upwards, and then back down
/// where that went past `highest`.
///
/// Sampler 1 relies on this, so its results for given arguments must not change.
fn spread_ties<Item, T: Offset>(
    ascending: &mut [Item],
    offset_of: impl Fn(&mut Item) -> &mut T,
    highest: i128,
) {
    let mut floor = 0;
    for offset in ascending.iter_mut().map(&offset_of) {
        *offset = T::narrow(offset.widen().max(floor));
        floor = offset.widen() + 1;
    }
    let mut ceiling = highest;
    for offset in ascending.iter_mut().rev().map(&offset_of) {
        *offset = T::narrow(offset.widen().min(ceiling).max(0));
        ceiling = offset.widen() - 1;
    }
}
