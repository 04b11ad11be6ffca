//! Arrays whose values are distinct, sorted or both.

use crate::input::Source;
use crate::input::drivers::Driver;
use crate::input::record::simplest;
use crate::input::request::ValueRequest;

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

impl Source<'_> {
    /// Values for the next list that keep `order` if the range allows; nothing if they are read.
    pub(in crate::input) fn plan_ordered(
        &mut self,
        request: &ValueRequest,
        length: usize,
        order: ArrayOrder,
    ) -> Vec<i128> {
        let ValueRequest { lo, hi, .. } = *request;
        if lo > hi {
            return Vec::new();
        }
        let mut values = match &self.driver {
            Driver::Text(_) => return Vec::new(),
            Driver::Repair(replay) => replay.next_values(request.site).collect(),
            Driver::Generate(_) => self.decide_ahead(request, length),
        };
        values.resize(length, simplest(lo, hi));
        for value in &mut values {
            *value = (*value).clamp(lo, hi);
        }
        if order.distinct {
            spread_ties(&mut values, lo, hi);
        }
        match order.sorted {
            Some(Sorted::Ascending) => values.sort_unstable(),
            Some(Sorted::Descending) => values.sort_unstable_by(|a, b| b.cmp(a)),
            None => {}
        }
        values
    }

    /// Decides the values of the next list as if it were already open.
    fn decide_ahead(&mut self, request: &ValueRequest, length: usize) -> Vec<i128> {
        let outer = self.position;
        self.position = outer.inside(length as u64);
        let mut values = Vec::with_capacity(length);
        for index in 0..length as u64 {
            self.position.index = index;
            values.push(self.decide(request));
        }
        self.position = outer;
        values
    }
}

/// Moves equal values apart, keeping the order of all others: first upwards, and then back down
/// where that went past `hi`.
///
/// Sampler 1 relies on this, so its results for given arguments must not change.
fn spread_ties(values: &mut [i128], lo: i128, hi: i128) {
    let mut ascending: Vec<_> = values.iter().copied().zip(0usize..).collect();
    ascending.sort_unstable();
    let mut floor = lo;
    for (value, _) in &mut ascending {
        *value = floor.max(*value);
        floor = *value + 1;
    }
    let mut ceiling = hi;
    for &(value, at) in ascending.iter().rev() {
        values[at] = value.min(ceiling).max(lo);
        ceiling = values[at] - 1;
    }
}
