//! Lists of integers that are distinct, sorted or both.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::integers::{Integer, narrow_bounds};
use crate::input::compound::{ArrayOrder, Shuffle, Sorted};
use crate::input::notation::Decimal;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

impl Source<'_> {
    /// A permutation of `1..=length`.
    pub fn permutation(&mut self, name: &str, length: usize) -> Result<Vec<usize>, Invalid> {
        let mut shuffle = Shuffle::new(self, name, 1, length, 1)?;
        self.repeat(length, |source| shuffle.next(source).map(|value| value as usize))
    }

    /// `length` different integers of up to 64 bits, in any order.
    pub fn distinct<T: Integer>(
        &mut self,
        name: &str,
        length: usize,
        range: RangeInclusive<T>,
    ) -> Result<Vec<T>, Invalid> {
        self.ordered(name, length, range, ArrayOrder { distinct: true, sorted: None })
    }

    /// `length` integers of up to 64 bits, each at least as large as the one before it.
    pub fn sorted<T: Integer>(
        &mut self,
        name: &str,
        length: usize,
        range: RangeInclusive<T>,
    ) -> Result<Vec<T>, Invalid> {
        self.ordered(
            name,
            length,
            range,
            ArrayOrder { distinct: false, sorted: Some(Sorted::Ascending) },
        )
    }

    /// `length` integers of up to 64 bits, each larger than the one before it.
    pub fn increasing<T: Integer>(
        &mut self,
        name: &str,
        length: usize,
        range: RangeInclusive<T>,
    ) -> Result<Vec<T>, Invalid> {
        self.ordered(
            name,
            length,
            range,
            ArrayOrder { distinct: true, sorted: Some(Sorted::Ascending) },
        )
    }

    fn ordered<T: Integer>(
        &mut self,
        name: &str,
        length: usize,
        range: RangeInclusive<T>,
        order: ArrayOrder,
    ) -> Result<Vec<T>, Invalid> {
        let Some((lo, hi)) = narrow_bounds(&range) else {
            return Err(Invalid::mistake(format!("the range of {name} must fit in 64 bits")));
        };
        if order.distinct && length as i128 > (hi - lo + 1).max(0) {
            return Err(
                self.invalid(format!("{name} has too few values for {length} distinct ones"))
            );
        }
        self.check_room(length)?;
        let request = ValueRequest::new(name, Role::Number, lo, hi);
        let mut planned = self.plan_ordered(&request, length, order)?;
        let mut seen = HashSet::default();
        let mut previous = None;
        self.repeat(length, |source| {
            let value = source.planned_value(&request, &Decimal, planned.next())?;
            let mut fault = previous.and_then(|previous| order.fault_between(previous, value));
            if order.distinct && order.sorted.is_none() && !seen.insert(value) {
                fault = Some(ArrayOrder::REPEAT);
            }
            previous = Some(value);
            match fault {
                Some(fault) => Err(source.invalid(format!("{name} must be {fault}"))),
                None => Ok(T::narrow(value)),
            }
        })
    }
}
