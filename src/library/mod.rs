//! What a Rust user calls: a campaign on a [`Problem`](crate::Problem), or a fuzz target.

mod campaign;
mod console;
mod environment;
mod fuzz;
pub(crate) mod fuzz_target;
mod report;
#[cfg(feature = "spec")]
mod spec;

pub use campaign::Campaign;
pub use fuzz::fuzz;
pub(crate) use fuzz::fuzz_all;
#[cfg(feature = "spec")]
pub use spec::SpecFormat;
