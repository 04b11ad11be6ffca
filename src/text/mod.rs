//! Users' bytes as text: decoded when they come in, and made safe to show when they go out.

pub(crate) mod code_page;
pub(crate) mod decode;
mod display;
pub(crate) mod excerpt;
#[cfg(feature = "cli")]
pub(crate) mod shell;
pub(crate) mod units;

pub(crate) use display::{
    counted, grouped, listed, natural_order, printable, printable_path, quoted, quoted_pair,
};
