//! Arrays whose values are distinct, sorted or both.

use crate::input::drivers::Driver;
use crate::input::record::simplest;
use crate::input::{Source, ValueRequest};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Order {
    pub distinct: bool,
    pub sorted: Option<Sorted>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sorted {
    Ascending,
    Descending,
}

impl Source<'_> {
    /// Values for the next list that keep `order` if the range allows; nothing if they are read.
    pub(in crate::input) fn plan_ordered(
        &mut self,
        ask: &ValueRequest,
        length: usize,
        order: Order,
    ) -> Vec<i128> {
        let mut values: Vec<_> = match &self.driver {
            _ if ask.lo > ask.hi => return Vec::new(),
            Driver::Text(_) => return Vec::new(),
            Driver::Repair(replay) => replay.next_values(ask.site).collect(),
            _ => {
                let outer = self.position;
                self.position = outer.inside(length as u64);
                let draw = |index| {
                    self.position.index = index;
                    self.decide(ask)
                };
                let values = (0..length as u64).map(draw).collect();
                self.position = outer;
                values
            }
        };
        values.resize(length, simplest(ask.lo, ask.hi));
        values.iter_mut().for_each(|value| *value = (*value).clamp(ask.lo, ask.hi));
        if order.distinct {
            spread_ties(&mut values, ask.lo, ask.hi);
        }
        match order.sorted {
            Some(Sorted::Ascending) => values.sort_unstable(),
            Some(Sorted::Descending) => values.sort_unstable_by(|a, b| b.cmp(a)),
            None => {}
        }
        values
    }
}

/// Moves equal values apart, keeping the order of all others.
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
