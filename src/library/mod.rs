//! What a Rust user calls: a campaign on a [`Problem`](crate::Problem), or one fuzzer's input.

mod campaign;
mod fuzz;

pub use campaign::Campaign;
pub use fuzz::fuzz;
pub(crate) use fuzz::fuzz_all;
