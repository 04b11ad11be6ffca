//! Systems without fast tiers: every case is handed back, to run in a fresh process.

use super::built::{Plan, Program};
use super::error::ProgramError;
use super::run::{Limits, Request};
use super::scores::Tally;
use super::workspace::Observed;

pub fn is_available() -> bool {
    false
}

pub fn stop_servers(_program_id: u64) {}

pub struct Servers<'a>(std::marker::PhantomData<&'a Program>);

impl<'a> Servers<'a> {
    pub fn borrow(_: &'a Program, _: Limits) -> Servers<'a> {
        Servers(std::marker::PhantomData)
    }

    pub fn snapshot(
        &mut self,
        _: &Plan,
        _: &[Request],
        _: &mut Observed,
        _: &mut Tally,
    ) -> Result<bool, ProgramError> {
        Ok(false)
    }

    pub fn fork(&mut self, _: &Plan, _: &Request) -> Result<Option<Observed>, ProgramError> {
        Ok(None)
    }
}
