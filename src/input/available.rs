//! Picking one of some numbered options, of which earlier values leave only a part available.

use std::ops::RangeInclusive;

use super::drivers::{Driver, Reselect};
use super::notation::Decimal;
use super::record::Role;
use super::request::ValueRequest;
use super::{Invalid, Source};

/// How the options are spelled: each as one or more integers.
pub(crate) trait OptionNotation {
    /// What an option is called.
    const NAME: &str;
    /// How many options there are, from 1 to 64.
    const OPTIONS: u8;

    /// Reads an option. `integer` reads the next token, given its name and range.
    fn read(
        integer: impl FnMut(&str, RangeInclusive<u8>) -> Result<u8, Invalid>,
    ) -> Result<u8, Invalid>;

    /// Appends an option's integers, with a space between them.
    fn write(option: u8, out: &mut Vec<u8>);

    /// The rule that an input breaks if it has this option when it is not available.
    fn unavailable(option: u8) -> String;
}

impl Source<'_> {
    /// One of the options for which `is_available` holds.
    #[inline]
    pub(crate) fn pick_available<N: OptionNotation>(
        &mut self,
        is_available: impl Fn(u8) -> bool,
    ) -> Result<u8, Invalid> {
        let option = if self.reader().is_some() {
            self.read_available::<N>(&is_available)?
        } else {
            self.decide_available::<N>(&is_available)?
        };
        if let Some(out) = self.begin_token() {
            N::write(option, out);
        }
        if self.record.is_some() {
            let rank = (0..option).filter(|&other| is_available(other)).count() as u8;
            let last = i128::from(N::OPTIONS - 1);
            let request = ValueRequest::new(N::NAME, Role::Available(rank), 0, last);
            self.record_value(&request, option.into());
        }
        Ok(option)
    }

    #[inline]
    fn read_available<N: OptionNotation>(
        &mut self,
        is_available: &impl Fn(u8) -> bool,
    ) -> Result<u8, Invalid> {
        let start = self.cursor();
        let option = N::read(|name, range| {
            let (lo, hi) = range.into_inner();
            let request = ValueRequest::new(name, Role::Number, lo.into(), hi.into());
            self.read_token(&request, &Decimal).map(|value| value as u8)
        })?;
        if is_available(option) {
            return Ok(option);
        }
        // Reading the option's first token again makes the error point there.
        if let Some(reader) = self.reader() {
            reader.cursor = start;
            reader.token();
        }
        Err(self.invalid(N::unavailable(option)))
    }

    fn decide_available<N: OptionNotation>(
        &mut self,
        is_available: &impl Fn(u8) -> bool,
    ) -> Result<u8, Invalid> {
        // A bit for each available option.
        let mut available = 0u64;
        for option in 0..N::OPTIONS {
            available |= u64::from(is_available(option)) << option;
        }
        let Some(last_rank) = available.count_ones().checked_sub(1) else {
            return Err(self.invalid(format!("no {} is available", N::NAME)));
        };
        let last_option = i128::from(N::OPTIONS - 1);
        let rank = match &mut self.driver {
            Driver::Repair(replay) => match replay.cell(last_option) {
                Some(cell) if replay.reselect == Reselect::SameOption => {
                    let below_recorded = (1 << cell.value.clamp(0, last_option)) - 1;
                    (available & below_recorded).count_ones()
                }
                Some(cell) if let Role::Available(rank) = cell.role => rank.into(),
                _ => 0,
            },
            _ => {
                let request = ValueRequest::new(N::NAME, Role::Available(0), 0, last_rank.into());
                self.decide(&request) as u32
            }
        };
        for _ in 0..rank.min(last_rank) {
            // Clears the lowest bit.
            available &= available - 1;
        }
        Ok(available.trailing_zeros() as u8)
    }
}
